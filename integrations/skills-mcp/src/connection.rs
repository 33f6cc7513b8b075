//! One client, and which session each of its requests belongs to.

use std::sync::{Arc, OnceLock};

use axum::http::request::Parts;
use rmcp::RoleServer;
use rmcp::model::ProtocolVersion;
use tokio::sync::OnceCell;
use tokio_util::task::AbortOnDropHandle;

use crate::Server;
use crate::client::Client;
use crate::conversation::{Conversation, Request};
use crate::http::Admission;

pub(crate) type RequestContext = rmcp::service::RequestContext<RoleServer>;

/// One per stream, HTTP session or stateless HTTP request. It is the only owner of its session, which keeps clients
/// apart.
pub(crate) struct Connection {
    pub(crate) server: Arc<Server>,
    conversation: OnceCell<Arc<Conversation>>,
    /// Keeps the client's session slot taken.
    admission: OnceLock<Admission>,
    pub(crate) announcer: OnceLock<AbortOnDropHandle<()>>,
}

/// From revision 2026-07-28, a request stands alone, even beside others on one stream.
pub(crate) fn is_stateless(request: &RequestContext) -> bool {
    speaks(request, &ProtocolVersion::V_2026_07_28)
}

/// Whether the request is of `revision` or a later one.
pub(crate) fn speaks(request: &RequestContext, revision: &ProtocolVersion) -> bool {
    request.protocol_version().is_some_and(|version| version.as_str() >= revision.as_str())
}

pub(crate) fn client_of(request: &RequestContext) -> Client {
    Client::new(request.client_info().as_ref())
}

/// What tells one HTTP client from another. On a stream there is only one.
pub(crate) fn caller_of(request: &RequestContext) -> &[u8] {
    admission_of(request).map_or(&[], Admission::caller)
}

fn admission_of(request: &RequestContext) -> Option<&Admission> {
    request.extensions.get::<Parts>()?.extensions.get()
}

impl Connection {
    pub(crate) fn new(server: Arc<Server>) -> Self {
        Self { server, conversation: OnceCell::new(), admission: OnceLock::new(), announcer: OnceLock::new() }
    }

    /// The conversation to answer a listing from. A stateless request gets a new one, because what it lists must
    /// not depend on earlier requests.
    pub(crate) async fn conversation(&self, request: &RequestContext) -> Arc<Conversation> {
        if is_stateless(request) { self.start(request).await } else { self.own_conversation(request).await }
    }

    pub(crate) async fn session(&self, request: &RequestContext) -> Request {
        self.conversation(request).await.request().await
    }

    /// The conversation that lasts as long as the connection. Even stateless calls run in it, so that on a stream
    /// an abort, the failure budgets and the workspace last from call to call.
    pub(crate) async fn own_conversation(&self, request: &RequestContext) -> Arc<Conversation> {
        let conversation = self.conversation.get_or_init(|| self.start(request)).await;
        self.admission.get().inspect(|admission| admission.attach(conversation));
        Arc::clone(conversation)
    }

    /// Starts a conversation, with the context that the connection's first request was authenticated with.
    pub(crate) async fn start(&self, request: &RequestContext) -> Arc<Conversation> {
        let admission = admission_of(request).map(|first| self.admission.get_or_init(|| first.clone()));
        let context = admission.and_then(|first| first.context.as_ref()).unwrap_or(&self.server.context);
        Conversation::start(&self.server, context.clone()).await
    }
}
