//! Reads from `/proc` what a call's processes use. Any of them may end meanwhile, and then counts for nothing.

use std::array;
use std::collections::HashSet;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// A browser or a Java program has dozens of threads, so threads have a limit that is this many times higher.
const THREADS_PER_PROCESS: usize = 8;

/// Where an isolated program has file systems of its own that are held in memory. The first has `/dev/shm`.
const MEMORY_MOUNTS: [&str; 2] = ["dev", "var/tmp"];

pub(super) struct Processes(Vec<Process>);

struct Process {
    /// Its folder in `/proc`.
    folder: PathBuf,
    /// False between a `vfork` and its `exec`, when it runs in its parent's memory and `/proc` shows that as its own.
    has_own_memory: bool,
}

/// The bytes of a process that are anonymous, swapped out and shared.
type Memory = [u64; 3];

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
        let (mut found, mut pending, mut threads) = (Vec::new(), vec![(leader, true)], 0);
        // A child is listed twice if the thread that made it ends meanwhile.
        let mut seen = HashSet::new();
        while let Some((id, has_own_memory)) = pending.pop() {
            // A process's own folder shows nothing once its first thread has ended, but that of a live thread does.
            let mut newest = None;
            for thread in entries(Path::new(&format!("/proc/{id}/task"))) {
                let children = fs::read_to_string(thread.join("children")).unwrap_or_default();
                let children =
                    children.split_whitespace().flat_map(str::parse).filter(|&child| seen.insert(child));
                pending.extend(children.map(|child| (child, !shares_memory(&thread, child))));
                threads += 1;
                newest = Some(thread);
            }
            found.extend(newest.map(|folder| Process { folder, has_own_memory }));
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
        let is_over = |readings: Vec<Memory>| {
            let private: u64 = readings.iter().map(|[anonymous, swapped, _]| anonymous + swapped).sum();
            // Shared memory is mostly those same files, mapped.
            private + files.max(readings.iter().map(|[.., shared]| shared).sum()) > limit
        };
        let owners = || self.0.iter().filter(|process| process.has_own_memory);
        if !is_over(owners().map(Process::resident).collect()) {
            return false;
        }
        let shares: Vec<Memory> = owners().map(Process::proportional).collect();
        // One that has ended since it was read has left its share to the others, so it must no longer count.
        let capped = |(share, now): (Memory, Memory)| array::from_fn(|kind| share[kind].min(now[kind]));
        is_over(shares.into_iter().zip(owners().map(Process::resident)).map(capped).collect())
    }

    /// Finds the files in the call's own mounts, and those that are open but have no name.
    pub(super) fn unlisted_files(&self, workspace: &Path) -> UnlistedFiles {
        let (mut files, mut mounts, mut seen) = (UnlistedFiles::default(), Vec::new(), HashSet::new());
        if let Some(process) = self.0.first() {
            for (device, used) in MEMORY_MOUNTS.iter().filter_map(|mount| own_mount(&process.folder, mount)) {
                files.in_memory += used;
                mounts.push(device);
            }
        }
        let disk = device(workspace);
        for descriptor in self.0.iter().flat_map(|process| entries(&process.folder.join("fd"))) {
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

impl Process {
    /// It is quick to read, but counts a page once for each process that shares it.
    fn resident(&self) -> Memory {
        memory(&self.folder.join("status"), ["RssAnon:", "VmSwap:", "RssShmem:"]).unwrap_or_default()
    }

    /// Divides each page among the processes that share it.
    fn proportional(&self) -> Memory {
        memory(&self.folder.join("smaps_rollup"), ["Pss_Anon:", "SwapPss:", "Pss_Shmem:"])
            .unwrap_or_else(|| self.resident())
    }
}

/// Whether `child` runs in the memory of the thread whose folder is `thread`. False if the kernel does not tell.
#[expect(unsafe_code, reason = "no crate wraps this call")]
fn shares_memory(thread: &Path, child: u32) -> bool {
    const KCMP_VM: libc::c_int = 1;
    let parent = thread.file_name().and_then(|id| id.to_str()?.parse::<u32>().ok());
    // SAFETY: the call takes no pointers, and changes nothing.
    parent.is_some_and(|parent| unsafe { libc::syscall(libc::SYS_kcmp, parent, child, KCMP_VM, 0, 0) } == 0)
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
fn memory(file: &Path, keys: [&str; 3]) -> Option<Memory> {
    // A process chooses its own name, which is in `status` and need not be UTF-8.
    let bytes = fs::read(file).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let value =
        |key| text.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok());
    Some(keys.map(|key| value(key).unwrap_or(0_u64) << 10))
}
