//! The calls that a message lists beside its content, and the signs of calls that are not read.

use foldhash::HashSet;

use super::messages::is_item;
use super::script::{Asked, Piece, Script};
use super::text::Document;
use crate::json::{Fields, Lazy, with_embedded};

/// Whether an object is a call, or a message with one.
pub fn holds_call(fields: &Fields) -> bool {
    !fields.any(&["tool_calls", "toolCalls"]).objects().all(|call| call.iter().next().is_none())
        || (is_item(fields) && fields.has("call_id"))
        || (fields.word("type") == "tool_use" && fields.has("input"))
}

/// Whether there may be a call at any depth. Quotation marks inside strings are masked.
pub fn mentions_call(value: Lazy) -> bool {
    const SIGNS: [&str; 8] = [
        "\"arguments\"",
        "\"tool_use\"",
        "\"tool_calls\"",
        "\"toolCalls\"",
        "\"toolCallId\"",
        "\"tool-call\"",
        "\"function_call\"",
        "\"functionCall\"",
    ];
    SIGNS.iter().any(|sign| value.raw().contains(sign))
}

/// LangChain lists a call again that is also a block of the content, whose cues begin at `start`.
pub fn of_message(
    message: &Fields,
    start: usize,
    document: Option<&Document>,
    script: &mut Script,
) {
    let is_given = |listed: &Lazy| !matches!(listed.raw(), "" | "[]" | "\"\"" | "{}");
    let listed = [
        message.any(&["tool_calls", "toolCalls"]),
        message.inner("additional_kwargs").get("tool_calls"),
        message.get("function_call"),
    ];
    let Some(listed) = listed.into_iter().find(is_given) else { return };
    let in_content = script.cues.iter().skip(start).filter_map(|cue| match &cue.piece {
        Piece::Call(call) if !call.id.is_empty() => Some(call.id.clone()),
        _ => None,
    });
    read(listed, &in_content.collect(), document, script);
}

/// `listed` is a call, a list of them, or a string that holds either.
pub fn read(
    listed: Lazy,
    known: &HashSet<String>,
    document: Option<&Document>,
    script: &mut Script,
) {
    if let Some(text) = listed.text() {
        if with_embedded(&text, |listed| read(listed, known, None, script)).is_none() {
            script.damaged(script.place, "its calls are not JSON");
        }
        return;
    }
    for call in if listed.is_list() { listed.list() } else { vec![listed] } {
        script.go_to(document, call);
        let call = call.fields();
        let nested = call.any(&["function", "custom"]);
        let function = if nested.is_object() { nested.fields() } else { call.clone() };
        let tool = function.any(&["name", "function", "toolName"]);
        if tool.word().is_empty() {
            script.damaged(script.place, "a call names no tool");
        } else if !known.contains(call.get("id").scalar()) {
            let arguments = function.any(&["arguments", "args", "input", "parameters"]);
            script.add(Piece::Call(Asked::new(call.any(&["id", "toolCallId"]), tool, arguments)));
        }
    }
}
