//! Has `uv` and `npm` choose a version of each package, for all systems at once.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, slice};

use anyhow::{Context, Error, Result, ensure};
use serde_json::{Value, json};
use skills_format::manifest::{is_pinned_npm, is_pinned_python};
use skills_format::needs::Synced;
use skills_runtime::__private::{Environments, Failure, Installer};

use super::Declared;

/// A lock is for Python 3 from the first of these minor versions for which the packages can be had.
const PYTHONS: [u32; 4] = [10, 11, 12, 13];

/// The lock's entry for `declared`. It keeps the versions in `earlier` that still fit.
pub(crate) fn resolve(declared: &Declared, earlier: &Synced, environments: &Environments) -> Result<Synced> {
    let mut synced =
        Synced { declarations: declared.hashes(), proposed: earlier.proposed.clone(), ..Synced::default() };
    let oldest = declared.python_versions.iter().flat_map(|range| range.split(',')).filter_map(lower_bound);
    let oldest = oldest.fold(PYTHONS[0], u32::max);
    let range =
        |oldest| Some([vec![format!(">=3.{oldest}")], declared.python_versions.clone()].concat().join(","));
    // The installers read settings from the folders above, so this is not in the temporary one, which anyone can write.
    let scratch = || anyhow::Ok(tempfile::tempdir_in(environments.make_root()?)?);
    if !declared.python.is_empty() {
        let (oldest, lines) = python(declared, oldest, &earlier.python, scratch()?.path())?;
        (synced.requires_python, synced.python) = (range(oldest), lines);
    } else if oldest > PYTHONS[0] {
        synced.requires_python = range(oldest);
    }
    if !declared.npm.is_empty() {
        synced.npm = npm(declared, &earlier.npm, scratch()?.path())?;
    }
    Ok(synced)
}

/// Whether the packages cannot be had, as opposed to a registry that cannot be reached.
pub(crate) fn is_unsatisfiable(error: &Error) -> bool {
    error.downcast_ref::<Failure>().is_some_and(|failure| {
        ["No solution found", "code E404", "code ETARGET", "code ERESOLVE"]
            .iter()
            .any(|sign| failure.to_string().contains(sign))
    })
}

/// `12` for `>=3.12`.
fn lower_bound(clause: &str) -> Option<u32> {
    let version = [">=", "~=", "==", ">"].iter().find_map(|sign| clause.trim().strip_prefix(sign))?;
    version.trim().strip_prefix("3.")?.split('.').next()?.parse().ok()
}

fn python(declared: &Declared, oldest: u32, earlier: &[String], folder: &Path) -> Result<(u32, Vec<String>)> {
    let attempt = |oldest| anyhow::Ok((oldest, compile(&declared.python, earlier, oldest, &[], folder)?));
    let mut outcome = attempt(oldest);
    for newer in PYTHONS.into_iter().filter(|&newer| newer > oldest) {
        if outcome.as_ref().is_err_and(is_unsatisfiable) {
            outcome = attempt(newer);
        }
    }
    let (oldest, lines) = outcome?;
    for line in &lines {
        let package = line.split(' ').next().unwrap_or_default();
        ensure!(is_pinned_python(line), "the index gives no version and SHA-256 for `{package}`");
    }
    refuse_fallback(&declared.python, &lines, folder)?;
    Ok((oldest, lines))
}

/// If a package depends on one that has no wheel, `uv` silently goes back to a release that did not. That may be years
/// old and no longer work, so this fails and names the cause.
fn refuse_fallback(wanted: &[String], locked: &[String], folder: &Path) -> Result<()> {
    let (python, locked) = (PYTHONS[PYTHONS.len() - 1], newest_series(locked));
    // Another Python may be needed, and then there is nothing to compare with.
    let alone = compile(wanted, &[], python, &["--no-deps"], folder).unwrap_or_default();
    for (package, newest) in newest_series(&alone) {
        if locked.get(package).is_some_and(|series| *series < newest) {
            let bound =
                format!("{package}>={}", newest.iter().map(u64::to_string).collect::<Vec<_>>().join("."));
            if let Err(error) = compile(slice::from_ref(&bound), &[], python, &[], folder)
                && error.to_string().contains("no usable wheels")
            {
                return Err(error
                    .context(format!("`{bound}` cannot be had; ask for an older version if that will do")));
            }
        }
    }
    Ok(())
}

/// For each package in `lines`, its newest version up to the first number that is not zero: `1` or `0.12`.
fn newest_series(lines: &[String]) -> BTreeMap<&str, Vec<u64>> {
    let mut newest = BTreeMap::new();
    for (package, version) in lines.iter().filter_map(|line| line.split(' ').next()?.split_once("==")) {
        let mut series: Vec<u64> = version.split('.').map_while(|part| part.parse().ok()).collect();
        series.truncate(series.iter().take_while(|&&part| part == 0).count() + 1);
        let known: &mut Vec<u64> = newest.entry(package).or_default();
        *known = series.max(known.clone());
    }
    newest
}

/// The lines of a lock for `wanted`, from Python 3.`oldest` on.
fn compile(
    wanted: &[String],
    earlier: &[String],
    oldest: u32,
    flags: &[&str],
    folder: &Path,
) -> Result<Vec<String>> {
    fs::write(folder.join("wanted.txt"), wanted.join("\n"))?;
    fs::write(folder.join("locked.txt"), earlier.join("\n"))?;
    // Any interpreter gives the same lock. Left to choose, `uv` would start each one on `PATH` to find that version.
    let line = format!(
        "pip compile wanted.txt -o locked.txt --universal --python-version 3.{oldest} --generate-hashes \
         --python any --no-build --no-sources --no-header --no-annotate"
    );
    Installer::uv(folder)?.run(&line.split(' ').chain(flags.iter().copied()).collect::<Vec<_>>())?;

    // The user's settings can make `uv` write comments, and the addresses of indexes.
    let text = fs::read_to_string(folder.join("locked.txt"))?.replace("\r\n", "\n").replace("\\\n", "");
    let lines = text.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_alphanumeric()));
    Ok(lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect())
}

fn npm(declared: &Declared, earlier: &[(String, String)], folder: &Path) -> Result<Vec<(String, String)>> {
    fs::write(folder.join("package.json"), json!({"dependencies": declared.npm}).to_string())?;
    Installer::write_npm_lock(folder, earlier)?;
    let options =
        ["install", "--package-lock-only", "--lockfile-version=3", "--omit-lockfile-registry-resolved"];
    Installer::npm(folder)?.run(&options)?;

    let lock: Value = fs::read_to_string(folder.join("package-lock.json"))?.parse()?;
    let mut entries = Vec::new();
    for (place, entry) in lock["packages"].as_object().context("`npm` wrote a lock with no packages")? {
        // The skill's own entry may have the name of the scratch folder.
        let entry =
            if place.is_empty() { json!({"dependencies": entry["dependencies"]}) } else { entry.clone() };
        let (entry, package) = (entry.to_string(), place.trim_start_matches("node_modules/"));
        ensure!(is_pinned_npm(place, &entry), "`{package}` does not come from the registry, with a hash");
        entries.push((place.clone(), entry));
    }
    entries.sort();
    Ok(entries)
}
