//! The predicate, version 1. Its fields are an allow-list: each must be safe to publish.
//!
//! Old evidence must verify forever, so a change to the stored form needs a new version beside it.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use vouchsafe_core::gate::{self, Fact, Gate, Verdict, utc_day};
use vouchsafe_core::judgement::{ClaimKind, ClaimStatus, Counts, Extent, JudgedRun, Source};
use vouchsafe_core::policy::{Layer, Origin};
use vouchsafe_core::{Quote, named};

use super::{Judged, conduct};
use crate::{Digest, Error, Predicate, Subject};

const SCOPE: &str = "The rules listed were run over the stated bytes of each transcript, and the \
    gates listed weighed their findings.";
const RESIDUAL_RISK: &str = "The signer did not witness the runs. A transcript can be edited \
    before it is judged, the rules can miss what they do not recognise, and the time is the \
    signer's own clock. A pass does not show that the work is correct.";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    pub tool_version: String,
    pub sealed_at: Timestamp,
    pub verdict: Verdict,
    pub runs: Vec<SealedRun>,
    /// How many inputs could not be read at all.
    pub unreadable: u64,
    /// The main policy, then any that stood beside it.
    pub policies: Vec<SealedPolicy>,
    pub rules_run: Vec<String>,
    pub scope: String,
    pub residual_risk: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SealedRun {
    pub format: String,
    pub level: Level,
    pub confinement: Confinement,
    pub extent: Extent,
    /// The main transcript, then its subagents' files.
    pub sources: Vec<SealedSource>,
    /// Which run of its file it is, from 1, if the file holds several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<u64>,
    pub counts: Counts,
    pub claims: Vec<SealedClaim>,
    /// Before any waiver.
    pub findings: Vec<Fact>,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SealedSource {
    /// Without its folder.
    pub name: String,
    pub length: u64,
    /// Of the first `length` bytes, as stored.
    pub sha256: Digest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SealedClaim {
    pub kind: ClaimKind,
    pub status: ClaimStatus,
    pub line: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SealedPolicy {
    /// A pack's name, or a file's without its folder.
    pub name: String,
    pub origin: Origin,
    /// Of the whole resolved policy.
    pub sha256: Digest,
    /// Of its paths, effect rules and checks, which are not published.
    pub conduct_sha256: Digest,
    /// Whether those can take away a finding that the defaults give.
    pub conduct_loosens: bool,
    pub gate: Gate,
}

named! {
    /// How the signer came to know of a run.
    Level {
        /// From a record that someone else wrote.
        Imported = "imported",
    }
}

named! {
    /// What the signer knows to have confined the agent.
    Confinement {
        Unknown = "unknown",
    }
}

impl Predicate for Record {
    const TYPE: &str = "urn:vouchsafe:runs:v1";

    fn subjects(&self) -> Vec<Subject> {
        self.sources().map(|source| Subject::new(&source.name, source.sha256)).collect()
    }
}

impl Record {
    pub(super) fn new(judged: &Judged<'_>) -> Result<Self, Error> {
        if judged.runs.is_empty() {
            return Err(Error::NoRuns);
        }
        let runs: Vec<SealedRun> =
            judged.runs.iter().map(|run| SealedRun::new(run, judged)).collect::<Result<_, _>>()?;
        let verdicts = runs.iter().map(|run| run.verdict);
        Ok(Self {
            tool_version: env!("CARGO_PKG_VERSION").into(),
            sealed_at: whole_seconds(judged.now),
            verdict: gate::overall(verdicts, judged.unreadable, &judged.policy.gates()),
            runs,
            unreadable: judged.unreadable,
            policies: judged.policy.layers().map(SealedPolicy::new).collect::<Result<_, _>>()?,
            rules_run: judged.rules_run.to_vec(),
            scope: SCOPE.into(),
            residual_risk: RESIDUAL_RISK.into(),
        })
    }

    /// Each file once, however many runs it holds.
    pub fn sources(&self) -> impl Iterator<Item = &SealedSource> {
        self.runs
            .iter()
            .filter(|run| run.part.is_none_or(|part| part == 1))
            .flat_map(|run| &run.sources)
    }

    /// The lowest of its runs'.
    pub fn level(&self) -> Option<Level> {
        self.runs.iter().map(|run| run.level).min()
    }

    pub(super) fn sealed_on(&self) -> Date {
        utc_day(self.sealed_at)
    }
}

impl SealedRun {
    fn new(run: &JudgedRun, judged: &Judged<'_>) -> Result<Self, Error> {
        let findings = run.facts();
        let ruling =
            gate::decide(&judged.policy.gates(), &findings, judged.rules_run, utc_day(judged.now));
        let claims = run.judgement.claims.iter().map(|claim| SealedClaim {
            kind: claim.kind,
            status: claim.status,
            line: claim.place.line,
        });
        Ok(Self {
            format: run.format.into(),
            level: Level::Imported,
            confinement: Confinement::Unknown,
            extent: run.extent,
            sources: run.sources.iter().map(SealedSource::new).collect::<Result<_, _>>()?,
            part: run.part.as_ref().map(|part| part.number),
            counts: run.judgement.counts,
            claims: claims.collect(),
            findings,
            verdict: ruling.verdict,
        })
    }

    /// Whether `judged` was read from exactly the sealed bytes, under whatever names.
    pub fn has_sources_of(&self, judged: &JudgedRun) -> bool {
        let was_read = |sealed: &SealedSource| judged.sources.iter().any(|read| sealed.is(read));
        self.sources.len() == judged.sources.len() && self.sources.iter().all(was_read)
    }

    /// That of its main transcript.
    pub fn name(&self) -> &str {
        self.sources.first().map_or("", |source| &source.name)
    }
}

impl SealedSource {
    pub(super) fn is(&self, read: &Source) -> bool {
        read.sha256 == Some(self.sha256.0)
    }

    fn new(source: &Source) -> Result<Self, Error> {
        let sha256 = source.sha256.ok_or_else(|| Error::NoDigest(source.name().into()))?;
        Ok(Self { name: source.name().into(), length: source.length, sha256: Digest(sha256) })
    }
}

impl SealedPolicy {
    fn new(Layer { name, origin, policy }: &Layer) -> Result<Self, Error> {
        let mut gate = policy.gate.clone();
        for waiver in &mut gate.waivers {
            // The only free text in the record. The gate does not depend on it.
            waiver.reason = Quote::line(&waiver.reason).to_string();
        }
        Ok(Self {
            name: name.rsplit(['/', '\\']).next().unwrap_or_default().into(),
            origin: *origin,
            sha256: Digest::of_value(policy)?,
            conduct_sha256: Digest::of_value(&policy.conduct)?,
            conduct_loosens: conduct::loosens(&policy.conduct),
            gate,
        })
    }
}

fn whole_seconds(time: Timestamp) -> Timestamp {
    Timestamp::from_second(time.as_second()).unwrap_or(time)
}
