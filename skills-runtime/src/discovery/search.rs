//! The answer of `search_skills`.

use skills_format::limits::DESCRIPTION_CHARS;

use super::Shelf;
use super::catalog::entry;
use crate::arguments::Arguments;

const MATCHES: usize = 5;

const NO_MATCH: &str = "No skill matches. Try other words, in the language that the skills are written in, \
                        or call `list_skills` to see them all.";

impl Shelf<'_> {
    /// Finding nothing is no mistake of the model's, so it is not an error.
    pub(crate) fn search(self, arguments: Arguments<'_>) -> Result<String, String> {
        let query = arguments.text("query")?.trim();
        if query.is_empty() {
            return Err("the argument `query` is empty; give a few words about the task".to_owned());
        }
        let found = self.set.search_among(query, MATCHES, |position| self.shows(position));
        if found.is_empty() {
            return Ok(NO_MATCH.to_owned());
        }
        Ok(found.iter().map(|skill| entry(skill, DESCRIPTION_CHARS)).collect::<Vec<_>>().join("\n"))
    }
}
