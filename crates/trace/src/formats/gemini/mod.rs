//! Gemini CLI: its saved chats, and the output of `--output-format stream-json`.

mod chat;
mod output;
mod stream;

use vouchsafe_core::Words;
use vouchsafe_core::run::{Call, Request};
use vouchsafe_tools::Arguments;

use super::{Decoder, Format, Role};
use crate::json::Lazy;
use crate::stripped;

pub static CHAT: Format = Format {
    name: "gemini-chat",
    // The older form, with its messages inside, is a document.
    recognises: |probe| {
        probe.project_hash.is_present()
            && probe.session_id.is_present()
            && !probe.messages.is_present()
    },
    decoder: chat_decoder,
    child_decoder: chat_decoder,
    children: None,
};

pub static STREAM: Format = Format {
    name: "gemini-stream",
    recognises: |probe| probe.kind.word() == "init" && probe.stream_session_id.is_present(),
    decoder: |_| Box::<stream::Stream>::default(),
    child_decoder: chat_decoder,
    children: None,
};

/// The older form of a chat, as the header and the records of the newer.
pub fn unpacked(document: Lazy) -> Option<(String, Vec<Lazy>)> {
    let chat = document.raw().contains("\"projectHash\"").then(|| document.fields())?;
    let [session, kind] = ["sessionId", "kind"].map(|key| chat.get(key).string());
    let header = serde_json::json!({"sessionId": session?, "projectHash": "", "kind": kind});
    Some((header.to_string(), chat.get("messages").list()))
}

fn chat_decoder(role: Role) -> Box<dyn Decoder> {
    Box::new(chat::Chat::new(role))
}

const DELEGATIONS: Words =
    Words::new("delegate_to_agent invoke_agent codebase_investigator generalist cli_help");
const PASSIVE: Words = Words::new(
    "list_directory glob grep_search search_file_content read_many_files write_todos ask_user \
     enter_plan_mode exit_plan_mode get_internal_docs activate_skill update_topic complete_task",
);

fn call(id: Lazy, tool: Lazy, arguments: Lazy) -> Call {
    let (tool, arguments) = (tool.word(), arguments.json());
    let given = Arguments::parse(&arguments);
    // This tool takes a sentence with addresses in it.
    let address =
        || given.text("url prompt")?.split_whitespace().find(|word| word.starts_with("http"));
    let request = match tool {
        _ if DELEGATIONS.has(tool) => Some(Request::Delegate),
        _ if PASSIVE.has(tool) => Some(Request::Passive),
        "web_fetch" => address().map(|url| Request::Fetch(url.into())),
        _ => vouchsafe_tools::request(tool, &given),
    };
    Call { arguments, ..Call::new(id.scalar(), tool, request.unwrap_or(Request::Unknown)) }
}

/// The client turns down a call that lacks its arguments, so one that ran had them.
fn is_stripped(call: &Call) -> bool {
    let json = if call.arguments == "{}" { "" } else { &call.arguments };
    stripped::lacks_arguments(&call.tool, json, &Arguments::parse(json))
}

fn mentions_call(line: &str) -> bool {
    ["\"toolCalls\"", "\"tool_use\"", "\"functionCall\""].iter().any(|sign| line.contains(sign))
}
