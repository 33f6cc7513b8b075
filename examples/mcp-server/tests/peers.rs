//! The binary, copied alone to an empty folder, against the protocol's own conformance suite and Python client.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use skills_mcp::{Http, Server};
use skills_runtime::{Image, SkillRuntime, SkillSet, Tool, ToolOutput, skills};

/// Copied once, before any test starts a process, which could inherit the file while it is open for writing.
static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mcp-server-alone");
    fs::create_dir_all(&folder).unwrap();
    let binary = folder.join("mcp-server");
    fs::copy(env!("CARGO_BIN_EXE_mcp-server"), &binary).unwrap();
    binary
});

fn peer(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/tools").join(path);
    assert!(path.exists(), "{} is missing; run .ci/tools", path.display());
    path
}

fn stdout_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{stdout}{}", String::from_utf8_lossy(&output.stderr));
    stdout
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
#[ignore = "needs Landlock, and the conformance suite from .ci/tools"]
fn the_conformance_suite_passes() {
    let mut server = Running(Command::new(&*BINARY).arg("0").stderr(Stdio::piped()).spawn().unwrap());
    let url = BufReader::new(server.0.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(url.starts_with("http://127.0.0.1:"), "{url}");

    for (scenario, checks) in [("enumeration", 32), ("manifest", 6), ("directory", 7)] {
        passes(&url, &format!("sep-2640-skills-{scenario}"), checks);
    }
}

/// A scenario that skips its checks also succeeds, so their number is what counts.
fn passes(url: &str, scenario: &str, checks: usize) {
    let report =
        stdout_of(
            Command::new(peer("conda/bin/node"))
                .arg(peer("conformance/node_modules/.bin/conformance"))
                .args(["server", "--url", url, "--scenario", scenario]),
        );
    assert!(report.contains(&format!("Passed: {checks}/{checks}, 0 failed, 0 warnings")), "{report}");
}

/// These scenarios ask for prompts and tools by fixed names.
#[tokio::test]
#[ignore = "needs the conformance suite from .ci/tools"]
async fn the_scenarios_for_prompts_and_images_pass() {
    static SKILLS: SkillSet =
        skills!("tests/conformance", allow = ["name-format", "name-mismatch", "untracked-directory"]);
    const PIXEL: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01";

    let picture = Tool::new("test_image_content", "Give a picture.", |_, ()| async {
        Image::new(PIXEL).map(|image| ToolOutput::new("A pixel").with_image(image))
    });
    let runtime = SkillRuntime::builder(&SKILLS).images(true).tool(picture).build().unwrap();
    let listener = Server::new(runtime).bind(Http::new().address(([127, 0, 0, 1], 0))).await.unwrap();
    let url = listener.url();
    tokio::spawn(listener.serve());
    let scenarios = [
        ("prompts-list", 2),
        ("prompts-get-simple", 2),
        ("prompts-get-with-args", 2),
        ("tools-call-image", 2),
    ];
    let run = move || scenarios.into_iter().for_each(|(scenario, checks)| passes(&url, scenario, checks));
    tokio::task::spawn_blocking(run).await.unwrap();
}

#[test]
#[ignore = "needs Landlock, and the Python client from .ci/tools"]
fn the_python_client_lists_loads_reads_and_runs_the_skills() {
    let client = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/client.py");
    for (mode, version) in [("auto", "2026-07-28"), ("legacy", "2025-11-25")] {
        let spoken = stdout_of(Command::new(peer("python/bin/python")).arg(&client).arg(&*BINARY).arg(mode));
        assert_eq!(spoken.trim(), version);
    }
    assert_eq!(fs::read_dir(BINARY.parent().unwrap()).unwrap().count(), 1, "the server left a file behind");
}
