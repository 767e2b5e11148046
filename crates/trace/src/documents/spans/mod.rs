//! Traces of spans: OpenTelemetry's GenAI conventions, OpenInference, and the OpenAI Agents SDK.

mod content;
mod envelopes;
mod flattened;
mod history;
pub mod protobuf;
mod weave;

use std::borrow::Cow;

use foldhash::HashMap;
use jiff::Timestamp;
use vouchsafe_core::run::Place;

pub use self::envelopes::collect;
use super::script::Script;
use crate::json::Lazy;

/// Of spans within spans. It also ends a circle of parents.
const MAX_DEPTH: usize = 256;

#[derive(Default)]
pub struct Span<'a> {
    pub format: &'static str,
    pub place: Place,
    pub trace: String,
    pub id: String,
    pub parent: String,
    pub start: Option<Timestamp>,
    pub end: Option<Timestamp>,
    /// Its message, if the span failed.
    pub error: Option<String>,
    /// Those of its events follow its own.
    pub attributes: Vec<(Cow<'a, str>, Value<'a>)>,
}

pub enum Value<'a> {
    Json(Lazy<'a>),
    Text(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Model,
    Tool,
    /// An agent, or a chain or workflow around one.
    Agent,
    Other,
}

impl Value<'_> {
    pub fn text(&self) -> String {
        match self {
            Self::Json(value) => value.text_or_json(),
            Self::Text(text) => text.clone(),
        }
    }
}

impl Span<'_> {
    /// The first of these that it has.
    pub fn get(&self, keys: &[&str]) -> Option<String> {
        let value = |key: &&str| self.attributes.iter().find(|(own, _)| own == key);
        keys.iter().find_map(value).map(|(_, value)| value.text())
    }

    pub fn kind(&self) -> Kind {
        let stated =
            self.get(&["openinference.span.kind", "gen_ai.operation.name", "traceloop.span.kind"]);
        let has = |prefix: &str| self.attributes.iter().any(|(key, _)| key.starts_with(prefix));
        match stated.unwrap_or_default().to_ascii_lowercase().as_str() {
            "tool" | "execute_tool" => Kind::Tool,
            "llm" | "chat" | "text_completion" | "generate_content" | "call_llm" => Kind::Model,
            "agent" | "chain" | "invoke_agent" | "invoke_workflow" | "workflow" => Kind::Agent,
            "" if has("gen_ai.tool.name") || has("ai.toolCall.name") => Kind::Tool,
            "" if [
                "gen_ai.prompt",
                "gen_ai.input",
                "gen_ai.request.model",
                "gcp.vertex.agent.llm_request",
            ]
            .into_iter()
            .any(has) =>
            {
                Kind::Model
            }
            _ => Kind::Other,
        }
    }

    fn conversation(&self) -> Option<String> {
        self.get(&["gen_ai.conversation.id", "session.id"]).filter(|id| !id.is_empty())
    }
}

/// A span that bears on a run, and what lies around and inside it.
pub struct Placed<'a> {
    pub span: Span<'a>,
    pub kind: Kind,
    pub is_in_tool: bool,
    pub is_in_agent: bool,
    /// Two instrumentations often record one request, the one inside the other.
    pub wraps_model: bool,
}

/// One script for each conversation, or for each trace that names none, in the order of their start.
pub fn scripts<'a>(
    mut spans: Vec<Span<'a>>,
    damage: &'a [(Place, String)],
) -> impl Iterator<Item = Script> + 'a {
    spans.sort_by_key(|span| span.start);
    // An exporter that retries writes a span again.
    let mut seen = foldhash::HashSet::default();
    spans.retain(|span| {
        span.id.is_empty() || seen.insert((span.trace.clone(), span.id.clone(), span.start))
    });
    runs(spans).into_iter().map(|(name, spans)| {
        let mut script = weave::script(name, &spans);
        damage.iter().for_each(|(place, cause)| script.damaged(*place, cause));
        script
    })
}

fn runs(spans: Vec<Span>) -> Vec<(String, Vec<Placed>)> {
    let index: HashMap<(&str, &str), usize> =
        spans.iter().enumerate().map(|(at, span)| ((&*span.trace, &*span.id), at)).collect();
    let parent = |span: &Span| {
        index.get(&(&*span.trace, &*span.parent)).copied().filter(|_| !span.parent.is_empty())
    };
    let facts: Vec<_> =
        spans.iter().map(|span| (span.kind(), parent(span), span.conversation())).collect();
    let mut of_trace: HashMap<&str, &str> = HashMap::default();
    for (span, (_, _, conversation)) in spans.iter().zip(&facts) {
        conversation.iter().for_each(|id| _ = of_trace.entry(&span.trace).or_insert(id));
    }

    let mut wraps_model = vec![false; spans.len()];
    let mut standings = Vec::new();
    for (span, (kind, parent, own)) in spans.iter().zip(&facts) {
        let above = std::iter::successors(*parent, |at| facts.get(*at)?.1).take(MAX_DEPTH);
        let above: Vec<_> = above
            .take_while(|_| *kind != Kind::Other)
            .filter_map(|at| Some((at, facts.get(at)?)))
            .collect();
        let is_in = |kind| above.iter().any(|(_, facts)| facts.0 == kind);
        if *kind == Kind::Model && content::has_messages(span) {
            let wrappers = above.iter().take_while(|(_, facts)| facts.0 != Kind::Tool);
            wrappers.for_each(|(at, _)| {
                wraps_model.get_mut(*at).into_iter().for_each(|flag| *flag = true)
            });
        }
        let outermost =
            above.iter().rev().find_map(|(_, facts)| facts.2.as_deref()).or(own.as_deref());
        let run = outermost.or(of_trace.get(&*span.trace).copied()).unwrap_or(&span.trace);
        standings.push((run.to_owned(), *kind, is_in(Kind::Tool), is_in(Kind::Agent)));
    }

    let mut runs: Vec<(String, Vec<Placed>)> = Vec::new();
    let mut positions: HashMap<String, usize> = HashMap::default();
    for ((span, (run, kind, is_in_tool, is_in_agent)), wraps_model) in
        spans.into_iter().zip(standings).zip(wraps_model)
    {
        let position = *positions.entry(run.clone()).or_insert(runs.len());
        if position == runs.len() {
            runs.push((run, Vec::new()));
        }
        if let Some((_, members)) = runs.get_mut(position).filter(|_| kind != Kind::Other) {
            members.push(Placed { span, kind, is_in_tool, is_in_agent, wraps_model });
        }
    }
    runs
}
