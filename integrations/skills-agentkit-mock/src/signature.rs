//! Verifies a signature from the request as it arrived. It shares no code with the client's signer.

use axum::http::StatusCode;
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use jiff::fmt::strtime;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::{Digest, Sha256};

use crate::server::{Call, Refusal, unescape};
use crate::{ACCESS_KEY, REGION, SECRET_KEY, SESSION_TOKEN, TEMPORARY_KEY};

const IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
const IN_PATH: &AsciiSet = &IN_QUERY.remove(b'/');
const SKEW_SECONDS: u64 = 900;

pub(crate) struct Dialect {
    algorithm: &'static str,
    prefix: &'static str,
    service: &'static str,
}

pub(crate) const API: Dialect = Dialect { algorithm: "HMAC-SHA256", prefix: "x", service: "agentkit" };
pub(crate) const STORAGE: Dialect =
    Dialect { algorithm: "TOS4-HMAC-SHA256", prefix: "x-tos", service: "tos" };

pub(crate) fn verify(call: &Call, dialect: &Dialect) -> Result<(), Refusal> {
    let Dialect { algorithm, prefix, service } = *dialect;
    let refuse = |code, message: &str| Err(Refusal(StatusCode::UNAUTHORIZED, code, message.to_owned()));
    let own = |name: &str| call.header(&format!("{prefix}-{name}")).unwrap_or_default();
    let authorization = call.header("authorization").unwrap_or_default();
    let field =
        |name: &str| authorization.split_once(name).and_then(|(_, rest)| rest.split(['/', ',']).next());
    let (Some(access_key), Some(names)) = (field("Credential="), field("SignedHeaders=")) else {
        return refuse("MissingAuthenticationToken", "the request is not signed");
    };
    match (access_key, own("security-token")) {
        (ACCESS_KEY, "") | (TEMPORARY_KEY, SESSION_TOKEN) => {}
        (ACCESS_KEY | TEMPORARY_KEY, _) => {
            return refuse("InvalidSecurityToken", "the token is not this key's");
        }
        _ => return refuse("InvalidAccessKey", &format!("there is no key {access_key}")),
    }
    let date = own("date");
    let time =
        strtime::parse("%Y%m%dT%H%M%SZ%z", format!("{date}+0000")).and_then(|time| time.to_timestamp());
    if !time.is_ok_and(|time| time.as_second().abs_diff(Timestamp::now().as_second()) <= SKEW_SECONDS) {
        return refuse("RequestExpired", "the date is not now");
    }
    let signed: Vec<&str> = names.split(';').collect();
    if !signed.is_sorted() || !signed.contains(&"host") || !signed.contains(&&*format!("{prefix}-date")) {
        return refuse("InvalidAuthorization", "the host and the date must be signed, in order");
    }
    let body_hash = own("content-sha256");
    if body_hash != hex::encode(Sha256::digest(&call.body))
        && (service, body_hash) != ("tos", "UNSIGNED-PAYLOAD")
    {
        return refuse("SignatureDoesNotMatch", "the hash is not the body's");
    }

    let escape = |text: &str| utf8_percent_encode(text, IN_QUERY).to_string();
    let query: Vec<_> =
        call.query.iter().map(|(key, value)| format!("{}={}", escape(key), escape(value))).collect();
    let path = utf8_percent_encode(&unescape(call.uri.path()), IN_PATH).to_string();
    let mut lines = vec![call.method.to_string(), path, query.join("&")];
    lines.extend(signed.iter().map(|name| format!("{name}:{}", call.header(name).unwrap_or_default())));
    let request = format!("{}\n\n{names}\n{body_hash}", lines.join("\n"));

    let scope = format!("{}/{REGION}/{service}/request", &date[..8]);
    let text = format!("{algorithm}\n{date}\n{scope}\n{}", hex::encode(Sha256::digest(request)));
    let signature = scope.split('/').chain([&*text]).fold(SECRET_KEY.as_bytes().to_vec(), |key, part| {
        let mac = Hmac::<Sha256>::new_from_slice(&key).expect("HMAC takes a key of any length");
        mac.chain_update(part).finalize().into_bytes().to_vec()
    });
    let signature = hex::encode(signature);
    if authorization
        != format!(
            "{algorithm} Credential={access_key}/{scope}, SignedHeaders={names}, Signature={signature}"
        )
    {
        return refuse("SignatureDoesNotMatch", "the signature is wrong");
    }
    Ok(())
}
