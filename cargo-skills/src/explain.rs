//! `cargo skills explain`.

use anyhow::Result;
use clap::Args;
use skills_format::Rule;

use crate::output;
use crate::table::{self, Column};

/// Say what a rule checks and why, or list the rules
#[derive(Debug, Args)]
pub(crate) struct Explain {
    /// The name that a message shows in brackets, such as `name-mismatch`
    rule: Option<Rule>,
}

impl Explain {
    pub(crate) fn run(self) -> Result<()> {
        output::answer(&self.rule.map_or_else(index, page))
    }
}

fn page(rule: Rule) -> String {
    format!("# {rule}\n\nLevel: {}\n\n{}", rule.default_level().describe(), body(rule))
}

fn index() -> String {
    let columns = [
        Column::Text("RULE", Rule::to_string),
        Column::Text("LEVEL", |rule: &Rule| rule.default_level().describe().to_owned()),
        Column::Text("FIRES WHEN", |&rule| {
            body(rule).lines().take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
        }),
    ];
    table::render(&columns, Rule::ALL)
}

/// The explanation below its heading.
fn body(rule: Rule) -> &'static str {
    let text = rule.explanation();
    text.split_once('\n').map_or(text, |(_, body)| body).trim()
}
