//! Keeps the passwords and tokens in a URL out of locks, messages and programs.

use std::ops::Range;

/// `url` without its credentials.
pub fn removed(url: &str) -> String {
    let mut public = url.to_owned();
    for span in spans(url).into_iter().rev() {
        public.replace_range(span, "");
    }
    public
}

/// `text` with a `*` for each byte of the credentials of each URL in it, so that offsets still hold.
pub fn masked(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    for piece in text.split_inclusive(|c: char| c.is_whitespace() || c == '"') {
        let (start, word) = (masked.len(), piece.trim_end_matches(|c: char| c.is_whitespace() || c == '"'));
        masked.push_str(piece);
        for span in spans(word) {
            masked.replace_range(start + span.start..start + span.end, &"*".repeat(span.len()));
        }
    }
    masked
}

/// What a program said about `url`, without the credentials, whether it quotes them in a URL or alone.
pub fn hidden_in(said: &str, url: &str) -> String {
    // Shorter ones would match inside ordinary words, and are no secrets.
    const SHORTEST: usize = 6;
    let secrets = spans(url).into_iter().flat_map(|span| url[span].split([':', '@', '?', '&', '=']));
    secrets
        .filter(|secret| secret.len() >= SHORTEST)
        .fold(masked(said), |said, secret| said.replace(secret, "***"))
}

/// The bytes of `url` that may be secret: the login and the query over HTTP, and otherwise the password.
fn spans(url: &str) -> Vec<Range<usize>> {
    let Some((scheme, rest)) = url.split_once("://") else { return Vec::new() };
    let start = url.len() - rest.len();
    let login = login(rest);
    let scheme = scheme.to_ascii_lowercase();
    if !scheme.ends_with("http") && !scheme.ends_with("https") {
        // The user's name, as in `ssh://git@host`, is part of the address.
        return Vec::from_iter(login.find(':').map(|colon| start + colon..start + login.len() - 1));
    }
    let host = start + login.len();
    let query = url[host..].find('?').map(|mark| host + mark..url.len());
    (!login.is_empty()).then_some(start..host).into_iter().chain(query).collect()
}

/// The `user:password@` at the start of `rest`, which follows a URL's scheme.
fn login(rest: &str) -> &str {
    let authority = rest.split('/').next().unwrap_or(rest);
    let is_port = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    // A password that was pasted without escaping may hold a `/`.
    let is_cut = !authority.contains(['@', '['])
        && authority.split_once(':').is_some_and(|(_, after_colon)| !is_port(after_colon));
    let end = if is_cut { rest.find('@') } else { authority.rfind('@') };
    end.map_or("", |end| &rest[..=end])
}
