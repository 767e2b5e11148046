//! A saved chat, in which a message is written again each time that it changes.

use vouchsafe_core::run::{Author, Body, Gap, Missing, Request};

use super::{call, is_stripped, mentions_call, output};
use crate::Wanted;
use crate::formats::{Decoder, Role, each_record};
use crate::item::{Identity, Item, Outbox};
use crate::json::Fields;
use crate::text::starts_with_any;

/// After this, the client adds the files that a prompt names with `@`.
const ATTACHED: &str = "--- Content from referenced files ---";
const HOOK_CONTEXT: &str = "<hook_context>";
/// What the client says in the user's role: summaries, a `!` command's output, the editor's state.
const NOTICES: &[&str] = &[
    "<state_snapshot>",
    "I ran the following shell command:",
    "System: ",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
];

pub struct Chat {
    role: Role,
    is_subagent: bool,
}

impl Decoder for Chat {
    fn decode(&mut self, line: &str, out: &mut Outbox) -> serde_json::Result<()> {
        each_record(line, out, mentions_call, |record: &Fields, out| self.record(record, out))
    }

    fn is_inert(&self, line: &str) -> bool {
        line.starts_with("{\"$set\":{\"lastUpdated\"") && !mentions_call(line)
    }

    fn is_subagent(&self) -> bool {
        self.is_subagent
    }
}

impl Chat {
    pub fn new(role: Role) -> Self {
        Self { role, is_subagent: false }
    }

    fn record(&mut self, record: &Fields, out: &mut Outbox) {
        if record.has("projectHash") {
            self.is_subagent = record.word("kind") == "subagent";
            if let Some(session) =
                record.get("sessionId").string().filter(|_| self.role == Role::Main)
            {
                out.push(Item::Children(Wanted::GeminiSession { session }));
            }
        } else if record.has("$set") {
            // A history that is replaced or rewound still happened, so only what is new in it counts.
            record
                .inner("$set")
                .get("messages")
                .objects()
                .for_each(|message| self.message(&message, out));
        } else if !record.has("$rewindTo") {
            self.message(record, out);
        }
    }

    fn message(&self, message: &Fields, out: &mut Outbox) {
        out.set_time(message.get("timestamp"));
        let (id, text) = (message.word("id"), message.get("content").prose());
        let identity = Identity::of((id, &text));
        match message.word("type") {
            "user" => self.user_text(id, &text, out),
            "gemini" => {
                let author =
                    if self.role == Role::Child { Author::Subagent } else { Author::Agent };
                if !text.trim().is_empty() {
                    out.emit_once(identity, author, Body::Message(text));
                }
                message
                    .get("toolCalls")
                    .objects()
                    .for_each(|made| tool_call(id, &made, author, out));
            }
            "info" | "warning" | "error" => {}
            _ if message.has("toolCalls") => {
                out.damaged("a record of an unknown type holds a call", true)
            }
            _ => out.gap(Gap::UnknownRecord),
        }
    }

    fn user_text(&self, id: &str, text: &str, out: &mut Outbox) {
        let mut emit =
            |part: u8, author, body| out.emit_once(Identity::of((id, part, text)), author, body);
        if text.starts_with("<session_context>") {
            let listed = text
                .split_once("**Workspace Directories:**")
                .and_then(|(_, rest)| rest.lines().nth(1));
            if let Some(directory) = listed.and_then(|line| line.trim().strip_prefix("- ")) {
                emit(0, Author::Harness, Body::Directory(directory.into()));
            }
            return emit(1, Author::Harness, Body::Instructions(text.into()));
        }
        let (typed, attached) = if starts_with_any(text.trim_start(), NOTICES) {
            ("", text)
        } else {
            let start = [ATTACHED, HOOK_CONTEXT].iter().filter_map(|mark| text.find(mark)).min();
            text.split_at(start.unwrap_or(text.len()))
        };
        if !typed.trim().is_empty() {
            let author = if self.is_subagent { Author::Harness } else { Author::Human };
            emit(0, author, Body::Prompt(typed.trim().into()));
        }
        if !attached.is_empty() {
            emit(1, Author::Harness, Body::Message(attached.into()));
        }
    }
}

fn tool_call(message: &str, made: &Fields, author: Author, out: &mut Outbox) {
    let call = call(made.get("id"), made.get("name"), made.get("args"));
    let (id, identity) = (call.id.clone(), Identity::of((message, &call)));
    let (is_command, is_delegation) =
        (matches!(call.request, Request::Shell { .. }), call.request == Request::Delegate);
    if made.word("status") == "success" && is_stripped(&call) {
        out.gap(Gap::Stripped(Missing::Arguments));
    }
    out.emit_once(identity, author, Body::Call(call));

    // This is when the call ended, so a subagent's records come before it.
    if made.has("timestamp") {
        out.set_time(made.get("timestamp"));
    }
    let responses =
        made.get("result").objects().map(|part| part.inner("functionResponse").inner("response"));
    let response = responses.into_iter().find(|it| it.whole.is_present()).unwrap_or_default();
    let mut text = response.any(&["output", "error"]).or(made.get("resultDisplay")).prose();
    if let Some(code) = response.get("exitCode").code() {
        text += &format!("\nExit Code: {code}");
    }
    if let Some((author, news)) = output::news(&id, made.word("status"), &text, is_command) {
        if is_delegation {
            out.push(Item::Delegated { call: id, child: None });
        }
        out.emit_news(identity, author, news);
    }
}
