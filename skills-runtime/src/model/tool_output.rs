//! The answer to a tool call, whatever the provider.

use std::fmt;

use crate::Image;

/// The answer to a tool call, to be passed on to the model.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolOutput {
    pub(crate) text: String,
    pub(crate) is_error: bool,
    pub(crate) images: Vec<Image>,
    pub(crate) files: Vec<String>,
}

impl ToolOutput {
    /// The result of a call that succeeded.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_error: false, images: Vec::new(), files: Vec::new() }
    }

    /// The answer to a call that failed.
    pub fn error(text: impl Into<String>) -> Self {
        Self { is_error: true, ..Self::new(text) }
    }

    /// Adds a picture, for a model that takes images.
    #[must_use]
    pub fn with_image(mut self, image: Image) -> Self {
        self.images.push(image);
        self
    }

    /// The result or, for an error, what went wrong in words from which a model can correct itself.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the call failed or was refused.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// The pictures to show the model after the text.
    pub fn images(&self) -> impl ExactSizeIterator<Item = &Image> {
        self.images.iter()
    }

    /// The paths of the files in the workspace's `outputs` that a built-in tool made or changed in this call.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &str> {
        self.files.iter().map(String::as_str)
    }
}

impl fmt::Display for ToolOutput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
