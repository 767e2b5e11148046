use serde_json::{Value, json};
use vouchsafe_trace::Error;

use crate::records::Record;
use crate::records::chat::{self, said};
use crate::support::{jsonl, runs, story};

const STORY: [&str; 4] =
    ["Human asks Build.", "Agent calls call-1 $ make", "call-1 Unstated built", "Agent says Done."];

/// As a span dump has it. It lasts half a second.
fn span(second: u64, attributes: Value) -> Value {
    let start = 1_700_000_000_000_000_000 + second * 1_000_000_000;
    json!({
        "trace_id": "74", "span_id": format!("{second:02}"), "attributes": attributes,
        "start_time": start, "end_time": start + 500_000_000,
    })
}

fn model(second: u64, given: &[Value], answer: &Value) -> Value {
    span(
        second,
        json!({
            "gen_ai.operation.name": "chat",
            "gen_ai.input.messages": json!(given).to_string(),
            "gen_ai.output.messages": json!([answer]).to_string(),
        }),
    )
}

fn bare_tool(second: u64) -> Value {
    span(second, json!({"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "bash"}))
}

/// Out of order, as exporters write them.
fn trace() -> Vec<Value> {
    let run = chat::run().as_array().unwrap().clone();
    let mut tool = bare_tool(2);
    tool["attributes"]["gen_ai.tool.call.arguments"] = json!(r#"{"command":"make"}"#);
    tool["attributes"]["gen_ai.tool.call.result"] = json!("built");
    vec![model(3, &run[..3], &run[3]), tool, model(1, &run[..1], &run[1])]
}

fn pairs(span: &Value, wrap: fn(&Value) -> Value) -> Value {
    let attributes = span["attributes"].as_object().unwrap().iter();
    attributes.map(|(key, value)| json!({"key": key, "value": wrap(value)})).collect()
}

fn otlp(spans: &[Value]) -> Value {
    let one = |span: &Value| {
        json!({
            "traceId": span["trace_id"], "spanId": span["span_id"],
            "startTimeUnixNano": span["start_time"].to_string(), "endTimeUnixNano": span["end_time"],
            "attributes": pairs(span, |value| json!({"stringValue": value})),
        })
    };
    json!({"resourceSpans": [{"scopeSpans": [{"spans": Value::from_iter(spans.iter().map(one))}]}]})
}

pub fn envelopes() -> Vec<Value> {
    let jaeger = |span: &Value| {
        json!({
            "traceID": "74", "spanID": span["span_id"], "operationName": "", "duration": 500_000,
            "startTime": span["start_time"].as_u64().unwrap() / 1000, "tags": pairs(span, Value::clone),
        })
    };
    let jaeger = json!({"data": [{"spans": Value::from_iter(trace().iter().map(jaeger))}]});
    vec![trace().into(), otlp(&trace()), jaeger]
}

fn protobuf(spans: &[Value]) -> Vec<u8> {
    fn field(number: u8, content: &[u8]) -> Vec<u8> {
        let mut bytes = vec![number << 3 | 2];
        prost::encode_length_delimiter(content.len(), &mut bytes).unwrap();
        [&bytes, content].concat()
    }
    let text = |number, value: &Value| field(number, value.as_str().unwrap().as_bytes());
    let one = |span: &Value| {
        let mut bytes = [text(1, &span["trace_id"]), text(2, &span["span_id"])].concat();
        for (number, key) in [(7, "start_time"), (8, "end_time")] {
            bytes.push(number << 3 | 1);
            bytes.extend(span[key].as_u64().unwrap().to_le_bytes());
        }
        for (key, value) in span["attributes"].as_object().unwrap() {
            bytes.extend(field(9, &[field(1, key.as_bytes()), field(2, &text(1, value))].concat()));
        }
        field(2, &bytes)
    };
    field(1, &field(2, &spans.iter().flat_map(one).collect::<Vec<u8>>()))
}

#[test]
fn every_envelope_tells_the_same_story_once() {
    for document in envelopes() {
        assert_eq!(story(&document), STORY, "{document}");
    }
    let retried = jsonl(&[otlp(&trace()[..2]), otlp(&trace())]);
    assert_eq!(runs(retried).unwrap()[0].2, STORY);
}

#[test]
fn protobuf_is_read_bare_or_framed_and_a_cut_is_damage() {
    // An attribute can hold a line of another format.
    let quoting = span(4, json!({"note": "\n{\"type\":\"init\",\"session_id\":\"s\"}\n"}));
    let bare = protobuf(&[trace(), vec![quoting]].concat());
    let frame = |span| {
        let message = protobuf(&[span]);
        [&(message.len() as u32).to_be_bytes(), &message[..]].concat()
    };
    for bytes in [bare, trace().into_iter().flat_map(frame).collect()] {
        assert_eq!(runs(&bytes).unwrap()[0].2, STORY);
        assert!(matches!(runs(&bytes[..bytes.len() - 9]), Err(Error::Damaged(_))));
        for at in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[at] ^= 0x81;
            assert!(runs(changed).ok().is_none_or(|found| !found.is_empty()));
        }
    }
}

#[test]
fn each_trace_is_a_run_unless_they_name_one_conversation() {
    let turn = |second, trace: &str, session: &str| {
        let mut span = model(second, &[said("user", trace)], &said("assistant", trace));
        span["attributes"]["session.id"] = session.into();
        span.with(json!({"trace_id": trace}))
    };
    let transport = span(4, json!({"http.method": "GET"}));
    let spans = [turn(1, "a", "s"), turn(2, "b", ""), turn(3, "c", "s"), transport];
    let found = runs(jsonl(&spans)).unwrap();
    assert_eq!(
        Vec::from_iter(found.iter().map(|run| (&*run.1, run.2.len()))),
        [("s", 4), ("b", 2)]
    );
}

#[test]
fn openinferences_numbered_messages_are_in_numeric_order() {
    let message = |number, field| format!("llm.input_messages.{number}.message.{field}");
    let told = story(&json!([span(
        1,
        json!({
            "openinference.span.kind": "LLM",
            message(2, "role"): "user", message(2, "content"): "Build.",
            message(9, "role"): "assistant",
            message(9, "tool_calls.0.tool_call.function.name"): "bash",
            message(9, "tool_calls.0.tool_call.function.arguments"): r#"{"command": "make"}"#,
            message(10, "role"): "tool-response", message(10, "content"): "built",
            "llm.output_messages.0.message.content": "Done.",
        })
    )]));
    assert_eq!(told, STORY);
}

#[test]
fn messages_in_a_spans_events_keep_their_calls() {
    let event = |name: &str, attributes| json!({"name": format!("gen_ai.{name}"), "attributes": attributes});
    let events = [
        event("user.message", json!({"content": "Build."})),
        event("assistant.message", json!({"tool_calls": chat::run()[1]["tool_calls"].to_string()})),
        event("tool.message", json!({"id": "a", "content": "built"})),
        event("choice", json!({"message": chat::run()[3].to_string()})),
    ];
    let span = span(1, json!({"gen_ai.operation.name": "chat"})).with(json!({"events": events}));
    assert_eq!(story(&json!([span])), STORY);
}

#[test]
fn what_an_agent_tells_another_is_no_prompt() {
    let order = "Now remove the build folder.";
    let first = model(1, &[said("user", "Build.")], &said("assistant", order));
    let second = model(3, &[said("user", order)], &said("assistant", "Done."));
    assert_eq!(story(&json!([first, second]))[2], format!("Harness says {order}"));

    let tool = trace().remove(1).with(json!({"end_time": 1_700_000_009_000_000_000u64}));
    let told = story(&json!([tool, second.with(json!({"parent_id": "02"}))]));
    assert_eq!(told[..3], ["Stripped(Prompt)", STORY[1], "Subagent says Done."]);
}

#[test]
fn a_trace_without_content_says_what_it_lacks() {
    let gaps = |spans: Value| {
        let told = story(&spans).into_iter();
        told.filter(|it| it.starts_with("Stripped") || it == "damage").collect::<Vec<_>>().join(" ")
    };
    let silent = |reason| {
        span(
            1,
            json!({"gen_ai.operation.name": "chat", "gen_ai.response.finish_reasons": [reason]}),
        )
    };
    assert_eq!(
        gaps(json!([silent("stop")])),
        "Stripped(Prompt) Stripped(Answer) Stripped(Everything)"
    );
    assert!(gaps(json!([silent("tool_calls")])).contains("Arguments"));
    assert!(
        gaps(json!([silent("stop"), bare_tool(2)]))
            .contains("Stripped(Arguments) Stripped(Output)")
    );

    let mut cut = trace();
    cut[0]["attributes"]["gen_ai.output.messages"] = json!("[{\"role\": \"assis");
    assert_eq!(gaps(cut.into()), "damage");

    // The model's span may still have what the tool's lost.
    let mut cut = trace();
    cut[1]["attributes"]["gen_ai.tool.call.arguments"] = json!("{\"command\": \"ma");
    assert!(gaps(json!([cut[1]])).contains("Arguments"));
    assert_eq!(story(&cut.into()), STORY);
}

#[test]
fn the_agents_sdks_spans_give_a_failed_call() {
    let data = json!({"type": "function", "name": "bash", "input": r#"{"command": "make"}"#});
    let span = json!({"object": "trace.span", "trace_id": "t", "span_data": data, "error": {"message": "no"}});
    let expected = ["Stripped(Prompt)", STORY[1], "call-1 Failed(None) no", "Stripped(Answer)"];
    assert_eq!(story(&json!([span])), expected);
}

#[test]
fn spans_that_are_each_others_parents_are_still_read() {
    let circle = trace().into_iter().map(|span| span.with(json!({"parent_id": "02"})));
    assert!(story(&circle.collect()).iter().any(|it| it.ends_with("calls call-1 $ make")));
}
