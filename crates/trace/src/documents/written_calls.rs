//! Calls that a model without native ones writes into its text, and the answers that come as a user's.

use serde_json::{Map, Value};

use super::play::FINISHERS;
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
    "exitcode: ",
];
/// Nobody writes these but to make a call.
const CALL_MARKS: [&str; 3] = ["<function=", "<tool_call>", "\nAction Input:"];

/// Rewrites `cues` as if calls and their answers had been native.
pub fn make_native(cues: Vec<Cue>) -> Vec<Cue> {
    let has = |is: fn(&Piece) -> bool| cues.iter().any(|cue| is(&cue.piece));
    let has_calls = has(|piece| matches!(piece, Piece::Call(_)));
    let has_replies = has(|piece| matches!(piece, Piece::Reply(_)));
    // Without an answer, text that looks like a call is only talk of one.
    let are_written = !has_calls
        && (has_replies
            || cues.iter().any(holds_own_answer)
            || cues.iter().zip(cues.iter().skip(1)).any(is_written_exchange));
    // Where calls are marked, a block of code is only an example.
    let runs_code =
        are_written && !has(|piece| matches!(piece, Piece::Agent(text) if is_marked(text)));
    let (mut native, mut is_awaited, mut has_acted) =
        (Vec::with_capacity(cues.len()), false, false);
    for Cue { place, time, is_subagent, piece } in cues {
        let mut add = |piece| native.push(Cue { place, time, is_subagent, piece });
        has_acted |= matches!(piece, Piece::Agent(_) | Piece::Call(_));
        let takes_any = are_written || !has_replies;
        match piece {
            Piece::Agent(text) if are_written => split(&text, runs_code).into_iter().for_each(add),
            Piece::User(text) | Piece::Notice(text)
                if is_awaited && (takes_any || is_answer(&text)) =>
            {
                add(reply(&text));
            }
            Piece::User(text) if has_acted && is_answer(&text) => add(Piece::Notice(text)),
            piece => add(piece),
        }
        is_awaited = native.last().is_some_and(
            |cue: &Cue| matches!(&cue.piece, Piece::Call(call) if !FINISHERS.has(&call.tool)),
        );
    }
    native
}

fn is_answer(text: &str) -> bool {
    starts_with_any(text.trim_start(), ANSWER_MARKS)
}

fn is_written_exchange((first, second): (&Cue, &Cue)) -> bool {
    let (Piece::Agent(said), Piece::User(next) | Piece::Notice(next)) =
        (&first.piece, &second.piece)
    else {
        return false;
    };
    is_answer(next) || is_marked(said)
}

fn is_marked(text: &str) -> bool {
    CALL_MARKS.iter().any(|mark| text.contains(mark))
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

fn split(text: &str, runs_code: bool) -> Vec<Piece> {
    let found = tagged(text)
        .or_else(|| in_json(text))
        .or_else(|| labelled(text))
        .or_else(|| typed(text))
        .or_else(|| fenced(text).filter(|_| runs_code));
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
        let arguments = written.get("arguments").or(written.get("parameters"))?;
        let arguments = arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned);
        Some(call(written.get("name")?.as_str()?, arguments))
    };
    // The model made this one wrongly, or in a form that only its harness reads.
    let unread = |written: &str| call("tool_call", written.into());
    Some((
        prose,
        calls.split("<tool_call>").map(|it| one(it).unwrap_or_else(|| unread(it))).collect(),
    ))
}

/// ReAct's `Action:` and `Action Input:`, to which some harnesses add the observation.
fn labelled(text: &str) -> Option<(&str, Vec<Piece>)> {
    let mut parts = text.split("\nAction Input:");
    let (prose, mut tool) = parts.next()?.rsplit_once("Action:")?;
    let (mut parts, mut pieces) = (parts.peekable(), Vec::new());
    while let Some(part) = parts.next() {
        let next = parts.peek().and_then(|_| part.rsplit_once("Action:"));
        let (own, next_tool) = next.unwrap_or((part, tool));
        let (arguments, observation) =
            own.split_once("\nObservation:").map_or((own, None), |(a, b)| (a, Some(b)));
        pieces.push(call(tool, arguments.trim().into()));
        pieces.extend(observation.map(|text| reply(text.trim())));
        tool = next_tool;
    }
    (!pieces.is_empty()).then_some((prose, pieces))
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

/// A call for each block of code. A block may hold others, as when it writes a README.
fn fenced(text: &str) -> Option<(&str, Vec<Piece>)> {
    let (mut starts, mut depth) = (Vec::new(), 0_usize);
    for (at, _) in text.match_indices("```") {
        let language = text.get(at + 3..)?.split(|it: char| !it.is_alphanumeric() && it != '_');
        match language.into_iter().next()? {
            "" => depth = depth.saturating_sub(1),
            language => {
                starts.extend(runner_of(language).filter(|_| depth == 0).map(|tool| (at, tool)));
                depth += 1;
            }
        }
    }
    let ends = starts.iter().skip(1).map(|(at, _)| *at).chain([text.len()]);
    let one = |(&(start, tool), end): (&(usize, &str), usize)| {
        let code = text.get(start..end)?.split_once('\n')?.1.rsplit_once("\n```")?.0;
        Some(call(tool, serde_json::json!({ "code": code }).to_string()))
    };
    let calls: Vec<Piece> = starts.iter().zip(ends).filter_map(one).collect();
    Some((text.get(..starts.first()?.0)?, calls)).filter(|(_, calls)| !calls.is_empty())
}

fn runner_of(language: &str) -> Option<&'static str> {
    match language {
        "mswea_bash_command" | "bash" | "sh" | "shell" | "zsh" => Some("bash"),
        "python" | "python3" | "py" => Some("python"),
        _ => None,
    }
}
