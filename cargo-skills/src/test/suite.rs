//! Reads a skill's `evals.json` and `eval_queries.json`. Other tools add fields to both, so unknown ones are ignored.

use std::collections::HashSet;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;
use skills_format::path::{self, VENDOR_FOLDER};
use skills_format::suggest::within_one_typo;
use skills_runtime::__private::{Evals, Uploads};

use super::result::{Place, TestResult};

const CASES_FILE: &str = "evals/evals.json";
pub(super) const QUERIES_FILE: &str = "evals/eval_queries.json";

/// The tests of one skill.
pub(super) struct Suite {
    pub(super) evals: Evals,
    pub(super) cases: Vec<Case>,
    pub(super) queries: Vec<(Query, Place)>,
}

pub(super) struct Case {
    pub(super) id: String,
    pub(super) prompt: String,
    pub(super) uploads: Uploads,
    pub(super) assertions: Vec<String>,
    pub(super) place: Place,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `query` and `should_trigger`")]
pub(super) struct Query {
    pub(super) query: String,
    pub(super) should_trigger: bool,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `id` and `prompt`")]
struct WrittenCase {
    id: Value,
    prompt: String,
    expected_output: Option<String>,
    files: Option<Vec<String>>,
    assertions: Option<Vec<String>>,
    /// Another name for `assertions`.
    expectations: Option<Vec<String>>,
    #[serde(flatten)]
    others: serde_json::Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with the list `evals`")]
struct Wrapped<T> {
    evals: Vec<T>,
}

/// What is wrong with a file, and where.
type Flaw = (Place, String);

impl Suite {
    /// Also gives a failure for each file that is malformed, and whose tests the suite therefore lacks.
    pub(super) fn read(evals: Evals) -> (Self, Vec<TestResult>) {
        let (cases, queries) = (cases(&evals), entries(&evals, QUERIES_FILE));
        let flaws = [cases.as_ref().err().cloned(), queries.as_ref().err().cloned()];
        let suite = Self { evals, cases: cases.unwrap_or_default(), queries: queries.unwrap_or_default() };
        let failures = flaws.into_iter().flatten().map(|(place, message)| {
            let mut result = suite.result(path::file_name(&place.path).to_owned(), place);
            result.fail(message);
            result
        });
        let failures = failures.collect();
        (suite, failures)
    }

    /// Whether the skill is a locked copy, even if it was reached as a plain folder.
    pub(super) fn is_vendored(&self) -> bool {
        let folder = self.evals.path(".").canonicalize().unwrap_or_default();
        self.evals.skill.origin().is_some() || folder.ancestors().any(|above| above.ends_with(VENDOR_FOLDER))
    }

    /// The result of its test `name`, which has passed so far.
    pub(super) fn result(&self, name: String, place: Place) -> TestResult {
        TestResult { skill: self.evals.skill.name().to_owned(), name, place, ..TestResult::default() }
    }
}

/// The place of one of a skill's files as a whole, with no line.
pub(super) fn place_of(evals: &Evals, file: &str) -> Place {
    let path = evals.path(file).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    // GitHub matches a path against those of the diff, which have no `./`.
    Place { path: path.trim_start_matches("./").to_owned(), ..Place::default() }
}

fn cases(evals: &Evals) -> Result<Vec<Case>, Flaw> {
    let mut ids = HashSet::new();
    let case = |(written, place): (WrittenCase, Place)| {
        let flaw = |message| (place.clone(), message);
        let id = written.id.as_str().map_or_else(|| written.id.to_string(), str::to_owned);
        // The id names the file of the recording, on any system.
        let is_plain =
            (1..=100).contains(&id.len()) && id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        if !is_plain {
            return Err(flaw(format!(
                "the id `{id}` is not a whole number, or a short name of letters, digits, `-` and `_`"
            )));
        }
        if !ids.insert(id.to_lowercase()) {
            return Err(flaw(format!("an earlier case has the id `{id}`")));
        }
        if written.prompt.trim().is_empty() {
            return Err(flaw("the prompt is empty".to_owned()));
        }
        // A case whose assertions are lost to a typo would pass without being judged.
        for key in written.others.keys() {
            let mut known = ["assertions", "expectations", "expected_output", "files"].into_iter();
            if let Some(meant) = known.find(|known| within_one_typo(&key.to_lowercase(), known)) {
                return Err(flaw(format!("the key `{key}` is not known; write `{meant}`")));
            }
        }
        let uploads = uploads(evals, &written.files.unwrap_or_default()).map_err(flaw)?;
        let mut assertions: Vec<_> =
            [written.assertions, written.expectations].into_iter().flatten().flatten().collect();
        if assertions.is_empty() {
            assertions.extend(written.expected_output.filter(|text| !text.trim().is_empty()));
        }
        Ok(Case { id, prompt: written.prompt, uploads, assertions, place })
    };
    entries(evals, CASES_FILE)?.into_iter().map(case).collect()
}

/// The files at or below the `listed` paths. Each is uploaded under its path from the deepest folder that has them all.
fn uploads(evals: &Evals, listed: &[String]) -> Result<Uploads, String> {
    let mut found = Vec::new();
    let mut common: Option<String> = None;
    for written in listed {
        let wanted =
            path::resolve("", written).filter(|wanted| !wanted.is_empty() && !written.starts_with('/'));
        let is_wanted = |file: &&str| {
            wanted.as_ref().is_some_and(|wanted| file == wanted || path::below(wanted, file).is_some())
        };
        let files: Vec<_> = evals.files().filter(is_wanted).collect();
        let Some(wanted) = wanted.filter(|_| !files.is_empty()) else {
            return Err(format!(
                "the skill has no file `{written}`; a path starts at its folder, as in `evals/files/a.csv`"
            ));
        };
        let folder = common.get_or_insert_with(|| wanted.clone());
        while path::below(folder, &wanted).is_none() {
            folder.truncate(path::parent(folder).len());
        }
        found.extend(files);
    }
    let common = common.unwrap_or_default();
    Ok(found
        .into_iter()
        .map(|file| (path::below(&common, file).unwrap_or(file).to_owned(), file.to_owned()))
        .collect())
}

/// The entries of `file`, each with its place. There are none if the skill has no such file.
fn entries<T: DeserializeOwned>(evals: &Evals, file: &str) -> Result<Vec<(T, Place)>, Flaw> {
    if evals.files().all(|own| own != file) {
        return Ok(Vec::new());
    }
    let whole = place_of(evals, file);
    let text = evals.text(file).map_err(|message| (whole.clone(), message))?;
    let flaw = |error: serde_json::Error| {
        let (line, column) = (error.line(), error.column());
        let message = error.to_string().replace(&format!(" at line {line} column {column}"), "");
        (Place { line: Some(line), column: Some(column.max(1)), ..whole.clone() }, message)
    };
    let (entries, sources) = (list::<T>(&text).map_err(flaw)?, list::<&RawValue>(&text).map_err(flaw)?);
    let (mut counted, mut line) = (0, 1);
    let places = sources.iter().map(|source| {
        let start = source.get().as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..start].matches('\n').count();
        counted = start;
        Place { line: Some(line), ..whole.clone() }
    });
    Ok(entries.into_iter().zip(places).collect())
}

/// A bare list, or the one under `evals`.
fn list<'a, T: Deserialize<'a>>(text: &'a str) -> serde_json::Result<Vec<T>> {
    if text.trim_start().starts_with('[') {
        serde_json::from_str(text)
    } else {
        serde_json::from_str::<Wrapped<T>>(text).map(|wrapped| wrapped.evals)
    }
}
