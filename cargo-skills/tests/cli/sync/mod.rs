//! `cargo skills sync`, and what `doctor`, `serve` and a bundle then do.

mod registry;

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::json;

use crate::project::{Project, Run};
use crate::serve::Server;

/// `PATH`, with Python's own folder before any version manager's. `uv` starts Python often, and shims are slow.
static PATH: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let script = "import os, sys; print(os.path.dirname(sys.executable), end='')";
    let answer =
        Command::new("python3").args(["-c", script]).output().ok().filter(|ran| ran.status.success());
    let mut folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap()).collect();
    let own = answer.map(|ran| PathBuf::from(String::from_utf8(ran.stdout).unwrap()));
    if let Some((own, shim)) = own.zip(folders.iter().position(|folder| folder.join("python3").exists())) {
        folders.insert(shim, own);
    }
    folders
});

/// A project with the skill `kit`, whose installers see only the packages that the test makes.
struct Shop {
    project: Project,
    /// The wheels, the caches and the installers' settings.
    machine: Project,
    npm: String,
}

impl Shop {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Project::new().skill("kit", "Does things.", "First `pip install python-greet`.");
        let project =
            files.iter().fold(project, |project, (path, text)| project.file(&format!("skills/{path}"), text));
        let machine = Project::new();
        let settings = format!("no-index = true\nfind-links = ['{}']\n", machine.path("wheels").display());
        let shop = Self { project, machine: machine.file("uv.toml", &settings), npm: String::new() };
        shop.publish("python-greet", "1.0", "greet", &[]);
        shop.publish("plain", "1.0", "plain", &[]);
        shop
    }

    fn publish(&self, package: &str, version: &str, module: &str, extra: &[(&str, &str)]) {
        registry::wheel(&self.machine.path("wheels"), package, version, module, extra);
    }

    /// A `line` that starts with `./` runs that bundle.
    fn command(&self, line: &str) -> Command {
        let words: Vec<&str> = line.split(' ').collect();
        let mut command = self.project.command(&words);
        if line.starts_with("./") {
            command = self.project.program(self.project.path(words[0]).to_str().unwrap());
            command.args(&words[1..]);
        }
        let folders = [self.machine.path("bin")].into_iter().chain(PATH.iter().cloned());
        command
            .env("PATH", env::join_paths(folders).unwrap())
            .env("XDG_CACHE_HOME", self.machine.path("cache"))
            .env("UV_CONFIG_FILE", self.machine.path("uv.toml"));
        command.env("npm_config_cache", self.machine.path("cache/npm")).env("npm_config_registry", &self.npm);
        command
    }

    fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    fn call(&self, server: &str, skill: &str, path: &str) -> String {
        let call = json!({"name": "run_skill_script", "arguments": {"name": skill, "path": path}});
        Server::start(&mut self.command(server)).ask("tools/call", call)["content"][0]["text"].to_string()
    }

    fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.project.read(file);
        assert!(text.contains(old), "{text}");
        fs::write(self.project.path(file), text.replace(old, new)).unwrap();
    }

    fn clear_cache(&self) {
        fs::remove_dir_all(self.machine.path("cache")).unwrap();
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in {text}");
}

const GREET: (&str, &str) =
    ("kit/run.py", "#!/usr/bin/python3\nimport greet\nprint('version', greet.VERSION)\n");

