//! Keys, the envelope and retries.

use std::fs;

use serde_json::json;
use skills_agentkit::{AgentKit, Credentials, Error, SkillSpace};
use skills_agentkit_mock::{ACCESS_KEY, Fault, Mock, SECRET_KEY, SESSION_TOKEN, SPACE, TEMPORARY_KEY};
use skills_runtime::{SkillSet, Source, SourceError};
use tokio::net::TcpSocket;

use crate::support::{assert_fails, kit, mock, skill, skip_after};

const LIST: &str = "ListSkillsBySkillSpace";

fn stocked() -> Mock {
    let mock = mock();
    mock.publish(&skill("tides").build().unwrap());
    mock
}

/// Signs for both the API and storage.
async fn load(kit: &AgentKit) -> Result<SkillSet, Error> {
    SkillSpace::new(kit, SPACE)?.load_all().await.map_err(|error| match error {
        SourceError::Other(error) => *error.downcast().unwrap(),
        error => panic!("{error}"),
    })
}

#[tokio::test]
async fn temporary_keys_come_from_any_family_of_variables() {
    let mock = stocked();
    let host = mock.vars().into_iter().find(|(name, _)| *name == "AGENTKIT_SKILL_HOST").unwrap().1;
    for (provider, [access, secret, token]) in [
        ("volcengine", ["VOLCENGINE_ACCESS_KEY", "VOLCENGINE_SECRET_KEY", "VOLCENGINE_SESSION_TOKEN"]),
        ("volcengine", ["VOLC_ACCESSKEY", "VOLC_SECRETKEY", "VOLC_SESSIONTOKEN"]),
        ("byteplus", ["BYTEPLUS_ACCESS_KEY", "BYTEPLUS_SECRET_KEY", "BYTEPLUS_SESSION_TOKEN"]),
    ] {
        let vars = [
            ("AGENTKIT_CLOUD_PROVIDER", provider),
            ("BYTEPLUS_AGENTKIT_HOST", &host),
            ("VOLCENGINE_AGENTKIT_ACCESS_KEY", ""),
            ("VOLCENGINE_AGENTKIT_SECRET_KEY", ""),
            (access, TEMPORARY_KEY),
            (secret, SECRET_KEY),
            (token, SESSION_TOKEN),
        ];
        assert_eq!(load(&kit(&mock, &vars)).await.unwrap().len(), 1);
    }
    assert_eq!(mock.refusals(), [""; 0]);
}

#[tokio::test]
async fn the_mock_refuses_what_is_signed_wrongly() {
    let mock = stocked();
    for (var, code) in [
        (("VOLCENGINE_AGENTKIT_SECRET_KEY", "another-secret"), "SignatureDoesNotMatch"),
        (("AGENTKIT_TOOL_REGION", "elsewhere"), "SignatureDoesNotMatch"),
        (("AGENTKIT_TOOL_SERVICE_CODE", "other"), "SignatureDoesNotMatch"),
        (("VOLCENGINE_AGENTKIT_ACCESS_KEY", TEMPORARY_KEY), "InvalidSecurityToken"),
        (("VOLCENGINE_AGENTKIT_ACCESS_KEY", "another-key"), "InvalidAccessKey: there is no key [hidden]"),
        (("VOLCENGINE_AGENTKIT_API_VERSION", "2020-01-01"), "InvalidParameter"),
    ] {
        assert_fails(load(&kit(&mock, &[var])).await, code);
    }
    assert!(mock.requests("GetSkillVersion").is_empty());
}

#[tokio::test]
async fn a_file_of_keys_is_read_afresh_and_never_quoted() {
    let (mock, folder) = (stocked(), tempfile::tempdir().unwrap());
    let path = folder.path().join("credential");
    let kit = kit(&mock, &[]).with_credentials(Credentials::file(&path));
    assert_fails(load(&kit).await, "there are no keys");
    fs::write(&path, json!(SECRET_KEY).to_string()).unwrap();
    assert!(!load(&kit).await.unwrap_err().to_string().contains(SECRET_KEY));

    let keys = |token| json!({"access_key_id": TEMPORARY_KEY, "secret_access_key": SECRET_KEY, "session_token": token});
    fs::write(&path, keys("expired").to_string()).unwrap();
    assert_fails(load(&kit).await, "InvalidSecurityToken");
    fs::write(&path, keys(SESSION_TOKEN).to_string()).unwrap();
    assert_eq!(load(&kit).await.unwrap().len(), 1);
}

