//! The lines of a piece of test code, each with the test that it is in.

use foldhash::HashMap;
use vouchsafe_core::Words;

const MAX_LINE_BYTES: usize = 500;

const MODIFIERS: Words = Words::new(
    "pub async public private protected internal static override suspend final export virtual @Test @MainActor",
);
const DEFINERS: Words = Words::new("def fn func fun function void Task class");
/// Calls that take a test's title.
const TITLED: Words = Words::new(
    "it test specify scenario describe context suite xit xtest xspecify xdescribe xcontext xscenario fit fdescribe \
     It Describe Context XIt PIt FIt @test TEST_CASE SECTION test_that testWidgets Deno t",
);
const ATTRIBUTES: [&str; 12] = [
    "#[test",
    "#[tokio::test",
    "#[rstest",
    "#[async_std::test",
    "#[sqlx::test",
    "#[Test",
    "@Test",
    "@ParameterizedTest",
    "[Fact",
    "[Theory",
    "[Test",
    "[DataTestMethod",
];

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Without its indentation and any comment.
    pub text: &'a str,
    pub indent: usize,
    /// The test that it starts, marks or stands in.
    pub test: Option<&'a str>,
    /// The test or subtest that it starts.
    pub starts: Option<&'a str>,
}

/// The lines that hold code. `test` is the one in which the text starts.
pub fn outline<'a>(text: &'a str, mut test: Option<&'a str>) -> Vec<Line<'a>> {
    let mut lines: Vec<Line> = Vec::new();
    let (mut closer, mut first_attribute, mut is_marked) = (None, None, false);
    for whole in text.lines() {
        let Some(text) = code(whole.trim_ascii(), &mut closer) else { continue };
        let indent = whole.len() - whole.trim_ascii_start().len();
        let is_attribute =
            text.starts_with('@') || text.starts_with("#[") || is_bracketed_name(text);
        is_marked |= is_attribute && ATTRIBUTES.iter().any(|start| text.starts_with(start));
        let mut starts = None;
        if let Some((name, is_test)) = heading(text) {
            starts = (is_test || is_marked).then_some(name);
            // A Go subtest is reported under its parent, and a nested helper is part of its test.
            if !text.starts_with("t.") && (starts.is_some() || indent <= 4) {
                // A hunk may start below the attribute.
                test = starts.or((lines.is_empty() && !text.starts_with("func ")).then_some(name));
            }
            let marks = first_attribute.take().and_then(|first| lines.get_mut(first..));
            marks.into_iter().flatten().for_each(|line| line.test = test);
            is_marked = false;
        } else if is_attribute {
            first_attribute.get_or_insert(lines.len());
        } else if first_attribute.is_some_and(|first| lines.len() > first + 40) {
            (first_attribute, is_marked) = (None, false);
        }
        lines.push(Line { text, indent, test, starts });
    }
    lines
}

fn is_bracketed_name(text: &str) -> bool {
    matches!(text.as_bytes(), [b'[', b'A'..=b'Z', b'a'..=b'z', .., b']'])
}

/// `closer` is what ends the block comment that the line is in.
fn code<'a>(line: &'a str, closer: &mut Option<&'static str>) -> Option<&'a str> {
    if closer.is_none() && (line.starts_with("/*") || line == "=begin") {
        *closer = Some(if line == "=begin" { "=end" } else { "*/" });
    }
    if let Some(end) = *closer {
        *closer = closer.filter(|_| !line.contains(end));
        return None;
    }
    let line = line.get(..line.floor_char_boundary(MAX_LINE_BYTES))?;
    match line.as_bytes() {
        [] => None,
        [b'/', b'/', ..] => {
            (line.starts_with("//go:build") || line.starts_with("// +build")).then_some(line)
        }
        [b'#', b'[' | b'!', ..] => Some(line),
        [b'#', ..] => line.starts_with("#if").then_some(line),
        bytes => {
            let is_comment = |&at: &usize| {
                let (code, rest) = line.split_at(at);
                code.ends_with(' ')
                    && (rest.starts_with("# ") || rest.starts_with("// "))
                    && ['"', '\''].iter().all(|&quote| code.matches(quote).count() % 2 == 0)
            };
            let end = memchr::memchr2_iter(b'#', b'/', bytes).find(is_comment);
            line.get(..end.unwrap_or(line.len())).map(str::trim_ascii_end)
        }
    }
}

/// The name that a line gives a function or a test, and whether its form shows it to be a test.
pub fn heading(line: &str) -> Option<(&str, bool)> {
    let (mut word, mut rest) = first_word(line);
    if TITLED.has(word) {
        return title(word, rest).map(|title| (title, true));
    }
    if matches!(word, "TEST" | "TEST_F" | "TEST_P" | "TYPED_TEST") {
        let name = first_word(rest.split_once(',')?.1.trim_start()).0;
        return Some((name.trim_start_matches("DISABLED_"), true));
    }
    while MODIFIERS.has(word) {
        (word, rest) = first_word(rest.trim_start());
    }
    let mut rest = rest.strip_prefix(' ').filter(|_| DEFINERS.has(word))?;
    if rest.starts_with('(') {
        rest = rest.split_once(") ")?.1;
    }
    let name = match rest.strip_prefix('`') {
        Some(quoted) => quoted.split('`').next()?,
        None => first_word(rest).0,
    };
    let is_test = name.starts_with("test") && !(word == "func" && line.contains("testing."))
        || (name.starts_with("Test") && name != "TestMain")
        || (word == "class" && (name.ends_with("Test") || name.ends_with("Tests")));
    (!name.is_empty()).then_some((name, is_test))
}

fn first_word(text: &str) -> (&str, &str) {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'@');
    text.split_at(text.bytes().take_while(is_in_word).count())
}

/// From what follows `it`, as in `.skip("adds", …`.
fn title<'a>(call: &str, rest: &'a str) -> Option<&'a str> {
    let is_call = match call {
        "t" => rest.starts_with(".Run(") || rest.starts_with(".test("),
        "Deno" => rest.starts_with(".test"),
        _ => !rest.starts_with(".step") && !rest.starts_with(".skip(true"),
    };
    let opening = rest.trim_start_matches(|c: char| c == '.' || c.is_ascii_alphabetic());
    let opening = opening.strip_prefix(['(', ' ']).filter(|_| is_call)?;
    let quote = opening.chars().next().filter(|quote| "\"'`".contains(*quote))?;
    opening.strip_prefix(quote)?.split(quote).next().filter(|title| !title.is_empty())
}

/// The positions of the lines of `own` that `other` lacks. A line may have moved within its test.
pub fn missing<'a>(own: &[Line<'a>], other: &[Line<'a>]) -> Vec<usize> {
    let mut stock: HashMap<(&str, Option<&str>), usize> = HashMap::default();
    other.iter().for_each(|line| *stock.entry((line.text, line.test)).or_default() += 1);
    let mut lacks = |line: &Line<'a>| match stock.get_mut(&(line.text, line.test)) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    };
    own.iter().enumerate().filter(|(_, line)| lacks(line)).map(|(at, _)| at).collect()
}