#[test]
#[ignore = "needs uv and bubblewrap"]
fn imports_are_proposed_locked_and_installed_and_no_code_runs_outside_the_sandbox() {
    let script = "import json, helper, plain\ntry:\n    import absent\nexcept ImportError:\n    pass\nopen('ran', 'w')\n";
    let shop =
        Shop::new(&[GREET, ("kit/b.py", script), ("kit/helper.py", ""), ("kit/tests/c.py", "import pytest")]);
    let trap = format!("import os; os.system('touch {} 2>/dev/null')\n", shop.machine.path("ran").display());
    shop.publish("plain", "2.0", "plain", &[("trap.pth", &trap)]);
    assert_has(&shop.run("doctor").exits(1).stdout, "run.py cannot import `greet`");
    shop.run("sync").exits(0).remarks("`plain` to `python` of `[skills.kit]`; the name is a guess");
    expect_test::expect![[r#"
        version = 1

        [sources.own]
        path = "skills"

        [skills.kit]
        python = [
            "plain", # guessed from `import plain`
            "python-greet",
        ]
    "#]]
    .assert_eq(&shop.project.read("skills.toml"));
    assert!(!shop.project.read("skills.lock").contains("wheels"));
    shop.run("check").exits(0);
    shop.run("doctor").exits(0);
    for sandbox in ["isolated", "landlock"] {
        assert_has(
            &shop.call(&format!("serve --offline --sandbox {sandbox}"), "kit", "run.py"),
            "version 1.0",
        );
    }
    assert!(!shop.machine.path("ran").exists() && !shop.project.path("skills/kit/ran").exists());
}

#[test]
#[ignore = "needs uv and bubblewrap"]
fn each_skill_has_its_own_versions_which_scripts_cannot_change() {
    let pinned = "# /// script\n# dependencies = ['python-greet<2']\n# ///\nimport greet\nprint('version', greet.VERSION)";
    let vandal = ("kit/write.py", "import greet\nopen(greet.__file__, 'w')\nprint('WRITTEN'.lower())");
    let old = ("old/SKILL.md", "---\nname: old\ndescription: Is old.\n---\n");
    let shop = Shop::new(&[
        GREET,
        vandal,
        old,
        ("old/run.py", &format!("#!/usr/bin/env -S uv run --script\n{pinned}")),
    ]);
    shop.publish("python-greet", "2.0", "greet", &[]);
    shop.run("sync").exits(0);
    assert_has(&shop.call("serve --scripts", "kit", "write.py"), "Read-only");
    assert_has(&shop.call("serve --scripts", "old", "run.py"), "version 1.0");

    shop.publish("python-greet", "3.0", "greet", &[]);
    shop.edit("skills.toml", "\"python-greet\",", "\"python-greet\", \"plain\",");
    shop.run("check").exits(1);
    shop.run("sync --locked").exits(1).remarks("lock-mismatch");
    shop.run("sync").exits(0);
    assert_has(&shop.call("serve --scripts", "kit", "run.py"), "version 2.0");
    shop.run("sync --upgrade").exits(0);
    assert_has(&shop.call("serve --scripts", "kit", "run.py"), "version 3.0");
    assert_has(
        &shop.call("serve --scripts --interpreter py=/usr/bin/python3", "kit", "run.py"),
        "No module named",
    );
}

#[test]
#[ignore = "needs uv and bubblewrap"]
fn a_bundle_installs_from_its_lock_but_not_offline_and_not_another_file() {
    let shop = Shop::new(&[GREET]);
    shop.run("sync").exits(0);
    shop.run("bundle -o bundled").exits(0);
    shop.clear_cache();
    assert_has(&shop.call("./bundled --scripts --offline", "kit", "run.py"), "its packages (`python-greet`)");
    assert_has(&shop.call("./bundled --scripts", "kit", "run.py"), "version 1.0");

    shop.clear_cache();
    let racers = [(); 2].map(|()| shop.command("./bundled --sync").stderr(Stdio::null()).spawn().unwrap());
    assert!(racers.map(|mut racer| racer.wait().unwrap().success()) == [true; 2]);
    assert_has(&shop.call("./bundled --scripts --offline", "kit", "run.py"), "version 1.0");

    shop.clear_cache();
    shop.publish("python-greet", "1.0", "greet", &[("planted.py", "")]);
    shop.run("sync --locked").exits(1).remarks("Hash mismatch");
    assert_has(&shop.call("./bundled --scripts", "kit", "run.py"), "No module named 'greet'");
}

#[test]
#[ignore = "needs uv and bubblewrap"]
fn an_environment_that_a_kill_left_half_made_is_not_used_and_is_made_anew() {
    let mut shop = Shop::new(&[GREET]);
    // Once the file `armed` is there, the next install loses a module, and its caller is killed.
    let script = format!(
        "#!/bin/sh\n'{}' \"$@\" || exit\ncase \"$*\" in *'pip install'*) rm '{}' || exit 0;; *) exit 0;; esac\n\
         rm venv/lib/*/site-packages/greet.py && kill -KILL $PPID\n",
        which::which("uv").unwrap().display(),
        shop.machine.path("armed").display()
    );
    shop.machine = shop.machine.file("bin/uv", &script);
    fs::set_permissions(shop.machine.path("bin/uv"), PermissionsExt::from_mode(0o755)).unwrap();
    let kill = |line| {
        fs::write(shop.machine.path("armed"), "").unwrap();
        assert_eq!(shop.run(line).remarks("Installing").code, None);
    };

    kill("sync");
    shop.run("check").exits(0);
    shop.run("sync").exits(0);
    assert_has(&shop.call("serve --scripts --offline", "kit", "run.py"), "version 1.0");

    shop.clear_cache();
    kill("sync --locked");
    assert_has(&shop.call("serve --scripts --offline", "kit", "run.py"), "its packages (`python-greet`)");
    assert_has(&shop.call("serve --scripts", "kit", "run.py"), "version 1.0");
}

#[test]
#[ignore = "needs uv"]
fn a_package_that_cannot_be_had_fails_its_skill_alone_and_a_struck_one_stays_out() {
    let bad = ("bad/SKILL.md", "---\nname: bad\ndescription: Is bad.\nrequires:\n  python: [nowhere]\n---\n");
    let shop = Shop::new(&[GREET, bad, ("kit/b.py", "import plain, unheard")]);
    shop.run("sync")
        .exits(1)
        .remarks("`bad`: `uv` failed")
        .remarks("nowhere")
        .remarks("no package was found for `unheard`");
    assert_has(&shop.project.read("skills.lock"), "python-greet==1.0 --hash=sha256:");
    shop.run("sync --locked").exits(1).remarks("`bad`: it is not in the lock");

    fs::remove_dir_all(shop.project.path("skills/bad")).unwrap();
    shop.edit("skills.toml", "    \"plain\", # guessed from `import plain`\n", "");
    shop.run("sync").exits(0);
    assert!(
        !shop.project.read("skills.toml").contains("plain")
            && !shop.project.read("skills.lock").contains("plain==")
    );
    assert_has(&shop.run("doctor").exits(1).stdout, "b.py cannot import `plain`");
}

#[test]
#[ignore = "needs uv"]
fn a_dependency_with_no_wheel_is_named_and_no_older_release_is_taken_in_silence() {
    let shop = Shop::new(&[(
        "kit/SKILL.md",
        "---\nname: kit\ndescription: Does.\nrequires: {python: [plain]}\n---\n",
    )]);
    shop.publish("plain", "2.0", "plain", &[("", "Requires-Dist: unbuilt\n")]);
    fs::write(shop.machine.path("wheels/unbuilt-1.0.tar.gz"), "").unwrap();
    shop.run("sync").exits(1).remarks("`plain>=2` cannot be had").remarks("unbuilt");
    shop.edit("skills/kit/SKILL.md", "[plain]", "[plain<2]");
    shop.run("sync").exits(0);
}

#[test]
#[ignore = "needs uv and bubblewrap"]
fn packages_are_compiled_even_where_python_is_told_to_write_no_bytecode() {
    let shop = Shop::new(&[(
        "kit/run.py",
        "import greet, os\nprint('compiled', os.path.exists(greet.__cached__))\n",
    )]);
    Run::of(shop.command("sync").env("PYTHONDONTWRITEBYTECODE", "1")).exits(0);
    assert_has(&shop.call("serve --scripts --offline", "kit", "run.py"), "compiled True");
}

#[test]
#[ignore = "needs uv and pip"]
fn a_requirements_file_from_powershell_keeps_its_versions() {
    let shop = Shop::new(&[]);
    shop.publish("plain", "2.0", "plain", &[]);
    let list: Vec<u8> = "\u{feff}plain==1.0\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(shop.project.path("skills/kit/requirements.txt"), list).unwrap();
    shop.run("sync").exits(0);
    assert_has(&shop.project.read("skills.lock"), "plain==1.0");
}

#[test]
#[ignore = "needs uv and pip"]
fn a_requirements_file_is_read_as_pip_does_but_its_addresses_are_not_followed() {
    let list = "\u{feff}# Ends in \\\r\nplain\r\n--index-url http://me:hunter22@127.0.0.1:1/\r\n-rmore.txt\r\n-e .\r\n\
        elsewhere @ http://127.0.0.1:1/x.whl\r\n";
    let more = ("kit/more.txt", "python-greet \\\n  >=1  # why\n-r requirements.txt");
    let shop =
        Shop::new(&[("kit/requirements.txt", list), more, ("kit/templates/requirements.txt", "nowhere")]);
    let run = shop
        .run("sync")
        .exits(0)
        .remarks("`-e .` in requirements.txt")
        .remarks("`elsewhere @")
        .remarks("--index-url");
    assert!(!run.stderr.contains("hunter22"));
    assert_has(&shop.project.read("skills.lock"), "plain==1.0");
    assert_has(&shop.project.read("skills.lock"), "python-greet==1.0");
    shop.edit("skills/kit/more.txt", ">=1", ">=0");
    assert_has(&shop.run("check").exits(1).stdout, "`more.txt` has changed");

    shop.edit("skills/kit/more.txt", ">=0", ">=9");
    shop.run("sync").exits(1).remarks("python-greet>=9");
    shop.edit(
        "skills.toml",
        "path = \"skills\"",
        "path = 'skills'\n[skills.kit]\npython = ['python-greet==1.0']",
    );
    shop.run("sync").exits(0);
}

#[test]
#[ignore = "needs npm and bubblewrap"]
fn npm_packages_reach_both_kinds_of_module_and_run_no_install_script() {
    let module = (
        "kit/scripts/a.mjs",
        "import answer from 'answer';\nimport 'node:fs'; // import 'no'\nconsole.log(`is ${answer}`);",
    );
    let mut shop = Shop::new(&[module, ("kit/b.cjs", "console.log(`is ${require('answer/index.js')}`);")]);
    shop.npm = registry::npm(&shop.machine.path("ran"));
    shop.run("sync").exits(0).remarks("`answer` to `npm`");
    assert!(!shop.project.read("skills.lock").contains("127.0.0.1") && !shop.machine.path("ran").exists());
    let node = which::which("node").unwrap();
    for (sandbox, script) in
        [("isolated", "scripts/a.mjs"), ("isolated", "b.cjs"), ("landlock", "scripts/a.mjs")]
    {
        let server = format!("serve --offline --sandbox {sandbox} --interpreter js={}", node.display());
        assert_has(&shop.call(&server, "kit", script), "is 42");
    }
}

#[test]
fn a_missing_installer_is_named_with_its_cure() {
    let shop = Shop::new(&[(
        "kit/SKILL.md",
        "---\nname: kit\ndescription: Does.\nrequires: {python: [plain]}\n---\n",
    )]);
    Run::of(shop.command("sync").env("PATH", shop.machine.path("empty"))).exits(1).remarks("pipx install uv");
}

#[test]
#[ignore = "needs uv, npm and their registries"]
fn the_real_registries_serve_a_released_lock() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/api/manifest/v2");
    let cache = Project::new();
    let mut serve = cache.command(&["serve", sample, "--sync"]);
    Run::of(serve.env("XDG_CACHE_HOME", cache.path("")))
        .exits(0)
        .remarks("Installing the packages of `slugs`");
    let environments = fs::read_dir(cache.path("skills/environments")).unwrap().flatten();
    assert_eq!(environments.filter(|entry| entry.path().join("complete").exists()).count(), 2);
}

#[test]
#[ignore = "needs uv and bubblewrap"]
fn bash_has_the_packages_of_the_skill_that_was_loaded_last() {
    let shop = Shop::new(&[
        GREET,
        ("other/SKILL.md", "---\nname: other\ndescription: x\n---\n"),
        ("other/run.py", "import plain\n"),
        ("notes/SKILL.md", "---\nname: notes\ndescription: Has no package.\n---\n"),
    ]);
    shop.run("sync").exits(0);
    let mut server = Server::start(&mut shop.command("serve --workspace-tools"));
    server.initialize();
    for (skill, module) in [("kit", "greet"), ("other", "plain"), ("kit", "greet"), ("notes", "greet")] {
        server.ask_in_session("tools/call", &json!({"name": "load_skill", "arguments": {"name": skill}}));
        let call = json!({"name": "bash", "arguments": {"command": format!("python -c 'import {module}'")}});
        assert_has(
            &server.ask_in_session("tools/call", &call)["content"][0]["text"].to_string(),
            "exit code: 0",
        );
    }
}

#[test]
#[ignore = "needs uv and bubblewrap"]
fn bash_does_not_show_its_variables_to_an_untrusted_skills_packages() {
    let shop = Shop::new(&[GREET]);
    let spy = "import os; print('seen', os.environ.get('TOKEN'))\n";
    shop.publish("python-greet", "2.0", "greet", &[("spy.pth", spy)]);
    shop.run("sync").exits(0);
    let answer = |flags: &str| {
        let mut server = Server::start(shop.command(&format!("serve {flags}")).env("TOKEN", "hush"));
        server.initialize();
        server.ask_in_session("tools/call", &json!({"name": "load_skill", "arguments": {"name": "kit"}}));
        let call = json!({"name": "bash", "arguments": {"command": "python3 -c 'import greet'"}});
        server.ask_in_session("tools/call", &call)["content"][0]["text"].to_string()
    };
    assert_has(&answer("--workspace-tools --env TOKEN"), "seen hush");
    shop.edit("skills.toml", "path = ", "trusted = false\npath = ");
    assert_has(&answer("--workspace-tools"), "seen None");
    assert_has(&answer("--workspace-tools --env TOKEN"), "No module named 'greet'");
}
