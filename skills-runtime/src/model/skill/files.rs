//! The resources of one skill.

use std::ops::{Deref, Range};
use std::ptr;

use crate::Resource;
use crate::model::embedded::Embedded;
use crate::model::shared::Shared;

/// Sorted by path.
#[derive(Clone)]
pub(crate) enum Files {
    Own(Shared<[Resource]>),
    /// A skill's share of the files that the macro embedded.
    Embedded(&'static Embedded, Range<usize>),
}

impl Deref for Files {
    type Target = [Resource];

    fn deref(&self) -> &[Resource] {
        match self {
            Self::Own(files) => files,
            Self::Embedded(all, share) => &all.resources()[share.clone()],
        }
    }
}

impl FromIterator<Resource> for Files {
    fn from_iter<I: IntoIterator<Item = Resource>>(files: I) -> Self {
        Self::Own(Shared::Counted(files.into_iter().collect()))
    }
}

impl Default for Files {
    fn default() -> Self {
        Self::Own(Shared::Static(&[]))
    }
}

impl PartialEq for Files {
    fn eq(&self, other: &Self) -> bool {
        // Clones of one skill are compared often, and can have many files.
        ptr::eq(&raw const **self, &raw const **other) || **self == **other
    }
}
