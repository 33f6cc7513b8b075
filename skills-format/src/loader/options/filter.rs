//! The `include` and `exclude` globs.

use glob::{MatchOptions, Pattern};

use super::Options;
use crate::loader::finding::Finding;
use crate::loader::rules::invalid_option;

const STAR_STAYS_IN_NAME: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

/// Decides which paths below the root are looked at.
#[derive(Debug, Default)]
pub(crate) struct Filter {
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
}

impl Filter {
    /// Compiles the globs.
    ///
    /// # Errors
    /// One for each malformed glob.
    pub(crate) fn new(options: &Options) -> Result<Self, Vec<Finding>> {
        let mut problems = Vec::new();
        let mut compile_all = |globs: &[String]| {
            globs
                .iter()
                .filter_map(|glob| compile(glob).map_err(|problem| problems.push(problem)).ok())
                .collect()
        };
        let filter = Self { include: compile_all(&options.include), exclude: compile_all(&options.exclude) };
        if problems.is_empty() { Ok(filter) } else { Err(problems) }
    }

    pub(crate) fn excludes(&self, path: &str) -> bool {
        self.exclude.iter().any(|glob| matches(glob, path))
    }

    pub(crate) fn includes(&self, folder: &str) -> bool {
        self.include.is_empty() || self.include.iter().any(|glob| matches(glob, folder))
    }

    /// Whether an included skill could be at or below `folder`.
    pub(crate) fn may_include(&self, folder: &str) -> bool {
        self.include.is_empty() || self.include.iter().any(|glob| may_lead_to_match(glob, folder))
    }

    /// The `include` globs that match none of `folders`.
    pub(crate) fn unmatched_includes(&self, folders: &[String]) -> impl Iterator<Item = &str> {
        self.include
            .iter()
            .filter(|glob| !folders.iter().any(|folder| matches(glob, folder)))
            .map(Pattern::as_str)
    }
}

fn compile(glob: &str) -> Result<Pattern, Finding> {
    Pattern::new(glob.trim_start_matches("./").trim_matches('/'))
        .map_err(|error| invalid_option::malformed_glob(glob, &error))
}

fn matches(glob: &Pattern, path: &str) -> bool {
    glob.matches_with(path, STAR_STAYS_IN_NAME)
}

fn may_lead_to_match(glob: &Pattern, folder: &str) -> bool {
    let mut parts = glob.as_str().split('/');
    for name in folder.split('/') {
        match parts.next() {
            Some("**") => return true,
            Some(part) => match Pattern::new(part) {
                Ok(part) if matches(&part, name) => {}
                Ok(_) => return false,
                // The cut was at a `/` inside brackets, as in `[!/]`, so the parts tell nothing.
                Err(_) => return true,
            },
            None => return false,
        }
    }
    true
}
