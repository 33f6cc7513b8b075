//! `cargo skills list`.

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use skills_format::{CheckedSkill, DiskTree, Scope, Tree, path};

use crate::caveats;
use crate::cuts::{Cut, Cuts};
use crate::output::{self, ListFormat, counted};
use crate::table::{self, Column};
use crate::tree::TreeArgs;
use crate::vendor::{Licences, short_commit};

/// The runtime's estimate, where the program supplies no tokenizer.
const BYTES_PER_TOKEN: usize = 4;

/// What the runtime's catalogue puts around a name and a description.
const CATALOG_MARKUP: &str = "<skill name=\"\"></skill>\n";

/// List the skills and what each costs in tokens, without checking their other files
#[derive(Debug, Args)]
pub(crate) struct List {
    #[command(flatten)]
    tree: TreeArgs,

    /// Mark the skills that a catalogue of this many tokens shortens or leaves out
    #[arg(long, value_name = "TOKENS", default_value_t = 4000)]
    catalog_budget: usize,

    /// How to print the skills
    #[arg(long, value_enum, default_value_t)]
    format: ListFormat,
}

#[derive(Debug, Serialize)]
struct Entry<'a> {
    name: &'a str,
    description: &'a str,
    path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    license: Option<String>,
    #[serde(flatten)]
    source: Option<Source<'a>>,
    catalog_tokens: usize,
    instruction_tokens: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    catalog_cut: Option<Cut>,
}

/// What a manifest says of a skill.
#[derive(Debug, Clone, Copy, Serialize)]
struct Source<'a> {
    #[serde(rename = "source")]
    name: &'a str,
    url: Option<&'a str>,
    commit: Option<&'a str>,
    trusted: bool,
}

/// What a skill costs in a model's context.
pub(crate) struct Tokens {
    /// Paid in every prompt, unless the catalogue's budget cuts it.
    pub(crate) catalog: usize,
    /// Paid once the skill is loaded.
    pub(crate) instructions: usize,
}

impl List {
    pub(crate) fn run(self) -> Result<()> {
        let tree = DiskTree::new(&self.tree.root());
        let tolerant = self.tree.tolerant();
        let report = tolerant.check(Scope::Documents);
        let cuts = Cuts::new(&tolerant.load(Scope::Documents).0, self.catalog_budget);
        let licences = Licences::new(&tree);
        let entries: Vec<Entry<'_>> =
            report.skills.iter().map(|skill| Entry::new(skill, &tree, &licences, &cuts)).collect();
        match self.format {
            ListFormat::Human if entries.is_empty() => {}
            ListFormat::Human => output::answer(&(render(&entries) + &cuts.summary()))?,
            ListFormat::Json => output::json(&entries)?,
        }
        caveats::report(&report.diagnostics, entries.len())
    }
}

impl Tokens {
    pub(crate) fn of(skill: &CheckedSkill) -> Self {
        let fields = &skill.fields;
        let summary = fields.summary();
        let entry_bytes = CATALOG_MARKUP.len() + fields.name.len() + summary.len();
        let catalog_bytes = if fields.hidden { 0 } else { entry_bytes };
        let instruction_bytes = fields.instructions.as_ref().map_or(skill.body.len(), String::len);
        Self {
            catalog: catalog_bytes.div_ceil(BYTES_PER_TOKEN),
            instructions: instruction_bytes.div_ceil(BYTES_PER_TOKEN),
        }
    }
}

impl<'a> Entry<'a> {
    fn new(skill: &'a CheckedSkill, tree: &dyn Tree, licences: &Licences<'_>, cuts: &Cuts) -> Self {
        let (fields, tokens) = (&skill.fields, Tokens::of(skill));
        let provenance = &fields.provenance;
        // A copy has its repository's licence file beside the skills.
        let shared = if provenance.url.is_some() { path::parent(&skill.folder) } else { &skill.folder };
        Self {
            name: &fields.name,
            description: &fields.description,
            path: path::join(tree.label(), &skill.file),
            license: licences.of(skill, shared),
            source: provenance.source.as_deref().map(|name| Source {
                name,
                url: provenance.url.as_deref(),
                commit: provenance.commit.as_deref(),
                trusted: !provenance.is_untrusted,
            }),
            catalog_tokens: tokens.catalog,
            instruction_tokens: tokens.instructions,
            catalog_cut: cuts.of(&fields.name),
        }
    }

    /// The start of the description, after the mark of any cut.
    fn gist(&self) -> String {
        format!("{}{}", self.catalog_cut.map_or("", Cut::mark), table::gist(self.description))
    }
}

fn render(entries: &[Entry<'_>]) -> String {
    let mut columns: Vec<Column<Entry<'_>>> = vec![Column::Text("NAME", |entry| entry.name.to_owned())];
    if entries.iter().any(|entry| entry.source.is_some()) {
        columns
            .push(Column::Text("SOURCE", |entry| entry.source.map_or("-", |source| source.name).to_owned()));
        columns.push(Column::Text("COMMIT", |entry| {
            entry.source.and_then(|source| source.commit).map_or("-", short_commit).to_owned()
        }));
        columns.push(Column::Text("LICENCE", |entry| table::gist(entry.license.as_deref().unwrap_or("-"))));
    }
    columns.push(Column::Number("CATALOG", |entry| entry.catalog_tokens.to_string()));
    columns.push(Column::Number("INSTRUCTIONS", |entry| entry.instruction_tokens.to_string()));
    columns.push(Column::Text("DESCRIPTION", Entry::gist));
    format!(
        "{}\n\n{}: about {} in the catalogue, and {} more if all are loaded",
        table::render(&columns, entries),
        counted(entries.len(), "skill"),
        counted(entries.iter().map(|entry| entry.catalog_tokens).sum(), "token"),
        entries.iter().map(|entry| entry.instruction_tokens).sum::<usize>(),
    )
}
