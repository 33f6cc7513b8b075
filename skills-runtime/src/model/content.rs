//! The bytes of a file, which a pack may hold compressed.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use skills_format::pack::{self, PackedFile};

use super::shared::Shared;

#[derive(Clone)]
pub(crate) enum Content {
    Plain(Shared<[u8]>),
    /// Unpacked when it is first read, and then kept, since callers borrow it.
    Compressed(Arc<Compressed>),
}

pub(crate) struct Compressed {
    stored: &'static [u8],
    size: usize,
    unpacked: OnceLock<Vec<u8>>,
}

impl Content {
    pub(crate) fn new(bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::Plain(Shared::new(bytes))
    }

    /// The length, which takes no unpacking.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Plain(bytes) => bytes.len(),
            Self::Compressed(file) => file.size,
        }
    }
}

impl From<PackedFile<'static>> for Content {
    fn from(PackedFile { stored, unpacked_size }: PackedFile<'static>) -> Self {
        match unpacked_size {
            None => Self::Plain(Shared::Static(stored)),
            Some(size) => Self::Compressed(Arc::new(Compressed { stored, size, unpacked: OnceLock::new() })),
        }
    }
}

impl Deref for Content {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Plain(bytes) => bytes,
            Self::Compressed(file) => file.unpacked.get_or_init(|| {
                pack::unpack(file.stored, file.size).expect("the macro embeds only a valid pack")
            }),
        }
    }
}

impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        // Clones of one skill are compared often, and that should neither unpack nor read them.
        match (self, other) {
            (Self::Compressed(ours), Self::Compressed(theirs)) if Arc::ptr_eq(ours, theirs) => true,
            (Self::Plain(ours), Self::Plain(theirs)) => ours == theirs,
            _ => **self == **other,
        }
    }
}

impl Eq for Content {}
