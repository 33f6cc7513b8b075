//! The streaming forms of `chat` and `resolve`.

use async_stream::try_stream;
use futures_util::StreamExt;
use rig_agent::agent::MultiTurnStreamItem;
use rig_agent::completion::PromptError;
use rig_core::error::ProviderError;
use rig_core::message::Message;
use rig_core::wasm_compat::WasmBoxedStream;
use skills_runtime::{Decision, PendingApproval};

use crate::approval::{self, Settled};
use crate::turn::Turn;
use crate::{Error, Reply, SkillAgent};

/// A turn as it happens. It does nothing until it is polled.
///
/// Its last item is an [`Event::Reply`] or an error, and the history is complete by the time that is given.
pub type TurnStream<'a> = WasmBoxedStream<'a, Result<Event, Error>>;

/// One item of a [`TurnStream`].
#[derive(Debug)]
#[expect(
    clippy::large_enum_variant,
    reason = "all but one are the large variant, and a box would hinder matching"
)]
pub enum Event {
    /// Text, a tool call, a result or any other of rig's items, except for its final response.
    Item(MultiTurnStreamItem),
    /// How the turn ended.
    Reply(Reply),
}

impl SkillAgent {
    /// [`chat`](Self::chat) as a stream, which ends with what that would return and leaves `history` as it would.
    ///
    /// Dropping the stream before its last item stops the turn and adds nothing to `history`.
    pub fn stream_chat<'a>(
        &'a mut self,
        prompt: impl Into<Message>,
        history: &'a mut Vec<Message>,
    ) -> TurnStream<'a> {
        self.stream(Turn::new(self, prompt.into(), history.len()), history)
    }

    /// [`resolve`](Self::resolve) as a stream, like [`stream_chat`](Self::stream_chat).
    ///
    /// Its first item is the settled call's result, which is in `history` by then and stays there.
    pub fn stream_resolve<'a>(
        &'a mut self,
        pending: &PendingApproval,
        decision: impl Into<Decision>,
        history: &'a mut Vec<Message>,
    ) -> TurnStream<'a> {
        let (pending, decision) = (pending.clone(), decision.into());
        Box::pin(try_stream! {
            let Settled { result, interrupt } = approval::settle(self.session(), &pending, decision, history).await?;
            yield Event::Item(MultiTurnStreamItem::ToolResult { tool_result: result });
            match interrupt {
                Some(interrupt) => yield Event::Reply(Reply::Interrupted(interrupt)),
                None => for await event in self.stream_proceed(history) {
                    yield event?;
                },
            }
        })
    }

    /// [`proceed`](Self::proceed) as a stream, like [`stream_chat`](Self::stream_chat).
    pub fn stream_proceed<'a>(&'a mut self, history: &'a mut Vec<Message>) -> TurnStream<'a> {
        Box::pin(try_stream! {
            match self.next_turn(history)? {
                Ok(turn) => for await event in self.stream(turn, history) {
                    yield event?;
                },
                Err(interrupt) => yield Event::Reply(Reply::Interrupted(interrupt)),
            }
        })
    }

    fn stream<'a>(&self, turn: Turn, history: &'a mut Vec<Message>) -> TurnStream<'a> {
        let mut items = turn.runner(self, history).stream();
        Box::pin(try_stream! {
            let mut outcome = None;
            // To the very end, where rig closes its spans.
            while let Some(item) = items.next().await {
                match item {
                    Ok(MultiTurnStreamItem::FinalResponse(response)) => outcome = Some(Ok(response)),
                    Ok(item) => yield Event::Item(item),
                    Err(error) => outcome = Some(Err(error)),
                }
            }
            yield Event::Reply(turn.finish(outcome.unwrap_or(Err(no_response())), history)?);
        })
    }
}

fn no_response() -> PromptError {
    PromptError::Provider(ProviderError::Response("the stream ended without a final response".to_owned()))
}
