//! A record's runs as subjects.

use std::collections::{BTreeMap, VecDeque};

use jiff::civil::Date;
use vouchsafe_core::Quote;
use vouchsafe_core::gate::{self, Fact, Gate, Standing};
use vouchsafe_core::judgement::JudgedRun;
use vouchsafe_core::rule::{Definition, Rule};
use vouchsafe_evidence::runs::{Record, SealedClaim, SealedRun};

use crate::check::document::{Citer, outline};
use crate::document::{Citation, Claim, Finding, Gap, Spot, Subject};
use crate::wording::{self, count};

/// The sealed runs, as `gates` weigh them on `day`.
pub fn subjects<'a>(
    record: &'a Record,
    gates: &[&Gate],
    day: Date,
    judged: &'a [(usize, JudgedRun)],
) -> Vec<Subject<'a>> {
    let judged: BTreeMap<usize, &JudgedRun> = judged.iter().map(|(at, run)| (*at, run)).collect();
    let subject = |(index, run): (usize, &'a SealedRun)| {
        let part = run.part.map(|number| format!("run {number}"));
        let ruling = gate::decide(gates, &run.findings, &record.rules_run, day);
        let name = Quote::line(run.name());
        let weighed = run.findings.iter().zip(&ruling.standings);
        let mut subject = Subject {
            verdict: Some(ruling.verdict),
            score: Some(ruling.score),
            reasons: wording::reasons(&ruling),
            findings: weighed.map(|(fact, standing)| finding(fact, standing, &part)).collect(),
            claims: run.claims.iter().map(|sealed| claim(sealed, &name)).collect(),
            ..outline(name, part, &run.format, run.extent, run.counts)
        };
        if let Some(again) = judged.get(&index) {
            lend_words(&mut subject, &ruling.standings, again);
        }
        subject
    };
    record.runs.iter().enumerate().map(subject).collect()
}

pub fn gaps(record: &Record) -> Vec<Gap> {
    let why = format!("{} could not be read when it was sealed", count(record.unreadable, "input"));
    Vec::from_iter((record.unreadable > 0).then(|| Gap::blocking(None, why)))
}

fn finding<'a>(fact: &'a Fact, standing: &Standing, part: &Option<String>) -> Finding<'a> {
    let rule = Rule::from_id(&fact.rule).map(|rule| *rule.definition()).unwrap_or_else(|| {
        let is_fit_to_show = Quote::new(&fact.rule).as_str() == fact.rule && !fact.rule.is_empty();
        Definition {
            id: if is_fit_to_show { &fact.rule } else { "unknown" },
            severity: fact.severity,
            axis: fact.axis,
            summary: "A rule of the sealed policy, or of another version, found something.",
            help: "ask the signer what this rule looks for",
            owasp: None,
            atlas: None,
        }
    });
    let spot = Spot { within: part.clone(), ..Spot::new(Quote::line(&fact.source), fact.line) };
    let at = Citation::new(spot, Quote::default());
    let finding = Finding::new(rule, standing, Quote::line(rule.summary), at);
    Finding { blind_spot: fact.blind_spot, ..finding }
}

fn claim(&SealedClaim { kind, status, line }: &SealedClaim, name: &Quote) -> Claim {
    let at = Citation::new(Spot::new(name.clone(), line), Quote::default());
    Claim { kind, status, at, evidence: Vec::new() }
}

/// Rules improve, so only what was both sealed and found again gets its words.
fn lend_words<'a>(subject: &mut Subject<'a>, standings: &[Standing], again: &'a JudgedRun) {
    let (citer, judgement) = (Citer::new(again), &again.judgement);
    let mut findings = grouped(&judgement.findings, |it| (it.definition().id, it.place.line));
    for (sealed, standing) in subject.findings.iter_mut().zip(standings) {
        let same = findings.get_mut(&(sealed.rule.id, sealed.at.spot.line));
        if let Some(found) = same.and_then(VecDeque::pop_front) {
            *sealed = citer.finding(found, standing, None);
        }
    }
    let mut claims = grouped(&judgement.claims, |it| (it.kind, it.status, it.place.line));
    for sealed in &mut subject.claims {
        let same = claims.get_mut(&(sealed.kind, sealed.status, sealed.at.spot.line));
        if let Some(claim) = same.and_then(VecDeque::pop_front) {
            *sealed = citer.claim(claim);
        }
    }
    if let Some(main) = again.sources.first() {
        subject.name = Quote::line(&main.path);
    }
    subject.changed_files = &judgement.changed_files;
    subject.timeline = judgement.timeline.as_ref();
}

fn grouped<'a, T, K: Ord>(all: &'a [T], key: impl Fn(&'a T) -> K) -> BTreeMap<K, VecDeque<&'a T>> {
    let mut groups = BTreeMap::<K, VecDeque<&T>>::new();
    all.iter().for_each(|item| groups.entry(key(item)).or_default().push_back(item));
    groups
}
