//! The build script's side of a pack, and the macro's.
//!
//! The script runs the loader's first step, [`inspect`](crate::inspect), and stores the outcome beside the pack. The macro runs the
//! second, [`Inspection::judge`], on that. So its diagnostics come from the same code as without a pack.

mod cache;
mod location;
mod stored;
mod write;

use std::fs::{self, File};
use std::io::{self, BufWriter, Read};
use std::path::Path;

use self::cache::BuildCache;
pub use self::location::Location;
pub use self::write::{Storage, resource_paths, tables};
use super::{Reader, Stored, Writer};
use crate::loader::{Key, Levels, conclude, inspect_with};
use crate::{DiskTree, Inspection, Level, Options, Report, Rule, Tree};

/// The rules that a pack leaves at their default level, so that it cannot serve a call that sets another.
/// `symlink-escape` decides which files are read, and `broken-resource-link` would slow every build script.
const FIXED_RULES: [Rule; 2] = [Rule::SymlinkEscape, Rule::BrokenResourceLink];

impl Location {
    /// Checks what has changed in the tree, and writes its pack. A tree that no call could embed gets none.
    ///
    /// # Errors
    /// If the pack's files cannot be created.
    pub fn write(&self, storage: Storage) -> io::Result<()> {
        // The findings are emptied first and written last, so a failure never leaves old ones beside a new pack.
        fs::write(self.findings_file(), [])?;
        let cache = BuildCache::take(self)?;

        let tree = DiskTree::new(self.root());
        let inspection = inspect_with(&tree, &with_every_rule_at(Level::Warn), &cache.loader);
        let mut findings = Writer::with_header();
        inspection.write(&mut findings);

        let report = inspection.judge("", &with_every_rule_at(Level::Allow));
        let write_resources = |tree: &dyn Tree| {
            let mut file = BufWriter::with_capacity(1 << 20, File::create(self.resources_file()).ok()?);
            write::resource_part(&report.skills, tree, storage, &mut file).ok()
        };
        let key = || Key::of((storage, resource_paths(&report.skills).collect::<Vec<_>>()));
        // Without findings the macro reads the tree, and reports whatever went wrong here.
        if !report.has_errors()
            && let Some(sizes) = cache.resources.get(&tree, key, write_resources)
        {
            fs::write(self.pack_file(), write::main_part(&report.skills, storage, sizes))?;
            for part in [self.pack_file(), self.resources_file()] {
                part.metadata()?.len().write(&mut findings);
            }
            fs::write(self.findings_file(), findings.0)?;
        }
        cache.save(self)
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
        for part in [self.pack_file(), self.resources_file()] {
            is_part_of_length(&part, u64::read(&mut findings)?).ok()?.then_some(())?;
        }
        // Some errors are mended in ways that Cargo does not notice, such as a change of permissions. Reading the
        // tree again keeps them from outliving their cause, and costs only a build that fails.
        Some(conclude(inspection, tree, options)).filter(|report| !report.has_errors())
    }
}

#[cfg(feature = "compression")]
impl Report {
    /// Writes both parts of the skills' pack, compressed, for [`split`](super::split). The skills
    /// were checked in `tree`, whose files are read a few at a time.
    ///
    /// # Errors
    /// If a file is no longer as it was checked, or `to` fails.
    pub fn write_pack(&self, tree: &dyn Tree, to: &mut impl io::Write) -> io::Result<()> {
        let sizes = write::resource_part(&self.skills, tree, Storage::Compressed, to)?;
        let main = write::main_part(&self.skills, Storage::Compressed, sizes);
        to.write_all(&main)?;
        to.write_all(&(main.len() as u64).to_le_bytes())
    }
}

/// Options that set `level` for every rule that a call can set it for.
fn with_every_rule_at(level: Level) -> Options {
    let is_free = |rule: &&Rule| rule.default_level() != Level::Forbid && !FIXED_RULES.contains(rule);
    let levels = Rule::ALL.iter().filter(is_free).map(|rule| (level, rule.to_string())).collect();
    Options { levels, follow_skill_links: true, ..Options::default() }
}

/// Whether `file` has this version's header and all its bytes.
fn is_part_of_length(file: &Path, length: u64) -> io::Result<bool> {
    let mut file = File::open(file)?;
    let mut header = Writer::with_header().0;
    file.read_exact(&mut header)?;
    Ok(Reader::after_header(&header).is_some() && file.metadata()?.len() == length)
}
