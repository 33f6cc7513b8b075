//! `cargo skills list`.

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use skills_format::{CheckedSkill, DiskTree, Scope, Tree, path, record};

use crate::output::{self, ListFormat, counted};
use crate::table::{self, Column};
use crate::tree::TreeArgs;
use crate::{Outcome, caveats};

/// The runtime's estimate, where the program supplies no tokenizer.
const BYTES_PER_TOKEN: usize = 4;

/// What the runtime's catalogue puts around a name and a description.
const CATALOG_MARKUP: &str = "<skill name=\"\"></skill>\n";

/// List the skills and what each costs in tokens, reading only each `SKILL.md`
#[derive(Debug, Args)]
pub(crate) struct List {
    #[command(flatten)]
    tree: TreeArgs,

    /// How to print the skills
    #[arg(long, value_enum, default_value_t)]
    format: ListFormat,
}

#[derive(Debug, Serialize)]
struct Entry<'a> {
    name: &'a str,
    description: &'a str,
    path: String,
    /// Paid in every prompt, unless the catalogue's budget cuts it.
    catalog_tokens: usize,
    /// Paid once the skill is loaded.
    instruction_tokens: usize,
}

impl List {
    pub(crate) fn run(self) -> Result<Outcome> {
        let tree = DiskTree::new(self.tree.root());
        let report = self.tree.tolerant().check(Scope::Documents);
        let entries: Vec<Entry<'_>> =
            report.skills.iter().map(|skill| Entry::new(skill, tree.label())).collect();
        match self.format {
            ListFormat::Human if entries.is_empty() => {}
            ListFormat::Human => output::answer(&render(&entries))?,
            ListFormat::Json => output::json(&entries)?,
        }
        Ok(caveats::report(&report.diagnostics, entries.len()))
    }
}

impl<'a> Entry<'a> {
    fn new(skill: &'a CheckedSkill, root: &str) -> Self {
        let fields = &skill.fields;
        let summary = record::summary(&fields.description, fields.when_to_use.as_deref());
        let entry_bytes = CATALOG_MARKUP.len() + fields.name.len() + summary.len();
        let catalog_bytes = if fields.hidden { 0 } else { entry_bytes };
        let instruction_bytes = fields.instructions.as_ref().map_or(skill.body.len(), String::len);
        Self {
            name: &fields.name,
            description: &fields.description,
            path: path::join(root, &skill.file),
            catalog_tokens: catalog_bytes.div_ceil(BYTES_PER_TOKEN),
            instruction_tokens: instruction_bytes.div_ceil(BYTES_PER_TOKEN),
        }
    }
}

fn render(entries: &[Entry<'_>]) -> String {
    let columns = [
        Column::Text("NAME"),
        Column::Number("CATALOG"),
        Column::Number("INSTRUCTIONS"),
        Column::Text("DESCRIPTION"),
    ];
    let rows = entries.iter().map(|entry| {
        let (catalog, instructions) =
            (entry.catalog_tokens.to_string(), entry.instruction_tokens.to_string());
        [entry.name.to_owned(), catalog, instructions, table::gist(entry.description)]
    });
    format!(
        "{}\n\n{}: about {} in the catalogue, and {} more if all are loaded",
        table::render(columns, rows),
        counted(entries.len(), "skill"),
        counted(entries.iter().map(|entry| entry.catalog_tokens).sum(), "token"),
        entries.iter().map(|entry| entry.instruction_tokens).sum::<usize>(),
    )
}
