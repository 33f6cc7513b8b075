//! An [`ApprovalStore`] in `PostgreSQL`, with which an approved call runs at most once across all replicas.
//!
//! ```no_run
//! use skills_postgres::PostgresStore;
//! use skills_postgres::deadpool_postgres::{Config, Runtime, tokio_postgres::NoTls};
//!
//! # async fn run(builder: skills_runtime::SkillRuntimeBuilder) -> Result<(), Box<dyn std::error::Error>> {
//! let config = Config { url: Some("postgresql://agent@localhost/shop".into()), ..Config::default() };
//! let store = PostgresStore::new(config.create_pool(Some(Runtime::Tokio1), NoTls)?).await?;
//! let runtime = builder.approval_store(store).build()?;
//! # Ok(()) }
//! ```

use std::error::Error;
use std::time::Duration;
use std::{fmt, io, iter};

pub use deadpool_postgres;
use deadpool_postgres::{Client, Pool};
use skills_runtime::{ApprovalStore, async_trait};
use tokio_postgres::types::Type;

/// The table's name has the version of its layout. The lock is for replicas that start together, since two
/// `CREATE TABLE IF NOT EXISTS` can collide. Its number is arbitrary.
const CREATE: &str = "
    SELECT pg_advisory_xact_lock(7526754608215340401);
    CREATE TABLE IF NOT EXISTS skills_approvals_v1 (
        id text PRIMARY KEY,
        entries text[] NOT NULL,
        changed_at timestamptz NOT NULL DEFAULT now()
    )";
const EXISTS: &str = "SELECT to_regclass('skills_approvals_v1') IS NOT NULL";
const READ: &str = "SELECT entries FROM skills_approvals_v1 WHERE id = $1";
const INSERT: &str =
    "INSERT INTO skills_approvals_v1 (id, entries) VALUES ($1, ARRAY[$2]) ON CONFLICT DO NOTHING";
/// An update that has waited for another tests its condition again, so only one of them succeeds.
const APPEND: &str = "
    UPDATE skills_approvals_v1 SET entries = array_append(entries, $2), changed_at = now()
    WHERE id = $1 AND cardinality(entries) = $3";
/// Spares the calls that come from old snapshots, as [`ApprovalStore`] requires.
const PRUNE: &str = "
    DELETE FROM skills_approvals_v1
    WHERE extract(epoch FROM now() - changed_at) >= $1 AND id NOT LIKE 'legacy-%'";

/// Keeps each held call as one row of the table `skills_approvals_v1`. Cheap to clone.
///
/// A claim is as durable as a commit, so leave `synchronous_commit` on, and fail over only to a synchronous standby.
#[derive(Clone)]
pub struct PostgresStore {
    pool: Pool,
}

impl PostgresStore {
    /// A store on the connections of `pool`. If their search path has no such table, it is made.
    ///
    /// Once the table exists, the role needs only `SELECT`, `INSERT` and `UPDATE` on it, and `DELETE` to prune.
    ///
    /// # Errors
    /// If the database cannot be reached, or the table cannot be made.
    pub async fn new(pool: Pool) -> io::Result<Self> {
        let client = pool.get().await.map_err(failure)?;
        let exists = client.query_typed_one(EXISTS, &[]).await.and_then(|row| row.try_get::<_, bool>(0));
        if !exists.map_err(failure)? {
            client.batch_execute(CREATE).await.map_err(failure)?;
        }
        Ok(Self { pool })
    }

    /// Forgets the calls that have not changed for `age`, and says how many. One that still waits can then only be
    /// denied.
    ///
    /// # Errors
    /// If the database fails.
    pub async fn prune(&self, age: Duration) -> io::Result<u64> {
        let client = self.client().await?;
        client.execute_typed(PRUNE, &[(&age.as_secs_f64(), Type::FLOAT8)]).await.map_err(failure)
    }

    async fn client(&self) -> io::Result<Client> {
        self.pool.get().await.map_err(failure)
    }
}

#[async_trait]
impl ApprovalStore for PostgresStore {
    async fn read(&self, id: &str) -> io::Result<Vec<String>> {
        let row = self.client().await?.query_typed_opt(READ, &[(&id, Type::TEXT)]).await.map_err(failure)?;
        row.map_or(Ok(Vec::new()), |row| row.try_get(0).map_err(failure))
    }

    async fn append(&self, id: &str, position: usize, entry: &str) -> io::Result<bool> {
        let (client, position) = (self.client().await?, i32::try_from(position).map_err(failure)?);
        let changed = if position == 0 {
            client.execute_typed(INSERT, &[(&id, Type::TEXT), (&entry, Type::TEXT)]).await
        } else {
            client
                .execute_typed(APPEND, &[(&id, Type::TEXT), (&entry, Type::TEXT), (&position, Type::INT4)])
                .await
        };
        Ok(changed.map_err(failure)? == 1)
    }
}

impl fmt::Debug for PostgresStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PostgresStore").finish_non_exhaustive()
    }
}

/// Gives the innermost cause, since the client's own message may be no more than "db error".
fn failure(error: impl Error + 'static) -> io::Error {
    let outer: &dyn Error = &error;
    let cause = iter::successors(Some(outer), |&error| error.source()).last().unwrap_or(outer);
    io::Error::other(format!("PostgreSQL: {cause}"))
}
