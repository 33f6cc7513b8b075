//! Asks git which files it ignores.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::path;

/// Git compares each file with each folder that it is given, so beyond this many it gets the folder above them all.
const MOST_NAMED_FOLDERS: usize = 32;

/// Git sets these for a hook, and they would send it to that hook's repository.
const REPOSITORY_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"];

/// What git says of some folders.
#[derive(Debug, Default)]
pub(crate) struct Ignored {
    /// For each folder, the sorted paths from it that git ignores and does not track.
    pub(crate) paths: Vec<Vec<String>>,
    /// The top folder of each repository that ignores something there.
    repositories: Vec<PathBuf>,
}

impl Ignored {
    /// Asks once in each repository that holds one of `folders`, which are real paths.
    pub(crate) fn below(folders: &[PathBuf]) -> Self {
        let mut ignored = Self { paths: vec![Vec::new(); folders.len()], ..Self::default() };
        for (top, members) in by_repository(folders) {
            let listed = list(top, members.iter().map(|(_, folder)| folder.as_str()));
            for (index, folder) in &members {
                let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
                let from_here = &listed[listed.partition_point(|path| *path < prefix)..];
                let inside = from_here.iter().map_while(|path| path.strip_prefix(&prefix));
                ignored.paths[*index] = inside.map(str::to_owned).collect();
            }
            ignored.repositories.extend((!listed.is_empty()).then(|| top.to_owned()));
        }
        ignored
    }

    /// The files that `git add` would change.
    pub(crate) fn indexes(&self) -> impl Iterator<Item = PathBuf> {
        let index = |top: &PathBuf| top.join(run(top, &["rev-parse", "--git-path", "index"]).trim_end());
        self.repositories.iter().map(index).filter(|file| file.is_file())
    }
}

/// The files that git tracks in `folder`, as paths from it. Git keeps them sorted.
pub(crate) fn tracked(folder: &Path) -> Vec<String> {
    if !folder.ancestors().any(is_top) {
        return Vec::new();
    }
    run(folder, &["ls-files", "-z"]).split_terminator('\0').map(str::to_owned).collect()
}

/// The files in `folder` and above it that say what git ignores there.
pub(crate) fn pattern_files(folder: &Path) -> Vec<PathBuf> {
    let Some(top) = folder.ancestors().find(|above| is_top(above)) else { return Vec::new() };
    let inside = folder.ancestors().take_while(|above| above.starts_with(top));
    let files = inside.map(|above| above.join(".gitignore")).chain([top.join(".git/info/exclude")]);
    files.filter(|file| file.is_file()).collect()
}

fn is_top(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// The position of each folder and its path in its repository, by the top folder of that repository.
fn by_repository(folders: &[PathBuf]) -> BTreeMap<&Path, Vec<(usize, String)>> {
    let mut repositories: BTreeMap<_, Vec<_>> = BTreeMap::new();
    // Most skills lie beside the one before, and share what is above them.
    let (mut parent, mut top_above) = (None, None);
    for (index, folder) in folders.iter().enumerate() {
        if folder.parent() != parent {
            (parent, top_above) = (folder.parent(), folder.ancestors().skip(1).find(|above| is_top(above)));
        }
        if let Some(top) = Some(folder.as_path()).filter(|own| is_top(own)).or(top_above)
            && let Some(inside) = folder.strip_prefix(top).ok().and_then(Path::to_str)
        {
            repositories
                .entry(top)
                .or_default()
                .push((index, inside.replace(std::path::MAIN_SEPARATOR, "/")));
        }
    }
    repositories
}

/// The ignored paths in `folders` of the repository at `top`, sorted. There may be others among them.
fn list<'a>(top: &Path, folders: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut folders: Vec<&str> = folders.collect();
    if folders.len() > MOST_NAMED_FOLDERS {
        let mut common = folders[0];
        while !common.is_empty() && folders.iter().any(|folder| path::below(common, folder).is_none()) {
            common = path::parent(common);
        }
        folders = vec![common];
    }
    let mut arguments = vec!["ls-files", "--others", "--ignored", "--exclude-standard", "-z", "--"];
    arguments.extend(folders.iter().map(|&folder| if folder.is_empty() { "." } else { folder }));
    let answer = run(top, &arguments);
    let mut paths: Vec<_> =
        answer.split_terminator('\0').map(|path| path.trim_end_matches('/').to_owned()).collect();
    paths.sort();
    paths
}

/// What git prints in `folder`, or nothing if it is missing or fails.
fn run(folder: &Path, arguments: &[&str]) -> String {
    let mut git = Command::new("git");
    // A repository's settings can name programs: a file monitor, hooks, and the transport of a partial clone.
    git.args(["-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null", "--literal-pathspecs"]);
    // A skill's own files could look like a bare repository.
    git.args(["-c", "safe.bareRepository=explicit"]);
    git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
    for variable in REPOSITORY_VARIABLES {
        git.env_remove(variable);
    }
    let output = git.args(arguments).current_dir(folder).stdin(Stdio::null()).output();
    let output = output.ok().filter(|output| output.status.success());
    output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default()
}
