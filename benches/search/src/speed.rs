//! What a query costs beside building the index.

use std::hint::black_box;
use std::time::{Duration, Instant};

use skills_runtime::{Skill, SkillError, SkillSet};

use crate::data::Request;

const SKILLS: usize = 10_000;

pub(crate) fn report(corpus: &SkillSet, requests: &[Request]) -> Result<(), SkillError> {
    println!("{SKILLS} skills, {} queries\n", requests.len());
    println!("| Skills | Index | Median query | Slowest query | Index / slowest |\n|---|---|---|---|---|");
    row("Whole", &repeated(corpus, Skill::instructions)?, requests);
    row("With the bodies removed", &repeated(corpus, |_| "")?, requests);
    Ok(())
}

/// The corpus over and over, under numbered names.
fn repeated(corpus: &SkillSet, body: impl Fn(&Skill) -> &str) -> Result<SkillSet, SkillError> {
    let skills = corpus.iter().cycle().zip(0..SKILLS).map(|(skill, number)| {
        Skill::builder(format!("skill-{number}"), skill.description()).instructions(body(skill)).build()
    });
    SkillSet::new(skills.collect::<Result<Vec<_>, _>>()?)
}

fn row(label: &str, set: &SkillSet, requests: &[Request]) {
    let index = time(set, "the first query builds the index");
    // The best of three, since being preempted once costs far more than a query.
    let best = |request: &Request| (0..3).map(|_| time(set, request.text)).min();
    let mut queries: Vec<Duration> = requests.iter().filter_map(best).collect();
    queries.sort();
    let (median, slowest) = (queries[queries.len() / 2], queries[queries.len() - 1]);
    let ratio = index.div_duration_f64(slowest);
    println!("| {label} | {index:.1?} | {median:.0?} | {slowest:.0?} | {ratio:.0} |");
}

fn time(set: &SkillSet, query: &str) -> Duration {
    let start = Instant::now();
    black_box(set.search(query, 5));
    start.elapsed()
}
