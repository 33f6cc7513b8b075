//! Login files, with and without a credential in them.

use crate::fixture::{Fixture, NOTHING, found};

fn found_with(file: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    found(&Fixture::new().skill("a").file(&format!("a/{file}"), bytes).check())
}

#[test]
fn a_login_file_with_a_credential_is_an_error() {
    for (file, text) in [
        (".npmrc", "//example.com/:_authToken=abc123"),
        (".envrc", "export DB='postgres://me:hunter@db.internal/x'"),
        ("prod.env", "# OLD_TOKEN=a1b2c3d4e5f6a7\r\n"),
        (".kube/config", "users:\n- user:\n    client-key-data: LS0tLS1CRUdJTg=="),
        (".docker/config.json", r#"{"auths":{"r.io":{"auth":"bWU6aHVudGVy"}}}"#),
        (".aws/credentials", "[default]\naws_secret_access_key = wJal/K7MD"),
        (".config/gh/hosts.yml", "github.com:\n  oauth_token: abc"),
        ("token.json", r#"{"token_uri": "https://a.io/token", "refresh_token": "1//0abc"}"#),
        ("credentials.json", r#"{"installed":{"client_id":"1","client_secret":"hush"}}"#),
        ("service-account.json", r#"{"private_key": "-----BEGIN PRIVATE KEY-----\nMIIEvQ\n"}"#),
        ("auth.json", r#"{"access_token": "a1b2c3d4e5f6a7"}"#),
        ("credentials.csv", "Access key ID,Secret access key\nAKIA1234,a1b2c3d4e5f6a7"),
        (".htpasswd", "me:$apr1$abc"),
        ("release.jks", "\0\0"),
    ] {
        assert_eq!(found_with(file, text), [format!("likely-secret a/{file}")]);
    }
    let utf16: Vec<u8> = "\u{feff}TOKEN=abc123".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(found_with("prod.env", utf16), ["likely-secret a/prod.env"]);
}

#[test]
fn settings_and_placeholders_are_no_credentials() {
    for (file, text) in [
        (".npmrc", "always-auth=true\n//example.com/:_authToken=${NPM_TOKEN}"),
        (
            "prod.env",
            "API_KEY=your-key-here\nTOKEN=\nSORT_KEY=created\nMAX_TOKENS=4096\n# token: see the wiki",
        ),
        (".envrc", "export TOKEN=$(pass show token)\nexport DB=postgres://me:me123@localhost/x"),
        (".kube/config", "users:\n- user:\n    client-key: /home/me/key1.pem"),
        (".docker/config.json", r#"{"auths":{"r.io":{}},"credsStore":"desktop"}"#),
        ("secrets.yaml", "existingSecret: database\nkey: prod/db1\npassword: '{{ .Values.password }}'"),
        ("tokens.json", r#"{"token": "color.blue.500"}"#),
        ("auth.json", r#"{"password": "Passwort"}"#),
        ("truststore.jks", "\0\0"),
    ] {
        assert_eq!(found_with(file, text), NOTHING, "{file}");
    }
}
