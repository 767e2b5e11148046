//! Hides the common escapes from the JSON parser, which otherwise spends most of its time on them.
//!
//! A transcript is mostly source code and output in strings that nobody reads. The parser skips
//! plain text eight bytes at a time, but mispredicts a branch at each `\n`, `\t` and `\"`. So those
//! are first respelled as two ordinary characters, in a loop that compiles to vector instructions,
//! and put back only in the strings that are decoded. What is valid JSON stays so, and vice versa.

use std::borrow::Cow;

use multiversion::multiversion;
use wide::u8x32;

use crate::text;

/// Stands for a backslash. JSON allows it inside a string and nowhere else.
const MARK: u8 = 0x7f;
/// Stands for the quotation mark after a [`MARK`].
const QUOTE: u8 = b'\'';

const BLOCK: usize = 64;

/// Masks one text after another, in the same buffer.
#[derive(Default)]
pub struct Mask(Vec<u8>);

impl Mask {
    pub fn apply<'a>(&'a mut self, json: &'a [u8]) -> Cow<'a, str> {
        let Some(first) = memchr::memchr2(MARK, b'\\', json) else { return text::decode(json) };
        if memchr::memchr(MARK, json.get(first..).unwrap_or_default()).is_some() {
            self.fill(&with_marks_escaped(json));
        } else {
            self.fill(json);
        }
        text::decode(&self.0)
    }

    fn fill(&mut self, json: &[u8]) {
        self.0.resize(json.len(), 0);
        mask_middle(json, &mut self.0);
        // These lack neighbours.
        for at in [0, 1, json.len().saturating_sub(1)] {
            let near = |offset| at.checked_add_signed(offset).and_then(|at| json.get(at));
            if let Some(slot) = self.0.get_mut(at) {
                *slot = masked([-2, -1, 0, 1].map(|offset| near(offset).copied().unwrap_or(0)));
            }
        }
    }
}

/// Masks a whole file. Python writes `NaN` and `Infinity`, which are not JSON, so they become 0.
pub fn masked_document(json: Vec<u8>) -> String {
    let mut mask = Mask::default();
    let masked = match mask.apply(&json) {
        Cow::Owned(repaired) => repaired.into_bytes(),
        Cow::Borrowed(same) if same.as_ptr() == json.as_ptr() => json,
        Cow::Borrowed(_) => mask.0,
    };
    String::from_utf8(without_non_numbers(masked)).unwrap_or_default()
}

