//! The proxy of one call.
//!
//! `launch` puts its listeners in the sandbox. A request then goes through `server`, which finds its target, and
//! `forward`, which checks the grant, puts in the keys, sends it with `dial`, and scrubs the answer.

mod address;
mod dial;
mod failure;
mod forward;
mod issuer;
mod launch;
mod namespace;
mod scrub;
mod secret;
mod server;
mod target;

use std::error::Error;
use std::sync::{Arc, Mutex, OnceLock};

use skills_format::host::{Host, HostPattern};
use tokio::sync::Semaphore;

use self::dial::Dialer;
use self::failure::Failure;
use self::issuer::Issuer;
use self::launch::Pipes;
pub(in crate::workspace) use self::launch::serving;
use self::scrub::Scrubber;
use self::secret::Secret;
use self::target::Target;
use super::{Network, Reach};
use crate::Context;
use crate::lock::lock;
use crate::wording::shortened;

type BoxError = Box<dyn Error + Send + Sync>;

/// The most that is buffered for one direction of one connection, and so the limit on a message's headers.
const BUFFER_BYTES: usize = 128 << 10;

/// How many connections of one call are served at once, since each takes the server's memory and descriptors.
const CONNECTIONS: usize = 64;

/// How many notes an answer has at most, and how many characters each.
const NOTES: usize = 10;
const NOTE_CHARS: usize = 500;

/// What all of a runtime's proxies share.
#[derive(Clone)]
pub(in crate::workspace) struct Proxies {
    dialer: Arc<Dialer>,
    /// Made for the first call that has a host.
    issuer: Arc<OnceLock<Result<Issuer, rcgen::Error>>>,
}

pub(in crate::workspace) struct Proxy {
    shared: Proxies,
    hosts: Vec<HostPattern>,
    secrets: Vec<Secret>,
    /// One for each of the [`CONNECTIONS`].
    slots: Arc<Semaphore>,
    /// What the call's answer says of the network.
    notes: Mutex<Vec<String>>,
    /// Set from when bubblewrap's options are made until it has started.
    pipes: Mutex<Option<Pipes>>,
}

impl Proxies {
    pub(in crate::workspace) fn new(network: &Network) -> Result<Self, String> {
        Ok(Self { dialer: Arc::new(Dialer::new(network)?), issuer: Arc::default() })
    }

    /// A proxy for `reach`, which has been checked. With no host, it only tells which ones the script asked for.
    #[expect(clippy::unnecessary_wraps, reason = "a build without the proxy gives none")]
    pub(in crate::workspace) fn for_call(&self, reach: &Reach, context: &Context) -> Option<Arc<Proxy>> {
        let (mut secrets, mut notes) = (Vec::new(), Vec::new());
        for (name, source) in &reach.secrets {
            let value = (source.value)(context).zip(source.host.parse().ok());
            match value.and_then(|(value, host)| Secret::new(name, host, &value)) {
                Some(secret) => secrets.push(secret),
                None => notes
                    .push(format!("The secret `{name}` is not set: the server has no valid value for it")),
            }
        }
        let hosts = reach.hosts.iter().filter_map(|host| host.parse().ok()).collect();
        Some(Arc::new(Proxy {
            shared: self.clone(),
            hosts,
            secrets,
            slots: Arc::new(Semaphore::new(CONNECTIONS)),
            notes: notes.into(),
            pipes: Mutex::default(),
        }))
    }

    fn issuer(&self) -> Result<&Issuer, BoxError> {
        self.issuer.get_or_init(Issuer::new).as_ref().map_err(|error| error.to_string().into())
    }
}

impl Proxy {
    /// A section of the answer for each thing that was refused or failed.
    pub(in crate::workspace) fn notes(&self) -> Vec<String> {
        let notes = lock(&self.notes);
        notes.iter().map(|note| format!("[{note}.]")).collect()
    }

    /// Adds `text` to the answer and the log, and gives it as it is shown. It may quote a host, so it is scrubbed.
    fn note(&self, text: &str) -> String {
        let clean = Scrubber::new(self.keys()).bytes(text.as_bytes());
        let note = shortened(&String::from_utf8_lossy(&clean), NOTE_CHARS).replace(char::is_control, " ");
        let mut notes = lock(&self.notes);
        if notes.len() < NOTES && !notes.contains(&note) {
            tracing::warn!("a script's network: {note}");
            notes.push(note.clone());
        }
        note
    }

    fn keys(&self) -> Vec<String> {
        self.secrets.iter().map(|secret| secret.key.clone()).collect()
    }

    fn is_granted(&self, host: &Host, port: u16) -> bool {
        self.hosts.iter().any(|granted| granted.matches(host, port))
    }

    fn check(&self, target: &Target) -> Result<(), Failure> {
        if self.is_granted(&target.host, target.port) {
            Ok(())
        } else {
            Err(Failure::NotGranted(target.clone()))
        }
    }
}
