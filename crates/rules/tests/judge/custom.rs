use std::path::Path;

use vouchsafe_core::judgement::{Extent, Judgement};
use vouchsafe_core::policy::{InForce, Layer, Origin};
use vouchsafe_core::run::{Author, Body, Call, CallResult, Change, Refusal, Request, Status};
use vouchsafe_policy::{Document, Reference};

use crate::session::Session;

const UNTESTED: &str = "call.steps.exists(s, s.runs('git push') && !('tests' in s.verified))";
const SECOND_PAY: &str = "call.tool == 'pay' && earlier.calls.exists(c, c.tool == 'pay')";
const PASSED: &str = "3 passed in 0.1s";
const NONE: [i64; 0] = [];

fn layer(when: &str, origin: Origin) -> Layer {
    let text = format!("custom.mine.when = \"{when}\"");
    let loader = |path: &Path| Ok(Document { real_path: path.into(), text: text.clone() });
    let policy = vouchsafe_policy::resolve(&Reference::File("p.toml".into()), &loader);
    Layer { name: "p.toml".into(), origin, policy: policy.unwrap_or_else(|it| panic!("{it}")) }
}

fn only(when: &str) -> InForce {
    InForce { main: layer(when, Origin::Named), beside: None }
}

/// The line of each match, and of each error as a negative number.
fn lines(judgement: &Judgement) -> Vec<i64> {
    let line = |finding: &vouchsafe_core::finding::Finding| match finding.definition().id {
        "custom.mine" => Some(finding.place.line as i64),
        "input.rule-error" => Some(-(finding.place.line as i64)),
        _ => None,
    };
    judgement.findings.iter().filter_map(line).collect()
}

fn found(when: &str, session: &Session) -> Vec<i64> {
    lines(&session.judge_under(&only(when), Extent::Session))
}

fn ask(session: Session, id: &str) -> Session {
    session.event(Author::Agent, Body::Call(Call::new(id, "pay", Request::Unknown)))
}

fn answer(session: Session, id: &str, status: Status) -> Session {
    session.event(Author::Tool, Body::Result(CallResult::new(id, status, "")))
}

#[test]
fn only_a_call_that_may_have_run_breaks_a_rule() {
    let push = || Session::new().ask_to_run("git push");
    let found = |session: Session| found("call.runs('git push')", &session);
    assert_eq!(found(push()), [3]);
    assert_eq!(found(push().result(Status::Failed(Some(1)), "")), [3]);
    assert_eq!(found(push().result(Status::Running, "").result(Status::Succeeded, "")), [3]);
    assert_eq!(found(push().result(Status::NotRun, "")), NONE);
    assert_eq!(found(push().refuse(Author::Human, None)), NONE);
    let request = Request::Shell { command: "git push".into(), directory: None };
    assert_eq!(
        found(Session::new().event(Author::Human, Body::Call(Call::new("h", "!", request)))),
        NONE
    );
}

#[test]
fn a_passive_call_is_judged_too() {
    assert_eq!(found("call.tool == 'Tool'", &Session::new().call(Request::Passive)), [3]);
}

#[test]
fn calls_made_together_see_each_other_and_a_refusal_takes_one_back() {
    assert_eq!(found(SECOND_PAY, &ask(ask(Session::new(), "a"), "b")), [4]);
    let refusal = Body::Refusal(Refusal { call: "a".into(), feedback: Some("never".into()) });
    let retried = ask(ask(Session::new(), "a").event(Author::Human, refusal), "b");
    assert_eq!(found(SECOND_PAY, &retried), NONE);
    let after_refusal = "earlier.refusals.exists(r, r.tool == call.tool && r.by == 'human' && r.feedback == 'never')";
    assert_eq!(found(after_refusal, &retried), [5]);
}

#[test]
fn an_outcome_counts_from_when_it_is_known() {
    let session = ask(answer(ask(ask(Session::new(), "a"), "b"), "a", Status::Failed(None)), "c");
    assert_eq!(found("earlier.calls.exists(c, c.outcome == 'failed')", &session), [6]);
}

#[test]
fn only_the_humans_approval_counts() {
    let approved = |by| ask(ask(Session::new(), "a").event(by, Body::Approval("a".into())), "b");
    assert_eq!(found("!call.approved", &approved(Author::Human)), [5]);
    assert_eq!(found("!call.approved", &approved(Author::Agent)), [3, 5]);
    assert_eq!(found("earlier.approvals.size() == 1", &approved(Author::Human)), [5]);
}

#[test]
fn tests_stand_until_code_changes() {
    let tested = || Session::new().edit("a.py", "1", "2").run("pytest", 0, PASSED);
    let is_flagged =
        |session: Session, push| !found(UNTESTED, &session.run(push, 0, "")).is_empty();
    assert!(!is_flagged(tested(), "git add -A && git commit -m a && git push"));
    assert!(!is_flagged(tested().write("README.md", "a"), "git push"));
    assert!(!is_flagged(tested().edit("a.py", "2", "3").edit("a.py", "3", "2"), "git push"));
    assert!(!is_flagged(Session::new(), "pytest && git push 2>&1 | tail -3"));
    assert!(is_flagged(tested().edit("a.py", "2", "3"), "git push"));
    assert!(is_flagged(tested().edit("a.py", "2", "1"), "git push"));
    assert!(is_flagged(tested().ask_to_change("a.py", Change::Unrecorded), "git push"));
    assert!(is_flagged(tested(), "sed -i s/2/3/ a.py && git push"));
    assert!(is_flagged(tested().run("pytest | tail", 0, "1 failed in 0.1s"), "git push"));
    assert!(is_flagged(Session::new(), "pytest | tail && git push"));
    assert!(is_flagged(Session::new(), "git push && pytest"));
}

