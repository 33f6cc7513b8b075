//! Fixtures that several modules share.

use fastrand::Rng;
use skills_runtime::{Skill, SkillBuilder, SkillSet, skills};

pub(crate) static LIBRARY: SkillSet = skills!("trees/library");

pub(crate) fn skill(name: &str) -> SkillBuilder {
    Skill::builder(name, format!("About {name}.")).instructions(format!("Rules of {name}."))
}

pub(crate) fn set_of(skills: impl IntoIterator<Item = SkillBuilder>) -> SkillSet {
    SkillSet::new(skills.into_iter().map(|skill| skill.build().unwrap())).unwrap()
}

/// Runs `check` with each of `cases` fixed seeds, and names the one that fails.
pub(crate) fn for_each_seed(cases: u64, mut check: impl FnMut(&mut Rng)) {
    for seed in 0..cases {
        println!("seed {seed}");
        check(&mut Rng::with_seed(seed));
    }
}

/// Text that is not blank, made of what tends to break out of YAML, markup and paths.
pub(crate) fn awkward_text(rng: &mut Rng) -> String {
    const PIECES: [&str; 26] = [
        "</skill>",
        "</available_skills>",
        "<skill name=\"x\">",
        "&lt;",
        "\n",
        "\r\n",
        "\n---\n",
        "\t",
        "\0",
        "\"",
        "'",
        "\\",
        ": ",
        " #",
        ", ",
        "..",
        "/",
        "{baseDir}",
        "é",
        "e\u{301}",
        "日本",
        "\u{202e}",
        "\u{2028}",
        "\u{feff}",
        "1.10",
        "word",
    ];
    let middle: String = (0..rng.usize(..12)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect();
    format!("a{middle}")
}
