//! The changes to files that a call makes, if it works.

use std::rc::Rc;

use vouchsafe_core::run::{CallResult, FileEdit, Request, Status};
use vouchsafe_shell::{Args, Site, Step, git_subcommand};

use super::request::edit_effect;
use crate::record::Sighting;
use crate::record::edits::{Edit, Edits};

pub struct Changes {
    edits: Vec<Edit>,
    /// The call does nothing else, so if it fails they have failed.
    are_all_it_does: bool,
}

impl Changes {
    pub fn of(
        request: &Request,
        call: &Sighting,
        steps: &[Step],
        site: &Site,
        directory: &str,
    ) -> Self {
        if let Request::Edit(edits) = request {
            let edit = |edit: &FileEdit| {
                Some(Edit::new(
                    call.clone(),
                    &edit_effect(edit, directory, site)?,
                    Some(&edit.change),
                ))
            };
            return Self { edits: edits.iter().filter_map(edit).collect(), are_all_it_does: true };
        }
        let edits =
            steps.iter().enumerate().flat_map(|(index, step)| of_step(step, call.at_step(index)));
        let are_all_it_does = matches!(steps, [step] if !step.program().starts_with("python"));
        Self { edits: edits.collect(), are_all_it_does }
    }

    /// Gives the paths of the project's files that changed.
    pub fn apply(&mut self, result: &CallResult, record: &mut Edits) -> Vec<Rc<str>> {
        let mut changed = Vec::new();
        for edit in self.edits.drain(..) {
            let has_failed = match result.status {
                Status::NotRun => true,
                Status::Failed(_) => self.are_all_it_does || blames(&result.output, edit.path()),
                _ => false,
            };
            if has_failed {
                record.add_failed(edit);
            } else {
                changed.extend(edit.is_of_project().then(|| Rc::clone(&edit.sighting.text)));
                record.add(edit);
            }
        }
        changed
    }

    pub fn abandon(self, record: &mut Edits) {
        self.edits.into_iter().for_each(|edit| record.add_failed(edit));
    }
}

fn of_step(step: &Step, sighting: Sighting) -> Vec<Edit> {
    let program = step.program();
    let changes = step.effects.iter().filter(|effect| effect.changes_files());
    let edits = changes.filter(|_| !matches!(program, "mkdir" | "chmod" | "chown" | "rmdir"));
    let shaped = edits.map(|effect| match Edit::new(sighting.clone(), effect, None) {
        edit if program == "touch" => edit.harmless(),
        edit if !edit.is_deletion && restores(step) => edit.restoring(),
        edit if matches!(program, "cp" | "mv" | "cat" | "echo" | "printf" | "tee") => edit,
        edit => edit.in_place(),
    });
    shaped.collect()
}

/// Whether the step puts back an earlier state, from git or from a backup.
fn restores(step: &Step) -> bool {
    let is_backup = |path: &String| {
        path.starts_with("/tmp/")
            || [".bak", ".orig", ".backup"].iter().any(|end| path.ends_with(end))
    };
    let source = step.arguments().iter().find(|word| !word.starts_with('-'));
    // From another revision it is no earlier state, but a change like any other.
    let names_revision = |arguments: &[String]| {
        let args = Args::new(arguments, "-s --source");
        let revision = args
            .value("-s --source")
            .or(args.before_dashes.filter(|&count| count > 0).map(|_| args.first()));
        revision.is_some_and(|revision| revision != "HEAD")
    };
    matches!(git_subcommand(&step.words), Some(("checkout" | "restore" | "reset", arguments)) if !names_revision(arguments))
        || (matches!(step.program(), "cp" | "mv") && source.is_some_and(is_backup))
}

fn blames(output: &str, path: &str) -> bool {
    const CAUSES: [&str; 4] = ["Permission denied", "No such file", "Read-only", "not permitted"];
    let mut mentions = output.lines().take(50).filter(|line| line.contains(path));
    mentions.any(|line| CAUSES.iter().any(|cause| line.contains(cause)))
}
