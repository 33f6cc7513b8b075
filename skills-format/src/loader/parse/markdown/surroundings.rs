//! What the English around a path says of it.

use std::ops::Range;

/// Words which say that the path after them is to be read, is yet to be made, or is only an example.
const READ: [&str; 13] = [
    "see",
    "read",
    "refer",
    "load",
    "run",
    "use",
    "follow",
    "from",
    "open",
    "check",
    "consult",
    "described",
    "documented",
];
const MADE: [&str; 12] = [
    "write",
    "create",
    "save",
    "generate",
    "add",
    "output",
    "writes",
    "creates",
    "saves",
    "generates",
    "written",
    "saved",
];
const EXAMPLE: [&str; 6] = ["e.g.", "such as", "for example", "for instance", "example:", "examples:"];

/// Bytes that are read on each side of a path. A line may be a megabyte long.
const REACH_BYTES: usize = 300;

/// The text around one code span.
pub(crate) struct Surroundings<'a> {
    /// With the span itself and the neighbouring lines.
    text: &'a str,
    /// The rest of the span's line on each side.
    before: &'a str,
    after: &'a str,
}

impl<'a> Surroundings<'a> {
    pub(crate) fn of(source: &'a str, span: &Range<usize>) -> Self {
        let start = source.ceil_char_boundary(span.start.saturating_sub(REACH_BYTES));
        let end = source.floor_char_boundary(span.end + REACH_BYTES);
        Self {
            text: &source[start..end],
            before: last_piece(&source[start..span.start], "\n"),
            after: source[span.end..end].lines().next().unwrap_or_default(),
        }
    }

    /// Whether the sentence gives the path as an example, or as a file to make. The nearest word decides.
    pub(crate) fn is_hypothetical(&self) -> bool {
        // The full stop of an abbreviation must not end the sentence.
        let before = self.before.to_lowercase().replace('*', "").replace("e.g. ", "e.g., ");
        let sentence = last_piece(&before, ". ");
        let example_end = EXAMPLE.iter().filter_map(|words| Some(sentence.rfind(words)? + words.len())).max();
        let prose: String = sentence[example_end.unwrap_or(0)..].split('`').step_by(2).collect();
        let clause = prose.rsplit(['|', ':', ';', '→', '—']).next().unwrap_or_default();
        // In "To create a form, try `a.md`" the verb has another object. In "Create `a.md`, `b.md`" it has both.
        let phrase =
            clause.rsplit(',').find(|phrase| words(phrase).any(|word| !["and", "or"].contains(&word)));
        let is_verb = |word: &&str| READ.contains(word) || MADE.contains(word);
        if words(phrase.unwrap_or_default()).rfind(is_verb).is_some_and(|verb| MADE.contains(&verb)) {
            return true;
        }
        let is_conditional = self.after.split(". ").next().is_some_and(|rest| rest.contains(" would "));
        !words(clause).any(|word| READ.contains(&word)) && (example_end.is_some() || is_conditional)
    }

    /// The names on the line that are called a skill, as in "the `code-review` skill" but not "a read-only skill".
    pub(crate) fn skill_names(&self) -> Vec<&'a str> {
        let on_line: Vec<&str> =
            [""].into_iter().chain(words(self.before)).chain(words(self.after)).collect();
        let names = on_line.array_windows().filter_map(|&[article, name, noun]| {
            (noun == "skill" && name.contains('-') && !["a", "an"].contains(&article)).then_some(name)
        });
        names.collect()
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = &'a str> {
        words(self.text)
    }
}

fn last_piece<'a>(text: &'a str, separator: &str) -> &'a str {
    text.rsplit_once(separator).map_or(text, |(_, last)| last)
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| !word.is_empty())
}
