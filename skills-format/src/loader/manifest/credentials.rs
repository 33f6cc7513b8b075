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
    let (host, path) = (authority.rsplit('@').next().unwrap_or_default(), &rest[authority.len()..]);
    let (name, port) = host.split_once(':').unwrap_or((host, ""));
    // A password that was pasted without escaping may hold a `/`. What comes before that is then no usual host.
    let is_usual = (name.is_empty() || name == "localhost" || name.contains('.'))
        && port.bytes().all(|byte| byte.is_ascii_digit());
    let in_path = path.find('@').filter(|_| !is_usual && !host.starts_with('['));
    in_path.map(|end| authority.len() + end).or(authority.rfind('@')).map_or("", |end| &rest[..=end])
}
