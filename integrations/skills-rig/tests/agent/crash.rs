//! A process is killed while the model answers an approved call, and the call is approved again.

use std::env;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use rig_agent::AgentBuilder;
use rig_agent::agent::{AgentHook, CompletionCallAction, CompletionCallEvent, HookContext};
use rig_core::message::Message;
use rig_core::test_utils::MockCompletionModel;
use skills_rig::{BuildWithSkills, SkillAgent};
use skills_runtime::{FolderStore, SessionState};

use crate::support::*;

const FOLDER: &str = "SKILLS_TEST_CONVERSATION";
const WAITING: &str = "waiting for the model";

struct ModelNeverAnswers;

impl AgentHook for ModelNeverAnswers {
    async fn on_completion_call(&self, _: &HookContext, _: CompletionCallEvent<'_>) -> CompletionCallAction {
        println!("{WAITING}");
        std::future::pending().await
    }
}

/// Takes up the saved conversation and approves its call. It saves nothing, which is the worst case.
async fn approve(builder: AgentBuilder, folder: &Path) -> (SkillAgent, Vec<Message>) {
    let saved = std::fs::read(folder.join("saved.json")).unwrap();
    let (state, mut history): (SessionState, Vec<Message>) = serde_json::from_slice(&saved).unwrap();
    let runtime = shop().approval_store(FolderStore::new(folder)).build().unwrap();
    let mut agent = builder.build_with_skills(runtime.resume(context(), state).await.unwrap());
    let pending = agent.session().pending().remove(0);
    agent.settle(&pending, true, &mut history).await.unwrap();
    println!("paid {:?}", Ledger::of(&agent));
    assert_eq!(answer(agent.proceed(&mut history).await), "Done.");
    (agent, history)
}

#[tokio::test]
async fn it_is_paid_once() {
    let model = MockCompletionModel::text("Done.");
    if let Some(folder) = env::var_os(FOLDER) {
        approve(builder(&model).add_hook(ModelNeverAnswers), folder.as_ref()).await;
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let (mut agent, _) =
        scripted(shop().approval_store(FolderStore::new(&folder)), [calls([refund_of(7)])]).await;
    let mut history = Vec::new();
    approval(agent.chat("Refund 7.", &mut history).await);
    let saved = serde_json::to_vec(&(agent.session().snapshot(), history)).unwrap();
    std::fs::write(folder.path().join("saved.json"), saved).unwrap();

    let mut child = Command::new(env::current_exe().unwrap())
        .args(["crash::it_is_paid_once", "--exact", "--no-capture"])
        .env(FOLDER, folder.path())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let printed: String = lines.take_while(|line| line != WAITING).collect();
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success() && printed.contains("paid [7]"), "{printed}");

    let (agent, history) = approve(builder(&model), folder.path()).await;
    assert_eq!((Ledger::of(&agent), results(&history)), (vec![], vec!["refunded 7".to_owned()]));
}
