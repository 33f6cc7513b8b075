//! One word of a command, as far as its text can be known.

/// A word that has one of these is a variable, a pattern, a placeholder or a list of choices.
const UNKNOWN: [char; 10] = ['$', '`', '*', '?', '[', '{', '<', '(', '|', '…'];

#[derive(Debug)]
pub(super) struct Word {
    /// Without its quotes.
    text: String,
    /// The byte offset in its file.
    pub(super) offset: usize,
}

impl Word {
    pub(super) fn new(source: &str, offset: usize) -> Self {
        let text = shlex::Shlex::new(source).next().unwrap_or_else(|| "*".to_owned());
        Self { text, offset }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// Whether this looks like a placeholder for flags, such as `[options]` or `$FLAGS`, and so for no subcommand.
    pub(super) fn stands_for_flags(&self) -> bool {
        let lowercase = self.text.to_lowercase();
        is_placeholder(&self.text) && ["option", "opts", "flag"].iter().any(|name| lowercase.contains(name))
    }
}

/// Whether `text` stands for something else: `$name`, `<name>`, `...`, or `NAME` as in clap's own usage lines.
pub(super) fn is_placeholder(text: &str) -> bool {
    let is_uppercase = text.contains(char::is_uppercase) && !text.contains(char::is_lowercase);
    is_uppercase || text.contains(UNKNOWN) || text.contains("...")
}

/// Whether `text` has the form of a subcommand's or a long flag's name. Prose, paths and versions do not.
pub(super) fn is_name(text: &str) -> bool {
    let is_version =
        text.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    text.starts_with(char::is_alphabetic)
        && text.ends_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_')
        && !is_version
        && !is_placeholder(text)
}

/// Whether `text` starts like a flag. A lone `-` and a negative number are values.
pub(super) fn is_flag(text: &str) -> bool {
    text.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| !c.is_ascii_digit()))
}
