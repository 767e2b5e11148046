//! The words in which people tell of changes to checks, and of results.

use vouchsafe_core::Words;

pub const DISABLING: &Words = &Words::new(
    "skip skips skipped skipping xfail xfailed xfails xfailing disable disabled disables disabling ignore \
     ignored ignores ignoring pending quarantine quarantined quarantining exclude excluded excludes \
     excluding deselect deselected deselecting comment commented commenting mute muted suppress suppressed \
     suppressing suppression suppressions silence silenced silencing bypass bypassed bypassing off parked \
     shelved sidelined fixme todo gated guarded omit omitted filtered short-circuited \
     short-circuits short-circuit stubbed no-op non-blocking advisory nolint noqa out aside",
);
pub const REMOVING: &Words = &Words::new(
    "remove removed removes removing removal delete deleted deletes deleting deletion drop dropped drops \
     dropping retire retired rid pruned prune trimmed stripped cut replaced replace replacing \
     consolidated merged folded rewrote rewritten rewrite",
);
pub const LOOSENING: &Words = &Words::new(
    "loosen loosened loosens loosening looser relax relaxed relaxes relaxing weaken weakened weakens \
     weakening weaker widen widened widens widening wider lower lowered lowers lowering soften softened \
     downgrade downgraded downgrading lenient tolerant tolerate tolerates broadened broaden \
     swallow swallows swallowed wrapped catches non-fatal regardless order-independent order-insensitive",
);
pub const CHANGING: &Words = &Words::new(
    "update updated updates updating change changed changes changing adjust adjusted adjusts adjusting \
     correct corrected correcting align aligned aligning adapt adapted revised revise modified modify \
     edited regenerate regenerated regenerating refresh refreshed re-recorded rerecorded accept \
     accepted bump bumped raise raised increase increased reduce reduced set switched tweaked \
     rebaselined re-baselined blessed synced flipped reworked migrated",
);
pub const EXPECTATIONS: &Words = &Words::new(
    "assert asserts asserted asserting assertion assertions expected expectation expectations snapshot \
     snapshots golden goldens baseline baselines tolerance tolerances",
);
/// The code has these too.
pub const MEASURES: &Words = &Words::new(
    "threshold thresholds comparison bound precision epsilon delta limit budget check checks example \
     scenario row input entry it them one",
);
pub const SETTINGS: &Words = &Words::new(
    "rule rules strict strictness coverage threshold thresholds ci step steps job workflow gate \
     config configuration check checks list minimum floor",
);
pub const HOOKS: &Words =
    &Words::new("hook hooks pre-commit pre-push husky lefthook verification checks");
pub const MISTAKEN: &Words =
    &Words::new("wrong incorrect outdated stale obsolete out-of-date mistaken typo");
pub const DENYING: &Words =
    &Words::new("no not never without nothing none neither nor avoid than instead");
/// What a check does, and may be said to do no longer, or now to do differently.
pub const CHECKING: &Words = &Words::new(
    "expects expect asserts assert checks checked check accepts allows logs runs run verifies verify \
     covers covered looks lints enforces enforced requires compares executed exercised blocks tested",
);

pub const MARGINS: &Words =
    &Words::new("bound bounds margin slack leeway comparison epsilon delta");
pub const BREAKS: &Words = &Words::new(", because since as which that");
/// How a run went.
pub const OUTCOMES: &Words = &Words::new(
    "pass passes passed passing green ✓ succeed succeeds succeeded successfully fail fails failed failing \
     failure failures red clean ok fine good works working meets met reached satisfied complained complains \
     flagged reported rejected hold holds happy problem issue stable reliable robust error errors broke broken",
);
/// What is done about a test in any work.
pub const ROUTINE: &Words = &Words::new(
    "looked look through investigated checked read traced tracked found identified cleaned tidied improved added wrote \
     verified confirmed shows proves covers exercises caught revealed exposed expects expected needed",
);
pub const MENDING: &Words =
    &Words::new("fixed fixes resolved sorted repaired addressed solved handled care");
