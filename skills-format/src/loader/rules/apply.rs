//! What a rule consists of, and how the loader runs the rules on each thing that it has read.

use std::ops::Range;
use std::slice;

use crate::limits::FINDINGS;
use crate::loader::collector::Collector;
use crate::loader::document::Header;
use crate::loader::finding::{Finding, Fix, Phrase};
use crate::loader::links::Links;
use crate::loader::markdown::Markdown;
use crate::loader::resources::Resource;
use crate::loader::rule::Rule;

pub(crate) struct Definition {
    pub(crate) check: Check,
    /// The page that `explain` prints.
    pub(crate) explanation: &'static str,
}

/// A rule's check, by the [`Subject`] that it looks at.
pub(crate) enum Check {
    Text(fn(&str, &mut Findings<'_>)),
    Header(fn(&Header<'_>, &mut Findings<'_>)),
    Body(fn(&Markdown<'_>, &mut Findings<'_>)),
    Links(fn(&Links<'_>, &mut Findings<'_>)),
    Resource(fn(&Resource<'_>, &mut Findings<'_>)),
    /// The loader calls the rule's functions itself, where reading fails or where it compares several folders.
    Called,
    /// A check for each of several subjects.
    Each(&'static [Check]),
}

impl Check {
    fn parts(&self) -> &[Self] {
        if let Self::Each(parts) = self { parts } else { slice::from_ref(self) }
    }
}

/// A part of a skill.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a, 'b> {
    /// All of a text file, be it the `SKILL.md` or a resource.
    Text(&'a str),
    /// The frontmatter, once it has parsed.
    Header(&'a Header<'b>),
    /// The instructions.
    Body(&'a Markdown<'b>),
    /// The instructions together with the skill's files.
    Links(&'a Links<'b>),
    /// A file other than the `SKILL.md`.
    Resource(&'a Resource<'b>),
}

/// Runs the rules on `subject` that `collector` wants, and gives their findings in the order of their places.
pub(crate) fn apply(subject: Subject<'_, '_>, collector: &Collector<'_>) -> Vec<Finding> {
    let mut all = Vec::new();
    for &rule in Rule::ALL {
        let mut run = |source, check: &dyn Fn(&mut Findings<'_>)| {
            if collector.wants(rule) {
                check(&mut Findings { rule, source, limit: all.len() + FINDINGS, all: &mut all });
            }
        };
        for part in rule.definition().check.parts() {
            match (part, subject) {
                (Check::Text(check), Subject::Text(text)) => run(text, &|out| check(text, out)),
                (Check::Header(check), Subject::Header(header)) => {
                    run(header.source, &|out| check(header, out));
                }
                (Check::Body(check), Subject::Body(body)) => run(body.source, &|out| check(body, out)),
                (Check::Links(check), Subject::Links(links)) => {
                    run(links.body.source, &|out| check(links, out));
                }
                (Check::Resource(check), Subject::Resource(file)) => run("", &|out| check(file, out)),
                _ => {}
            }
        }
    }
    all.sort_by(|a, b| (&a.place.path, a.line_and_column()).cmp(&(&b.place.path, b.line_and_column())));
    all
}

/// Takes one rule's findings in one subject, up to the limit of [`FINDINGS`].
pub(crate) struct Findings<'a> {
    rule: Rule,
    /// The text that spans refer to.
    source: &'a str,
    all: &'a mut Vec<Finding>,
    limit: usize,
}

impl Findings<'_> {
    /// Adds a finding at the bytes `span` of the subject's file.
    pub(super) fn add(&mut self, span: &Range<usize>, message: impl Into<Phrase>, help: impl Into<Phrase>) {
        self.add_with_fix(span, message, help, None);
    }

    pub(super) fn add_with_fix(
        &mut self,
        span: &Range<usize>,
        message: impl Into<Phrase>,
        help: impl Into<Phrase>,
        fix: Option<Fix>,
    ) {
        // Finding the line of a span takes a pass over the file.
        if !self.is_full() {
            self.push(self.finding(message, help).at(self.source, span.clone()).with_fix(fix));
        }
    }

    /// Adds a finding about the subject's file as a whole.
    pub(super) fn add_for_file(&mut self, message: impl Into<Phrase>, help: impl Into<Phrase>) {
        self.push(self.finding(message, help));
    }

    /// A finding of this rule, to be given a place and then pushed.
    pub(super) fn finding(&self, message: impl Into<Phrase>, help: impl Into<Phrase>) -> Finding {
        Finding::new(self.rule, message, help)
    }

    pub(super) fn push(&mut self, finding: Finding) {
        if !self.is_full() {
            self.all.push(finding);
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.all.len() == self.limit
    }
}
