//! Reads the text of a `SKILL.md`: its fences, its YAML and the fields in that.

pub(crate) mod checklist;
mod fence;
mod fields;
pub(crate) mod fixes;
pub(crate) mod governance;
pub(crate) mod keys;
pub(crate) mod lists;
mod mentions;
mod node;
mod passes;
mod yaml;

use std::ops::Range;

pub use self::mentions::{Mention, Mentions};
pub(crate) use self::node::{Node, Shape};
pub(crate) use self::yaml::Excess;
use super::collector::Collector;
use super::discover::SkillFolder;
use super::rules::{self, Subject};
use crate::governance::SkillGovernance;
use crate::record::Fields;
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
}

/// Reads and checks the `SKILL.md` of `skill`. Gives `None` if its body cannot be told from its frontmatter.
pub(crate) fn check(source: &str, skill: &SkillFolder, collector: &mut Collector<'_>) -> Option<Document> {
    let file = &skill.skill_file.path;
    let parts = fence::split(source).map_err(|finding| collector.add(file, finding)).ok()?;
    let mut document = Document::default();
    match yaml::parse(source, parts.frontmatter.clone()) {
        Ok(root) => {
            document = read(&root, &source[..parts.frontmatter.end]);
            if document.name_span.is_some() {
                collector.set_name(&document.fields.name);
            }
            let (span, flaws) = (parts.frontmatter, validate::flaws(&document.fields));
            let header = Header { source, span, root: &root, document: &document, flaws, skill };
            collector.extend(file, rules::apply(Subject::Header(&header), collector));
        }
        Err(finding) => collector.add(file, finding),
    }

    checklist::drop_repeats(&mut document.fields.checklist);
    let body = &source[parts.body.clone()];
    document.fields.instructions = body.contains('\r').then(|| body.replace("\r\n", "\n"));
    Some(Document { body: parts.body, ..document })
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
