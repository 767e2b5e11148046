//! The ways in which spans are written as JSON.

use std::borrow::Cow;

use jiff::SignedDuration;
use serde::Deserialize;

use super::{Span, Value};
use crate::documents::script::time;
use crate::documents::text::Document;
use crate::json::{Fields, Lazy, Object};

/// The levels of OTLP above its spans, read in one pass.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Level<'a> {
    #[serde(borrow, alias = "scopeSpans", alias = "instrumentationLibrarySpans")]
    scope_spans: Vec<Level<'a>>,
    spans: Vec<Lazy<'a>>,
}

/// OTLP's attribute, or Jaeger's tag.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Pair<'a> {
    #[serde(borrow)]
    key: Lazy<'a>,
    value: Lazy<'a>,
}

/// Whether `fields` is a span or a batch of them.
pub fn collect<'a>(fields: &Fields<'a>, document: &Document, spans: &mut Vec<Span<'a>>) -> bool {
    let mut add = |span: Span<'a>, whole| {
        spans.push(Span { place: document.place(whole).unwrap_or_default(), ..span })
    };
    if let Some(resources) =
        fields.any(&["resourceSpans", "resource_spans", "batches"]).parse::<Vec<Level>>()
    {
        let listed = resources.into_iter().flat_map(|it| it.scope_spans).flat_map(|it| it.spans);
        listed.for_each(|whole| add(span(&whole.fields()), whole));
        return !spans.is_empty();
    }
    let has_ids = ["traceId", "traceID", "trace_id", "context", "context.trace_id"]
        .iter()
        .any(|key| fields.has(key));
    match fields.word("object") {
        "trace" | "trace.span" => add(of_agents_sdk(fields), fields.whole),
        _ if has_ids && (fields.has("attributes") || fields.has("operationName")) => {
            add(span(fields), fields.whole)
        }
        _ => return false,
    }
    true
}

fn span<'a>(fields: &Fields<'a>) -> Span<'a> {
    let context = fields.inner("context");
    let reference =
        fields.get("references").objects().next().unwrap_or_else(|| fields.inner("parent"));
    let parent = fields
        .any(&["parentSpanId", "parent_span_id", "parent_id"])
        .or(reference.any(&["spanID", "span_id"]));
    let start =
        time(fields.any(&["startTimeUnixNano", "start_time_unix_nano", "startTime", "start_time"]));
    let lasting =
        || start?.checked_add(SignedDuration::from_micros(fields.get("duration").parse()?)).ok();
    let mut span = Span {
        format: "otel",
        trace: fields
            .any(&["traceId", "traceID", "trace_id"])
            .or(context.get("trace_id"))
            .scalar()
            .into(),
        id: fields.any(&["spanId", "spanID", "span_id"]).or(context.get("span_id")).scalar().into(),
        parent: parent.scalar().into(),
        start,
        end: time(fields.any(&["endTimeUnixNano", "end_time_unix_nano", "endTime", "end_time"]))
            .or_else(lasting),
        attributes: attributes(fields.any(&["attributes", "tags"])),
        ..Span::default()
    };
    for event in fields.any(&["events", "logs"]).objects() {
        span.add_event(event.word("name"), attributes(event.any(&["attributes", "fields"])));
    }
    let status = fields.inner("status");
    let code = status
        .any(&["code", "status_code"])
        .or(fields.get("status_code"))
        .scalar()
        .to_ascii_lowercase();
    if code == "2"
        || code.ends_with("error")
        || span.get(&["otel.status_code"]).is_some_and(|it| it == "ERROR")
    {
        span.error = Some(status.any(&["message", "description"]).prose());
    }
    span
}

fn attributes(given: Lazy) -> Vec<(Cow<str>, Value)> {
    if given.is_object() {
        return given
            .fields()
            .iter()
            .filter(|(_, value)| value.is_present())
            .map(|(key, value)| (key.into(), Value::Json(value)))
            .collect();
    }
    let pairs: Vec<Object<Pair>> = given.parse().unwrap_or_default();
    let pairs = pairs
        .into_iter()
        .filter_map(|pair| pair.0)
        .filter(|pair| super::content::is_of_use(pair.key.word()));
    pairs.map(|pair| (pair.key.word().into(), typed(pair.value))).collect()
}

/// OTLP wraps a value in an object that names its type.
fn typed(value: Lazy) -> Value {
    match value.fields().iter().next() {
        Some(("arrayValue" | "kvlistValue", _)) => {
            Value::Text(plain(&serde_json::from_str(&value.json()).unwrap_or_default()).to_string())
        }
        Some((_, inner)) => Value::Json(inner),
        None if value.is_object() => Value::Text(String::new()),
        None => Value::Json(value),
    }
}

/// The parser has already bounded the depth.
fn plain(typed: &serde_json::Value) -> serde_json::Value {
    let Some((kind, inner)) = typed.as_object().and_then(|it| it.iter().next()) else {
        return serde_json::Value::Null;
    };
    let members = inner.get("values").and_then(|it| it.as_array()).into_iter().flatten();
    match kind.as_str() {
        "arrayValue" => members.map(plain).collect(),
        "kvlistValue" => members
            .filter_map(|pair| Some((pair.get("key")?.as_str()?, plain(pair.get("value")?))))
            .collect(),
        _ => inner.clone(),
    }
}

/// The SDK's own export, put in the terms of the GenAI conventions.
fn of_agents_sdk<'a>(fields: &Fields<'a>) -> Span<'a> {
    let data = fields.inner("span_data");
    let (operation, keys) = match data.word("type") {
        "function" => (
            "execute_tool",
            ["gen_ai.tool.name", "gen_ai.tool.call.arguments", "gen_ai.tool.call.result"],
        ),
        "generation" | "response" => {
            ("chat", ["", "gen_ai.input.messages", "gen_ai.output.messages"])
        }
        _ => ("", [""; 3]),
    };
    let given =
        keys.into_iter().zip(["name", "input", "output"]).map(|(key, own)| (key, data.get(own)));
    let others = [
        ("gen_ai.tool.definitions", data.get("tools")),
        ("gen_ai.conversation.id", fields.get("group_id")),
    ];
    let present = given.chain(others).filter(|(_, value)| value.is_present());
    let attributes = present.map(|(key, value)| (key.into(), Value::Json(value)));
    let error = fields.get("error");
    Span {
        format: "openai-agents",
        trace: fields.any(&["trace_id", "id"]).scalar().into(),
        id: fields.get("id").scalar().into(),
        parent: fields.get("parent_id").scalar().into(),
        start: time(fields.get("started_at")),
        end: time(fields.get("ended_at")),
        error: error.is_present().then(|| error.fields().get("message").prose()),
        attributes: attributes
            .chain([("gen_ai.operation.name".into(), Value::Text(operation.into()))])
            .collect(),
        ..Span::default()
    }
}
