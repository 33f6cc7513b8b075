//! Reads the text of a `SKILL.md`: its fences, its YAML and the fields in that.

mod checklist;
mod fence;
mod fields;
mod fixes;
mod governance;
mod keys;
mod lints;
mod lists;
mod mentions;
mod node;
mod passes;
mod syntax;
mod yaml;

use std::ops::Range;

pub use self::mentions::{Mention, Mentions};
use self::node::Node;
use super::collector::Collector;
use super::discover::SkillFolder;
use super::finding::{Finding, Fix};
use super::rule::Rule;
use crate::governance::SkillGovernance;
use crate::limits::FINDINGS;
use crate::name;
use crate::record::Fields;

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

/// The text being read, and what has been found wrong with it.
struct Findings<'a> {
    source: &'a str,
    folder_name: &'a str,
    found: Vec<Finding>,
}

impl Findings<'_> {
    fn add(&mut self, rule: Rule, at: &Range<usize>, message: impl AsRef<str>, help: impl AsRef<str>) {
        self.add_with_fix(rule, at, message.as_ref(), help.as_ref(), None);
    }

    fn add_with_fix(&mut self, rule: Rule, at: &Range<usize>, message: &str, help: &str, fix: Option<Fix>) {
        if self.found.iter().filter(|found| found.rule == rule).count() < FINDINGS {
            self.found.push(Finding::new(rule, message, help).at(self.source, at.clone()).with_fix(fix));
        }
    }
}

/// Reads and checks the `SKILL.md` of `skill`. Gives `None` if its body cannot be told from its frontmatter.
pub(crate) fn check(source: &str, skill: &SkillFolder, collector: &mut Collector<'_>) -> Option<Document> {
    let file = &skill.skill_file.path;
    let parts = fence::split(source).map_err(|finding| collector.add(file, finding)).ok()?;
    let mut findings = Findings { source, folder_name: &skill.name, found: Vec::new() };
    let mut document = Document::default();

    match yaml::parse(source, parts.frontmatter.clone()) {
        Ok(root) => {
            document = fields::read(&root, &mut findings);
            if document.name_span.is_some() {
                collector.set_name(&document.fields.name);
            }
            lints::check(&document, &root, &mut findings);
            checklist::drop_repeats(&mut document.fields.checklist);
            lints::check_description_is_whole(&root, parts.frontmatter.end, &mut findings);
            document.mentions = mentions::read(&root, &source[..parts.frontmatter.end]);
            keys::check_spelling(&root, &mut findings);
            if collector.wants(Rule::NonPortableField) {
                keys::check_portability(&root, &mut findings);
            }
        }
        Err(finding) => findings.found.push(finding),
    }
    if collector.wants(Rule::LongInstructions) {
        lints::check_length(&parts.body, &mut findings);
    }

    findings.found.sort_by_key(Finding::line_and_column);
    for finding in findings.found {
        collector.add(file, finding);
    }
    let body = &source[parts.body.clone()];
    document.fields.instructions = body.contains('\r').then(|| body.replace("\r\n", "\n"));
    document.body = parts.body;
    Some(document)
}

/// Whether `source` has a valid name and a description, as a template would not.
pub(crate) fn is_complete(source: &str) -> bool {
    fence::split(source).and_then(|parts| yaml::parse(source, parts.frontmatter)).is_ok_and(|root| {
        let text = |key| root.get(key).and_then(Node::text);
        text("name").is_some_and(|name| name::flaw(name).is_none()) && text("description").is_some()
    })
}
