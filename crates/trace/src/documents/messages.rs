//! Lists of chat messages, in the shapes of the model providers and of the frameworks.

use vouchsafe_core::run::{Author, Gap, Status};

use super::blocks::{self, output_of};
use super::script::{Asked, Piece, Reply, Script};
use super::text::Document;
use crate::json::{Fields, Lazy};

/// The format of a list that shows no sign of another.
pub const PLAIN: &str = "openai-chat";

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
            "tool" | "function" | "ipython" | "observation" | "functionexecutionresult" => {
                Self::Tool
            }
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
        ["content", "parts", "tool_calls", "value"].iter().any(|key| message.has(key));
    (Role::of(&message).is_some() && has_content) || (is_item(&message) && message.has("call_id"))
}

/// An item of OpenAI's Responses API that is a call or its output.
fn is_item(fields: &Fields) -> bool {
    ["_call", "_call_output"].iter().any(|end| fields.word("type").ends_with(end))
}

/// LangChain has two envelopes.
fn unwrapped(outer: Fields) -> Fields {
    let inner = outer.any(&["kwargs", "data"]);
    if inner.is_object() && outer.has("type") && !outer.has("content") {
        inner.fields()
    } else {
        outer
    }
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
    let content = message.any(&["content", "parts", "value"]);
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
        (Some(role), _) => {
            blocks::read(role, content, document, script);
            calls(&message, document, script);
        }
        _ if is_item(&message) => item(&message, script),
        _ if message.word("role") == "exit" => {}
        _ if ["\"arguments\"", "\"tool_use\"", "\"tool_calls\""]
            .iter()
            .any(|sign| message.whole.raw().contains(sign)) =>
        {
            script.damaged(script.place, "a message of an unknown kind holds a call");
        }
        _ => script.add(Piece::Gap(Gap::UnknownRecord)),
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

fn calls(message: &Fields, document: Option<&Document>, script: &mut Script) {
    let mut listed = message.any(&["tool_calls", "toolCalls"]).list();
    if listed.is_empty() {
        listed = message.inner("additional_kwargs").get("tool_calls").list();
    }
    for call in
        listed.into_iter().chain(Some(message.get("function_call")).filter(|it| it.is_object()))
    {
        script.go_to(document, call);
        let call = call.fields();
        let nested = call.any(&["function", "custom"]);
        let function = if nested.is_object() { nested.fields() } else { call.clone() };
        let tool = function.any(&["name", "function"]);
        if tool.word().is_empty() {
            script.damaged(script.place, "a call names no tool");
        } else {
            let arguments = function.any(&["arguments", "args", "input", "parameters"]);
            script.add(Piece::Call(Asked::new(call.get("id"), tool, arguments)));
        }
    }
}

fn is_rejection(message: &Fields) -> bool {
    message.inner("extra").word("interrupt_type") == "UserRejection"
}

fn reply(message: &Fields, content: Lazy, script: &mut Script) {
    let extra = message.inner("extra");
    let first_of_many = message.get("tool_call_ids").list().first().copied().unwrap_or_default();
    let id = message.any(&["tool_call_id", "toolCallId", "call_id"]).or(first_of_many);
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
