//! What the fuzz targets share.

use skills_format::{CheckedSkill, Level, MemoryTree, Options, Report, check};

/// Checks the skill `a`, which has this `SKILL.md` and a few files, beside the skill `b`.
pub fn read(source: impl AsRef<[u8]>) -> Report {
    let mut tree = MemoryTree::new("skills");
    tree.insert("a/SKILL.md", source.as_ref(), false);
    for file in ["a/x.md", "a/é.md", "a/x y.md", "a/d/y.md", "b/SKILL.md", "b/z.md"] {
        tree.insert(file, &[], false);
    }
    let warn = |rule: &str| (Level::Warn, rule.to_owned());
    let options = Options {
        levels: ["non-portable-field", "unknown-tool", "unknown-guardrail"].map(warn).into(),
        tools: Some(vec!["Read".to_owned(), "Bash".to_owned()]),
        guardrails: Some(vec!["audit".to_owned()]),
        only: Some("a".to_owned()),
        ..Options::default()
    };
    check(&tree, &options)
}

/// A `SKILL.md` for `a` with these further lines of frontmatter, and this body.
pub fn source(fields: &str, body: &str) -> String {
    format!("---\nname: a\ndescription: b\n{fields}\n---\n{body}")
}

/// The instructions, as the runtime gives them.
pub fn instructions(skill: &CheckedSkill) -> &str {
    skill.fields.instructions.as_deref().unwrap_or(&skill.source[skill.body.clone()])
}

/// `text` as an editor on Windows may save it, unless it already has a CR.
pub fn saved_on_windows(text: &str) -> Option<String> {
    (!text.contains('\r')).then(|| format!("\u{feff}{}", text.replace('\n', "\r\n")))
}

/// Each diagnostic must point into `text`, and be safe to print.
pub fn assert_well_placed(report: &Report, text: &str) {
    for diagnostic in &report.diagnostics {
        let shown = diagnostic.to_string();
        assert!(!shown.contains(|c| c != '\n' && skills_format::is_unprintable(c)), "{shown:?}");
        let Some((number, column)) = diagnostic.line().zip(diagnostic.column()) else { continue };
        let line = text.split('\n').nth(number - 1).expect("the line is in the file");
        assert!((1..=line.chars().count() + 1).contains(&column), "{shown}");
        assert!(line.contains(diagnostic.excerpt().unwrap()), "{shown}");
        assert!(shown.contains(&format!("SKILL.md:{number}:{column}\n")), "{number}:{column} in {shown}");
    }
}
