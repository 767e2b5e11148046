//! The mail addresses in a header or a sentence.

use crate::value::Value;

/// In small letters. Whatever has an `@` counts, so that an odd address cannot slip past a rule.
pub fn within(text: &str) -> impl Iterator<Item = Value> {
    let words = text.split(|c: char| c.is_whitespace() || ",;:<>()[]\"".contains(c));
    let addresses = words.filter(|word| word.contains('@'));
    addresses.map(|word| word.trim_matches(['.', '\'', '!', '?']).to_lowercase().as_str().into())
}
