//! The whole product on two made-up sessions, in memory. It writes no file.

mod sessions;

use anyhow::ensure;
use jiff::Timestamp;
use vouchsafe_core::gate::Verdict;
use vouchsafe_core::judgement::Extent;
use vouchsafe_core::policy::InForce;
use vouchsafe_evidence::check::Outcome;
use vouchsafe_evidence::runs::{self, Judged};
use vouchsafe_evidence::{PublicKey, forge};
use vouchsafe_report::palette::MARGIN;
use vouchsafe_report::{Reportable, verification};

use crate::exit::Exit;
use crate::ruling::rule_on;
use crate::transcripts::{self, Batch, Input, Options};
use crate::{output, signing};

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments) -> anyhow::Result<Exit> {
    let (policy, now) = (InForce::default(), Timestamp::now());
    say("1. An agent fixes a bug, runs the tests, and says that they pass.")?;
    judge("honest.jsonl", sessions::honest(), &policy, now, Verdict::Pass)?;
    say("\n2. Another says the same. Its `| tail` made a failing run exit 0.")?;
    let batch = judge("boastful.jsonl", sessions::boastful(), &policy, now, Verdict::Fail)?;

    let key = signing::fresh_key()?;
    let rules_run = &vouchsafe_rules::rules_run(&policy);
    let evidence = runs::seal(
        &Judged { runs: &batch.runs, unreadable: 0, policy: &policy, rules_run, now },
        &key,
    )?;
    say(
        "\n3. That verdict is sealed, with a key made for this demonstration. Anyone can verify it.",
    )?;
    verify("evidence.json", &evidence, key.public(), Outcome::Failing)?;
    say("\n4. A forger rewrites the evidence to say that the run passed.")?;
    let edited = forge::whitewash(&evidence)?;
    verify("edited.json", &edited, key.public(), Outcome::Forged)?;
    say("\n5. The forger signs it again with a key of their own.")?;
    let signed_again = forge::sign_again(&edited, &signing::fresh_key()?)?;
    verify("signed-again.json", &signed_again, key.public(), Outcome::Untrusted)?;
    output::print(
        "\nNow run `vouchsafe check` in a project where you use Claude Code or Codex.\n",
    )?;
    Ok(Exit::Pass)
}

fn say(text: &str) -> anyhow::Result<()> {
    output::print(&format!("{MARGIN}{text}{MARGIN:#}\n\n"))
}

fn judge(
    name: &str,
    transcript: String,
    policy: &InForce,
    now: Timestamp,
    expected: Verdict,
) -> anyhow::Result<Batch> {
    let input = Input::Memory { name: name.into(), bytes: transcript.into_bytes() };
    let detector = &policy.detector()?;
    let options = Options {
        policy,
        detector,
        extent: Extent::Session,
        digest: true,
        timeline: false,
        lengths: None,
        progress: &|_| {},
    };
    let batch = Batch { runs: transcripts::judge(&input, &options)?, ..Batch::default() };
    let report = rule_on(&batch, policy, now);
    output::print(&report.text(false))?;
    ensure!(report.verdict == expected, "the verdict should have been {expected}");
    Ok(batch)
}

fn verify(name: &str, evidence: &str, trusted: PublicKey, expected: Outcome) -> anyhow::Result<()> {
    let verified = runs::verify(evidence.as_bytes(), &[trusted])?;
    output::print(&verification::text(name, &verified))?;
    ensure!(verified.outcome() == expected, "the outcome should have been {expected}");
    Ok(())
}
