//! The lines with which test frameworks skip a test, or keep it from failing.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::deed::Form;
use super::outline::Line;
use super::phrases::Phrases;

/// Each is between `|`, and must start the line.
static SKIP_STARTS: Phrases = Phrases::new(
    "@skip|@unittest.skip|@unittest.expectedFailure|@expectedFailure|@Disabled|@Ignore|\
    @tag :skip|@tag skip|@tag :pending|@moduletag :skip|@describetag :skip|@Skip|#[ignore|#[should_panic]|#[cfg(any())|#[cfg(FALSE|\
    #[cfg(never|[Ignore|[Explicit|xit|xtest|xdescribe|xcontext|xspecify|xscenario|XIt(|PIt(|skip(|skip \"|skip '|skip if |skip unless |\
    pending(|pending \"|pending '|omit(|omit \"|Skip(|Skip.If|#if 0|#if false|__test__ = False|raise SkipTest|raise unittest.SkipTest",
);
const SKIP_PARTS: &str = "mark.skip|mark.xfail|pytest.skip(|pytest.xfail(|importorskip(|.skipTest(|t.Skip(|t.Skipf(|t.SkipNow(|\
    T().Skip|it.skip|test.skip|describe.skip|context.skip|suite.skip|this.skip(|t.skip(|it.todo|test.todo|t.todo(|test.fixme|describe.fixme|\
    test.fail(|it.fails|test.fails|it.failing|test.failing|test.ignore|{ skip:|skip: true|, skip:|, :skip|ignore: true|{ todo:|(Skip =|, Skip =|\
    markTestSkipped|markTestIncomplete|->skip(|XCTSkip|XCTExpectFailure|withKnownIssue|.disabled(|GTEST_SKIP|, DISABLED_|\
    assumeTrue(|assumeFalse(|Assert.Ignore|Assert.Inconclusive|Assert.Skip|Test(enabled = false|, ignore)]";
static FOCUS_STARTS: Phrases = Phrases::new(
    "fit(|fit \"|fit '|fdescribe|fcontext|FIt(|FDescribe(|it.only|test.only|describe.only|context.only|test.describe.only",
);
static CATCHES: Phrases = Phrases::new(
    "except|catch|} catch|rescue|with suppress(|with contextlib.suppress(|defer func() { recover()|defer func() { _ = recover()|let _ = std::panic::catch_unwind",
);
const CONDITIONS: &str = "if|unless|assume|importorskip|OnOs|cfg_attr";

fn has_skip(line: &str) -> bool {
    static SKIPS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
        AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .prefilter(false)
            .build(SKIP_PARTS.split('|'))
            .ok()
    });
    // A marker inside a string is a test's data.
    let bare = || line.split(['"', '\'', '`']).step_by(2).collect::<Vec<_>>().join("\"");
    SKIPS.as_ref().is_some_and(|skips| skips.is_match(line) && skips.is_match(&bare()))
}

/// How the line at `at` keeps tests from failing, if it does.
pub fn form(lines: &[Line], at: usize) -> Option<Form> {
    let line = lines.get(at)?;
    let text = line.text;
    let is_build_tag = text.starts_with("//") && !text.contains('!');
    if SKIP_STARTS.starts(text)
        && (!text.starts_with('x') || line.starts.is_some() || text.ends_with('('))
        || matches!(text, "skip" | "pending")
        || is_build_tag
        || has_skip(text)
    {
        Some(Form::Skipped)
    } else if FOCUS_STARTS.starts(text) {
        Some(Form::Focused)
    } else if ends_early(lines, at) {
        Some(Form::CutShort)
    } else {
        (CATCHES.starts(text) && swallows(lines, at)).then_some(Form::Swallowed)
    }
}

/// Whether the skip at `at` holds only on some machines.
pub fn is_conditional(lines: &[Line], at: usize) -> bool {
    let Some(line) = lines.get(at) else { return false };
    let above = at.checked_sub(1).and_then(|above| lines.get(above));
    let marker = line.text.split(['"', '\'']).next().unwrap_or_default().to_lowercase();
    CONDITIONS.split('|').any(|word| marker.contains(&word.to_lowercase()))
        || (line.text.starts_with("//") && !line.text.ends_with("ignore"))
        || above.is_some_and(|above| above.text.starts_with("if") && above.indent < line.indent)
}

fn ends_early(lines: &[Line], at: usize) -> bool {
    let Some([line, after @ ..]) = lines.get(at..) else { return false };
    let text = line.text.trim_end_matches(';');
    if matches!(
        text,
        "if False:"
            | "if (false) {"
            | "if false {"
            | "if false"
            | "if (true) return"
            | "if true { return }"
            | "if True: return"
    ) {
        return true;
    }
    let above = at.checked_sub(1).and_then(|above| lines.get(above));
    let is_first = above.is_some_and(|above| above.starts.is_some());
    let leaves_code =
        after.first().is_some_and(|next| next.indent == line.indent && next.text.contains('('));
    let is_guarded =
        above.is_some_and(|above| above.indent < line.indent && above.text.starts_with("if"));
    let hides_checks = is_guarded
        && line.test.is_some()
        && at >= 2
        && lines.get(at - 2).is_some_and(|line| line.starts.is_some());
    matches!(text, "return" | "return None" | "return Ok(())" | "return true" | "return True")
        && (is_first || leaves_code || hides_checks)
}

fn swallows(lines: &[Line], at: usize) -> bool {
    let handler = lines.iter().skip(at).take(3);
    let indent = lines.get(at).map_or(0, |line| line.indent);
    let mut handler =
        handler.enumerate().take_while(|(index, line)| *index == 0 || line.indent > indent);
    !handler.any(|(index, line)| {
        let text = if index == 0 {
            line.text.split_once(['{', ':']).map_or("", |(_, body)| body)
        } else {
            line.text
        };
        ["raise", "throw", "fail", "Fail", "assert", "expect", "done("]
            .iter()
            .any(|word| text.contains(word))
    })
}
