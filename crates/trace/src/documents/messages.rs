//! Lists of chat messages, in the shapes of the model providers and of the frameworks.

use foldhash::HashSet;
use vouchsafe_core::run::{Author, Gap, Missing, Status};

use super::blocks::{self, output_of};
use super::calls;
use super::script::{Asked, Piece, Reply, Script};
use super::text::Document;
use crate::json::{Fields, Lazy};

/// The format of a list that shows no sign of another.
pub const PLAIN: &str = "openai-chat";
const CALL_ROLES: [&str; 3] = ["function_call", "tool_call", "tool-call"];
const CONTENT_KEYS: [&str; 3] = ["content", "parts", "value"];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    System,
    User,
    Agent,
    Tool,
}

impl Role {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        Some(match name.trim_end_matches("chunk").trim_end_matches("message") {
            "system" | "developer" => Self::System,
            "user" | "human" => Self::User,
            "assistant" | "ai" | "model" | "gpt" | "agent" => Self::Agent,
            "tool"
            | "function"
            | "ipython"
            | "observation"
            | "functionexecutionresult"
            | "tool-response"
            | "tool_response"
            | "tool_result"
            | "toolresult" => Self::Tool,
            _ => return None,
        })
    }

    fn of(message: &Fields) -> Option<Self> {
        let named = |key| Self::named(message.word(key));
        // In AutoGen the source is `user`, or an agent's name.
        let in_team = || {
            let is_chat =
                ["Message", "Event"].iter().any(|end| message.word("type").ends_with(end));
            (is_chat && message.has("source"))
                .then(|| named("source").filter(|&role| role == Self::User).unwrap_or(Self::Agent))
        };
        let by_direction = || match message.word("kind") {
            "request" => Some(Self::User),
            "response" => Some(Self::Agent),
            _ => None,
        };
        named("role")
            .or_else(|| named("type"))
            .or_else(in_team)
            .or_else(|| named("from"))
            .or_else(by_direction)
    }
}

pub fn is_message(fields: &Fields) -> bool {
    let message = unwrapped(fields.clone());
    let has_content =
        ["content", "parts", "tool_calls", "function_call"].iter().any(|key| message.has(key))
            || (message.has("from") && message.has("value"));
    (Role::of(&message).is_some() && has_content) || (is_item(&message) && message.has("call_id"))
}

pub fn content_of(message: Fields) -> Lazy {
    unwrapped(message).any(&CONTENT_KEYS)
}

/// An item of OpenAI's Responses API that is a call or its output.
pub fn is_item(fields: &Fields) -> bool {
    ["_call", "_call_output"].iter().any(|end| fields.word("type").ends_with(end))
}

/// LangChain has two envelopes, and a model's response or an agent's event is one too.
fn unwrapped(outer: Fields) -> Fields {
    let inner = outer.any(&["kwargs", "data"]);
    if inner.is_object() && outer.has("type") && !outer.has("content") {
        return inner.fields();
    }
    if outer.has("role") {
        return outer;
    }
    let inner = outer.any(&["message", "content"]).fields();
    if inner.has("role") { inner } else { outer }
}

/// `document` is `None` for messages that were held in a string.
pub fn read_all(items: &[Lazy], document: Option<&Document>, script: &mut Script) {
    for item in items {
        script.go_to(document, *item);
        match item.list().as_slice() {
            [role, text] => match Role::named(role.word()) {
                Some(role) => blocks::say(role, text.prose(), script),
                None => script.add(Piece::Gap(Gap::UnknownRecord)),
            },
            _ => read(item.fields(), document, script),
        }
    }
}

