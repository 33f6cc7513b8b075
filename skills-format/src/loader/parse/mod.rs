//! Reads the text of a `SKILL.md`: its fences, its YAML, the fields in that, and its Markdown.

pub(crate) mod checklist;
mod fence;
pub(crate) mod fields;
mod fix;
pub(crate) mod governance;
pub(crate) mod links;
pub(crate) mod lists;
pub(crate) mod markdown;
mod mentions;
mod position;
pub(crate) mod repairs;
mod requires;
mod skill;
mod yaml;

use std::ops::Range;

pub(crate) use self::fence::is_mistyped_fence;
pub use self::fix::Fix;
pub(crate) use self::mentions::{Mention, Mentions};
pub(crate) use self::position::{Position, line_around};
pub use self::skill::{CheckedResource, CheckedSkill};
pub(crate) use self::yaml::{Excess, Node, Shape};
use super::scan::{SkillFolder, Walker};
use crate::fields::Fields;
use crate::governance::SkillGovernance;
use crate::validate::{self, Flaw};

/// As much of a `SKILL.md` as could be read.
#[derive(Debug, Default)]
pub(crate) struct Document {
    pub(crate) body: Range<usize>,
    pub(crate) fields: Fields,
    pub(crate) governance: SkillGovernance,
    pub(crate) mentions: Mentions,
    /// Where the name is written, if there is one.
    pub(crate) name_span: Option<Range<usize>>,
}

/// Why a `SKILL.md` has no usable frontmatter. Spans count from the start of the file.
pub(crate) enum Error {
    /// This line, the first that is not blank, is no fence.
    Unopened(Range<usize>),
    /// No fence closes the one on this line.
    Unclosed(Range<usize>),
    /// This line was meant as the closing fence.
    MistypedClosing(Range<usize>),
    /// The frontmatter that starts at this byte is past a limit.
    Limit(usize, Excess),
    /// The frontmatter in these bytes is not YAML.
    Syntax(Range<usize>, serde_yaml::Error),
    NotAMap(Node),
    RepeatedKey(String, Range<usize>),
}

/// The YAML that a [`Document`] was read from.
pub(crate) struct Frontmatter {
    /// The bytes between the fences.
    pub(crate) span: Range<usize>,
    pub(crate) root: Node,
    pub(crate) flaws: Vec<Flaw>,
}

/// Frontmatter that has parsed, with all that a rule may need to know around it.
pub(crate) struct Header<'a> {
    /// The text of the whole file.
    pub(crate) source: &'a str,
    pub(crate) frontmatter: Frontmatter,
    pub(crate) document: &'a Document,
    pub(crate) skill: &'a SkillFolder,
    /// Given where files other than the `SKILL.md` may be read.
    pub(crate) walker: Option<&'a Walker<'a>>,
}

/// Reads a `SKILL.md`. There is a document whenever the body can be found, even if the YAML is not valid.
pub(crate) fn read(source: &str) -> (Option<Document>, Result<Frontmatter, Error>) {
    let fence::Parts { frontmatter: span, body } = match fence::split(source) {
        Ok(parts) => parts,
        Err(error) => return (None, Err(error)),
    };
    let mut document = Document { body, ..Document::default() };
    let frontmatter = match yaml::parse(source, span.clone()) {
        Ok(root) => {
            document.fields = fields::read(&root);
            document.governance = governance::limits(&root);
            document.mentions = mentions::read(&root, &source[..span.end]);
            document.name_span =
                root.get("name").filter(|name| name.text().is_some()).map(|name| name.span.clone());
            let flaws = validate::flaws(&document.fields);
            checklist::drop_repeats(&mut document.fields.checklist);
            Ok(Frontmatter { span, root, flaws })
        }
        // After a mistyped closing fence, a `---` in the instructions is taken for it.
        Err(error) => match fence::mistyped_closing(source, span) {
            Some(cause) => return (None, Err(cause)),
            None => Err(error),
        },
    };
    let body = &source[document.body.clone()];
    document.fields.instructions = body.contains('\r').then(|| body.replace("\r\n", "\n"));
    (Some(document), frontmatter)
}

/// The frontmatter of `source`, if it has any that parses.
pub(crate) fn frontmatter(source: &str) -> Option<Node> {
    yaml::parse(source, fence::split(source).ok()?.frontmatter).ok()
}

/// A whole file of YAML, if it is a map within the limits of frontmatter.
pub(crate) fn yaml_file(text: &str) -> Option<Node> {
    yaml::parse(text, text.len() - text.trim_start_matches('\u{feff}').len()..text.len()).ok()
}

/// Whether `source` has frontmatter with both required fields, be it valid YAML or not.
pub(crate) fn has_name_and_description(source: &str) -> bool {
    fence::split(source).is_ok_and(|parts| {
        ["name", "description"].iter().all(|key| sets_key(&source[parts.frontmatter.clone()], key))
    })
}

/// Whether a line of `text` starts with `key` and a colon.
pub(crate) fn sets_key(text: &str, key: &str) -> bool {
    text.lines().any(|line| line.strip_prefix(key).is_some_and(|rest| rest.starts_with(':')))
}
