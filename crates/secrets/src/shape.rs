//! Credentials that give themselves away by their own shape.

use std::ops::Range;

const ISSUER_PREFIXES: &str = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk- sk_live_ sk_test_ \
    rk_live_ whsec_ xoxb- xoxp- xoxa- xapp- AKIA ASIA AIza npm_ pypi- hf_ dop_v1_ gsk_ xai- eyJ";

/// PEM private keys, to the end of the text where the closing line is missing.
pub(crate) fn private_keys(text: &str) -> Vec<Range<usize>> {
    let mut marks = text.match_indices("PRIVATE KEY").map(|(at, mark)| at + mark.len());
    let mut spans = Vec::new();
    while let Some(start) = marks.next() {
        let rest = text.get(start..).unwrap_or_default();
        if rest.starts_with("-----") || rest.starts_with(" BLOCK-----") {
            spans.push(start..marks.next().unwrap_or(text.len()));
        }
    }
    spans
}

/// The span of the token that starts with `word`, if it is one.
pub(crate) fn token(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let candidate = text.get(word.clone()).filter(|word| word.len() >= 16)?;
    let issued = ISSUER_PREFIXES
        .split(' ')
        .filter_map(|prefix| candidate.strip_prefix(prefix))
        .any(|body| body.bytes().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase()));
    if !issued && !looks_random(candidate) {
        return None;
    }
    // Signed tokens and base64 go on past the characters of a word.
    let continues = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.+/=".contains(byte);
    let tail = text.get(word.end..)?.bytes().take(4096).take_while(continues).count();
    Some(word.start..word.end + tail)
}

/// Identifiers change between digits, capitals and small letters once a word; random text does so
/// at most characters. Hexadecimal digests have no capitals, and an id with a timestamp has only its
/// `T` and `Z`, so both are left alone.
fn looks_random(word: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let bytes = word.as_bytes();
    let changes = bytes.iter().zip(bytes.iter().skip(1)).filter(|(a, b)| class(a) != class(b));
    bytes.len() >= 24
        && bytes.iter().filter(|byte| byte.is_ascii_digit()).count() >= 2
        && bytes.iter().filter(|byte| byte.is_ascii_uppercase()).count() >= 3
        && bytes.iter().any(u8::is_ascii_lowercase)
        && changes.count() * 2 >= bytes.len()
}
