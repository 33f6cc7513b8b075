//! The text of a message or a help, with gaps for what each front end words in its own way.

/// One line of text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Phrase(pub(crate) Vec<Part>);

/// A piece of a [`Phrase`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Part {
    /// Words that are the same everywhere.
    Text(String),
    /// A path from the root, which is shown with the root's own path before it.
    Path(String),
    /// The name of an option, such as `exclude`.
    Option(String),
    /// What the root's own path is relative to.
    RootBase,
}

impl Phrase {
    pub(crate) fn then(mut self, part: Part) -> Self {
        self.0.push(part);
        self
    }

    pub(crate) fn text(self, text: impl Into<String>) -> Self {
        self.then(Part::Text(text.into()))
    }

    pub(crate) fn path(self, path: &str) -> Self {
        self.then(Part::Path(path.to_owned()))
    }

    pub(crate) fn option(self, name: &str) -> Self {
        self.then(Part::Option(name.to_owned()))
    }

    /// `remedy`, or else leaving the file or folder out.
    pub(crate) fn or_exclude(remedy: &str) -> Self {
        Self::from(remedy).text(", or leave it out with ").option("exclude")
    }
}

impl<T: Into<String>> From<T> for Phrase {
    fn from(text: T) -> Self {
        Self(vec![Part::Text(text.into())])
    }
}

/// A user's text in backticks, cut to a length that suits a message.
pub(crate) fn code(text: &str) -> String {
    const SHOWN_CHARS: usize = 100;
    match text.char_indices().nth(SHOWN_CHARS) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}
