//! How often a ranking finds the skill that a request was written for.

use anyhow::Result;
use skills_runtime::{Skill, SkillError, SkillSet};

use super::baseline::Baseline;
use super::data::Request;

const TOP: usize = 5;

pub(super) fn report(set: &SkillSet, requests: &[Request]) -> Result<()> {
    let (descriptions, whole_skills) = (Baseline::descriptions(set), Baseline::whole_skills(set));
    let bodiless = without_bodies(set)?;

    println!("{} skills, {} model-labelled requests, 95% Wilson intervals\n", set.len(), requests.len());
    println!("| Ranking | First | In the top five |\n|---|---|---|");
    row("BM25 over descriptions", requests, |query| descriptions.search(query, TOP));
    row("BM25 with bodies, weights, stemming and stop words", requests, |query| {
        whole_skills.search(query, TOP)
    });
    row("`search`, with the bodies removed", requests, |query| bodiless.search(query, TOP));
    row("`search`", requests, |query| set.search(query, TOP));
    Ok(())
}

fn without_bodies(set: &SkillSet) -> Result<SkillSet, SkillError> {
    let skills = set.iter().map(|skill| Skill::builder(skill.name(), skill.description()).build());
    SkillSet::new(skills.collect::<Result<Vec<_>, _>>()?)
}

fn row<'a>(label: &str, requests: &[Request], search: impl Fn(&str) -> Vec<&'a Skill>) {
    let place =
        |request: &Request| search(request.text).iter().position(|skill| skill.name() == request.skill);
    let places: Vec<usize> = requests.iter().filter_map(place).collect();
    let firsts = places.iter().filter(|&&place| place == 0).count();
    println!("| {label} | {} | {} |", rate(firsts, requests.len()), rate(places.len(), requests.len()));
}

/// A percentage with its 95% Wilson interval.
pub(super) fn rate(hits: usize, trials: usize) -> String {
    const Z: f64 = 1.96;
    let (hits, trials) = (hits as f64, trials as f64);
    let centre = hits + Z * Z / 2.0;
    let margin = Z * (hits * (trials - hits) / trials + Z * Z / 4.0).sqrt();
    let [low, high] = [centre - margin, centre + margin].map(|bound| 100.0 * bound / (trials + Z * Z));
    format!("{:.0}% ({low:.0}-{high:.0})", 100.0 * hits / trials)
}
