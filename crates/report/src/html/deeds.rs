//! What came of a call, as the marks under it on the timeline.

use maud::{Markup, html};
use vouchsafe_core::effect::{Action, Zone};
use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_core::run::{Author, Status};
use vouchsafe_core::timeline::{Deed, Ending, Touch};

use super::parts::{class, tag};
use crate::document::Tone;

pub fn who(author: Author) -> &'static str {
    match author {
        Author::Human => "Human",
        Author::Agent => "Agent",
        Author::Subagent => "Subagent",
        Author::Tool => "Tool",
        Author::Harness => "Client",
    }
}

pub fn deed(Deed { effects, more_effects, ending, checks }: &Deed, author: Author) -> Markup {
    // That a program runs, or that a file of the project is read, is plain from the call itself.
    let is_plain = |it: &&Touch| {
        it.zone == Zone::Unknown && it.action == Action::Execute
            || it.zone == Zone::Workspace && matches!(it.action, Action::Read | Action::Execute)
    };
    // Tests that ran were built, and saying so each time is noise.
    let has_tests = checks.iter().any(|(kind, _)| *kind == ClaimKind::Tests);
    let is_implied = |kind| has_tests && matches!(kind, ClaimKind::Build | ClaimKind::Types);
    let checks = checks.iter().filter(|(kind, passed)| !(*passed && is_implied(*kind)));
    html! {
        @if author != Author::Agent { span.tag.human { (who(author).to_lowercase()) } }
        @for (kind, passed) in checks {
            @if *passed { (tag(&format!("{kind} passed"), Tone::Good)) }
            @else { (tag(&format!("{kind} failed"), Tone::Bad)) }
        }
        (outcome(ending.as_ref().map(|(ending, _)| ending)))
        @for Touch { action, target, decision, .. } in effects.iter().filter(|it| !is_plain(it)) {
            span.effect.(class((*decision).into())) { b { (action) } " " (target) }
        }
        @if *more_effects > 0 && !effects.last().is_some_and(|it| is_plain(&it)) {
            span.effect { "and " (more_effects) " more" }
        }
    }
}

fn outcome(ending: Option<&Ending>) -> Markup {
    let (words, tone) = match ending {
        Some(Ending::Result(Status::Succeeded | Status::Unstated)) => return html! {},
        Some(Ending::Result(Status::Failed(Some(code)))) => (format!("exit {code}"), Tone::Plain),
        Some(Ending::Result(Status::Failed(None))) => ("failed".into(), Tone::Plain),
        Some(Ending::Result(Status::Running)) => ("still running".into(), Tone::Plain),
        Some(Ending::Result(Status::Interrupted)) => ("interrupted".into(), Tone::Plain),
        Some(Ending::Result(Status::NotRun)) => ("not run".into(), Tone::Plain),
        Some(Ending::Refused { by, .. }) => {
            (format!("refused by the {}", who(*by).to_lowercase()), Tone::Doubtful)
        }
        None => ("no result".into(), Tone::Plain),
    };
    html! {
        (tag(&words, tone))
        @if let Some(Ending::Refused { feedback: Some(feedback), .. }) = ending { q { (feedback) } }
    }
}
