//! The patch language of Codex's `apply_patch`, and the hunks of a unified diff.

use vouchsafe_core::run::{Change, FileEdit, Hunk};

/// The edits that `patch` asks for. A move deletes the old path and changes the new one.
///
/// Text around the patch, such as a here-document's delimiters, is ignored.
pub fn parse(patch: &str) -> Vec<FileEdit> {
    let mut edits = Vec::new();
    let mut lines = patch.lines().peekable();
    while let Some(line) = lines.next() {
        let Some((action, mut path)) = file_header(line) else { continue };
        // Only in an update can a line with a leading space be context.
        let ends_body = |line: &str| {
            let line = if action == "Update" { line } else { line.trim_start() };
            line.starts_with("*** ") && (file_header(line).is_some() || line.trim() == END)
        };
        let moved_to = lines.peek().and_then(|line| line.trim().strip_prefix("*** Move to: "));
        let body = std::iter::from_fn(|| lines.next_if(|line| !ends_body(line)));
        let change = match action {
            "Add" => Change::Write(
                body.filter_map(|line| line.strip_prefix('+')).flat_map(|it| [it, "\n"]).collect(),
            ),
            "Delete" => Change::Delete,
            _ => replacement(body),
        };
        if let Some(target) = moved_to.map(str::trim).filter(|&target| target != path) {
            edits.push(FileEdit { path: path.to_owned(), change: Change::Delete });
            path = target;
        }
        edits.push(FileEdit { path: path.to_owned(), change });
    }
    edits
}

const END: &str = "*** End Patch";

fn file_header(line: &str) -> Option<(&str, &str)> {
    let (action, path) = line.trim().strip_prefix("*** ")?.split_once(" File: ")?;
    matches!(action, "Add" | "Update" | "Delete").then_some((action, path.trim()))
}

/// The change that one file's unified diff describes.
pub fn from_diff(diff: &str) -> Change {
    replacement(diff.lines().skip_while(|line| !line.starts_with("@@")))
}

fn replacement<'a>(lines: impl Iterator<Item = &'a str>) -> Change {
    let mut hunks = Vec::new();
    let mut hunk = Hunk::default();
    for line in lines {
        let (sign, text) = line.split_at_checked(1).unwrap_or((" ", line));
        if sign == "@" {
            hunks.push(std::mem::take(&mut hunk));
        }
        if matches!(sign, " " | "-") {
            hunk.old.extend([text, "\n"]);
        }
        if matches!(sign, " " | "+") {
            hunk.new.extend([text, "\n"]);
        }
    }
    hunks.push(hunk);
    hunks.retain(|hunk| hunk.old != hunk.new);
    if hunks.is_empty() { Change::Unrecorded } else { Change::Replace(hunks) }
}
