//! Shows a fact to the rules, and collects what they find.

use std::ops::Range;

use super::{Fact, Finding, Phrase};
use crate::limits::FINDINGS;
use crate::loader::parse::{CheckedSkill, Fix};
use crate::loader::rules::Rule;

impl Fact<'_> {
    /// What `rules` find in this fact, in their order.
    pub(crate) fn check_with(self, rules: &[Rule]) -> Vec<Finding> {
        let (source, mut all) = (self.source(), Vec::new());
        for &rule in rules {
            rule.check(self, &mut Findings { rule, source, count: 0, all: &mut all });
        }
        all
    }

    /// What any rule finds in this fact.
    pub(crate) fn check(self) -> Vec<Finding> {
        self.check_with(Rule::ALL)
    }

    /// What any rule finds in this fact about `path`. A finding may still name another path.
    pub(crate) fn check_in(self, path: &str) -> Vec<Finding> {
        self.check().into_iter().map(|finding| finding.found_in(path)).collect()
    }
}

/// Takes one rule's findings in one fact.
pub(crate) struct Findings<'a> {
    rule: Rule,
    /// The text that spans refer to.
    source: &'a str,
    count: usize,
    all: &'a mut Vec<Finding>,
}

impl Findings<'_> {
    /// Adds a finding about the fact as a whole, and lends it out so that the rule can say more.
    pub(crate) fn add(&mut self, message: impl Into<Phrase>, help: impl Into<Phrase>) -> &mut Finding {
        self.count += 1;
        let index = self.all.len();
        self.all.push(Finding::new(self.rule, message.into(), help.into()));
        &mut self.all[index]
    }

    /// Adds a finding at the bytes `span` of the fact's text, unless the rule has found enough there.
    pub(crate) fn add_at(
        &mut self,
        span: &Range<usize>,
        message: impl Into<Phrase>,
        help: impl Into<Phrase>,
    ) {
        self.add_with_fix(span, message, help, None);
    }

    pub(crate) fn add_with_fix(
        &mut self,
        span: &Range<usize>,
        message: impl Into<Phrase>,
        help: impl Into<Phrase>,
        fix: Option<Fix>,
    ) {
        // Finding the line of a span takes a pass over the file, so their number is limited.
        if !self.is_full() {
            let source = self.source;
            self.add(message, help).at(source, span.clone()).fix = fix;
        }
    }

    /// Adds a finding at the place where `skill` asks for `need`. It has none if a manifest added the need.
    pub(crate) fn add_at_need(&mut self, skill: &CheckedSkill, need: &str, message: String, help: String) {
        match skill.mentions.needs.iter().find(|mention| mention.name == need) {
            Some(mention) => self.add_at(&mention.span, message, help),
            None => _ = self.add(message, help),
        }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.count >= FINDINGS
    }
}
