//! What a program wrote, and how much of it a model is shown.

use std::collections::VecDeque;
use std::sync::Mutex;

use super::limits::Exceeded;
use crate::lock::lock;

/// How many bytes of a program's stdout and stderr together an answer holds.
#[derive(Debug, Clone, Copy)]
pub(super) struct OutputLimit(pub(super) usize);

impl OutputLimit {
    /// How much to keep of a stream's start, and of its end. One byte more than is shown tells that there was more.
    pub(super) fn kept(self) -> usize {
        self.0.saturating_add(1)
    }

    /// How many bytes of one stream are shown: half of the limit, and whatever the other stream does not use.
    fn share(self, other_length: usize) -> usize {
        self.0 - other_length.min(self.0 / 2)
    }
}

/// How a program ended, and what it wrote.
#[derive(Debug, Clone)]
pub struct ProcessOutput {
    pub(super) exit_code: i32,
    pub(super) streams: Streams,
    pub(super) program: Option<String>,
    /// The limit that ended the program, or that it failed under.
    pub(super) exceeded: Option<Exceeded>,
}

impl ProcessOutput {
    /// The outcome of a program. If a signal ended it, `exit_code` is 128 plus the signal's number, as in a shell.
    pub fn new(exit_code: i32, stdout: impl Into<Vec<u8>>, stderr: impl Into<Vec<u8>>) -> Self {
        let streams = Streams([stdout.into(), stderr.into()].map(|start| Stream { start, end: None }));
        Self { exit_code, streams, program: None, exceeded: None }
    }

    /// Adds the end of each stream, so that the answer to a long output shows both its start and its end.
    ///
    /// Pass the last [`output_limit`](crate::Invocation::output_limit) bytes of what was not given to `new`.
    #[must_use]
    pub fn with_ends(mut self, stdout: impl Into<Vec<u8>>, stderr: impl Into<Vec<u8>>) -> Self {
        for (stream, end) in self.streams.0.iter_mut().zip([stdout.into(), stderr.into()]) {
            stream.end = Some(end.into());
        }
        self
    }

    /// Says which file ran, for the answer of a script that failed.
    #[must_use]
    pub fn with_program(self, path: impl Into<String>) -> Self {
        Self { program: Some(path.into()), ..self }
    }
}

/// Stdout and stderr.
#[derive(Debug, Clone, Default)]
pub(super) struct Streams([Stream; 2]);

#[derive(Debug, Clone, Default)]
struct Stream {
    start: Vec<u8>,
    /// The last of what followed `start`. `None` if that was discarded.
    end: Option<VecDeque<u8>>,
}

impl Streams {
    /// A section for each stream that is not empty.
    pub(super) fn sections(&self, limit: OutputLimit) -> Vec<String> {
        let [out, err] = self.texts();
        let shares = [limit.share(err.len()), limit.share(out.len())];
        let mut sections = Vec::new();
        for (index, (name, text)) in [("stdout", out), ("stderr", err)].into_iter().enumerate() {
            let (stream, share) = (&self.0[index], shares[index]);
            let start = |bytes| &text[..text.floor_char_boundary(bytes)];
            let shown = if text.is_empty() {
                continue;
            } else if text.len() <= share {
                text
            } else if stream.end.is_none() && stream.start.len() == limit.kept() {
                format!("{}\n[{name} was truncated after {share} bytes.]", start(share))
            } else {
                let end = &text[text.ceil_char_boundary(text.len() - share / 2)..];
                format!("{}\n[{name} was truncated here; its end follows.]\n{end}", start(share / 2))
            };
            sections.push(format!("{name}:\n{}", shown.strip_suffix('\n').unwrap_or(&shown)));
        }
        sections
    }

    /// All that was kept of each stream.
    pub(super) fn texts(&self) -> [String; 2] {
        self.0.each_ref().map(|Stream { start, end }| {
            let bytes: Vec<u8> = start.iter().chain(end.iter().flatten()).copied().collect();
            String::from_utf8_lossy(&bytes).into_owned()
        })
    }
}

/// Collects output as it comes. It outlives the program's future, so a call that times out still has it.
#[derive(Debug, Default)]
pub(super) struct Capture(Mutex<Streams>);

impl Capture {
    /// Adds `bytes` to stdout (0) or stderr (1), of which it keeps the first and the last `kept`.
    pub(super) fn push(&self, index: usize, bytes: &[u8], kept: usize) {
        let stream = &mut lock(&self.0).0[index];
        let (start, rest) = bytes.split_at(bytes.len().min(kept - stream.start.len()));
        stream.start.extend(start);
        let end = stream.end.get_or_insert_default();
        end.extend(rest);
        end.drain(..end.len().saturating_sub(kept));
    }

    pub(super) fn streams(&self) -> Streams {
        lock(&self.0).clone()
    }
}
