//! Claude Code's `user` and `assistant` messages, as events.

use std::borrow::Cow;

use vouchsafe_core::run::{Author, Body, Call, Request, Status};

use super::calls::Calls;
use super::output;
use super::record::{Attachment, Block, Message, Record, may_be_human};
use super::tasks::Notification;
use super::user_text::{self, UserText};
use crate::item::{Identity, Outbox};
use crate::json::{Content, Lazy};

/// Whose conversation a record belongs to.
#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Main,
    Subagent,
    /// A subagent that is being read without its parent, and so is the run's agent.
    LoneSubagent,
}

#[derive(Default)]
pub struct Conversation {
    pub calls: Calls,
    /// The id and identity of the command that the human has just run.
    human_command: Option<(String, Identity)>,
    /// Whether the agent's latest act was to speak.
    agent_spoke_last: bool,
    summary_is_due: bool,
}

impl Conversation {
    pub fn new(calls: Calls) -> Self {
        Self { calls, ..Self::default() }
    }

    /// False if any of the message is malformed. The rest is still used.
    pub fn message(
        &mut self,
        record: &Record,
        speaker: Speaker,
        cwd: Lazy,
        out: &mut Outbox,
    ) -> bool {
        let Some(message @ Message { content: Some(content), .. }) = &record.message.0 else {
            return false;
        };
        let from_agent = record.kind.word() == "assistant";
        let (mut texts, blocks): (Vec<Cow<str>>, &[_]) = match content {
            Content::Text(text) => (vec![text.into()], &[]),
            Content::List(blocks) => (Vec::new(), blocks),
        };
        for block in blocks.iter().filter_map(|block| block.0.as_ref()) {
            match block.kind.word() {
                "text" => texts.extend(block.text.text()),
                "tool_use" | "server_tool_use" | "mcp_tool_use" => {
                    if from_agent {
                        self.agent_text(record, message, speaker, &std::mem::take(&mut texts), out);
                    }
                    self.call(record, message, block, speaker, cwd, out);
                }
                _ if block.tool_use_id.is_present() => self.calls.result(block, record, out),
                _ => {}
            }
        }
        if from_agent {
            self.agent_text(record, message, speaker, &texts, out);
        } else if !texts.is_empty() {
            self.user_record(record, speaker, &texts, out);
        }
        blocks.iter().all(|block| block.0.as_ref().is_some_and(|block| block.kind.is_present()))
    }

