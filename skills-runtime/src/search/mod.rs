//! Finds skills by the words in them: text becomes words, words become terms, and an index scores the terms.

mod fold;
mod index;
mod inverter;
mod pairs;
mod pieces;
mod postings;
mod terms;
mod weights;
mod words;

pub(crate) use self::index::Index;
use crate::{Skill, SkillSet};

/// Bounds the work for a query that is a whole pasted document.
const QUERY_BYTES: usize = 4096;

impl SkillSet {
    /// Up to `limit` skills that match `query`, best first. Equal matches come in the order of their names.
    ///
    /// The ranking is BM25 over name, tags, description and instructions, but a query that is a skill's name
    /// puts that skill first. Only the first 4 KiB of the query are read. Hidden skills are found too.
    ///
    /// The first search builds an index, which the clones of the set share.
    ///
    /// ```
    /// use skills_runtime::{Skill, SkillSet};
    ///
    /// let skills = SkillSet::new([
    ///     Skill::builder("billing", "Invoices and refunds").build()?,
    ///     Skill::builder("weather", "Forecasts for any city").build()?,
    /// ])?;
    /// assert_eq!(skills.search("refund a charge", 5)[0].name(), "billing");
    /// # Ok::<(), skills_runtime::SkillError>(())
    /// ```
    pub fn search(&self, query: &str, limit: usize) -> Vec<&Skill> {
        self.search_among(query, limit, |_| true)
    }

    /// Searches the skills whose position `admits` accepts, as if the set held no others.
    pub(crate) fn search_among(
        &self,
        query: &str,
        limit: usize,
        admits: impl Fn(usize) -> bool,
    ) -> Vec<&Skill> {
        let query = query[..query.floor_char_boundary(QUERY_BYTES)].trim();
        if query.is_empty() || limit == 0 {
            return Vec::new();
        }
        let skills = self.as_slice();
        let admitted: Vec<bool> = (0..skills.len()).map(admits).collect();
        let mut scores = self.index().scores(query, &admitted);
        let named = |name: &str| self.position(name).filter(|&position| admitted[position]);
        if let Some(position) = named(query).or_else(|| named(&as_name(query))) {
            scores[position] = f32::INFINITY;
        }
        best(&scores, limit).into_iter().map(|position| &skills[position]).collect()
    }

    /// Built on first use.
    pub(crate) fn index(&self) -> &Index {
        self.contents.index.get_or_init(|| Index::new(self.as_slice()))
    }
}

/// `code-review` for `Code review`.
fn as_name(query: &str) -> String {
    query.to_lowercase().replace([' ', '_'], "-")
}

/// The positions with the highest scores above zero, best first.
fn best(scores: &[f32], limit: usize) -> Vec<usize> {
    let order = |&a: &usize, &b: &usize| scores[b].total_cmp(&scores[a]).then(a.cmp(&b));
    let mut found: Vec<usize> = (0..scores.len()).filter(|&position| scores[position] > 0.0).collect();
    if limit < found.len() {
        found.select_nth_unstable_by(limit, order);
        found.truncate(limit);
    }
    found.sort_unstable_by(order);
    found
}
