//! What a call asks for, as steps with effects.

use std::rc::Rc;

use vouchsafe_core::effect::{Action, Effect, Hazard, Zone};
use vouchsafe_core::run::{Call, Change, FileEdit, Request};
use vouchsafe_shell::{Site, Step, Touch, classify, disarms_hooks};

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

pub fn edit_effect(edit: &FileEdit, directory: &str, site: &Site) -> Option<Effect> {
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
