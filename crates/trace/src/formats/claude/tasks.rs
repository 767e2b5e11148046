//! Background commands and subagents, whose outcome arrives after their call's first result.

use foldhash::HashMap;
use vouchsafe_core::run::{CallResult, Status};

use crate::item::{Key, key};
use crate::text::{leading_code, outer_tag, tag};

#[derive(Default)]
pub struct Tasks(HashMap<String, Task>);

struct Task {
    call: String,
    has_ended: bool,
    /// The length and key of the output that a poll last gave.
    delivered: (usize, Key),
}

/// The harness's notice that a task has ended.
pub struct Notification<'a> {
    pub task: &'a str,
    pub call: Option<&'a str>,
    pub status: &'a str,
    pub summary: &'a str,
    pub log: Option<&'a str>,
    /// A subagent's report.
    pub report: &'a str,
}

impl<'a> Notification<'a> {
    pub fn all_in(text: &'a str) -> impl Iterator<Item = Self> {
        text.split("<task-notification>").skip(1).map(|text| {
            let fields = text.split_once("<result>").map_or(text, |(fields, _)| fields);
            Self {
                task: tag(fields, "task-id").unwrap_or_default(),
                call: tag(fields, "tool-use-id"),
                status: tag(fields, "status").unwrap_or_default(),
                summary: tag(fields, "summary").unwrap_or_default(),
                log: tag(fields, "output-file"),
                report: outer_tag(text, "result").unwrap_or_default(),
            }
        })
    }
}

impl Tasks {
    pub fn start(&mut self, task: &str, call: &str) {
        let started = Task { call: call.to_owned(), has_ended: false, delivered: (0, 0) };
        self.0.insert(task.to_owned(), started);
    }

    pub fn notified(&mut self, notice: &Notification) -> Option<CallResult> {
        // The summary quotes the agent's description of the command, and the code follows that.
        let verdict = notice.summary.rsplit('"').next().unwrap_or_default();
        let code = verdict.rsplit_once("exit code ").and_then(|(_, code)| leading_code(code));
        let status = status(notice.status, code)?;
        let task = match self.0.contains_key(notice.task) {
            true => self.0.get_mut(notice.task),
            false => self.0.values_mut().find(|task| Some(task.call.as_str()) == notice.call),
        }?;
        if std::mem::replace(&mut task.has_ended, status != Status::Running) {
            return None;
        }
        let log = notice.log.filter(|path| !path.is_empty()).map(str::to_owned);
        Some(CallResult { log, ..CallResult::new(&task.call, status, notice.report) })
    }

    /// What the answer to a poll adds to the record of the call that started `task`.
    pub fn polled(&mut self, task: &str, answer: &str) -> Option<CallResult> {
        let task = self.0.get_mut(task)?;
        // Output can imitate the fields, which all come before it.
        let starts = ["<output>", "<stdout>", "<stderr>"].map(|name| answer.find(name));
        let (fields, streams) =
            answer.split_at(starts.into_iter().flatten().min().unwrap_or(answer.len()));
        let status =
            status(tag(fields, "status")?, tag(fields, "exit_code").and_then(leading_code))?;
        task.has_ended = status != Status::Running;

        if !streams.starts_with("<output>") {
            let parts =
                ["stdout", "stderr"].into_iter().filter_map(|name| outer_tag(streams, name));
            let output: String = parts.flat_map(|part| [part, "\n"]).collect();
            return Some(CallResult::new(&task.call, status, output));
        }
        // `TaskOutput` repeats everything so far, where `BashOutput` gave only what was new.
        let all = outer_tag(streams, "output").unwrap_or_default();
        let (length, earlier) = std::mem::replace(&mut task.delivered, (all.len(), key(all)));
        let further = match all.split_at_checked(length) {
            Some((start, rest)) if key(start) == earlier => rest,
            _ => all,
        };
        Some(CallResult::new(&task.call, status, further))
    }

    pub fn stopped(&mut self, task: &str) -> Option<CallResult> {
        let task = self.0.get_mut(task)?;
        let was_running = !std::mem::replace(&mut task.has_ended, true);
        was_running.then(|| CallResult::new(&task.call, Status::Interrupted, ""))
    }
}

fn status(word: &str, code: Option<i32>) -> Option<Status> {
    Some(match word {
        "running" | "pending" => Status::Running,
        "completed" => code.map_or(Status::Succeeded, Status::from_exit_code),
        "failed" => Status::Failed(code),
        "killed" | "stopped" => Status::Interrupted,
        _ => return None,
    })
}
