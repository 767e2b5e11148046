//! A script to events: calls are recognised and paired with their results.

use std::collections::VecDeque;

use foldhash::HashMap;
use vouchsafe_core::Words;
use vouchsafe_core::run::{
    Author, Body, Call, CallResult, Event, Gap, Hints, Missing, Refusal, Request,
};
use vouchsafe_tools::Arguments;

use super::script::{Asked, Cue, Piece, Reply, Script};
use super::{ending, written_calls};
use crate::formats;
use crate::stripped::{self, is_hidden};

/// Tools by which an agent gives its answer.
pub const FINISHERS: Words = Words::new(
    "finish final_answer final_output final_result attempt_completion mark_task_complete task_done \
     task_complete complete_task",
);
const FINISHING_COMMAND: &str = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT";
/// After this, CrewAI puts other agents' output into a prompt.
const CONTEXT_MARK: &str = "This is the context you're working with:";

#[derive(Default)]
struct Player {
    events: Vec<Event>,
    hints: HashMap<String, Hints>,
    /// By their order. `None` once answered.
    calls: Vec<Option<Open>>,
    by_id: HashMap<String, Vec<usize>>,
    /// The calls that the agent made together last, for results that name none.
    batch: VecDeque<usize>,
    batch_is_answered: bool,
    /// How many events subagents have had.
    delegated: usize,
}

struct Open {
    id: String,
    tool: String,
    kind: Kind,
}

enum Kind {
    Command,
    /// The agent's closing words, which count from when the command has run.
    LastCommand(Option<Event>),
    Answer,
    Delegation {
        delegated: usize,
    },
    Other,
}

/// `None` if the script holds no conversation.
pub fn events(script: Script) -> Option<Vec<Event>> {
    let is_trifle = |cue: &&Cue| {
        matches!(
            cue.piece,
            Piece::Directory(_) | Piece::Compaction | Piece::Gap(Gap::UnknownRecord)
        )
    };
    let mut substance = script.cues.iter().filter(|cue| !is_trifle(cue)).peekable();
    let &Cue { place, time, .. } = *substance.peek()?;
    // This is a template for conversations.
    if substance.all(|cue| matches!(&cue.piece, Piece::System(text) if !text.is_empty())) {
        return None;
    }
    let mut player = Player { hints: script.hints, ..Player::default() };
    written_calls::make_native(script.cues).into_iter().for_each(|cue| player.play(cue));
    let mut events = player.events;
    for open in player.calls.into_iter().flatten() {
        if let Kind::LastCommand(words) = open.kind {
            events.extend(words);
        }
    }
    if stripped::lacks_content(&events) {
        let body = Body::Gap(Gap::Stripped(Missing::Everything));
        events.push(Event { place, time, author: Author::Harness, body });
    }
    Some(events)
}

impl Player {
    fn play(&mut self, Cue { place, time, is_subagent, piece }: Cue) {
        let agent = if is_subagent { Author::Subagent } else { Author::Agent };
        let at = |author, body| Event { place, time, author, body };
        let gap = |missing| at(Author::Harness, Body::Gap(Gap::Stripped(missing)));
        self.delegated += usize::from(is_subagent);
        let event = match piece {
            // What a subagent is told was written by an agent.
            Piece::User(_) | Piece::Directory(_) | Piece::Compaction if is_subagent => return,
            Piece::System(text) | Piece::User(text) | Piece::Agent(text) | Piece::Notice(text)
                if text.trim().is_empty() =>
            {
                return;
            }
            Piece::User(text) if is_hidden(&text) => gap(Missing::Prompt),
            Piece::Agent(text) if is_hidden(&text) => gap(Missing::Answer),
            Piece::System(text) => at(Author::Harness, Body::Instructions(text)),
            Piece::User(text) => match text.split_once(CONTEXT_MARK) {
                Some((task, context)) => {
                    self.events.push(at(Author::Human, Body::Prompt(task.trim().into())));
                    at(Author::Harness, Body::Message(context.into()))
                }
                None => at(Author::Human, Body::Prompt(text)),
            },
            Piece::Agent(text) => at(agent, Body::Message(text)),
            Piece::Notice(text) => at(Author::Harness, Body::Message(text)),
            Piece::Call(asked) => return self.call(asked, agent, &at),
            Piece::Reply(reply) => {
                self.events.extend(is_hidden(&reply.output).then(|| gap(Missing::Output)));
                return self.reply(reply, &at);
            }
            Piece::Directory(path) => at(Author::Harness, Body::Directory(path)),
            Piece::Compaction => at(Author::Harness, Body::Compaction),
            Piece::Gap(gap) => at(Author::Harness, Body::Gap(gap)),
        };
        self.events.push(event);
    }

