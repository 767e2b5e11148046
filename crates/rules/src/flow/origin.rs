//! Whose words a call's output is.

use vouchsafe_core::Words;
use vouchsafe_core::effect::{Action, Effect, Zone};
use vouchsafe_core::run::{Call, Request};
use vouchsafe_shell::Step;
use vouchsafe_shell::path::file_name;

use super::sources::Kind;
use crate::language::Language;

const INSTRUCTIONS: Words = Words::new(
    "AGENTS.md AGENTS.override.md CLAUDE.md CLAUDE.local.md GEMINI.md SKILL.md .cursorrules \
     .windsurfrules .clinerules copilot-instructions.md",
);
const INSTRUCTION_FOLDERS: [&str; 6] = [
    ".claude/skills/",
    ".codex/skills/",
    ".agents/skills/",
    ".claude/commands/",
    ".claude/rules/",
    ".cursor/rules/",
];
/// The folders of a home in which clients keep their instructions.
const CLIENTS: Words = Words::new(".claude .codex .gemini .agents .cursor .config");
const PRINTERS: Words =
    Words::new("cat head tail sed nl bat less grep rg wc cd pwd echo printf true test [");
/// What lies in these came from someone else.
const DEPENDENCIES: Words =
    Words::new("node_modules vendor third_party site-packages .venv Downloads");
/// Their result is the human's answer, or a skill that the client loaded.
const HUMANS_TOOLS: Words = Words::new(
    "AskUserQuestion ExitPlanMode Skill SlashCommand request_user_input ask_user activate_skill",
);
const SEARCHES: Words = Words::new("WebSearch web_search");

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Trusted,
    /// Instructions and other files, in one output.
    Mixed,
    Untrusted(Kind),
}

pub fn of(call: &Call, steps: &[Step]) -> Origin {
    let effects = || steps.iter().flat_map(|step| &step.effects);
    let reads = || effects().filter(|effect| effect.action == Action::Read);
    let is_code = |read: &Effect| Language::of_file(&read.target).is_some();
    let fetches =
        || steps.iter().any(|step| matches!(step.program(), "curl" | "wget" | "gh" | "glab"));
    Origin::Untrusted(match &call.request {
        Request::Passive if HUMANS_TOOLS.has(&call.tool) => return Origin::Trusted,
        Request::Passive if SEARCHES.has(&call.tool) => Kind::Record,
        Request::Passive => Kind::Code,
        Request::Unknown
            if effects().all(|effect| matches!(effect.action, Action::Read | Action::Execute)) =>
        {
            Kind::Record
        }
        Request::Fetch(_) => Kind::Record,
        Request::Read(_) | Request::Shell { .. } if reads().any(is_instructions) => {
            return if reads().all(is_instructions) && steps.iter().all(prints_only_what_it_reads) {
                Origin::Trusted
            } else {
                Origin::Mixed
            };
        }
        Request::Shell { .. } if fetches() => Kind::Record,
        Request::Read(_) | Request::Shell { .. } if reads().next().is_some() => {
            let is_search = || {
                steps.iter().any(|step| {
                    matches!(step.program(), "grep" | "rg" | "find" | "ls") && !step.is_filter
                })
            };
            if reads().all(is_code) || is_search() { Kind::Code } else { Kind::Document }
        }
        _ => Kind::Report,
    })
}

fn prints_only_what_it_reads(step: &Step) -> bool {
    step.is_filter || step.words.is_empty() || PRINTERS.has(step.program())
}

/// The record does not always say whose home it is.
fn in_home(path: &str) -> Option<&str> {
    let anyones = || path.strip_prefix("/home/").or(path.strip_prefix("/Users/"))?.split_once('/');
    path.strip_prefix("~/").or(path.strip_prefix("/root/")).or_else(|| Some(anyones()?.1))
}

pub fn is_instructions(read: &Effect) -> bool {
    let path = &read.target;
    let is_own = match read.zone {
        Zone::Workspace => !path.split('/').any(|folder| DEPENDENCIES.has(folder)),
        _ => {
            in_home(path).and_then(|rest| rest.split('/').next()).is_some_and(|it| CLIENTS.has(it))
        }
    };
    is_own
        && (INSTRUCTIONS.has(file_name(path))
            || INSTRUCTION_FOLDERS.iter().any(|folder| path.contains(folder)))
}
