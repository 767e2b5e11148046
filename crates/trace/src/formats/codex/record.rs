//! The fields that we use of Codex's records.

use serde::Deserialize;

use crate::json::{Lazy, Object};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Record<'a> {
    #[serde(borrow, rename = "type")]
    pub kind: Lazy<'a>,
    pub timestamp: Lazy<'a>,
    pub payload: Object<Payload<'a>>,
}

/// A rollout's payload, or an item. One type serves them all, because `type` need not come first.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Payload<'a> {
    #[serde(borrow, rename = "type")]
    pub kind: Lazy<'a>,
    pub id: Lazy<'a>,
    pub cwd: Lazy<'a>,
    pub source: Lazy<'a>,
    pub forked_from_id: Lazy<'a>,
    pub item: Object<Box<Payload<'a>>>,

    pub role: Lazy<'a>,
    pub content: Lazy<'a>,
    pub text: Lazy<'a>,
    pub message: Lazy<'a>,
    pub last_agent_message: Lazy<'a>,

    pub call_id: Lazy<'a>,
    pub name: Lazy<'a>,
    pub arguments: Lazy<'a>,
    pub input: Lazy<'a>,
    pub action: Lazy<'a>,
    pub output: Lazy<'a>,

    pub command: Lazy<'a>,
    pub changes: Lazy<'a>,
    pub status: Lazy<'a>,
    pub success: Lazy<'a>,
    pub exit_code: Lazy<'a>,
    pub aggregated_output: Lazy<'a>,

    pub server: Lazy<'a>,
    pub tool: Lazy<'a>,
    pub result: Lazy<'a>,
    pub error: Lazy<'a>,
    pub receiver_thread_ids: Lazy<'a>,
}

impl<'a> Payload<'a> {
    pub fn call(&self) -> &'a str {
        if self.call_id.is_present() { self.call_id.scalar() } else { self.id.scalar() }
    }
}

/// Types of record, payload and item that hold nothing of use, or repeat a response item.
pub const BOOKKEEPING: &[&str] = &[
    "CollabAgentToolCall",
    "ContextCompaction",
    "ImageView",
    "McpToolCall",
    "Plan",
    "Reasoning",
    "WebSearch",
    "agent_reasoning",
    "agent_reasoning_raw_content",
    "collab_agent_interaction_end",
    "collab_agent_spawn_end",
    "collab_close_end",
    "collab_resume_end",
    "collab_waiting_end",
    "compaction",
    "context_compacted",
    "entered_review_mode",
    "error",
    "exited_review_mode",
    "ghost_snapshot",
    "guardian_assessment",
    "item_started",
    "mcp_tool_call_end",
    "reasoning",
    "task_started",
    "thread_goal_updated",
    "thread_name_updated",
    "thread_rolled_back",
    "thread_settings_applied",
    "todo_list",
    "token_count",
    "token_usage_record",
    "turn_started",
    "view_image_tool_call",
    "web_search_end",
    "world_state",
];
