//! A tool's name as words.

use vouchsafe_core::Words;

pub struct Name {
    /// The words that name its server, in an MCP tool's name.
    pub server: Vec<String>,
    pub words: Vec<String>,
}

impl Name {
    pub fn of(tool: &str) -> Self {
        let (server, own) = tool.rsplit_once("__").unwrap_or(("", tool));
        Self { server: words_of(server), words: words_of(own) }
    }

    pub fn has(&self, wanted: &Words) -> bool {
        self.words.iter().any(|word| wanted.has(word))
    }

    pub fn or_server_has(&self, wanted: &Words) -> bool {
        self.has(wanted) || self.server.iter().any(|word| wanted.has(word))
    }
}

/// The parts of `snake_case`, `kebab-case` or `CamelCase`, in lower case.
pub fn words_of(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name.split(|letter: char| !letter.is_alphanumeric()) {
        let mut letters = part.chars().peekable();
        let (mut word, mut was_lower) = (String::new(), false);
        while let Some(letter) = letters.next() {
            let leads = was_lower || letters.peek().is_some_and(|next| next.is_lowercase());
            if letter.is_uppercase() && leads && !word.is_empty() {
                words.push(std::mem::take(&mut word));
            }
            was_lower = letter.is_lowercase();
            word.extend(letter.to_lowercase());
        }
        words.extend((!word.is_empty()).then_some(word));
    }
    words
}
