//! Keeps a history valid for providers: each call has exactly one result, in the next message.

use base64::prelude::{BASE64_STANDARD, Engine};
use rig_core::message::{ImageMediaType, Message, MimeType, ToolResult, ToolResultContent, UserContent};
use rig_core::transcript::tool_result_message;
use skills_runtime::{PendingApproval, ToolOutput};

use crate::interrupts::{CUT_SHORT, mention};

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

/// The placeholder result of the call that waits for `pending`, if `message` has it.
pub(crate) fn waiting<'a>(message: &'a mut Message, pending: &PendingApproval) -> Option<&'a mut ToolResult> {
    let Message::User { content } = message else { return None };
    let mention = mention(pending);
    let is_placeholder =
        |part: &ToolResultContent| part.as_text().is_some_and(|text| text.contains(&mention));
    content.iter_mut().find_map(|part| match part {
        UserContent::ToolResult(result) if result.content.iter().any(is_placeholder) => Some(result),
        _ => None,
    })
}

/// Replaces the content of `result` with `answer`.
pub(crate) fn rewrite(result: &mut ToolResult, answer: &ToolOutput) {
    result.is_error = answer.is_error();
    result.content = content(answer);
}

/// The text, then the images. For a provider that takes none in a tool's result, rig moves them to the next message.
pub(crate) fn content(answer: &ToolOutput) -> Vec<ToolResultContent> {
    let images = answer.images().map(|image| {
        let media_type = ImageMediaType::from_mime_type(image.media_type());
        ToolResultContent::image_base64(BASE64_STANDARD.encode(image.bytes()), media_type, None)
    });
    [ToolResultContent::text(answer.text())].into_iter().chain(images).collect()
}
