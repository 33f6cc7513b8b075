//! Takes keys out of what a host sends back. Each of a key's bytes becomes a `*`, so every length still holds.

use std::mem;

use futures_util::{Stream, StreamExt, stream};
use hyper::body::Bytes;
use hyper::header::{HeaderMap, HeaderValue};
use memchr::memmem;

pub(super) struct Scrubber {
    /// None is empty.
    keys: Vec<String>,
    /// The end of the body so far, if it may be the start of a key. It is as the host sent it.
    held: Vec<u8>,
    /// How many bytes at the start of `held` are the end of a key whose start has been passed on.
    covered: usize,
}

impl Scrubber {
    pub(super) fn new(keys: Vec<String>) -> Self {
        Self { keys, held: Vec::new(), covered: 0 }
    }

    pub(super) fn bytes(&self, bytes: &[u8]) -> Vec<u8> {
        let mut clean = bytes.to_vec();
        self.places(bytes).for_each(|(start, end)| clean[start..end].fill(b'*'));
        clean
    }

    pub(super) fn headers(&self, headers: &HeaderMap) -> HeaderMap {
        // A header's name is in lower case by now.
        let is_key = |name: &str| self.keys.iter().any(|key| name.contains(&key.to_ascii_lowercase()));
        let kept = headers.iter().filter(|(name, _)| !is_key(name.as_str()));
        kept.filter_map(|(name, value)| {
            Some((name.clone(), HeaderValue::from_bytes(&self.bytes(value.as_bytes())).ok()?))
        })
        .collect()
    }

    /// Passes each chunk on as it comes, but for an end that the next chunk could make a key of.
    pub(super) fn body<E>(
        mut self,
        chunks: impl Stream<Item = Result<Bytes, E>>,
    ) -> impl Stream<Item = Result<Bytes, E>> {
        chunks.map(Some).chain(stream::iter([None])).map(move |chunk| match chunk {
            Some(chunk) if self.keys.is_empty() => chunk,
            Some(chunk) => chunk.map(|chunk| self.pass(&chunk, false)),
            None => Ok(self.pass(&[], true)),
        })
    }

    fn pass(&mut self, chunk: &[u8], is_last: bool) -> Bytes {
        let mut bytes = mem::take(&mut self.held);
        bytes.extend_from_slice(chunk);
        let cut = if is_last { bytes.len() } else { self.undecided(&bytes) };
        self.held = bytes[cut..].to_vec();

        let places: Vec<_> =
            self.places(&bytes).chain([(0, self.covered)]).filter(|&(start, _)| start <= cut).collect();
        self.covered = places.iter().map(|(_, end)| end.saturating_sub(cut)).max().unwrap_or(0);
        for (start, end) in places {
            bytes[start..end].fill(b'*');
        }
        bytes.truncate(cut);
        bytes.into()
    }

    /// Where the longest end of `bytes` starts that more bytes could make a key of.
    fn undecided(&self, bytes: &[u8]) -> usize {
        let start_of = |key: &String| {
            let earliest = bytes.len().saturating_sub(key.len() - 1);
            (earliest..bytes.len()).find(|&start| key.as_bytes().starts_with(&bytes[start..]))
        };
        self.keys.iter().filter_map(start_of).min().unwrap_or(bytes.len())
    }

    /// The start and the end of each key in `bytes`.
    fn places(&self, bytes: &[u8]) -> impl Iterator<Item = (usize, usize)> {
        self.keys
            .iter()
            .flat_map(move |key| memmem::find_iter(bytes, key).map(|start| (start, start + key.len())))
    }
}

#[cfg(test)]
mod tests {
    use super::Scrubber;

    #[test]
    fn a_body_is_scrubbed_alike_wherever_it_is_cut() {
        // One key starts another, and one ends as another starts.
        let keys = ["key", "key-long", "one-k"].map(str::to_owned);
        let body = b"kkey key-long key-lo one-k one-key ke";
        for size in 1..=body.len() {
            let mut scrubber = Scrubber::new(keys.to_vec());
            let mut passed: Vec<u8> =
                body.chunks(size).flat_map(|chunk| scrubber.pass(chunk, false)).collect();
            passed.extend(scrubber.pass(&[], true));
            assert_eq!(String::from_utf8(passed).unwrap(), "k*** ******** ***-lo ***** ******* ke", "{size}");
        }
    }
}
