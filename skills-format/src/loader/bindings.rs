//! Checks that the tools and guardrails which a skill names exist.

use super::document::Mention;
use super::finding::{Finding, Phrase, code};
use super::inspection::InspectedFolder;
use super::options::Options;
use super::rule::Rule;
use crate::limits::FINDINGS;
use crate::suggest;

pub(crate) fn check(folder: &mut InspectedFolder, options: &Options) {
    let Some(skill) = &folder.skill else { return };
    for (rule, noun, known, mentions) in [
        (Rule::UnknownTool, "tool", &options.tools, &skill.mentions.tools),
        (Rule::UnknownGuardrail, "guardrail", &options.guardrails, &skill.mentions.guardrails),
    ] {
        let Some(known) = known else { continue };
        for Mention { name, span } in mentions.iter().filter(|m| !known.contains(&m.name)).take(FINDINGS) {
            let message = format!("there is no {noun} {}", code(name));
            let finding = Finding::new(rule, message, help(noun, name, known));
            let finding = folder.own(finding.at(&skill.source, span.clone()));
            // The findings in the frontmatter come first, in the order of their lines.
            let is_earlier = |other: &Finding| {
                other.place.path == finding.place.path
                    && other.line_and_column().is_some_and(|place| Some(place) <= finding.line_and_column())
            };
            let index = folder.findings.iter().rposition(is_earlier).map_or(0, |earlier| earlier + 1);
            folder.findings.insert(index, finding);
        }
    }
}

fn help(noun: &str, name: &str, known: &[String]) -> Phrase {
    let known = || known.iter().map(String::as_str);
    let add = Phrase::from("add it to the option ").option(&format!("{noun}s"));
    match (suggest::likely(name, known()), suggest::nearest(name, known(), 1).first()) {
        (Some(likely), _) => format!("write {}", code(likely)).into(),
        (None, Some(nearest)) => add.text(format!(" (the nearest there is {})", code(nearest))),
        (None, None) => add,
    }
}
