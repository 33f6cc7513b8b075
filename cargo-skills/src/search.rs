//! `cargo skills search`.

use std::num::NonZeroUsize;

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use skills_format::Scope;

use crate::output::{self, ListFormat, counted};
use crate::tree::TreeArgs;
use crate::{caveats, table};

/// Find the skills that best match a request
#[derive(Debug, Args)]
#[command(mut_arg("path", TreeArgs::require_path))]
pub(crate) struct Search {
    #[command(flatten)]
    tree: TreeArgs,

    /// The request, in a user's words
    #[arg(index = 2, required = true)]
    query: Vec<String>,

    /// The most skills to show
    #[arg(short = 'n', long, value_name = "COUNT", default_value = "5")]
    limit: NonZeroUsize,

    /// How to print the matches
    #[arg(long, value_enum, default_value_t)]
    format: ListFormat,
}

#[derive(Debug, Serialize)]
struct Match<'a> {
    name: &'a str,
    description: &'a str,
}

impl Search {
    pub(crate) fn run(self) -> Result<()> {
        let (set, diagnostics) = self.tree.tolerant().load(Scope::Documents);
        let matches = set.search(&self.query.join(" "), self.limit.get());
        match self.format {
            ListFormat::Human if set.is_empty() => {}
            ListFormat::Human if matches.is_empty() => {
                output::note(&format!("no match among {}", counted(set.len(), "skill")));
            }
            ListFormat::Human => output::answer(&table::of_skills(matches))?,
            ListFormat::Json => {
                let matches = matches
                    .iter()
                    .map(|skill| Match { name: skill.name(), description: skill.description() });
                output::json(&matches.collect::<Vec<_>>())?;
            }
        }
        caveats::report(&diagnostics, set.len())
    }
}
