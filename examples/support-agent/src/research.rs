//! The research skill's tools.

use std::convert::Infallible;
use std::time::Duration;

use skills_runtime::tool;

const ARTICLES: &[&str] = &[
    "Refunds: a refund reaches the card that paid within five working days.",
    "Storage: extra storage is billed monthly, and can be cancelled at any time.",
    "Exports: an owner can export all data from the settings page.",
];

const TICKETS: &[&str] = &["Ticket 88: a refund took nine days over the new year."];

/// Search the help centre's articles.
#[tool]
pub(crate) fn search_help(query: &str) -> Result<Vec<&'static str>, &'static str> {
    Some(matching(ARTICLES, query)).filter(|found| !found.is_empty()).ok_or("no article matches")
}

/// Search the archive of old support tickets.
#[tool]
pub(crate) async fn search_archive(query: String) -> Result<Vec<&'static str>, Infallible> {
    // Far slower than the skill allows, to show its timeout.
    tokio::time::sleep(Duration::from_mins(10)).await;
    Ok(matching(TICKETS, &query))
}

/// The texts that have one of the query's longer words.
fn matching(texts: &[&'static str], query: &str) -> Vec<&'static str> {
    let query = query.to_lowercase();
    let words: Vec<&str> =
        query.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 3).collect();
    texts.iter().copied().filter(|text| words.iter().any(|word| text.to_lowercase().contains(word))).collect()
}
