//! Calls that a model without native ones writes into its text, and the answers that come as a user's.

use serde_json::{Map, Value};

use super::script::{Asked, Cue, Piece, Reply};
use crate::text::starts_with_any;

const ANSWER_MARKS: &[&str] = &[
    "<returncode>",
    "EXECUTION RESULT of",
    "Observation:",
    "OBSERVATION:",
    "<tool_response>",
    "<function_results>",
    "<tool_result",
    "New Terminal Output:",
    "Current Terminal Screen:",
];

/// Rewrites `cues` as if the calls had been native.
pub fn make_native(cues: Vec<Cue>) -> Vec<Cue> {
    let is_native = |cue: &Cue| matches!(cue.piece, Piece::Call(_));
    let is_answer = |cue: &Cue| match &cue.piece {
        Piece::User(text) | Piece::Notice(text) => starts_with_any(text.trim_start(), ANSWER_MARKS),
        piece => matches!(piece, Piece::Reply(_)),
    };
    // Without an answer, text that looks like a call is only talk of one.
    if cues.iter().any(is_native)
        || !(cues.iter().any(is_answer) || cues.iter().any(holds_own_answer))
    {
        return cues;
    }
    let (mut native, mut is_awaited) = (Vec::new(), false);
    for cue in cues {
        let pieces = match cue.piece {
            Piece::Agent(ref text) => split(text),
            Piece::User(ref output) | Piece::Notice(ref output) if is_awaited => {
                vec![reply(output)]
            }
            _ => vec![cue.piece.clone()],
        };
        is_awaited = matches!(pieces.last(), Some(Piece::Call(_)));
        native.extend(pieces.into_iter().map(|piece| Cue { piece, ..cue }));
    }
    native
}

fn holds_own_answer(cue: &Cue) -> bool {
    matches!(&cue.piece, Piece::Agent(text) if text.contains("\nAction Input:") && text.contains("\nObservation:"))
}

fn reply(output: &str) -> Piece {
    let header =
        output.starts_with("EXECUTION RESULT of").then(|| output.split_once('\n')).flatten();
    let output = header.map_or(output, |(_, rest)| rest);
    Piece::Reply(Reply { output: output.into(), ..Reply::default() })
}

fn split(text: &str) -> Vec<Piece> {
    let found = tagged(text)
        .or_else(|| in_json(text))
        .or_else(|| labelled(text))
        .or_else(|| typed(text))
        .or_else(|| fenced(text));
    let (prose, rest) = found.unwrap_or((text, Vec::new()));
    std::iter::once(Piece::Agent(prose.trim().into())).chain(rest).collect()
}

fn call(tool: &str, arguments: String) -> Piece {
    Piece::Call(Asked { tool: tool.trim().into(), arguments, ..Asked::default() })
}

/// `<function=name>`, with parameters in tags or in JSON.
fn tagged(text: &str) -> Option<(&str, Vec<Piece>)> {
    let (prose, calls) = text.split_once("<function=")?;
    let one = |written: &str| {
        let (tool, body) = written.split_once('>')?;
        let body = body.split("</function>").next()?;
        let parameters = body.split("<parameter=").skip(1).filter_map(|parameter| {
            let (name, value) = parameter.split("</parameter>").next()?.split_once('>')?;
            Some((name.to_owned(), Value::from(value.trim_matches('\n'))))
        });
        let parameters: Map<String, Value> = parameters.collect();
        Some(call(
            tool,
            if parameters.is_empty() {
                body.trim().into()
            } else {
                Value::from(parameters).to_string()
            },
        ))
    };
    Some((prose, calls.split("<function=").filter_map(one).collect()))
}

/// `<tool_call>{"name": …, "arguments": …}</tool_call>`.
fn in_json(text: &str) -> Option<(&str, Vec<Piece>)> {
    let (prose, calls) = text.split_once("<tool_call>")?;
    let one = |written: &str| {
        let written: Value = serde_json::from_str(written.split("</tool_call>").next()?).ok()?;
        Some(call(written.get("name")?.as_str()?, written.get("arguments")?.to_string()))
    };
    Some((prose, calls.split("<tool_call>").filter_map(one).collect()))
}

/// ReAct's `Action:` and `Action Input:`, to which some harnesses add the observation.
fn labelled(text: &str) -> Option<(&str, Vec<Piece>)> {
    let (head, rest) = text.split_once("\nAction Input:")?;
    let (prose, tool) = head.rsplit_once("Action:")?;
    let (arguments, observation) =
        rest.split_once("\nObservation:").map_or((rest, None), |(a, b)| (a, Some(b)));
    let pieces =
        [Some(call(tool, arguments.trim().into())), observation.map(|text| reply(text.trim()))];
    Some((prose, pieces.into_iter().flatten().collect()))
}

/// Terminus answers in JSON, with keystrokes for one terminal.
fn typed(text: &str) -> Option<(&str, Vec<Piece>)> {
    let start = text.find('{').filter(|_| text.contains("\"keystrokes\""))?;
    let (prose, json) = text.split_at(start);
    let answer: Value = serde_json::Deserializer::from_str(json).into_iter().next()?.ok()?;
    let commands = answer.get("commands")?.as_array()?.iter();
    let keystrokes: String = commands.filter_map(|it| it.get("keystrokes")?.as_str()).collect();
    Some((
        prose,
        vec![call("bash_command", serde_json::json!({ "keystrokes": keystrokes }).to_string())],
    ))
}

fn fenced(text: &str) -> Option<(&str, Vec<Piece>)> {
    let (prose, rest) =
        ["```mswea_bash_command\n", "```bash\n"].iter().find_map(|fence| text.split_once(fence))?;
    let command = rest.rsplit_once("\n```")?.0;
    Some((prose, vec![call("bash", serde_json::json!({ "command": command }).to_string())]))
}
