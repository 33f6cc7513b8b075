//! The choice of a mode, and the tools that it gives.

use skills_agentkit::SkillsMode::{AioSandbox, Local, SkillsSandbox};
use skills_agentkit_mock::{AIO_TOOL, CUSTOM_TOOL, Fault, SKILL_TOOL};
use skills_runtime::{Scripts, ToolSpec};

use crate::support::{assert_fails, conversation, execute, kit, mock, obliging, open, runtime, skill};

const TOOL: &str = "AGENTKIT_TOOL_ID";

#[tokio::test]
async fn the_environment_decides_and_the_service_is_asked_only_if_need_be() {
    let mock = mock();
    let url = mock.sandbox_url();
    let cases: [(&[(_, &str)], _, _); 8] = [
        (&[], Local, 0),
        (&[(TOOL, ""), ("AGENTKIT_TOOL_ID_SKILLS", SKILL_TOOL)], Local, 0),
        (&[(TOOL, AIO_TOOL), ("SKILLS_MODE", "local")], Local, 0),
        (&[(TOOL, SKILL_TOOL), ("AIO_SANDBOX_URL", &url)], AioSandbox, 0),
        (&[(TOOL, AIO_TOOL)], AioSandbox, 1),
        (&[(TOOL, SKILL_TOOL)], SkillsSandbox, 2),
        (&[(TOOL, CUSTOM_TOOL)], SkillsSandbox, 3),
        (&[(TOOL, "t-unknown")], SkillsSandbox, 4),
    ];
    for (vars, mode, asked) in cases {
        assert_eq!((kit(&mock, vars).mode().await.unwrap(), mock.requests("GetTool").len()), (mode, asked));
    }
    mock.inject("GetTool", [Fault::Status(502)]);
    assert_fails(kit(&mock, &[(TOOL, AIO_TOOL)]).mode().await, "GetTool failed with HTTP status 502");
}

#[tokio::test]
async fn a_model_sees_the_same_in_aio_mode_as_in_local_mode() {
    let mock = obliging();
    let kit = kit(&mock, &[(TOOL, AIO_TOOL), ("AGENTKIT_TOOL_ID_SKILLS", SKILL_TOOL)]);
    let session = async |mode| {
        open(
            kit.configure(mode, runtime([skill("tides").resource("a.sh", "")]), Scripts::unconfined())
                .unwrap(),
            conversation(),
        )
        .await
    };
    let (local, aio, remote) =
        (session(Local).await, session(AioSandbox).await, session(SkillsSandbox).await);
    assert_eq!((local.tools(), local.system_prompt("")), (aio.tools(), aio.system_prompt("")));

    let has = |tools: Vec<ToolSpec>| {
        ["bash", "run_skill_script", "execute_skills"]
            .map(|name| tools.iter().any(|tool| tool.name() == name))
    };
    assert_eq!([has(aio.tools()), has(remote.tools())], [[true, true, false], [false, false, true]]);
    assert!(remote.system_prompt("").contains("All about tides."));
    assert_eq!(execute(&remote).await.unwrap(), "done");
}

#[test]
fn a_cloud_mode_with_no_sandbox_never_runs_here() {
    let kit = kit(&mock(), &[]);
    for mode in [AioSandbox, SkillsSandbox] {
        assert_fails(kit.configure(mode, runtime([]), Scripts::unconfined()), "takes AGENTKIT_TOOL_ID");
    }
}
