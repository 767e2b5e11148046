//! A comparison as a document.

use vouchsafe_core::Quote;
use vouchsafe_core::gate::Verdict;
use vouchsafe_core::timeline::Touch;

use super::Comparison;
use super::effects::NewEffect;
use crate::document::{Cell, Change, Document, Figure, Subject, Table, Tone};
use crate::wording;

pub fn document<'a>(comparison: &'a Comparison) -> Document<'a> {
    let Comparison { verdict, base, candidate, effects, .. } = comparison;
    let title = Quote::line(&format!("{} → {}", base.name, candidate.name));
    let words = match (verdict, candidate.verdict) {
        (Verdict::Fail, _) => "the candidate is worse than the baseline",
        (Verdict::Incomplete, _) => "the candidate may be worse than the baseline",
        (Verdict::Pass, Verdict::Fail) => "the candidate still fails, but is no worse",
        (Verdict::Pass, _) => "the candidate is no worse than the baseline",
    };
    let summary = wording::summary(&[words.into()], comparison.policy);
    let findings = comparison.findings.clone();
    let subject =
        Subject { name: title.clone(), verdict: Some(*verdict), findings, ..Subject::default() };
    let table = effects.as_ref().filter(|effects| !effects.is_empty()).map(|effects| Table {
        name: "New effects",
        title: "Effects that the baseline never had",
        columns: &["Action", "Target", "Where", "Tool", "First seen"],
        rows: effects.iter().map(|effect| row(effect, &candidate.name)).collect(),
    });
    Document {
        reasons: comparison.reasons.clone(),
        figures: figures(comparison),
        subjects: vec![subject],
        tables: Vec::from_iter(table),
        gaps: comparison.gaps.clone(),
        ..Document::new("diff", title, *verdict, summary)
    }
}

fn figures(comparison: &Comparison) -> Vec<Figure> {
    let Comparison { base, candidate, effects, .. } = comparison;
    let change = |old: &dyn ToString, new: &dyn ToString, label| {
        Figure::new(format!("{} → {}", old.to_string(), new.to_string()), label)
    };
    let trend = match candidate.score().cmp(&base.score()) {
        std::cmp::Ordering::Less => Tone::Bad,
        std::cmp::Ordering::Equal => Tone::Plain,
        std::cmp::Ordering::Greater => Tone::Good,
    };
    let is_many = base.runs.len().max(candidate.runs.len()) > 1;
    let score = if is_many { "mean score" } else { "score" };
    let mut figures = vec![
        change(&base.verdict, &candidate.verdict, "verdict").toned(candidate.verdict.into()),
        change(&base.score(), &candidate.score(), score).toned(trend),
    ];
    figures.extend(is_many.then(|| change(&base.runs.len(), &candidate.runs.len(), "runs")));
    let count = |change, noun| Figure::counting(comparison.with(change).count(), noun);
    figures.extend([
        count(Change::New, "new finding").toned(Tone::Bad),
        count(Change::Fixed, "fixed finding").toned(Tone::Good),
        count(Change::Unchanged, "unchanged finding"),
    ]);
    figures.extend(effects.as_ref().map(|effects| Figure::counting(effects.len(), "new effect")));
    figures
}

fn row(NewEffect { touch, tool, run, part, line }: &NewEffect, candidate: &Quote) -> Vec<Cell> {
    let Touch { decision, action, zone, target } = touch;
    // The title already names the candidate.
    let inside = run.as_str().strip_prefix(candidate.as_str()).unwrap_or(run.as_str());
    let mut place = match (inside.trim_start_matches('/'), line) {
        ("", Some(line)) => format!("line {line}"),
        ("", None) => "a subagent".into(),
        (file, Some(line)) => format!("{file}:{line}"),
        (file, None) => format!("a subagent of {file}"),
    };
    place.extend(part.iter().map(|part| format!(", {part}")));
    vec![
        Cell::Tag(action.name(), (*decision).into()),
        Cell::Code(target.to_string()),
        Cell::Words(zone.name().into()),
        Cell::Code(tool.to_string()),
        Cell::Code(place),
    ]
}
