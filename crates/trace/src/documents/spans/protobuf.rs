//! OTLP's binary form. The messages have only the fields that we use, under the protocol's numbers.

use std::borrow::Cow;

use jiff::Timestamp;
use prost::Message;
use serde_json::Value as Json;
use vouchsafe_core::run::Place;

use super::{Span, Value};
use crate::Error;

#[derive(Message)]
struct Traces {
    #[prost(message, repeated, tag = "1")]
    resources: Vec<Resource>,
}

#[derive(Message)]
struct Resource {
    #[prost(message, repeated, tag = "2")]
    scopes: Vec<Scope>,
}

#[derive(Message)]
struct Scope {
    #[prost(message, repeated, tag = "2")]
    spans: Vec<Stored>,
}

#[derive(Message)]
struct Stored {
    #[prost(bytes, tag = "1")]
    trace: Vec<u8>,
    #[prost(bytes, tag = "2")]
    id: Vec<u8>,
    #[prost(bytes, tag = "4")]
    parent: Vec<u8>,
    #[prost(fixed64, tag = "7")]
    start: u64,
    #[prost(fixed64, tag = "8")]
    end: u64,
    #[prost(message, repeated, tag = "9")]
    attributes: Vec<Pair>,
    #[prost(message, repeated, tag = "11")]
    events: Vec<Event>,
    #[prost(message, optional, tag = "15")]
    status: Option<Status>,
}

#[derive(Message)]
struct Event {
    #[prost(string, tag = "2")]
    name: String,
    #[prost(message, repeated, tag = "3")]
    attributes: Vec<Pair>,
}

#[derive(Message)]
struct Status {
    #[prost(string, tag = "2")]
    message: String,
    #[prost(int32, tag = "3")]
    code: i32,
}

#[derive(Message)]
struct Pair {
    #[prost(string, tag = "1")]
    key: String,
    #[prost(message, optional, tag = "2")]
    value: Option<Any>,
}

#[derive(Message)]
struct Any {
    #[prost(string, optional, tag = "1")]
    text: Option<String>,
    #[prost(bool, optional, tag = "2")]
    flag: Option<bool>,
    #[prost(int64, optional, tag = "3")]
    integer: Option<i64>,
    #[prost(double, optional, tag = "4")]
    fraction: Option<f64>,
    #[prost(message, optional, tag = "5")]
    list: Option<List>,
    #[prost(message, optional, tag = "6")]
    map: Option<Map>,
}

#[derive(Message)]
struct List {
    #[prost(message, repeated, tag = "1")]
    values: Vec<Any>,
}

#[derive(Message)]
struct Map {
    #[prost(message, repeated, tag = "1")]
    values: Vec<Pair>,
}

const FIRST_FIELD: u8 = 0x0a;
const ERROR: i32 = 2;

/// The collector's file exporter puts four bytes of length before each message.
fn is_framed(bytes: &[u8]) -> bool {
    bytes.first().is_some_and(|&byte| byte < 8) && bytes.get(4) == Some(&FIRST_FIELD)
}

pub fn may_start(head: &[u8]) -> bool {
    let message = if is_framed(head) { head.get(4..).unwrap_or_default() } else { head };
    // Text can start with the same bytes, but has no low ones.
    message.first() == Some(&FIRST_FIELD)
        && message.iter().take(256).any(|&byte| matches!(byte, 0x0e..=0x1a))
}

/// `None` if it is not protobuf. A span's line is its number in the file.
pub fn read(bytes: &[u8]) -> Result<Option<Vec<Span<'static>>>, Error> {
    if !may_start(bytes) {
        return Ok(None);
    }
    let damaged = |cause: &str| Error::Damaged(format!("its protobuf {cause}"));
    let (mut traces, mut rest, is_framed) = (Traces::default(), bytes, is_framed(bytes));
    while !rest.is_empty() {
        let framed = || {
            let (length, rest) = rest.split_first_chunk()?;
            rest.split_at_checked(u32::from_be_bytes(*length) as usize)
        };
        let message;
        (message, rest) =
            if is_framed { framed().ok_or(damaged("is cut off"))? } else { (rest, &[][..]) };
        let is_trace = || {
            ["gen_ai.", "openinference."]
                .iter()
                .any(|sign| memchr::memmem::find(bytes, sign.as_bytes()).is_some())
        };
        traces.merge(message).map_err(|_| {
            if is_trace() { damaged("cannot be decoded") } else { Error::UnknownFormat }
        })?;
    }
    let stored = traces.resources.into_iter().flat_map(|it| it.scopes).flat_map(|it| it.spans);
    Ok(Some(stored.zip(1..).map(|(stored, line)| span(stored, line)).collect()))
}

fn span(stored: Stored, line: u64) -> Span<'static> {
    let time = |count: u64| Timestamp::from_nanosecond(count.into()).ok();
    let mut span = Span {
        format: "otel",
        place: Place { source: 0, line },
        trace: hex::encode(stored.trace),
        id: hex::encode(stored.id),
        parent: hex::encode(stored.parent),
        start: time(stored.start),
        end: time(stored.end),
        error: stored.status.filter(|status| status.code == ERROR).map(|status| status.message),
        attributes: attributes(stored.attributes),
    };
    stored
        .events
        .into_iter()
        .for_each(|event| span.add_event(&event.name, attributes(event.attributes)));
    span
}

fn attributes(pairs: Vec<Pair>) -> Vec<(Cow<'static, str>, Value<'static>)> {
    let text = |value| match json(value) {
        Json::String(text) => text,
        other => other.to_string(),
    };
    pairs
        .into_iter()
        .filter_map(|pair| Some((pair.key.into(), Value::Text(text(pair.value?)))))
        .collect()
}

/// The decoder has already bounded the depth.
fn json(Any { text, flag, integer, fraction, list, map }: Any) -> Json {
    let list = list.map(|list| list.values.into_iter().map(json).collect());
    let map = map.map(|map| {
        map.values.into_iter().filter_map(|it| Some((it.key, json(it.value?)))).collect()
    });
    let scalar = text.map(Json::from).or(flag.map(Json::from)).or(integer.map(Json::from));
    scalar.or(fraction.map(Json::from)).or(list).or(map).unwrap_or_default()
}
