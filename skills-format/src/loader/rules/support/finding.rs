//! What a rule found, as plain data.
//!
//! A finding has no level, no root path and no front end's syntax in it, so it can be stored and judged later.

use std::ops::Range;

use super::Phrase;
use crate::loader::parse::{CheckedSkill, Fix, Position};
use crate::loader::rules::Rule;

/// One problem in a tree of skills, before a level makes it an error, a warning or nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Finding {
    pub(crate) rule: Rule,
    /// The name of the skill concerned, if it could be read.
    pub(crate) name: Option<String>,
    /// The name of the folder concerned. `rule@skill` matches either name.
    pub(crate) folder_name: Option<String>,
    /// What is wrong.
    pub(crate) message: Phrase,
    /// How to mend it.
    pub(crate) help: Phrase,
    pub(crate) place: Place,
    /// The earlier of two places that clash.
    pub(crate) related: Option<Place>,
    /// The repair, if the author can only have meant one thing.
    pub(crate) fix: Option<Fix>,
}

impl Finding {
    pub(super) fn new(rule: Rule, message: Phrase, help: Phrase) -> Self {
        let place = Place::default();
        Self { rule, name: None, folder_name: None, message, help, place, related: None, fix: None }
    }

    /// Points at the bytes `span` of the file whose text is `source`.
    pub(crate) fn at(&mut self, source: &str, span: Range<usize>) -> &mut Self {
        self.place.position = Some(Position::within(source, span));
        self
    }

    /// Says which path of the tree this is about.
    pub(crate) fn about(&mut self, path: &str) -> &mut Self {
        self.place.path = Some(path.to_owned());
        self
    }

    /// Gives the name that `rule@skill` must use for a finding that belongs to no skill.
    pub(crate) fn for_folder(&mut self, name: &str) {
        self.folder_name = (!name.is_empty()).then(|| name.to_owned());
    }

    /// Points at the name of `skill`, and also at that of the `earlier` one that it clashes with.
    pub(crate) fn between(&mut self, skill: &CheckedSkill, earlier: &CheckedSkill) -> &mut Self {
        (self.place, self.related) = (Place::of_name(skill), Some(Place::of_name(earlier)));
        self
    }

    /// Says that this came from checking `path`. Its fix is for that file, and so is its place unless it has another.
    pub(crate) fn found_in(mut self, path: &str) -> Self {
        if let Some(fix) = &mut self.fix {
            path.clone_into(&mut fix.file);
        }
        self.place.path.get_or_insert_with(|| path.to_owned());
        self
    }

    /// The names by which `rule@skill` can mean this finding, the skill's own first.
    pub(crate) fn names(&self) -> [Option<&str>; 2] {
        [self.name.as_deref(), self.folder_name.as_deref()]
    }

    /// The line and column, by which the findings in one file are sorted.
    pub(crate) fn line_and_column(&self) -> Option<(usize, usize)> {
        self.place.position.as_ref().map(|position| (position.line, position.column))
    }
}

/// A file or folder, and perhaps a position in it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Place {
    /// The path from the root. A problem with the options has none.
    pub(crate) path: Option<String>,
    pub(crate) position: Option<Position>,
}

impl Place {
    fn of_name(skill: &CheckedSkill) -> Self {
        let position = skill.name_span.clone().map(|span| Position::within(&skill.source, span));
        Self { path: Some(skill.file.clone()), position }
    }
}