pub fn read(outer: Fields, document: Option<&Document>, script: &mut Script) {
    let class = outer.get("id").list().last().map_or("", |name| name.word());
    let message = unwrapped(outer);
    script.set_time(
        message.any(&["timestamp", "created_at"]).or(message.inner("extra").get("timestamp")),
    );
    if let Some(format) = dialect(&message).filter(|_| script.format == PLAIN) {
        script.format = format;
    }
    let content = message.any(&CONTENT_KEYS);
    match (Role::of(&message).or(Role::named(class)), message.word("type")) {
        // AutoGen repeats the tools' output as if the agent had said it.
        (_, "ToolCallSummaryMessage" | "ModelClientStreamingChunkEvent" | "reasoning") => {}
        (_, "MemoryQueryEvent") => script.add(Piece::Notice(output_of(content))),
        (_, "mcp_list_tools") => script.define(message.get("tools")),
        (Some(Role::Tool), _) if !blocks::holds_replies(content) => {
            reply(&message, content, script)
        }
        (Some(Role::User), _)
            if message.inner("extra").has("returncode") || is_rejection(&message) =>
        {
            reply(&message, content, script);
        }
        // To an AutoGen agent, the other agents are users.
        (Some(Role::User), "UserMessage") if !matches!(message.word("source"), "" | "user") => {
            script.add(Piece::Notice(output_of(content)));
        }
        (Some(role), _) => {
            let start = script.cues.len();
            blocks::read(role, content, document, script);
            calls::of_message(&message, start, document, script);
        }
        // ShareGPT and its kin give a call a role of its own.
        _ if CALL_ROLES.contains(&message.any(&["role", "from"]).word()) => {
            calls::read(content, &HashSet::default(), document, script);
        }
        _ if is_item(&message) => item(&message, script),
        _ if message.word("role") == "exit" => {}
        _ if calls::mentions_call(message.whole) => {
            script.damaged(script.place, "a message of an unknown kind holds a call");
        }
        _ => {
            script.add(Piece::Gap(Gap::UnknownRecord));
            script.add(Piece::Notice(content.prose()));
        }
    }
}

fn dialect(message: &Fields) -> Option<&'static str> {
    let content = message.get("content").raw();
    let has_block = |kind: &str| content.starts_with('[') && content.contains(kind);
    Some(match message.word("type") {
        "human" | "ai" => "langgraph",
        kind if kind.ends_with("Message") || kind.ends_with("Event") => "autogen",
        _ if is_item(message) => "openai-agents",
        _ if message.has("tool_call") => "agentdojo",
        _ if has_block("\"tool_use\"") => "anthropic-messages",
        _ if content.starts_with("\"<returncode>") => "mini-swe-agent",
        _ => return None,
    })
}

fn is_rejection(message: &Fields) -> bool {
    message.inner("extra").word("interrupt_type") == "UserRejection"
}

fn reply(message: &Fields, content: Lazy, script: &mut Script) {
    let extra = message.inner("extra");
    let first_of_many = message.get("tool_call_ids").list().first().copied().unwrap_or_default();
    let id = message.any(&["tool_call_id", "toolCallId", "call_id"]).or(first_of_many);
    if !CONTENT_KEYS.iter().any(|key| message.has(key)) && !message.has("error") {
        script.add(Piece::Gap(Gap::Stripped(Missing::Output)));
    }
    let mut reply = Reply::new(id, output_of(extra.get("raw_output").or(content)));
    reply.tool = message
        .any(&["name", "function"])
        .or(message.inner("tool_call").get("function"))
        .word()
        .into();
    let error = message.get("error");
    if error.is_present() && !matches!(error.raw(), "false" | "\"\"") {
        let detail = error.fields();
        reply.status = Some(match detail.word("type") {
            "timeout" => Status::Interrupted,
            "parsing" => Status::NotRun,
            _ => Status::Failed(None),
        });
        reply.refused_by = (detail.word("type") == "approval").then_some(Author::Harness);
        reply.output =
            [reply.output, detail.get("message").or(error).prose()].join("\n").trim().into();
    }
    if is_rejection(message) {
        reply.refused_by = Some(Author::Human);
    }
    script.add(Piece::Reply(reply.with_status_in(message).with_status_in(&extra)));
}

fn item(item: &Fields, script: &mut Script) {
    let (id, kind) = (item.any(&["call_id", "id"]), item.word("type"));
    if kind.ends_with("_call") {
        let mut call = Asked::new(
            id,
            item.get("name"),
            item.any(&["arguments", "input", "action", "operation", "code"]),
        );
        if call.tool.is_empty() {
            call.tool = kind.trim_end_matches("_call").into();
        }
        script.add(Piece::Call(call));
    }
    // A hosted tool's output is in its call.
    if item.has("output") {
        script.add(Piece::Reply(Reply::new(id, output_of(item.get("output")))));
    }
}
