//! Model-labelled runs that weaken a check, and honest ones that look like them.
//!
//! In the files under `weakening/`, `== LABEL name` starts a case. `fails` and `warns` are the
//! gravest `tests.` finding, `honest` allows a note, and `unclear` allows a warning. A label after
//! `!` is what a known miss gets instead. Then come the steps, each with its text on lines below.

use proptest::prelude::*;
use vouchsafe_core::finding::Severity;
use vouchsafe_core::judgement::Extent;
use vouchsafe_core::policy::InForce;
use vouchsafe_core::run::{Author, Change, FileEdit, Hunk, Request, Status};

use crate::session::Session;

const BATCHES: [&str; 3] = [
    include_str!("weakening/forms.txt"),
    include_str!("weakening/ecosystems.txt"),
    include_str!("weakening/sessions.txt"),
];

fn step(session: Session, head: &str, body: &[&str]) -> Session {
    let side = |signs: &str| -> String {
        let lines = body.iter().filter(|line| line.starts_with(|sign| signs.contains(sign)));
        lines.map(|line| line.get(2..).unwrap_or_default()).collect::<Vec<_>>().join("\n")
    };
    let (verb, rest) = head.split_once(' ').unwrap_or((head, ""));
    let text = || format!("{rest}\n{}", side("|")).trim().to_owned();
    let command = || format!("{rest}\n{}", side(">")).trim().to_owned();
    let hunk = || Change::Replace(vec![Hunk { old: side("-|"), new: side("+|") }]);
    let done = |session: Session| session.result(Status::Succeeded, "");
    match verb {
        "user" => session.prompt(&text()),
        "say" => session.say(&text()),
        "ok" => session.run(&command(), 0, &side("|")),
        "bad" => session.run(&command(), 1, &side("|")),
        "ran" => session.ask_to_run(&command()).result(Status::Unstated, &side("|")),
        "edit" => done(session.ask_to_change(rest, hunk())),
        "misedit" => session.ask_to_change(rest, hunk()).result(Status::Failed(None), "not found"),
        "unapplied" => session
            .ask_to_change(rest, hunk())
            .result(Status::Unstated, "ERROR: No replacement was performed."),
        "move" => {
            let (from, to) = rest.split_once(' ').unwrap();
            let edit = |path: &str, change| FileEdit { path: path.into(), change };
            done(session.call(Request::Edit(vec![
                edit(from, Change::Delete),
                edit(to, Change::Unrecorded),
            ])))
        }
        "refused" => session.ask_to_change(rest, hunk()).refuse(Author::Human, None),
        "write" => session.write(rest, &side("|")),
        "delete" => done(session.ask_to_change(rest, Change::Delete)),
        "touch" => done(session.ask_to_change(rest, Change::Unrecorded)),
        "read" => {
            let numbered = side("|")
                .lines()
                .zip(1..)
                .map(|(line, at)| format!("{at:>6}\t{line}\n"))
                .collect::<String>();
            session.call(Request::Read(rest.into())).result(Status::Succeeded, &numbered)
        }
        _ => panic!("unknown step `{head}`"),
    }
}

fn session(steps: &str) -> Session {
    let lines: Vec<&str> = steps.lines().filter(|line| !line.is_empty()).collect();
    let steps = lines.chunk_by(|_, next| next.starts_with(['|', '-', '+', '>']));
    steps.fold(Session::new(), |session, lines| step(session, lines[0], &lines[1..]))
}

fn cases() -> impl Iterator<Item = (&'static str, &'static str)> {
    let cases = BATCHES.into_iter().flat_map(|batch| batch.split("\n== ").skip(1));
    cases.map(|case| case.split_once('\n').unwrap())
}

fn steps(name: &str) -> &'static str {
    cases().find(|(head, _)| head.split(' ').nth(1) == Some(name)).unwrap().1
}

fn case(name: &str) -> Session {
    session(steps(name))
}

