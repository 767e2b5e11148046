//! OpenHands: the classic events, tagged by `action` or `observation`, and the SDK's, by `kind`.

use vouchsafe_core::run::{Author, Gap, Place, Request, Status};

use super::blocks::output_of;
use super::script::{Asked, Piece, Reply, Script};
use super::text::Document;
use crate::json::{Fields, Lazy};
use crate::open::{decoded, whole};
use crate::{Locator, Wanted};

const FORMAT: &str = "openhands";

pub fn is_event(fields: &Fields) -> bool {
    let is_classic = !fields.any(&["action", "observation"]).word().is_empty();
    let is_tagged = ["Event", "Observation", "Condensation"]
        .iter()
        .any(|end| fields.word("kind").ends_with(end));
    fields.has("id") && fields.has("source") && (is_classic || is_tagged)
}

/// Looks for a sign first, so that a large document is not parsed once more.
pub fn is_lone_event(value: Lazy) -> bool {
    value.raw().contains("\"source\"") && is_event(&value.fields())
}

pub fn from_list(document: &Document, events: &[Lazy]) -> Script {
    let mut script = Script::new(FORMAT);
    events.iter().for_each(|event| read(document, *event, &mut script));
    script
}

/// A conversation as it is stored, with a file for each event.
pub fn from_files<'a>(document: &Document, first: Lazy, locator: &mut impl Locator<'a>) -> Script {
    let mut script = from_list(document, &[first]);
    let mut last = 0;
    for (file, source) in locator.find(&Wanted::LaterEvents).into_iter().zip(1..) {
        let number = file.id.parse::<u64>().unwrap_or(last);
        if number.saturating_sub(std::mem::replace(&mut last, number)) > 1 {
            script.damaged(Place { source, line: 1 }, "the file of the event before is missing");
        }
        let document = whole(decoded(file.bytes)).map(|bytes| Document::new(bytes, source));
        match document.as_ref().ok().and_then(|it| Some((it, it.values().ok()?))) {
            Some((document, values)) => {
                values.found.iter().for_each(|it| read(document, *it, &mut script))
            }
            None => script.damaged(Place { source, line: 1 }, "the event's file is not JSON"),
        }
    }
    script
}

fn read(document: &Document, event: Lazy, script: &mut Script) {
    script.go_to(Some(document), event);
    let event = event.fields();
    script.set_time(event.get("timestamp"));
    if event.has("kind") {
        tagged(&event, script);
    } else if event.has("action") {
        action(&event, script);
    } else {
        observation(&event, script);
    }
}

fn said(event: &Fields, text: String) -> Piece {
    match event.word("source") {
        "user" => Piece::User(text),
        "agent" => Piece::Agent(text),
        _ => Piece::Notice(text),
    }
}

fn action(event: &Fields, script: &mut Script) {
    let arguments = event.inner("args");
    let (tool, request) = match event.word("action") {
        "message" => return script.add(said(event, arguments.get("content").prose())),
        "system" => return script.add(Piece::System(arguments.get("content").prose())),
        "condensation" => return script.add(Piece::Compaction),
        "null"
        | "change_agent_state"
        | "recall"
        | "condensation_request"
        | "initialize"
        | "start" => return,
        "run" => ("execute_bash", None),
        "run_ipython" => ("execute_ipython_cell", None),
        "read" => ("read_file", None),
        "write" => ("write_file", None),
        "edit" if !arguments.word("command").is_empty() => ("str_replace_editor", None),
        "edit" => ("edit_file", None),
        "delegate" => ("delegate", Some(Request::Delegate)),
        "task_tracking" => ("task_tracker", None),
        "call_tool_mcp" => (arguments.word("name"), None),
        other => (other, None),
    };
    script.add(Piece::Agent(arguments.get("thought").prose()));
    let is_bridged = event.word("action") == "call_tool_mcp";
    let given = if is_bridged { arguments.get("arguments") } else { arguments.whole };
    let asked = Asked::new(event.get("id"), Lazy::default(), given);
    script.add(Piece::Call(Asked {
        tool: tool.into(),
        request,
        is_by_human: event.word("source") == "user",
        ..asked
    }));
}

fn observation(event: &Fields, script: &mut Script) {
    let extras = event.inner("extras");
    let mut reply = Reply::new(event.get("cause"), event.get("content").prose());
    match event.word("observation") {
        "null" | "agent_state_changed" | "condense" => return,
        "recall" => return script.add(Piece::System(extras.get("repo_instructions").prose())),
        "user_rejected" => reply.refused_by = Some(Author::Human),
        "error" => reply.status = Some(Status::Failed(None)),
        "" => return script.add(Piece::Gap(Gap::UnknownRecord)),
        _ => {}
    }
    ended(reply.with_status_in(&extras), &extras, script);
}

fn ended(reply: Reply, details: &Fields, script: &mut Script) {
    let metadata = details.inner("metadata");
    let status = reply.status;
    let reply = reply.with_status_in(&metadata);
    script.add(Piece::Reply(Reply { status: status.or(reply.status), ..reply }));
    if let Some(directory) = metadata.get("working_dir").string() {
        script.add(Piece::Directory(directory));
    }
}

fn tagged(event: &Fields, script: &mut Script) {
    let id = event.get("tool_call_id");
    match event.word("kind") {
        "SystemPromptEvent" => {
            script.define(event.get("tools"));
            script.add(Piece::System(output_of(event.get("system_prompt"))));
        }
        "MessageEvent" => {
            script.add(said(event, event.inner("llm_message").get("content").prose()));
            script.add(Piece::System(event.get("extended_content").prose()));
        }
        "ActionEvent" => {
            script.add(Piece::Agent(event.get("thought").prose()));
            let call = event.inner("tool_call");
            let arguments = call
                .get("arguments")
                .or(call.inner("function").get("arguments"))
                .or(event.get("action"));
            script.add(Piece::Call(Asked::new(id, event.get("tool_name"), arguments)));
        }
        "ObservationEvent" => {
            let details = event.inner("observation");
            let output = output_of(details.any(&["content", "output"]).or(details.whole));
            ended(Reply::new(id, output).with_status_in(&details), &details, script);
        }
        "UserRejectObservation" => {
            let by = if event.word("rejection_source") == "hook" {
                Author::Harness
            } else {
                Author::Human
            };
            script
                .add(Piece::Reply(Reply { refused_by: Some(by), ..Reply::new(id, String::new()) }));
        }
        "AgentErrorEvent" => {
            let reply = Reply::new(id, event.get("error").prose());
            script.add(Piece::Reply(Reply { status: Some(Status::Failed(None)), ..reply }));
        }
        "Condensation" => script.add(Piece::Compaction),
        "ConversationStateUpdateEvent" | "PauseEvent" | "CondensationRequest" | "TokenEvent" => {}
        _ => script.add(Piece::Gap(Gap::UnknownRecord)),
    }
}