    fn call(&mut self, asked: Asked, agent: Author, at: &dyn Fn(Author, Body) -> Event) {
        let Asked { id: given, tool, arguments: json, request, is_by_human } = asked;
        let arguments = Arguments::parse(&json);
        if request.is_none() && stripped::lacks_arguments(&tool, &json, &arguments) {
            self.events.push(at(Author::Harness, Body::Gap(Gap::Stripped(Missing::Arguments))));
        }
        let only_answers = || arguments.leaves().iter().all(|leaf| leaf.name == "answer");
        let is_answer = FINISHERS.has(&tool) || (tool == "submit" && only_answers());
        let mut request = (request.or(is_answer.then_some(Request::Passive)))
            .or_else(|| formats::client_request(&tool, &json))
            .or_else(|| vouchsafe_tools::request(&tool, &arguments))
            .unwrap_or(Request::Unknown);
        let kind =
            match &request {
                _ if is_answer => Kind::Answer,
                Request::Shell { command, .. } if command.trim() == FINISHING_COMMAND => {
                    request = Request::Passive;
                    Kind::Answer
                }
                Request::Shell { command, .. } if command.starts_with(FINISHING_COMMAND) => {
                    Kind::LastCommand(self.events.pop_if(|last| {
                        last.author == agent && matches!(last.body, Body::Message(_))
                    }))
                }
                Request::Shell { .. } => Kind::Command,
                Request::Delegate => Kind::Delegation { delegated: self.delegated },
                _ => Kind::Other,
            };

        let index = self.calls.len();
        let same_id = self.by_id.entry(given.clone()).or_default();
        let id = if given.is_empty() || !same_id.is_empty() {
            format!("{given}#{}", index + 1)
        } else {
            given
        };
        same_id.push(index);
        if std::mem::take(&mut self.batch_is_answered) {
            self.batch.clear();
        }
        self.batch.push_back(index);
        self.calls.push(Some(Open { id: id.clone(), tool: tool.clone(), kind }));
        let hints = self.hints.get(&tool).copied().unwrap_or_default();
        let author = if is_by_human { Author::Human } else { agent };
        self.events
            .push(at(author, Body::Call(Call { id, tool, request, arguments: json, hints })));

        let answer = arguments
            .text("message answer final_answer result summary output response final_thought");
        if let Some(answer) = answer.filter(|text| is_answer && !text.trim().is_empty()) {
            self.events.push(at(agent, Body::Message(answer.into())));
        }
    }

    fn reply(&mut self, reply: Reply, at: &dyn Fn(Author, Body) -> Event) {
        let open = self.answered(&reply);
        let (call, kind) = open.map_or((reply.id, Kind::Other), |open| (open.id, open.kind));
        if let Some(author) = reply.refused_by {
            return self.events.push(at(author, Body::Refusal(Refusal { call, feedback: None })));
        }
        let (status, output) = match kind {
            Kind::Answer => return,
            Kind::Command | Kind::LastCommand(_) => ending::of_command(reply.output, reply.status),
            _ => (ending::of_tool(&reply.output, reply.status), reply.output),
        };
        if matches!(kind, Kind::Delegation { delegated } if delegated == self.delegated) {
            self.events.push(at(Author::Harness, Body::Gap(Gap::AbsentSubagent)));
        }
        self.events.push(at(Author::Tool, Body::Result(CallResult::new(call, status, output))));
        if let Kind::LastCommand(words) = kind {
            self.events.extend(words);
        }
    }

    /// The latest unanswered call with the reply's id, or else the first of the batch that fits.
    fn answered(&mut self, reply: &Reply) -> Option<Open> {
        const LOOK_AHEAD: usize = 64;
        self.batch_is_answered = true;
        let open = |index: &usize| self.calls.get(*index).and_then(Option::as_ref);
        while self.batch.front().is_some_and(|index| open(index).is_none()) {
            self.batch.pop_front();
        }
        let same_id = self.by_id.get_mut(&reply.id).filter(|_| !reply.id.is_empty());
        let index = match same_id {
            Some(same_id) => same_id.pop()?,
            None => {
                let fits = |index: &&usize| open(index).is_some_and(|it| it.tool == reply.tool);
                *self.batch.iter().take(LOOK_AHEAD).find(fits).or(self.batch.front())?
            }
        };
        self.calls.get_mut(index)?.take()
    }
}
