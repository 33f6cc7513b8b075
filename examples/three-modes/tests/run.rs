//! Runs the example in each mode. Only its environment differs, and every host in that is the mock.

// The mock's All-in-one sandbox is this machine, and a real one is Linux.
#![cfg(target_os = "linux")]

use std::process::{Command, Output};

use skills_agentkit_mock::{AIO_TOOL, Mock, SKILL_TOOL, SPACE};
use skills_runtime::Skill;

fn run(vars: &[(&str, &str)]) -> (Mock, Output) {
    let mock = Mock::start().unwrap();
    mock.publish(&Skill::from_directory("skills/text-stats").unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_three-modes"));
    command.env_clear().env("TMPDIR", mock.folder()).envs(mock.vars()).env("SKILL_SPACE_ID", SPACE);
    let output = command.envs(vars.iter().copied()).output().unwrap();
    (mock, output)
}

#[test]
fn the_environment_alone_decides_where_the_skill_runs() {
    for (tool_id, mode, operations) in [
        ("", "local", [false, false, false]),
        (SKILL_TOOL, "skills_sandbox", [true, true, false]),
        (AIO_TOOL, "aio_sandbox", [true, false, true]),
    ] {
        let (mock, output) = run(&[("AGENTKIT_TOOL_ID", tool_id)]);
        assert!(output.status.success(), "{output:?}");
        let stdout = String::from_utf8(output.stdout).unwrap();
        assert!(stdout.starts_with(&format!("mode: {mode}\n")), "{stdout}");
        assert!(stdout.ends_with("4 words, of which the longest is \"everywhere\"\n"), "{stdout}");
        let seen = ["GetObject", "message/send", "bash/exec"].map(|name| !mock.requests(name).is_empty());
        assert_eq!(seen, operations, "{mode}");
        assert_eq!(mock.refusals(), [""; 0]);
    }
}

#[test]
fn a_mistyped_space_is_an_error_and_is_not_sent() {
    let (mock, output) = run(&[("AGENTKIT_TOOL_ID", AIO_TOOL), ("SKILL_SPACE_ID", "./skils")]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("\"./skils\" is not the id of a Skill Space"));
    assert!(mock.requests("ListSkillsBySkillSpace").is_empty());
}
