//! [`Scripts`], checked and ready for sessions to share.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::SetupError;
use super::interpreter::CommandLine;
use super::local::{self, LocalExecutor};
use super::options::Mode;
use super::{Executor, Invocation, Scripts};
use super::{HOME, TEMPORARY};

const LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
const PATH_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

pub(crate) struct Runner {
    pub(super) executor: Arc<dyn Executor>,
    /// By extension.
    pub(crate) interpreters: BTreeMap<String, String>,
    env: BTreeMap<String, String>,
}

impl Runner {
    pub(crate) fn new(scripts: &Scripts) -> Result<Self, SetupError> {
        let is_variable = |key: &str| !key.is_empty() && !key.contains(['=', '\0']);
        if let Some((key, _)) =
            scripts.env.iter().find(|(key, value)| !is_variable(key) || value.contains('\0'))
        {
            return Err(SetupError::Invalid(format!("the environment variable {key:?} cannot be passed")));
        }
        let mut scripts = scripts.clone();
        let executor = match &scripts.mode {
            Mode::Remote(executor) => Arc::clone(executor),
            Mode::Sandboxed | Mode::Unconfined => {
                scripts.interpreters.values_mut().for_each(local::anchor);
                Arc::new(LocalExecutor::new(&scripts)?)
            }
        };
        let interpreters = scripts.interpreters.into_iter().map(|(extension, program)| {
            let not_text = || format!("the interpreter's path `{}` is not UTF-8", program.display());
            Ok((extension, program.to_str().ok_or_else(not_text)?.to_owned()))
        });
        let interpreters = interpreters.collect::<Result<_, _>>().map_err(SetupError::Invalid)?;
        Ok(Self { executor, interpreters, env: scripts.env })
    }

    /// `command`, to start in `folder` of the workspace at `root`. Python can import from that folder.
    pub(super) fn invocation(
        &self,
        command: CommandLine,
        root: &str,
        folder: String,
        timeout: Duration,
    ) -> Invocation {
        let defaults = [
            ("HOME", format!("{root}/{HOME}")),
            ("TMPDIR", format!("{root}/{TEMPORARY}")),
            ("LANG", LOCALE.to_owned()),
        ];
        let mut env = BTreeMap::from(defaults.map(|(key, value)| (key.to_owned(), value)));
        env.extend(self.env.clone());
        env.entry("PYTHONPATH".to_owned())
            .and_modify(|rest| *rest = format!("{folder}{PATH_SEPARATOR}{rest}"))
            .or_insert_with(|| folder.clone());
        Invocation { programs: command.programs, args: command.args, folder, env, timeout }
    }
}

impl fmt::Debug for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner").finish_non_exhaustive()
    }
}
