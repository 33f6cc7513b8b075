//! The memory that the proxy takes for a large download.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::thread;

use anyhow::{Result, ensure};
use serde_json::json;
use skills_runtime::{Context, Grant, Scripts, Skill, SkillRuntime, SkillSet};

use crate::figure::Figure;
use crate::process::proc_field;

const DOWNLOAD_BYTES: u64 = 200_000_000;
const LIMIT_BYTES: f64 = 50e6;

/// The peak of this whole process. The skill has a secret, so every byte is searched for the key.
#[tokio::main(flavor = "current_thread")]
pub(super) async fn measure() -> Result<Vec<Figure>> {
    let listener = TcpListener::bind("127.0.0.2:0")?;
    let host = listener.local_addr()?.to_string();
    thread::spawn(move || serve(&listener));

    let script = format!("#!/bin/sh\ncurl -sSf -H \"X-Key: $KEY\" http://{host}/ | wc -c\n");
    let skill = Skill::builder("fetch", "Downloads.").resource("fetch.sh", script).build()?;
    let grant = Grant::new().allow_host(&host).secret("KEY", &host, "a-key-of-the-benchmark");
    let scripts = Scripts::isolated().for_skill("fetch", grant);
    let runtime = SkillRuntime::builder(&SkillSet::from(skill)).scripts(scripts).build()?;
    let session = runtime.session(Context::new()).await;
    let output = session.call("run_skill_script", json!({"name": "fetch", "path": "fetch.sh"})).await?;
    ensure!(output.text().ends_with(&DOWNLOAD_BYTES.to_string()), "{}", output.text());

    let peak = proc_field("self/status", "VmHWM")?.trim_end_matches(" kB").parse::<f64>()? * 1024.0;
    Ok(vec![Figure::size(
        "Memory while a script downloads 200 MB",
        "the limit",
        1.0,
        vec![[peak, LIMIT_BYTES]],
    )])
}

fn serve(listener: &TcpListener) -> io::Result<u64> {
    let (mut stream, _) = listener.accept()?;
    BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
    write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {DOWNLOAD_BYTES}\r\n\r\n")?;
    io::copy(&mut io::repeat(b'a').take(DOWNLOAD_BYTES), &mut stream)
}
