//! Reads the text of a `SKILL.md`: its fences, its YAML and the fields in that.

pub(crate) mod checklist;
mod fence;
mod fields;
pub(crate) mod fixes;
pub(crate) mod governance;
pub(crate) mod keys;
pub(crate) mod lists;
mod mentions;
mod merge;
mod node;
mod passes;
mod yaml;

use std::ops::Range;

pub use self::mentions::{Mention, Mentions};
pub(crate) use self::node::{Node, Shape};
pub(crate) use self::yaml::Excess;
use super::collector::Collector;
use super::discover::SkillFolder;
use super::finding::Finding;
use super::rules::{self, Subject, missing_frontmatter};
use super::walk::Walker;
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

/// Frontmatter that has parsed, as the rules see it.
pub(crate) struct Header<'a> {
    /// The text of the whole file.
    pub(crate) source: &'a str,
    /// The bytes between the fences.
    pub(crate) span: Range<usize>,
    pub(crate) root: &'a Node,
    pub(crate) document: &'a Document,
    pub(crate) flaws: Vec<Flaw>,
    pub(crate) skill: &'a SkillFolder,
    /// Given where files other than the `SKILL.md` may be read.
    pub(crate) walker: Option<&'a Walker<'a>>,
}

/// Reads and checks the `SKILL.md` of `skill`. There is no document if its body cannot be told from its frontmatter.
///
/// `collector` is told the skill's name and asked for its levels. The caller adds the findings to it.
pub(crate) fn check(
    source: &str,
    skill: &SkillFolder,
    walker: Option<&Walker<'_>>,
    collector: &mut Collector<'_>,
) -> (Option<Document>, Vec<Finding>) {
    let parts = match fence::split(source) {
        Ok(parts) => parts,
        Err(finding) => return (None, vec![finding]),
    };
    let (mut document, findings) = match yaml::parse(source, parts.frontmatter.clone()) {
        Ok(root) => {
            let document = read(&root, &source[..parts.frontmatter.end]);
            if document.name_span.is_some() {
                collector.set_name(&document.fields.name);
            }
            let (span, flaws) = (parts.frontmatter, validate::flaws(&document.fields));
            let header = Header { source, span, root: &root, document: &document, flaws, skill, walker };
            let findings = rules::apply(Subject::Header(&header), collector);
            (document, findings)
        }
        // After a mistyped closing fence, a `---` in the instructions is taken for it.
        Err(finding) => match missing_frontmatter::mistyped_closing(source, parts.frontmatter) {
            Some(cause) => return (None, vec![cause]),
            None => (Document::default(), vec![finding]),
        },
    };

    checklist::drop_repeats(&mut document.fields.checklist);
    let body = &source[parts.body.clone()];
    document.fields.instructions = body.contains('\r').then(|| body.replace("\r\n", "\n"));
    (Some(Document { body: parts.body, ..document }), findings)
}

/// `source` is the file up to the end of its frontmatter.
fn read(root: &Node, source: &str) -> Document {
    Document {
        body: 0..0,
        fields: fields::read(root),
        governance: governance::limits(root),
        mentions: mentions::read(root, source),
        name_span: root.get("name").filter(|name| name.text().is_some()).map(|name| name.span.clone()),
    }
}

/// The frontmatter of `source`, if it has any that parses.
pub(crate) fn parse(source: &str) -> Option<Node> {
    yaml::parse(source, fence::split(source).ok()?.frontmatter).ok()
}

/// A whole file of YAML, if it is a map within the limits of frontmatter.
pub(crate) fn parse_yaml(text: &str) -> Option<Node> {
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
