//! A small tree whose skills refer to each other, and seeded edits to it.

use std::fs::{self, File};

use fastrand::Rng;

use crate::package::Package;
use crate::trees::Case;

/// Each file that an edit can change, and the contents that it can have. `None` is no file. The first is sound.
const FILES: [(&str, &[Option<&str>]); 6] = [
    (
        "a/SKILL.md",
        &[
            Some("---\nname: a\ndescription: One.\n---\n[x](x.txt)"),
            Some("---\nname: a\ndescription: Two.\n---\n[x](x.txt)"),
            Some("---\nname: a\ndescription: One.\n---\n[y](../b/deep/y.txt), `../c/SKILL.md`"),
        ],
    ),
    ("a/x.txt", &[Some("plain text"), Some("other text"), Some("\u{e0049}hidden"), None]),
    (
        "b/SKILL.md",
        &[Some("---\nname: b\ndescription: Two.\n---\n"), Some("---\nname: a\ndescription: Two.\n---\n")],
    ),
    ("b/deep/y.txt", &[Some("y"), Some("#!/bin/sh\r\n"), None, None]),
    ("b/deep/.env", &[None, None, Some("KEY=1")]),
    ("c/SKILL.md", &[None, Some("---\nname: c\ndescription: One.\n---\n[y](../b/deep/y.txt)")]),
];

pub(crate) fn first_state(package: &Package, tree: String) -> Case {
    for (file, contents) in FILES {
        set(package, &format!("{tree}/{file}"), contents[0]);
    }
    Case { tree, options: vec![("warn", "duplicate-description")] }
}

/// Changes two files of `tree`. A file keeps its time of modification, as after `cp -p`, and often its size.
pub(crate) fn make_one(package: &Package, tree: &str, rng: &mut Rng) {
    for _ in 0..2 {
        let (file, contents) = FILES[rng.usize(..FILES.len())];
        set(package, &format!("{tree}/{file}"), contents[rng.usize(..contents.len())]);
    }
    // Cargo itself goes by those times.
    package.write(&format!("{tree}/README.md"), "");
}

fn set(package: &Package, file: &str, content: Option<&str>) {
    let path = package.join(file);
    let modified = path.metadata().and_then(|metadata| metadata.modified());
    match (content, modified) {
        (Some(content), Ok(time)) => {
            package.write(file, content);
            File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
        }
        (Some(content), Err(_)) => package.write(file, content),
        (None, Ok(_)) => fs::remove_file(path).unwrap(),
        (None, Err(_)) => {}
    }
}
