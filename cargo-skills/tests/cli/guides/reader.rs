//! Takes a page's steps in one shell, with no network, and compares what they print.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use super::page::{self, Step};
use crate::project::{BINARY, Project, Run};

const CLONE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Runs in the machine's folder before the first step.
const SET_UP: &str = r#"
    # A local repository takes the place of the public one. Git may use no other transport.
    git config --global protocol.allow never
    git config --global protocol.file.allow always
    git config --global "url.file://$MACHINE/github/.insteadOf" https://github.com/
    git config --global user.name Reader
    git config --global user.email reader@example.com
    publish() (cd "$MACHINE/github/anthropics/skills" && git init && git add . && git commit -m Change) >/dev/null 2>&1
    publish

    cargo() {
        case $1 in
            # The program that this would install is on `PATH` already.
            install) grep -q '^name = "cargo-skills"' "${!#}/Cargo.toml" ;;
            # The versions that the workspace has locked are the ones that are downloaded already.
            new) command cargo "$@" && cp "$CLONE/Cargo.lock" "$2" ;;
            *) command cargo "$@" ;;
        esac
    }
"#;

pub(super) fn read(path: &str) -> String {
    fs::read_to_string(Path::new(CLONE).join(path)).unwrap()
}

pub(super) struct Reader {
    steps: Vec<Step>,
    /// All that lies outside the reader's folder: the repository, git's settings, caches and the steps' output.
    machine: Project,
}

impl Reader {
    pub(super) fn of(page: &str) -> Self {
        let mut machine = Project::new();
        for name in ["internal-comms", "docx", "pdf", "xlsx"] {
            let skill = format!("---\nname: {name}\ndescription: About {name}.\n---\nBe brief.\n");
            machine = machine.file(&format!("github/anthropics/skills/skills/{name}/SKILL.md"), &skill);
        }
        Self { steps: page::steps(page), machine }
    }

    /// Runs `new` wherever a step has `old`, for what a page leaves to the world outside.
    pub(super) fn replacing(mut self, old: &str, new: &str) -> Self {
        assert!(self.steps.iter().any(|step| step.script.contains(old)), "no step has {old:?}");
        for step in &mut self.steps {
            step.script = step.script.replace(old, new);
        }
        self
    }

    /// Just before `command`, has the author of `internal-comms` run `change` in its folder and publish the result.
    pub(super) fn with_upstream_change(self, command: &str, change: &str) -> Self {
        let folder = "$MACHINE/github/anthropics/skills/skills/internal-comms";
        self.replacing(command, &format!("(cd \"{folder}\" && {change}); publish; {command}"))
    }

    /// Takes the steps in an empty folder, and gives that folder.
    pub(super) fn follow(self) -> Project {
        let mut script = SET_UP.to_owned();
        for (index, step) in self.steps.iter().enumerate() {
            match step.shown {
                // A page may show a failure, so only the output counts.
                Some(_) => writeln!(script, "{{ {}\n}} >\"$MACHINE/{index}\" 2>&1 || true", step.script),
                None => writeln!(script, "{}", step.script),
            }
            .unwrap();
        }

        let path = env::var_os("PATH").unwrap();
        let path =
            [Path::new(BINARY).parent().unwrap().to_owned()].into_iter().chain(env::split_paths(&path));
        let folder = Project::new();
        let mut shell = folder.program("bash");
        shell
            .args(["-euc", &script])
            .env("PATH", env::join_paths(path).unwrap())
            .env_remove("OPENAI_API_KEY");
        shell.envs([
            ("MACHINE", self.machine.path("")),
            ("GIT_CONFIG_GLOBAL", self.machine.path("gitconfig")),
            ("XDG_CACHE_HOME", self.machine.path("cache")),
        ]);
        shell.envs([
            ("CLONE", CLONE),
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("NO_PROXY", "*"),
            ("UV_OFFLINE", "1"),
            ("CARGO_NET_OFFLINE", "true"),
            ("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/consumer")),
            ("CARGO_PROFILE_DEV_DEBUG", "false"),
            ("CARGO_INCREMENTAL", "0"),
            ("CARGO_TERM_COLOR", "never"),
        ]);
        Run::of(&mut shell).exits(0);

        let mut differences = String::new();
        for (index, Step { script, shown }) in self.steps.iter().enumerate() {
            let Some(shown) = shown else { continue };
            let printed = self.machine.read(&index.to_string());
            if !page::matches(shown.trim_end(), printed.trim_end()) {
                writeln!(differences, "$ {script}\n-- the page shows\n{shown}\n-- it prints\n{printed}")
                    .unwrap();
            }
        }
        assert!(differences.is_empty(), "{differences}");
        folder
    }
}
