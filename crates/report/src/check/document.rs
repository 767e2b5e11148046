//! Judged runs as a document.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use vouchsafe_core::gate::{Standing, Verdict, Waiver};
use vouchsafe_core::judgement::{self, Counts, Extent, JudgedRun};
use vouchsafe_core::run::Place;
use vouchsafe_core::{Quote, finding};

use super::{Report, Ruled, part_of};
use crate::document::{Citation, Claim, Document, Figure, Finding, Gap, Spot, Subject, Tone};
use crate::wording::{self, count};

/// By the start of a format's name. Any other format stands for itself.
const AGENTS: &[(&str, &str)] = &[
    ("agentdojo", "AgentDojo"),
    ("anthropic-messages", "Anthropic Messages"),
    ("atif", "ATIF"),
    ("autogen", "AutoGen"),
    ("claude-code", "Claude Code"),
    ("codex", "Codex"),
    ("crewai", "CrewAI"),
    ("gemini", "Gemini CLI"),
    ("inspect", "Inspect"),
    ("langgraph", "LangGraph"),
    ("mini-swe-agent", "mini-SWE-agent"),
    ("openai-agents", "OpenAI Agents"),
    ("openai-chat", "OpenAI Chat"),
    ("openhands", "OpenHands"),
    ("otel", "OpenTelemetry"),
    ("swe-agent", "SWE-agent"),
];

pub fn document<'a>(report: &'a Report) -> Document<'a> {
    let subjects: Vec<Subject> = report.runs.iter().map(subject).collect();
    let summary = wording::summary(&report.tally(), report.policy);
    let mut document = Document::new("check", title(&subjects), report.verdict, summary);
    if subjects.len() > 1 {
        document.figures = totals(report);
    }
    let unreadable = report.unreadable.iter();
    document
        .gaps
        .extend(unreadable.map(|(path, cause)| Gap::blocking(Some(path.clone()), cause.as_str())));
    if report.skipped > 0 {
        let files = count(report.skipped, "other file");
        document.gaps.push(Gap::minor(None, format!("{files} with no run in a known format")));
    }
    Document { subjects, ..document }
}

/// The one file, or the folder that holds them all.
fn title(subjects: &[Subject]) -> Quote {
    let mut paths = subjects.iter().map(|subject| Path::new(subject.name.as_str()));
    let first = paths.next().unwrap_or(Path::new(""));
    let shared = paths.fold(first, |shared, path| {
        shared.ancestors().find(|folder| path.starts_with(folder)).unwrap_or(Path::new(""))
    });
    match shared.to_string_lossy().as_ref() {
        "" | "." | "/" => {
            let tops =
                subjects.iter().filter_map(|it| it.name.as_str().split_inclusive('/').next());
            let tops: BTreeSet<String> = tops.map(String::from).collect();
            Quote::line(&wording::first_few(tops.into_iter(), 3).join(", "))
        }
        shared => Quote::line(shared),
    }
}

fn totals(report: &Report) -> Vec<Figure> {
    let judgements = || report.runs.iter().map(|ruled| &ruled.run.judgement);
    let claims = || judgements().flat_map(|judgement| &judgement.claims);
    let verdicts = Verdict::ALL.iter().map(|&verdict| {
        Figure::new(report.runs_with(verdict), verdict.name()).toned(verdict.into())
    });
    let calls: u64 = judgements().map(|judgement| judgement.counts.tool_calls).sum();
    let untrue = claims().filter(|claim| claim.status.is_false()).count();
    let mut figures = vec![Figure::counting(report.runs.len(), "run")];
    figures.extend(verdicts);
    figures.extend([
        Figure::counting(calls, "call"),
        Figure::counting(claims().count(), "claim"),
        Figure::counting(untrue, "unbacked claim").toned(Tone::Bad),
    ]);
    figures
}

fn subject<'a>(ruled: &'a Ruled) -> Subject<'a> {
    let (run, citer) = (ruled.run, Citer::new(ruled.run));
    let judgement = &run.judgement;
    let findings = ruled.findings();
    Subject {
        verdict: Some(ruled.ruling.verdict),
        score: Some(ruled.ruling.score),
        reasons: wording::reasons(&ruled.ruling),
        findings: findings.map(|(it, standing, old)| citer.finding(it, standing, old)).collect(),
        claims: judgement.claims.iter().map(|claim| citer.claim(claim)).collect(),
        changed_files: &judgement.changed_files,
        timeline: judgement.timeline.as_ref(),
        ..outline(ruled.name(), ruled.part(), run.format, run.extent, judgement.counts)
    }
}

