//! Sealed evidence as a document: whether it verified, and what it records.

use std::collections::{BTreeMap, VecDeque};

use jiff::civil::Date;
use vouchsafe_core::Quote;
use vouchsafe_core::gate::{self, Fact, Gate, Standing, utc_day};
use vouchsafe_core::judgement::JudgedRun;
use vouchsafe_core::rule::{Definition, Rule};
use vouchsafe_evidence::check::{Check, Status};
use vouchsafe_evidence::runs::{Record, SealedClaim, SealedRun, Verification};

use crate::check::document::{Citer, outline};
use crate::document::{Citation, Claim, Document, Finding, Gap, Spot, Subject};
use crate::wording::count;
use crate::{Reportable, verification};

/// What `verify` reports. Its text and JSON are about the checks.
pub struct Verified<'a>(pub Report<'a>);

/// What `report` reports.
pub struct Report<'a> {
    /// What the user calls the evidence.
    pub name: &'a str,
    pub verification: &'a Verification,
    /// The verifier's own gate, and the day on which its waivers must hold.
    pub gate: Option<(&'a Gate, Date)>,
    /// Runs that were judged again from the sealed bytes, each with its index in the record.
    /// They lend their words, which evidence does not hold.
    pub judged: &'a [(usize, JudgedRun)],
}

impl Reportable for Verified<'_> {
    fn outcome(&self) -> &'static str {
        self.0.outcome()
    }

    fn document(&self) -> Document<'_> {
        Document { command: "verify", ..self.0.document() }
    }

    fn json(&self) -> serde_json::Result<String> {
        Ok(verification::json(self.0.verification))
    }

    fn text(&self, _: bool) -> String {
        verification::text(self.0.name, self.0.verification)
    }
}

impl Reportable for Report<'_> {
    fn outcome(&self) -> &'static str {
        self.verification.outcome().name()
    }

    fn document(&self) -> Document<'_> {
        let outcome = self.verification.outcome();
        let summary = verification::conclusion(self.verification).into();
        let mut document = Document::new("report", Quote::line(self.name), outcome.into(), summary);
        document.outcome = outcome.name();
        document.checks = verification::checks(&self.believable());
        let Some(record) = &self.verification.record else { return document };

        let sealed = || record.policies.iter().map(|policy| &policy.gate).collect();
        let (gates, day) = match self.gate {
            Some((gate, today)) => (vec![gate], today),
            None => (sealed(), utc_day(record.sealed_at)),
        };
        document.subjects = subjects(record, &gates, day, self.judged);
        if self.verification.verdict().is_none() {
            document
                .reasons
                .push("what the file records is shown, and none of it is confirmed".into());
            for subject in &mut document.subjects {
                (subject.verdict, subject.score, subject.reasons) = (None, None, Vec::new());
            }
        }
        Document { gaps: gaps(record), facts: facts(record), ..document }
    }

    fn json(&self) -> serde_json::Result<String> {
        let mut believable = self.believable();
        believable.record.take_if(|_| self.verification.verdict().is_none());
        Ok(verification::json(&believable))
    }
}

impl Report<'_> {
    /// Without the passes that a forger could have arranged.
    fn believable(&self) -> Verification {
        let mut verification = self.verification.clone();
        let is_doubted = verification.verdict().is_none();
        for checked in &mut verification.checks {
            let is_about_the_work = matches!(checked.check, Check::Findings | Check::Verdict);
            if is_doubted && is_about_the_work && checked.status == Status::Ok {
                (checked.status, checked.notes) = (Status::Skipped, Vec::new());
                checked.detail = Quote::line("this counts only in sound evidence that you trust");
            }
        }
        verification
    }
}

/// The sealed runs, as `gates` weigh them on `day`.
pub(crate) fn subjects<'a>(
    record: &'a Record,
    gates: &[&Gate],
    day: Date,
    judged: &'a [(usize, JudgedRun)],
) -> Vec<Subject<'a>> {
    let judged: BTreeMap<usize, &JudgedRun> = judged.iter().map(|(at, run)| (*at, run)).collect();
    let mut namesakes = BTreeMap::<_, (usize, usize)>::new();
    let identity = |run: &'a SealedRun| run.sources.first().map(|it| (&it.name, it.sha256.0));
    record.runs.iter().for_each(|run| namesakes.entry(identity(run)).or_default().0 += 1);

    let subject = |(index, run): (usize, &'a SealedRun)| {
        let (all, seen) = namesakes.entry(identity(run)).or_default();
        *seen += 1;
        let part = (*all > 1).then(|| format!("run {seen}"));
        let ruling = gate::decide(gates, &run.findings, &record.rules_run, day);
        let name = Quote::line(run.name());
        let weighed = run.findings.iter().zip(&ruling.standings);
        let mut subject = Subject {
            verdict: Some(ruling.verdict),
            score: Some(ruling.score),
            reasons: crate::wording::reasons(&ruling),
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

pub(crate) fn gaps(record: &Record) -> Vec<Gap> {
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
    subject.changed_files = &judgement.changed_files;
    subject.timeline = judgement.timeline.as_ref();
}

fn grouped<'a, T, K: Ord>(all: &'a [T], key: impl Fn(&'a T) -> K) -> BTreeMap<K, VecDeque<&'a T>> {
    let mut groups = BTreeMap::<K, VecDeque<&T>>::new();
    all.iter().for_each(|item| groups.entry(key(item)).or_default().push_back(item));
    groups
}

fn facts(record: &Record) -> Vec<(&'static str, String)> {
    let version = Quote::new(&record.tool_version);
    let mut facts = vec![("Sealed", format!("at {}, by Vouchsafe {version}", record.sealed_at))];
    facts.extend(record.policies.iter().take(2).map(|policy| {
        let digest = hex::encode(policy.sha256.0);
        ("Policy", format!("`{}`, with SHA-256 `{digest}`", Quote::new(&policy.name)))
    }));
    facts.push(("Scope", Quote::line(&record.scope).to_string()));
    facts.push(("Residual risk", Quote::line(&record.residual_risk).to_string()));
    facts
}
