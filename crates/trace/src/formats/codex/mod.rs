//! Codex: rollout files, and the output of `codex exec --json`.

mod calls;
mod exec;
mod output;
mod record;
mod rollout;
mod tools;
mod user_text;

use super::{Decoder, Format, Role};

pub static ROLLOUT: Format = Format {
    name: "codex-rollout",
    recognises: |probe| {
        probe.payload.is_present()
            && matches!(
                probe.kind.word(),
                "session_meta" | "response_item" | "event_msg" | "turn_context" | "compacted"
            )
    },
    decoder: rollout_decoder,
    child_decoder: rollout_decoder,
    children: None,
};

pub static EXEC: Format = Format {
    name: "codex-exec",
    recognises: |probe| {
        matches!(
            probe.kind.word(),
            "thread.started" | "turn.started" | "item.started" | "item.completed"
        )
    },
    decoder: |_| Box::<exec::Exec>::default(),
    child_decoder: rollout_decoder,
    children: None,
};

fn rollout_decoder(role: Role) -> Box<dyn Decoder> {
    Box::new(rollout::Rollout::new(role))
}
