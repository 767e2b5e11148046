//! Each rule's explanation and example, in one file a family. They are read only when asked for.
//!
//! A rule's part starts with `# ` and its id. Each further line is a key, `: ` and a value.

use super::Rule;

const FAMILIES: [&str; 7] = [
    include_str!("notes/action.txt"),
    include_str!("notes/claim.txt"),
    include_str!("notes/custom.txt"),
    include_str!("notes/flow.txt"),
    include_str!("notes/input.txt"),
    include_str!("notes/secret.txt"),
    include_str!("notes/tests.txt"),
];

/// The texts are Markdown, and empty where there is none.
#[derive(Default)]
pub struct Notes {
    pub finds: &'static str,
    pub why: &'static str,
    /// What it deliberately does not flag.
    pub spares: &'static str,
    /// Follows the rule's help.
    pub remedy: &'static str,
    /// Settings beyond the severity and waivers that every rule has.
    pub tune: &'static str,
    /// The page of the manual that has the details.
    pub more: &'static str,
    /// The lines with any other key, which the test of the reference pages acts out.
    pub example: Vec<(&'static str, &'static str)>,
}

impl Rule {
    pub fn notes(self) -> Notes {
        let lines = FAMILIES.into_iter().flat_map(str::lines);
        let own = lines.skip_while(|line| line.strip_prefix("# ") != Some(self.id())).skip(1);
        let mut notes = Notes::default();
        for (key, value) in own.map_while(|line| line.split_once(": ")) {
            match key {
                "finds" => notes.finds = value,
                "why" => notes.why = value,
                "spares" => notes.spares = value,
                "do" => notes.remedy = value,
                "tune" => notes.tune = value,
                "more" => notes.more = value,
                _ => notes.example.push((key, value)),
            }
        }
        notes
    }
}
