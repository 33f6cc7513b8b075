//! Keeps keys out of text that a server wrote.

use std::cmp::Reverse;

const HIDDEN: &str = "[hidden]";

/// How much of a server's explanation an error repeats.
const EXCERPT_CHARS: usize = 500;

/// The keys and URLs that a request used, which are removed from its answer.
#[derive(Clone, Default)]
pub(crate) struct Secrets(Vec<String>);

impl Secrets {
    pub(crate) fn add(&mut self, secret: impl Into<String>) {
        self.0.extend(Some(secret.into()).filter(|secret| !secret.is_empty()));
        // Longest first: hiding a URL's host before the whole URL would leave the rest of the URL visible.
        self.0.sort_by_key(|secret| Reverse(secret.len()));
    }

    pub(crate) fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, HIDDEN))
    }

    /// The start of `text` on one line, for an error.
    pub(crate) fn excerpt(&self, text: &str) -> String {
        let text = self.hide(text).replace(char::is_control, " ");
        // The service may quote a sandbox's URL before it is among our secrets, so any URL with a query is hidden.
        let words = text
            .split(' ')
            .map(|word| if word.contains("://") && word.contains('?') { HIDDEN } else { word });
        words.collect::<Vec<_>>().join(" ").trim().chars().take(EXCERPT_CHARS).collect()
    }
}
