//! Finds the shell code in a Markdown file.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::snippet::{Char, locate};

const SCRIPTS: [&str; 7] = ["bash", "fish", "ksh", "sh", "shell", "shellscript", "zsh"];

/// A fence with no language may hold anything, so it is read as a transcript too.
const TRANSCRIPTS: [&str; 7] =
    ["", "bash-session", "console", "sh-session", "shell-session", "shellsession", "terminal"];

/// A code span, or the content of a shell fence.
pub(super) struct Code {
    pub(super) chars: Vec<Char>,
    /// Whether only the lines with a prompt are commands.
    pub(super) is_transcript: bool,
}

pub(super) fn code(file: &str) -> Vec<Code> {
    let mut found = Vec::new();
    let mut fence: Option<Code> = None;
    let (mut spares_next, mut spared_until) = (false, 0);
    for (event, range) in Parser::new_ext(file, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Html(html) | Event::InlineHtml(html) => spares_next |= is_ignore_comment(&html),
            Event::Start(Tag::HtmlBlock) => {}
            Event::Start(_) | Event::Code(_) if spares_next => {
                (spares_next, spared_until) = (false, range.end.max(spared_until));
            }
            _ if range.start < spared_until => {}
            Event::Code(span) => found.push(Code { chars: locate(&span, file, range), is_transcript: false }),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => fence = open_fence(&info),
            Event::Text(text) => {
                if let Some(fence) = &mut fence {
                    fence.chars.extend(locate(&text, file, range));
                }
            }
            Event::End(TagEnd::CodeBlock) => found.extend(fence.take()),
            _ => {}
        }
    }
    found
}

/// `None` for a fence in another language.
fn open_fence(info: &str) -> Option<Code> {
    let language = info.split([' ', '\t', ',', '{']).next().unwrap_or_default().to_lowercase();
    let is_transcript = TRANSCRIPTS.contains(&language.as_str());
    (is_transcript || SCRIPTS.contains(&language.as_str())).then(|| Code { chars: Vec::new(), is_transcript })
}

/// A reason may follow the directive, as in `<!-- skills:ignore: the old syntax -->`.
fn is_ignore_comment(html: &str) -> bool {
    html.split("<!--").skip(1).any(|comment| comment.trim_start().starts_with("skills:ignore"))
}
