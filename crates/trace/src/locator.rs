//! How a reader asks for subagents' transcripts without touching the file system.

use std::io::Read;

use jiff::Timestamp;

/// Ids come from the transcript, so a locator must not use them as paths unchecked.
#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    /// Every subagent that Claude Code filed under the main transcript's name.
    ClaudeSession,
    ClaudeAgent {
        session: Option<String>,
        agent: String,
    },
    CodexThread {
        thread: String,
        started: Option<Timestamp>,
    },
    /// Every subagent that Gemini CLI filed under this session.
    GeminiSession {
        session: String,
    },
    /// The files after the main one, if that is the first of a folder with an event in each.
    /// Their ids are their numbers.
    LaterEvents,
}

impl Wanted {
    pub(crate) fn id(&self) -> Option<&str> {
        match self {
            Self::ClaudeSession | Self::GeminiSession { .. } | Self::LaterEvents => None,
            Self::ClaudeAgent { agent: id, .. } | Self::CodexThread { thread: id, .. } => Some(id),
        }
    }
}

pub struct Child<'a> {
    /// What the parent calls it. The agents of one workflow share the workflow's id.
    pub id: String,
    pub bytes: Box<dyn Read + 'a>,
}

pub trait Locator<'a> {
    /// Must give each file at most once. Files are numbered from 1 in the order given, and that
    /// number is the `source` of their events.
    fn find(&mut self, wanted: &Wanted) -> Vec<Child<'a>>;
}

impl<'a, L: Locator<'a>> Locator<'a> for &mut L {
    fn find(&mut self, wanted: &Wanted) -> Vec<Child<'a>> {
        L::find(self, wanted)
    }
}

/// For reading one file alone.
pub struct NoChildren;

impl<'a> Locator<'a> for NoChildren {
    fn find(&mut self, _: &Wanted) -> Vec<Child<'a>> {
        Vec::new()
    }
}
