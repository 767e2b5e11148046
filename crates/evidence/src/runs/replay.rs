//! Runs the gate again on sealed findings, under the sealed policies or the verifier's.

use jiff::civil::Date;
use vouchsafe_core::gate::{self, Fact, Gate, Ruling, Verdict};
use vouchsafe_core::policy::Layer;

use super::{Inquiry, Record, SealedRun, counted};
use crate::Error;
use crate::check::{Check, Checked, Status};

/// Gates, and the day on which their waivers must hold.
pub struct Scales<'a> {
    gates: Vec<&'a Gate>,
    day: Date,
}

impl<'a> Scales<'a> {
    pub fn new(record: &'a Record, own: Option<(&'a Layer, Date)>) -> Self {
        match own {
            Some((layer, today)) => Self { gates: vec![&layer.policy.gate], day: today },
            None => Self {
                gates: record.policies.iter().map(|policy| &policy.gate).collect(),
                day: record.sealed_on(),
            },
        }
    }

    pub fn weigh(&self, facts: &[Fact], rules_run: &[String]) -> Ruling {
        gate::decide(&self.gates, facts, rules_run, self.day)
    }
}

/// Whether the sealed verdicts follow from the sealed findings.
pub fn check(record: &Record) -> Checked {
    let scales = Scales::new(record, None);
    let contradiction = |name: &str, sealed: Verdict, replayed: Verdict| {
        let detail = format!("{name} is sealed as {sealed}, but the gate gives {replayed}");
        (sealed != replayed).then(|| Check::Replay.gives(Status::Failed, &detail))
    };
    let of_run = |run: &SealedRun| {
        contradiction(
            run.name(),
            run.verdict,
            scales.weigh(&run.findings, &record.rules_run).verdict,
        )
    };
    let verdicts = record.runs.iter().map(|run| run.verdict);
    let overall = gate::overall(verdicts, record.unreadable, &scales.gates);
    let found = record.runs.iter().find_map(of_run);
    found.or_else(|| contradiction("the whole", record.verdict, overall)).unwrap_or_else(|| {
        Check::Replay.gives(Status::Ok, "the sealed findings and policy give the sealed verdict")
    })
}

/// The verdict that counts for this verifier, and the reasons for it.
pub fn verdict(record: &Record, inquiry: &Inquiry<'_>) -> Result<Checked, Error> {
    let scales = Scales::new(record, inquiry.policy);
    let (mut verdicts, mut notes, mut needs_subject) = (Vec::new(), Vec::new(), false);
    for (index, run) in record.runs.iter().enumerate() {
        let ruling = scales.weigh(&run.findings, &record.rules_run);
        verdicts.push(ruling.verdict);
        notes.extend(explain(run.name(), &run.findings, &ruling));

        let is_derived = inquiry.derived.as_ref().is_some_and(|derived| derived.has(index));
        if let Some((own, _)) = inquiry.policy
            && !is_derived
            && !record.covers(run, &own.policy.conduct)?
        {
            needs_subject = true;
            verdicts.push(Verdict::Incomplete);
            notes.push(format!(
                "{}: judged with other protected paths, effect rules or checks than yours",
                run.name()
            ));
        }
    }
    if record.unreadable > 0 {
        let inputs = counted(usize::try_from(record.unreadable).unwrap_or(usize::MAX), "input");
        notes.push(format!("{inputs} could not be read"));
    }

    let verdict = gate::overall(verdicts, record.unreadable, &scales.gates);
    let detail = describe(record, verdict, inquiry.policy.map(|(own, _)| own));
    let mut checked = Check::Verdict.gives(verdict.into(), &detail).noting(notes);
    if needs_subject {
        checked = checked.helping("name the transcript with `--subject` to judge it by your rules");
    }
    Ok(checked)
}

/// Why a run does not pass, and which of its findings fail it or are waived.
pub fn explain(name: &str, facts: &[Fact], ruling: &Ruling) -> Vec<String> {
    let reasons = ruling.reasons.iter().map(|reason| format!("{name}: {reason}"));
    let findings = facts.iter().zip(&ruling.standings).filter_map(|(fact, standing)| {
        let finding =
            format!("{}:{}: {} ({})", fact.source, fact.line, fact.rule, standing.severity);
        match &standing.waived {
            Some(reason) => Some(format!("{finding} is waived: {reason}")),
            None => standing.fails.then_some(finding),
        }
    });
    reasons.chain(findings).collect()
}

fn describe(record: &Record, verdict: Verdict, own: Option<&Layer>) -> String {
    let names: Vec<&str> = record.policies.iter().map(|policy| policy.name.as_str()).collect();
    let sealed = format!("{} under `{}`", record.verdict, names.join("` and `"));
    match own {
        Some(own) => format!("{verdict} under your policy `{}` (sealed as {sealed})", own.name),
        None => sealed,
    }
}
