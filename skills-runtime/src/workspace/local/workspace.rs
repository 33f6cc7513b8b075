//! A workspace on this machine. All that touches the disk runs on a blocking thread.

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::{env, io};

use async_trait::async_trait;
use tokio::sync::Mutex;

use super::launch::Launch;
use super::storage::Storage;
use super::{Host, hint, process};
use crate::tool::callback::off_thread;
use crate::workspace::backend::{Backend, Job, Listing};
use crate::workspace::output::Capture;
use crate::{ProcessOutput, Resource};

pub(in super::super) struct LocalWorkspace {
    host: Arc<Host>,
    storage: Arc<Storage>,
    /// Held by the thread that changes files. That goes on if its call is dropped, and the next must wait for it.
    changing: Arc<Mutex<()>>,
}

impl LocalWorkspace {
    pub(super) fn new(storage: Storage, host: Arc<Host>) -> Self {
        Self { host, storage: Arc::new(storage), changing: Arc::default() }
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
}

#[async_trait]
impl Backend for LocalWorkspace {
    fn root(&self) -> &str {
        self.storage.visible_root()
    }

    fn kept_name(&self) -> Option<&str> {
        self.storage.kept_name()
    }

    async fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let path = path.to_owned();
        self.look(move |storage| storage.holding(&path)?.read(&path, limit)).await
    }

    async fn write(&self, file: Resource) -> io::Result<()> {
        self.change(move |storage| storage.write(&file)).await
    }

    async fn list(&self, folder: &str) -> io::Result<Listing> {
        let folder = folder.to_owned();
        self.look(move |storage| storage.list(&folder)).await
    }

    async fn write_skill(&self, folder: &str, files: Vec<Resource>) -> io::Result<()> {
        let folder = folder.to_owned();
        self.change(move |storage| storage.write_skill(&folder, &files)).await
    }

    async fn remove_skill(&self, folder: &str, files: Vec<String>) -> io::Result<()> {
        let folder = folder.to_owned();
        self.change(move |storage| storage.remove_skill(&folder, &files)).await;
        Ok(())
    }

    async fn check(&self, files: Vec<String>) -> HashSet<String> {
        self.change(move |storage| {
            // On a full disk it fails, and a command that frees space must still run.
            let _ = storage.make_folders();
            storage.missing(&files)
        })
        .await
    }

    async fn run(&self, job: Job, capture: &Capture) -> io::Result<ProcessOutput> {
        let (host, caller, kept) = (Arc::clone(&self.host), job.caller.clone(), job.invocation.output_limit);
        let (is_confined, names) =
            (host.environments.common.sandbox.is_some(), job.invocation.programs.clone());
        let (command, program) = match self.look(move |storage| host.command(job, storage)).await {
            Err(error) if is_confined && error.kind() == io::ErrorKind::NotFound => {
                hint::log(off_thread(move || hint::for_missing(&names)).await);
                return Err(error);
            }
            made => made?,
        };
        let exit_code = process::run(command, self.host.spawner.as_ref(), capture, kept).await?;
        let streams = capture.streams();
        if is_confined && exit_code != 0 {
            let (host, texts) = (Arc::clone(&self.host), streams.texts());
            let guess =
                move || hint::for_output(host.environments.get(caller.granted()), &host.layout, &texts);
            hint::log(off_thread(guess).await);
        }
        Ok(ProcessOutput { exit_code, streams, program: Some(program.display().to_string()) })
    }

    async fn delete(&self) -> io::Result<()> {
        self.change(Storage::delete).await
    }
}

impl Host {
    /// The command for `job`, and the program that it runs.
    fn command(&self, job: Job, storage: &Storage) -> io::Result<(Command, PathBuf)> {
        let Job { invocation, caller } = job;
        let environment = self.environments.get(caller.granted());
        let program = environment.programs.find(&invocation.programs, storage)?;
        let mut env: Vec<_> =
            invocation.env.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
        env.push(("PATH".into(), environment.programs.search_path().into()));
        // Little starts on Windows without it.
        env.extend(
            env::var_os("SystemRoot").filter(|_| cfg!(windows)).map(|root| ("SystemRoot".into(), root)),
        );
        let launch = Launch { program, args: invocation.args, folder: invocation.folder, env };
        let command = match &environment.sandbox {
            Some(sandbox) => sandbox.command(&launch, storage, &caller)?,
            None => launch.command(),
        };
        Ok((command, launch.program))
    }
}
