//! How a bundle holds its skills: this program, then their pack, then a trailer with its length and checksum.
//!
//! Only the program that wrote a pack ever reads it, so the format needs no version. Later releases know an earlier
//! bundle by its trailer, which must therefore stay as it is.

use std::fs::File;
use std::hint::black_box;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use memchr::memmem;

const MAGIC: [u8; 8] = *b"skills!\n";

/// The length, the CRC-32 and the magic.
const TRAILER_BYTES: usize = 8 + 4 + MAGIC.len();

/// A bundle has its last byte set, so that one which has lost its end still knows what it is.
static MARKER: [u8; 32] = *b"\x9c\x41cargo-skills is a bundle\xe7\x05\xb3: \0";

/// macOS does not run a program whose signed pages were changed. There, only the trailer marks a bundle.
const SETS_MARKER: bool = !cfg!(target_os = "macos");

/// Appends `pack` to `program`, which is the running one.
pub(super) fn with_pack(mut program: Vec<u8>, pack: &[u8]) -> Result<Vec<u8>> {
    if SETS_MARKER {
        // `black_box` keeps the compiler from making a second copy, or from assuming the value.
        let places: Vec<usize> = memmem::find_iter(&program, black_box(&MARKER)).collect();
        let [start] = places[..] else {
            anyhow::bail!("this program cannot be copied: it has been compressed or changed")
        };
        program[start + MARKER.len() - 1] = 1;
    }
    for part in [pack, &(pack.len() as u64).to_le_bytes(), &crc32fast::hash(pack).to_le_bytes(), &MAGIC] {
        program.extend_from_slice(part);
    }
    Ok(program)
}

/// The running program's pack and its checksum. `None` if it is no bundle.
pub(super) fn own_pack() -> Option<Result<(Vec<u8>, u32)>> {
    let is_marked = black_box(&MARKER)[MARKER.len() - 1] == 1;
    if SETS_MARKER && !is_marked {
        return None;
    }
    let found = std::env::current_exe()
        .and_then(File::open)
        .context("it cannot be read")
        .and_then(|mut file| Ok((trailer(&mut file)?, file)));
    (is_marked || found.is_ok())
        .then(|| found.and_then(|((length, checksum), file)| Ok((pack(file, length, checksum)?, checksum))))
}

/// Whether `path` is a bundle. The checksum must hold too, since a text could end as the trailer does.
pub(super) fn is_bundle(path: &Path) -> bool {
    let read_pack = || {
        let mut file = File::open(path)?;
        let (length, checksum) = trailer(&mut file)?;
        pack(file, length, checksum)
    };
    // Opening a FIFO would wait for a writer.
    path.is_file() && read_pack().is_ok()
}

/// The pack's length and checksum.
fn trailer(file: &mut File) -> Result<(u64, u32)> {
    let (mut length, mut checksum, mut magic) = ([0; 8], [0; 4], [0; MAGIC.len()]);
    let start = file.metadata()?.len().saturating_sub(TRAILER_BYTES as u64);
    file.seek(SeekFrom::Start(start))?;
    [&mut length[..], &mut checksum, &mut magic].into_iter().try_for_each(|part| file.read_exact(part))?;
    ensure!(magic == MAGIC, "its end is missing, as after a broken download or `strip`");
    Ok((u64::from_le_bytes(length), u32::from_le_bytes(checksum)))
}

fn pack(mut file: File, length: u64, checksum: u32) -> Result<Vec<u8>> {
    const CHANGED: &str = "its skills do not match their checksum";

    let start = (file.metadata()?.len() - TRAILER_BYTES as u64).checked_sub(length).context(CHANGED)?;
    let mut pack = vec![0; length.try_into()?];
    file.seek(SeekFrom::Start(start))?;
    file.read_exact(&mut pack)?;
    ensure!(crc32fast::hash(&pack) == checksum, CHANGED);
    Ok(pack)
}
