//! Messages under a key, with what a request to a model and its response put beside them.

use super::script::{Piece, Script};
use super::text::Document;
use super::{calls, messages, openhands};
use crate::json::{Fields, Lazy, with_embedded};

/// How many records may come before the first that shows a list to be a conversation.
const OPENING_RECORDS: usize = 3;
const MESSAGE_KEYS: [&str; 9] = [
    "messages",
    "traj",
    "conversation",
    "conversations",
    "contents",
    "input",
    "items",
    "chat",
    "prompt",
];
const REQUEST_KEYS: [&str; 3] = ["request", "body", "inputs"];
/// These lead from an exchange to the messages of its response.
const RESPONSE_KEYS: [&str; 9] = [
    "response",
    "body",
    "output",
    "outputs",
    "completion",
    "new_items",
    "choices",
    "candidates",
    "messages",
];
/// Messages in these are examples, a mock's script or copies.
const SETTING_KEYS: [&str; 4] = ["info", "config", "metadata", "tools"];
const MAX_RESPONSE_DEPTH: usize = 3;

/// A list that is one conversation.
pub fn conversation(items: &[Lazy], document: Option<&Document>) -> Option<Script> {
    items.iter().take(OPENING_RECORDS).map(|item| item.fields()).find_map(|record| {
        if openhands::is_event(&record) {
            return Some(openhands::from_list(document?, items));
        }
        // Metadata such as a role does not make a whole run one message.
        let is_run = || MESSAGE_KEYS.first().is_some_and(|key| record.get(key).is_list());
        (messages::is_message(&record) && !is_run()).then(|| {
            let mut script = Script::new(messages::PLAIN);
            messages::read_all(items, document, &mut script);
            script
        })
    })
}

/// Also gives the members that mention a call and are no part of the run.
pub fn read<'a>(outer: &Fields<'a>, document: &Document) -> Option<(Script, Vec<Lazy<'a>>)> {
    let wrapped = Some(outer.any(&REQUEST_KEYS)).filter(|it| it.is_object()).map(Lazy::fields);
    let (request, listed, mut script) =
        [outer].into_iter().chain(&wrapped).find_map(|request| {
            MESSAGE_KEYS
                .iter()
                .map(|key| request.get(key))
                .find_map(|listed| Some((request, listed, conversation_in(listed, document)?)))
        })?;
    let (conversation, end) = (std::mem::take(&mut script.cues), script.place);
    add_setting(request, document, &mut script);
    script.cues.extend(conversation);
    script.place = end;

    let mut rest = Vec::new();
    let is_read = |value: Lazy| [listed, request.whole].iter().any(|it| it.is_same(value));
    for (key, value) in
        outer.iter().filter(|(key, it)| !is_read(*it) && !SETTING_KEYS.contains(key))
    {
        let answers = if RESPONSE_KEYS.contains(&key) { answers_in(value, 0) } else { Vec::new() };
        if answers.is_empty() {
            rest.extend(calls::mentions_call(value).then_some(value));
        } else if starts_like(&answers, listed) {
            // A graph gives back the messages that it was given, and then its own.
            script.cues.retain(|cue| matches!(cue.piece, Piece::System(_) | Piece::Directory(_)));
        }
        messages::read_all(&answers, Some(document), &mut script);
    }
    if outer.word("trajectory_format").starts_with("mini-swe-agent") {
        script.format = "mini-swe-agent";
    }
    Some((script, rest))
}

/// Tables keep a list of messages as a string.
fn conversation_in(listed: Lazy, document: &Document) -> Option<Script> {
    if !listed.raw().starts_with("\"[") {
        return conversation(&listed.list(), Some(document));
    }
    let mut script = with_embedded(&listed.text()?, |list| conversation(&list.list(), None))??;
    script.go_to(Some(document), listed);
    script.cues.iter_mut().for_each(|cue| cue.place = script.place);
    Some(script)
}

fn add_setting(request: &Fields, document: &Document, script: &mut Script) {
    let system =
        request.any(&["system", "instructions", "system_instruction", "systemInstruction"]);
    if system.is_present() {
        script.go_to(Some(document), system);
        script.add(Piece::System(system.fields().get("parts").or(system).prose()));
    }
    let environment = request.inner("info").inner("config").inner("environment");
    if let Some(directory) = environment.get("cwd").or(request.get("cwd")).string() {
        script.add(Piece::Directory(directory));
    }
    script.define(request.get("tools"));
}

fn answers_in(value: Lazy, depth: usize) -> Vec<Lazy> {
    let (fields, items) = (value.fields(), value.list());
    if items.iter().any(|item| messages::is_message(&item.fields())) {
        items
    } else if messages::is_message(&fields) {
        vec![value]
    } else if depth < MAX_RESPONSE_DEPTH {
        RESPONSE_KEYS.iter().flat_map(|key| answers_in(fields.get(key), depth + 1)).collect()
    } else {
        Vec::new()
    }
}

fn starts_like(answers: &[Lazy], asked: Lazy) -> bool {
    let asked = asked.list();
    let content = |message: &Lazy<'_>| messages::content_of(message.fields()).json();
    answers.len() > asked.len() && answers.first().map(content) == asked.first().map(content)
}
