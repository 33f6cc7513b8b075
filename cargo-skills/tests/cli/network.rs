//! What `serve` and a bundle do with the hosts and secrets that a manifest grants.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use crate::project::{Project, Run};
use crate::serve::Server;

/// The skill `rates`, whose secret `KEY` is for `host`.
fn granting(host: &str) -> Project {
    let manifest = format!(
        "[sources.own]\npath = 'skills'\n[skills.rates]\nhosts = ['{host}']\nsecrets.KEY = '{host}'\n"
    );
    Project::new().skill("rates", "Look up rates.", "Ask.").file("skills.toml", &manifest)
}

/// A server that answers each request with its headers. Gives its address.
fn echo() -> String {
    let listener = TcpListener::bind("127.0.0.2:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            write!(stream, "HTTP/1.0 200 OK\r\n\r\n{}", head.join("\n")).unwrap();
        }
    });
    address
}

#[test]
#[ignore = "needs bubblewrap and curl"]
fn a_server_and_its_bundle_say_what_is_granted_and_send_the_key_of_their_environment() {
    let host = echo();
    let project =
        granting(&host).file("skills/rates/run.sh", &format!("curl -s -H \"X-Key: $KEY\" http://{host}/"));
    Run::of(project.command(&["bundle", "-o", "bundled"]).env("KEY", "real-value")).exits(0);
    let bytes = std::fs::read(project.path("bundled")).unwrap();
    assert_eq!(memchr::memmem::find(&bytes, b"real-value"), None);

    let bundle = project.program(project.path("bundled").to_str().unwrap());
    for mut command in [project.command(&["serve"]), bundle] {
        let mut server = Server::start(command.arg("--scripts").env("KEY", "real-value"));
        assert_eq!(server.remark("Granting").trim(), format!("Granting `rates`: {host}; $KEY for {host}"));
        // Only the key itself comes back as asterisks.
        let answer = server.run_script("rates");
        assert!(answer.contains("X-Key: **********") && !answer.contains("real-value"), "{answer}");
    }
}

#[test]
fn a_grant_is_an_error_under_landlock() {
    granting("api.example.com")
        .run(&["serve", "--sandbox", "landlock"])
        .exits(2)
        .remarks("the grant for `rates`");
}
