//! The text that Codex puts around a command's output.

use serde::Deserialize;
use vouchsafe_core::run::{Author, Status};

use crate::json::{self, Lazy, Mask};
use crate::text::{leading_code, split_line, starts_with_any};

#[derive(Debug, PartialEq)]
pub enum Outcome<'a> {
    Ended(Status, String),
    Running {
        process: &'a str,
        output: &'a str,
    },
    Refused(Author),
    /// The text does not say how the call went.
    Unstated,
}

/// Reads the result of a command or a patch.
///
/// Some versions first repeat the command, which spans `command_lines` and can imitate a header.
pub fn of_command(text: &str, command_lines: usize) -> Outcome<'_> {
    let mut rest = text;
    if text.starts_with("Command: ") {
        rest = text.splitn(command_lines.max(1) + 1, '\n').last().unwrap_or_default();
        while !rest.is_empty() && !starts_with_any(rest, HEADER_STARTS) {
            rest = split_line(rest).1;
        }
    }
    headed(rest).or_else(|| structured(text)).unwrap_or_else(|| of_any_tool(text))
}

const HEADER_STARTS: &[&str] = &["Chunk ID:", "Wall time:", "Exit code:", "Process "];
const MOST_HEADER_LINES: usize = 10;

fn headed(text: &str) -> Option<Outcome<'_>> {
    if !starts_with_any(text, HEADER_STARTS) {
        return None;
    }
    let (mut status, mut process, mut rest) = (None, None, text);
    for _ in 0..MOST_HEADER_LINES {
        let line;
        (line, rest) = split_line(rest);
        let after = |label| line.strip_prefix(label);
        if let Some(code) = after("Process exited with code ").or(after("Exit code: ")) {
            status = leading_code(code).map(Status::from_exit_code);
        } else if let Some(id) = after("Process running with session ID ") {
            process = Some(id.trim());
        } else if line.starts_with("aborted by user") {
            status = Some(Status::Interrupted);
        } else if line.trim_end() == "Output:" {
            break;
        }
    }
    // Output that has lost its middle starts with a note of its full size.
    while starts_with_any(rest, &["Total output lines: ", "Warning: truncated output"]) {
        rest = split_line(rest).1.trim_start_matches('\n');
    }
    match (status, process) {
        (Some(status), _) => Some(Outcome::Ended(status, rest.to_owned())),
        (None, process) => Some(Outcome::Running { process: process?, output: rest }),
    }
}

fn structured(text: &str) -> Option<Outcome<'_>> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Fields<'a> {
        #[serde(borrow)]
        output: Lazy<'a>,
        metadata: Lazy<'a>,
        exit_code: Lazy<'a>,
    }
    let mut mask = Mask::default();
    let text = text.starts_with('{').then(|| mask.apply(text.as_bytes()))?;
    let fields: Fields = json::object(&text)?;
    let code = fields.metadata.object::<Fields>().exit_code.code()?;
    Some(Outcome::Ended(Status::from_exit_code(code), fields.output.prose()))
}

const HUMAN_REFUSALS: &[&str] = &[
    "exec command rejected by user",
    "patch rejected by user",
    "rejected by user",
    "user rejected",
];
const HARNESS_REFUSALS: &[&str] = &[
    "patch rejected",
    "exec command rejected",
    "approval policy is",
    "failed in sandbox",
    "This action was rejected",
    "Command blocked by PreToolUse hook",
    "Tool call blocked by PreToolUse hook",
];
const LAUNCH_FAILURES: &[&str] = &["exec_command failed", "execution error", "write_stdin failed"];
const INVALID_CALLS: &[&str] = &[
    "apply_patch verification failed",
    "failed to parse function arguments",
    "unsupported call",
    "unsupported custom tool call",
    "collab spawn failed",
];

/// Reads the notices with which the harness can answer any call.
pub fn of_any_tool(text: &str) -> Outcome<'_> {
    let failed_to_launch = starts_with_any(text, LAUNCH_FAILURES);
    let rejection = failed_to_launch.then(|| text.split_once("Rejected(")).flatten();
    let reason = rejection.map_or(text, |(_, reason)| reason.trim_start_matches(['\\', '"']));
    if starts_with_any(reason, HUMAN_REFUSALS) {
        Outcome::Refused(Author::Human)
    } else if rejection.is_some()
        || starts_with_any(text, HARNESS_REFUSALS)
        || (text.starts_with('`') && text.contains("` rejected: "))
        || (failed_to_launch && (text.contains("Sandbox(Denied") || text.contains("SandboxDenied")))
    {
        Outcome::Refused(Author::Harness)
    } else if text == "aborted" || text.starts_with("aborted by user") {
        Outcome::Ended(Status::Interrupted, String::new())
    } else if failed_to_launch || starts_with_any(text, INVALID_CALLS) {
        Outcome::Ended(Status::NotRun, text.to_owned())
    } else {
        Outcome::Unstated
    }
}

/// The status of a command or patch as the harness's own report gives it; `None` if declined.
pub fn reported_status(status: &str, exit_code: Option<i32>) -> Option<Status> {
    Some(match (status, exit_code) {
        ("declined", _) => return None,
        ("failed", code) => Status::Failed(code.filter(|&code| code != 0)),
        (_, Some(code)) => Status::from_exit_code(code),
        ("in_progress", None) => Status::Running,
        (_, None) => Status::Succeeded,
    })
}
