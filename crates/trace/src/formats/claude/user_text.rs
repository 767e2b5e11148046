//! Tells what a human typed from everything else that Claude Code sends in the user's role.

use super::output::INTERRUPTION;
use crate::text::{outer_tag, starts_with_any, tag};

pub enum UserText<'a> {
    Typed(String),
    /// A command that the human ran with `!`.
    Command(&'a str),
    /// That command's output.
    Output(String),
    Harness,
}

const HARNESS: &[&str] = &[
    "<local-command-",
    "<task-notification>",
    "<bash-notification>",
    "<ide_",
    "<user-prompt-submit-hook>",
    "<teammate-message",
    "<cross-session-message",
    "[SYSTEM NOTIFICATION",
    "Caveat: The messages below",
    "Stop hook feedback:",
    INTERRUPTION,
];

pub fn classify(text: &str) -> UserText<'_> {
    let mut text = text.trim();
    while text.starts_with("<system-reminder>") {
        text = text.split_once("</system-reminder>").map_or("", |(_, rest)| rest.trim_start());
    }
    if text.is_empty() || starts_with_any(text, HARNESS) {
        return UserText::Harness;
    }
    if text.starts_with("<bash-input>") {
        return UserText::Command(outer_tag(text, "bash-input").unwrap_or_default().trim());
    }
    if starts_with_any(text, &["<bash-stdout>", "<bash-stderr>"]) {
        let streams = ["bash-stdout", "bash-stderr"].map(|name| outer_tag(text, name));
        let parts: Vec<&str> = streams.into_iter().flatten().filter(|it| !it.is_empty()).collect();
        return UserText::Output(parts.join("\n"));
    }
    if !starts_with_any(text, &["<command-name>", "<command-message>"]) {
        return UserText::Typed(text.to_owned());
    }
    let Some(name) = tag(text, "command-name") else { return UserText::Harness };
    let arguments = outer_tag(text, "command-args").unwrap_or_default();
    UserText::Typed(format!("/{} {arguments}", name.trim_start_matches('/')).trim_end().to_owned())
}
