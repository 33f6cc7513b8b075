//! Reads a page of the manual as the steps that its reader takes.
//!
//! | A code block | Is |
//! |---|---|
//! | After a line with only `` `path`: `` | A file to write |
//! | Marked `sh` | Commands that must succeed |
//! | Marked `console` | Commands after `$ `, each followed by all that it prints. There `…` stands for any text |
//! | In any other language but `text` | An excerpt, which is passed over |

pub(super) struct Step {
    pub(super) script: String,
    /// The script's stdout and stderr, if the page shows them.
    pub(super) shown: Option<String>,
}

/// The part of `page` from this heading of the second level to the next.
pub(super) fn section<'a>(page: &'a str, heading: &str) -> &'a str {
    let (_, rest) = page.split_once(&format!("\n## {heading}\n")).expect("no such heading");
    rest.split_once("\n## ").map_or(rest, |(section, _)| section)
}

pub(super) fn steps(page: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    let parts: Vec<&str> = page.split("\n```").collect();
    for [prose, block] in parts.as_chunks().0 {
        let (language, code) = block.split_once('\n').unwrap();
        let last_line = prose.lines().last().unwrap_or_default();
        let file = last_line.strip_prefix('`').and_then(|line| line.strip_suffix("`:"));
        match (file.filter(|file| !file.contains(' ')), language) {
            (Some(file), _) => {
                let script = format!("mkdir -p $(dirname {file})\ncat >{file} <<'END'\n{code}\nEND");
                steps.push(Step { script, shown: None });
            }
            (None, "sh") => steps.push(Step { script: code.to_owned(), shown: None }),
            (None, "console") => {
                for exchange in code.strip_prefix("$ ").expect("no prompt").split("\n$ ") {
                    let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
                    steps.push(Step { script: command.to_owned(), shown: Some(shown.to_owned()) });
                }
            }
            (None, "text") => panic!("output without its command cannot be checked: {code}"),
            (None, _) => {}
        }
    }
    assert!(!steps.is_empty(), "there is nothing to follow");
    steps
}

/// Whether `printed` is the text that is `shown`, in which each `…` stands for any text.
pub(super) fn matches(shown: &str, printed: &str) -> bool {
    let Some((start, rest)) = shown.split_once('…') else { return shown == printed };
    printed.strip_prefix(start).is_some_and(|printed| {
        (0..=printed.len()).filter_map(|skipped| printed.get(skipped..)).any(|end| matches(rest, end))
    })
}

#[test]
fn only_an_ellipsis_matches_other_text() {
    assert!(matches("at …: 1 skill\n…", "at 9d2f1ae: 1 skill\nmore\nlines"));
    for printed in ["at x: 2 skills", "at x: 1 skill, and more", "not at x: 1 skill"] {
        assert!(!matches("at …: 1 skill", printed), "{printed}");
    }
}
