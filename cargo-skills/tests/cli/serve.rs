//! `cargo skills serve`, with a client on its pipes or its port.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::project::{Project, Run, each, mixed};

pub(crate) struct Server {
    child: Child,
    stdout: BufReader<ChildStdout>,
    stderr: BufReader<ChildStderr>,
}

impl Server {
    pub(crate) fn start(command: &mut Command) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stdout, stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        Self { child, stdout: BufReader::new(stdout), stderr: BufReader::new(stderr) }
    }

    /// Waits for a line of stderr with `text` in it.
    pub(crate) fn remark(&mut self, text: &str) -> String {
        let mut lines = (&mut self.stderr).lines().map(Result::unwrap);
        lines.find(|line| line.contains(text)).unwrap_or_else(|| panic!("it ended without saying {text:?}"))
    }

    fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    pub(crate) fn ask(&mut self, method: &str, params: Value) -> Value {
        self.exchange(&request(method, params))
    }

    /// Starts a session, which a server with the workspace tools needs.
    #[cfg(target_os = "linux")]
    pub(crate) fn initialize(&mut self) {
        let client = json!({"name": "test", "version": "1"});
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
        self.ask_in_session("initialize", &hello);
        self.send(r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn ask_in_session(&mut self, method: &str, params: &Value) -> Value {
        self.exchange(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string())
    }

    fn exchange(&mut self, request: &str) -> Value {
        self.send(request);
        let messages = (&mut self.stdout).lines().map(|line| line.unwrap().parse::<Value>().unwrap());
        messages.into_iter().find(|message| message["id"] == 1).unwrap()["result"].take()
    }

    pub(crate) fn run_script(&mut self, skill: &str) -> String {
        self.ask("tools/call", script_call(skill))["content"][0]["text"].as_str().unwrap().to_owned()
    }

    pub(crate) fn hang_up(&mut self) -> Option<i32> {
        drop(self.child.stdin.take());
        self.child.wait().unwrap().code()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn request(method: &str, mut params: Value) -> String {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string()
}

fn script_call(skill: &str) -> Value {
    json!({"name": "run_skill_script", "arguments": {"name": skill, "path": "run.sh"}})
}

fn tea() -> Project {
    Project::new().skill("tea", "Brew tea.", "Boil water.")
}

const GUARDED: &str = "---\nname: pay\ndescription: Pay.\ngovernance:\n  guardrails: [audit]\n---\nPay.\n";

#[test]
fn it_serves_on_stdio_until_the_input_ends() {
    let project = tea().file("skills/pay/SKILL.md", GUARDED);
    let mut server = Server::start(&mut project.command(&["serve"]));
    assert_eq!(server.remark("Serving"), "Serving 2 skills on stdio");
    server.send("junk");
    let tools = server.ask("tools/list", json!({}));
    assert_eq!(
        each(&tools["tools"], "name"),
        ["list_skills", "load_skill", "load_skill_resource", "search_skills"]
    );
    let file = server.ask("resources/read", json!({"uri": "skill://tea/SKILL.md"}));
    assert_eq!(each(&file["contents"], "text"), [project.read("skills/tea/SKILL.md")]);
    assert_eq!(server.hang_up(), Some(0));
}

#[test]
fn an_error_stops_it_unless_a_flag_accepts_it() {
    assert_eq!(mixed().run(&["serve"]).exits(1).remarks("--allow name-mismatch@wether").stdout, "");
    mixed().run(&["serve", "missing", "--watch"]).exits(1).remarks("[no-skills]");
    mixed().run(&["serve", "-A", "name-mismatch"]).exits(0).remarks("Serving 3 skills");
    mixed().run(&["serve", "--http", "nowhere"]).exits(2).remarks("write a port");
    Run::of(tea().command(&["serve", "--http", "0"]).env("SKILLS_MCP_TOKEN", ""))
        .exits(2)
        .remarks("bearer token");
}

/// The port is taken on loopback, so a server that gets as far as binding it fails there, and never listens.
#[test]
#[cfg(target_os = "linux")]
fn an_address_beyond_loopback_needs_a_token_or_leave_to_do_without() {
    let (project, taken) = (tea(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let address = format!("0.0.0.0:{}", taken.local_addr().unwrap().port());
    project.run(&["bundle", "-o", "brewer"]).exits(0);
    for (token, flag, remark) in [
        (None, None, "set SKILLS_MCP_TOKEN"),
        (Some(""), None, "SKILLS_MCP_TOKEN is empty"),
        (Some("s3cret"), None, "cannot listen"),
        (None, Some("--allow-anonymous"), "cannot listen"),
    ] {
        for mut command in
            [project.command(&["serve"]), project.program(project.path("brewer").to_str().unwrap())]
        {
            command.args(["--http", &address]).args(flag).env_remove("SKILLS_MCP_TOKEN");
            Run::of(command.envs(token.map(|token| ("SKILLS_MCP_TOKEN", token)))).exits(2).remarks(remark);
        }
    }
}

#[test]
fn a_skill_that_the_extension_cannot_carry_does_not_spoil_the_listing() {
    let project = tea().skill("Odd_Name", "Odd.", "").skill("404", "Lost.", "");
    let mut server = Server::start(&mut project.command(&["serve", "-A", "name-format"]));
    let listing = server.ask("skills/list", json!({}));
    assert_eq!(each(&listing["skills"], "uri"), ["skill://404/SKILL.md", "skill://tea/SKILL.md"]);
}

#[test]
fn watch_takes_in_a_good_edit_and_outlasts_a_broken_one() {
    let project = tea();
    let mut server = Server::start(&mut project.command(&["serve", "--watch"]));
    let names =
        |server: &mut Server| each(&server.ask("resources/list", json!({}))["resources"], "name").join(" ");
    assert_eq!(names(&mut server), "tea");

    let project = project.skill("coffee", "Brew coffee.", "Grind.");
    server.remark("Reloaded 2 skills");
    assert_eq!(names(&mut server), "coffee tea");

    let _project = project.file("skills/tea/SKILL.md", "No frontmatter.");
    server.remark("[missing-frontmatter]");
    server.remark("still serving");
    assert_eq!(names(&mut server), "coffee tea");
}

#[test]
fn http_is_on_loopback_and_takes_its_token_from_the_environment() {
    let project = tea();
    let mut command = project.command(&["serve", "--http", "0", "--allow-host", "skills.example"]);
    let mut server = Server::start(command.env("SKILLS_MCP_TOKEN", "s3cret"));
    let remark = server.remark("Serving 1 skill at http://127.0.0.1:");
    let address = remark.split('/').nth(2).unwrap();

    let body = request("skills/list", json!({}));
    for (token, answer) in [("s3cret", "skill://tea/SKILL.md"), ("guess", "401 Unauthorized")] {
        let message = format!(
            "POST /mcp HTTP/1.1\r\nHost: skills.example\r\nAuthorization: Bearer {token}\r\nConnection: close\r\n\
             Accept: application/json, text/event-stream\r\nContent-Type: application/json\r\n\
             MCP-Protocol-Version: 2026-07-28\r\nMcp-Method: skills/list\r\nContent-Length: {}\r\n\r\n{body}",
            body.len(),
        );
        let (mut socket, mut response) = (TcpStream::connect(address).unwrap(), String::new());
        socket.write_all(message.as_bytes()).unwrap();
        socket.read_to_string(&mut response).unwrap();
        assert!(response.contains(answer), "{response}");
    }
}

#[test]
#[ignore = "needs Landlock"]
fn scripts_run_unless_their_skill_names_a_guardrail() {
    let project = tea()
        .file("skills/tea/run.sh", "echo brewed")
        .file("skills/pay/SKILL.md", GUARDED)
        .file("skills/pay/run.sh", "echo paid");
    let mut server = Server::start(&mut project.command(&["serve", "--scripts"]));
    assert!(server.run_script("tea").contains("brewed"));
    assert!(server.run_script("pay").contains("does not have the guardrail `audit`"));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Landlock"]
fn a_hang_up_or_a_signal_in_mid_call_stops_the_script_and_removes_the_workspace() {
    use std::path::Path;
    use std::time::{Duration, Instant};
    use std::{fs, thread};

    use crate::project::BINARY;

    #[track_caller]
    fn wait_for<T>(mut poll: impl FnMut() -> Option<T>) -> T {
        let deadline = Instant::now() + Duration::from_mins(1);
        loop {
            if let Some(value) = poll() {
                return value;
            }
            assert!(Instant::now() < deadline, "timed out");
            thread::sleep(Duration::from_millis(10));
        }
    }

    let script = "if [ -e pid ]; then echo $$ > pid; exec sleep 600; fi; pwd; touch pid";
    let project = tea().file("skills/tea/run.sh", script);
    for signal in [None, Some("TERM"), Some("HUP")] {
        // The tests may themselves run under `nohup`, which a child inherits.
        let arguments = ["--default-signal=HUP", BINARY, "serve", "--sandbox", "landlock"];
        let mut server = Server::start(project.program("env").args(arguments));
        let answer = server.run_script("tea");
        let folder = Path::new(answer.lines().find(|line| line.starts_with('/')).unwrap());
        server.send(&request("tools/call", script_call("tea")));
        let pid = wait_for(|| fs::read_to_string(folder.join("pid")).unwrap().trim().parse::<u32>().ok());
        if let Some(signal) = signal {
            Run::of(Command::new("sh").args(["-c", "kill -$0 $1", signal, &server.child.id().to_string()]))
                .exits(0);
            // `wait` would close the input first.
            wait_for(|| server.child.try_wait().unwrap());
        }
        assert_eq!(server.hang_up(), Some(0));
        assert!(!folder.exists());
        // A process that has ended has no working directory, even before it is reaped.
        wait_for(|| fs::read_link(format!("/proc/{pid}/cwd")).err());
    }
}

/// Node.js gives a server sockets in the place of pipes, and a read of one cannot be cancelled.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Landlock"]
fn a_signal_removes_a_large_workspace_while_a_socket_is_being_read() {
    use std::os::fd::OwnedFd;
    use std::os::unix::net::UnixStream;

    let project = tea().file("skills/tea/run.sh", "cd $TMPDIR; seq 3000 | xargs mkdir");
    let (temporary, (mut ours, theirs)) = (tempfile::tempdir().unwrap(), UnixStream::pair().unwrap());
    let mut command = project.command(&["serve", "--scripts"]);
    command.env("TMPDIR", temporary.path()).stdin(OwnedFd::from(theirs)).stdout(Stdio::piped());
    let mut server = command.stderr(Stdio::null()).spawn().unwrap();
    writeln!(ours, "{}", request("tools/call", script_call("tea"))).unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("exit code: 0")));

    Run::of(Command::new("sh").args(["-c", "kill $0", &server.id().to_string()])).exits(0);
    assert!(server.wait().unwrap().success());
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
}

#[test]
#[ignore = "needs Landlock"]
fn the_flags_set_the_limits() {
    for (flag, value, script, answer) in [
        ("--timeout", "1s", "", "timed out after 1s"),
        ("--max-memory", "10MB", "printf -v x %30000000s", "memory limit of 10 MiB"),
        ("--max-processes", "2", "sleep 600 & sleep 600 &", "limit of 2 processes"),
        ("--max-disk", "1m", "head -c 2M /dev/zero > f", "disk limit of 1 MiB"),
    ] {
        let project = tea().file("skills/tea/run.sh", &format!("{script}\nsleep 600; :"));
        let given =
            Server::start(&mut project.command(&["serve", "--scripts", flag, value])).run_script("tea");
        assert!(given.contains(answer), "{given}");
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Landlock"]
fn under_nohup_the_server_outlives_its_terminal() {
    use crate::project::BINARY;

    let project = tea().file("skills/tea/run.sh", "echo brewed");
    let mut server = Server::start(project.program("nohup").args([BINARY, "serve", "--scripts"]));
    assert!(server.run_script("tea").contains("brewed"));
    Run::of(Command::new("sh").args(["-c", "kill -HUP $0", &server.child.id().to_string()])).exits(0);
    assert!(server.run_script("tea").contains("brewed"));
    assert_eq!(server.hang_up(), Some(0));
}

#[test]
fn a_user_can_call_a_hidden_skill_and_the_catalogue_has_a_budget() {
    let hidden =
        "---\nname: deploy\ndescription: Deploy.\ndisable-model-invocation: true\n---\nShip $ARGUMENTS.\n";
    let project = tea().file("skills/deploy/SKILL.md", hidden);
    let mut server = Server::start(&mut project.command(&["serve", "--catalog-budget", "1"]));
    let prompt = server.ask("prompts/get", json!({"name": "deploy", "arguments": {"arguments": "v2"}}));
    assert_eq!(prompt["messages"][0]["content"]["text"], "Ship v2.");
    assert!(
        server.ask("server/discover", json!({}))["instructions"]
            .as_str()
            .unwrap()
            .contains("1 more not shown")
    );
}

#[test]
fn pictures_are_sent_unless_a_flag_says_not_to() {
    let project = tea();
    // The header of a picture of one pixel, which is all that is read.
    let png = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01";
    std::fs::write(project.path("skills/tea/cup.png"), png).unwrap();
    let read = json!({"name": "load_skill_resource", "arguments": {"name": "tea", "path": "cup.png"}});
    for (arguments, types) in
        [(&["serve"][..], &["text", "image"][..]), (&["serve", "--no-images"], &["text"])]
    {
        let answer = Server::start(&mut project.command(arguments)).ask("tools/call", read.clone());
        assert_eq!(each(&answer["content"], "type"), types);
    }
}

#[test]
fn a_flag_for_scripts_must_be_whole_and_have_scripts_to_apply_to() {
    tea().run(&["serve", "--allow-network"]).exits(2).remarks("--scripts");
    tea().run(&["serve", "--scripts", "--interpreter", "python"]).exits(2).remarks("py=.venv/bin/python");
    for size in ["200", "0M", "1.5G", "99999999999T"] {
        tea().run(&["serve", "--scripts", "--max-memory", size]).exits(2).remarks("`200M`");
    }
    tea().run(&["serve", "--scripts", "--env", "NO_SUCH_VARIABLE"]).exits(2).remarks("not found");
    tea().run(&["serve", "--scripts", "--allow-read", "no-such-folder"]).exits(2).remarks("no-such-folder");
}

#[test]
#[ignore = "needs Landlock and bubblewrap"]
fn the_flags_reach_either_sandbox() {
    let project =
        tea().file("skills/tea/run.sh", "echo $KIND $SECRET $(cat $DATA/a) ${BASH:-sh} >$OUT/b; cat $OUT/b");
    let project = project.file("data/a", "read").file("out/b", "");
    let [data, out] = [("DATA", "data"), ("OUT", "out")]
        .map(|(name, path)| format!("{name}={}", project.path(path).display()));
    for sandbox in ["landlock", "isolated"] {
        let mut command = project.command(&["serve", "--sandbox", sandbox, "--interpreter", "sh=/bin/dash"]);
        command.args(["--allow-read", "data", "--allow-write", "out", "--env", &data, "--env", &out]);
        command.args(["--env", "KIND=green", "--env", "SECRET"]).env("SECRET", "leaf");
        let answer = Server::start(&mut command).run_script("tea");
        assert!(answer.ends_with("green leaf read sh"), "{answer}");
    }
}
