//! Prints the calls in a conversation.

use rig_core::message::{Message, ToolResultContent, UserContent};

/// Prints each call in `messages`, and each result.
pub(crate) fn print(messages: &[Message]) {
    for message in messages {
        match message {
            Message::Assistant(turn) => {
                for call in turn.tool_calls() {
                    println!("  call: {} {}", call.function.name, call.function.arguments_value());
                }
            }
            Message::User { content } => content.iter().for_each(print_result),
            Message::System { .. } => {}
        }
    }
}

fn print_result(part: &UserContent) {
    if let UserContent::ToolResult(result) = part {
        let text: String = result.content.iter().filter_map(ToolResultContent::as_text).collect();
        println!("  {}: {text}", if result.is_error { "error" } else { "result" });
    }
}
