//! SWE-agent's trajectories, whose actions are shell commands or those of its own editor.

use serde_json::json;
use vouchsafe_core::run::{Change, FileEdit, Hunk, Request, Status};
use vouchsafe_tools::Arguments;

use super::script::{Asked, Piece, Reply, Script};
use super::text::Document;
use crate::json::{Fields, Lazy, with_embedded};
use crate::text::{split_line, starts_with_any};

const REJECTED_EDITS: &[&str] = &[
    "Your proposed edit has introduced",
    "Your edit was not applied",
    "No replacement was performed",
    "No file open",
];

struct Editor<'d> {
    document: &'d Document,
    script: Script,
    open_file: String,
    directory: String,
}

/// `None` if it is no such trajectory.
pub fn read(run: &Fields, document: &Document) -> Option<Script> {
    let history: Vec<Fields> =
        run.get("history").objects().filter(|it| !it.get("is_demo").is_true()).collect();
    let steps: Vec<Fields> = run.get("trajectory").objects().collect();
    let is_ours = history.iter().any(|it| it.has("role") && it.has("action"))
        || steps.iter().any(|it| it.has("action") && it.has("observation") && it.has("response"));
    if !is_ours {
        return None;
    }
    let script = Script::new("swe-agent");
    let mut editor =
        Editor { document, script, open_file: String::new(), directory: String::new() };
    if let Some(first) = steps.first() {
        editor.follow(first.get("state"));
    }
    let opening = history.iter().take_while(|message| message.word("role") != "assistant").count();
    for message in history.iter().take(opening) {
        let text = message.get("content").prose();
        editor.script.go_to(Some(document), message.whole);
        editor.script.add(if message.word("role") == "system" {
            Piece::System(text)
        } else {
            Piece::User(text)
        });
    }
    for step in &steps {
        editor.act(step);
        editor.observe(step.get("observation"));
        editor.follow(step.get("state"));
    }
    for message in history.iter().skip(opening).filter(|_| steps.is_empty()) {
        if message.word("role") == "assistant" {
            editor.act(message)
        } else {
            editor.observe(message.get("content"))
        }
    }
    Some(editor.script)
}

impl Editor<'_> {
    fn follow(&mut self, state: Lazy) {
        let read = |state: Lazy| state.fields().get("working_dir").string();
        let directory = read(state).or_else(|| with_embedded(&state.text()?, read)?);
        if let Some(directory) = directory.filter(|it| *it != self.directory) {
            self.directory.clone_from(&directory);
            self.script.add(Piece::Directory(directory));
        }
    }

    fn act(&mut self, step: &Fields) {
        self.script.go_to(Some(self.document), step.get("thought"));
        self.script.add(Piece::Agent(step.get("thought").prose()));
        self.script.go_to(Some(self.document), step.get("action"));
        let action = step.get("action").prose();
        let Some(program) = action.split_whitespace().next() else { return };
        let command = action.trim().to_owned();
        let (tool, request) = match self.own_request(program, &command) {
            Some(request) => (program, request),
            None => ("bash", Request::Shell { command: command.clone(), directory: None }),
        };
        let arguments = if tool == "submit" { json!({}) } else { json!({ "command": command }) };
        let (tool, arguments) = (tool.into(), arguments.to_string());
        self.script.add(Piece::Call(Asked {
            tool,
            arguments,
            request: Some(request),
            ..Asked::default()
        }));
    }

    fn own_request(&self, program: &str, action: &str) -> Option<Request> {
        let words = || shlex::split(action).unwrap_or_default();
        let edit = |path: &str, change| Request::Edit(vec![FileEdit { path: path.into(), change }]);
        let replace = |old: &str, new: &str| {
            edit(&self.open_file, Change::Replace(vec![Hunk { old: old.into(), new: new.into() }]))
        };
        Some(match program {
            "goto" | "scroll_up" | "scroll_down" | "find_file" | "search_dir" | "search_file"
            | "filemap" | "submit" => Request::Passive,
            "open" => Request::Read(words().get(1)?.clone()),
            "create" => edit(words().get(1)?, Change::Write(String::new())),
            "edit" if action.ends_with("end_of_edit") => {
                replace("", split_line(action).1.trim_end_matches("end_of_edit"))
            }
            "edit" | "insert" => match words().as_slice() {
                [_, old, new, ..] if program == "edit" => replace(old, new),
                [_, new, ..] => replace("", new),
                _ => edit(&self.open_file, Change::Unrecorded),
            },
            "str_replace_editor" => {
                let words = words();
                let [_, command, path, options @ ..] = words.as_slice() else { return None };
                let named = options.iter().zip(options.iter().skip(1));
                let named =
                    named.filter_map(|(name, value)| Some((name.strip_prefix("--")?, value)));
                let all = named.chain([("command", command), ("path", path)]);
                vouchsafe_tools::request(
                    program,
                    &Arguments(all.map(|(name, value)| (name, value.as_str())).collect()),
                )?
            }
            _ => return None,
        })
    }

    fn observe(&mut self, observation: Lazy) {
        self.script.go_to(Some(self.document), observation);
        let text = observation.prose();
        let output = text.rsplit_once("\n(Open file: ").map_or(&*text, |(output, _)| output);
        let is_rejected = starts_with_any(output, REJECTED_EDITS);
        let window =
            output.lines().take(8).find_map(|line| line.strip_prefix("[File: ")?.rsplit_once(" ("));
        if let Some((path, _)) = window {
            self.open_file = path.into();
        }
        let status = is_rejected.then_some(Status::Failed(None));
        self.script.add(Piece::Reply(Reply { output: output.into(), status, ..Reply::default() }));
    }
}