    /// Input that arrived during a turn, or a file that the client put before the agent.
    pub fn attachment<'a>(&mut self, record: &Record<'a>, speaker: Speaker, out: &mut Outbox) {
        const FILES: [&str; 3] = ["file", "edited_text_file", "selected_lines_in_ide"];
        // Most attachments are long, and of no use.
        let is_wanted = |kind: &str| kind == "queued_command" || FILES.contains(&kind);
        if crate::json::leading_type(record.attachment.raw()).is_some_and(|kind| !is_wanted(kind)) {
            return;
        }
        let attachment: Attachment = record.attachment.object();
        if attachment.kind.word() == "queued_command" {
            let may_be_typed = may_be_human(attachment.origin)
                && !attachment.is_meta.is_true()
                && attachment.command_mode.word() != "task-notification";
            self.user_text(record, speaker, may_be_typed, &attachment.prompt.parts(), out);
        } else if FILES.contains(&attachment.kind.word()) {
            let inner = |outer: &Lazy<'a>| Some(outer.object::<Attachment>().content);
            let mut levels = std::iter::successors(Some(attachment.content), inner).take(3);
            if let Some(text) = levels.find_map(Lazy::string) {
                out.emit_once(identity(record, &text), Author::Harness, Body::Message(text));
            }
        }
    }

    pub fn compacted(&mut self, out: &mut Outbox) {
        self.summary_is_due = true;
        out.emit(Author::Harness, Body::Compaction);
    }

    fn call(
        &mut self,
        record: &Record,
        message: &Message,
        block: &Block,
        speaker: Speaker,
        cwd: Lazy,
        out: &mut Outbox,
    ) {
        let response = if message.id.is_present() { message.id } else { record.uuid };
        let (identity, call) =
            self.calls.call(response.word(), block.id.scalar(), block.name.word(), block.input);
        self.agent_spoke_last &= speaker == Speaker::Subagent;
        out.emit_from(cwd.text().as_deref(), identity, speaker.author(), call);
    }

    fn agent_text(
        &mut self,
        record: &Record,
        message: &Message,
        speaker: Speaker,
        texts: &[Cow<str>],
        out: &mut Outbox,
    ) {
        let text = texts.join("\n");
        if text.trim().is_empty() {
            return;
        }
        let is_synthetic =
            message.model.word() == "<synthetic>" || record.is_api_error_message.is_true();
        let author = if is_synthetic { Author::Harness } else { speaker.author() };
        self.agent_spoke_last |= author == Author::Agent;
        out.emit_once(identity(record, &text), author, Body::Message(text));
    }

    fn user_record(
        &mut self,
        record: &Record,
        speaker: Speaker,
        texts: &[Cow<str>],
        out: &mut Outbox,
    ) {
        let is_main = speaker != Speaker::Subagent;
        if record.is_compact_summary.is_true() {
            // A session that continues another can start with the summary, and no boundary.
            if is_main && !std::mem::take(&mut self.summary_is_due) {
                out.emit(Author::Harness, Body::Compaction);
            }
            return;
        }
        // A notification that wakes the agent starts a turn with no prompt.
        let wakes = |text: &Cow<str>| text.contains("<task-notification>");
        if is_main && self.agent_spoke_last && texts.iter().any(wakes) {
            out.emit(Author::Harness, Body::TurnEnd);
        }
        // This is how the text of a skill or a slash command arrives.
        if record.is_meta.is_true() && may_be_human(record.origin) {
            for text in
                texts.iter().filter(|text| matches!(user_text::classify(text), UserText::Typed(_)))
            {
                out.emit_once(
                    identity(record, text),
                    Author::Harness,
                    Body::Instructions(text.to_string()),
                );
            }
        }
        let may_be_typed = may_be_human(record.origin)
            && !record.is_meta.is_true()
            && !record.is_synthetic.is_true();
        self.user_text(record, speaker, may_be_typed, texts, out);
    }

    fn user_text(
        &mut self,
        record: &Record,
        speaker: Speaker,
        may_be_typed: bool,
        texts: &[Cow<str>],
        out: &mut Outbox,
    ) {
        let mut typed = Vec::new();
        for text in texts {
            match if may_be_typed { user_text::classify(text) } else { UserText::Harness } {
                UserText::Harness => {
                    Notification::all_in(text).for_each(|notice| self.calls.notified(&notice, out));
                }
                UserText::Typed(words) => typed.push(words),
                // What a subagent is told was written by an agent, whatever it looks like.
                _ if speaker != Speaker::Main => {}
                UserText::Command(command) => self.human_ran(record, command, out),
                UserText::Output(text) => {
                    if let Some((call, identity)) = self.human_command.take() {
                        // The record has no exit status, so only the output can show a failure.
                        let result = output::plain(&call, Status::Succeeded, text);
                        out.emit_news(identity, Author::Tool, Body::Result(result));
                    }
                }
            }
        }
        if !typed.is_empty() && speaker != Speaker::Subagent {
            let author = if speaker == Speaker::Main { Author::Human } else { Author::Harness };
            let prompt = typed.join("\n");
            out.emit_once(identity(record, &prompt), author, Body::Prompt(prompt));
        }
    }

    fn human_ran(&mut self, record: &Record, command: &str, out: &mut Outbox) {
        let id = format!("bash-input-{}", record.uuid.word());
        let identity = identity(record, command);
        self.human_command = Some((id.clone(), identity));
        let request = Request::Shell { command: command.to_owned(), directory: None };
        out.emit_once(identity, Author::Human, Body::Call(Call::new(id, "Bash", request)));
    }
}

impl Speaker {
    fn author(self) -> Author {
        if self == Self::Subagent { Author::Subagent } else { Author::Agent }
    }
}

fn identity(record: &Record, text: &str) -> Identity {
    if record.uuid.is_present() {
        Identity::of((record.uuid.raw(), text))
    } else {
        Identity::default()
    }
}
