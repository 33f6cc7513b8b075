//! The `include` and `exclude` globs.

use glob::{MatchOptions, Pattern, PatternError};

use super::Options;

const STAR_STAYS_IN_NAME: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

/// Decides which paths below the root are looked at.
#[derive(Debug)]
pub(crate) struct Filter {
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
}

impl Filter {
    pub(crate) fn new(options: &Options) -> Result<Self, PatternError> {
        let compile =
            |globs: &[String]| globs.iter().map(|glob| Self::compile(glob)).collect::<Result<_, _>>();
        Ok(Self { include: compile(&options.include)?, exclude: compile(&options.exclude)? })
    }

    pub(crate) fn compile(glob: &str) -> Result<Pattern, PatternError> {
        Pattern::new(glob.trim_start_matches("./").trim_matches('/'))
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
    pub(crate) fn unmatched_includes(&self, folders: &[&str]) -> Vec<String> {
        let is_unmatched = |glob: &&Pattern| !folders.iter().any(|folder| matches(glob, folder));
        self.include.iter().filter(is_unmatched).map(Pattern::to_string).collect()
    }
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