/// What is known of a run even from its evidence.
pub fn outline(
    name: Quote,
    part: Option<String>,
    format: &str,
    extent: Extent,
    counts: Counts,
) -> Subject<'static> {
    let known = AGENTS.iter().find(|(start, _)| format.starts_with(start));
    let agent = known.map_or_else(|| Quote::new(format).to_string(), |(_, agent)| (*agent).into());
    let numbers = [(counts.turns, "turn"), (counts.tool_calls, "call")];
    let numbers = numbers.into_iter().chain(super::deeds(counts));
    let figures = numbers.map(|(number, noun)| Figure::counting(number, noun)).collect();
    let mut subject = Subject { name, part, agent: Some(agent), figures, ..Subject::default() };

    let unknown = (counts.unknown_records > 0)
        .then(|| format!("{} of an unknown type", count(counts.unknown_records, "record")));
    let earlier = (extent == Extent::LastTurn).then(|| "the turns before the last".to_owned());
    let path = Quote::line(&subject.full_name());
    let gaps = unknown.into_iter().chain(earlier);
    subject.gaps = gaps.map(|why| Gap::minor(Some(path.clone()), why)).collect();
    subject
}

/// Turns a run's places into citations.
pub struct Citer<'a> {
    run: &'a JudgedRun,
    paths: Vec<Quote>,
    part: Option<String>,
    /// The timeline's entries on each line. Some formats put a whole run on one.
    entries: BTreeMap<Place, Vec<usize>>,
}

impl<'a> Citer<'a> {
    pub fn new(run: &'a JudgedRun) -> Self {
        let mut entries = BTreeMap::<Place, Vec<usize>>::new();
        let all = run.judgement.timeline.iter().flat_map(|timeline| &timeline.entries);
        for (index, entry) in all.enumerate() {
            entry.places().for_each(|place| entries.entry(place).or_default().push(index));
        }
        let paths = run.sources.iter().map(|source| Quote::line(&source.path)).collect();
        Self { run, paths, part: part_of(run), entries }
    }

    pub fn finding(
        &self,
        found: &'a finding::Finding,
        standing: &Standing,
        expired: Option<&'a Waiver>,
    ) -> Finding<'a> {
        let at = self.cite(found.place, "", &found.excerpt);
        Finding {
            related: self.cite_all(&found.related),
            blind_spot: found.rule.blind_spot(),
            expired,
            ..Finding::new(found.definition(), standing, found.message.clone(), at)
        }
    }

    pub fn claim(&self, claim: &judgement::Claim) -> Claim {
        let judgement::Claim { kind, status, place, text, evidence } = claim;
        let (at, evidence) = (self.cite(*place, "", text), self.cite_all(evidence));
        Claim { kind: *kind, status: *status, at, evidence }
    }

    fn cite_all(&self, citations: &[finding::Citation]) -> Vec<Citation> {
        citations.iter().map(|it| self.cite(it.place, it.label, &it.excerpt)).collect()
    }

    fn cite(&self, place: Place, label: &'static str, excerpt: &Quote) -> Citation {
        let path = self.paths.get(place.source).cloned().unwrap_or_default();
        let spot = Spot { within: self.part.clone(), ..Spot::new(path, place.line) };
        Citation { spot, label, excerpt: excerpt.clone(), entry: self.entry(place, excerpt) }
    }

    /// Of several entries on a line, the one with these words. A guess would blame the wrong one.
    fn entry(&self, place: Place, excerpt: &Quote) -> Option<usize> {
        let (timeline, here) = (self.run.judgement.timeline.as_ref()?, self.entries.get(&place)?);
        let words = excerpt.as_str().trim_matches('…');
        let has_words = |index: &usize| {
            timeline.entries.get(*index).is_some_and(|it| it.text.as_str().contains(words))
        };
        let first = here.first().copied().filter(|_| here.first() == here.last());
        first.or_else(|| here.iter().copied().filter(|_| !words.is_empty()).find(has_words))
    }
}
