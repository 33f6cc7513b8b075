//! Rewrites a call's arguments to one canonical form, so that the guardrails see exactly what the tool gets.

use serde_json::Value;

use super::access::SessionRun;
use super::route::{Route, Target};
use crate::builtin::GovernedBy;
use crate::discovery::arguments::{self, Arguments};
use crate::tool::MAX_DEPTH;
use crate::tool::callback::supervised;
use crate::{ToolSpec, wording};

/// Whether the tool can be run with the arguments.
pub(super) enum Validity {
    Valid,
    /// With the answer for the model.
    Malformed(String),
}

impl SessionRun<'_> {
    /// Rewrites and checks `arguments`. If they name the skill that governs the call, `route` gets its policy.
    ///
    /// An error refuses the call: the arguments are not an object, or that skill cannot be used.
    pub(super) async fn normalize(
        self,
        route: &mut Route<'_>,
        arguments: &mut Value,
    ) -> Result<Validity, String> {
        arguments::as_object(arguments)?;
        if is_deeper_than(arguments, MAX_DEPTH) {
            return Err(format!("the arguments are nested more than {MAX_DEPTH} deep"));
        }
        let is_strict = !self.settings().ignores_unknown_arguments;
        let normalized = match route.target {
            // Supervised, because it runs the program's own `Deserialize`, which may panic.
            Target::Function(tool) => {
                supervised(None, || async { tool.function.normalize(arguments, is_strict) })
                    .await
                    .unwrap_or_else(|fault| Err(format!("invalid arguments: decoding them {fault}")))
            }
            Target::Builtin(definition) => {
                let converted = convert(&definition.spec, arguments, is_strict);
                if definition.governed_by == GovernedBy::NamedSkill {
                    converted.clone()?;
                    Box::pin(self.route_through_skill(route, Arguments(arguments))).await?;
                }
                if converted.is_ok() { definition.tool.normalize(self, arguments).await } else { converted }
            }
        };
        Ok(normalized.map_or_else(Validity::Malformed, |()| Validity::Valid))
    }
}

/// Gives a built-in tool's arguments the names and types of its `spec`.
fn convert(spec: &ToolSpec, arguments: &mut Value, is_strict: bool) -> Result<(), String> {
    fn keys(value: &Value) -> impl Iterator<Item = &str> {
        value.as_object().into_iter().flatten().map(|(key, _)| key.as_str())
    }

    let converted = arguments::normalize(spec, arguments);
    let declared = &spec.parameters()["properties"];
    // A misspelt argument is also a missing one, and its nearest name is the better hint.
    match keys(arguments).find(|key| is_strict && declared.get(key).is_none()) {
        Some(key) => Err(wording::unknown("argument", key, keys(declared))),
        None => converted,
    }
}

fn is_deeper_than(value: &Value, depth: usize) -> bool {
    match value {
        Value::Array(items) => depth == 0 || items.iter().any(|item| is_deeper_than(item, depth - 1)),
        Value::Object(map) => depth == 0 || map.values().any(|item| is_deeper_than(item, depth - 1)),
        _ => false,
    }
}
