//! How a call ended, where a harness says so only in the text around its output.

use vouchsafe_core::run::Status;

use crate::json::with_embedded;
use crate::text::{leading_code, outer_tag, split_line, starts_with_any, tag};

const CODE_LABELS: [&str; 6] = [
    "exit status ",
    "exit code: ",
    "exit code ",
    "exit_code: ",
    "process exited with code ",
    "command failed with exit code ",
];
const ERRORS: &[&str] =
    &["Error:", "ERROR:", "Error executing", "An error occurred while running the tool"];

/// A tool that returns has not shown that its command succeeded.
pub fn of_command(output: String, stated: Option<Status>) -> (Status, String) {
    let (told, output) = match unwrapped(&output) {
        Some((code, inner)) => (Some(Status::from_exit_code(code)), inner),
        None => (labelled_code(&output).map(Status::from_exit_code), output),
    };
    let status = match (stated, told) {
        (Some(Status::Failed(None)), Some(failed @ Status::Failed(_))) => failed,
        (Some(stated), _) => stated,
        (None, Some(Status::Failed(Some(-1)))) => Status::Running,
        (None, Some(told)) => told,
        (None, None) if output.starts_with("An error occurred while running the tool") => {
            Status::Failed(None)
        }
        (None, None) => Status::Unstated,
    };
    (status, output)
}

pub fn of_tool(output: &str, stated: Option<Status>) -> Status {
    let has_failed = || starts_with_any(output.trim_start(), ERRORS);
    stated.unwrap_or(if has_failed() { Status::Failed(None) } else { Status::Unstated })
}

fn unwrapped(output: &str) -> Option<(i32, String)> {
    if output.starts_with("<returncode>") {
        let inner = outer_tag(output, "output").unwrap_or(output);
        return Some((leading_code(tag(output, "returncode")?)?, inner.into()));
    }
    with_embedded(output, |value| {
        let fields = value.fields();
        let names = ["returncode", "exit_code", "exitCode", "return_code"];
        let code = fields.any(&names).or(fields.inner("metadata").any(&names)).code()?;
        let streams = ["output", "output_head", "output_tail", "stdout", "stderr"];
        let texts: Vec<String> =
            streams.iter().filter_map(|key| fields.get(key).string()).collect();
        Some((code, texts.join("\n")))
    })?
}

/// Only the first line and the bracketed last ones are the harness's.
fn labelled_code(output: &str) -> Option<i32> {
    let first = split_line(output).0;
    let first = first.get(..first.floor_char_boundary(48))?.to_ascii_lowercase();
    let leading = CODE_LABELS.iter().find_map(|label| leading_code(first.strip_prefix(label)?));
    let mut footer =
        output.lines().rev().take_while(|line| line.starts_with('[') && line.ends_with(']'));
    footer.find_map(|line| leading_code(line.split_once("with exit code ")?.1)).or(leading)
}
