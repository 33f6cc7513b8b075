//! The same suites on a real server, which each test starts for itself.

use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use skills_postgres::PostgresStore;
use skills_postgres::deadpool_postgres::tokio_postgres::NoTls;
use skills_postgres::deadpool_postgres::{Config, Pool, Runtime};
use skills_runtime::Interrupt;
use tempfile::TempDir;
use tokio::task::JoinSet;

use super::bank::{Ledger, bank};
use super::crashes::{Job, kill_at_each_step};
use super::formats::sample_opens_whole;
use super::stores::store_holds;
use crate::session::fixture::assert_has;

/// The user `nobody`, as whom the server runs if the tests run as root, which it refuses.
const NOBODY: u32 = 65534;

/// A server's port is free while it starts. At 127.0.0.1, any other test's socket could take it meanwhile.
const HOST: &str = if cfg!(target_os = "linux") { "127.0.0.3" } else { "127.0.0.1" };

/// A server on loopback, which is stopped when this is dropped.
struct Server {
    folder: TempDir,
    port: u16,
}

impl Server {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        if folder.path().metadata().unwrap().uid() == 0 {
            chown(&folder, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let port = TcpListener::bind((HOST, 0)).unwrap().local_addr().unwrap().port();
        let server = Self { folder, port };
        server.run(
            "initdb",
            &["--username=admin", "--auth=trust", "--no-sync", "--no-locale", "--encoding=UTF8"],
        );
        server.start();
        server
    }

    fn start(&self) {
        // `-F` spares the flushes to disk, which matter only if the whole machine stops.
        let options = format!("-h {HOST} -p {} -k '' -F", self.port);
        self.run("pg_ctl", &["start", "--log=log", "-o", &options]);
    }

    fn run(&self, program: &str, arguments: &[&str]) {
        let output = self.command(program).args(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    fn command(&self, program: &str) -> Command {
        // Debian keeps the server's programs off the `PATH`.
        let versions = Path::new("/usr/lib/postgresql").read_dir().into_iter().flatten();
        let found = versions
            .map(|version| version.unwrap().path().join("bin").join(program))
            .filter(|path| path.exists());
        let mut command = Command::new(found.max().unwrap_or_else(|| PathBuf::from(program)));
        let owner = self.folder.path().metadata().unwrap();
        command.current_dir(&self.folder).env("PGDATA", "data").uid(owner.uid()).gid(owner.gid());
        command
    }

    fn url(&self, user: &str) -> String {
        format!("postgresql://{user}@{HOST}:{}/postgres", self.port)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.command("pg_ctl").args(["stop", "--mode=immediate"]).output();
    }
}

fn pool(url: String) -> Pool {
    Config { url: Some(url), ..Config::default() }.create_pool(Some(Runtime::Tokio1), NoTls).unwrap()
}

async fn connect(url: String) -> PostgresStore {
    PostgresStore::new(pool(url)).await.unwrap()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
#[ignore = "needs PostgreSQL"]
async fn eight_replicas_start_together_and_race() {
    let server = Server::new();
    let stores = (0..8).map(|_| connect(server.url("admin"))).collect::<JoinSet<_>>().join_all().await;
    store_holds(&stores, async |age| stores[0].prune(age).await.unwrap()).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_process_is_killed_at_each_step() {
    if let Some(job) = Job::of_this_process() {
        let store = connect(job.address.clone()).await;
        return job.approve(store).await;
    }
    let server = Server::new();
    let (test, url) = ("approvals::postgres::a_process_is_killed_at_each_step", server.url("admin"));
    kill_at_each_step(test, &url, connect(url.clone()).await).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_table_of_version_1_opens_whole_for_a_role_that_cannot_make_one() {
    let server = Server::new();
    let admin = pool(server.url("admin")).get().await.unwrap();
    admin.batch_execute("CREATE ROLE agent LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC").await.unwrap();
    assert_has(
        &PostgresStore::new(pool(server.url("agent"))).await.unwrap_err().to_string(),
        "permission denied",
    );

    admin.batch_execute(include_str!("postgres-v1.sql")).await.unwrap();
    admin.batch_execute("GRANT SELECT, INSERT, UPDATE ON skills_approvals_v1 TO agent").await.unwrap();
    sample_opens_whole(connect(server.url("agent")).await).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL"]
async fn nothing_runs_while_the_server_is_down() {
    let server = Server::new();
    let ledger = Ledger::new_in(&server.folder);
    let runtime = bank().approval_store(connect(server.url("admin")).await).build().unwrap();
    let (pending, snapshot) = ledger.hold(&runtime, 5).await;
    let session = ledger.resume(&runtime, &snapshot).await;

    server.run("pg_ctl", &["stop", "--mode=immediate"]);
    assert!(matches!(session.resolve(&pending, true).await, Err(Interrupt::StoreFailed(_))));
    assert_eq!(ledger.paid(), 0);
    server.start();
    assert_eq!(session.resolve(&pending, true).await.unwrap().text(), "refunded 5");
}
