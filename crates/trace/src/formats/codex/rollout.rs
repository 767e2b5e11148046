//! A Codex rollout. Response items are the record; events fill in what those leave out.

use vouchsafe_core::run::{Author, Body, Call, CallResult, Gap, Place, Request};

use super::calls::Calls;
use super::record::{BOOKKEEPING, Payload, Record};
use super::user_text;
use crate::formats::{Decoder, Role, each_record};
use crate::item::{Identity, Key, Outbox, key};
use crate::json::{self, Lazy};

#[derive(Default)]
pub struct Rollout {
    role: Role,
    /// From the first header. A fork goes on to repeat its parent's.
    origin: Option<Origin>,
    directory: Option<String>,
    calls: Calls,
    /// Where the latest prompt came from, until its twin arrives or the agent acts.
    prompt: Option<Channel>,
    /// The key of the turn's latest message, and whether no call has followed it.
    message: Option<(Key, bool)>,
    /// A message that so far only an event has reported.
    announced: Option<(Place, String)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Human,
    Subagent,
    /// A subagent that starts with a copy of its parent's history.
    Fork,
}

#[derive(Clone, Copy, PartialEq)]
enum Channel {
    ResponseItem,
    Event,
}

impl Decoder for Rollout {
    fn decode(&mut self, line: &str, out: &mut Outbox) -> serde_json::Result<()> {
        each_record(line, out, mentions_call, |record, out| self.record(record, line, out))
    }

    fn is_inert(&self, line: &str) -> bool {
        let payload = line.split_once("\"payload\":").map_or("", |(_, payload)| payload);
        let mut kinds = [line, payload].into_iter().filter_map(json::leading_type);
        kinds.any(|kind| BOOKKEEPING.contains(&kind))
            && line.matches("\"payload\"").count() == 1
            && !mentions_call(line)
    }

    fn is_subagent(&self) -> bool {
        matches!(self.origin, Some(Origin::Subagent | Origin::Fork))
    }

    fn finish(&mut self, out: &mut Outbox) {
        self.flush_announced(out);
    }
}

impl Rollout {
    pub fn new(role: Role) -> Self {
        Self { role, ..Self::default() }
    }

    fn author(&self) -> Author {
        if self.role == Role::Child { Author::Subagent } else { Author::Agent }
    }

    fn record(&mut self, record: &Record, line: &str, out: &mut Outbox) {
        let (kind, timestamp) = (record.kind.word(), record.timestamp.word());
        out.set_time(record.timestamp);
        match (kind, &record.payload.0) {
            ("response_item", Some(item)) if item.kind.is_present() => {
                self.response_item(item, timestamp, out);
            }
            ("response_item", _) => out.damaged("the response item has no type", true),
            ("event_msg", Some(event)) => self.event(event, timestamp, out),
            ("session_meta", Some(header)) => self.header(header, out),
            ("turn_context", Some(context)) => self.follow_directory(context.cwd, out),
            ("compacted", _) => out.emit(Author::Harness, Body::Compaction),
            _ if BOOKKEEPING.contains(&kind) => {}
            _ if mentions_call(line) => {
                out.damaged("a record of an unknown type holds a call", true)
            }
            _ => out.gap(Gap::UnknownRecord),
        }
    }

    fn header(&mut self, header: &Payload, out: &mut Outbox) {
        if self.origin.is_none() {
            let source = header.source.raw();
            let is_subagent = source.starts_with('{') && source.contains("\"subagent\"");
            self.origin = Some(match (is_subagent, header.forked_from_id.is_present()) {
                (false, _) => Origin::Human,
                (true, false) => Origin::Subagent,
                (true, true) => Origin::Fork,
            });
            self.follow_directory(header.cwd, out);
        }
    }

    fn follow_directory(&mut self, cwd: Lazy, out: &mut Outbox) {
        if let Some(path) = cwd.string().filter(|path| !path.is_empty()) {
            self.directory = Some(path.clone());
            out.emit(Author::Harness, Body::Directory(path));
        }
    }

    fn response_item(&mut self, item: &Payload, timestamp: &str, out: &mut Outbox) {
        match (item.kind.word(), item.role.word()) {
            ("message", "assistant") => {
                self.announced = None;
                self.say(item.content.prose(), timestamp, out);
            }
            ("message", "user") => self.user_message(item.content, timestamp, out),
            ("message", _) => out.emit(Author::Harness, Body::Instructions(item.content.prose())),
            (kind, _) if kind.ends_with("_call") => {
                self.flush_announced(out);
                self.prompt = None;
                self.message = self.message.map(|(text, _)| (text, false));
                let (identity, call) = self.calls.call(item, timestamp);
                out.emit_from(self.directory.as_deref(), identity, self.author(), call);
            }
            (kind, _) if kind.ends_with("_output") => self.calls.result(item, out),
            (kind, _) if BOOKKEEPING.contains(&kind) => {}
            _ if item.call_id.is_present() => {
                out.damaged("a response item of an unknown type has a call id", true);
            }
            _ => out.gap(Gap::UnknownRecord),
        }
    }

