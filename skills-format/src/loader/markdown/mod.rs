//! Markdown as the rules see it.
//!
//! Parsing it would be most of an unoptimised run. So each rule first looks for what could be a finding with a
//! plain search, and the parser runs only to tell a real one from an example in code.

mod links;

use std::cell::OnceCell;
use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

pub(crate) use self::links::all_lookalikes;

/// The Markdown in a file. All spans count from the start of the file.
pub(crate) struct Markdown<'a> {
    /// The text of the whole file.
    pub(crate) source: &'a str,
    /// The bytes that are Markdown.
    pub(crate) span: Range<usize>,
    parsed: OnceCell<Parsed>,
}

/// A piece of text with its escapes resolved, and where it is written.
#[derive(PartialEq, Eq)]
pub(crate) struct Located {
    pub(crate) text: String,
    pub(crate) span: Range<usize>,
}

#[derive(Default)]
struct Parsed {
    links: Vec<Located>,
}

impl<'a> Markdown<'a> {
    pub(crate) fn new(source: &'a str, span: Range<usize>) -> Self {
        Self { source, span, parsed: OnceCell::new() }
    }

    pub(crate) fn text(&self) -> &'a str {
        &self.source[self.span.clone()]
    }

    /// Each link and image, with its target. A definition counts once, if it is used.
    pub(crate) fn links(&self) -> &[Located] {
        &self.parsed().links
    }

    /// The span of a link's target, or of the whole link if the target is escaped.
    pub(crate) fn target_span(&self, link: &Located) -> Range<usize> {
        links::find_target(self.source, &link.span, &link.text).unwrap_or_else(|| link.span.clone())
    }

    fn parsed(&self) -> &Parsed {
        self.parsed.get_or_init(|| parse(self.text(), self.span.start))
    }
}

/// Parses `text`, which starts at the byte `start` of its file.
fn parse(text: &str, start: usize) -> Parsed {
    let in_file = |span: Range<usize>| start + span.start..start + span.end;
    let mut events =
        Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES).into_offset_iter();
    let mut parsed = Parsed::default();
    while let Some((event, span)) = events.next() {
        match event {
            Event::Start(
                Tag::Link { link_type, dest_url, id, .. } | Tag::Image { link_type, dest_url, id, .. },
            ) if link_type != LinkType::Email => {
                let definition = events.reference_definitions().get(&id);
                let span = in_file(definition.map_or(span, |definition| definition.span.clone()));
                parsed.links.push(Located { text: dest_url.into_string(), span });
            }
            _ => {}
        }
    }
    // A target ends its link, so this is their order even where an image is inside a link.
    parsed.links.sort_by_key(|link| link.span.end);
    parsed.links.dedup();
    parsed
}
