//! Looks for a credential in a file of settings, be it JSON, YAML, TOML, INI or shell.
//!
//! All of those write `key: value` or `key = value`, so one search serves, and it works on a file that is not valid.

use super::{Name, is_in_login_place};

/// Files about these may as well hold a design's tokens, or the words of a login form.
const DOUBTFUL_SUBJECTS: [&str; 5] = ["token", "tokens", "auth", "secret", "key"];

/// A key that ends in one of these holds a credential, whatever its value looks like.
const SECRET_KEYS: [&str; 11] = [
    "token",
    "secret",
    "password",
    "passwd",
    "passphrase",
    "apikey",
    "accesskey",
    "privatekey",
    "keydata",
    "authident",
    "credential",
];

/// A key that ends in one of these may also hold a name or a switch, as `sort_key` and `always-auth` do.
const DOUBTFUL_KEYS: [&str; 6] = ["key", "auth", "authorization", "pass", "pwd", "pat"];

/// A key that ends in one of these holds something public, or the name of a secret that is kept elsewhere.
const HARMLESS_KEYS: [&str; 6] =
    ["publickey", "pubkey", "publishablekey", "existingsecret", "pullsecret", "path"];

/// How well-known services start their keys.
const KEY_PREFIXES: [&str; 9] =
    ["ghp_", "gho_", "github_pat_", "glpat-", "npm_", "sk-", "sk_live_", "xox", "AKIA"];

/// A value that has one of these in it is still to be filled in, or is encrypted, or is looked up.
const PLACEHOLDER_PARTS: [&str; 15] = [
    "your",
    "example",
    "changeme",
    "change_me",
    "change-me",
    "placeholder",
    "replace",
    "redacted",
    "dummy",
    "xxxx",
    "***",
    "...",
    "_here",
    "-here",
    "enc[",
];
const PLACEHOLDERS: [&str; 10] =
    ["true", "false", "yes", "off", "null", "none", "todo", "xxx", "string", "password"];

/// No more of a key or a value than this is looked at, so that one long line costs no more than many short ones.
const WORD_BYTES: usize = 200;

/// Whether `file`, which goes by `name`, is of a kind that holds logins and has one in it. No other kind is read.
pub fn holds_credential(name: &Name, file: &str, text: impl FnOnce() -> String) -> bool {
    match (name.as_str(), name.extension()) {
        (".htpasswd", _) => text().lines().any(|line| line.contains(":$") || line.contains(":{SHA}")),
        (".vault-token" | ".token" | "token" | "token.txt" | "master.key", _) => is_random(text().trim()),
        (_, "csv") if name.is_about(&["credentials", "accesskeys"]) => {
            text().split([',', '\r', '\n', '"']).any(is_random)
        }
        (_, "pickle" | "pkl") if name.is_about(&["token", "credentials"]) => text().contains("refresh_token"),
        _ if name.is_login_file() || is_in_login_place(file) => has_credential(&text(), false),
        _ => name.is_settings() && name.is_about(&DOUBTFUL_SUBJECTS) && has_credential(&text(), true),
    }
}

/// Whether `head` starts with the heading of a PEM private key.
pub fn is_private_key(head: &[u8]) -> bool {
    head.starts_with(b"-----BEGIN ")
        && String::from_utf8_lossy(head).lines().next().is_some_and(|line| line.contains("PRIVATE KEY"))
}

/// Whether some value in `text` looks like a credential.
///
/// With `must_be_random`, for a file that may be something else altogether, it must also look generated.
pub fn has_credential(text: &str, must_be_random: bool) -> bool {
    text.lines().any(|line| {
        // A comment may hold an old token, but more often holds prose.
        let must_be_random = must_be_random || line.trim_start().starts_with(['#', ';']);
        line.match_indices([':', '=']).any(|(at, _)| {
            let before = &line[line.ceil_char_boundary(at.saturating_sub(WORD_BYTES))..at];
            let after = &line[at + 1..line.floor_char_boundary(at + 1 + WORD_BYTES)];
            let value = password_in_url(after).or_else(|| credential(&key(before), value(after)));
            value.is_some_and(|value| is_filled_in(value) && (!must_be_random || is_random(value)))
        })
    }) || has_private_key(text)
}

/// Whether `value` looks as if a machine had made it up.
fn is_random(value: &str) -> bool {
    let is_mixed = |word: &str| {
        word.len() >= 12 && word.contains(char::is_numeric) && word.contains(char::is_alphabetic)
    };
    is_filled_in(value) && !value.contains(' ') && value.split(['.', '-']).any(is_mixed)
}

/// The last word of `before` in lowercase, without its separators.
fn key(before: &str) -> String {
    let before = before.trim_end_matches([' ', '\t', '"', '\'']);
    let word = before.rsplit(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-')).next();
    word.unwrap_or_default().replace(['_', '-'], "").to_lowercase()
}

/// The quoted text or the word that `after` starts with.
fn value(after: &str) -> &str {
    let after = after.trim_start();
    let quoted = after.strip_prefix(['"', '\'']);
    let text = quoted.unwrap_or(after);
    let text = text.strip_prefix("Bearer ").or(text.strip_prefix("Basic ")).unwrap_or(text);
    let ends: &[char] = if quoted.is_some() { &['"', '\''] } else { &[' ', '\t', ',', '}', '"'] };
    text.split(ends).next().unwrap_or_default()
}

/// `value`, if it or its `key` says that it is a credential.
fn credential<'a>(key: &str, value: &'a str) -> Option<&'a str> {
    let is_one_of = |endings: &[&str]| endings.iter().any(|ending| key.ends_with(ending));
    let has_upper = value.contains(char::is_uppercase);
    let is_no_word = value.contains(char::is_numeric) || (has_upper && value.contains(char::is_lowercase));
    let is_path = value.contains('/') && !has_upper;
    let is_credential = is_one_of(&SECRET_KEYS)
        || (is_one_of(&DOUBTFUL_KEYS) && value.len() >= 6 && is_no_word && !is_path)
        || (KEY_PREFIXES.iter().any(|prefix| value.starts_with(prefix)) && is_random(value));
    (is_credential && !is_one_of(&HARMLESS_KEYS)).then_some(value)
}

/// The password in what follows the scheme of `scheme://user:password@host`.
fn password_in_url(after: &str) -> Option<&str> {
    let authority = after.strip_prefix("//")?.split(['/', ' ', '"', '\'']).next()?;
    let (login, host) = authority.rsplit_once('@')?;
    let is_local = host.starts_with("localhost") || host.starts_with("127.0.0.1");
    login.split_once(':').map(|(_, password)| password).filter(|_| !is_local)
}

fn is_filled_in(value: &str) -> bool {
    let value = value.to_lowercase();
    let is_reference = value.starts_with(['$', '%', '<', '{', '[', '(', '!', '`', '*', '&', '#', '~'])
        || value.starts_with("./")
        || value.contains("://")
        || (value.starts_with('/') && value.len() < 32);
    value.len() >= 3
        && !is_reference
        && !value.contains(' ')
        && !PLACEHOLDERS.contains(&value.as_str())
        && !PLACEHOLDER_PARTS.iter().any(|part| value.contains(part))
}

/// Whether `text` has the heading of a PEM private key with something under it, on the next line or after a `\n`.
fn has_private_key(text: &str) -> bool {
    text.split("PRIVATE KEY-----").skip(1).any(|rest| {
        let rest = rest.trim_start_matches("\\n").trim_start();
        let body = rest.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '+' | '/')).next();
        body.is_some_and(|body| body.starts_with("MI") || is_random(body))
    })
}
