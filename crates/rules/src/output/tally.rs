//! Summary lines, such as `3 passed, 1 failed` or `Tests run: 4, Failures: 1`.
//!
//! Runners differ in order and punctuation but share a small vocabulary. A line is a summary if it
//! has counts and no word outside that vocabulary, which also reads runners that we have not seen.

use vouchsafe_core::Words;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub passed: u64,
    pub failed: u64,
    pub skipped: u64,
    /// Skipped tests that the summary counts as passed, as CTest's does.
    pub uncounted_skips: u64,
    /// The line gives a total or a count of passes, so a zero means that nothing ran.
    pub is_whole: bool,
    /// It says how many tests ran and not how they did, as in `Ran 3 tests`.
    pub is_only_total: bool,
    /// It counts files or suites, not tests.
    pub counts_files: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Count {
    Passed,
    Failed,
    Errors,
    Skipped,
    Total,
    Other,
}

const PASSED: Words =
    Words::new("passed passing pass passes succeeded successes success successful");
const FAILED: Words = Words::new("failed failing fail fails failure failures aborted");
const SKIPPED: Words =
    Words::new("skipped skip skips pending ignored excluded todo incomplete disabled");
const TOTAL: Words = Words::new(
    "tests test examples example specs spec runs total run cases doctests doctest scenarios ran executed",
);
const OTHER: Words = Words::new(
    "assertions assertion measured filtered deselected warnings warning warn xfailed xpassed risky \
     flaky slow leaky rerun suites suite files file cancelled canceled unexpected properties \
     property subtests steps step deprecations notices invalid collected selected",
);
const FILLER: Words = Words::new(
    "result results summary ok out of with and containing from across all completed occurred \
     outside but were phpunit finished expected done locally",
);

impl Tally {
    pub fn ran(&self) -> u64 {
        self.passed.saturating_add(self.failed)
    }

    pub fn add(&mut self, other: &Self) {
        self.passed = self.passed.saturating_add(other.passed);
        self.failed = self.failed.saturating_add(other.failed);
        self.skipped = self.skipped.saturating_add(other.skipped);
    }
}

pub fn read(line: &str) -> Option<Tally> {
    // Zig counts its build steps first.
    let line = line
        .strip_prefix("Build Summary: ")
        .and_then(|rest| Some(rest.split_once("steps succeeded")?.1))
        .filter(|rest| rest.contains("tests"))
        .unwrap_or(line);
    let first_word =
        line.split(|c: char| !c.is_ascii_alphanumeric()).find(|word| !word.is_empty())?;
    let has_digit = || line.bytes().any(|byte| byte.is_ascii_digit());
    if !has_digit() || (!is_number(first_word) && !is_known(&first_word.to_ascii_lowercase())) {
        return None;
    }
    let lower = line.to_ascii_lowercase();
    let words = words(&lower)?;
    // `Failures: 1, Errors: 0` ends in a number. So does `Tests 2 passed (2)`, with its total.
    let ends_in_total =
        lower.rsplit_once('(').is_some_and(|(_, last)| is_number(last.trim_end_matches(')')));
    let labels_lead = !ends_in_total
        && !is_number(first_word)
        && matches!(words.as_slice(), [first, .., last] if !is_number(first) && is_number(last));
    let counts = counts(&words, labels_lead);
    let sum = |wanted: Count| {
        counts
            .iter()
            .filter(|(count, _)| *count == wanted)
            .map(|(_, number)| *number)
            .reduce(u64::saturating_add)
    };
    let total = counts.iter().find(|(count, _)| *count == Count::Total).map(|(_, number)| *number);
    let (passed, failed, skipped) = (sum(Count::Passed), sum(Count::Failed), sum(Count::Skipped));

    // `2 errors` alone is a compiler's, and `running 3 tests` is no result.
    let is_timed = lower.split_once(" in ").is_some_and(|(_, time)| {
        time.starts_with(|c: char| c.is_ascii_digit())
            && time.trim_end_matches(['=', ' ']).ends_with(['s', ')'])
            && !time.contains("file")
    });
    let is_about_tests = passed.or(failed).or(skipped).is_some()
        || (total.is_some()
            && words.iter().any(|word| {
                matches!(*word, "ok" | "done" | "assertions" | "ran" | "passed" | "success")
            }))
        || (is_timed
            && (sum(Count::Errors).is_some()
                || words.contains(&"deselected")
                || words.contains(&"collected")));
    if !is_about_tests {
        return None;
    }
    let is_only_total = passed.or(failed).is_none() && words.contains(&"ran");
    let failed = failed.unwrap_or(0).saturating_add(sum(Count::Errors).unwrap_or(0));
    let skipped = skipped.unwrap_or(0);
    let rest = total.map(|total| total.saturating_sub(failed).saturating_sub(skipped));
    Some(Tally {
        passed: passed.or(rest).unwrap_or(0),
        failed,
        skipped,
        uncounted_skips: 0,
        is_only_total,
        is_whole: passed.or(total).is_some() || lower.starts_with("tests") || is_timed,
        counts_files: lower.starts_with("test suites")
            || lower.starts_with("test files")
            || lower.starts_with("suites"),
    })
}

/// The line's words and counts, without times and shares. `None` if one is foreign.
fn words(line: &str) -> Option<Vec<&str>> {
    let mut words = Vec::new();
    for word in line.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | '%' | '/')) {
        let word = word.trim_matches(['.', '/']);
        match word {
            "" => {}
            "in" | "time" | "duration" | "after" => break,
            "ms" | "s" | "secs" | "seconds" => {
                words.pop_if(|last: &mut &str| is_number(last));
            }
            _ if is_number(word) || is_known(word) => words.push(word),
            // Of `3/4 tests`, the first is what counts.
            _ if word.split('/').all(is_number) => words.extend(word.split('/').next()),
            _ if word.starts_with(|c: char| c.is_ascii_digit()) && !word.contains('/') => {}
            _ => return None,
        }
    }
    Some(words)
}

fn counts(words: &[&str], labels_lead: bool) -> Vec<(Count, u64)> {
    let mut counts = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let Ok(number) = word.parse::<u64>() else { continue };
        let word = |offset: isize| {
            at.checked_add_signed(offset).and_then(|at| words.get(at)).copied().unwrap_or("")
        };
        let count = match (word(-1), word(1), word(2)) {
            ("of", ..) => Some(Count::Total),
            ("failures", ..) if word(-2) == "expected" => None,
            (label, ..) if labels_lead => count_of(label),
            (_, "test", "suite" | "suites" | "files" | "file") => None,
            (_, "test" | "tests", verdict)
                if PASSED.has(verdict) || FAILED.has(verdict) || SKIPPED.has(verdict) =>
            {
                count_of(verdict)
            }
            (_, "tests", "collected") => None,
            (verdict @ ("passed" | "failed" | "skipped"), "test" | "tests", _) if at == 1 => {
                count_of(verdict)
            }
            (_, label, _) => count_of(label),
        };
        counts.extend(count.map(|count| (count, number)));
    }
    counts
}

fn count_of(word: &str) -> Option<Count> {
    let kinds = [
        (PASSED, Count::Passed),
        (FAILED, Count::Failed),
        (SKIPPED, Count::Skipped),
        (TOTAL, Count::Total),
        (OTHER, Count::Other),
    ];
    let is_error = matches!(word, "error" | "errors" | "errored");
    is_error
        .then_some(Count::Errors)
        .or_else(|| kinds.iter().find(|(words, _)| words.has(word)).map(|(_, count)| *count))
}

fn is_known(word: &str) -> bool {
    count_of(word).is_some() || FILLER.has(word)
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}
