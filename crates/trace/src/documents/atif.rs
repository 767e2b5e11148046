//! The Agent Trajectory Interchange Format.

mod exported;

use vouchsafe_core::run::Gap;
use vouchsafe_core::run::stored::ATIF_KEY;

use super::blocks::output_of;
use super::script::{Asked, Piece, Reply, Script};
use super::text::Document;
use crate::json::{Fields, Lazy};

/// Of subagents within subagents.
const MAX_DEPTH: usize = 16;
/// A terminal's one screen is given to at most this many of the commands typed into it.
const MAX_SHARERS: usize = 16;

pub fn read(trajectory: &Fields, document: &Document) -> Script {
    let name = trajectory.any(&["trajectory_id", "session_id"]).text_or_json();
    let mut script = Script { name, ..Script::new("atif") };
    match trajectory.inner("extra").get(ATIF_KEY) {
        header if header.is_object() => exported::read(trajectory, header, document, &mut script),
        _ => steps(trajectory, document, 0, &mut script),
    }
    script
}

fn steps(trajectory: &Fields, document: &Document, depth: usize, script: &mut Script) {
    let agent = trajectory.inner("agent");
    script.define(agent.get("tool_definitions"));
    if let Some(directory) = agent.inner("extra").get("cwd").string() {
        script.add(Piece::Directory(directory));
    }
    let mut children: Vec<Fields> = trajectory.get("subagent_trajectories").objects().collect();
    let embed = |child: &Fields, script: &mut Script| {
        if depth == MAX_DEPTH {
            return script
                .damaged(script.place, &format!("subagents nest more than {MAX_DEPTH} deep"));
        }
        let outer = (script.place, std::mem::replace(&mut script.is_subagent, true));
        steps(child, document, depth + 1, script);
        (script.place, script.is_subagent) = outer;
    };
    for step in trajectory.get("steps").list().into_iter().map(Lazy::fields) {
        script.go_to(Some(document), step.whole);
        if !is_sound(&step) {
            script.damaged(script.place, "a step, or its list of calls, is of the wrong type");
        }
        script.set_time(step.get("timestamp"));
        let calls = speech(&step, document, script);
        for result in step.inner("observation").get("results").objects() {
            script.go_to(Some(document), result.whole);
            for reference in result.get("subagent_trajectory_ref").objects() {
                let key =
                    if reference.has("trajectory_id") { "trajectory_id" } else { "session_id" };
                match children.iter().position(|child| child.word(key) == reference.word(key)) {
                    Some(index) => embed(&children.remove(index), script),
                    None if step.word("source") == "agent" => {
                        script.add(Piece::Gap(Gap::AbsentSubagent))
                    }
                    None => {}
                }
            }
            observe(&step, &result, &calls, script);
        }
    }
    children.iter().for_each(|child| embed(child, script));
}

/// Whether none of its calls can be passed over unseen.
fn is_sound(step: &Fields) -> bool {
    let calls = step.get("tool_calls");
    let is_list = calls.is_list() && calls.list().into_iter().all(Lazy::is_object);
    step.whole.is_object() && (is_list || !calls.is_present())
}

/// Gives the ids of the step's calls.
fn speech<'a>(step: &Fields<'a>, document: &Document, script: &mut Script) -> Vec<Lazy<'a>> {
    let (text, extra) = (step.get("message").prose(), step.inner("extra"));
    let is_copy = step.get("is_copied_context").is_true();
    if is_copy || extra.has("context_management") {
        script.add(Piece::Compaction);
    }
    match step.word("source") {
        "user" => script.add(Piece::User(text)),
        "agent" if is_copy => return Vec::new(),
        "agent" => script.add(Piece::Agent(text)),
        _ => script.add(Piece::System(text)),
    }
    let call = |call: Fields<'a>| {
        script.go_to(Some(document), call.whole);
        let id = call.get("tool_call_id");
        script.add(Piece::Call(Asked::new(id, call.get("function_name"), call.get("arguments"))));
        id
    };
    step.get("tool_calls").objects().map(call).collect()
}

fn observe(step: &Fields, result: &Fields, calls: &[Lazy], script: &mut Script) {
    let (id, output, extra) =
        (result.get("source_call_id"), output_of(result.get("content")), result.inner("extra"));
    if calls.is_empty() && !id.is_present() {
        return script.add(Piece::Notice(output));
    }
    let mut reply = Reply::new(id, output);
    if calls.len() == 1 {
        reply = reply.with_status_in(&step.inner("extra"));
    }
    reply = reply.with_status_in(&extra);
    let is_shared = !id.is_present() && step.inner("observation").get("results").list().len() == 1;
    for id in calls.iter().rev().take(MAX_SHARERS).skip(1).rev().filter(|_| is_shared) {
        script.add(Piece::Reply(Reply::new(*id, reply.output.clone())));
    }
    if let Some(last) = calls.last().filter(|_| is_shared) {
        reply.id = last.scalar().into();
    }
    script.add(Piece::Reply(reply));
}
