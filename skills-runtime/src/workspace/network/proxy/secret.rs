//! A secret during one call: the key, and the stand-in that the script holds.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hyper::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use memchr::memmem;
use skills_format::host::HostPattern;

/// Some clients check how a key starts, so a stand-in starts alike. Any other start may be a part of the secret.
const PUBLIC_PREFIXES: [&str; 14] = [
    "sk-ant-",
    "sk-or-",
    "sk-proj-",
    "sk-",
    "sk_live_",
    "sk_test_",
    "ghp_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "hf_",
    "AIza",
    "ntn_",
];

pub(super) struct Secret {
    pub(super) name: String,
    pub(super) host: HostPattern,
    /// It is the same in every call, so a script may save it.
    pub(super) stand_in: String,
    /// Not empty, and fit for a header.
    pub(super) key: String,
}

impl Secret {
    /// `None` if `value` is empty, or no header can hold it. A line end after it, as a file has, is dropped.
    pub(super) fn new(name: &str, host: HostPattern, value: &str) -> Option<Self> {
        let key = value.trim();
        HeaderValue::from_str(key).ok().filter(|key| !key.is_empty())?;
        let prefix = PUBLIC_PREFIXES.into_iter().find(|prefix| key.starts_with(prefix)).unwrap_or_default();
        let stand_in = format!("{prefix}stand-in-for-{name}-of-the-server");
        Some(Self { name: name.to_owned(), host, stand_in, key: key.to_owned() })
    }

    /// Whether the stand-in is in one of `headers`.
    pub(super) fn is_in(&self, headers: &HeaderMap) -> bool {
        let has_it = |bytes: &[u8]| memmem::find(bytes, self.stand_in.as_bytes()).is_some();
        headers.values().any(|value| has_it(value.as_bytes()))
            || basic_login(headers).is_some_and(|login| has_it(&login))
    }

    /// Puts the key in the place of each stand-in. If that was in a Basic login, gives the login as it is now encoded.
    pub(super) fn put_in(&self, headers: &mut HeaderMap) -> Option<String> {
        for value in headers.values_mut() {
            if let Some(replaced) = self.replaced(value.as_bytes()) {
                *value = sensitive(&replaced);
            }
        }
        let login = BASE64_STANDARD.encode(self.replaced(&basic_login(headers)?)?);
        headers.insert(AUTHORIZATION, sensitive(format!("Basic {login}").as_bytes()));
        Some(login)
    }

    /// `None` if `bytes` has no stand-in.
    fn replaced(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let (mut replaced, mut end) = (Vec::new(), 0);
        for start in memmem::find_iter(bytes, &self.stand_in) {
            replaced.extend([&bytes[end..start], self.key.as_bytes()].concat());
            end = start + self.stand_in.len();
        }
        (end > 0).then(|| [&replaced, &bytes[end..]].concat())
    }
}

/// The `user:password` of `Authorization: Basic`.
fn basic_login(headers: &HeaderMap) -> Option<Vec<u8>> {
    let (scheme, encoded) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    BASE64_STANDARD.decode(encoded.trim()).ok().filter(|_| scheme.eq_ignore_ascii_case("basic"))
}

fn sensitive(bytes: &[u8]) -> HeaderValue {
    let mut value =
        HeaderValue::from_bytes(bytes).expect("it is made of parts that are each fit for a header");
    value.set_sensitive(true);
    value
}
