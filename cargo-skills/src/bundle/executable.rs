//! How a bundle holds its skills: this program, then their pack, then a trailer with its length and checksum.
//!
//! Only the program that wrote a pack ever reads it, so the format needs no version. Later releases know an earlier
//! bundle by its trailer, which must therefore stay as it is.

use std::fs::File;
use std::hint::black_box;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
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

/// The running program, as a bundle starts with it.
pub(super) fn program() -> Result<Vec<u8>> {
    let mut program =
        std::env::current_exe().and_then(std::fs::read).context("cannot read this program to copy it")?;
    if SETS_MARKER {
        // `black_box` keeps the compiler from making a second copy, or from assuming the value.
        let places: Vec<usize> = memmem::find_iter(&program, black_box(&MARKER)).collect();
        let [start] = places[..] else {
            anyhow::bail!("this program cannot be copied: it has been compressed or changed")
        };
        program[start + MARKER.len() - 1] = 1;
    }
    Ok(program)
}

/// Writes a bundle of `program` and the pack that `write_pack` gives, which is never in memory as a whole.
pub(super) fn write(
    file: &mut File,
    program: Vec<u8>,
    write_pack: impl FnOnce(&mut Summing<BufWriter<&mut File>>) -> io::Result<()>,
) -> io::Result<()> {
    file.write_all(&program)?;
    drop(program);
    let mut pack = Summing::new(BufWriter::new(file));
    write_pack(&mut pack)?;
    let Summing { mut to, length, checksum } = pack;
    to.write_all(&[&length.to_le_bytes()[..], &checksum.finalize().to_le_bytes(), &MAGIC].concat())?;
    to.flush()
}

/// Takes the length and the checksum of what is written through it.
pub(super) struct Summing<W> {
    to: W,
    length: u64,
    checksum: crc32fast::Hasher,
}

impl<W> Summing<W> {
    fn new(to: W) -> Self {
        Self { to, length: 0, checksum: crc32fast::Hasher::new() }
    }
}

impl<W: Write> Write for Summing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.to.write(bytes)?;
        self.checksum.update(&bytes[..count]);
        self.length += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.to.flush()
    }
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
    (is_marked || found.is_ok()).then(|| {
        found.and_then(|((length, checksum), file)| {
            Ok((read_pack(file, length, checksum, Vec::new())?, checksum))
        })
    })
}

/// Whether `path` is a bundle. The checksum must hold too, since a text could end as the trailer does.
pub(super) fn is_bundle(path: &Path) -> bool {
    let check = || {
        let mut file = File::open(path)?;
        let (length, checksum) = trailer(&mut file)?;
        read_pack(file, length, checksum, io::sink())
    };
    // Opening a FIFO would wait for a writer.
    path.is_file() && check().is_ok()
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

/// Copies the pack `to` somewhere, and checks it on the way.
fn read_pack<W: Write>(mut file: File, length: u64, checksum: u32, to: W) -> Result<W> {
    const CHANGED: &str = "its skills do not match their checksum";

    let start = (file.metadata()?.len() - TRAILER_BYTES as u64).checked_sub(length).context(CHANGED)?;
    let mut pack = Summing::new(to);
    file.seek(SeekFrom::Start(start))?;
    io::copy(&mut file.take(length), &mut pack)?;
    ensure!(pack.checksum.finalize() == checksum, CHANGED);
    Ok(pack.to)
}
