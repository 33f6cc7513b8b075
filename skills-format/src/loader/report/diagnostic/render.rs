//! Prints a diagnostic in the compiler's style.

use std::fmt;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Place, Severity, printable};

impl Diagnostic {
    /// The text without `error:` or `warning:` in front, for a compiler that adds its own.
    #[doc(hidden)]
    pub fn render_bare(&self) -> String {
        self.render(&Renderer::plain(), Level::ERROR.no_name())
    }

    /// The text with ANSI colours.
    #[doc(hidden)]
    pub fn render_styled(&self) -> String {
        self.render(&Renderer::styled(), self.level())
    }

    fn level(&self) -> Level<'static> {
        match self.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        }
    }

    fn render(&self, renderer: &Renderer, level: Level<'_>) -> String {
        let text = renderer.render(&[self.group(level)]);
        self.0.related.iter().chain([&self.0.place]).fold(text, with_true_column)
    }

    fn group<'a>(&'a self, level: Level<'a>) -> Group<'a> {
        let title = level.primary_title(format!("[{}] {}", self.rule(), self.message()));
        Group::with_title(title)
            .elements(element(&self.0.place, AnnotationKind::Primary))
            .elements(self.0.related.iter().filter_map(|place| element(place, AnnotationKind::Context)))
            .element(Level::HELP.message(self.help()))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain(), self.level()))
    }
}

fn element(place: &Place, kind: AnnotationKind) -> Option<Element<'_>> {
    let path = printable(place.path.as_ref()?);
    let Some(position) = &place.position else { return Some(Origin::path(path).into()) };
    let excerpt: String = position.excerpt.chars().map(visible).collect();
    let snippet = Snippet::source(excerpt).path(path).line_start(position.line);
    Some(snippet.annotation(kind.span(position.mark.clone())).into())
}

/// Corrects the column in `text`. The renderer counts it from the start of the excerpt, which is only part of
/// a long line because the renderer is too slow for a whole one.
fn with_true_column(text: String, place: &Place) -> String {
    let (Some(path), Some(position)) = (&place.path, &place.position) else { return text };
    let origin = |column| format!("{}:{}:{column}\n", printable(path), position.line);
    let counted = position.excerpt[..position.mark.start].chars().count() + 1;
    text.replacen(&origin(counted), &origin(position.column), 1)
}

/// Replaces the controls and invisible tags that the renderer lets through, each with a character of as many bytes.
fn visible(c: char) -> char {
    match c {
        '\u{80}'..='\u{9f}' => '¿',
        '\u{2028}' | '\u{2029}' => char::REPLACEMENT_CHARACTER,
        '\u{e0000}'..='\u{e007f}' => '🞎',
        _ => c,
    }
}
