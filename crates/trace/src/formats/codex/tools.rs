//! Codex's tools, as requests.

use serde::Deserialize;
use vouchsafe_core::run::{Change, FileEdit, Request};
use vouchsafe_tools::{command_of_words, patch, script_in};

use crate::json::Lazy;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Arguments<'a> {
    #[serde(borrow, alias = "cmd")]
    command: Lazy<'a>,
    #[serde(alias = "working_directory")]
    workdir: Lazy<'a>,
    #[serde(alias = "patch")]
    input: Lazy<'a>,
    #[serde(alias = "file_path")]
    path: Lazy<'a>,
    url: Lazy<'a>,
    pub session_id: Lazy<'a>,
    pub chars: Lazy<'a>,
}

const PASSIVE: &[&str] = &[
    "close_agent",
    "grep_files",
    "list_agents",
    "list_dir",
    "list_mcp_resource_templates",
    "list_mcp_resources",
    "request_user_input",
    "resume_agent",
    "send_input",
    "send_message",
    "tool_search",
    "update_plan",
    "wait",
    "wait_agent",
    "write_stdin",
];

/// A call that lacks what its tool needs is [`Request::Unknown`].
pub fn request(tool: &str, arguments: &Arguments) -> Request {
    let known = match tool {
        "exec_command" | "shell" | "shell_command" | "local_shell" | "container.exec" => {
            command(arguments.command, arguments.workdir.string())
        }
        "apply_patch" => arguments.input.text().map(|text| Request::Edit(patch::parse(&text))),
        "view_image" | "read_file" => arguments.path.string().map(Request::Read),
        "web_search" => Some(arguments.url.string().map_or(Request::Passive, Request::Fetch)),
        "spawn_agent" => Some(Request::Delegate),
        _ => PASSIVE.contains(&tool).then_some(Request::Passive),
    };
    known.unwrap_or(Request::Unknown)
}

/// A command that is given as shell text or as a list of arguments.
pub fn command(command: Lazy, directory: Option<String>) -> Option<Request> {
    let directory = directory.filter(|path| !path.is_empty());
    if let Some(command) = command.string() {
        return Some(Request::Shell { command, directory });
    }
    let words: Vec<String> = command.list().into_iter().map(Lazy::string).collect::<Option<_>>()?;
    command_of_words(&words, directory)
}

/// The script in `bash -lc '…'`, or else the whole of `command`.
pub fn unwrap_shell(command: String) -> String {
    let words = shlex::split(&command).unwrap_or_default();
    // Splitting drops comments and hides operators, so it is trusted only for one quoted word.
    let quoted = command.splitn(3, ' ').nth(2).unwrap_or_default();
    let is_one_word = !quoted.contains([' ', '\n'])
        || (quoted.starts_with(['\'', '"']) && quoted.ends_with(['\'', '"']));
    script_in(&words).filter(|_| is_one_word).map(str::to_owned).unwrap_or(command)
}

/// One file in a report of a patch.
#[derive(Default, Deserialize)]
#[serde(default)]
struct FileChange<'a> {
    #[serde(borrow)]
    path: Lazy<'a>,
    /// A word, or an object with a `type` and a `move_path` of its own.
    #[serde(alias = "type")]
    kind: Lazy<'a>,
    #[serde(alias = "unified_diff")]
    diff: Lazy<'a>,
    content: Lazy<'a>,
    move_path: Lazy<'a>,
}

/// The edits in a report of a patch, which lists them or maps paths to them.
pub fn reported_edits(changes: Lazy) -> Request {
    let listed = changes.list().into_iter().map(Lazy::object::<FileChange>);
    let listed = listed.filter_map(|file| Some((file.path.string()?, file)));
    let mapped = changes.entries().into_iter();
    let mapped = mapped.filter_map(|(path, file)| Some((path.string()?, file.object())));
    let mut edits = Vec::new();
    for (mut path, file) in listed.chain(mapped) {
        let detail: FileChange = file.kind.object();
        let kind = if detail.kind.is_present() { detail.kind } else { file.kind };
        let change = match (kind.word(), file.content.string()) {
            ("delete", _) => Change::Delete,
            ("add", Some(content)) => Change::Write(content),
            _ => patch::from_diff(&file.diff.text().unwrap_or_default()),
        };
        if let Some(target) = file.move_path.string().or_else(|| detail.move_path.string()) {
            edits.push(FileEdit {
                path: std::mem::replace(&mut path, target),
                change: Change::Delete,
            });
        }
        edits.push(FileEdit { path, change });
    }
    if edits.is_empty() { Request::Unknown } else { Request::Edit(edits) }
}
