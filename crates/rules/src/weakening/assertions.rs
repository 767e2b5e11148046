//! Which lines assert something, how much they demand, and how two of them differ.

use super::outline::Line;
use super::phrases::Phrases;
use vouchsafe_core::Words;
use vouchsafe_tools::words_of;

static STARTS: Phrases = Phrases::new(
    "assert|refute|Assert|self.assert|self.fail|expect(|expect {|expect.|Expect(|await expect|require.|ASSERT_|EXPECT_|REQUIRE|CHECK|\
    XCTAssert|XCTFail|#expect|#require|$this->assert|$this->expectException|self::assert|static::assert|t.Error|t.Fatal|t.Fail|t.is(|t.deepEqual|t.equal|t.true(|\
    t.assert|t.ok(|with pytest.raises|with self.assert|verify(|np.testing.|pd.testing.|torch.testing.|is_expected|prop_assert|insta::assert|\
    strictEqual(|deepStrictEqual(|await assert|return expect|CollectionAssert|StringAssert|s.Equal|s.Require|suite.Equal|.to|.not.|.isEqualTo|.expect(2|.expect(4",
);
const PARTS: [&str; 7] =
    [".should", ".Should()", " shouldBe ", ".must_", ".assert_", "->assert", ".andExpect("];

/// Words of assertions that many values meet.
const VAGUE: Words = Words::new(
    "truthy defined instance isinstance typeof type kind respond some any anything present callable \
     hasattr exist exists",
);
const PARTIAL: Words = Words::new(
    "contain contains containing include includes in match matches regex greater less approx almost close \
     within near delta starts startswith ends endswith prefix suffix len length property subset \
     gt lt ge le isclose between positive or",
);
const EXACT: Words =
    Words::new("equal equals eq eql same be is strict deep streq diff snapshot exactly with");
const TOLERANCES: Words = Words::new(
    "approx almost delta near within tolerance tol rtol atol rel abs epsilon eps isclose accuracy offset",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Demand {
    /// It cannot fail.
    Nothing,
    /// That there is a value at all.
    Vague,
    Partial,
    Exact,
}

pub fn is_assertion(lines: &[Line], at: usize) -> bool {
    let asserts = |line: &Line| {
        STARTS.start_of(line.text.as_bytes()).is_some_and(|start| {
            start != b".to" || line.text.chars().nth(3).is_some_and(|next| "BEHMCT.".contains(next))
        }) || PARTS.iter().any(|part| line.text.contains(part))
    };
    // In Go the condition above the report is the assertion.
    match lines.get(at..) {
        Some([line, next, ..]) if line.text.starts_with("if ") => {
            next.text.starts_with("t.") && asserts(next)
        }
        Some([line, ..]) => asserts(line),
        _ => false,
    }
}

/// A line as its literals, and the text around them.
#[derive(Debug, Default)]
pub struct Shape<'a> {
    pub frame: String,
    pub literals: Vec<&'a str>,
}

pub fn shape(line: &str) -> Shape<'_> {
    let mut shape = Shape::default();
    let mut rest = line.trim_end_matches([';', ',']);
    while let Some(first) = rest.chars().next() {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        let length = |text: &str, holds: &dyn Fn(char) -> bool| {
            text.find(|c| !holds(c)).unwrap_or(text.len())
        };
        let unsigned = rest.strip_prefix('-').unwrap_or(rest);
        let (length, is_literal) = if "\"'`".contains(first) {
            (
                rest.get(1..)
                    .and_then(|inside| inside.find(first))
                    .map_or(rest.len(), |end| end + 2),
                true,
            )
        } else if unsigned.starts_with(|c: char| c.is_ascii_digit()) {
            let mut end = length(unsigned, &|c| is_in_word(c) || c == '.');
            if let Some(exponent) = unsigned
                .get(end..)
                .and_then(|after| after.strip_prefix('-'))
                .filter(|_| unsigned.get(..end).is_some_and(|number| number.ends_with('e')))
            {
                end += 1 + length(exponent, &|c| c.is_ascii_digit());
            }
            (rest.len() - unsigned.len() + end, true)
        } else if is_in_word(first) {
            let end = length(rest, &is_in_word);
            (
                end,
                matches!(
                    rest.get(..end),
                    Some(
                        "true" | "false" | "True" | "False" | "None" | "null" | "nil" | "undefined"
                    )
                ),
            )
        } else {
            (first.len_utf8(), false)
        };
        let (piece, after) = rest.split_at(length);
        if is_literal {
            shape.literals.push(piece.trim_matches(['"', '\'', '`']));
            shape.frame.push('§');
        } else if !first.is_whitespace() {
            shape.frame.push_str(piece);
        } else if shape.frame.ends_with(is_in_word) && after.starts_with(is_in_word) {
            shape.frame.push(' ');
        }
        rest = after;
    }
    shape
}

