//! A constant list of phrases, written as one string with `|` between them.

use std::sync::OnceLock;

pub struct Phrases {
    text: &'static str,
    /// In order, so that those with one first byte stand together.
    sorted: OnceLock<Vec<&'static [u8]>>,
}

impl Phrases {
    pub const fn new(text: &'static str) -> Self {
        Self { text, sorted: OnceLock::new() }
    }

    /// The longest that `text` starts with.
    pub fn start_of(&self, text: &[u8]) -> Option<&'static [u8]> {
        let sorted = self.sorted.get_or_init(|| {
            let mut all: Vec<&[u8]> = self.text.split('|').map(str::as_bytes).collect();
            all.sort_unstable();
            all
        });
        let from = sorted.partition_point(|phrase| phrase.first() < text.first());
        let alike = sorted.iter().skip(from).take_while(|phrase| phrase.first() == text.first());
        alike
            .filter(|phrase| phrase.get(1) == text.get(1) && text.starts_with(phrase))
            .last()
            .copied()
    }

    pub fn starts(&self, text: &str) -> bool {
        self.start_of(text.as_bytes()).is_some()
    }
}
