//! `cargo skills test`.
//!
//! `suite` reads the tests. With a model `live` runs them, and without one `replay` does. `report` prints the results.

mod client;
mod conversation;
mod judge;
mod live;
mod rates;
mod replay;
mod report;
mod result;
mod runtime;
mod suite;

use std::num::NonZeroUsize;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use skills_format::{DiskTree, Scope, suggest};
use skills_runtime::__private::Evals;
use skills_runtime::SkillSet;

use self::live::{Live, ModelArgs};
use self::report::Report;
use self::result::TestResult;
use self::suite::Suite;
use crate::check::Format;
use crate::serve::ScriptArgs;
use crate::tree::TreeArgs;
use crate::{caveats, output, signals};

/// Run the tests in each skill's `evals` with a model, or replay their recordings without one
#[derive(Debug, Args)]
#[command(mut_args = runtime::with_scripts_on)]
pub(crate) struct Test {
    #[command(flatten)]
    tree: TreeArgs,

    /// Run only this skill's tests. The model can still choose any skill
    #[arg(long = "skill", value_name = "NAME")]
    skills: Vec<String>,

    /// How many tests run at once
    #[arg(short, long, value_name = "COUNT", default_value = "4")]
    jobs: NonZeroUsize,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    scripts: ScriptArgs,
}

impl Test {
    pub(crate) fn run(self) -> Result<()> {
        ensure!(!self.scripts.sync, "`test` has no `--sync`; run `cargo skills sync --locked`");
        ensure!(self.scripts.project.is_none(), "`test` has no `--project`; give a case its `files`");
        let (set, mut errors) = self.tree.load(Scope::Whole);
        errors.retain(caveats::is_error);
        caveats::refuse_errors(&errors)?;
        let (suites, malformed) = self.suites(&set)?;
        let mut report = Report::new(self.format, self.jobs);
        // Nothing runs, or the user would pay for the other tests again after mending the file.
        if !malformed.is_empty() {
            return report.malformed(malformed);
        }

        signals::run_until_stopped(self.run_suites(&set, &suites, &mut report))?.context("interrupted")?;
        report.finish()
    }

    /// The tests of the chosen skills, and a failure for each file of them that is malformed.
    fn suites(&self, set: &SkillSet) -> Result<(Vec<Suite>, Vec<TestResult>)> {
        if let Some(name) = self.skills.iter().find(|name| set.find(name).is_none()) {
            let advice = suggest::likely(name, set.names()).map(|meant| format!("; try `{meant}`"));
            bail!("there is no skill `{name}`{}", advice.unwrap_or_default());
        }
        let chosen =
            set.filter(|skill| self.skills.is_empty() || self.skills.iter().any(|name| name == skill.name()));
        let (tree, checked) = (DiskTree::new(&self.tree.root()), self.tree.check(Scope::Whole));
        let (mut suites, mut malformed) = (Vec::new(), Vec::new());
        for evals in Evals::of(&tree, &checked.skills, &chosen) {
            let (suite, flaws) = Suite::read(evals);
            for flaw in flaws {
                // The user cannot mend a vendored file, so it must not stop their own tests.
                if suite.is_vendored() {
                    output::warning(&format!("{} is passed over: {}", flaw.place, flaw.details));
                } else {
                    malformed.push(flaw);
                }
            }
            suites.push(suite);
        }
        Ok((suites, malformed))
    }

    async fn run_suites(&self, set: &SkillSet, suites: &[Suite], report: &mut Report) -> Result<()> {
        match Live::new(&self.model, set, &self.scripts)? {
            Some(live) => live.run(suites, report).await,
            None => replay::run(&runtime::build(set, &self.scripts, None)?, suites, report).await,
        }
    }
}
