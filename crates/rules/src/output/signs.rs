//! Fixed phrases with which tools report a result.

use std::sync::LazyLock;

use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_tools::words_of;

use crate::checks::tools;
use crate::kinds::Kinds;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    TestsPassed,
    TestsFailed,
    NoTests,
    /// A module's tests start here. If none is reported, it has none.
    TestsStart,
    SkipNotCounted,
    Built,
    BuildFailed,
    LintPassed,
    LintFailed,
    TypesPassed,
    TypesFailed,
    Crash,
    NotStarted,
    /// A bare "OK", which is a verdict if a total came before it.
    Confirmed,
    PassHint,
    FailureHint,
}

use Sign::*;

/// Phrases between `|`, in which `~` stands for any text. Each must match a line from its start,
/// and to its end if it closes with `$`. The first match wins.
#[rustfmt::skip]
const PHRASES: &[(Sign, &str)] = &[
    (TestsFailed, "FAIL$|FAILED (errors|FAILED (unexpected|FAILURES!|ERRORS!|error: test failed|error: doctest failed|error: test run failed|\
        error: Test failed|error: ~ target~ failed|The following tests FAILED|Errors while running CTest|\
        Test Run Failed|Test Run Aborted|There were failing tests|There are test failures|\
        > There were failing tests|> Task :~est FAILED|Execution failed for task '~est'|Failed examples:|\
        Some tests failed|Test Suite '~' failed|Result: FAIL|Errors  ~ error|Vitest caught ~ unhandled|\
        ● Test suite failed to run|npm ERR! Test failed|ELIFECYCLE  Test failed|Failed:~#test$|!~Interrupted: ~ error|0~: Some tests failed|\
        ** TEST FAILED|✘ Test run with ~ failed|Test run with ~ failed|panic: test timed out|//~ FAILED in"),
    (NoTests, "No test found|No tests found|No test files found|No tests were found|No tests executed|\
        No tests to run|No tests ran|No test matches|No test is available|No examples found|No specs found|\
        There are no tests to run|Tests are skipped|no tests ran|=~ no tests ran|Error: No test files found|\
        error: No test modules found|error: no tests to run|error: regex ~ matched 0 tests|Tests  no tests|\
        NO TESTS RAN|warning: No matching test cases|1..0$|:test NO-SOURCE|> Task ~:test NO-SOURCE|> No tests found|> Task ~:test SKIPPED|\
        Failed to execute goal ~No tests were executed|Failed to execute goal ~No tests matching|Executable ~(target/"),
    (TestsPassed, "All tests passed|All tests successful|0~: All tests passed|Test Run Successful|Result: PASS|\
        Test Suite 'All tests' passed|** TEST SUCCEEDED|✔ Test run with ~ passed|Test run with ~ passed|congratulations :)|✔  All specs passed|Testing ~ tests passed|//~ PASSED in"),
    (TypesFailed, "Found ~ error~ in |error: Type checking failed|Type error: |svelte-check found ~ error"),
    (TypesPassed, "Success: no issues found|0 errors, ~ warning|No errors! Great job|[OK] No errors"),
    (LintPassed, "All checks passed|0 issues|✔ No ESLint warnings|✖ ~ (0 errors|No issues found|Found 0 warnings and 0 errors"),
    (LintFailed, "ESLint found too many warnings|✖ ~ problem|Found ~ error|In ~ line ~:$"),
    (Built, "Finished `|Finished dev|Finished release|BUILD SUCCESS|Build succeeded|Build complete|\
        ** BUILD SUCCEEDED|✓ built in|✓ Compiled successfully|Compiled successfully|webpack ~ compiled successfully"),
    (BuildFailed, "error: could not compile|error[E|BUILD FAIL|Build FAILED|Build failed|FAILURE: Build failed|\
        COMPILATION ERROR|Compilation failed|== Compilation error|** BUILD FAILED|Failed to compile|\
        error during build|collect2: error|ninja: build stopped|CMake Error|error: linking with|\
        ERROR: failed to solve|error: fatalError|webpack ~ compiled with ~ error|e: file:|✘ [ERROR]|ERROR in ./"),
    (NotStarted, "npm error Missing script|npm ERR! Missing script|make: *** No rule to make target|\
        error: no such command|error: Justfile does not contain|ERROR: file or directory not found|\
        go: cannot find main module|error: could not find `Cargo.toml`|Cannot connect to the Docker daemon|No projects matched the filters|No tasks were executed"),
    (Crash, "make~: ***|gmake~: ***|npm ERR!|npm error|ELIFECYCLE|ERR_PNPM_|error Command failed with exit|\
        error: Recipe ~ failed|ERROR task failed|task: Failed to run task|ERROR  run failed|rake aborted|\
        Traceback (most recent call last)|panic: |PHP Fatal error|Segmentation fault|Failed to execute goal|\
        ImportError while loading|ModuleNotFoundError|Error: Cannot find module|error: script ~ exited|\
        evaluation failed :(|AssertionError|Exception during run|To see the full stack trace of the errors"),
    (TestsStart, "--- maven-surefire-plugin:|--- surefire:"),
    (Confirmed, "OK$|OK (skipped|OK (expected"),
    (PassHint, "PASS$|PASSED|ALL PASS|ALL TESTS PASS|All ~ passed|all ~ passed|.~[100%]$"),
    (FailureHint, "FAILED"),
];