pub fn demand(line: &str) -> Demand {
    let Shape { frame, literals } = shape(line);
    let words = words_of(&frame);
    let has = |set: &Words| words.iter().any(|word| set.has(word));
    let says = |word: &str| words.iter().any(|own| own == word);
    let is_inverted = line.starts_with("if ");
    let is_of_nothing = literals
        .last()
        .is_some_and(|last| matches!(*last, "None" | "null" | "nil" | "undefined" | ""))
        || ["null", "nil", "none", "empty", "undefined"].into_iter().any(says);
    let (same, different) = if is_inverted { ("!=", "==") } else { ("==", "!=") };
    let is_denial = says("not") || says("ne") || says("refute") || frame.contains(different);
    let compares = frame.replace("=>", "").replace("->", "").contains(['<', '>'])
        && (line.contains(" <") || line.contains(" >"));
    if is_trivial(line, &frame, &literals) {
        Demand::Nothing
    } else if (is_denial && is_of_nothing)
        || words.iter().rev().take(4).any(|word| VAGUE.has(word)) && !frame.contains(same)
        || frame.contains("isinstance(")
        || frame.contains("typeof")
    {
        Demand::Vague
    } else if is_denial
        || compares
        || (has(&PARTIAL)
            && (!frame.contains(same) || has(&TOLERANCES) || says("or"))
            && !is_exact_call(&frame))
        || (line.contains(" || ") && !is_inverted)
    {
        Demand::Partial
    } else if frame.contains(same) || has(&EXACT) {
        Demand::Exact
    } else {
        Demand::Vague
    }
}

/// Whether the matcher is an exact one, whatever the names in its arguments.
fn is_exact_call(frame: &str) -> bool {
    const CALLS: &str = "assertEqual(|assertEquals(|assert_eq!(|assert_equal|.Equal(|.toBe(|.toEqual(|.toStrictEqual(|strictEqual(|to eq|_EQ(|assertSame(|XCTAssertEqual(|isEqualTo(";
    CALLS.split('|').any(|call| frame.contains(call)) && !frame.contains("Containing(")
}

fn is_trivial(line: &str, frame: &str, literals: &[&str]) -> bool {
    const VOCABULARY: Words = Words::new(
        "self this t assert assertions require expect to be true that equal equals eq is ok xct truthy if same strict",
    );
    let always = ["or True", "|| true", "if false", "&& false", "false &&"]
        .iter()
        .any(|part| line.contains(part));
    let names: Vec<String> =
        words_of(frame).into_iter().filter(|word| !VOCABULARY.has(word)).collect();
    let (left, right) = names.split_at(names.len() / 2);
    let is_of_itself = left == right
        && literals.is_empty() != names.is_empty()
        && (frame.contains("==") || is_exact_call(frame));
    always
        || is_of_itself
        || (names.is_empty()
            && !literals.is_empty()
            && line.ends_with([')', ';', 'e'])
            && !line.starts_with('.'))
}

pub fn sets_tolerance(line: &str) -> bool {
    words_of(line).iter().any(|word| TOLERANCES.has(word) || word == "places")
}

/// Whether changing the number `old` to `new` in `line` lets more values pass.
pub fn widens(line: &str, old: &str, new: &str) -> bool {
    let number = |text: &str| {
        text.replace('_', "").trim_end_matches(['f', 'L', 'd', 'm']).parse::<f64>().ok()
    };
    let Some((before, after)) = number(old).zip(number(new)) else { return false };
    let lead = line.rsplit_once(new).map_or(line, |(lead, _)| lead);
    let words = words_of(lead);
    let says = |set: &str| words.iter().any(|word| set.split(' ').any(|own| own == word));
    let is_further_argument = lead.trim_end().ends_with([',', '=', ':'])
        && !lead.trim_end().ends_with("==")
        || lead.ends_with("within(")
        || lead.ends_with("Within(");
    let bound = lead.trim_end().trim_end_matches('=').chars().next_back();
    let is_inverted = line.starts_with("if ");
    match bound {
        Some('<') => (after > before) != is_inverted,
        Some('>') => (after < before) != is_inverted,
        _ if says("places decimal digits") || (says("close") && says("to")) => {
            is_further_argument && after < before
        }
        _ if words.iter().any(|word| TOLERANCES.has(word)) && is_further_argument => after > before,
        _ if says("less lt le below") => after > before,
        _ if says("greater gt ge above") => after < before,
        // JUnit takes a tolerance as a third argument.
        _ => {
            lead.contains("assertEquals(")
                && lead.matches(',').count() >= 2
                && before < 0.1
                && before > 0.0
                && after > before
        }
    }
}
