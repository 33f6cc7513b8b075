//! Volcengine's request signature, and the dialect of its object storage.

use std::collections::BTreeMap;

use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Url;
use sha2::{Digest, Sha256};

use super::credentials::Keys;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// By name, in lower case.
pub(super) type Headers = BTreeMap<String, String>;

/// All that a signature covers.
pub(super) struct Signable<'a> {
    pub(super) url: &'a Url,
    pub(super) region: &'a str,
    pub(super) payload: Payload<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Payload<'a> {
    /// A `POST` to the API.
    Action { service: &'a str, body: &'a str },
    /// A `GET` from object storage.
    Object,
}

impl Signable<'_> {
    /// `headers`, all of them signed, with those that the signature adds.
    pub(super) fn sign(&self, mut headers: Headers, keys: &Keys, now: Timestamp) -> Headers {
        let (method, algorithm, prefix, service, body_hash) = match self.payload {
            Payload::Action { service, body } => ("POST", "HMAC-SHA256", "x", service, hash(body)),
            Payload::Object => ("GET", "TOS4-HMAC-SHA256", "x-tos", "tos", "UNSIGNED-PAYLOAD".to_owned()),
        };
        let (day, time) = (now.strftime("%Y%m%d").to_string(), now.strftime("%Y%m%dT%H%M%SZ").to_string());
        headers.insert("host".to_owned(), self.url.authority().to_owned());
        headers.insert(format!("{prefix}-date"), time.clone());
        headers.insert(format!("{prefix}-content-sha256"), body_hash.clone());
        headers.extend(keys.token().map(|token| (format!("{prefix}-security-token"), token.to_owned())));

        let query: BTreeMap<_, _> = self.url.query_pairs().collect();
        let query: Vec<_> = query.iter().map(|(key, value)| [escape(key), escape(value)].join("=")).collect();
        let lines: Vec<_> = headers.iter().map(|(name, value)| format!("{name}:{value}")).collect();
        let names = headers.keys().map(String::as_str).collect::<Vec<_>>().join(";");
        let request = [method, self.url.path(), &query.join("&"), &lines.join("\n"), "", &names, &body_hash];

        let scope = [&day, self.region, service, "request"];
        let key = scope.iter().fold(keys.secret.as_bytes().to_vec(), |key, part| mac(&key, part));
        let scope = scope.join("/");
        let signature = mac(&key, &[algorithm, &time, &scope, &hash(&request.join("\n"))].join("\n"));
        let (access, signature) = (&keys.access, hex::encode(signature));
        let authorization =
            format!("{algorithm} Credential={access}/{scope}, SignedHeaders={names}, Signature={signature}");
        headers.insert("authorization".to_owned(), authorization);
        headers
    }
}

/// One name in a path, or one key or value in a query.
pub(super) fn escape(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

fn hash(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

fn mac(key: &[u8], text: &str) -> Vec<u8> {
    let mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    mac.chain_update(text).finalize().into_bytes().to_vec()
}

#[cfg(test)]
mod tests {
    use jiff::fmt::strtime;
    use serde_json::{Value, from_value, json};

    use super::*;

    #[test]
    fn signatures_equal_those_of_the_official_clients() {
        let file: Value = serde_json::from_str(include_str!("../../tests/signing-vectors.json")).unwrap();
        let vectors = file["vectors"].as_array().unwrap();
        assert_eq!(vectors.len(), 4);
        for vector in vectors {
            let text = |key: &str| vector[key].as_str().unwrap();
            let keys = json!({
                "access_key_id": text("access_key"),
                "secret_access_key": text("secret_key"),
                "session_token": text("session_token"),
            });
            let now = strtime::parse("%Y%m%dT%H%M%SZ%z", format!("{}+0000", text("time"))).unwrap();
            let payload = match text("service") {
                "tos" => Payload::Object,
                service => Payload::Action { service, body: text("body") },
            };
            let signed = Signable { url: &text("url").parse().unwrap(), region: text("region"), payload }
                .sign(
                    from_value(vector["headers"].clone()).unwrap(),
                    &from_value(keys).unwrap(),
                    now.to_timestamp().unwrap(),
                );
            assert_eq!(json!(signed), vector["signed"], "{}", text("name"));
        }
    }
}
