//! What an executor of one's own is asked to do.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;
use skills_runtime::{
    Context, Executor, Interrupt, Invocation, ProcessOutput, Resource, Scripts, WorkspaceBackend, async_trait,
};
use tokio::time::sleep;

use super::{RUN, kit, script, stdout, with_tools};
use crate::session::fixture::{Expect, assert_has, note, obedient, open, probe, seconds};

/// Takes longer to boot than a script may run.
struct Slow {
    is_down: Arc<AtomicBool>,
}

/// Logs what is written, and answers with what it was to run.
struct Recorder(Context);

#[async_trait]
impl Executor for Slow {
    async fn open(&self, context: &Context, folders: &[&str]) -> io::Result<Box<dyn WorkspaceBackend>> {
        sleep(seconds(100)).await;
        if self.is_down.load(Ordering::Relaxed) {
            return Err(io::Error::other("no capacity"));
        }
        note(context, &folders.join(" "));
        Ok(Box::new(Recorder(context.clone())))
    }
}

#[async_trait]
impl WorkspaceBackend for Recorder {
    fn root(&self) -> &'static str {
        "/far"
    }

    async fn write(&self, files: Vec<Resource>) -> io::Result<()> {
        note(&self.0, &files.iter().map(Resource::path).collect::<Vec<_>>().join(" "));
        Ok(())
    }

    async fn remove(&self, _: &[String]) -> io::Result<()> {
        Ok(())
    }

    async fn read(&self, _: &str, _: u64) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    async fn list(&self, _: &str) -> io::Result<Vec<String>> {
        Ok(Vec::new())
    }

    async fn run(&self, run: &Invocation) -> io::Result<ProcessOutput> {
        let told =
            format!("{:?} {:?} in {} for {:?}", run.programs(), run.args(), run.folder(), run.timeout());
        Ok(ProcessOutput::new(0, told, ""))
    }
}

#[tokio::test(start_paused = true)]
async fn it_is_opened_once_outside_the_timeout_and_tried_again_after_a_failure() {
    let is_down = Arc::new(AtomicBool::new(true));
    let scripts = Scripts::remote(Slow { is_down: Arc::clone(&is_down) });
    let session = open(with_tools(kit(&[("a.py", "")]), scripts)).await;
    assert_has(&session.error(RUN, script("a.py", &[])).await, "no capacity");

    is_down.store(false, Ordering::Relaxed);
    let (answer, _) =
        tokio::join!(session.ok(RUN, script("a.py", &["x"])), session.ok(RUN, script("a.py", &[])));
    assert_eq!(
        stdout(&answer),
        r#"["python3", "python"] ["/far/skills/kit/a.py", "x"] in /far/skills/kit for 60s"#
    );
    assert_eq!(session.ran(), ["skills uploads outputs home tmp", "skills/kit/a.py skills/kit/SKILL.md"]);
}

#[tokio::test(start_paused = true)]
async fn an_abort_while_it_boots_stops_the_script() {
    let scripts = Scripts::remote(Slow { is_down: Arc::default() });
    let session =
        open(with_tools(kit(&[("a.py", "")]), scripts).tool(probe("pay").guardrail(obedient()))).await;
    let abort = session.call("pay", json!({"abort": "fraud", "delay": 1}));
    let (ending, _) = tokio::join!(session.call(RUN, script("a.py", &[])), abort);
    assert!(matches!(ending, Err(Interrupt::Aborted(_))), "{ending:?}");
}
