//! Answers one client's requests.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use axum::http::request::Parts;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, DiscoverResult, GetSkillRequestParams, GetSkillResult,
    InitializeRequestParams, InitializeResult, ListResourcesRequestMethod, ListResourcesResult,
    ListSkillsResult, ListToolsResult, PaginatedRequestParams, ProtocolVersion,
    ReadResourceDirectoryRequestParams, ReadResourceRequestMethod, ReadResourceRequestParams,
    ReadResourceResponse, ServerConfig, SubscriptionFilter,
};
use rmcp::service::SubscriptionContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::OnceCell;
use tokio_util::task::AbortOnDropHandle;

use crate::announce::Announcer;
use crate::call::{self, Call};
use crate::conversation::Conversation;
use crate::http::Admission;
use crate::{Server, extension};

type RequestContext = rmcp::service::RequestContext<RoleServer>;
type Result<T> = std::result::Result<T, ErrorData>;

/// One per stream, HTTP session or stateless HTTP request. It is the only owner of its session, which keeps clients
/// apart.
pub(crate) struct Connection {
    server: Arc<Server>,
    versions: &'static [ProtocolVersion],
    conversation: OnceCell<Arc<Conversation>>,
    /// Keeps the client's session slot taken.
    admission: OnceLock<Admission>,
    announcer: OnceLock<AbortOnDropHandle<()>>,
}

impl Connection {
    pub(crate) fn new(server: Arc<Server>, versions: &'static [ProtocolVersion]) -> Self {
        let (conversation, admission, announcer) = Default::default();
        Self { server, versions, conversation, admission, announcer }
    }

    /// Created on the first request, which is what identifies the client.
    async fn conversation(&self, request: &RequestContext) -> &Arc<Conversation> {
        let start = || {
            let admission = request.extensions.get::<Parts>().and_then(|parts| parts.extensions.get());
            let admission = admission.map(|first: &Admission| self.admission.get_or_init(|| first.clone()));
            let context = admission.and_then(Admission::context).unwrap_or(&self.server.context);
            Conversation::start(&self.server, context.clone())
        };
        self.conversation.get_or_init(start).await
    }

    async fn instructions(&self, request: &RequestContext) -> Option<String> {
        let session = self.conversation(request).await.request().await;
        Some(session.system_prompt(&self.server.instructions)).filter(|prompt| !prompt.is_empty())
    }

    async fn announcer(&self, request: &RequestContext) -> Announcer {
        Announcer::new(Arc::clone(self.conversation(request).await), self.server.has_extension)
    }
}

// rmcp refuses the extension's own methods if `get_info` lacks it. It also marks every result as private and
// stale at once, which suits answers that depend on the client.
impl ServerHandler for Connection {
    fn get_info(&self) -> ServerConfig {
        self.server.info()
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        self.versions.into()
    }

    async fn initialize(
        &self,
        params: InitializeRequestParams,
        request: RequestContext,
    ) -> Result<InitializeResult> {
        let mut result = self.negotiate_initialize(&params)?;
        result.instructions = self.instructions(&request).await;
        let (announcer, peer) = (self.announcer(&request).await, request.peer);
        let announce = async move { announcer.run(|change| peer.send_notification(change)).await };
        self.announcer.get_or_init(|| AbortOnDropHandle::new(tokio::spawn(announce)));
        Ok(result)
    }

    async fn discover(&self, request: RequestContext) -> Result<DiscoverResult> {
        let mut result = DiscoverResult::from_server_info(self.versions.to_vec(), self.get_info());
        result.instructions = self.instructions(&request).await;
        Ok(result)
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(SubscriptionFilter::builder().tools_list_changed().resources_list_changed().build())
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<()> {
        let request = subscription.request_context();
        let announce = self.announcer(request).await.run(|change| subscription.sink().send(change));
        request.ct.run_until_cancelled(announce).await;
        Ok(())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        request: RequestContext,
    ) -> Result<ListToolsResult> {
        let session = self.conversation(&request).await.request().await;
        Ok(ListToolsResult::with_all_items(session.tools().iter().map(call::describe).collect()))
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        request: RequestContext,
    ) -> Result<CallToolResponse> {
        let session = self.conversation(&request).await.request().await;
        let call = Call { session, approver: self.server.approver.as_deref(), cancel: &request.ct };
        Ok(call.answer(&params.name, params.arguments.unwrap_or_default()).await.into())
    }

    async fn list_skills(
        &self,
        params: Option<PaginatedRequestParams>,
        request: RequestContext,
    ) -> Result<ListSkillsResult> {
        let session = self.conversation(&request).await.request().await;
        extension::list_skills(&session, &self.server.manifests, params.and_then(|params| params.cursor))
            .await
    }

    async fn get_skill(
        &self,
        params: GetSkillRequestParams,
        request: RequestContext,
    ) -> Result<GetSkillResult> {
        let session = self.conversation(&request).await.request().await;
        extension::get_skill(&session, &self.server.manifests, &params.uri).await
    }

    async fn list_resources(
        &self,
        params: Option<PaginatedRequestParams>,
        request: RequestContext,
    ) -> Result<ListResourcesResult> {
        if !self.server.has_extension {
            return Err(ErrorData::method_not_found::<ListResourcesRequestMethod>());
        }
        let session = self.conversation(&request).await.request().await;
        extension::list_resources(&session, params.and_then(|params| params.cursor))
    }

    async fn read_resource(
        &self,
        params: ReadResourceRequestParams,
        request: RequestContext,
    ) -> Result<ReadResourceResponse> {
        if !self.server.has_extension {
            return Err(ErrorData::method_not_found::<ReadResourceRequestMethod>());
        }
        let session = self.conversation(&request).await.request().await;
        extension::read_file(&session, &params.uri).await.map(Into::into)
    }

    async fn read_resource_directory(
        &self,
        params: ReadResourceDirectoryRequestParams,
        request: RequestContext,
    ) -> Result<ListResourcesResult> {
        let session = self.conversation(&request).await.request().await;
        extension::read_directory(&session, &params.uri, params.cursor).await
    }
}
