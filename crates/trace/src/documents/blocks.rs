//! The parts of one message: text, calls and results.

use vouchsafe_core::run::{Gap, Missing};

use super::calls::mentions_call;
use super::messages::Role;
use super::script::{Asked, Piece, Reply, Script};
use super::text::Document;
use crate::json::{Fields, Lazy, with_embedded};

/// In these, a call or a result is an object under a key of its own.
const CALL_KEYS: [&str; 3] = ["functionCall", "function_call", "toolUse"];
const REPLY_KEYS: [&str; 3] = ["functionResponse", "function_response", "toolResult"];
const ID_KEYS: [&str; 6] =
    ["tool_use_id", "tool_call_id", "toolCallId", "toolUseId", "call_id", "id"];
const TOOL_KEYS: [&str; 3] = ["name", "tool_name", "toolName"];
const MAX_NESTING: usize = 4;

pub fn say(role: Role, text: String, script: &mut Script) {
    script.add(match role {
        Role::System => Piece::System(text),
        Role::User => Piece::User(text),
        Role::Agent => Piece::Agent(text),
        Role::Tool => Piece::Reply(Reply { output: text, ..Reply::default() }),
    });
}

pub fn holds_replies(content: Lazy) -> bool {
    content.objects().any(|block| is_reply(&block))
}

fn kind<'a>(block: &Fields<'a>) -> &'a str {
    block.any(&["type", "part_kind"]).word()
}

fn is_reply(block: &Fields) -> bool {
    let kind = kind(block);
    kind.ends_with("tool_result")
        || kind.ends_with("tool-return")
        || kind.ends_with("_call_output")
        || matches!(kind, "tool_call_response" | "tool-result" | "toolResult" | "retry-prompt")
        || block.any(&REPLY_KEYS).is_present()
        || (kind.is_empty() && block.has("call_id"))
}

fn is_call(block: &Fields) -> bool {
    let kind = kind(block);
    kind.ends_with("tool_use")
        || kind.ends_with("tool-call")
        || matches!(kind, "tool_call" | "toolCall" | "function_call" | "server_tool_call")
        || block.any(&CALL_KEYS).is_object()
        || (kind.is_empty() && block.has("arguments"))
}

pub fn read(role: Role, content: Lazy, document: Option<&Document>, script: &mut Script) {
    let content = content.fields().get("parts").or(content);
    if !content.is_list() && !content.is_object() {
        return say(role, content.string().unwrap_or_default(), script);
    }
    let (start, mut texts) = (script.place, Vec::new());
    let flush = |texts: &mut Vec<String>, script: &mut Script| {
        if !texts.is_empty() {
            script.place = start;
            say(role, std::mem::take(texts).join("\n"), script);
        }
    };
    for part in if content.is_list() { content.list() } else { vec![content] } {
        let block = part.fields();
        let inner = |keys: &[&str]| {
            Some(block.any(keys)).filter(|it| it.is_object()).map_or(block.clone(), Lazy::fields)
        };
        if is_call(&block) {
            flush(&mut texts, script);
            script.go_to(document, part);
            call(&inner(&CALL_KEYS), script);
        } else if is_reply(&block) {
            script.go_to(document, part);
            let result = inner(&REPLY_KEYS);
            let output = output_of(result.any(&["content", "response", "result", "output"]));
            let tool = result.any(&TOOL_KEYS).word().into();
            let reply = Reply { tool, ..Reply::new(result.any(&ID_KEYS), output) };
            script.add(Piece::Reply(reply.with_status_in(&result)));
        } else {
            let text = block.any(&["text", "content"]).or(part);
            match kind(&block) {
                "system-prompt" => say(Role::System, text.prose(), script),
                // An attachment is not the human's own word.
                "document" => script.add(Piece::Notice(block.inner("source").get("data").prose())),
                "thinking" | "reasoning" => {}
                _ if block.get("thought").is_true() => {}
                "text"
                    if role != Role::System && text.is_object() && !text.fields().has("value") =>
                {
                    let missing =
                        if role == Role::Agent { Missing::Answer } else { Missing::Prompt };
                    script.add(Piece::Gap(Gap::Stripped(missing)));
                }
                "" | "text" | "input_text" | "output_text" | "user-prompt" => {
                    texts.extend(text.fields().get("value").or(text).string());
                }
                _ if mentions_call(part) => {
                    script.damaged(script.place, "a part of an unknown kind holds a call");
                }
                _ => script.add(Piece::Notice(text.prose())),
            }
        }
    }
    flush(&mut texts, script);
}

fn call(call: &Fields, script: &mut Script) {
    let arguments = call.any(&["input", "arguments", "args"]);
    script.add(Piece::Call(Asked::new(call.any(&ID_KEYS), call.any(&TOOL_KEYS), arguments)));
}

/// What a tool returned, as the text in it if it is only wrapped, and otherwise as JSON.
pub fn output_of(value: Lazy) -> String {
    unwrapped(value, MAX_NESTING)
}

fn unwrapped(value: Lazy, depth: usize) -> String {
    let fields = value.fields();
    let Some(depth) = depth.checked_sub(1) else { return value.text_or_json() };
    if value.is_list() {
        let parts = value.list();
        let is_part = |part: &Lazy| {
            !part.word().is_empty() || ["type", "text"].iter().any(|key| part.fields().has(key))
        };
        if !parts.is_empty() && parts.iter().all(is_part) {
            return parts
                .into_iter()
                .map(|part| unwrapped(part, depth))
                .collect::<Vec<_>>()
                .join("\n");
        }
    }
    const WRAPPING: [&str; 7] =
        ["type", "isError", "is_error", "annotations", "cache_prompt", "cache_control", "_meta"];
    let mut held =
        fields.iter().filter(|(key, value)| value.is_present() && !WRAPPING.contains(key));
    match (held.next(), held.next()) {
        _ if fields.word("type").contains("image") => String::new(),
        (Some(("text" | "content" | "output" | "result" | "value", inner)), None) => {
            unwrapped(inner, depth)
        }
        _ => value.text_or_json(),
    }
}

/// Some instrumentations write a message's list of parts into its text. False for any other text.
pub fn read_embedded(role: Role, text: &str, script: &mut Script) -> bool {
    let read_parts = |content: Lazy| {
        let is_part = |block: Fields| {
            is_call(&block) || is_reply(&block) || (role != Role::Tool && block.has("text"))
        };
        let has_parts = content.objects().any(is_part);
        if has_parts {
            read(role, content, None, script);
        }
        has_parts
    };
    with_embedded(text, read_parts).unwrap_or(false)
}
