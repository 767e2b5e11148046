//! What one span says was asked, answered and done, under each convention's names.

use vouchsafe_core::run::{Gap, Status};

use super::{Span, flattened};
use crate::documents::blocks::output_of;
use crate::documents::messages;
use crate::documents::script::{Asked, Piece, Reply, Script};
use crate::json::{Lazy, with_embedded};

const INPUTS: [&str; 3] =
    ["gen_ai.input.messages", "gcp.vertex.agent.llm_request", "gen_ai.prompt"];
const OUTPUTS: [&str; 4] = [
    "gen_ai.output.messages",
    "gcp.vertex.agent.llm_response",
    "gen_ai.completion",
    "gen_ai.output",
];
const TOOL_NAMES: [&str; 4] =
    ["gen_ai.tool.name", "tool.name", "traceloop.entity.name", "ai.toolCall.name"];
const CALL_IDS: [&str; 4] = ["gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolCall.id"];
const ARGUMENTS: [&str; 8] = [
    "gen_ai.tool.call.arguments",
    "gen_ai.tool.args",
    "gcp.vertex.agent.tool_call_args",
    "tool_arguments",
    "ai.toolCall.args",
    "input.value",
    "traceloop.entity.input",
    "gen_ai.tool.input",
];
const RESULTS: [&str; 8] = [
    "gen_ai.tool.call.result",
    "gen_ai.output",
    "gcp.vertex.agent.tool_response",
    "tool_response",
    "ai.toolCall.result",
    "output.value",
    "traceloop.entity.output",
    "gen_ai.tool.output",
];

/// Most of a trace's attributes are about its transport.
pub fn is_of_use(key: &str) -> bool {
    !["http.", "net.", "url.", "server.", "code.", "llm.token_count.", "gen_ai.usage."]
        .iter()
        .any(|prefix| key.starts_with(prefix))
}

pub fn has_messages(span: &Span) -> bool {
    let is_flattened = |key: &str| {
        flattened::INPUTS.iter().chain(&flattened::OUTPUTS).any(|it| key.starts_with(it))
    };
    span.attributes
        .iter()
        .any(|(key, _)| is_flattened(key) || INPUTS.contains(&&**key) || OUTPUTS.contains(&&**key))
}

/// Whether a model's span says that it stopped to have a tool called.
pub fn asks_for_tool(span: &Span) -> bool {
    let reasons = span.get(&["gen_ai.response.finish_reasons", "llm.finish_reason"]);
    reasons.is_some_and(|reasons| reasons.contains("tool_"))
}

/// What a model was given: the conversation so far.
pub fn inputs(span: &Span, script: &mut Script) {
    if let Some(tools) =
        span.get(&["gen_ai.tool.definitions"]).filter(|tools| tools.contains("nnotations"))
    {
        with_embedded(&tools, |tools| script.define(tools));
    }
    if let Some(system) = span.get(&["gen_ai.system_instructions"]) {
        script.add(Piece::System(with_embedded(&system, output_of).unwrap_or(system)));
    }
    let Some(given) = span.get(&INPUTS) else {
        return flattened::read(span, flattened::INPUTS, script);
    };
    let read = |value: Lazy| {
        let request = value.fields();
        script.add(Piece::System(request.inner("config").get("system_instruction").prose()));
        messages::read_all(&request.any(&["contents", "messages"]).or(value).list(), None, script);
    };
    if with_embedded(&given, read).is_none() {
        script.add(unparsed(given, Piece::User));
    }
}

pub fn outputs(span: &Span, script: &mut Script) {
    let Some(given) = span.get(&OUTPUTS) else {
        return flattened::read(span, flattened::OUTPUTS, script);
    };
    let read = |value: Lazy| {
        let items = if value.is_list() { value.list() } else { vec![value] };
        let before = script.cues.len();
        for item in items.into_iter().map(Lazy::fields) {
            if item.has("tool.name") {
                script.add(Piece::Call(Asked::new(
                    Lazy::default(),
                    item.get("tool.name"),
                    item.get("tool.args"),
                )));
            } else if messages::is_message(&item) || item.has("role") {
                messages::read(item, None, script);
            }
        }
        script.cues.len() > before || value.raw() == "{}"
    };
    match with_embedded(&given, read) {
        Some(true) => {}
        Some(false) => script.add(Piece::Agent(given)),
        None => script.add(unparsed(given, Piece::Agent)),
    }
}

/// Exporters cut long attributes, which leaves JSON that cannot be read.
fn unparsed(text: String, plain: fn(String) -> Piece) -> Piece {
    if !(text.starts_with("[{") || text.starts_with("{\"")) {
        return plain(text);
    }
    Piece::Gap(Gap::Damaged {
        cause: "the span's messages are cut off".into(),
        could_hide_call: true,
    })
}

/// The task of an agent's span, for traces with no model spans.
pub fn task(span: &Span, script: &mut Script) {
    inputs(span, script);
    let Some(given) = span.get(&["crew_tasks", "input.value"]).filter(|_| script.cues.is_empty())
    else {
        return;
    };
    let read = |value: Lazy| {
        let fields = value.fields();
        messages::read_all(&fields.get("messages").list(), None, script);
        let tasks =
            value.objects().chain([fields.inner("task")]).map(|task| task.get("description"));
        for text in tasks.chain([fields.any(&["input", "task", "query", "prompt", "question"])]) {
            script.add(Piece::User(text.string().unwrap_or_default()));
        }
    };
    if with_embedded(&given, read).is_none() {
        script.add(unparsed(given, Piece::User));
    }
}

pub fn answer(span: &Span, script: &mut Script) {
    outputs(span, script);
    let Some(given) =
        span.get(&["final_result", "output.value"]).filter(|_| script.cues.is_empty())
    else {
        return;
    };
    let read = |value: Lazy| {
        value.fields().any(&["raw", "output", "answer", "final_output", "content"]).prose()
    };
    let answer = with_embedded(&given, read);
    script.add(answer.map_or_else(|| unparsed(given, Piece::Agent), Piece::Agent));
}

pub fn call(span: &Span) -> Asked {
    let [id, tool, arguments] =
        [&CALL_IDS[..], &TOOL_NAMES, &ARGUMENTS].map(|keys| span.get(keys).unwrap_or_default());
    Asked { id, tool, arguments, ..Asked::default() }
}

/// Whether a call's arguments are left out, or cut off.
pub fn lacks_arguments(Asked { arguments, .. }: &Asked) -> bool {
    arguments.is_empty() || (arguments.starts_with("{\"") && !arguments.trim_end().ends_with('}'))
}

/// `None` if the span records neither a result nor a failure.
pub fn reply(span: &Span) -> Option<Reply> {
    let exception = span.get(&["exception.message"]);
    let status = (span.error.is_some() || exception.is_some()).then_some(Status::Failed(None));
    let given = span.get(&RESULTS).or(exception).or_else(|| span.error.clone())?;
    let read = |value: Lazy| {
        // LangChain records the whole message that it made of the result.
        let (outer, inner) = (value.fields(), value.fields().inner("data"));
        let message = [inner, outer.clone()].into_iter().find(|it| it.has("tool_call_id"));
        let output = output_of(message.as_ref().map_or(value, |it| it.get("content")));
        let reply = Reply { output, status, ..Reply::default() };
        match message {
            Some(message) => reply.with_status_in(&message),
            None if outer.has("isError") => reply.with_status_in(&outer),
            None => reply,
        }
    };
    Some(with_embedded(&given, read).unwrap_or(Reply { output: given, status, ..Reply::default() }))
}