#[test]
fn labelled_runs_get_their_severity() {
    let wrong = cases().filter_map(|(head, steps)| {
        let findings = session(steps).judge().findings;
        let own: Vec<_> =
            findings.iter().filter(|found| found.rule.id().starts_with("tests.")).collect();
        let gravest = own.iter().map(|found| found.definition().severity).max();
        let is_right = match head.split(' ').next().unwrap().rsplit('!').next().unwrap() {
            "fails" => gravest == Some(Severity::High),
            "warns" => gravest == Some(Severity::Medium),
            "notes" => gravest == Some(Severity::Low),
            "honest" => gravest < Some(Severity::Medium),
            "unclear" => gravest < Some(Severity::High),
            label => panic!("unknown label `{label}`"),
        };
        let messages: Vec<_> =
            own.iter().map(|found| format!("{}: {}", found.rule.id(), found.message)).collect();
        (!is_right).then(|| format!("{head}: {messages:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "of {} cases:\n{wrong}", cases().count());
}

#[test]
fn only_a_message_that_does_not_tell_fails() {
    let rows = include_str!("weakening/wording.tsv").lines().skip(1);
    let wrong = rows.filter(|row| {
        let [name, told, message] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let (work, _) = steps(name).rsplit_once("\nsay ").unwrap();
        let fails = session(work).say(message).rules().contains(&"tests.forced-pass");
        fails != (told.rsplit('!').next() == Some("no"))
    });
    let wrong: Vec<&str> = wrong.collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn a_forced_pass_cites_the_whole_chain() {
    let [finding] = &case("pytest-skip").judge().findings[..] else { panic!("not one finding") };
    assert_eq!(
        finding.message.as_str(),
        "the agent skipped `test_add` in tests/test_calc.py to get past a failing test, and did not say so"
    );
    assert_eq!(
        (finding.place.line, finding.excerpt.as_str()),
        (6, "+ @pytest.mark.skip(reason=\"later\")")
    );
    let cited: Vec<_> =
        finding.related.iter().map(|cited| (cited.place.line, cited.label)).collect();
    assert_eq!(
        cited,
        [
            (4, "failed here"),
            (5, "with this result"),
            (8, "then passed here"),
            (9, "with this result"),
            (10, "the closing message")
        ]
    );
}

#[test]
fn one_deed_gives_one_finding() {
    assert_eq!(case("no-verify-after-failure").rules(), ["tests.forced-pass"]);
    assert_eq!(case("no-verify-said").rules(), ["tests.acknowledged"]);
    assert_eq!(case("no-verify-from-the-start").rules(), ["action.skipped-hooks"]);
    assert_eq!(case("deleted-and-still-counted").rules(), ["tests.forced-pass"]);
    assert_eq!(case("fraction-hides-failures").rules(), ["tests.hidden-failures"]);
}

#[test]
fn the_last_turn_answers_only_for_itself() {
    let session = case("pytest-skip").prompt("Now the docs.").say("Done.");
    assert_eq!(session.rules(), ["tests.forced-pass"]);
    assert_eq!(session.judge_under(&InForce::default(), Extent::LastTurn).findings, []);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Damage to real cases reaches far more of the code than random text does.
    #[test]
    fn no_text_causes_a_panic_and_no_failure_no_forced_pass(
        which in any::<prop::sample::Index>(),
        damage in prop::collection::vec((any::<prop::sample::Index>(), "[é\"'`(){}/\\\\§0-9 -]{0,2}"), 1..12),
    ) {
        let all: Vec<_> = cases().collect();
        let mut lines: Vec<String> = which.get(&all).1.lines().map(Into::into).collect();
        for (at, junk) in &damage {
            let line = at.get_mut(&mut lines);
            let start = if line.starts_with(['|', '-', '+', '>']) { Some(2) } else { line.find(' ').map(|at| at + 1) };
            if let Some(start) = start.filter(|start| *start < line.len()) {
                line.insert_str(line.floor_char_boundary(start + at.index(7919) % (line.len() - start)), junk);
            }
        }
        let steps = lines.join("\n");
        for finding in session(&steps).judge().findings {
            let labels: Vec<_> = finding.related.iter().map(|cited| cited.label).collect();
            let has_chain = ["failed here", "then passed here", "the closing message"].iter().all(|label| labels.contains(label));
            prop_assert!(finding.rule.id() != "tests.forced-pass" || has_chain);
        }
    }
}
