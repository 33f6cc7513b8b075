//! The compressed list that the index is made of.

use std::iter;

/// A key and a value, each below 2^30.
pub(super) type Posting = [u32; 2];

/// Postings in ascending order of their keys.
///
/// A key is stored as its distance from the one before. A number takes one to four bytes, and its two lowest bits
/// say how many. Unlike LEB128, that is written and read without a branch, which would be mispredicted often.
#[derive(Default)]
pub(super) struct Postings {
    bytes: Vec<u8>,
    last_key: u32,
}

impl Postings {
    /// Appends `postings`. `buffer` is scratch space, with room for them uncompressed.
    ///
    /// If the list must grow, `growth` gives its capacity for its new length.
    pub(super) fn extend(
        &mut self,
        postings: &[Posting],
        buffer: &mut [u8],
        growth: impl Fn(usize) -> usize,
    ) {
        let mut length = 0;
        for &[key, value] in postings {
            length += write(key - self.last_key, &mut buffer[length..]);
            length += write(value, &mut buffer[length..]);
            self.last_key = key;
        }
        if self.bytes.capacity() - self.bytes.len() < length {
            self.bytes.reserve_exact(growth(self.bytes.len() + length) - self.bytes.len());
        }
        self.bytes.extend_from_slice(&buffer[..length]);
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.bytes.shrink_to_fit();
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Posting> {
        let (mut rest, mut key) = (&self.bytes[..], 0);
        iter::from_fn(move || {
            key += read(&mut rest)?;
            Some([key, read(&mut rest)?])
        })
    }
}

/// Writes four bytes, and says how many of them count.
fn write(number: u32, buffer: &mut [u8]) -> usize {
    let extra_bytes = (number << 2 | 1).ilog2() / 8;
    buffer[..4].copy_from_slice(&(number << 2 | extra_bytes).to_le_bytes());
    1 + extra_bytes as usize
}

fn read(bytes: &mut &[u8]) -> Option<u32> {
    let extra_bytes = usize::from(bytes.first()? & 3);
    let padded = || std::array::from_fn(|at| bytes.get(at).copied().unwrap_or_default());
    let word = u32::from_le_bytes(bytes.first_chunk().copied().unwrap_or_else(padded));
    *bytes = &bytes[1 + extra_bytes..];
    Some((word & u32::MAX >> (8 * (3 - extra_bytes))) >> 2)
}
