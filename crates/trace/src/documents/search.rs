//! Finds the runs in a document, however they are wrapped and however many there are.

use vouchsafe_core::run::Place;

use super::script::Script;
use super::spans::{self, Span};
use super::text::{Document, Values};
use super::{Stage, atif, calls, crew, exchange, inspect, swe_agent};
use crate::json::{Fields, Lazy};

/// How many objects and lists may lie around a run.
const MAX_WRAPPERS: usize = 8;
/// Each is reported with every trace of the file.
const MAX_LOSSES: usize = 16;
const ID_KEYS: [&str; 8] =
    ["instance_id", "task_id", "session_id", "thread_id", "run_id", "custom_id", "id", "name"];

pub struct Search<'a, 's, 'v> {
    document: &'a Document,
    stage: &'s mut Stage<'v>,
    /// One trace's spans can be anywhere in the file.
    spans: Vec<Span<'a>>,
    /// What could hold a call and is part of no run, and why.
    losses: Vec<(Place, String)>,
}

impl<'a, 's, 'v> Search<'a, 's, 'v> {
    pub fn new(document: &'a Document, stage: &'s mut Stage<'v>) -> Self {
        Self { document, stage, spans: Vec::new(), losses: Vec::new() }
    }

    pub fn top(mut self, Values { found, damage }: Values<'a>) {
        let with_losses = |mut script: Script, losses: &[(Place, String)]| {
            losses.iter().for_each(|(place, cause)| script.damaged(*place, cause));
            script
        };
        let has_many = found.len() > 1 || !damage.is_empty();
        if has_many && let Some(script) = exchange::conversation(&found, Some(self.document)) {
            return self.stage.perform(with_losses(script, &damage));
        }
        self.losses = damage;
        found.into_iter().for_each(|value| self.value(value, 0));
        let Self { stage, spans, mut losses, .. } = self;
        if !spans.is_empty() {
            // What is lost could belong to any of the traces.
            losses.truncate(MAX_LOSSES);
            spans::scripts(spans, &losses).for_each(|script| stage.perform(script));
        } else if stage.has_seen_script && !losses.is_empty() {
            let lost = Script { name: "unreadable records".into(), ..Script::new("unknown") };
            stage.perform(with_losses(lost, &losses));
        }
    }

    fn value(&mut self, value: Lazy<'a>, depth: usize) {
        if !value.is_list() && !value.is_object() {
            return;
        }
        if depth > MAX_WRAPPERS {
            if calls::mentions_call(value) {
                self.lose(value, &format!("it lies more than {MAX_WRAPPERS} levels deep"));
            }
            return;
        }
        if value.is_list() {
            let items = value.list();
            return match exchange::conversation(&items, Some(self.document)) {
                Some(script) => self.stage.perform(script),
                None => items.into_iter().for_each(|item| self.value(item, depth + 1)),
            };
        }
        let fields = value.fields();
        if spans::collect(&fields, self.document, &mut self.spans) {
            return;
        }
        if inspect::is_log(&fields) {
            self.stage.has_seen_script = true;
            let samples = fields.get("samples").objects();
            return samples.for_each(|it| self.stage.perform(inspect::sample(&it, self.document)));
        }
        let (script, rest) = self.run(&fields);
        match script {
            Some(mut script) => {
                if script.name.is_empty() {
                    script.name = fields.any(&ID_KEYS).text_or_json();
                }
                self.stage.perform(script);
            }
            None if calls::holds_call(&fields) => {
                return self.lose(value, "it is in no list of messages");
            }
            None => {}
        }
        rest.into_iter().for_each(|inner| self.value(inner, depth + 1));
    }

    fn lose(&mut self, value: Lazy, cause: &str) {
        self.losses.push((self.document.place(value).unwrap_or_default(), cause.into()));
    }

    /// The run that an object is, and the members in which there may be others.
    fn run(&self, fields: &Fields<'a>) -> (Option<Script>, Vec<Lazy<'a>>) {
        let script = if fields.word("schema_version").starts_with("ATIF") {
            Some(atif::read(fields, self.document))
        } else if fields.has("tasks_output") {
            Some(crew::read(fields, self.document))
        } else if inspect::is_sample(fields) {
            Some(inspect::sample(fields, self.document))
        } else {
            swe_agent::read(fields, self.document)
        };
        if script.is_some() {
            return (script, Vec::new());
        }
        match exchange::read(fields, self.document) {
            Some((script, rest)) => (Some(script), rest),
            None => (None, fields.iter().map(|(_, inner)| inner).collect()),
        }
    }
}
