//! The text that Claude Code puts in a tool's result.

use vouchsafe_core::run::{Author, Body, CallResult, Refusal, Status};

use crate::json::Lazy;
use crate::text::{leading_code, outer_tag, split_line, starts_with_any};

pub const INTERRUPTION: &str = "[Request interrupted by user";

const HUMAN_REFUSALS: &[&str] = &[
    "The user doesn't want to proceed",
    "The user doesn't want to take this action",
    "User rejected",
];

const HARNESS_REFUSALS: &[&str] = &[
    "Permission to use",
    "Permission to read",
    "Permission to edit",
    "Permission for this",
    "Claude requested permissions to",
    "This command requires approval",
    "This Bash command contains multiple operations",
    "File is in a directory that is denied",
    "PreToolUse:",
    "Hook PreToolUse:",
];

/// Refusals whose first line starts with the name of a tool or a command.
const HARNESS_REFUSAL_PHRASES: &[&str] =
    &["operation blocked by hook", "was blocked. For security, Claude Code"];

/// What a result that is flagged as an error says, and who says it.
pub fn failure(call: &str, text: &str) -> (Author, Body) {
    let result = |status, output| (Author::Tool, Body::Result(plain(call, status, output)));
    let invalid = text.strip_prefix("<tool_use_error>");
    let text = invalid.map_or(text, |rest| rest.trim_end().trim_end_matches("</tool_use_error>"));
    let message = text.strip_prefix("Error: ").unwrap_or(text);
    let (first, rest) = split_line(message);

    if let Some(code) = first.strip_prefix("Exit code ").and_then(leading_code) {
        let interrupted = rest.trim_start().starts_with(INTERRUPTION);
        return result(
            if interrupted { Status::Interrupted } else { Status::Failed(Some(code)) },
            rest,
        );
    }
    let by_human = starts_with_any(message, HUMAN_REFUSALS);
    if by_human
        || starts_with_any(message, HARNESS_REFUSALS)
        || HARNESS_REFUSAL_PHRASES.iter().any(|phrase| first.contains(phrase))
    {
        // A rule's denial quotes the command, in which the agent could put words for the human.
        let can_quote_human = by_human || message.starts_with("Permission for this tool use");
        let feedback = can_quote_human.then(|| feedback(message)).flatten();
        let author = if by_human || feedback.is_some() { Author::Human } else { Author::Harness };
        return (author, Body::Refusal(Refusal { call: call.to_owned(), feedback }));
    }
    if invalid.is_some() {
        result(Status::NotRun, text)
    } else if starts_with_any(message, &[INTERRUPTION, "Interrupted by user"]) {
        result(Status::Interrupted, "")
    } else {
        result(Status::Failed(None), text)
    }
}

fn feedback(refusal: &str) -> Option<String> {
    const LEAD: &str = "the user said:";
    let start = refusal.to_ascii_lowercase().find(LEAD)? + LEAD.len();
    let words = refusal.get(start..)?.trim();
    (!words.is_empty()).then(|| words.to_owned())
}

/// A result, less the client's wrapping of output that is too long.
pub fn plain(call: &str, status: Status, text: impl Into<String>) -> CallResult {
    let whole: String = text.into();
    let text = whole.as_str();
    let persisted = text.trim_start().starts_with("<persisted-output>");
    let Some(notice) = persisted.then(|| outer_tag(text, "persisted-output")).flatten() else {
        let cut_short = text.trim_end().ends_with(" truncated] ...");
        return CallResult { cut_short, ..CallResult::new(call, status, whole) };
    };
    let (first, rest) = split_line(notice);
    let log = first.split_once("saved to: ").map(|(_, path)| path.trim().to_owned());
    let preview = rest.trim_start().strip_prefix("Preview").map_or(rest, |it| split_line(it).1);
    let preview = preview.strip_suffix("...").unwrap_or(preview);
    CallResult { cut_short: true, log, ..CallResult::new(call, status, preview) }
}

/// Takes the reminders off the end of a result, and gives them unless they are the client's own.
/// The `structured` result shows that: it holds what the tool returned and nothing that was added.
pub fn take_reminders(text: &mut String, structured: Lazy) -> Option<Body> {
    let length = without_reminders(text).len();
    let reminders = (length < text.len()).then(|| text.split_off(length))?;
    let is_genuine = structured.is_present() && !structured.raw().contains("system-reminder");
    (!is_genuine).then(|| Body::Message(reminders.trim().into()))
}

fn without_reminders(mut text: &str) -> &str {
    while text.trim_end().ends_with("</system-reminder>")
        && let Some((before, _)) = text.rsplit_once("<system-reminder>")
    {
        text = before.trim_end();
    }
    text
}

/// A file's text, from the numbered lines that `Read` gives.
pub fn without_line_numbers(listing: &str) -> String {
    let unnumbered = listing.split_inclusive('\n').map(|line| {
        let rest = line.trim_start_matches(' ').trim_start_matches(|c: char| c.is_ascii_digit());
        rest.strip_prefix(['→', '\t']).unwrap_or(line)
    });
    unnumbered.collect()
}

/// The task's id, if `text` says that a command is now running in the background.
pub fn background_task(text: &str) -> Option<&str> {
    const RECEIPTS: &[&str] = &[
        "Command running in background",
        "Command was manually backgrounded",
        "Command did not complete within",
        "Command exceeded the",
    ];
    starts_with_any(text, RECEIPTS).then(|| id_after(split_line(text).0, "ID: ")).flatten()
}

pub fn background_log(text: &str) -> Option<String> {
    let rest = split_line(text.split_once("Output is being written to: ")?.1).0;
    let path = rest.split_once(". ").map_or(rest, |(path, _)| path);
    Some(path.trim_end().trim_end_matches('.').to_owned())
}

/// The subagent that a delegation's result names on one of its last lines.
pub fn named_agent(text: &str) -> Option<&str> {
    id_after(text.lines().rfind(|line| line.starts_with("agentId: "))?, "agentId: ")
}

fn id_after<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let is_boundary = |c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-';
    text.split_once(label)?.1.split(is_boundary).next().filter(|id| !id.is_empty())
}
