//! Granted hosts and secrets, with real clients in the sandbox.
//!
//! Every host is a server of the test's own on the loopback, and every name is answered by the test's resolver.

mod clients;
mod refusals;
mod secrets;
mod servers;
mod settings;
mod upstream;

use std::io;

use serde_json::{Value, json};
use skills_runtime::{Grant, Network, Scripts, Session, SkillBuilder, SkillRuntimeBuilder};

use self::servers::{ADDRESS, Server};
use crate::session::fixture::{open, runtime};
use crate::support::skill;

const KEY: &str = "k3y-of-the-Server";
const RUN: &str = "run_skill_script";

/// A skill whose script runs its argument.
fn shell(name: &str) -> SkillBuilder {
    skill(name).resource("a.bash", "eval \"$1\"")
}

fn line(skill: &str, line: &str) -> Value {
    json!({"name": skill, "path": "a.bash", "args": [line]})
}

/// Trusts the tests' servers. The names in `.test` lead to their address, and no other name leads anywhere.
fn network() -> Network {
    let resolve = |name: &str| match name.rsplit('.').next() {
        Some("test") => Ok(vec![ADDRESS]),
        _ => Err(io::Error::other("no such name")),
    };
    Network::new().upstream_proxy(None).trust(servers::AUTHORITY.pem()).resolver(resolve)
}

/// Grants `server` by its name, and the address that the name has.
fn reaching(server: &Server) -> Grant {
    Grant::new().allow_host(server.host()).allow_host(server.address())
}

/// The same, with the secret `KEY` for the name.
fn with_key(server: &Server) -> Grant {
    reaching(server).secret("KEY", server.host(), KEY)
}

/// The skills `rates`, which has `grant`, and `other`.
fn builder(grant: Grant, network: Network) -> SkillRuntimeBuilder {
    let scripts = Scripts::isolated().network(network).for_skill("rates", grant);
    runtime([shell("rates"), shell("other")]).scripts(scripts).workspace_tools(true)
}

async fn session(grant: Grant) -> Session {
    open(builder(grant, network())).await
}

/// The answer to a command of `rates`, whether or not that succeeded. No answer may have the key.
async fn run(session: &Session, command: &str) -> String {
    let answer = session.call(RUN, line("rates", command)).await.unwrap().text().to_owned();
    assert!(!answer.to_lowercase().contains(&KEY.to_lowercase()), "{answer}");
    answer
}

/// A command that sends the secret to `url`.
fn curl(url: &str) -> String {
    format!("curl -sS -H \"Authorization: Bearer $KEY\" {url}")
}
