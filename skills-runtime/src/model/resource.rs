//! A file of a skill.

use std::fmt;

use skills_format::path;

use crate::model::content::Content;
use crate::model::shared::Shared;

/// A file of a skill, other than its `SKILL.md`.
#[derive(Clone, PartialEq, Eq)]
pub struct Resource {
    pub(crate) path: Shared<str>,
    pub(crate) bytes: Content,
    pub(crate) is_executable: bool,
}

impl Resource {
    /// A file with a `/`-separated path. It is executable if it starts with `#!`.
    pub fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        Self {
            path: Shared::new(path.into()),
            is_executable: path::has_shebang(&bytes),
            bytes: Content::new(bytes),
        }
    }

    /// Makes the file executable.
    #[must_use]
    pub fn executable(self) -> Self {
        Self { is_executable: true, ..self }
    }

    /// The `/`-separated path from the skill's folder.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The content, exactly as saved.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The content, if it is UTF-8.
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(&self.bytes).ok()
    }

    /// Whether the file has the mode bit or starts with `#!`.
    pub fn is_executable(&self) -> bool {
        self.is_executable
    }
}

impl fmt::Debug for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resource")
            .field("path", &self.path)
            .field("size", &self.bytes.size())
            .field("is_executable", &self.is_executable)
            .finish()
    }
}
