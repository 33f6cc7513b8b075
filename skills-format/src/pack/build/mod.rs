//! The build script's side of a pack, and the macro's.
//!
//! The script runs the loader's first step, [`inspect`], and stores the outcome beside the pack. The macro runs the
//! second, [`Inspection::judge`], on that. So its diagnostics come from the same code as without a pack.

mod location;
mod stored;
mod write;

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek};
use std::path::Path;

pub use self::location::Location;
pub use self::write::{resource_paths, tables};
use super::{Reader, Stored, Writer};
use crate::loader::{Levels, conclude};
use crate::{DiskTree, Inspection, Level, Options, Report, Rule, Tree, inspect};

/// The rules that a pack leaves at their default level, so that it cannot serve a call that sets another.
/// `symlink-escape` decides which files are read, and `broken-resource-link` would slow every build script.
const FIXED_RULES: [Rule; 2] = [Rule::SymlinkEscape, Rule::BrokenResourceLink];

impl Location {
    /// Checks the tree and writes its pack. A tree that no call could embed gets none.
    ///
    /// # Errors
    /// If the pack's files cannot be created.
    pub fn write(&self) -> io::Result<()> {
        // The findings are emptied first and written last, so a failure never leaves old ones beside a new pack.
        fs::write(self.findings_file(), [])?;

        let tree = DiskTree::new(self.root());
        let inspection = inspect(&tree, &with_every_rule_at(Level::Warn));
        let mut findings = Writer::with_header();
        inspection.write(&mut findings);

        let report = inspection.judge("", &with_every_rule_at(Level::Allow));
        let mut pack = BufWriter::with_capacity(1 << 20, File::create(self.pack_file())?);
        // Without findings the macro reads the tree, and reports whatever went wrong here.
        if report.has_errors() || write::whole(&report.skills, &tree, &mut pack).is_err() {
            return Ok(());
        }
        findings.bytes(pack.stream_position()?.to_le_bytes());
        fs::write(self.findings_file(), findings.0)
    }

    /// The report that reading the tree would give, if the pack can serve a call with these `options`.
    ///
    /// Its skills have only their names, their descriptions and the paths of their files.
    pub fn report(&self, tree: &DiskTree, options: &Options) -> Option<Report> {
        let levels = Levels::new(options);
        let has_globs = !options.include.is_empty() || !options.exclude.is_empty();
        if has_globs || FIXED_RULES.iter().any(|&rule| levels.is_set(rule)) {
            return None;
        }
        let findings = fs::read(self.findings_file()).ok()?;
        let mut findings = Reader::after_header(&findings)?;
        let inspection = Inspection::read(&mut findings)?;
        if !is_pack_of_length(&self.pack_file(), findings.bytes()?).ok()? {
            return None;
        }
        // Some errors are mended in ways that Cargo does not notice, such as a change of permissions. Reading the
        // tree again keeps them from outliving their cause, and costs only a build that fails.
        Some(conclude(inspection, tree, options)).filter(|report| !report.has_errors())
    }
}

impl Report {
    /// The whole pack of the skills, which were checked in `tree`.
    ///
    /// # Errors
    /// If a file is no longer as it was checked.
    pub fn pack(&self, tree: &dyn Tree) -> io::Result<Vec<u8>> {
        let mut pack = Vec::new();
        write::whole(&self.skills, tree, &mut pack).map(|()| pack)
    }
}

/// Options that set `level` for every rule that a call can set it for.
fn with_every_rule_at(level: Level) -> Options {
    let is_free = |rule: &&Rule| rule.default_level() != Level::Forbid && !FIXED_RULES.contains(rule);
    let levels = Rule::ALL.iter().filter(is_free).map(|rule| (level, rule.to_string())).collect();
    Options { levels, follow_skill_links: true, ..Options::default() }
}

/// Whether `file` has this version's header and all its bytes.
fn is_pack_of_length(file: &Path, length: &[u8]) -> io::Result<bool> {
    let mut file = File::open(file)?;
    let mut header = Writer::with_header().0;
    file.read_exact(&mut header)?;
    Ok(Reader::after_header(&header).is_some() && file.metadata()?.len().to_le_bytes() == length)
}
