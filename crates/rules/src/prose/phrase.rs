//! Questions about a run of tokens. Each takes a set: keys with spaces between them.
//!
//! A word or mark is its own key. The others are `` ` `` for code, `#` for a number, `✓` and `✗`.

use vouchsafe_core::Words;

use super::tokens::Token;

pub const MARKS: &Words = &Words::new(". , ; : ! ? ( ) —");

/// A short set is a string; a long one is [`Words`], which is quicker to search.
pub trait Set: Copy {
    fn holds(self, key: &str) -> bool;
}

impl Set for &str {
    fn holds(self, key: &str) -> bool {
        self.as_bytes().split(|&byte| byte == b' ').any(|own| own == key.as_bytes())
    }
}

impl Set for &Words {
    fn holds(self, key: &str) -> bool {
        self.has(key)
    }
}

impl<A: Set, B: Set> Set for (A, B) {
    fn holds(self, key: &str) -> bool {
        self.0.holds(key) || self.1.holds(key)
    }
}

impl Token<'_> {
    pub fn is(&self, set: impl Set) -> bool {
        set.holds(self.key())
    }
}

pub trait Phrase {
    fn has(&self, set: impl Set) -> bool;
    fn has_only(&self, set: impl Set) -> bool;
    fn has_pair(&self, first: impl Set, second: impl Set) -> bool;
    fn starts(&self, set: impl Set) -> bool;
    fn ends(&self, set: impl Set) -> bool;
    /// Up to the first member of `set`, or all of it.
    fn until(&self, set: impl Set) -> &Self;
    /// After the last member of `set`, or all of it.
    fn since(&self, set: impl Set) -> &Self;
    fn trim_start(&self, set: impl Set) -> &Self;
    fn trim_end(&self, set: impl Set) -> &Self;
    fn first_few(&self, count: usize) -> &Self;
    fn last_few(&self, count: usize) -> &Self;
    fn skip(&self, count: usize) -> &Self;
    /// Whether a word in it is a form of "fail".
    fn fails(&self) -> bool;
}

impl Phrase for [Token<'_>] {
    fn has(&self, set: impl Set) -> bool {
        self.iter().any(|token| token.is(set))
    }

    fn has_only(&self, set: impl Set) -> bool {
        self.iter().all(|token| token.is(set))
    }

    fn has_pair(&self, first: impl Set, second: impl Set) -> bool {
        self.array_windows().any(|[one, other]| one.is(first) && other.is(second))
    }

    fn starts(&self, set: impl Set) -> bool {
        self.first().is_some_and(|token| token.is(set))
    }

    fn ends(&self, set: impl Set) -> bool {
        self.last().is_some_and(|token| token.is(set))
    }

    fn until(&self, set: impl Set) -> &Self {
        self.split(|token| token.is(set)).next().unwrap_or(self)
    }

    fn since(&self, set: impl Set) -> &Self {
        self.rsplit(|token| token.is(set)).next().unwrap_or(self)
    }

    fn trim_start(&self, set: impl Set) -> &Self {
        self.skip(self.iter().take_while(|token| token.is(set)).count())
    }

    fn trim_end(&self, set: impl Set) -> &Self {
        self.first_few(self.len() - self.iter().rev().take_while(|token| token.is(set)).count())
    }

    fn first_few(&self, count: usize) -> &Self {
        self.get(..count).unwrap_or(self)
    }

    fn last_few(&self, count: usize) -> &Self {
        self.skip(self.len().saturating_sub(count))
    }

    fn skip(&self, count: usize) -> &Self {
        self.get(count..).unwrap_or_default()
    }

    fn fails(&self) -> bool {
        self.iter().any(|token| token.key().starts_with("fail"))
    }
}
