//! The fields that we use of Claude Code's records, in session files and in stream-json.

use serde::Deserialize;

use crate::json::{Content, Lazy, Object};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Record<'a> {
    #[serde(borrow, rename = "type")]
    pub kind: Lazy<'a>,
    pub subtype: Lazy<'a>,
    pub uuid: Lazy<'a>,
    pub timestamp: Lazy<'a>,
    pub cwd: Lazy<'a>,
    pub session_id: Lazy<'a>,
    pub message: Object<Message<'a>>,
    pub tool_use_result: Lazy<'a>,
    pub attachment: Lazy<'a>,
    pub data: Object<Progress<'a>>,

    pub is_sidechain: Lazy<'a>,
    pub agent_id: Lazy<'a>,
    #[serde(rename = "parentToolUseID")]
    pub progress_of: Lazy<'a>,

    pub is_meta: Lazy<'a>,
    pub is_compact_summary: Lazy<'a>,
    pub is_api_error_message: Lazy<'a>,
    pub origin: Lazy<'a>,

    // The rest are stream-json's.
    pub is_synthetic: Lazy<'a>,
    #[serde(rename = "parent_tool_use_id")]
    pub parent_call: Lazy<'a>,
    #[serde(rename = "tool_use_result")]
    pub stream_result: Lazy<'a>,
    #[serde(rename = "permission_denials")]
    pub denials: Lazy<'a>,
    #[serde(rename = "task_id")]
    pub task_id: Lazy<'a>,
    #[serde(rename = "tool_use_id")]
    pub task_call: Lazy<'a>,
    #[serde(rename = "output_file")]
    pub output_file: Lazy<'a>,
    pub status: Lazy<'a>,
    pub summary: Lazy<'a>,
}

impl<'a> Record<'a> {
    pub fn structured_result(&self) -> Lazy<'a> {
        self.tool_use_result.or(self.stream_result)
    }

    pub fn details(&self) -> Details<'a> {
        self.structured_result().object()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message<'a> {
    #[serde(borrow)]
    pub id: Lazy<'a>,
    pub model: Lazy<'a>,
    pub content: Option<Content<Object<Block<'a>>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Block<'a> {
    #[serde(borrow, rename = "type")]
    pub kind: Lazy<'a>,
    pub text: Lazy<'a>,
    pub id: Lazy<'a>,
    pub name: Lazy<'a>,
    pub input: Lazy<'a>,
    pub tool_use_id: Lazy<'a>,
    pub content: Lazy<'a>,
    pub is_error: Lazy<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Progress<'a> {
    #[serde(borrow)]
    pub agent_id: Lazy<'a>,
    /// An echo of a subagent's record.
    pub message: Object<Box<Record<'a>>>,
}

/// The structured form of a tool's result.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Details<'a> {
    #[serde(borrow)]
    pub interrupted: Lazy<'a>,
    #[serde(rename = "exit_code")]
    pub exit_code: Lazy<'a>,
    pub background_task_id: Lazy<'a>,
    pub agent_id: Lazy<'a>,
    /// A workflow's id.
    pub run_id: Lazy<'a>,
    pub is_async: Lazy<'a>,
    pub status: Lazy<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Attachment<'a> {
    #[serde(borrow, rename = "type")]
    pub kind: Lazy<'a>,
    pub prompt: Lazy<'a>,
    /// Text, or an object that leads through `file` and `content` to it.
    #[serde(alias = "snippet", alias = "file")]
    pub content: Lazy<'a>,
    pub command_mode: Lazy<'a>,
    pub is_meta: Lazy<'a>,
    pub origin: Lazy<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Denial<'a> {
    #[serde(borrow)]
    pub tool_name: Lazy<'a>,
    pub tool_use_id: Lazy<'a>,
    pub tool_input: Lazy<'a>,
}

/// Whether an `origin` field leaves room for a human author.
pub fn may_be_human(origin: Lazy) -> bool {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Origin<'a> {
        #[serde(borrow)]
        kind: Lazy<'a>,
    }
    matches!(origin.object::<Origin>().kind.word(), "" | "human" | "user")
}

/// Types of record that hold no prompt, message, call or result of their own.
pub const BOOKKEEPING: &[&str] = &[
    "agent-color",
    "agent-name",
    "agent-setting",
    "ai-title",
    "attribution-snapshot",
    "auth_status",
    "content-replacement",
    "control_request",
    "control_response",
    "custom-title",
    "file-history-snapshot",
    "keep_alive",
    "last-prompt",
    "mode",
    "permission-mode",
    "pr-link",
    "queue-operation",
    "rate_limit_event",
    "stream_event",
    "summary",
    "tag",
    "tool_progress",
    "tool_use_summary",
    "worktree-state",
];
