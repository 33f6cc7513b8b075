//! Keeps a history one that providers accept: each call has exactly one result, in the next message.

use rig_core::message::{Message, ToolResult, ToolResultContent, UserContent};
use rig_core::transcript::tool_result_message;
use skills_runtime::PendingApproval;

use crate::interrupts::{CUT_SHORT, stand_in};

pub(crate) fn is_tool_results(message: &Message) -> bool {
    let is_result = |part: &UserContent| matches!(part, UserContent::ToolResult(_));
    matches!(message, Message::User { content } if content.iter().all(is_result))
}

/// Answers the calls that a failed run left open, and says whether there were any.
pub(crate) fn close(messages: &mut Vec<Message>) -> bool {
    let Some(Message::Assistant(turn)) = messages.last() else { return false };
    let content: Vec<UserContent> = turn
        .tool_calls()
        .map(|call| tool_result_message(call.id.clone(), call.function.name.clone(), CUT_SHORT.to_owned()))
        .collect();
    let was_open = !content.is_empty();
    if was_open {
        messages.push(Message::User { content });
    }
    was_open
}

/// The stand-in result of the call that waits for `pending`, if `message` has it.
pub(crate) fn waiting<'a>(message: &'a mut Message, pending: &PendingApproval) -> Option<&'a mut ToolResult> {
    let Message::User { content } = message else { return None };
    let stand_in = stand_in(pending);
    let is_stand_in = |part: &ToolResultContent| part.as_text().is_some_and(|text| text.contains(&stand_in));
    content.iter_mut().find_map(|part| match part {
        UserContent::ToolResult(result) if result.content.iter().any(is_stand_in) => Some(result),
        _ => None,
    })
}

/// Puts `answer`, an error if it is `Err`, in the place of what `result` said.
pub(crate) fn rewrite(result: &mut ToolResult, answer: Result<String, String>) {
    result.is_error = answer.is_err();
    let (Ok(text) | Err(text)) = answer;
    result.content = vec![ToolResultContent::text(text)];
}
