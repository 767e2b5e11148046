//! The changes to files that a call asks for, whichever tool it uses.

use std::rc::Rc;

use vouchsafe_core::effect::{Action, Effect, Zone};
use vouchsafe_core::run::{Change, FileEdit, Hunk, Request};
use vouchsafe_shell::path::file_name;
use vouchsafe_shell::{Rewrite, Step, git_subcommand, is_generated, rewrites, text_written};

use super::paths::{self, Part, part};
use crate::watcher::Scene;

const MAX_FILES: usize = 256;
/// Each reading of what a command writes interprets it again.
const MAX_WRITTEN: usize = 4;
const MAX_TEXT_BYTES: usize = 256 * 1024;

pub struct Revision {
    pub path: Rc<str>,
    pub part: Part,
    pub step: usize,
    pub act: Act,
}

pub enum Act {
    Rewrite(Vec<Rewrite>),
    Write(String),
    Delete,
    /// It goes on under another name, at which it still runs.
    Move(Rc<str>),
    /// Git or a copy puts back an earlier state of it, or of everything in it.
    Restore,
    Unknown,
}

pub fn of(request: &Request, steps: &[Step], scene: &Scene) -> Vec<Revision> {
    match request {
        Request::Edit(edits) => {
            let revisions = edits.iter().take(MAX_FILES).filter_map(|edit| of_edit(edit, scene));
            with_moves(revisions.collect())
        }
        Request::Shell { command, directory } => {
            let mut shell = Shell { command, directory: directory.as_deref(), scene, written: 0 };
            let changes = steps
                .iter()
                .enumerate()
                .filter(|(_, step)| step.effects.iter().any(Effect::changes_files));
            changes.flat_map(|(index, step)| shell.revisions(index, step)).take(MAX_FILES).collect()
        }
        _ => Vec::new(),
    }
}

/// A patch records a move as a deletion, and then a change to the new path.
fn with_moves(mut revisions: Vec<Revision>) -> Vec<Revision> {
    for at in 1..revisions.len() {
        let Some([from, to]) = revisions.get_mut(at - 1..=at) else { continue };
        let is_moved = match to.act {
            Act::Unknown => true,
            Act::Rewrite(_) => paths::are_namesakes(&from.path, &to.path),
            _ => false,
        };
        if matches!(from.act, Act::Delete)
            && is_moved
            && from.part == to.part
            && still_runs(&from.path, &to.path)
        {
            from.act = Act::Move(Rc::clone(&to.path));
        }
    }
    revisions
}

fn is_of_project(path: &str, zone: Zone) -> bool {
    zone != Zone::Scratch && zone != Zone::Remote && !is_generated(path)
}

fn of_edit(edit: &FileEdit, scene: &Scene) -> Option<Revision> {
    let location = scene.site.locate(scene.directory, &edit.path);
    let size =
        |hunks: &[Hunk]| hunks.iter().map(|hunk| hunk.old.len() + hunk.new.len()).sum::<usize>();
    let act = match &edit.change {
        _ if !is_of_project(&location.short, location.zone) => return None,
        Change::Replace(hunks) if size(hunks) <= MAX_TEXT_BYTES => {
            Act::Rewrite(hunks.iter().cloned().map(Rewrite::Text).collect())
        }
        Change::Write(content) if content.len() <= MAX_TEXT_BYTES => Act::Write(content.clone()),
        Change::Delete => Act::Delete,
        _ => Act::Unknown,
    };
    Some(Revision { part: part(&location.short), path: location.short.into(), step: 0, act })
}

struct Shell<'a> {
    command: &'a str,
    directory: Option<&'a str>,
    scene: &'a Scene<'a>,
    written: usize,
}

impl Shell<'_> {
    fn revisions(&mut self, index: usize, step: &Step) -> Vec<Revision> {
        let git = git_subcommand(&step.words).map(|(name, _)| name);
        let program = git.unwrap_or(step.program());
        if matches!(program, "mkdir" | "chmod" | "chown" | "rmdir" | "touch") {
            return Vec::new();
        }
        let effects: Vec<&Effect> =
            step.effects.iter().filter(|effect| effect.changes_files()).take(MAX_FILES).collect();
        let mut revisions = Vec::new();
        for (at, effect) in effects
            .iter()
            .enumerate()
            .filter(|(_, effect)| is_of_project(&effect.target, effect.zone))
        {
            let (path, part) = (effect.target.as_str(), part(&effect.target));
            let destination = effects.get(at + 1).filter(|next| {
                program == "mv"
                    && next.zone == effect.zone
                    && paths::part(&next.target) == part
                    && still_runs(path, &next.target)
            });
            let act = match (effect.action, program) {
                (_, "checkout" | "restore" | "reset") => Act::Restore,
                (Action::Delete, _) => {
                    destination.map_or(Act::Delete, |to| Act::Move(to.target.as_str().into()))
                }
                (_, "mv" | "cp") if part != Part::Snapshot => Act::Restore,
                (_, "apply" | "patch" | "apply_patch") => rewritten(patched(self.command, path)),
                (_, "cat" | "echo" | "printf" | "tee") if part != Part::Other => self.written(path),
                _ if at < MAX_WRITTEN || matches!(program, "sed" | "perl") => {
                    rewritten(rewrites(step, self.command))
                }
                _ => Act::Unknown,
            };
            revisions.push(Revision { path: path.into(), part, step: index, act });
        }
        revisions
    }

    fn written(&mut self, path: &str) -> Act {
        self.written += 1;
        let site = self.scene.site;
        let directory = site.locate(self.scene.directory, self.directory.unwrap_or(".")).absolute;
        let path = site.locate(site.workspace(), path).absolute;
        let text = (self.written <= MAX_WRITTEN)
            .then(|| text_written(self.command, &path, &directory, site))
            .flatten();
        match text.filter(|text| text.len() <= MAX_TEXT_BYTES && !text.starts_with('\u{e000}')) {
            Some(new)
                if self.command.contains(">>") && new.starts_with('\n')
                    || self.command.contains("tee -a") =>
            {
                Act::Rewrite(vec![Rewrite::Text(Hunk { old: String::new(), new })])
            }
            Some(text) => Act::Write(text),
            None => Act::Unknown,
        }
    }
}

/// Runners find most tests by their file's name.
fn still_runs(from: &str, to: &str) -> bool {
    let is_found = |path| paths::is_test_name(file_name(path));
    is_found(to) || !is_found(from)
}

fn rewritten(rewrites: Vec<Rewrite>) -> Act {
    if rewrites.is_empty() { Act::Unknown } else { Act::Rewrite(rewrites) }
}

/// The hunks for `path` in a patch that stands in `command`.
fn patched(command: &str, path: &str) -> Vec<Rewrite> {
    let name = file_name(path);
    let is_heading = |line: &str| line.starts_with("+++ ") || line.starts_with("*** ");
    let own = command.lines().skip_while(|line| !(is_heading(line) && line.contains(name))).skip(1);
    let lines: Vec<&str> =
        own.take_while(|line| !is_heading(line) && !line.starts_with("--- ")).collect();
    let side = |lines: &[&str], sign: char| -> String {
        lines
            .iter()
            .filter_map(|line| line.strip_prefix([' ', sign]))
            .flat_map(|line| [line, "\n"])
            .collect()
    };
    let hunks = lines.split(|line| line.starts_with("@@")).filter(|lines| !lines.is_empty());
    hunks
        .map(|lines| Rewrite::Text(Hunk { old: side(lines, '-'), new: side(lines, '+') }))
        .collect()
}
