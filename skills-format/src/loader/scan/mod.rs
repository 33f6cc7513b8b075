//! Finds the skill folders of a tree and their files, and takes a [`Note`] of whatever is odd on the way.

mod discover;
mod files;
pub(crate) mod git;
mod resource;
mod walk;

use std::io;
use std::string::FromUtf8Error;

pub(crate) use self::discover::{Content, Discovery, PlainFolder, SkillFolder, discover};
pub(crate) use self::files::{File, list_files, read_skill_file};
pub(crate) use self::resource::{Resource, is_lfs_pointer};
#[cfg(feature = "manifest")]
pub(crate) use self::walk::entries;
pub(crate) use self::walk::{Child, Walker};

/// Notes in the order in which they were taken, each with the path that it is about.
pub(crate) type Notes = Vec<(String, Note)>;

/// Something that the scan met at a path. Whether it is a problem is for the rules to say.
#[derive(Debug)]
pub(crate) enum Note {
    /// The paths of those entries of this folder that are part of a skill, or lead to one.
    Entries(Vec<String>),
    /// The root or the manifest does not exist.
    Missing,
    RootIsNoFolder,
    /// The tree failed to list or to read it.
    Refused(io::Error),
    /// It is a FIFO, a socket or a device.
    SpecialFile,
    SkillFileIsFolder,
    /// The file no longer has the size that was checked.
    Changed,
    NameNotUtf8,
    SkillFileNotUtf8(FromUtf8Error),
    /// A symbolic link that the tree failed to follow.
    DeadLink(io::Error),
    /// A symbolic link to a folder that holds it.
    LoopingLink,
    /// A symbolic link out of the tree. `is_skill` says that it stands for a skill's whole folder.
    LinkOut {
        is_skill: bool,
    },
    DeepFolder,
    /// A `SKILL.md` of this size, which is over the limit.
    LargeSkillFile(u64),
    /// Another file of this size, which is over the limit.
    LargeResource(u64),
    TooManyFiles,
    TooManyLinkedFolders,
}

impl Note {
    fn entries<'a>(children: impl IntoIterator<Item = &'a Child>) -> Self {
        Self::Entries(children.into_iter().map(|child| child.path.clone()).collect())
    }
}
