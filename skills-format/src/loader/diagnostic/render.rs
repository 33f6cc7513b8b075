//! Prints a diagnostic in the compiler's style.

use std::fmt;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Place, Severity, printable};

impl Diagnostic {
    /// The text without `error:` or `warning:` in front, for a compiler that adds its own.
    #[doc(hidden)]
    pub fn render_bare(&self) -> String {
        Renderer::plain().render(&[self.group(Level::ERROR.no_name())])
    }

    /// The text with ANSI colours.
    #[doc(hidden)]
    pub fn render_styled(&self) -> String {
        Renderer::styled().render(&[self.group(self.level())])
    }

    fn level(&self) -> Level<'static> {
        match self.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        }
    }

    fn group<'a>(&'a self, level: Level<'a>) -> Group<'a> {
        let title = level.primary_title(format!("[{}] {}", self.rule(), self.message()));
        Group::with_title(title)
            .elements(elements(&self.0.place, AnnotationKind::Primary))
            .elements(self.0.related.iter().flat_map(|place| elements(place, AnnotationKind::Context)))
            .element(Level::HELP.message(self.help()))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Renderer::plain().render(&[self.group(self.level())]))
    }
}

/// The origin is given apart from the snippet, which would count its column from the excerpt's start.
fn elements(place: &Place, kind: AnnotationKind) -> Vec<Element<'_>> {
    let Some(path) = &place.path else { return Vec::new() };
    let origin = Origin::path(printable(path));
    let Some(position) = &place.position else { return vec![origin.into()] };
    // The renderer shows ASCII controls as symbols, but lets the two-byte ones through. `¿` is as long.
    let excerpt = position.excerpt.replace(|c: char| c.is_control() && !c.is_ascii(), "¿");
    let snippet =
        Snippet::source(excerpt).line_start(position.line).annotation(kind.span(position.mark.clone()));
    vec![origin.line(position.line).char_column(position.column).into(), snippet.into()]
}
