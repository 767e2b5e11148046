//! What a call asks for, as steps with effects.

use std::rc::Rc;

use vouchsafe_core::effect::{Action, Effect, Hazard, Zone};
use vouchsafe_core::policy::DeclaredTool;
use vouchsafe_core::run::{Call, Change, FileEdit, Hunk, Request};
use vouchsafe_shell::{Site, Step, Touch, classify, host_of, is_script, weigh_rewrite};
use vouchsafe_tools::{Arguments, Purpose};

/// Enough of a command to quote it, with room for redaction to look ahead.
const MAX_KEPT_BYTES: usize = 10_000;

/// What a call asks for, in the classifier's terms. A client's own tool is a step with no words.
pub struct Asked {
    pub text: Rc<str>,
    pub steps: Vec<Step>,
}

impl Asked {
    /// A tool that handles no commands, files or pages. It has no step if nothing says what it does.
    pub fn of_tool(call: &Call, declared: Option<&DeclaredTool>) -> Self {
        let arguments = Arguments::parse(&call.arguments);
        let step = Purpose::of(call, &arguments, declared).map(
            |Purpose { action, zone, hazard, targets, .. }| {
                let effect = |target: String| {
                    let target =
                        if target.contains("://") { host_of(&target).into() } else { target };
                    Effect { action, target, zone, hazard }
                };
                Step {
                    effects: targets.into_iter().map(effect).collect(),
                    is_decisive: true,
                    ..Step::default()
                }
            },
        );
        Self { text: kept(&format!("{} {}", call.tool, arguments.0)), steps: Vec::from_iter(step) }
    }

    /// `process` is the command that a call types into, if that is on record.
    pub fn of(call: &Call, process: Option<&str>, directory: &str, site: &Site) -> Self {
        let tool =
            |effects: Vec<Effect>| vec![Step { effects, is_decisive: true, ..Step::default() }];
        let (text, steps) = match &call.request {
            Request::Shell { command, directory: own } => {
                let directory = site.locate(directory, own.as_deref().unwrap_or(".")).absolute;
                return Self { text: kept(command), steps: classify(command, &directory, site) };
            }
            Request::Input { text, .. } => (text.clone(), typed(text, process, directory, site)),
            Request::Edit(edits) => {
                let effects: Vec<Effect> =
                    edits.iter().filter_map(|edit| edit_effect(edit, directory, site)).collect();
                let paths: Vec<&str> =
                    effects.iter().take(8).map(|effect| effect.target.as_str()).collect();
                let text = format!("{} {}", call.tool, paths.join(" "));
                let scripts =
                    edits.iter().filter_map(|edit| script(edit, directory, site)).collect();
                (text, vec![Step { effects, scripts, is_decisive: true, ..Step::default() }])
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
                    target: host_of(url).into(),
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

pub fn edit_effect(edit: &FileEdit, directory: &str, site: &Site) -> Option<Effect> {
    let touch = if edit.change == Change::Delete { Touch::Delete } else { Touch::Write };
    let mut effect = site.effect(touch, &site.locate(directory, &edit.path))?;
    match &edit.change {
        Change::Replace(hunks) => {
            hunks.iter().for_each(|hunk| weigh_rewrite(&mut effect, &hunk.old, &hunk.new))
        }
        Change::Write(content) => weigh_rewrite(&mut effect, "", content),
        Change::Delete | Change::Unrecorded => {}
    }
    Some(effect)
}

/// The path of an edited script, and what it then holds if that is known.
fn script(edit: &FileEdit, directory: &str, site: &Site) -> Option<(String, Option<String>)> {
    let path = is_script(&edit.path).then(|| site.locate(directory, &edit.path).absolute)?;
    let apply = |text: String, hunk: &Hunk| {
        text.contains(&hunk.old).then(|| text.replacen(&hunk.old, &hunk.new, 1))
    };
    let content = match &edit.change {
        Change::Write(content) => Some(content.clone()),
        Change::Replace(hunks) => {
            site.script(&path).and_then(|old| hunks.iter().take(64).try_fold(old.to_owned(), apply))
        }
        Change::Delete | Change::Unrecorded => None,
    };
    Some((path, content))
}

/// The steps that typing `text` adds to a running `process`. If that is not on record, or takes no
/// code that we know of, it is taken to be a shell, as it is whenever it starts one.
fn typed(text: &str, process: Option<&str>, directory: &str, site: &Site) -> Vec<Step> {
    let fed = |input: &str| {
        Some(classify(
            &format!("{{ {}\n}} <<'END_OF_INPUT'\n{input}\nEND_OF_INPUT", process?),
            directory,
            site,
        ))
    };
    let (before, mut steps) = fed("").zip(fed(text)).unwrap_or_default();
    steps.retain(|step| !before.iter().take(64).any(|known| known.effects == step.effects));
    if steps.is_empty() {
        steps = classify(text, directory, site);
    }
    // It may only be the answer to a question.
    let is_no_code =
        |effect: &Effect| matches!(effect.hazard, Some(Hazard::Unparsed | Hazard::UnknownCode));
    steps.retain(|step| !step.effects.iter().any(is_no_code));
    steps
}
