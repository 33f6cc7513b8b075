//! How often a catalogue shows the skill that a request was written for.

use skills_runtime::{SkillCatalog, SkillDiscoveryToolset, SkillSet};

use super::data::Request;
use super::quality::rate;

const BUDGETS: [usize; 3] = [1_000, 2_000, 4_000];

pub(super) fn report(set: &SkillSet, requests: &[Request]) {
    println!("\n| Tokens | In the fixed catalogue | In `catalog_for` | There with its description |");
    println!("|--:|---|---|---|");
    for tokens in BUDGETS {
        let toolset = SkillDiscoveryToolset::new(set).with_catalog_budget(tokens);
        let fixed = toolset.catalog();
        let outcome = |&Request { skill, text, .. }: &Request| {
            let catalog = toolset.catalog_for(text, tokens);
            [lists(&fixed, skill), lists(&catalog, skill), describes(&catalog, skill)]
        };
        let outcomes: Vec<[bool; 3]> = requests.iter().map(outcome).collect();
        let hits = |column: usize| outcomes.iter().filter(|outcome| outcome[column]).count();
        println!("| {tokens} | {} |", [0, 1, 2].map(|column| rate(hits(column), requests.len())).join(" | "));
    }
}

fn lists(catalog: &SkillCatalog, skill: &str) -> bool {
    catalog.listed().any(|name| name == skill)
}

fn describes(catalog: &SkillCatalog, skill: &str) -> bool {
    lists(catalog, skill) && !catalog.text().contains(&format!("\"{skill}\"></skill>"))
}
