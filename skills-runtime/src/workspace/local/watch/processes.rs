//! Reads from `/proc` what a call's processes use. Any of them may end meanwhile, and then counts for nothing.

use std::collections::HashSet;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// A browser or a Java program has dozens of threads, so threads have a limit that is this many times higher.
const THREADS_PER_PROCESS: usize = 8;

/// Where an isolated program has file systems of its own that are held in memory. The first has `/dev/shm`.
const MEMORY_MOUNTS: [&str; 2] = ["dev", "var/tmp"];

/// Each process's folder in `/proc`.
pub(super) struct Processes(Vec<PathBuf>);

/// The bytes in files that a listing of the workspace does not show.
#[derive(Default)]
pub(super) struct UnlistedFiles {
    pub(super) in_memory: u64,
    pub(super) on_disk: u64,
}

impl Processes {
    /// All that descend from `leader`, or `None` if they are over `limit`.
    ///
    /// Under either sandbox an orphan stays among them. The leader is the sandbox's own, and is left out.
    pub(super) fn below(leader: u32, limit: usize) -> Option<Self> {
        let (mut found, mut pending, mut threads) = (Vec::new(), vec![leader.to_string()], 0);
        while let Some(id) = pending.pop() {
            // A process's own folder shows nothing once its first thread has ended, but that of a live thread does.
            let mut newest = None;
            for thread in entries(&Path::new("/proc").join(id).join("task")) {
                let children = fs::read_to_string(thread.join("children")).unwrap_or_default();
                pending.extend(children.split_whitespace().map(str::to_owned));
                threads += 1;
                newest = Some(thread);
            }
            found.extend(newest);
            let count = (found.len() + pending.len()).saturating_sub(1);
            if count > limit || threads > limit.saturating_mul(THREADS_PER_PROCESS) {
                return None;
            }
        }
        Some(Self(found.into_iter().skip(1).collect()))
    }

    /// Whether their memory, with `files` bytes of files that are held in memory, comes to over `limit`.
    ///
    /// Programs' code and other files from the disk do not count, since the kernel can drop those pages.
    pub(super) fn use_more_memory_than(&self, limit: u64, files: u64) -> bool {
        // The resident size is quick to read, but counts a page once for each process that shares it.
        let resident = |process: &Path| memory(&process.join("status"), ["RssAnon:", "VmSwap:", "RssShmem:"]);
        let proportional = |process: &Path| {
            memory(&process.join("smaps_rollup"), ["Pss_Anon:", "SwapPss:", "Pss_Shmem:"])
                .or_else(|| resident(process))
        };
        let total = |measure: &dyn Fn(&Path) -> Option<[u64; 3]>| {
            let (mut private, mut shared) = (0, 0);
            for [anonymous, swapped, mapped] in self.0.iter().filter_map(|process| measure(process)) {
                private += anonymous + swapped;
                shared += mapped;
            }
            // Shared memory is mostly those same files, mapped.
            private + files.max(shared)
        };
        total(&resident) > limit && total(&proportional) > limit
    }

    /// Finds the files in the call's own mounts, and those that are open but have no name.
    pub(super) fn unlisted_files(&self, workspace: &Path) -> UnlistedFiles {
        let (mut files, mut mounts, mut seen) = (UnlistedFiles::default(), Vec::new(), HashSet::new());
        if let Some(process) = self.0.first() {
            for (device, used) in MEMORY_MOUNTS.iter().filter_map(|mount| own_mount(process, mount)) {
                files.in_memory += used;
                mounts.push(device);
            }
        }
        let disk = device(workspace);
        for descriptor in self.0.iter().flat_map(|process| entries(&process.join("fd"))) {
            let Ok(file) = fs::metadata(&descriptor) else { continue };
            if file.nlink() > 0 || mounts.contains(&file.dev()) || !seen.insert((file.dev(), file.ino())) {
                continue;
            }
            if Some(file.dev()) == disk {
                files.on_disk += file.blocks() * 512;
            } else {
                files.in_memory += file.blocks() * 512;
            }
        }
        files
    }
}

/// The device and the used bytes of the file system that `process` sees at `mount`, unless that is the host's.
fn own_mount(process: &Path, mount: &str) -> Option<(u64, u64)> {
    // Both come from one descriptor. By path, a process that ends in between would be charged for the host's disk.
    let folder = File::open(process.join("root").join(mount)).ok()?;
    let (inside, usage) = (folder.metadata().ok()?.dev(), rustix::fs::fstatvfs(&folder).ok()?);
    let is_own = Some(inside) != device(&Path::new("/").join(mount));
    is_own.then_some((inside, (usage.f_blocks - usage.f_bfree) * usage.f_frsize))
}

fn device(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|found| found.dev())
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The bytes on three lines of `file`, such as `RssAnon:  1024 kB`.
fn memory(file: &Path, keys: [&str; 3]) -> Option<[u64; 3]> {
    // A process chooses its own name, which is in `status` and need not be UTF-8.
    let bytes = fs::read(file).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let value =
        |key| text.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok());
    Some(keys.map(|key| value(key).unwrap_or(0_u64) << 10))
}
