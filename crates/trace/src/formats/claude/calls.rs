//! Pairs Claude Code's calls with their results.

use foldhash::HashSet;
use vouchsafe_core::run::{Author, Body, Call, CallResult, Refusal, Request, Status};

use super::output;
use super::record::{Block, Denial, Record};
use super::tasks::{Notification, Tasks};
use super::tools::{self, Reading};
use crate::Wanted;
use crate::item::{Identity, Item, Key, Outbox, key};
use crate::json::Lazy;
use crate::recent::{CALLS, Recent};

#[derive(Default)]
pub struct Calls {
    /// By the key of the id.
    latest: Recent<(Identity, Reading), CALLS>,
    tasks: Tasks,
    /// The keys of paths at which the client said that it keeps output.
    logs: HashSet<Key>,
    /// In stream-json a background subagent's records follow its call's result, so their absence
    /// shows only when the turn ends. `None` in a session file.
    awaited: Option<Vec<Item>>,
}

impl Calls {
    pub fn in_stream() -> Self {
        Self { awaited: Some(Vec::new()), ..Self::default() }
    }

    /// Records a call that was made in the model's response with the id `response`.
    pub fn call(&mut self, response: &str, id: &str, tool: &str, input: Lazy) -> (Identity, Body) {
        let (request, mut reading) = tools::interpret(tool, input);
        if matches!(&request, Request::Read(path) if self.logs.contains(&key(path))) {
            reading = Reading::Listing;
        }
        let call = Call::new(id, tool, request);
        let identity = Identity::of((response, &call));
        let call = Call { arguments: input.json(), ..call };
        self.latest.insert(key(id), (identity, reading));
        (identity, Body::Call(call))
    }

    pub fn result(&mut self, block: &Block, record: &Record, out: &mut Outbox) {
        let call = block.tool_use_id.scalar();
        let orphan = || (Identity::of(call), Reading::Text);
        let (identity, reading) = self.latest.get(key(call)).cloned().unwrap_or_else(orphan);
        let mut text = block.content.prose();
        let reminders = output::take_reminders(&mut text, record.structured_result());
        if block.is_error.is_true() {
            self.failure(call, identity, &reading, &text, out);
        } else {
            let result = output::plain(call, Status::Succeeded, text);
            self.success(result, identity, reading, record, out);
        }
        if let Some(reminders) = reminders {
            out.emit_news(identity, Author::Harness, reminders);
        }
    }

    fn success(
        &mut self,
        mut result: CallResult,
        identity: Identity,
        reading: Reading,
        record: &Record,
        out: &mut Outbox,
    ) {
        let mut news = None;
        match reading {
            Reading::Text => {}
            Reading::Listing => result.output = output::without_line_numbers(&result.output),
            Reading::Shell => self.command_ended(&mut result, record),
            Reading::Delegation => self.delegated(&mut result, record, out),
            Reading::Plan if result.output.starts_with("User has approved") => {
                out.emit_news(identity, Author::Human, Body::Approval(result.call.clone()));
            }
            Reading::Plan => {}
            Reading::Poll(task) => news = self.tasks.polled(&task, &result.output),
            Reading::Stop(task) => news = self.tasks.stopped(&task),
        }
        if news.is_some() {
            result.output.clear();
        }
        for result in std::iter::once(result).chain(news) {
            self.emit(identity, result, out);
        }
    }

    pub fn notified(&mut self, notice: &Notification, out: &mut Outbox) {
        if let Some(result) = self.tasks.notified(notice) {
            self.emit(Identity::of(notice.task), result, out);
        }
    }

    /// The closing list of denials mostly repeats what results have said.
    pub fn denied(&mut self, denial: &Denial, out: &mut Outbox) {
        let id = denial.tool_use_id.scalar();
        let identity = self.latest.get(key(id)).map(|known| known.0).unwrap_or_else(|| {
            let (identity, call) = self.call("", id, denial.tool_name.word(), denial.tool_input);
            out.emit_once(identity, Author::Agent, call);
            identity
        });
        let refusal = Refusal { call: id.to_owned(), feedback: None };
        out.emit_news(identity, Author::Harness, Body::Refusal(refusal));
    }

    pub fn stop_waiting(&mut self, out: &mut Outbox) {
        self.awaited.iter_mut().flat_map(std::mem::take).for_each(|item| out.push(item));
    }

    fn emit(&mut self, identity: Identity, result: CallResult, out: &mut Outbox) {
        self.logs.extend(result.log.as_ref().map(key));
        out.emit_news(identity, Author::Tool, Body::Result(result));
    }

    fn failure(
        &mut self,
        call: &str,
        id: Identity,
        reading: &Reading,
        text: &str,
        out: &mut Outbox,
    ) {
        match output::failure(call, text) {
            (_, Body::Result(result)) => {
                if *reading == Reading::Delegation && result.status == Status::Interrupted {
                    out.push(Item::Delegated { call: call.to_owned(), child: None });
                }
                self.emit(id, result, out);
            }
            (author, refusal) => out.emit_news(id, author, refusal),
        }
    }

    fn command_ended(&mut self, result: &mut CallResult, record: &Record) {
        let details = record.details();
        let stated = Some(details.background_task_id.scalar()).filter(|task| !task.is_empty());
        let receipt = output::background_task(&result.output);
        if let Some(task) = stated.or(receipt) {
            self.tasks.start(task, &result.call);
            result.status = Status::Running;
            result.log = output::background_log(&result.output);
            if receipt.is_some() {
                result.output.clear();
            }
        } else if details.interrupted.is_true() {
            result.status = Status::Interrupted;
        } else if let Some(code) = details.exit_code.code() {
            result.status = Status::from_exit_code(code);
        }
    }

    fn delegated(&mut self, result: &mut CallResult, record: &Record, out: &mut Outbox) {
        let details = record.details();
        result.subagent = (details.agent_id.string().or_else(|| details.run_id.string()))
            .or_else(|| output::named_agent(&result.output).map(str::to_owned));
        let in_background = details.is_async.is_true()
            || details.status.word() == "async_launched"
            || result.output.starts_with("Async agent launched");
        if in_background {
            result.status = Status::Running;
            self.tasks.start(result.subagent.as_ref().unwrap_or(&result.call), &result.call);
        }
        let session = record.session_id.string();
        let child = result.subagent.clone().map(|agent| Wanted::ClaudeAgent { session, agent });
        let item = Item::Delegated { call: result.call.clone(), child };
        match &mut self.awaited {
            Some(awaited) if in_background => awaited.push(item),
            _ => out.push(item),
        }
    }
}
