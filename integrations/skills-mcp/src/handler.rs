//! Answers each method of the protocol.

use std::borrow::Cow;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, DiscoverResult, GetPromptRequestMethod, GetPromptRequestParams,
    GetPromptResponse, GetSkillRequestParams, GetSkillResult, InitializeRequestParams, InitializeResult,
    ListPromptsResult, ListResourcesRequestMethod, ListResourcesResult, ListSkillsResult, ListToolsResult,
    PaginatedRequestParams, ProtocolVersion, ReadResourceDirectoryRequestParams, ReadResourceRequestMethod,
    ReadResourceRequestParams, ReadResourceResponse, ServerConfig, SubscriptionFilter,
};
use rmcp::service::SubscriptionContext;
use rmcp::{ErrorData, ServerHandler};
use tokio_util::task::AbortOnDropHandle;

use crate::announce::Announcer;
use crate::call::{self, Call};
use crate::client::Client;
use crate::connection::{Connection, RequestContext, caller_of, client_of};
use crate::transfer::Outputs;
use crate::{contents, extension, instructions, prompts};

type Result<T> = std::result::Result<T, ErrorData>;

// The methods of the Skills extension need no check here: rmcp refuses them unless `get_info` announces it.
// rmcp also tells clients not to cache or share a result, which is right for answers that depend on the client.
impl ServerHandler for Connection {
    fn get_info(&self) -> ServerConfig {
        self.server.info()
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        self.server.versions().into()
    }

    async fn initialize(
        &self,
        params: InitializeRequestParams,
        request: RequestContext,
    ) -> Result<InitializeResult> {
        let mut result = self.negotiate_initialize(&params)?;
        let conversation = self.own_conversation(&request).await;
        let client = Client::new(Some(&params.client_info));
        result.instructions =
            instructions::of(&*conversation.request().await, &self.server.instructions, client);
        let (announcer, peer) = (Announcer::new(conversation, &self.server), request.peer);
        let announce = async move { announcer.run(|change| peer.send_notification(change)).await };
        self.announcer.get_or_init(|| AbortOnDropHandle::new(tokio::spawn(announce)));
        Ok(result)
    }

    async fn discover(&self, request: RequestContext) -> Result<DiscoverResult> {
        let mut result = DiscoverResult::from_server_info(self.server.versions().to_vec(), self.get_info());
        let session = self.start(&request).await.request().await;
        result.instructions = instructions::of(&session, &self.server.instructions, client_of(&request));
        Ok(result)
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(
            SubscriptionFilter::builder()
                .tools_list_changed()
                .resources_list_changed()
                .prompts_list_changed()
                .build(),
        )
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<()> {
        let request = subscription.request_context();
        let announcer = Announcer::new(self.conversation(request).await, &self.server);
        let announce = announcer.run(|change| subscription.sink().send(change));
        request.ct.run_until_cancelled(announce).await;
        Ok(())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        request: RequestContext,
    ) -> Result<ListToolsResult> {
        let session = self.session(&request).await;
        Ok(ListToolsResult::with_all_items(session.tools().iter().map(call::describe).collect()))
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        request: RequestContext,
    ) -> Result<CallToolResponse> {
        let retry = self.server.waiting.take(caller_of(&request), &params)?;
        let conversation = match &retry {
            Some(retry) => Arc::clone(&retry.conversation),
            None => self.own_conversation(&request).await,
        };
        let call =
            Call { server: &self.server, conversation: &conversation, params: &params, request: &request };
        Ok(call.answer(retry.as_ref()).await)
    }

    async fn list_prompts(
        &self,
        params: Option<PaginatedRequestParams>,
        request: RequestContext,
    ) -> Result<ListPromptsResult> {
        if !self.server.has_prompts() {
            return Ok(ListPromptsResult::default());
        }
        let session = self.session(&request).await;
        prompts::list(&self.server.prompt_skills(&session), client_of(&request), cursor(params))
    }

    async fn get_prompt(
        &self,
        params: GetPromptRequestParams,
        request: RequestContext,
    ) -> Result<GetPromptResponse> {
        if !self.server.has_prompts() {
            return Err(ErrorData::method_not_found::<GetPromptRequestMethod>());
        }
        let session = self.own_conversation(&request).await.request().await;
        let skills = self.server.prompt_skills(&session);
        prompts::get(&session, &skills, client_of(&request), params).await.map(Into::into)
    }

    async fn list_skills(
        &self,
        params: Option<PaginatedRequestParams>,
        request: RequestContext,
    ) -> Result<ListSkillsResult> {
        let session = self.session(&request).await;
        extension::list_skills(&session, &self.server.manifests, cursor(params)).await
    }

    async fn get_skill(
        &self,
        params: GetSkillRequestParams,
        request: RequestContext,
    ) -> Result<GetSkillResult> {
        let session = self.session(&request).await;
        extension::get_skill(&session, &self.server.manifests, &params.uri).await
    }

    async fn list_resources(
        &self,
        params: Option<PaginatedRequestParams>,
        request: RequestContext,
    ) -> Result<ListResourcesResult> {
        if !self.server.has_extension {
            // The files that calls have made are linked to, and not listed.
            let empty = self.server.has_resources().then(ListResourcesResult::default);
            return empty.ok_or_else(ErrorData::method_not_found::<ListResourcesRequestMethod>);
        }
        let session = self.session(&request).await;
        extension::list_resources(&session, cursor(params))
    }

    async fn read_resource(
        &self,
        params: ReadResourceRequestParams,
        request: RequestContext,
    ) -> Result<ReadResourceResponse> {
        if !self.server.has_resources() {
            return Err(ErrorData::method_not_found::<ReadResourceRequestMethod>());
        }
        let conversation = self.own_conversation(&request).await;
        let session = conversation.request().await;
        let read = if Outputs::is_uri(&params.uri) {
            conversation.outputs.read(&session, &params.uri).await
        } else if self.server.has_extension {
            extension::read_file(&session, &params.uri).await
        } else {
            Err(contents::not_found(&params.uri))
        };
        read.map(Into::into)
    }

    async fn read_resource_directory(
        &self,
        params: ReadResourceDirectoryRequestParams,
        request: RequestContext,
    ) -> Result<ListResourcesResult> {
        let session = self.session(&request).await;
        extension::read_directory(&session, &params.uri, params.cursor).await
    }
}

fn cursor(params: Option<PaginatedRequestParams>) -> Option<String> {
    params?.cursor
}
