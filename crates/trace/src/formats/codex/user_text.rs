//! Tells what a human typed from everything else that Codex sends in the user's role.

use vouchsafe_core::run::Status;

use crate::text::{leading_code, outer_tag, split_line, starts_with_any, tag};

const HARNESS: &[&str] = &[
    "<environment_context>",
    "<subagent_notification>",
    "<turn_aborted>",
    "<skill>",
    "<image",
    "</image>",
    "# AGENTS.md instructions",
    "Warning: apply_patch was requested via",
    "Warning: The maximum number of unified exec",
];

pub fn is_from_harness(text: &str) -> bool {
    let text = text.trim();
    // New kinds of context keep appearing, each wrapped in a tag with an underscore in its name.
    let name = text.strip_prefix('<').and_then(|rest| rest.split(['>', ' ']).next());
    let is_wrapped = |name: &str| name.contains('_') && text.ends_with(&format!("</{name}>"));
    starts_with_any(text, HARNESS) || name.is_some_and(is_wrapped)
}

/// The project's rules, or a skill.
pub fn is_instructions(text: &str) -> bool {
    starts_with_any(
        text.trim_start(),
        &["# AGENTS.md instructions", "<user_instructions>", "<skill>"],
    )
}

/// A prompt without the context that an editor puts before it.
pub fn request(prompt: &str) -> &str {
    let marked = prompt.starts_with('#').then(|| prompt.split_once("## My request for Codex:"));
    marked.flatten().map_or(prompt, |(_, request)| request).trim()
}

/// A command that the human ran with `!`, its status and its output.
pub fn human_command(text: &str) -> Option<(&str, Status, &str)> {
    let fields = text.trim_start().strip_prefix("<user_shell_command>")?;
    let result = outer_tag(fields, "result")?;
    let code = leading_code(split_line(result).0.strip_prefix("Exit code: ")?)?;
    let output = result.split_once("Output:\n").map_or("", |(_, output)| output);
    Some((tag(fields, "command")?, Status::from_exit_code(code), output))
}
