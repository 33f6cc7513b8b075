//! The links and the code in Markdown, with their positions.
//!
//! Parsing it would be most of an unoptimised run. So each rule first looks for what could be a finding with a
//! plain search, and the parser runs only to tell a real one from an example in code.

mod links;
mod surroundings;

use std::cell::OnceCell;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

pub(crate) use self::links::all_lookalikes;
pub(crate) use self::surroundings::Surroundings;

/// The Markdown in a file. All spans count from the start of the file.
pub(crate) struct Markdown<'a> {
    /// The text of the whole file.
    pub(crate) source: &'a str,
    /// The bytes that are Markdown.
    pub(crate) span: Range<usize>,
    delimiters: OnceCell<Vec<Range<usize>>>,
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
    code_spans: Vec<Located>,
    code_blocks: Vec<Range<usize>>,
}

impl<'a> Markdown<'a> {
    pub(crate) fn new(source: &'a str, span: Range<usize>) -> Self {
        Self { source, span, delimiters: OnceCell::new(), parsed: OnceCell::new() }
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

    /// The code spans, but for those in the label of a link.
    pub(crate) fn code_spans(&self) -> &[Located] {
        &self.parsed().code_spans
    }

    /// The fenced code blocks, in order.
    pub(crate) fn code_blocks(&self) -> &[Range<usize>] {
        &self.parsed().code_blocks
    }

    pub(crate) fn is_in_code_block(&self, offset: usize) -> bool {
        let blocks = self.code_blocks();
        blocks
            .get(blocks.partition_point(|block| block.end <= offset))
            .is_some_and(|block| block.start <= offset)
    }

    /// The lines that start like a fence or a conflict marker, less the spaces at their ends. This does not parse.
    pub(crate) fn delimiters(&self) -> &[Range<usize>] {
        self.delimiters.get_or_init(|| {
            let (mut start, mut delimiters) = (self.span.start, Vec::new());
            for line in self.text().split('\n') {
                if let [sign @ (b'`' | b'~' | b'-' | b'<' | b'>'), second, third, ..] =
                    line.as_bytes().trim_ascii_start()
                    && sign == second
                    && sign == third
                {
                    delimiters.push(start..start + line.trim_ascii_end().len());
                }
                start += line.len() + 1;
            }
            delimiters
        })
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
    let (mut parsed, mut open_links) = (Parsed::default(), 0_usize);
    while let Some((event, span)) = events.next() {
        match event {
            Event::Start(
                Tag::Link { link_type, dest_url, id, .. } | Tag::Image { link_type, dest_url, id, .. },
            ) => {
                open_links += 1;
                if link_type == LinkType::Email {
                    continue;
                }
                let definition = events.reference_definitions().get(&id);
                let span = in_file(definition.map_or(span, |definition| definition.span.clone()));
                parsed.links.push(Located { text: dest_url.into_string(), span });
            }
            Event::End(TagEnd::Link | TagEnd::Image) => open_links -= 1,
            Event::Code(text) if open_links == 0 => {
                parsed.code_spans.push(Located { text: text.into_string(), span: in_file(span) });
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => parsed.code_blocks.push(in_file(span)),
            _ => {}
        }
    }
    // A target ends its link, so this is their order even where an image is inside a link.
    parsed.links.sort_by_key(|link| link.span.end);
    parsed.links.dedup();
    parsed
}
