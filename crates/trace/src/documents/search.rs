//! Finds the runs in a document, however they are wrapped and however many there are.

use vouchsafe_core::run::{Gap, Missing};

use super::script::{Piece, Script};
use super::spans::{self, Span};
use super::text::{Document, Values};
use super::{Stage, atif, inspect, messages, openhands, swe_agent};
use crate::json::{Fields, Lazy};

/// How many objects and lists may lie around a run.
const MAX_WRAPPERS: usize = 6;
const MESSAGE_KEYS: [&str; 8] =
    ["messages", "traj", "conversation", "conversations", "contents", "input", "items", "chat"];
const ID_KEYS: [&str; 7] =
    ["instance_id", "task_id", "session_id", "thread_id", "run_id", "id", "name"];

pub struct Search<'a, 's, 'v> {
    document: &'a Document,
    stage: &'s mut Stage<'v>,
    /// One trace's spans can be anywhere in the file.
    spans: Vec<Span<'a>>,
}

impl<'a, 's, 'v> Search<'a, 's, 'v> {
    pub fn new(document: &'a Document, stage: &'s mut Stage<'v>) -> Self {
        Self { document, stage, spans: Vec::new() }
    }

    pub fn top(mut self, values: &Values<'a>) {
        let with_damage = |mut script: Script| {
            values.damage.iter().for_each(|(place, cause)| script.damaged(*place, cause));
            script
        };
        if let Some(script) = self.records(&values.found).filter(|_| values.found.len() > 1) {
            return self.stage.perform(with_damage(script));
        }
        values.found.iter().for_each(|value| self.value(*value, 0));
        if !self.spans.is_empty() {
            // A lost line could belong to any of the traces.
            spans::scripts(self.spans, &values.damage)
                .for_each(|script| self.stage.perform(script));
        } else if self.stage.has_seen_script && !values.damage.is_empty() {
            let lost = Script { name: "damaged lines".into(), ..Script::new("unknown") };
            self.stage.perform(with_damage(lost));
        }
    }

    fn value(&mut self, value: Lazy<'a>, depth: usize) {
        if depth > MAX_WRAPPERS {
            return;
        }
        if value.is_list() {
            let items = value.list();
            return match self.records(&items) {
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
        match self.run(&fields) {
            Some(mut script) => {
                if script.name.is_empty() {
                    script.name = fields.any(&ID_KEYS).text_or_json();
                }
                self.stage.perform(script);
            }
            None => fields.iter().for_each(|(_, inner)| self.value(inner, depth + 1)),
        }
    }

    /// A list that is one conversation.
    fn records(&self, items: &[Lazy<'a>]) -> Option<Script> {
        let opening: Vec<Fields> = items.iter().take(3).map(|item| item.fields()).collect();
        if opening.iter().any(openhands::is_event) {
            return Some(openhands::from_list(self.document, items));
        }
        opening.iter().any(messages::is_message).then(|| {
            let mut script = Script::new(messages::PLAIN);
            messages::read_all(items, Some(self.document), &mut script);
            script
        })
    }

    /// An object that is one run.
    fn run(&self, fields: &Fields<'a>) -> Option<Script> {
        if fields.word("schema_version").starts_with("ATIF") {
            return Some(atif::read(fields, self.document));
        }
        if fields.has("tasks_output") {
            return Some(self.crew(fields));
        }
        if inspect::is_sample(fields) {
            return Some(inspect::sample(fields, self.document));
        }
        swe_agent::read(fields, self.document).or_else(|| self.request(fields))
    }

    /// Messages under a key, with what a request to a model or a harness puts beside them.
    fn request(&self, fields: &Fields<'a>) -> Option<Script> {
        let mut script =
            MESSAGE_KEYS.iter().find_map(|key| self.records(&fields.get(key).list()))?;
        let conversation = std::mem::take(&mut script.cues);
        let end = script.place;
        let system =
            fields.any(&["system", "instructions", "system_instruction", "systemInstruction"]);
        if system.is_present() {
            script.go_to(Some(self.document), system);
            script.add(Piece::System(system.fields().get("parts").or(system).prose()));
        }
        let environment = fields.inner("info").inner("config").inner("environment");
        if let Some(directory) = environment.get("cwd").or(fields.get("cwd")).string() {
            script.add(Piece::Directory(directory));
        }
        script.cues.extend(conversation);
        script.place = end;
        script.define(fields.get("tools"));
        let response =
            if fields.has("response") { fields.inner("response") } else { fields.clone() };
        let choices = response.get("choices").objects().take(1).map(|choice| choice.get("message"));
        let answers: Vec<Lazy> = choices.chain(response.get("output").list()).collect();
        if answers.iter().any(|answer| messages::is_message(&answer.fields())) {
            messages::read_all(&answers, Some(self.document), &mut script);
        }
        if fields.word("trajectory_format").starts_with("mini-swe-agent") {
            script.format = "mini-swe-agent";
        }
        Some(script)
    }

    /// A crew's output. Its tasks are the turns of one run.
    fn crew(&self, fields: &Fields<'a>) -> Script {
        let mut script = Script::new("");
        for task in fields.get("tasks_output").objects() {
            let before = script.cues.len();
            messages::read_all(&task.get("messages").list(), Some(self.document), &mut script);
            if script.cues.len() == before {
                script.go_to(Some(self.document), task.whole);
                script.add(Piece::User(task.get("description").prose()));
                script.add(Piece::Gap(Gap::Stripped(Missing::Everything)));
            }
            if !matches!(script.cues.last().map(|cue| &cue.piece), Some(Piece::Agent(_))) {
                script.go_to(Some(self.document), task.get("raw"));
                script.add(Piece::Agent(task.get("raw").prose()));
            }
        }
        Script { format: "crewai", ..script }
    }
}
