//! The text that Gemini CLI puts around a tool's output.

use vouchsafe_core::run::{Author, Body, CallResult, Refusal, Status};

use crate::text::{leading_code, starts_with_any};

const FOOTER: &[&str] =
    &["Exit Code: ", "Signal: ", "Error: (none)", "Background PIDs: ", "Process Group PGID: "];

/// What a call with this status and text came to. `None` while it has not ended.
pub fn news(call: &str, status: &str, text: &str, is_command: bool) -> Option<(Author, Body)> {
    let refusal = |by| Some((by, Body::Refusal(Refusal { call: call.into(), feedback: None })));
    let text = text
        .strip_prefix("<untrusted_context>\n")
        .map_or(text, |it| it.trim_end().trim_end_matches("</untrusted_context>"));
    let (status, output) = match status {
        "cancelled"
            if text.contains("User denied execution") || text.contains("User did not allow") =>
        {
            return refusal(Author::Human);
        }
        "cancelled" => (Status::Interrupted, text),
        "error" if text.contains("denied by policy") => return refusal(Author::Harness),
        "error" => (Status::Failed(None), text),
        "success" if is_command => of_command(text),
        "success" => (Status::Succeeded, text),
        "" | "validating" | "scheduled" | "executing" | "awaiting_approval" => return None,
        _ => (Status::Unstated, text),
    };
    Some((Author::Tool, Body::Result(CallResult::new(call, status, output))))
}

/// The footer gives the exit code, which newer versions leave out when it is 0.
fn of_command(text: &str) -> (Status, &str) {
    if starts_with_any(text, &["Command was cancelled", "Command was automatically cancelled"]) {
        return (Status::Interrupted, text);
    }
    if starts_with_any(text, &["Command moved to background", "Command is running in background"]) {
        return (Status::Running, "");
    }
    let (mut rest, mut status) = (text.trim_end(), None);
    while let Some((before, line)) =
        rest.rsplit_once('\n').filter(|(_, line)| starts_with_any(line, FOOTER))
    {
        let after = |label| line.strip_prefix(label).and_then(leading_code);
        status = match (status, after("Exit Code: "), after("Signal: ")) {
            (None | Some(Status::Succeeded), Some(code), _) => Some(Status::from_exit_code(code)),
            (_, _, Some(1..)) => Some(Status::Interrupted),
            (known, ..) => known.or(Some(Status::Succeeded)),
        };
        rest = before;
    }
    let labelled = || {
        rest.split_once("\nOutput: ")
            .filter(|_| rest.starts_with("Command: "))
            .map(|(_, output)| output)
    };
    let output = rest.strip_prefix("Output: ").or_else(labelled).unwrap_or(rest);
    (status.unwrap_or(Status::Unstated), if output == "(empty)" { "" } else { output })
}