fn without_non_numbers(mut masked: Vec<u8>) -> Vec<u8> {
    for word in ["NaN", "Infinity"] {
        let (mut checked, mut is_in_string) = (0, false);
        for at in memchr::memmem::find_iter(&masked, word).collect::<Vec<_>>() {
            for quote in memchr::memchr_iter(b'"', masked.get(checked..at).unwrap_or_default()) {
                let before = masked.get(..checked + quote).unwrap_or_default();
                is_in_string ^=
                    before.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0;
            }
            checked = at;
            if let Some([first, rest @ ..]) =
                masked.get_mut(at..at + word.len()).filter(|_| !is_in_string)
            {
                *first = b'0';
                rest.fill(b' ');
            }
        }
    }
    masked
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn mask_middle(json: &[u8], to: &mut [u8]) {
    let from = |start| json.get(start..).unwrap_or_default();
    let windows = json.iter().zip(from(1)).zip(from(2)).zip(from(3));
    for (slot, (((&earlier, &before), &byte), &after)) in
        to.get_mut(2..).unwrap_or_default().iter_mut().zip(windows)
    {
        *slot = masked([earlier, before, byte, after]);
    }
}

/// Has no branch, so that its loop is vectorised.
#[inline(always)]
fn masked([earlier, before, byte, after]: [u8; 4]) -> u8 {
    let is = |byte: u8, wanted: u8| u8::from(byte == wanted).wrapping_neg();
    // A backslash that follows another may be escaped itself, so it is left to the parser.
    let starts = is(byte, b'\\') & !is(before, b'\\');
    let is_common = is(after, b'n') | is(after, b't') | is(after, b'"');
    let ends = is(byte, b'"') & is(before, b'\\') & !is(earlier, b'\\');
    byte ^ (starts & is_common & (b'\\' ^ MARK)) ^ (ends & (b'"' ^ QUOTE))
}

fn with_marks_escaped(json: &[u8]) -> Vec<u8> {
    let mut escaped = Vec::with_capacity(json.len());
    let mut is_escaped = false;
    for &byte in json {
        match byte {
            // This is no valid escape, and must not become one.
            MARK if is_escaped => escaped.push(b'?'),
            MARK => escaped.extend(br"\u007f"),
            _ => escaped.push(byte),
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    escaped
}

/// Gives masked JSON its escapes back.
pub fn unmask(json: &str) -> String {
    let mut plain = json.as_bytes().to_vec();
    let pairs = json.as_bytes().iter().zip(json.as_bytes().get(1..).unwrap_or_default());
    for (slot, (&before, &byte)) in plain.iter_mut().skip(1).zip(pairs) {
        let is_quote = (before == MARK) & (byte == QUOTE);
        *slot = if byte == MARK {
            b'\\'
        } else if is_quote {
            b'"'
        } else {
            byte
        };
    }
    String::from_utf8(plain).unwrap_or_default()
}

/// Finishes a string that the parser has decoded. A real DEL character can by then pass for a
/// [`MARK`], which is tolerable in prose but not in a command or a path.
pub fn unmask_prose(text: &str) -> String {
    if memchr::memchr(MARK, text.as_bytes()).is_none() {
        return text.into();
    }
    text.replace("\x7fn", "\n").replace("\x7ft", "\t").replace("\x7f'", "\"")
}

/// The value of a masked JSON string, which is given with its quotation marks.
pub fn decode(literal: &str) -> Option<Cow<'_, str>> {
    let inner = literal.strip_prefix('"')?.strip_suffix('"')?;
    if memchr::memchr2(MARK, b'\\', inner.as_bytes()).is_none() {
        return Some(inner.into());
    }
    // A check with vectors and a copy together take less time than the standard check.
    Some(text::decode(&unescaped(inner.as_bytes())?).into_owned().into())
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn unescaped(text: &[u8]) -> Option<Vec<u8>> {
    // No escape grows, so there is always room to copy a whole block.
    let mut decoded = vec![0; text.len() + BLOCK];
    let (mut read, mut written) = (0, 0);
    for start in (0..text.len()).step_by(BLOCK) {
        let mut escapes = escapes_in(text.get(start..)?);
        while escapes != 0 {
            let at = start + escapes.trailing_zeros() as usize;
            escapes &= escapes - 1;
            let Some(plain) = at.checked_sub(read) else { continue };
            copy(text.get(read..)?, decoded.get_mut(written..)?, plain)?;
            written += plain;
            let (escape, character) = unescape(text.get(at..)?, decoded.get_mut(written..)?)?;
            (read, written) = (at + escape, written + character);
        }
    }
    let rest = text.len().checked_sub(read)?;
    copy(text.get(read..)?, decoded.get_mut(written..)?, rest)?;
    decoded.truncate(written + rest);
    Some(decoded)
}

/// One bit for each byte in the first block of `text` that may start an escape.
#[inline(always)]
fn escapes_in(text: &[u8]) -> u64 {
    let mut padded = [0; BLOCK];
    let block = text.first_chunk().unwrap_or_else(|| {
        padded.iter_mut().zip(text).for_each(|(slot, byte)| *slot = *byte);
        &padded
    });
    block.as_chunks().0.iter().rev().fold(0, |bits, &half| {
        let bytes = u8x32::from(half);
        let escapes = bytes.simd_eq(u8x32::splat(MARK)) | bytes.simd_eq(u8x32::splat(b'\\'));
        bits << 32 | u64::from(escapes.to_bitmask())
    })
}

/// Copies at least `length` bytes. A whole block, of which the rest is written over, needs no call.
#[inline(always)]
fn copy(from: &[u8], to: &mut [u8], length: usize) -> Option<()> {
    match from.first_chunk::<BLOCK>().filter(|_| length <= BLOCK) {
        Some(block) => *to.first_chunk_mut()? = *block,
        None => to.get_mut(..length)?.copy_from_slice(from.get(..length)?),
    }
    Some(())
}

/// Writes the character with whose escape `text` starts, and gives the lengths of both.
#[inline(always)]
fn unescape(text: &[u8], to: &mut [u8]) -> Option<(usize, usize)> {
    /// A table, since which escape comes next cannot be predicted.
    static MEANINGS: [u8; 256] = meanings();
    let letter = *text.get(1)?;
    if letter == b'u' {
        let character = numbered_character(text)?;
        return Some((6 * character.len_utf16(), character.encode_utf8(to.get_mut(..4)?).len()));
    }
    *to.first_mut()? = *MEANINGS.get(usize::from(letter))?;
    Some((2, 1))
}

#[cold]
fn numbered_character(text: &[u8]) -> Option<char> {
    let unit = |at: usize| {
        let digits = str::from_utf8(text.get(at..at + 6)?.strip_prefix(b"\\u")?).ok()?;
        u16::from_str_radix(digits, 16).ok()
    };
    let first = char::decode_utf16([0, 6].into_iter().map_while(unit)).next()?;
    // Clients cut output in the middle of a surrogate pair.
    Some(first.unwrap_or(char::REPLACEMENT_CHARACTER))
}

#[expect(clippy::indexing_slicing, reason = "`get` is not const, and this runs at compile time")]
const fn meanings() -> [u8; 256] {
    let (mut meanings, mut letter) = ([0; 256], 0);
    while letter < meanings.len() {
        meanings[letter] = match letter as u8 {
            b'n' => b'\n',
            b't' => b'\t',
            b'r' => b'\r',
            b'b' => 0x08,
            b'f' => 0x0c,
            QUOTE => b'"',
            other => other,
        };
        letter += 1;
    }
    meanings
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde::de::IgnoredAny;

    use super::*;

    const PIECES: &[&str] = &[
        "\\",
        "\\",
        "\"",
        "n",
        "t",
        "'",
        "\x7f",
        "é",
        "/",
        "u007f",
        "twenty-nine ordinary letters.",
        " \\ud83d\\ude00",
        "\\b",
        ",",
    ];

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn masking_changes_neither_validity_nor_value(
            pieces in prop::collection::vec(prop::sample::select(PIECES), 0..9),
        ) {
            let json = format!("\"{}\"", pieces.concat());
            let mut mask = Mask::default();
            let masked = mask.apply(json.as_bytes());
            let is_valid = serde_json::from_str::<IgnoredAny>(&masked).is_ok();
            let value = is_valid.then(|| decode(masked.trim_end()).unwrap().into_owned());
            prop_assert_eq!(value, serde_json::from_str::<String>(&json).ok());
        }
    }

    #[test]
    fn half_a_surrogate_pair_becomes_a_replacement_character() {
        assert_eq!(decode(r#""a\ud83d\u0041\ude00""#).unwrap(), "a\u{fffd}A\u{fffd}");
    }
}