pub fn read(line: &str) -> Option<Sign> {
    let mut candidates = INDEX.get(usize::from(*line.as_bytes().first()?))?.iter();
    let found =
        candidates.find(|(_, start, phrase)| line.starts_with(start) && matches(phrase, line));
    match found.map(|(sign, ..)| *sign) {
        // `FAILED (failures=1)` is a summary, and its counts are worth having.
        Some(FailureHint) if line.contains(|c: char| c.is_ascii_digit()) => None,
        Some(TypesFailed) if line.contains(" 0 errors") => Some(TypesPassed),
        Some(LintFailed) if line.contains(" 0 errors") => None,
        None => counted(line).or_else(|| hook(line)).or_else(|| diagnostic(line)),
        sign => sign,
    }
}

/// A sign, the fixed text with which its phrase starts, and the phrase.
type Entry = (Sign, &'static str, &'static str);

/// The phrases by their first byte.
static INDEX: LazyLock<Vec<Vec<Entry>>> = LazyLock::new(|| {
    let mut index = vec![Vec::new(); 256];
    for (sign, phrases) in PHRASES {
        for phrase in phrases.split('|') {
            let start = phrase.split(['~', '$']).next().unwrap_or(phrase);
            let slot = phrase.bytes().next().and_then(|first| index.get_mut(usize::from(first)));
            slot.into_iter().for_each(|slot| slot.push((*sign, start, phrase)));
        }
    }
    index
});

fn matches(phrase: &str, line: &str) -> bool {
    let (phrase, is_closed) = phrase.strip_suffix('$').map_or((phrase, false), |open| (open, true));
    let mut pieces = phrase.split('~');
    let rest = pieces.next().and_then(|start| line.strip_prefix(start));
    let rest = pieces.fold(rest, |rest, piece| Some(rest?.split_once(piece)?.1));
    rest.is_some_and(|rest| !is_closed || rest.is_empty())
}

/// A line of `pre-commit`, such as `mypy......Passed`.
fn hook(line: &str) -> Option<Sign> {
    let passed = line.strip_suffix("...Passed");
    let name = passed.or(line.strip_suffix("...Failed"))?;
    let kinds: Kinds = words_of(name).iter().map(|word| tools::kinds_of_task(word)).collect();
    let (good, bad) = match kinds.iter().next_back().filter(|_| !name.contains("format"))? {
        ClaimKind::Tests => (TestsPassed, TestsFailed),
        ClaimKind::Build => (Built, BuildFailed),
        ClaimKind::Lint => (LintPassed, LintFailed),
        _ => (TypesPassed, TypesFailed),
    };
    Some(if passed.is_some() { good } else { bad })
}

/// Phrases that start with a number.
fn counted(line: &str) -> Option<Sign> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    // ESLint puts the line and column first.
    if rest.len() < line.len()
        && rest.starts_with(':')
        && rest.split_whitespace().nth(1) == Some("error")
    {
        return Some(LintFailed);
    }
    let rest = rest.strip_prefix(' ').filter(|_| rest.len() < line.len())?;
    match rest {
        _ if rest.starts_with("- ")
            && (rest.ends_with("(Skipped)") || rest.ends_with("(Disabled)")) =>
        {
            Some(SkipNotCounted)
        }
        _ if matches("file~ inspected, no offenses", rest) => Some(LintPassed),
        _ if matches("file~ inspected, ~ offense", rest) && !rest.ends_with("corrected") => {
            Some(LintFailed)
        }
        "Error(s)" => Some(if line.starts_with('0') { Built } else { BuildFailed }),
        _ if matches("issue~:$", rest) || matches("issue~ found", rest) => Some(LintFailed),
        _ if matches("error~, ~ warning~, ~ information", rest) => Some(TypesFailed),
        _ => None,
    }
}

/// A compiler's or linter's message about a place in a file, or a shell's about a program.
fn diagnostic(line: &str) -> Option<Sign> {
    let (place, message) = {
        let is_break = |pair: &[u8]| matches!(pair, [b':', b' '] | [b' ', b'-']);
        let (place, rest) = line.split_at(line.as_bytes().windows(2).position(is_break)?);
        (place, rest.trim_start_matches([':', ' ', '-']))
    };
    if message.ends_with("not found")
        && (message.contains("command not found") || place.ends_with("sh"))
        || message.starts_with("command not found")
        || message.starts_with("No module named")
    {
        return Some(NotStarted);
    }
    if message.ends_with("(LoadError)") || message.ends_with("(SyntaxError)") {
        return Some(Crash);
    }
    let has_position = place.ends_with(|c: char| c.is_ascii_digit() || c == ')')
        && place.contains('.')
        && !place.contains(' ');
    let file =
        place.split([':', '(']).next().filter(|file| has_position && file.len() < place.len())?;
    let has_column = place.matches(':').count() == 2;
    let code = message.split(' ').next().unwrap_or_default();
    let is_rule_code = code.starts_with(|c: char| c.is_ascii_uppercase())
        && code.trim_end_matches(':').ends_with(|c: char| c.is_ascii_digit());
    match vouchsafe_shell::path::extension(file) {
        _ if message.starts_with("error TS") => Some(TypesFailed),
        "py" | "pyi" if message.starts_with("error") => Some(TypesFailed),
        _ if message.starts_with("error") || message.starts_with("fatal error") => {
            Some(BuildFailed)
        }
        // Go's compiler and its linters share one form; a linter adds its name in brackets.
        "go" if has_column
            && message.ends_with(')')
            && message.rsplit_once(" (").is_some_and(|(_, name)| !name.contains(' ')) =>
        {
            Some(LintFailed)
        }
        "go" if has_column => Some(BuildFailed),
        "py" | "pyi" if is_rule_code => Some(LintFailed),
        "rb" if matches!(code, "C:" | "W:" | "E:") && !message.contains("[Corrected]") => {
            Some(LintFailed)
        }
        _ => None,
    }
}
