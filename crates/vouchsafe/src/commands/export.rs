use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use vouchsafe_core::Quote;
use vouchsafe_core::judgement::Extent;
use vouchsafe_core::policy::InForce;
use vouchsafe_core::run::{Author, Body, Event, Gap, Place};
use vouchsafe_export::{Export, Format};
use vouchsafe_rules::Judge;
use vouchsafe_secrets::Detector;
use vouchsafe_trace::Run;

use crate::exit::Exit;
use crate::exports::{Destination, Studied, Survey, Transcript, rules_in};
use crate::output::{self, shown};
use crate::policies;
use crate::terms::Terms;
use crate::transcripts::{self, Input, Unreadable};

#[derive(clap::Args)]
pub struct Arguments {
    /// A transcript, a folder of them, or `-` for standard input
    path: PathBuf,
    /// What to write [default: `atif` if `--out` ends in `.json`, or else `run`]
    #[arg(long, value_enum)]
    format: Option<Form>,
    /// The file for one run, or a new folder for several [default: standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    #[command(flatten)]
    terms: Terms,
    #[command(flatten)]
    policy: policies::Choice,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    /// Vouchsafe's run format, in JSON Lines
    Run,
    /// The Agent Trajectory Interchange Format
    Atif,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let out = arguments.out.as_deref().filter(|out| *out != "-");
    let format = match (arguments.format, out.and_then(Path::extension)) {
        (Some(Form::Atif), _) => Format::Atif,
        (None, Some(ending)) if ending == "json" => Format::Atif,
        _ => Format::Run,
    };
    let policy = arguments.policy.in_force()?;
    let survey = Survey::of(&arguments.path, &policy, arguments.terms.detector(&policy)?)?;
    let destination = Destination::new(out, format, &survey)?;
    let mut lost = BTreeSet::new();
    for transcript in &survey.transcripts {
        lost.extend(export(transcript, &destination, &policy)?);
    }
    if !lost.is_empty() {
        let rules = Vec::from_iter(lost).join(", ");
        output::note(&format!(
            "redaction hid what findings rest on, so judge the original: {rules}"
        ));
    }
    survey.unreadable.iter().try_for_each(|file| stand_in_for(file, &destination))?;
    if let Some(out) = out {
        let runs = if survey.runs() == 1 { "run" } else { "runs" };
        output::note(&format!("exported {} {runs} to `{}`", survey.runs(), shown(out)));
    }
    Ok(if survey.unreadable.is_empty() { Exit::Pass } else { Exit::Incomplete })
}

/// Gives the rules of the findings that the original has and the export has not.
fn export(
    transcript: &Transcript,
    to: &Destination,
    policy: &InForce,
) -> anyhow::Result<Vec<String>> {
    let Transcript { path, runs } = transcript;
    let (mut studied, mut written, mut lost) = (runs.iter().zip(1..), Ok(()), Vec::new());
    transcripts::read(&Input::File(path.clone()), &mut |Run { format, name, mut events }| {
        let (Some((Studied { length, rules }, number)), Ok(())) = (studied.next(), &written) else {
            return;
        };
        let mut judge = Judge::new(policy, Detector::default(), Extent::Session);
        let witness = &mut |event: &Event| judge.observe(event.clone());
        let export =
            Export { origin: format, name: &name, length: *length, events: &mut events, witness };
        written = to.write(export, path, (runs.len() > 1).then_some(number));
        let mut surplus = BTreeMap::<String, i64>::new();
        rules.iter().for_each(|rule| *surplus.entry(rule.clone()).or_default() += 1);
        rules_in(&judge.finish())
            .into_iter()
            .for_each(|rule| *surplus.entry(rule).or_default() -= 1);
        // A closed pipe ends the export early.
        let is_whole = events.next().is_none();
        lost.extend(surplus.into_iter().filter(|(_, count)| is_whole && *count > 0).map(|it| it.0));
    })?;
    written.map(|()| lost)
}

/// Without this, the export of a folder could pass where the folder did not.
fn stand_in_for(file: &Unreadable, to: &Destination) -> anyhow::Result<()> {
    let path = Path::new(&file.path);
    let cause = Quote::line(&file.cause.to_string());
    output::note(&format!("`{}` is exported as a damaged run: {cause}", shown(path)));
    let cause = format!("the original could not be read: {cause}");
    let body = Body::Gap(Gap::Damaged { cause, could_hide_call: true });
    let event =
        Event { place: Place { source: 0, line: 1 }, time: None, author: Author::Harness, body };
    let events = &mut std::iter::once(event);
    to.write(
        Export { origin: "unknown", name: "", length: 1, events, witness: &mut |_| {} },
        path,
        None,
    )
}
