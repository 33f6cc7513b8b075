//! What the variables mean. Nothing here sends a request.

use skills_agentkit::{AgentKit, AioSandbox, SkillsMode};

use crate::support::assert_fails;

#[test]
fn hosts_and_regions_follow_the_official_clients() {
    let byteplus = ("CLOUD_PROVIDER", "BytePlus");
    let cases: [(&[_], &[_]); 8] = [
        (&[], &["skills: \"https://open.volcengineapi.com/", "{bucket}.tos-cn-beijing.volces.com"]),
        (&[("REGION", "b"), ("VOLCENGINE_REGION", "c")], &["region: \"b\"", "tos-b.volces.com"]),
        (&[("AGENTKIT_TOOL_REGION", " a\n"), ("REGION", "b")], &["region: \"a\""]),
        (&[("REGION", ""), ("VOLC_REGION", "c")], &["region: \"c\""]),
        (
            &[byteplus, ("REGION", "b"), ("VOLCENGINE_AGENTKIT_HOST", "unused.test")],
            &[
                "sessions: \"https://agentkit.ap-southeast-1.byteplusapi.com/",
                "tos-ap-southeast-1.bytepluses.com",
            ],
        ),
        (&[byteplus, ("AGENTKIT_CLOUD_PROVIDER", "volcengine")], &["open.volcengineapi.com"]),
        (&[byteplus, ("BYTEPLUS_AGENTKIT_HOST", "a.test")], &["skills: \"https://a.test/"]),
        (
            &[("AGENTKIT_SKILL_HOST", "a.test:81"), ("AGENTKIT_TOP_SCHEME", "HTTP")],
            &["skills: \"http://a.test:81/", "sessions: \"https://open.volcengineapi.com/"],
        ),
    ];
    for (vars, parts) in cases {
        let shown = format!("{:?}", AgentKit::from_vars(vars.iter().copied()).unwrap());
        assert!(parts.iter().all(|part| shown.contains(part)), "{vars:?}: {shown}");
    }
}

#[test]
fn a_value_that_cannot_be_used_is_named_and_not_repeated() {
    for (name, value) in [
        ("AGENTKIT_TOOL_REGION", "a.test/"),
        ("AGENTKIT_SKILL_HOST", "https://a.test"),
        ("VOLCENGINE_AGENTKIT_HOST", "name:word@a.test"),
        ("AGENTKIT_TOP_SCHEME", "ftp"),
        ("AGENTKIT_TOS_URL", "a.test"),
        ("AGENTKIT_HTTP_TIMEOUT", "NaN"),
        ("AGENTKIT_HTTP_TIMEOUT", "1e300"),
        ("AGENTKIT_HTTP_RETRIES", "-1"),
        ("SKILLS_MODE", "cloud"),
        ("CLOUD_PROVIDER", "vestak"),
        ("AIO_SANDBOX_URL", "a.test?key=1"),
        ("VOLCENGINE_SECRET_KEY", "half-of-a-pair"),
        ("SKILL_SPACE_POLICY", r#"{"mode": "block", "ids": []}"#),
        ("SKILL_SPACE_POLICY", r#"{"mode": "deny", "ids": [" s-a"]}"#),
        ("SKILL_SPACE_POLICY", r#"{"mode": "deny", "ids": ["s-a"], "spaces": {}}"#),
        ("SKILL_SPACE_POLICY", "\t"),
    ] {
        let error = AgentKit::from_vars([(name, value)]).unwrap_err().to_string();
        assert!(error.starts_with(&format!("{name} must be")) && !error.contains(value), "{error}");
    }
    assert_fails(
        AioSandbox::self_hosted("http://127.0.0.1", Some("two\nlines")),
        "cannot be sent in a header",
    );
}

#[test]
fn modes_have_veadks_names() {
    for name in ["local", "skills_sandbox", "aio_sandbox"] {
        assert_eq!(name.parse::<SkillsMode>().unwrap().to_string(), name);
    }
    assert_fails("aio".parse::<SkillsMode>(), "write local, skills_sandbox or aio_sandbox");
}