#[tokio::test]
async fn only_what_the_service_has_not_acted_on_is_repeated() {
    let stale = Fault::Error(401, "ExpiredToken");
    for (retries, faults, requests, error) in [
        ("", vec![Fault::Status(429), Fault::Status(503)], 3, None),
        ("", vec![Fault::Error(429, "FlowLimitExceeded")], 2, None),
        ("", vec![Fault::Status(503); 3], 3, Some("HTTP status 503")),
        ("3", vec![Fault::Status(503); 3], 4, None),
        ("0", vec![Fault::Status(429)], 1, Some("HTTP status 429")),
        ("", vec![Fault::Status(500)], 1, Some("HTTP status 500")),
        ("", vec![Fault::LostAnswer], 1, Some("HTTP status 504")),
        ("", vec![Fault::Status(307)], 1, Some("HTTP status 307")),
        ("", vec![stale.clone()], 2, None),
        ("", vec![stale; 2], 2, Some("ExpiredToken")),
        ("", vec![Fault::Error(200, "AccessDenied")], 1, Some("AccessDenied")),
    ] {
        let mock = stocked();
        mock.inject(LIST, faults);
        let loaded = load(&kit(&mock, &[("AGENTKIT_HTTP_RETRIES", retries)])).await;
        match error {
            Some(error) => assert_fails(loaded, error),
            None => assert_eq!(loaded.unwrap().len(), 1),
        }
        assert_eq!((mock.requests(LIST).len(), mock.refusals().len()), (requests, 0), "{error:?}");
    }
}

#[tokio::test]
async fn a_request_that_times_out_is_not_repeated() {
    let mock = stocked();
    mock.inject(LIST, [Fault::Silence]);
    let kit = kit(&mock, &[]);
    let (loaded, ()) = tokio::join!(load(&kit), skip_after(&mock, LIST, 1, 31));
    assert!(matches!(loaded, Err(Error::Connection { operation: LIST, .. })), "{loaded:?}");
    assert_eq!(mock.requests(LIST).len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_refused_connection_is_tried_again_after_a_pause() {
    // A port that this test holds and does not listen on.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let host = socket.local_addr().unwrap().to_string();
    let kit = kit(&mock(), &[("AGENTKIT_SKILL_HOST", &host), ("AGENTKIT_HTTP_RETRIES", "9")]);
    let start = tokio::time::Instant::now();
    assert_fails(load(&kit).await, "got no answer");
    // 0.5 + 1 + … + 64 + 120, on the paused clock.
    assert!(start.elapsed().as_secs() >= 247, "{:?}", start.elapsed());
}

#[tokio::test]
async fn an_error_has_the_services_code_and_none_of_the_keys() {
    let mock = stocked();
    mock.inject("GetObject", [Fault::Error(403, "AccessDenied")]);
    let kit =
        kit(&mock, &[]).with_credentials(Credentials::temporary(TEMPORARY_KEY, SECRET_KEY, SESSION_TOKEN));
    let error = load(&kit).await.unwrap_err();
    let Error::Service { operation, code, request_id, message, .. } = &error else { panic!("{error}") };
    assert_eq!([*operation, code, request_id], ["GetObject", "AccessDenied", "mock-request"]);
    assert!(message.contains("Credential=[hidden]/"), "{message}");
    let shown = format!("{error:?} {kit:?} {:?}", Credentials::new(ACCESS_KEY, SECRET_KEY));
    assert!(
        ![ACCESS_KEY, TEMPORARY_KEY, SECRET_KEY, SESSION_TOKEN].iter().any(|key| shown.contains(key)),
        "{shown}"
    );
}
