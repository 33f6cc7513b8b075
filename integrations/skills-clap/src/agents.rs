//! The coding agents, and the folders in which they look for skills.

use std::env;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

pub(crate) struct Agent {
    pub(crate) id: &'static str,
    /// Holds its `skills` folder in a project.
    project: &'static str,
    /// Holds its `skills` folder in the user's home.
    user: &'static str,
    variable: Option<Variable>,
}

/// An environment variable that moves a folder in the user's home.
#[derive(Clone, Copy)]
enum Variable {
    /// It replaces the first folder below the home.
    Folder(&'static str),
    /// It replaces the home.
    Home(&'static str),
}

const CLAUDE: Option<Variable> = Some(Variable::Folder("CLAUDE_CONFIG_DIR"));
const CODEX: Option<Variable> = Some(Variable::Folder("CODEX_HOME"));
const GEMINI: Option<Variable> = Some(Variable::Home("GEMINI_CLI_HOME"));
const XDG: Option<Variable> = Some(Variable::Folder("XDG_CONFIG_HOME"));

/// The ids and folders are those of `gh skill` and `npx skills`, except where Codex has deprecated one.
pub(crate) const AGENTS: [Agent; 9] = [
    Agent { id: "claude-code", project: ".claude", user: ".claude", variable: CLAUDE },
    Agent { id: "codex", project: ".agents", user: ".agents", variable: None },
    Agent { id: "gemini-cli", project: ".agents", user: ".gemini", variable: GEMINI },
    Agent { id: "github-copilot", project: ".agents", user: ".copilot", variable: None },
    Agent { id: "cursor", project: ".agents", user: ".cursor", variable: None },
    Agent { id: "opencode", project: ".agents", user: ".config/opencode", variable: XDG },
    Agent { id: "amp", project: ".agents", user: ".config/agents", variable: XDG },
    Agent { id: "goose", project: ".goose", user: ".config/goose", variable: XDG },
    Agent { id: "windsurf", project: ".windsurf", user: ".codeium/windsurf", variable: None },
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Scope {
    /// The current git repository, or else the current folder
    Project,
    /// Your home folder, for all projects
    User,
}

/// A folder of skills, and the agents that read it.
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    pub(crate) agents: Vec<&'static str>,
}

/// The top folders of the two scopes. Either can be unknown, as when the current folder has been deleted.
pub(crate) struct Roots {
    project: Option<PathBuf>,
    home: Option<PathBuf>,
}

impl Roots {
    pub(crate) fn find() -> Self {
        // In a worktree or a submodule, `.git` is a file.
        let repository =
            |from: &Path| from.ancestors().find(|path| path.join(".git").exists()).map(Path::to_owned);
        let project = env::current_dir().ok().map(|current| repository(&current).unwrap_or(current));
        Self { project, home: env::home_dir() }
    }

    /// Whether `agent` has left a folder in the user's home or, for the project scope, in the project.
    pub(crate) fn detects(&self, agent: &Agent, scope: Scope) -> bool {
        // These two keep their settings apart from their skills.
        let in_home = match agent.id {
            "amp" => vec![self.base(agent, Scope::User), self.in_home(".config/amp", XDG)],
            "codex" => vec![self.in_home(".codex", CODEX)],
            _ => vec![self.base(agent, Scope::User)],
        };
        let in_project = self.base(agent, scope).filter(|_| scope == Scope::Project);
        in_home.into_iter().flatten().chain(in_project).any(|path| path.is_dir())
    }

    /// The distinct folders of `agents`; a link and its target count as one. `None` if the scope's root is unknown.
    pub(crate) fn folders<'a>(
        &self,
        agents: impl IntoIterator<Item = &'a Agent>,
        scope: Scope,
    ) -> Option<Vec<Folder>> {
        let mut folders: Vec<(PathBuf, Folder)> = Vec::new();
        for agent in agents {
            let path = self.base(agent, scope)?.join("skills");
            let real = real_path(&path);
            // A folder cannot be made through a link whose target does not exist yet.
            let path = if path.ancestors().any(is_dangling) { real.clone() } else { path };
            match folders.iter_mut().find(|(known, _)| *known == real) {
                Some((_, folder)) => folder.agents.push(agent.id),
                None => folders.push((real, Folder { path, agents: vec![agent.id] })),
            }
        }
        Some(folders.into_iter().map(|(_, folder)| folder).collect())
    }

    /// Where earlier releases installed for Codex, if it is among the agents of `folders` and that folder exists.
    pub(crate) fn deprecated(&self, folders: &[Folder], scope: Scope) -> Option<Folder> {
        let is_for_codex =
            scope == Scope::User && folders.iter().any(|folder| folder.agents.contains(&"codex"));
        let path = self.in_home(".codex/skills", CODEX).filter(|path| is_for_codex && path.is_dir())?;
        // It may be a link to a folder that is still in use.
        let is_in_use =
            self.folders(&AGENTS, scope)?.iter().any(|folder| real_path(&folder.path) == real_path(&path));
        (!is_in_use).then(|| Folder { path, agents: vec!["codex"] })
    }

    fn base(&self, agent: &Agent, scope: Scope) -> Option<PathBuf> {
        match scope {
            Scope::Project => Some(self.project.as_ref()?.join(agent.project)),
            Scope::User => self.in_home(agent.user, agent.variable),
        }
    }

    fn in_home(&self, path: &str, variable: Option<Variable>) -> Option<PathBuf> {
        let value = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let moved = variable.and_then(|variable| match variable {
            Variable::Folder(name) => Some((value(name)?, 1)),
            Variable::Home(name) => Some((value(name)?, 0)),
        });
        let (mut start, replaced) = moved.or_else(|| Some((self.home.clone()?, 0)))?;
        start.extend(path.split('/').skip(replaced));
        Some(start)
    }
}

/// `path` with its links resolved, even if its end does not exist or one link in it is dangling.
fn real_path(path: &Path) -> PathBuf {
    let through =
        |link: &Path| Some(link.parent()?.join(link.read_link().ok()?).join(path.strip_prefix(link).ok()?));
    let path = path.ancestors().find(|link| is_dangling(link)).and_then(through).unwrap_or(path.to_owned());
    let resolve = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(resolve).unwrap_or(path.clone()).components().collect()
}

fn is_dangling(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}
