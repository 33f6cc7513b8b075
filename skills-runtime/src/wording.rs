//! Puts other people's text into answers and prompts, bounded and inert.

use std::borrow::Cow;

use skills_format::suggest;

/// Says that there is no `kind` called `name`, and which of `known` come nearest.
pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const SUGGESTIONS: usize = 5;
    let nearest: Vec<String> = suggest::nearest(name, known, SUGGESTIONS).into_iter().map(quoted).collect();
    let problem = format!("there is no {kind} {}", quoted(name));
    if nearest.is_empty() { problem } else { format!("{problem}; the nearest: {}", nearest.join(", ")) }
}

/// A name or path in backticks, on one line and short enough to repeat.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", shortened(text, 200).replace(char::is_control, " "))
}

/// At most `chars` characters of `text`, and an ellipsis if there were more.
pub(crate) fn shortened(text: &str, chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()).into(),
        None => text.into(),
    }
}

/// `text` on one line, unable to open or close a tag.
pub(crate) fn escaped(text: &str) -> String {
    escaped_path(&text.replace('&', "&amp;"))
}

/// [`escaped`], but for `&`, which is common in a file's name and which a model must repeat as it is.
pub(crate) fn escaped_path(path: &str) -> String {
    // Fitting a catalogue to its budget escapes each description many times, and most have nothing to escape.
    if path.trim_end_matches('…').bytes().all(|byte| matches!(byte, b' '..=b';' | b'=' | b'?'..=b'~')) {
        return path.to_owned();
    }
    let mut escaped = String::with_capacity(path.len());
    for c in path.chars() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '\u{2028}' | '\u{2029}' => escaped.push(' '),
            _ if c.is_control() => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}
