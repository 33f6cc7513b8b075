//! A workspace on this machine. All that touches the disk runs on a blocking thread.

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::Mutex;

use super::storage::Storage;
use super::watch::Watch;
use super::{Host, process};
use crate::tool::callback::off_thread;
use crate::workspace::executor::Listing;
use crate::workspace::{Opened, network};
use crate::{Invocation, ProcessOutput, Resource, WorkspaceBackend};

#[derive(Clone)]
pub(in crate::workspace) struct LocalWorkspace {
    host: Arc<Host>,
    storage: Arc<Storage>,
    /// Held by the thread that changes files. It goes on if its call is dropped, so the next change must wait for it.
    changing: Arc<Mutex<()>>,
}

impl LocalWorkspace {
    pub(super) fn open(storage: Storage, host: Arc<Host>) -> Opened {
        let local = Self { host, storage: Arc::new(storage), changing: Arc::default() };
        Opened::new(Box::new(local.clone()), Some(local))
    }

    pub(in crate::workspace) fn kept_name(&self) -> Option<String> {
        self.storage.kept_name()
    }

    /// False if that cannot be told. It blocks, but briefly.
    pub(in crate::workspace) fn holds_only_skills(&self) -> bool {
        self.storage.holds_only_skills().unwrap_or(false)
    }

    pub(in crate::workspace) async fn move_untrusted_aside(&self, folder: &str) -> io::Result<()> {
        let folder = folder.to_owned();
        self.change(move |storage| storage.move_untrusted_aside(&folder)).await
    }

    async fn look<T: Send + 'static>(&self, work: impl FnOnce(&Storage) -> T + Send + 'static) -> T {
        let storage = Arc::clone(&self.storage);
        off_thread(move || work(&storage)).await
    }

    async fn change<T: Send + 'static>(&self, work: impl FnOnce(&Storage) -> T + Send + 'static) -> T {
        let changing = Arc::clone(&self.changing).lock_owned().await;
        self.look(move |storage| {
            let _changing = changing;
            work(storage)
        })
        .await
    }

    /// The model cannot change a setting, so a hint goes to the log and not into the answer.
    async fn log_hint(&self, invocation: &Invocation, error: Option<ErrorKind>) {
        let (host, job) = (Arc::clone(&self.host), invocation.clone());
        let guess = move || host.environments.get(job.caller.granted()).hint(&job, error);
        if let Some(setting) = off_thread(guess).await {
            tracing::warn!("a script may have failed because of its sandbox; if so, it takes {setting}");
        }
    }
}

#[async_trait]
impl WorkspaceBackend for LocalWorkspace {
    fn root(&self) -> &str {
        self.storage.visible_root()
    }

    async fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let path = path.to_owned();
        self.look(move |storage| storage.holding(&path)?.read(&path, limit)).await
    }

    async fn write(&self, files: Vec<Resource>) -> io::Result<()> {
        self.change(move |storage| files.iter().try_for_each(|file| storage.write(file))).await
    }

    async fn write_skill(&self, folder: &str, files: Vec<Resource>) -> io::Result<()> {
        let folder = folder.to_owned();
        self.change(move |storage| storage.write_skill(&folder, &files)).await
    }

    async fn remove(&self, paths: &[String]) -> io::Result<()> {
        let paths = paths.to_vec();
        self.change(move |storage| storage.remove(&paths)).await;
        Ok(())
    }

    async fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        Ok(self.list_with_metadata(folder).await?.into_keys().collect())
    }

    async fn list_with_metadata(&self, folder: &str) -> io::Result<Listing> {
        let folder = folder.to_owned();
        self.look(move |storage| storage.list(&folder)).await
    }

    /// This is asked before every tool call, so it also restores the workspace's own folders.
    async fn missing(&self, paths: Vec<String>) -> io::Result<HashSet<String>> {
        self.change(move |storage| {
            // On a full disk it fails, and a command that frees space must still run.
            let _ = storage.make_folders();
            storage.missing(&paths)
        })
        .await
    }

    async fn run(&self, invocation: &Invocation) -> io::Result<ProcessOutput> {
        let (host, job, storage) = (Arc::clone(&self.host), invocation.clone(), Arc::clone(&self.storage));
        let made = off_thread(move || {
            storage.make_folders_for(&job.caller);
            let watch = Watch::new(&storage);
            let may_write = !watch.as_ref().is_some_and(Watch::started_full);
            storage.link_node_modules(&job);
            let environment = host.environment(job.caller.granted(), &job.packages)?;
            environment.command(&job, &storage, may_write).map(|(command, program)| (command, program, watch))
        })
        .await;
        if let Err(error) = &made {
            self.log_hint(invocation, Some(error.kind())).await;
        }
        let (command, program, watch) = made?;
        let running = process::run(command, self.host.spawner.as_ref(), watch.as_ref(), invocation);
        let (exit_code, ended_by) = network::serving(invocation.proxy.as_ref(), running).await?;

        let caller = invocation.caller.clone();
        let finish = move |storage: &Storage| {
            storage.link_shared_folders(&caller);
            watch?.check_disk_after(exit_code)
        };
        let exceeded = ended_by.or(self.look(finish).await);
        if exit_code != 0 && exceeded.is_none() {
            self.log_hint(invocation, None).await;
        }
        let (streams, program) = (invocation.capture.streams(), Some(program.display().to_string()));
        Ok(ProcessOutput { exit_code, streams, program, exceeded })
    }

    async fn delete(&self) -> io::Result<()> {
        self.change(Storage::delete).await
    }
}
