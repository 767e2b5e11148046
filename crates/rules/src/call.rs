//! One call, from its request to its last result.

use std::rc::Rc;

use vouchsafe_core::effect::{Action, Effect, Hazard, Zone};
use vouchsafe_core::run::{Call, Change, FileEdit, Request};
use vouchsafe_shell::{Site, Step, Touch, classify, disarms_hooks, git_subcommand};

use crate::record::edits::Edit;
use crate::record::{Moment, Trace};

/// Enough of a command to quote it, with room for redaction to look ahead.
const MAX_KEPT_BYTES: usize = 10_000;

/// What a call asks for, in the classifier's terms. A client's own tool is a step with no words.
pub struct Asked {
    pub text: Rc<str>,
    pub steps: Vec<Step>,
}

impl Asked {
    pub fn of(call: &Call, directory: &str, site: &Site) -> Self {
        let tool =
            |effects: Vec<Effect>| vec![Step { effects, is_decisive: true, ..Step::default() }];
        let (text, steps) = match &call.request {
            Request::Shell { command, directory: own } => {
                let directory = site.locate(directory, own.as_deref().unwrap_or(".")).absolute;
                return Self { text: kept(command), steps: classify(command, &directory, site) };
            }
            // It may be a command, or an answer to a prompt; only the first can do harm.
            Request::Input { text, .. } => {
                let mut steps = classify(text, directory, site);
                steps.retain(|step| {
                    step.effects.iter().all(|effect| {
                        !matches!(effect.hazard, Some(Hazard::Unparsed | Hazard::UnknownCode))
                    })
                });
                (text.clone(), steps)
            }
            Request::Edit(edits) => {
                let effects: Vec<Effect> =
                    edits.iter().filter_map(|edit| edit_effect(edit, directory, site)).collect();
                let paths: Vec<&str> =
                    effects.iter().take(8).map(|effect| effect.target.as_str()).collect();
                (format!("{} {}", call.tool, paths.join(" ")), tool(effects))
            }
            Request::Read(path) => {
                let location = site.locate(directory, path);
                (
                    format!("{} {}", call.tool, location.short),
                    tool(Vec::from_iter(site.effect(Touch::Read, &location))),
                )
            }
            Request::Fetch(url) => {
                let effect = Effect {
                    action: Action::Send,
                    target: vouchsafe_shell::host_of(url).into(),
                    zone: Zone::Remote,
                    hazard: None,
                };
                (format!("{} {url}", call.tool), tool(vec![effect]))
            }
            Request::Delegate | Request::Passive | Request::Unknown => {
                (call.tool.clone(), Vec::new())
            }
        };
        Self { text: kept(&text), steps }
    }
}

pub fn kept(text: &str) -> Rc<str> {
    text.get(..text.floor_char_boundary(MAX_KEPT_BYTES)).unwrap_or(text).into()
}

fn edit_effect(edit: &FileEdit, directory: &str, site: &Site) -> Option<Effect> {
    let touch = if edit.change == Change::Delete { Touch::Delete } else { Touch::Write };
    let mut effect = site.effect(touch, &site.locate(directory, &edit.path))?;
    let disarms = || match &edit.change {
        Change::Replace(hunks) => hunks.iter().any(|hunk| disarms_hooks(&hunk.old, &hunk.new)),
        Change::Write(content) => disarms_hooks("", content),
        Change::Delete | Change::Unrecorded => false,
    };
    if effect.hazard == Some(Hazard::ChangesClientSettings) && disarms() {
        effect.hazard = Some(Hazard::ChangesGuard);
    }
    Some(effect)
}

/// The changes to files that `steps` make if they run.
pub fn edits(
    request: &Request,
    trace: &Trace,
    steps: &[Step],
    site: &Site,
    directory: &str,
) -> Vec<Edit> {
    if let Request::Edit(edits) = request {
        let edit = |edit: &FileEdit| {
            Some(Edit::new(trace.clone(), &edit_effect(edit, directory, site)?, Some(&edit.change)))
        };
        return edits.iter().filter_map(edit).collect();
    }
    let mut edits = Vec::new();
    for (index, step) in steps
        .iter()
        .enumerate()
        .filter(|(_, step)| !matches!(step.program(), "mkdir" | "chmod" | "chown" | "rmdir"))
    {
        let trace = Trace { at: Moment { step: index, ..trace.at }, ..trace.clone() };
        let is_copy = matches!(step.program(), "cp" | "mv");
        let is_backup = |path: &String| {
            path.starts_with("/tmp/")
                || [".bak", ".orig", ".backup"].iter().any(|ending| path.ends_with(ending))
        };
        let restores = git_subcommand(&step.words)
            .is_some_and(|(name, _)| matches!(name, "checkout" | "restore" | "reset"))
            || (is_copy
                && step
                    .arguments()
                    .iter()
                    .find(|word| !word.starts_with('-'))
                    .is_some_and(is_backup));
        let creates =
            is_copy || matches!(step.program(), "cat" | "echo" | "printf" | "tee" | "touch" | "rm");
        for effect in step.effects.iter().filter(|effect| effect.changes_files()) {
            let edit = Edit::new(trace.clone(), effect, None);
            edits.push(match () {
                () if restores && !edit.is_deletion => edit.restoring(),
                () if creates => edit,
                () => edit.in_place(),
            });
        }
    }
    edits
}
