//! Pairs a rollout's calls with their results, and follows processes from poll to poll.

use foldhash::HashMap;
use serde::Deserialize;
use vouchsafe_core::run::{Author, Body, Call, CallResult, Refusal, Request, Status};
use vouchsafe_tools::patch;

use super::output::{self, Outcome};
use super::record::Payload;
use super::tools::{self, Arguments};
use crate::Wanted;
use crate::item::{Identity, Item, Key, Outbox, key};
use crate::json::{self, Lazy, Mask};
use crate::recent::{CALLS, Recent};

#[derive(Default)]
pub struct Calls {
    /// By the key of the id.
    latest: Recent<Known, CALLS>,
    /// The id of the call that started each process.
    processes: HashMap<String, String>,
    /// The harness's reports of commands whose result the agent has yet to get. Parallel calls are
    /// answered together, so a process can end before the agent is told that it is running.
    early_reports: HashMap<Key, (Status, String)>,
}

#[derive(Clone, Default)]
struct Known {
    identity: Identity,
    kind: Kind,
    stage: Stage,
    command_lines: usize,
}

#[derive(Clone, Default)]
enum Kind {
    /// A command or a patch, or a call that is not on record.
    #[default]
    Command,
    /// Asks after the process that the call with this id started.
    Poll(Box<str>),
    Delegation,
    Other,
}

/// What the agent has been told of a call.
#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    Unanswered,
    Running,
    #[default]
    Ended,
}

impl Calls {
    /// The call in a response item whose type ends in `_call`.
    pub fn call(&mut self, item: &Payload, timestamp: &str) -> (Identity, Body) {
        let built_in = item.kind.word().trim_end_matches("_call");
        let tool = if item.name.is_present() { item.name.word() } else { built_in };
        let mut mask = Mask::default();
        let text = item.arguments.text();
        let encoded = text.as_ref().map(|json| mask.apply(json.as_bytes()));
        let plain = if item.action.is_present() { item.action } else { item.arguments };
        let arguments: Arguments =
            json::object(encoded.as_deref().unwrap_or(plain.raw())).unwrap_or_default();

        let mut request = match (tool, item.input.text()) {
            ("apply_patch", Some(text)) => Request::Edit(patch::parse(&text)),
            _ => tools::request(tool, &arguments),
        };
        let mut kind = match request {
            Request::Shell { .. } | Request::Edit(_) | Request::Unknown => Kind::Command,
            Request::Delegate => Kind::Delegation,
            _ => Kind::Other,
        };
        if tool == "write_stdin" {
            let process = arguments.session_id.scalar();
            let starter = self.processes.get(process);
            kind = starter.map_or(Kind::Command, |call| Kind::Poll(call.as_str().into()));
            if let Some(text) = arguments.chars.string().filter(|text| !text.is_empty()) {
                let process = starter.map_or(process, String::as_str).to_owned();
                request = Request::Input { process, text };
            }
        }
        let given = if item.input.is_present() { item.input } else { plain };
        let arguments = text.as_deref().map_or_else(|| given.json(), str::to_owned);
        let call = Call { arguments, ..Call::new(item.call(), tool, request) };
        (self.remember(&call, kind, timestamp), Body::Call(call))
    }

    fn remember(&mut self, call: &Call, kind: Kind, timestamp: &str) -> Identity {
        let content = key(call);
        // A fork's copy of its parent's history has new timestamps.
        let identity =
            Identity { across_files: Some(content), ..Identity::of((content, timestamp)) };
        let command_lines = match &call.request {
            Request::Shell { command, .. } => command.split('\n').count(),
            _ => 0,
        };
        let known = Known { identity, kind, stage: Stage::Unanswered, command_lines };
        self.latest.insert(key(&call.id), known);
        identity
    }

