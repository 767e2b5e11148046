//! Tools that read and change the workspace's files.

use serde_json::Value;
use vouchsafe_core::Words;
use vouchsafe_core::run::{Change, FileEdit, Hunk, Request};

use crate::arguments::field;
use crate::{Arguments, Name, patch};

const PATH: &str = "file_path path absolute_path target_file filename file relative_path";
const OLD: &str = "old_string old_str old_text old search find";
const NEW: &str = "new_string new_str new_text new replace replacement";
const CONTENT: &str = "content contents file_text text code data";

const ABOUT_FILES: Words = Words::new("file files editor notebook fs");
/// The files of these are on another machine.
const SERVICES: Words =
    Words::new("github gitlab drive gdrive dropbox box s3 bucket sharepoint onedrive slack remote");
const READS: Words = Words::new("read view open cat get load show");
const WRITES: Words = Words::new("write create save overwrite put");
const ADDS: Words = Words::new("append insert");
const EDITS: Words = Words::new("edit replace modify update patch apply undo");
const DELETES: Words = Words::new("delete remove rm unlink");

pub fn request(name: &Name, arguments: &Arguments) -> Option<Request> {
    if name.or_server_has(&SERVICES) || arguments.get("repo repository bucket host").is_some() {
        return None;
    }
    let patch = arguments.text("patch input diff").or(arguments.bare()).map(patch::parse);
    if let Some(edits) = patch.filter(|edits| !edits.is_empty() && name.has(&EDITS)) {
        return Some(Request::Edit(edits));
    }
    let hunks = hunks(arguments);
    if !(name.has(&ABOUT_FILES) || name.words.len() == 1 || hunks.is_some()) {
        return None;
    }
    let path = arguments.text(PATH).or(arguments.bare().filter(|_| name.has(&ABOUT_FILES)))?;
    // An editor with several uses names the one that is wanted.
    let operation = arguments.text("command operation").map(Name::of);
    let verb = operation.as_ref().unwrap_or(name);
    let content = arguments.text(CONTENT);
    let added = || Some(Hunk { old: String::new(), new: arguments.text(NEW).or(content)?.into() });
    let change = match (hunks, content) {
        _ if verb.has(&READS) => return Some(Request::Read(path.into())),
        _ if verb.has(&DELETES) => Change::Delete,
        (Some(hunks), _) => Change::Replace(hunks),
        _ if verb.has(&ADDS) => added().map_or(Change::Unrecorded, |it| Change::Replace(vec![it])),
        (_, Some(content)) if verb.has(&WRITES) => Change::Write(content.into()),
        _ if verb.has(&WRITES) || verb.has(&EDITS) => {
            patch::from_diff(arguments.text("diff patch").unwrap_or_default())
        }
        _ => return None,
    };
    Some(Request::Edit(vec![FileEdit { path: path.into(), change }]))
}

fn hunks(arguments: &Arguments) -> Option<Vec<Hunk>> {
    let hunk = |edit: &Value| {
        let text = |names| field(edit, names).and_then(Value::as_str).map(str::to_owned);
        let old = text(OLD).filter(|old| !old.is_empty())?;
        // Only an editor's own name for it shows that no new text means a deletion.
        Some(Hunk { old, new: text(NEW).or(field(edit, "old_str").map(|_| String::new()))? })
    };
    match arguments.get("edits replacements").and_then(Value::as_array) {
        Some(edits) => edits.iter().map(hunk).collect(),
        None => hunk(&arguments.0).map(|hunk| vec![hunk]),
    }
}
