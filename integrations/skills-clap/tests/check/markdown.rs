//! Which parts of a Markdown file are read.

use crate::support::assert_findings;

#[test]
fn shell_fences_and_no_others() {
    for language in ["sh", "bash", "Bash title=\"x\"", "zsh", "shell", "sh,ignore"] {
        assert_findings(&format!("~~~{language}\nmytool ^nope\n~~~"));
    }
    for language in ["text", "python", "json", "markdown"] {
        assert_findings(&format!("```{language}\nmytool nope\n$ mytool nope\n`mytool nope`\n```"));
    }
    assert_findings("```\nmytool is a tool\n$ mytool ^nope\n```\n\n    mytool nope\n\nmytool nope");
}

#[test]
fn code_spans() {
    assert_findings(
        "Är `mytool`, `mytool ^a`, `` $ mytool ^b `` or **[`mytool ^c`](x)**, not `--nope` or `a mytool b`.",
    );
    assert_findings("# `mytool ^a`\n\n> Run `mytool sync\n> ^--nope`.");
    assert_findings("| a |\n|---|\n| `mytool sync --format json\\|xml` and `ls \\| mytool ^a` |");
}

#[test]
fn positions_hold_in_lists_and_quotes_and_with_either_line_end() {
    let markdown = "1. Run:\n\n   ```sh\n   mytool sync \\\n     ^--nope\n   cat <<E\n   mytool nope\n   E\n   mytool ^a\n   ```\n\n\
        > ```sh\n> é=1; mytool ^b\n> ```\n\n-\t```sh\n\t\tmytool ^c\n\t```\n\n`mytool\n^d`";
    assert_findings(markdown);
    assert_findings(&markdown.replace('\n', "\r\n"));
}

#[test]
fn the_ignore_comment_spares_one_block() {
    assert_findings("<!-- skills:ignore -->\n```sh\nmytool a\n```\n```sh\nmytool ^b\n```");
    assert_findings(
        "`mytool ^a`\n<!--skills:ignore old syntax-->\n\n`mytool b` and `mytool c`\n\n`mytool ^d`",
    );
    assert_findings("<!-- skills:ignore -->\n<!-- why -->\n- `mytool a`\n- `mytool b`\n\n# `mytool ^c`");
    assert_findings("- Run:\n  <!-- skills:ignore -->\n  ```sh\n  mytool a\n  ```\n- `mytool ^b`");
    assert_findings("Not <!-- skills:ignore --> `mytool a` but `mytool ^b`.");
    assert_findings("`<!-- skills:ignore -->`\n\n`mytool ^a`\n\n<!-- `mytool nope` -->");
}
