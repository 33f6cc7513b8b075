//! Scripts and the file tools in the user's own folder.

mod protection;
mod working;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use skills_runtime::{Scripts, Session};
use tempfile::TempDir;

use super::{RUN, kit, script, with_tools};
use crate::session::fixture::open;

/// A project, and a session that works in it. Its workspace and what is set aside go in `tmp`, beside the project.
struct Project {
    top: TempDir,
    session: Session,
}

impl Project {
    /// Each file holds `MINE`. `a -> b` is a link.
    async fn with(files: &[&str]) -> Self {
        let top = TempDir::new().unwrap();
        let [root, tmp] = ["project", "tmp"].map(|name| top.path().join(name));
        fs::create_dir(&root).and_then(|()| fs::create_dir(&tmp)).unwrap();
        for file in files {
            let (name, target) =
                file.split_once(" -> ").map_or((*file, None), |(name, target)| (name, Some(target)));
            let path = root.join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            target.map_or_else(|| fs::write(&path, "MINE"), |target| symlink(target, &path)).unwrap();
        }
        let scripts = Scripts::sandboxed().project(root).workspaces_in(tmp);
        Self {
            session: open(with_tools(kit(&[("x.sh", "eval \"$1\""), ("data", "KIT")]), scripts)).await,
            top,
        }
    }

    /// The answer of a script that runs `line`, whether or not it fails.
    async fn run(&self, line: &str) -> String {
        self.session.call(RUN, script("x.sh", &[line])).await.unwrap().text().to_owned()
    }

    fn path(&self, path: &str) -> PathBuf {
        self.top.path().join("project").join(path)
    }

    #[track_caller]
    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    fn has(&self, path: &str) -> bool {
        self.path(path).symlink_metadata().is_ok()
    }
}
