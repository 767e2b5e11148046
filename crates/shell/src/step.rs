use vouchsafe_core::effect::Effect;

use crate::path::file_name;

/// One program that a command runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    /// After expansion, with `…` for what is only known when it runs.
    pub words: Vec<String>,
    /// Absolute, where it is known.
    pub directory: String,
    /// Never empty: running a program is itself an effect.
    pub effects: Vec<Effect>,
    /// It hands its work to the steps that follow, as `sudo` and `sh -c` do.
    pub is_wrapper: bool,
    /// It reads the step before it through a pipe.
    pub is_filter: bool,
    /// The whole command exits 0 only if this step does.
    pub is_decisive: bool,
    pub view: View,
    /// Files that keep its output, as absolute paths.
    pub logs: Vec<String>,
    pub witnesses: Vec<Witness>,
    /// Scripts that it writes, by absolute path, with their content where that is known.
    pub scripts: Vec<(String, Option<String>)>,
}

impl Step {
    pub fn program(&self) -> &str {
        self.words.first().map_or("", |word| file_name(word))
    }

    /// The words as one line, quoted so that a value with spaces stays whole.
    pub fn command(&self) -> String {
        let quoted = |word: &String| match word.split_once('=') {
            _ if !word.contains(char::is_whitespace) => word.clone(),
            Some((name, value)) if !name.contains(char::is_whitespace) => {
                format!("{name}='{value}'")
            }
            _ => format!("'{word}'"),
        };
        self.words.iter().map(quoted).collect::<Vec<_>>().join(" ")
    }

    pub fn arguments(&self) -> &[String] {
        self.words.get(1..).unwrap_or_default()
    }
}

/// How much of a step's output the caller sees, from the most to the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum View {
    #[default]
    Whole,
    /// No more than this many lines from the end.
    End(usize),
    /// No more than this many lines from the start.
    Start(usize),
    Selection,
    Nothing,
}

/// Text that the command prints to tell how a step ended, as in `make && echo built`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Witness {
    Success(String),
    Failure(String),
    /// A line with the exit code between these two.
    ExitCode(String, String),
}
