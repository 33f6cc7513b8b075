//! Makes a session's calls, and notes each in a form that is the same on every machine and holds no key.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::Value;
use skills_format::manifest::sha256;

use super::Call;
use crate::workspace::ISOLATED_ROOT;
use crate::{Session, SkillRuntime, ToolOutput};

/// A variable with a shorter value, such as `1`, is no key, and would be found in any text.
const KEY_BYTES: usize = 8;

/// A session whose calls are noted.
#[derive(Debug)]
pub struct Recorder {
    /// Calls that are made on it directly are not noted.
    pub session: Session,
    /// What is particular to this session or this machine, each with the text that stands for it.
    stand_ins: Vec<(String, String)>,
}

impl Recorder {
    /// `session` is one of `runtime`'s.
    pub async fn new(runtime: &SkillRuntime, session: Session) -> Self {
        let mut stand_ins = Vec::new();
        if let Some(runner) = runtime.settings().runner.as_ref().filter(|runner| runner.has_sandbox()) {
            let keys = runner.all_variables().filter(|(_, value)| value.len() >= KEY_BYTES);
            stand_ins.extend(keys.map(|(name, value)| (value.clone(), format!("<the value of ${name}>"))));
            let root = session.workspace().absolute("").await;
            stand_ins.extend(root.map(|root| (root, ISOLATED_ROOT.to_owned())));
        }
        // One value may be part of another.
        stand_ins.sort_by_key(|(real, _)| Reverse(real.len()));
        Self { session, stand_ins }
    }

    /// Gives the answer for the model, and the note of the call. A call that is held counts as failed.
    pub async fn call(&self, tool: &str, arguments: Value) -> (ToolOutput, Call) {
        let noted = map_strings(&arguments, &|text| self.with_stand_ins(text));
        let result = self.session.call(tool, arguments).await;
        let output = result.unwrap_or_else(|interrupt| ToolOutput::error(interrupt.to_string()));
        let mut files = BTreeMap::new();
        for path in output.files() {
            let hash = self.session.workspace().read(path).await.ok().map(|bytes| sha256(&bytes));
            files.insert(self.with_stand_ins(path), hash);
        }
        // A script that fails is answered with the place of its interpreter on this machine.
        let is_portable = |line: &&str| !(output.is_error() && line.starts_with("interpreter: "));
        let answer =
            Some(self.with_stand_ins(output.text()).lines().filter(is_portable).map(str::to_owned).collect());
        let is_error = output.is_error();
        (output, Call { tool: tool.to_owned(), arguments: noted, is_error, answer, varies: false, files })
    }

    /// Makes a `recorded` call again.
    pub(super) async fn repeat(&self, recorded: &Call) -> Call {
        let with_real = |text: &str| {
            self.stand_ins.iter().fold(text.to_owned(), |text, (real, stand_in)| text.replace(stand_in, real))
        };
        let arguments = map_strings(&recorded.arguments, &with_real);
        self.call(&recorded.tool, arguments).await.1
    }

    fn with_stand_ins(&self, text: &str) -> String {
        self.stand_ins.iter().fold(text.to_owned(), |text, (real, stand_in)| text.replace(real, stand_in))
    }
}

fn map_strings(value: &Value, map: &impl Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => map(text).into(),
        Value::Array(items) => items.iter().map(|item| map_strings(item, map)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, item)| (key.clone(), map_strings(item, map))).collect()
        }
        other => other.clone(),
    }
}
