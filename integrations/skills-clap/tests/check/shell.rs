//! How commands are found in shell code.

use crate::support::{assert_findings, assert_lines};

#[test]
fn lists_pipes_and_compound_commands() {
    assert_lines(
        "cat x | mytool ^a | grep --color mytool
        cd x && mytool ^a || mytool ^b; mytool ^c & other --flag
        (mytool ^a); { mytool ^b; }; ! mytool ^c
        if mytool ^a; then mytool ^b; else time mytool ^c; fi
        for x in mytool nope; do mytool ^a; done; while [ -f x ]; do mytool ^b; done
        case $1 in mytool) mytool ^a;; esac; f() { mytool ^b; }
        mytool sync > --out 2>&1 < in ^--nope
        mytool >log ^a",
    );
}

#[test]
fn only_the_programs_own_commands() {
    assert_lines(
        "A=1 B='x y' mytool ^a
        sudo env A=1 mytool ^a
        ./target/release/mytool ^a
        mytool.exe ^a
        mytool-helper nope
        echo mytool nope
        env A=bin/mytool nope
        echo 'a; mytool nope' \"b && mytool nope\"
        sudo -u mytool nope
        mytool sync # --nope; mytool nope
        # mytool nope
        mytool sync a#b ^--nope",
    );
}

#[test]
fn substitutions() {
    assert_lines(
        r#"x=$(mytool ^a)
        echo "é $(mytool sync --message "$(mytool ^sinc)")" `mytool ^b` <(mytool ^c)
        echo mytool $(mytool ^a)$(mytool ^a)
        mytool sync --message $(git log --oneline | head -1) ^--nope
        cat > "$(mytool ^a)"
        echo '$(mytool nope)'"#,
    );
}

#[test]
fn variables_and_placeholders() {
    assert_lines(
        r#"mytool $COMMAND --anything
        mytool <command> [--anything]
        mytool COMMAND --anything
        mytool command --help
        mytool ... --anything
        mytool remote <add|list> --tags
        mytool {sync,remote} --anything
        mytool [options] sync ^--nope
        mytool $CONFIG_FLAG prod sync ^--nope
        mytool remote   Manage the remotes
        mytool remote ^List
        mytool [GLOBAL FLAGS] ^snyc
        mytool sync <a file> [<more>...] ^--nope
        mytool sync --format <json|xml> --format=$F --format "${F:-a b}" --format FORMAT -o<f> --format {{ f }}
        mytool sync ^--fromat=<format> ^--nope="$x"
        mytool sync --$flag -$x --<flag> -<x> --no-* --[no-]force --force/--pretend …
        mytool sync [--force] [--format <f>] [--format fmt] [-n | -x] [--color=<when>] [^--nope] [^--limit <n>]
        mytool remote add $ARGS svn
        mytool remote add <option> example.org ^--nope
        mytool --config </path/to/file> sync --force ^--nope
        mytool --config <~/file> sync --force -m <@user> ^--nope
        mytool sync </dev/null ^--nope >log
        mytool remote add <kind> <url> ^--nope
        mytool exec <command> --anything"#,
    );
}

#[test]
fn continued_lines() {
    assert_findings("```sh\nmytool sync \\\n  --force \\\n  ^--nope |\n  mytool ^a\nmytool ^b\n```");
    assert_findings("```sh\nmytool sync -m 'one\nmytool nope' ^--nope\n```");
    assert_findings("```sh\nx=$(\n  mytool ^a\n)\nif true; then\n  mytool ^b\nfi\n```");
    assert_findings("```sh\nmytool sync ^--nope \\\n```");
}

#[test]
fn here_documents_are_text() {
    assert_findings("```sh\ncat <<EOF | mytool ^a\nmytool nope\n$ don't\nEOF\nmytool ^b\n```");
    assert_findings("```sh\nmytool ^a <<-'EOF'\n\tmytool nope\n\tEOF\nmytool ^b <<< 'mytool nope'\n```");
    assert_findings("```sh\nmytool sync -m \"$(cat <<'EOF'\nmytool nope\nEOF\n)\" ^--nope\n```");
    assert_findings("```sh\nmytool ^a <<EOF\nmytool nope\n```");
    assert_findings("```sh\ncat <<EOF (see below)\nmytool nope\nEOF\n```");
}

#[test]
fn a_line_that_is_not_shell_hides_no_other() {
    assert_findings(
        "```sh\nmytool ^a\nDone (3 files)\nmytool ^b\nit's over\nmytool ^c\nif true; then\nmytool ^d\n```",
    );
    assert_findings("```sh\nmytool --version\nmytool 1.2.3\nmytool v1\nmytool: no such file\n```");
}

#[test]
fn in_a_transcript_only_prompts_are_commands() {
    assert_findings(
        "```console\nmytool nope\n$ mytool ^a\nmytool isn't done\n> mytool nope\n% mytool ^b\n```",
    );
    assert_findings("```console\nme@host:~/x$ mytool sync \\\n> --force \\\n    ^--nope\n# mytool nope\n```");
    assert_findings("```console\n$ cat <<EOF\n> mytool nope\n$ mytool nope\n> EOF\n$ mytool ^a\n```");
    assert_findings("```bash\n# a comment\n$ mytool ^a\nmytool finished\n```");
}
