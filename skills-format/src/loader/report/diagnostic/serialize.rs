//! A diagnostic as an object, which is flat where the struct is nested.

use serde_core::ser::{Serialize, SerializeStruct, Serializer};

use super::Diagnostic;

/// The object that `cargo skills check --format json` prints: `rule`, `severity`, `skill`, `path`, `line`,
/// `column`, `message` and `help`.
impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Diagnostic", 8)?;
        object.serialize_field("rule", self.rule().name())?;
        object.serialize_field("severity", self.severity().name())?;
        object.serialize_field("skill", &self.skill())?;
        object.serialize_field("path", &self.path())?;
        object.serialize_field("line", &self.line())?;
        object.serialize_field("column", &self.column())?;
        object.serialize_field("message", self.message())?;
        object.serialize_field("help", self.help())?;
        object.end()
    }
}
