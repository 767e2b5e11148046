//! Claude Code: session files, and the output of `--output-format stream-json`.

mod calls;
mod conversation;
mod output;
mod record;
mod tasks;
mod tools;
mod user_text;

use vouchsafe_core::run::{Author, Body, Gap, Request};

use self::calls::Calls;
use self::conversation::{Conversation, Speaker};
use self::record::{BOOKKEEPING, Record};
use self::tasks::Notification;
use super::{Decoder, Format, Probe, Role, each_record};
use crate::Wanted;
use crate::item::{Item, Outbox};
use crate::json::{self, Lazy};

pub static SESSION: Format = Format {
    name: "claude-code",
    recognises: is_session_record,
    decoder: session_decoder,
    child_decoder: session_decoder,
    children: Some(Wanted::ClaudeSession),
};

pub static STREAM: Format = Format {
    name: "claude-code-stream",
    recognises: |probe| {
        probe.stream_session_id.is_present()
            && !probe.session_id.is_present()
            && matches!(probe.kind.word(), "system" | "user" | "assistant" | "result")
    },
    decoder: |role| Box::new(Claude::new(role, Calls::in_stream())),
    child_decoder: session_decoder,
    children: None,
};

pub fn request(tool: &str, input: Lazy) -> Request {
    tools::interpret(tool, input).0
}

fn is_session_record(probe: &Probe) -> bool {
    let has_id = [probe.session_id, probe.uuid, probe.leaf_uuid, probe.message_id]
        .into_iter()
        .any(Lazy::is_present);
    let is_stream = probe.stream_session_id.is_present() && !probe.session_id.is_present();
    match probe.kind.word() {
        _ if is_stream => false,
        "user" | "assistant" => probe.message.raw().starts_with('{'),
        "system" | "progress" | "attachment" => has_id,
        other => has_id && BOOKKEEPING.contains(&other),
    }
}

fn session_decoder(role: Role) -> Box<dyn Decoder> {
    Box::new(Claude::new(role, Calls::default()))
}

struct Claude {
    role: Role,
    /// Whether every record so far is a sidechain's; `None` before the first.
    only_sidechains: Option<bool>,
    /// The main agent's, as written.
    directory: String,
    conversation: Conversation,
}

impl Decoder for Claude {
    fn decode(&mut self, line: &str, out: &mut Outbox) -> serde_json::Result<()> {
        each_record(line, out, mentions_call, |record, out| self.record(record, line, out))
    }

    fn is_inert(&self, line: &str) -> bool {
        json::leading_type(line).is_some_and(|kind| BOOKKEEPING.contains(&kind))
            && !["\"assistant\"", "parentUuid", "tool_use"].iter().any(|sign| line.contains(sign))
    }

    fn is_subagent(&self) -> bool {
        self.only_sidechains == Some(true)
    }

    fn finish(&mut self, out: &mut Outbox) {
        self.conversation.calls.stop_waiting(out);
    }
}

impl Claude {
    fn new(role: Role, calls: Calls) -> Self {
        let conversation = Conversation::new(calls);
        Self { role, only_sidechains: None, directory: String::new(), conversation }
    }

    fn record(&mut self, record: &Record, line: &str, out: &mut Outbox) {
        let kind = record.kind.word();
        match kind {
            "user" | "assistant" | "attachment" | "system" | "result" => {}
            "progress" => return self.progress(record, line, out),
            _ if BOOKKEEPING.contains(&kind) => return,
            _ if mentions_call(line) => {
                return out.damaged("a record of an unknown type holds a call", true);
            }
            _ => return out.gap(Gap::UnknownRecord),
        }
        out.set_time(record.timestamp);
        let speaker = self.speaker(record);
        if speaker != Speaker::Subagent {
            self.follow_directory(record.cwd, out);
        } else if self.role == Role::Main && kind == "assistant" {
            let (agent, call) = (record.agent_id.string(), record.parent_call.string());
            out.push(Item::Inline { agent, call });
        }
        match kind {
            "attachment" => self.conversation.attachment(record, speaker, out),
            "system" => self.system(record, speaker, out),
            "result" => self.closing(record, out),
            _ => self.message(record, speaker, record.cwd, line, out),
        }
    }

    fn speaker(&mut self, record: &Record) -> Speaker {
        let is_sidechain = record.is_sidechain.is_true();
        if record.is_sidechain.is_present() || record.message.0.is_some() {
            self.only_sidechains = Some(is_sidechain && self.only_sidechains != Some(false));
        }
        if self.role == Role::Main && self.is_subagent() {
            Speaker::LoneSubagent
        } else if self.role == Role::Child || is_sidechain || record.parent_call.is_present() {
            Speaker::Subagent
        } else {
            Speaker::Main
        }
    }

    fn follow_directory(&mut self, cwd: Lazy, out: &mut Outbox) {
        if cwd.raw() != self.directory
            && let Some(path) = cwd.string().filter(|path| !path.is_empty())
        {
            self.directory = cwd.raw().to_owned();
            out.emit(Author::Harness, Body::Directory(path));
        }
    }

    fn message(
        &mut self,
        record: &Record,
        speaker: Speaker,
        cwd: Lazy,
        line: &str,
        out: &mut Outbox,
    ) {
        if !self.conversation.message(record, speaker, cwd, out) {
            let could_hide_call = record.kind.word() == "assistant" || mentions_call(line);
            out.damaged("the message's content is missing or malformed", could_hide_call);
        }
    }

    fn progress(&mut self, record: &Record, line: &str, out: &mut Outbox) {
        let Some(progress) = &record.data.0 else { return };
        let Some(echo) = &progress.message.0 else { return };
        if !matches!(echo.kind.word(), "user" | "assistant") {
            return;
        }
        out.set_time(record.timestamp);
        if echo.kind.word() == "assistant" {
            let (agent, call) = (progress.agent_id.string(), record.progress_of.string());
            out.push(Item::Inline { agent, call });
        }
        self.message(echo, Speaker::Subagent, record.cwd, line, out);
    }

    fn system(&mut self, record: &Record, speaker: Speaker, out: &mut Outbox) {
        match record.subtype.word() {
            "task_notification" => {
                let (summary, log) = (record.summary.text(), record.output_file.text());
                let notice = Notification {
                    task: record.task_id.scalar(),
                    call: Some(record.task_call.scalar()),
                    status: record.status.word(),
                    summary: summary.as_deref().unwrap_or_default(),
                    log: log.as_deref(),
                    report: "",
                };
                self.conversation.calls.notified(&notice, out);
            }
            _ if speaker == Speaker::Subagent => {}
            "compact_boundary" => self.conversation.compacted(out),
            "turn_duration" | "stop_hook_summary" => out.emit(Author::Harness, Body::TurnEnd),
            _ => {}
        }
    }

    fn closing(&mut self, record: &Record, out: &mut Outbox) {
        let calls = &mut self.conversation.calls;
        for denial in record.denials.list() {
            calls.denied(&denial.object(), out);
        }
        calls.stop_waiting(out);
        out.emit(Author::Harness, Body::TurnEnd);
    }
}

fn mentions_call(line: &str) -> bool {
    line.contains(r#""type":"tool_use""#) || line.contains(r#""type": "tool_use""#)
}
