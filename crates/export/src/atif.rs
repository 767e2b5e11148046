//! The Agent Trajectory Interchange Format. What it has no field for goes in `extra`.

use std::collections::VecDeque;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Map, Value, json};
use vouchsafe_core::run::stored::{ATIF_KEY, Header, Record};
use vouchsafe_core::run::{Author, Body, Event, Status};

/// The first with `extra` on calls and results.
const SCHEMA: &str = "ATIF-v1.7";
/// A result belongs to its call's step, so steps wait for their results, within these bounds.
const WAITING_STEPS: usize = 1024;
const WAITING_BYTES: usize = 16 << 20;
const CALLS_IN_STEP: usize = 64;

#[derive(Default, Serialize)]
struct Step {
    step_id: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    timestamp: Option<String>,
    source: &'static str,
    message: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tool_calls: Vec<Value>,
    #[serde(skip_serializing_if = "Observation::is_empty")]
    observation: Observation,
    #[serde(skip_serializing_if = "Option::is_none")]
    extra: Option<Value>,
    /// Who may add calls to it, until the first result comes.
    #[serde(skip)]
    speaker: Option<Author>,
    /// The ids of its calls that have not ended.
    #[serde(skip)]
    open: Vec<String>,
    #[serde(skip)]
    bytes: usize,
}

#[derive(Default, Serialize)]
struct Observation {
    results: Vec<Value>,
}

impl Observation {
    fn is_empty(&self) -> bool {
        self.results.is_empty()
    }
}

pub fn write(
    header: &Header,
    events: impl Iterator<Item = Event>,
    to: &mut impl Write,
) -> io::Result<()> {
    write!(to, r#"{{"schema_version":"{SCHEMA}","#)?;
    if !header.name.is_empty() {
        write!(to, r#""session_id":{},"#, json!(header.name))?;
    }
    let agent = json!({"name": header.origin, "version": "unknown"});
    write!(to, r#""agent":{agent},"extra":{},"steps":["#, json!({ATIF_KEY: header}))?;
    let mut write_step = |step: Step| {
        to.write_all(if step.step_id == 1 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut *to, &step).map_err(io::Error::from)
    };
    let mut steps = Steps::default();
    for (event, number) in events.zip(1..) {
        steps.add(event, number)?;
        std::iter::from_fn(|| steps.pop_settled()).try_for_each(&mut write_step)?;
    }
    steps.waiting.into_iter().try_for_each(write_step)?;
    to.write_all(b"\n]}\n")
}

#[derive(Default)]
struct Steps {
    waiting: VecDeque<Step>,
    bytes: usize,
    count: u64,
}

/// Where an event goes.
enum Slot {
    Step(&'static str),
    Call(String),
    Result { call: String, is_last: bool },
}

impl Steps {
    fn add(&mut self, event: Event, number: u64) -> io::Result<()> {
        let (author, slot) = (event.author, slot(&event));
        let timestamp = event.time.map(|time| time.to_string());
        let json = serde_json::to_string(&Record::from(event))?;
        let mut rest: Map<String, Value> = serde_json::from_str(&json)?;
        rest.insert("number".into(), number.into());
        let index = match &slot {
            Slot::Step(_) => None,
            Slot::Call(_) => self.waiting.len().checked_sub(1).filter(|_| self.takes_call(author)),
            Slot::Result { call, .. } => self.waiting.iter().rposition(|it| it.open.contains(call)),
        };
        if index.is_none() {
            self.count += 1;
            let (step_id, message) = (self.count, "".into());
            self.waiting.push_back(Step {
                step_id,
                timestamp,
                source: "system",
                message,
                ..Step::default()
            });
        }
        let last = self.waiting.len() - 1;
        let Some(step) = self.waiting.get_mut(index.unwrap_or(last)) else { return Ok(()) };
        step.take(slot, author, rest);
        step.bytes += json.len();
        self.bytes += json.len();
        Ok(())
    }

    fn takes_call(&self, author: Author) -> bool {
        let last = self.waiting.back();
        last.is_some_and(|step| step.speaker == Some(author) && step.open.len() < CALLS_IN_STEP)
    }

    fn pop_settled(&mut self) -> Option<Step> {
        let is_full = self.waiting.len() > WAITING_STEPS || self.bytes > WAITING_BYTES;
        let is_settled = self.waiting.len() > 1 && self.waiting.front()?.open.is_empty();
        let step = (is_full || is_settled).then(|| self.waiting.pop_front())??;
        self.bytes -= step.bytes;
        Some(step)
    }
}

impl Step {
    /// Moves what ATIF has a field for out of the record, and keeps the `rest` beside it.
    fn take(&mut self, slot: Slot, author: Author, mut rest: Map<String, Value>) {
        match slot {
            Slot::Step(source) => {
                rest.remove("time");
                self.message = rest.remove("text").unwrap_or("".into());
                (self.source, self.speaker) = (source, (source == "agent").then_some(author));
                self.extra = Some(json!({ATIF_KEY: rest}));
            }
            Slot::Call(id) => {
                // ATIF's arguments can only be an object.
                let arguments = match rest.entry("arguments").or_insert(Value::Null) {
                    Value::Object(_) => rest.remove("arguments").unwrap_or_default(),
                    Value::Null => json!({}),
                    text => json!({"input": text}),
                };
                let (tool, _) = (rest.remove("tool"), rest.remove("id"));
                self.tool_calls.push(json!({
                    "tool_call_id": id, "function_name": tool, "arguments": arguments,
                    "extra": {ATIF_KEY: rest},
                }));
                (self.source, self.speaker) = ("agent", Some(author));
                self.open.push(id);
            }
            Slot::Result { call, is_last } => {
                let position = self.open.iter().position(|id| *id == call);
                let id = position.and_then(|_| rest.remove("call"));
                // Its content is what the model was shown.
                let content = (!rest.contains_key("unseen")).then(|| rest.remove("output"));
                let result =
                    json!({"source_call_id": id, "content": content, "extra": {ATIF_KEY: rest}});
                self.observation.results.push(result);
                self.speaker = None;
                if let Some(position) = position.filter(|_| is_last) {
                    self.open.remove(position);
                }
            }
        }
    }
}

fn slot(event: &Event) -> Slot {
    match (&event.body, event.author) {
        (Body::Call(call), _) => Slot::Call(call.id.clone()),
        (Body::Result(result), _) => {
            Slot::Result { call: result.call.clone(), is_last: result.status != Status::Running }
        }
        (Body::Refusal(refusal), _) => Slot::Result { call: refusal.call.clone(), is_last: true },
        (Body::Prompt(_), _) => Slot::Step("user"),
        (Body::Message(_), Author::Agent | Author::Subagent) => Slot::Step("agent"),
        _ => Slot::Step("system"),
    }
}
