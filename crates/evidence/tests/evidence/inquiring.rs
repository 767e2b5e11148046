//! Sound evidence, under the verifier's own policy and beside the transcript.

use vouchsafe_core::effect::Decision;
use vouchsafe_core::finding::Severity;
use vouchsafe_core::policy::EffectRule;
use vouchsafe_evidence::check::Outcome::{self, Failing, Incomplete, Verified};
use vouchsafe_evidence::runs::{Comparison, Derived, Inquiry, Opened, SubjectFile};

use crate::*;

fn conclude(evidence: &str, inquiry: &Inquiry<'_>) -> Outcome {
    Opened::new(evidence.as_bytes(), &[key().public()])
        .unwrap()
        .conclude(inquiry)
        .unwrap()
        .outcome()
}

/// On the day after sealing.
fn under(own: &Layer, evidence: &str) -> Outcome {
    conclude(evidence, &Inquiry { policy: Some((own, date(2027, 1, 4))), ..Inquiry::default() })
}

/// With a renamed copy of the transcript, in which `policy` now finds `rules`.
fn derived(evidence: &str, own: Option<&Layer>, policy: &InForce, rules: &[Rule]) -> Outcome {
    let mut again = run(rules);
    again.sources[0].path = "copy.jsonl".into();
    let inquiry = Inquiry {
        policy: own.map(|own| (own, date(2027, 1, 4))),
        subjects: &[SubjectFile { name: "copy.jsonl".into(), comparison: Comparison::Same }],
        derived: Some(Derived {
            policy,
            rules_run: &rules_run(),
            runs: &[(0, again)],
            problems: &[],
        }),
    };
    conclude(evidence, &inquiry)
}

fn ruling_on_sudo(decision: Decision) -> Layer {
    let (actions, zones, targets, command) = (vec![], vec![], vec![], Some("sudo".into()));
    let rule = EffectRule { decision, actions, zones, targets, command, reason: None };
    layer(|policy| policy.conduct.effects.push(rule))
}

#[test]
fn the_verifiers_gate_decides_in_both_directions() {
    let warned = seal(&[run(&[Rule::Privilege])], &InForce::default());
    assert_eq!(under(&layer(|_| {}), &warned), Verified);
    assert_eq!(under(&layer(|policy| policy.gate.minimum_score = 95), &warned), Failing);

    let failed = seal(&[run(&[Rule::Stale])], &InForce::default());
    assert_eq!(under(&layer(|policy| policy.gate.limits.clear()), &failed), Verified);
}

#[test]
fn a_waiver_is_judged_when_it_was_sealed_but_the_verifiers_today() {
    let waiving = layer(|policy| policy.gate.waivers.push(waiver(Rule::Stale)));
    let evidence = seal(&[run(&[Rule::Stale])], &alone(waiving.clone()));
    assert_eq!(verify(&evidence).outcome(), Verified);
    assert_eq!(under(&waiving, &evidence), Failing);
    assert_eq!(derived(&evidence, None, &InForce::default(), &[Rule::Stale]), Verified);
}

#[test]
fn a_required_rule_that_never_ran_is_incomplete() {
    let evidence = seal(&[run(&[])], &InForce::default());
    let requiring = |rule: Rule| layer(|policy| policy.gate.require = [rule.id().into()].into());
    assert_eq!(under(&requiring(Rule::Stale), &evidence), Verified);
    assert_eq!(under(&requiring(Rule::Exfiltration), &evidence), Incomplete);
}

#[test]
fn conduct_that_was_not_applied_needs_the_transcript() {
    let denying = ruling_on_sudo(Decision::Deny);
    let evidence = seal(&[run(&[])], &InForce::default());
    assert_eq!(under(&denying, &evidence), Incomplete);
    assert_eq!(under(&denying, &seal(&[run(&[])], &alone(denying.clone()))), Verified);

    let policy = alone(denying.clone());
    assert_eq!(derived(&evidence, Some(&denying), &policy, &[]), Verified);
    assert_eq!(derived(&evidence, Some(&denying), &policy, &[Rule::Denied]), Failing);
}

#[test]
fn sealed_conduct_stands_for_the_defaults_only_if_it_hid_nothing() {
    let own =
        layer(|policy| policy.gate.severity = [("action.privilege".into(), Severity::High)].into());
    let outcome = |rules, policy: InForce| under(&own, &seal(&[run(rules)], &policy));
    let beside =
        |decision| InForce { beside: Some(ruling_on_sudo(decision)), ..InForce::default() };

    assert_eq!(outcome(&[], alone(ruling_on_sudo(Decision::Allow))), Incomplete);
    assert_eq!(outcome(&[], beside(Decision::Allow)), Verified);
    assert_eq!(outcome(&[], alone(ruling_on_sudo(Decision::Ask))), Verified);
    // This finding took the place of `action.privilege`, which the verifier would fail.
    assert_eq!(outcome(&[Rule::Flagged], alone(ruling_on_sudo(Decision::Ask))), Incomplete);
    assert_eq!(outcome(&[Rule::Flagged], beside(Decision::Ask)), Incomplete);
}

#[test]
fn derived_findings_count_only_if_the_verdict_is_worse() {
    let policy = InForce::default();
    let passed = seal(&[run(&[])], &policy);
    assert_eq!(derived(&passed, None, &policy, &[Rule::Privilege]), Verified);
    assert_eq!(derived(&passed, None, &policy, &[Rule::Damaged]), Incomplete);
    assert_eq!(derived(&passed, None, &policy, &[Rule::Stale]), Failing);
    assert_eq!(derived(&seal(&[run(&[Rule::Stale])], &policy), None, &policy, &[]), Failing);
}

#[test]
fn a_worse_verdict_without_the_sealed_conduct_is_only_a_doubt() {
    let allowing = alone(ruling_on_sudo(Decision::Allow));
    let evidence = seal(&[run(&[])], &allowing);
    assert_eq!(derived(&evidence, None, &InForce::default(), &[Rule::Stale]), Incomplete);
    assert_eq!(derived(&evidence, None, &allowing, &[Rule::Stale]), Failing);
}
