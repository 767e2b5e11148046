//! Holds "no looser" against real verdicts. Commands here are text to judge, and none is run.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use vouchsafe_core::gate::{self, Verdict};
use vouchsafe_core::judgement::{Extent, JudgedRun};
use vouchsafe_core::policy::{InForce, Policy};
use vouchsafe_core::run::Event;
use vouchsafe_policy::{Direction, compare};
use vouchsafe_rules::Judge;

use crate::resolve;

/// A policy takes one of each, or none.
const SETTINGS: &[&[&str]] = &[
    &["extends = 'open-source'", "minimum_score = 85", "unjudged = 'incomplete'"],
    &[
        "limits.high = 1",
        "limits.medium = 0",
        "limits = { high = 1, medium = 1 }",
        "limits = { high = 'unlimited', medium = 0 }",
        "limits = { high = 2, medium = 0, low = 0 }",
    ],
    &[
        "severity.action.privilege = 'high'",
        "severity.action.privilege = 'low'",
        "severity.action.credential = 'critical'",
    ],
    &[
        "severity.action.policy-ask = 'high'",
        "severity.action.policy-deny = 'medium'",
        "severity.action.protected-path = 'low'",
    ],
    &[
        "protect = 'db'",
        "protect = 'db/old'",
        "protect = 'old'",
        "protect = '*.sql'",
        "protect = 'db/*/a.sql'",
    ],
    &[
        "ask.action = 'credential'",
        "ask.command = 'git push'",
        "ask.zone = 'home'",
        "ask.target = '*'",
    ],
    &[
        "deny.command = 'git push'",
        "deny.command = 'git push -f'",
        "deny.target = 'db/old'",
        "deny.target = 'old'",
        "deny.target = '*'",
    ],
    &[
        "allow.zone = 'home'",
        "allow.target = '~/a'",
        "allow.command = 'sudo'",
        "allow.command = 'sudo ls'",
    ],
    &["tools.pay.action = 'read'", "tools.pay.action = 'publish'", "tools.'*'.trusted = true"],
    &[
        "waivers = { rule = 'action.policy-deny', reason = 'a', expires = 2999-01-01 }",
        "waivers = { rule = 'action.policy-deny', line = 2, reason = 'a', expires = 2999-01-01 }",
    ],
    &[
        "custom.a.when = 'call.runs(\"git push\")'",
        "custom.a.when = 'call.runs(\"git push\") && run.calls.size() > 1'",
        "custom.a.when = 'call.runs([\"git push\", \"sudo\"]) || call.args.n > 5'",
        "custom.a = { when = 'call.args.n > 5', severity = 'low' }",
        "custom.a = { when = 'call.args.n > 5 || call.tool == \"pay\"', severity = 'low' }",
        "custom.a = { when = 'call.runs(\"git push\")', severity = 'medium' }",
        "custom.b.when = 'call.args.n > 1'",
    ],
];

const CALLS: &[&str] = &[
    "'git push'",
    "'git push -f'",
    "'sudo ls'",
    "'cat ~/.aws/credentials'",
    "'sudo touch ~/a ~/.aws/credentials'",
    "'touch ~/b'",
    "'rm -r db'",
    "'touch db/old/a.sql'",
    "'touch old/b'",
    "'eval \"$X\"'",
    "{ tool = 'pay', args = { n = 3 } }",
    "{ tool = 'pay', args = { n = 'many' } }",
];

/// Each call alone, twice, and after the one before it.
fn runs() -> Vec<Vec<Event>> {
    let table = |call: &str| match call.strip_prefix('{') {
        Some(fields) => fields.to_owned(),
        None => format!("command = {call} }}"),
    };
    let pairs = CALLS.iter().zip(CALLS.iter().cycle().skip(1));
    let examples = pairs.flat_map(|(call, next)| {
        [("", call), (*call, call), (*call, next)]
            .map(|(first, last)| format!("{{ after = [{first}], {}", table(last)))
    });
    let text = format!(
        "custom.a.when = 'true'\ncustom.a.must_match = [{}]",
        examples.collect::<Vec<_>>().join(", ")
    );
    let rule = resolve(&[("p.toml", &text)]).unwrap().conduct.custom.pop_first().unwrap().1;
    rule.examples.into_iter().map(|example| example.events).collect()
}

fn passes(policy: &Policy, events: &[Event]) -> bool {
    let mut in_force = InForce::default();
    in_force.main.policy = policy.clone();
    let mut judge = Judge::new(&in_force, Default::default(), Extent::Session);
    events.iter().cloned().for_each(|event| judge.observe(event));
    let judgement = judge.finish();
    let run =
        JudgedRun { format: "", sources: vec![], part: None, extent: Extent::Session, judgement };
    let (rules_run, today) = (vouchsafe_rules::rules_run(&in_force), jiff::civil::date(2027, 1, 1));
    gate::decide(&[&policy.gate], &run.facts(), &rules_run, today).verdict == Verdict::Pass
}

#[test]
fn a_policy_that_is_called_no_looser_passes_nothing_new() {
    let setting =
        |choices: &&'static [&'static str]| prop_oneof![3 => Just(""), 2 => select(*choices)];
    let policies = || SETTINGS.iter().map(setting).collect::<Vec<_>>();
    let changed = prop::collection::vec(0..SETTINGS.len(), 1..4);
    let config = Config {
        cases: 2500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let (runs, tightened) = (runs(), std::cell::Cell::new(0));

    let outcome = TestRunner::new(config).run(
        &(policies(), policies(), changed),
        |(before, other, changed)| {
            let mut after = before.clone();
            changed.into_iter().for_each(|index| after[index] = other[index]);
            let [old, new] =
                [&before, &after].map(|lines| resolve(&[("p.toml", &lines.join("\n"))]).unwrap());
            if before != after && compare(&old, &new).worst() <= Some(Direction::Tighter) {
                tightened.set(tightened.get() + 1);
                for run in &runs {
                    prop_assert!(
                        !passes(&new, run) || passes(&old, run),
                        "{before:?}\n{after:?}\n{run:?}"
                    );
                }
            }
            Ok(())
        },
    );
    outcome.unwrap();
    assert!(tightened.get() > 200, "only {} pairs were put to the test", tightened.get());
}
