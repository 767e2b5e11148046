//! The output of `codex exec --json`, in which a call and its result are states of one item.

use serde::Deserialize;
use vouchsafe_core::run::{Author, Body, Call, Gap, Request, Status};

use super::record::{BOOKKEEPING, Payload};
use super::tools::{self, Arguments};
use super::{calls, output};
use crate::formats::{Decoder, each_record};
use crate::item::{Identity, Outbox};
use crate::json::{self, Lazy, Object};

#[derive(Default)]
pub struct Exec {
    /// Item ids start again when a thread is resumed.
    turn: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Record<'a> {
    #[serde(borrow, rename = "type")]
    kind: Lazy<'a>,
    item: Object<Payload<'a>>,
}

impl Decoder for Exec {
    fn decode(&mut self, line: &str, out: &mut Outbox) -> serde_json::Result<()> {
        let mentions_call = |line: &str| line.contains("\"item\"");
        each_record(line, out, mentions_call, |record: &Record, out| {
            match (record.kind.word(), &record.item.0) {
                ("thread.started" | "turn.started", _) => self.turn += 1,
                ("turn.completed" | "turn.failed", _) => out.emit(Author::Harness, Body::TurnEnd),
                ("error", _) => {}
                (kind, Some(item)) if item.kind.is_present() => {
                    self.item(item, kind == "item.completed", out);
                }
                (kind, _) if kind.starts_with("item.") => out.damaged("the item has no type", true),
                _ => out.gap(Gap::UnknownRecord),
            }
        })
    }

    fn is_inert(&self, line: &str) -> bool {
        json::leading_type(line).is_some_and(|kind| kind.starts_with("turn."))
            && !line.contains("item")
    }
}

impl Exec {
    fn item(&self, item: &Payload, is_complete: bool, out: &mut Outbox) {
        let id = item.id.scalar();
        let Some((tool, request)) = request(item) else {
            return match item.kind.word() {
                kind if !is_complete || BOOKKEEPING.contains(&kind) => {}
                "agent_message" => {
                    let text = item.text.prose();
                    let identity = Identity::of((self.turn, id, &text));
                    out.emit_once(identity, Author::Agent, Body::Message(text));
                }
                _ => out.gap(Gap::UnknownRecord),
            };
        };
        let is_delegation = request == Request::Delegate;
        let call = Call { arguments: item.arguments.json(), ..Call::new(id, tool, request) };
        let identity = Identity::of((self.turn, &call));
        out.emit_once(identity, Author::Agent, Body::Call(call));
        if !is_complete {
            return;
        }
        let status = output::reported_status(item.status.word(), item.exit_code.code());
        let (author, mut news) = calls::reported_news(id, status, output_of(item));
        if let Body::Result(result) = &mut news
            && is_delegation
            && result.status == Status::Succeeded
        {
            result.subagent = item.receiver_thread_ids.list().first().and_then(|id| id.string());
            calls::delegated(id, result.subagent.clone(), out);
        }
        out.emit_news(identity, author, news);
    }
}

fn request(item: &Payload) -> Option<(String, Request)> {
    let (kind, tool) = (item.kind.word(), item.tool.word());
    Some(match kind {
        "command_execution" => {
            let request = match item.command.string().map(tools::unwrap_shell) {
                Some(command) => Request::Shell { command, directory: None },
                None => tools::command(item.command, None).unwrap_or(Request::Unknown),
            };
            (kind.to_owned(), request)
        }
        "file_change" => (kind.to_owned(), tools::reported_edits(item.changes)),
        "web_search" => (kind.to_owned(), Request::Passive),
        "collab_tool_call" => (tool.to_owned(), tools::request(tool, &Arguments::default())),
        "mcp_tool_call" => (format!("mcp__{}__{tool}", item.server.word()), Request::Unknown),
        _ => return None,
    })
}

fn output_of(item: &Payload) -> String {
    let inner = |field: Lazy| {
        let inner: Payload = field.object();
        inner.content.prose() + &inner.message.prose()
    };
    item.aggregated_output.string().unwrap_or_else(|| inner(item.result) + &inner(item.error))
}