    /// What the agent was told of a call.
    pub fn result(&mut self, item: &Payload, out: &mut Outbox) {
        let id = item.call();
        let known = self.latest.get(key(id)).cloned().unwrap_or_default();
        let wrapped = item.output.object::<Payload>().content;
        let text = if wrapped.is_present() { wrapped } else { item.output }.prose();
        let report = self.early_reports.remove(&key(id));
        let (subject, outcome) = match &known.kind {
            Kind::Command => (id, output::of_command(&text, known.command_lines)),
            Kind::Poll(starter) => {
                let lines = self.latest.get(key(&**starter)).map_or(0, |it| it.command_lines);
                match output::of_command(&text, lines) {
                    // The poll itself went wrong, which says nothing of the process.
                    own @ (Outcome::Ended(Status::NotRun | Status::Interrupted, _)
                    | Outcome::Refused(_)
                    | Outcome::Unstated) => (id, own),
                    news => (&**starter, news),
                }
            }
            Kind::Delegation | Kind::Other => (id, output::of_any_tool(&text)),
        };
        let emit = |result, out: &mut Outbox| {
            out.emit_news(known.identity, Author::Tool, Body::Result(result));
        };
        if subject != id {
            emit(CallResult::new(id, Status::Succeeded, ""), out);
        }
        let mut stage = Stage::Ended;
        match outcome {
            Outcome::Ended(status, output) => emit(CallResult::new(subject, status, output), out),
            Outcome::Refused(author) => out.emit_news(known.identity, author, refusal(id)),
            Outcome::Running { process, output } => {
                stage = Stage::Running;
                self.processes.insert(process.to_owned(), subject.to_owned());
                emit(CallResult::new(subject, Status::Running, output), out);
                if let Some((status, json)) = report.filter(|_| subject == id) {
                    let output = serde_json::from_str::<Lazy>(&json).unwrap_or_default();
                    emit(unseen(id, status, output), out);
                }
            }
            Outcome::Unstated if matches!(known.kind, Kind::Delegation) => {
                emit(spawned(id, &text, out), out);
            }
            Outcome::Unstated => {
                let status = report.map_or(Status::Succeeded, |(status, _)| status);
                emit(CallResult::new(id, status, text.as_str()), out);
            }
        }
        if let Some(known) = self.latest.get_mut(key(subject)) {
            known.stage = stage;
        }
    }

    /// The harness's own report that a command or a patch has ended.
    pub fn report(&mut self, report: &Payload, author: Author, timestamp: &str, out: &mut Outbox) {
        let id = report.call();
        let failed = report.success.raw() == "false" && !report.status.is_present();
        let word = if failed { "failed" } else { report.status.word() };
        let status = output::reported_status(word, report.exit_code.code());
        let output = report.aggregated_output;
        match (self.latest.get(key(id)), status) {
            (
                Some(Known { kind: Kind::Command, stage: Stage::Running, identity, .. }),
                Some(status),
            ) => {
                out.emit_news(*identity, Author::Tool, Body::Result(unseen(id, status, output)));
            }
            (Some(Known { kind: Kind::Command, stage: Stage::Unanswered, .. }), Some(status)) => {
                self.early_reports.insert(key(id), (status, output.raw().to_owned()));
            }
            (Some(_), _) => {}
            // The human's commands are in their messages, and input belongs to its process.
            (None, _)
                if matches!(report.source.word(), "user_shell" | "unified_exec_interaction") => {}
            (None, _) => self.reported_only(report, status, author, timestamp, out),
        }
    }

    /// A call that a script made has no response item, so the report is all that there is.
    fn reported_only(
        &mut self,
        report: &Payload,
        status: Option<Status>,
        author: Author,
        timestamp: &str,
        out: &mut Outbox,
    ) {
        let (tool, request) = if report.changes.is_present() {
            ("apply_patch", tools::reported_edits(report.changes))
        } else {
            let cwd = report.cwd.text().map(|path| path.trim_start_matches("file://").to_owned());
            ("exec_command", tools::command(report.command, cwd).unwrap_or(Request::Unknown))
        };
        let call = Call::new(report.call(), tool, request);
        let identity = self.remember(&call, Kind::Other, timestamp);
        out.emit_once(identity, author, Body::Call(call));
        let (author, news) = reported_news(report.call(), status, report.aggregated_output.prose());
        out.emit_news(identity, author, news);
    }

    pub fn end_turn(&mut self) {
        self.early_reports.clear();
    }
}

/// A result with this status, or with none a refusal.
pub fn reported_news(call: &str, status: Option<Status>, output: String) -> (Author, Body) {
    match status {
        Some(status) => (Author::Tool, Body::Result(CallResult::new(call, status, output))),
        None => (Author::Harness, refusal(call)),
    }
}

fn refusal(call: &str) -> Body {
    Body::Refusal(Refusal { call: call.to_owned(), feedback: None })
}

fn unseen(call: &str, status: Status, output: Lazy) -> CallResult {
    CallResult { shown: false, ..CallResult::new(call, status, output.prose()) }
}

fn spawned(call: &str, receipt: &str, out: &mut Outbox) -> CallResult {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Receipt {
        agent_id: Option<String>,
    }
    // Other text is an error, or what a fork is told in place of its parent's receipt.
    let subagent = serde_json::from_str::<Receipt>(receipt).ok().and_then(|receipt| {
        delegated(call, receipt.agent_id.clone(), out);
        receipt.agent_id
    });
    CallResult { subagent, ..CallResult::new(call, Status::Succeeded, receipt) }
}

pub fn delegated(call: &str, thread: Option<String>, out: &mut Outbox) {
    let child = thread.map(|thread| Wanted::CodexThread { thread, started: out.time });
    out.push(Item::Delegated { call: call.to_owned(), child });
}