    fn event(&mut self, event: &Payload, timestamp: &str, out: &mut Outbox) {
        match event.kind.word() {
            "item_completed" => match &event.item.0 {
                Some(item) => self.event(item, timestamp, out),
                None => out.gap(Gap::UnknownRecord),
            },
            "user_message" => self.prompted(Channel::Event, &event.message.prose(), timestamp, out),
            "UserMessage" => self.prompted(Channel::Event, &event.content.prose(), timestamp, out),
            "agent_message" => self.announce(event.message, out),
            "AgentMessage" => self.announce(event.content, out),
            "exec_command_end" | "patch_apply_end" | "CommandExecution" | "FileChange" => {
                self.calls.report(event, self.author(), timestamp, out);
            }
            "task_complete" | "turn_complete" | "turn_aborted" => {
                if self.announced.is_none() && self.message.is_none_or(|(_, is_last)| !is_last) {
                    self.announce(event.last_agent_message, out);
                }
                self.flush_announced(out);
                self.calls.end_turn();
                (self.prompt, self.message) = (None, None);
                out.emit(Author::Harness, Body::TurnEnd);
            }
            kind if BOOKKEEPING.contains(&kind) => {}
            _ => out.gap(Gap::UnknownRecord),
        }
    }

    fn say(&mut self, text: String, timestamp: &str, out: &mut Outbox) {
        if text.trim().is_empty() {
            return;
        }
        let content = key(text.trim());
        (self.prompt, self.message) = (None, Some((content, true)));
        let identity = Identity { across_files: Some(content), ..identity(timestamp, &text) };
        out.emit_once(identity, self.author(), Body::Message(text));
    }

    fn announce(&mut self, content: Lazy, out: &Outbox) {
        let text = content.prose();
        if self.message.is_none_or(|(said, _)| said != key(text.trim())) {
            self.announced = Some((out.place, text));
        }
    }

    fn flush_announced(&mut self, out: &mut Outbox) {
        if let Some((place, text)) = self.announced.take() {
            let here = std::mem::replace(&mut out.place, place);
            self.say(text, "", out);
            out.place = here;
        }
    }

    fn user_message(&mut self, content: Lazy, timestamp: &str, out: &mut Outbox) {
        let mut parts = content.parts();
        for (command, status, output) in parts.iter().filter_map(|it| user_text::human_command(it))
        {
            let id = format!("user-shell-{timestamp}");
            let identity =
                Identity { across_files: Some(key(command)), ..identity(timestamp, command) };
            let request = Request::Shell { command: command.to_owned(), directory: None };
            let result = CallResult::new(&id, status, output);
            out.emit_once(identity, Author::Human, Body::Call(Call::new(id, "shell", request)));
            out.emit_news(identity, Author::Tool, Body::Result(result));
        }
        for part in parts.iter().filter(|part| user_text::is_instructions(part)) {
            out.emit(Author::Harness, Body::Instructions(part.to_string()));
        }
        parts.retain(|part| !user_text::is_from_harness(part));
        self.prompted(Channel::ResponseItem, &parts.join("\n"), timestamp, out);
    }

    fn prompted(&mut self, channel: Channel, text: &str, timestamp: &str, out: &mut Outbox) {
        let text = user_text::request(text);
        if text.is_empty() {
            return;
        }
        if self.prompt.take().is_some_and(|earlier| earlier != channel) {
            return;
        }
        self.flush_announced(out);
        (self.prompt, self.message) = (Some(channel), None);
        let by_parent = self.origin == Some(Origin::Subagent);
        let author = if by_parent { Author::Harness } else { Author::Human };
        out.emit_once(identity(timestamp, text), author, Body::Prompt(text.to_owned()));
    }
}

fn identity(timestamp: &str, text: &str) -> Identity {
    if timestamp.is_empty() { Identity::default() } else { Identity::of((timestamp, text)) }
}

fn mentions_call(line: &str) -> bool {
    ["\"function_call\"", "\"custom_tool_call\"", "\"local_shell_call\""]
        .iter()
        .any(|kind| line.contains(kind))
}
