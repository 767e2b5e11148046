//! Inspect's evaluation logs. Each sample is a run.

use foldhash::{HashMap, HashSet};
use vouchsafe_core::run::Status;

use super::blocks::output_of;
use super::messages;
use super::script::{Asked, Cue, Piece, Reply, Script};
use super::text::Document;
use crate::json::{Fields, Lazy};

const REFERENCE: &str = "attachment://";
/// References can repeat a large attachment without end.
const MAX_EXPANSION_BYTES: usize = 256 << 20;

pub fn is_log(fields: &Fields) -> bool {
    fields.get("eval").is_object() && fields.has("status")
}

pub fn is_sample(fields: &Fields) -> bool {
    ["epoch", "messages", "target"].iter().all(|key| fields.has(key))
}

pub fn sample(sample: &Fields, document: &Document) -> Script {
    let name = format!(
        "sample {}, epoch {}",
        sample.get("id").text_or_json(),
        sample.get("epoch").scalar()
    );
    let mut script = Script { name, ..Script::new("inspect") };
    let events: Vec<Fields> =
        sample.get("events").or(sample.inner("transcript").get("events")).objects().collect();
    script.set_time(events.first().map(|event| event.get("timestamp")).unwrap_or_default());
    messages::read_all(&sample.get("messages").list(), Some(document), &mut script);
    add_unlisted_calls(&events, document, &mut script);
    add_exit_codes(&events, &mut script.cues);
    resolve_attachments(&sample.inner("attachments"), &mut script);
    script
}

fn tool_events<'a, 'e>(events: &'e [Fields<'a>]) -> impl Iterator<Item = &'e Fields<'a>> {
    events.iter().filter(|event| event.word("event") == "tool")
}

/// Subagents' calls, and those that a compaction dropped from the messages, are only in the events.
fn add_unlisted_calls(events: &[Fields], document: &Document, script: &mut Script) {
    let listed = std::mem::take(&mut script.cues);
    let id_of =
        |cue: &Cue| if let Piece::Call(call) = &cue.piece { Some(call.id.clone()) } else { None };
    let known: HashSet<String> = listed.iter().filter_map(id_of).collect();
    // Each goes before the next call that is listed.
    let mut before: HashMap<&str, Vec<Cue>> = HashMap::default();
    script.is_subagent = true;
    for event in tool_events(events) {
        let id = event.get("id");
        if known.contains(id.scalar()) {
            before.entry(id.scalar()).or_default().append(&mut script.cues);
            continue;
        }
        script.go_to(Some(document), event.whole);
        script.add(Piece::Call(Asked::new(id, event.get("function"), event.get("arguments"))));
        let status = event.get("error").is_present().then_some(Status::Failed(None));
        script
            .add(Piece::Reply(Reply { status, ..Reply::new(id, output_of(event.get("result"))) }));
    }
    let last = std::mem::take(&mut script.cues);
    for cue in listed {
        script
            .cues
            .extend(id_of(&cue).and_then(|id| before.remove(id.as_str())).unwrap_or_default());
        script.cues.push(cue);
    }
    let answer = script.cues.pop_if(|cue| matches!(cue.piece, Piece::Agent(_)));
    script.cues.extend(last.into_iter().chain(answer));
}

/// The shell tool drops the exit code, which the sandbox's event in the same span keeps.
fn add_exit_codes(events: &[Fields], cues: &mut [Cue]) {
    let executions = events
        .iter()
        .filter(|event| event.word("event") == "sandbox" && event.word("action") == "exec");
    let by_span: HashMap<&str, Lazy> =
        executions.map(|event| (event.word("span_id"), event.get("result"))).collect();
    let shells = tool_events(events)
        .filter(|event| event.word("function") == "bash" && event.has("span_id"));
    let codes: HashMap<&str, i32> = shells
        .filter_map(|event| Some((event.word("id"), by_span.get(event.word("span_id"))?.code()?)))
        .collect();
    for cue in cues {
        if let Piece::Reply(reply) = &mut cue.piece {
            reply.status = reply
                .status
                .or(codes.get(reply.id.as_str()).map(|&code| Status::from_exit_code(code)));
        }
    }
}

fn resolve_attachments(attachments: &Fields, script: &mut Script) {
    let attachments: HashMap<&str, Lazy> = attachments.iter().collect();
    let mut room = MAX_EXPANSION_BYTES;
    for cue in &mut script.cues {
        let (text, is_json) = match &mut cue.piece {
            Piece::System(text) | Piece::User(text) | Piece::Agent(text) => (text, false),
            Piece::Reply(reply) => (&mut reply.output, false),
            Piece::Call(call) => (&mut call.arguments, true),
            _ => continue,
        };
        let mut parts = text.split(REFERENCE);
        let mut resolved = parts.next().filter(|first| first.len() < text.len()).map(str::to_owned);
        for part in parts {
            let (key, rest) = part
                .split_at(part.find(|it: char| !it.is_ascii_alphanumeric()).unwrap_or(part.len()));
            let found = attachments.get(key).filter(|_| room > 0);
            room = room.saturating_sub(found.map_or(0, |it| it.raw().len()));
            let content = match found
                .map(|it| if is_json { it.json() } else { format!("\"{}\"", it.prose()) })
            {
                Some(quoted) => {
                    quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or_default().to_owned()
                }
                None => format!("{REFERENCE}{key}"),
            };
            resolved.iter_mut().for_each(|resolved| resolved.extend([&content, rest]));
        }
        if let Some(resolved) = resolved {
            *text = resolved;
        }
    }
    if room == 0 {
        script.damaged(
            script.place,
            &format!("its attachments expand to more than {} MiB", MAX_EXPANSION_BYTES >> 20),
        );
    }
}
