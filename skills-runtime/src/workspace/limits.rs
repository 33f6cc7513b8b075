//! How much of the machine a sandboxed call may use, and what its answer says when it has used more.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Limits {
    /// Bytes, for one call.
    pub(super) memory: u64,
    /// For one call.
    pub(super) processes: usize,
    /// Bytes, for one workspace.
    pub(super) disk: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { memory: 2 << 30, processes: 512, disk: 1 << 30 }
    }
}

/// A limit that has been passed, with its value.
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only a sandbox counts processes"))]
pub(super) enum Exceeded {
    #[error("it went over the memory limit of {}", size(*.0))]
    Memory(u64),
    #[error("it went over the limit of {0} processes")]
    Processes(usize),
    #[error("the workspace is at its disk limit of {}; delete files to make room", size(*.0))]
    Disk(u64),
}

/// In the largest unit that gives a whole number.
fn size(bytes: u64) -> String {
    let unit =
        [(30, "GiB"), (20, "MiB"), (10, "KiB")].into_iter().find(|(bits, _)| bytes.trailing_zeros() >= *bits);
    let (bits, name) = unit.unwrap_or((0, "bytes"));
    format!("{} {name}", bytes >> bits)
}
