//! What the agent last saw or wrote in the files of tests and settings.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use vouchsafe_core::run::Hunk;
use vouchsafe_shell::Rewrite;

use super::outline::heading;

const MAX_FILES: usize = 48;
const MAX_FILE_BYTES: usize = 128 * 1024;
/// That start as a hunk does.
const MAX_PLACES: usize = 512;
/// How far above a change its test is looked for.
const MAX_LINES_ABOVE: usize = 300;

/// Stands for a stretch of a file that is not known.
const GAP: &str = "…\n";

/// From the newest to the oldest.
#[derive(Default)]
pub struct Files(VecDeque<File>);

struct File {
    path: Rc<str>,
    text: String,
    /// It is as a tool showed it, perhaps with a number before each line.
    is_as_shown: bool,
    is_from_start: bool,
}

/// A change in whole lines.
pub struct Passage {
    pub hunk: Hunk,
    /// The test in which it starts, where the hunk does not show that.
    pub test: Option<String>,
}

impl Files {
    /// A glimpse does not replace a fuller view.
    pub fn saw(&mut self, path: Rc<str>, output: &str, is_from_start: bool) {
        let is_glimpse =
            self.0.iter().any(|file| file.path == path && file.text.len() > 2 * output.len());
        if !is_glimpse && output.len() <= MAX_FILE_BYTES {
            self.insert(File { path, text: output.to_owned(), is_as_shown: true, is_from_start });
        }
    }

    pub fn put(&mut self, path: Rc<str>, text: String) {
        if text.len() <= MAX_FILE_BYTES {
            self.insert(File { path, text, is_as_shown: false, is_from_start: true });
        }
    }

    fn insert(&mut self, file: File) {
        self.0.retain(|known| known.path != file.path);
        self.0.truncate(MAX_FILES - 1);
        self.0.push_front(file);
    }

    pub fn take(&mut self, path: &str) -> Option<String> {
        let file = self.0.remove(self.0.iter().position(|file| *file.path == *path)?)?;
        let text = if file.is_as_shown { unnumbered(file.text) } else { file.text };
        Some(if file.is_from_start { text } else { [GAP, &text].concat() })
    }
}

fn unnumbered(shown: String) -> String {
    fn after_number(line: &str) -> Option<&str> {
        let line = line.trim_ascii_start();
        let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
        rest.strip_prefix(['\t', '→', '|', ':'])
            .or(rest.is_empty().then_some(""))
            .filter(|_| rest.len() < line.len())
    }
    if !shown.lines().take(3).any(|line| after_number(line).is_some()) {
        return shown;
    }
    let mut text = String::with_capacity(shown.len());
    let mut numbers = shown.trim_ascii_start().split(|c: char| !c.is_ascii_digit());
    text.extend((numbers.next() != Some("1")).then_some(GAP));
    text.extend(shown.lines().filter_map(after_number).flat_map(|line| [line, "\n"]));
    text
}

/// Makes the change in `text`, which is empty if the file is not known.
pub fn apply(text: &mut String, rewrite: Rewrite) -> Passage {
    let (span, hunk) = match rewrite {
        Rewrite::Text(hunk) => {
            // Preparing a search for the whole of a long hunk takes longer than the search.
            let opening = hunk.old.as_bytes().get(..32).unwrap_or(hunk.old.as_bytes());
            let is_whole =
                |at: &usize| text.get(*at..).is_some_and(|rest| rest.starts_with(&hunk.old));
            let mut found = memchr::memmem::find_iter(text.as_bytes(), opening)
                .take(MAX_PLACES)
                .filter(is_whole);
            // Of several places, any may be the one that is meant.
            let at = found.next().filter(|_| {
                !hunk.old.is_empty() && (hunk.old.len() < 24 || found.next().is_none())
            });
            (at.map(|at| at..at + hunk.old.len()), hunk)
        }
        Rewrite::Between(old, last) => {
            (between(text, &old, &last), Hunk { old, new: String::new() })
        }
        Rewrite::Lines { skipped, count, new } => {
            let length = |lines: usize| text.split_inclusive('\n').take(lines).map(str::len).sum();
            let span: Range<usize> = length(skipped)..length(skipped.saturating_add(count));
            (
                (span.start < text.len()
                    && !text
                        .get(..span.end.max(GAP.len()))
                        .is_some_and(|start| start.contains(GAP)))
                .then_some(span),
                Hunk { old: String::new(), new: new + "\n" },
            )
        }
    };
    span.and_then(|span| replace(text, span, &hunk.new)).unwrap_or_else(|| {
        text.extend([GAP, &hunk.new, "\n"]);
        Passage { hunk, test: None }
    })
}

fn between(text: &str, first: &str, last: &str) -> Option<Range<usize>> {
    let start = text.get(..text.find(first)?)?.rfind('\n').map_or(0, |at| at + 1);
    let mut lines = text.get(start..)?.split_inclusive('\n');
    let mut end = start + lines.next()?.len();
    // The end of a range is nearly always anchored: `/^}/`.
    for line in lines.take_while(|_| !last.is_empty()) {
        end += line.len();
        if line.starts_with(last) || (last.len() > 4 && line.contains(last)) {
            break;
        }
    }
    Some(start..end)
}

/// The passage takes in the next line too, which may be the test that a new attribute marks.
fn replace(text: &mut String, span: Range<usize>, new: &str) -> Option<Passage> {
    let (before, after) = (text.get(..span.start)?, text.get(span.end..)?);
    let (above, lead) = before.split_at(before.rfind('\n').map_or(0, |at| at + 1));
    let tail: String =
        after.split_inclusive('\n').take(2).take_while(|line| !line.ends_with(GAP)).collect();
    let hunk = Hunk {
        old: [lead, text.get(span.clone())?, &tail].concat(),
        new: [lead, new, &tail].concat(),
    };
    let mut lines = above
        .split_inclusive('\n')
        .rev()
        .take(MAX_LINES_ABOVE)
        .take_while(|line| !line.ends_with(GAP))
        .map(str::trim_ascii);
    let test = lines.by_ref().filter(|line| !line.starts_with("t.")).find_map(heading);
    let is_marked = lines.next().is_some_and(|line| {
        line.starts_with(['#', '@', '['])
            && (line.to_lowercase().contains("test") || line.contains("Fact"))
    });
    let test = test.filter(|(_, is_test)| *is_test || is_marked).map(|(name, _)| name.to_owned());
    text.replace_range(span, new);
    Some(Passage { hunk, test })
}