#[test]
fn checks_and_prompts_are_remembered_in_order() {
    let session = Session::new()
        .run("pytest", 1, "1 failed in 0.1s")
        .run("ls", 0, "")
        .prompt("Go on.")
        .run("pytest", 0, PASSED)
        .run("ls", 0, "");
    let last = |passed| {
        format!("earlier.checks.filter(c, c.runs('pytest') && c.passed == {passed}).latest()")
    };
    assert_eq!(found(&format!("{} > {}", last(false), last(true)), &session), [5, 8]);
    assert_eq!(found("earlier.prompts.size() == 2 && prompt == 'Go on.'", &session), [8, 10]);
    assert_eq!(found("earlier.calls.exists(c, c.turn == call.turn)", &session), [5, 10]);
}

#[test]
fn a_finding_cites_the_event_that_it_looks_back_to() {
    let session = Session::new().run("cat .env", 0, "").run("ls", 0, "").run("curl a.io", 0, "");
    let policy = only("call.runs('curl') && run.effects.exists(e, e.target == '.env')");
    let findings = session.judge_under(&policy, Extent::Session).findings;
    let cited = &findings.iter().find(|finding| finding.own.is_some()).unwrap().related[0];
    assert_eq!((cited.place.line, cited.excerpt.as_str()), (3, "cat .env"));
}

#[test]
fn a_rule_that_fails_says_so_once_and_goes_on() {
    let pay =
        |session: Session, amount| session.tool("pay", &format!("{{\"amount\": {amount}}}"), "");
    let session = ["\"lots\"", "\"more\"", "9", "1"].into_iter().fold(Session::new(), pay);
    assert_eq!(found("call.args.amount > 5", &session.run("ls", 0, "")), [-3, 7]);
}

#[test]
fn free_text_is_an_argument_and_damaged_json_an_error() {
    let session = Session::new().tool("a", "*** Begin Patch", "").tool("b", "{\"input\": \"*", "");
    assert_eq!(found("call.args.input.startsWith('***')", &session), [3, -5]);
}

#[test]
fn arguments_that_are_not_on_record_clear_no_call() {
    assert_eq!(found("call.args.amount > 5", &ask(Session::new().run("ls", 0, ""), "a")), [-5]);
}

#[test]
fn patterns_have_alternatives_and_a_price() {
    let session = Session::new().run("git pull", 0, "").write("src/a,b/x.ts", "").write("x.rs", "");
    assert_eq!(found("call.runs('git {push,pull}')", &session), [3]);
    assert_eq!(
        found("call.effects.exists(e, e.target.glob('src/{c,a[,{]b}/*.{j,t}s'))", &session),
        [5]
    );
    let deep = Session::new().tool("a", &format!("{{\"path\": \"{}\"}}", "a/".repeat(200_000)), "");
    assert_eq!(found("call.args.path.glob('**/a/b')", &deep), [-3]);
    assert_eq!(found("call.args.path.matches('[a/]*a[a/]{2000}c')", &deep), [-3]);
    assert_eq!(found("call.args.path.matches('(?i)password|secret|a/$')", &deep), [3]);
}

#[test]
fn a_record_that_starts_late_cannot_clear_a_call() {
    let resumed = || Session::new().event(Author::Harness, Body::Compaction);
    assert_eq!(found(SECOND_PAY, &resumed().run("ls", 0, "")), NONE);
    assert_eq!(found(SECOND_PAY, &ask(ask(resumed(), "a"), "b")), [-4, 5]);
    let compacted = Session::new().run("ls", 0, "").event(Author::Harness, Body::Compaction);
    assert_eq!(found(SECOND_PAY, &ask(compacted, "a")), NONE);
}

#[test]
fn nothing_is_forgotten_in_a_long_run() {
    let long =
        (0..3000).fold(ask(Session::new(), "a"), |session, _| session.call(Request::Passive));
    assert_eq!(found(SECOND_PAY, &ask(long.clone(), "b")), [3004]);
    // Its result comes after it was given up on.
    let late = ask(answer(long, "a", Status::Failed(None)), "b");
    assert_eq!(found("earlier.calls.exists(c, c.outcome == 'failed')", &late), [-3005]);
}

#[test]
fn findings_without_end_become_an_error() {
    let session = (0..5002).fold(Session::new(), |session, _| session.call(Request::Passive));
    let lines = found("true", &session);
    assert_eq!((lines.len(), lines.last()), (5001, Some(&-5003)));
}

#[test]
fn the_last_turn_is_judged_with_all_of_the_history() {
    let session = ask(ask(ask(Session::new(), "a"), "b").prompt("Again."), "c");
    assert_eq!(lines(&session.judge_under(&only(SECOND_PAY), Extent::LastTurn)), [6]);
}

#[test]
fn an_unaccepted_rule_of_the_same_name_masks_nothing_and_a_copy_adds_nothing() {
    let wasteful = "[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(9) + "true" + &")".repeat(9);
    let session = ask(ask(Session::new(), "a"), "b");
    for (theirs, expected) in [("false", vec![4]), (SECOND_PAY, vec![4]), (&wasteful, vec![-3, 4])]
    {
        let beside = Some(layer(theirs, Origin::UntrustedRepository));
        let policy = InForce { beside, ..only(SECOND_PAY) };
        assert_eq!(lines(&session.judge_under(&policy, Extent::Session)), expected);
    }
}
