//! The folder and the variables that a program starts with.

use std::collections::BTreeMap;
use std::time::Duration;

use skills_format::path;

use super::backend::Caller;
use super::interpreter::CommandLine;
use super::layout::{GRANTED_HOME, HOME, TEMPORARY};
use super::{Invocation, Runner};

const LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
const PATH_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

impl Runner {
    /// `command`, to start in the caller's folder of the workspace at `root`. Python can import from that folder.
    pub(super) fn invocation(
        &self,
        command: CommandLine,
        root: &str,
        caller: &Caller,
        timeout: Duration,
    ) -> Invocation {
        let folder = match caller {
            Caller::Model => root.to_owned(),
            Caller::Skill { folder, .. } => path::join(root, folder),
        };
        let (home, temporary) = match caller.granted() {
            Some(_) => (GRANTED_HOME.to_owned(), "/tmp".to_owned()),
            None => (format!("{root}/{HOME}"), format!("{root}/{TEMPORARY}")),
        };
        let defaults = [("HOME", &*home), ("TMPDIR", &temporary), ("LANG", LOCALE), ("PYTHONUTF8", "1")];
        let mut env = BTreeMap::from(defaults.map(|(key, value)| (key.to_owned(), value.to_owned())));
        // Python holds back what it prints to a pipe, and a timeout would lose that.
        if command.programs.iter().chain(&command.args).any(|word| word.contains("python")) {
            env.insert("PYTHONUNBUFFERED".to_owned(), "1".to_owned());
        }
        env.extend(self.grant(caller).env.clone());
        env.entry("PYTHONPATH".to_owned())
            .and_modify(|rest| *rest = format!("{folder}{PATH_SEPARATOR}{rest}"))
            .or_insert_with(|| folder.clone());
        let output_limit = self.output_limit.kept();
        Invocation { programs: command.programs, args: command.args, folder, env, timeout, output_limit }
    }
}
