//! The compressed list that the index is made of.

use std::iter;

/// A key and a value.
pub(super) type Posting = [u32; 2];

/// Postings in ascending order of their keys, in less than half the memory of a plain list.
///
/// A key is stored as its distance from the one before, and each number in as few bytes as LEB128 needs.
#[derive(Default)]
pub(super) struct Postings {
    bytes: Vec<u8>,
    last_key: u32,
}

impl Postings {
    pub(super) fn push(&mut self, [key, value]: Posting) {
        for number in [key - self.last_key, value] {
            leb128::write::unsigned(&mut self.bytes, number.into()).expect("writing to a vector cannot fail");
        }
        self.last_key = key;
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.bytes.shrink_to_fit();
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Posting> {
        let (mut rest, mut key) = (self.bytes.as_slice(), 0);
        let mut next_number = move || u32::try_from(leb128::read::unsigned(&mut rest).ok()?).ok();
        iter::from_fn(move || {
            key += next_number()?;
            Some([key, next_number()?])
        })
    }
}
