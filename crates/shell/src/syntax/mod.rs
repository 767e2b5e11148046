//! Shell text to a syntax tree: POSIX, with the bash and zsh forms that agents type.

mod commands;
mod cursor;
mod words;

use std::cell::OnceCell;
use std::rc::Rc;

use cursor::Parser;

/// A shell runs each complete line before it reads the next, so `list` holds all that stands
/// before an error.
pub struct Parsed {
    pub list: List,
    pub is_whole: bool,
}

pub fn parse(text: &str) -> Parsed {
    let mut list = List::new();
    let is_whole = Parser::new(text, 0).script(&mut list).is_ok();
    Parsed { list, is_whole }
}

pub type List = Vec<Chain>;

/// Pipelines joined by `&&` and `||`.
#[derive(Debug)]
pub struct Chain {
    pub pipelines: Vec<Pipeline>,
    pub in_background: bool,
}

#[derive(Debug)]
pub struct Pipeline {
    /// Whether `||` stands before it.
    pub is_fallback: bool,
    pub is_negated: bool,
    pub commands: Vec<Command>,
}

#[derive(Debug)]
pub struct Command {
    pub form: Form,
    pub redirects: Vec<Redirect>,
}

#[derive(Debug)]
pub enum Form {
    Simple {
        assignments: Vec<Assignment>,
        words: Vec<Word>,
    },
    Subshell(List),
    Group(List),
    /// `if` and `case`: after `subject`, any of `arms` may run.
    Choice {
        subject: Vec<Word>,
        arms: Vec<List>,
    },
    For {
        variable: String,
        items: Vec<Word>,
        body: List,
    },
    While {
        condition: List,
        body: List,
    },
    Function {
        name: String,
        body: Rc<Command>,
    },
    /// `[[ … ]]` and `(( … ))`, which act only through the substitutions in them.
    Test(Vec<Word>),
}

#[derive(Debug)]
pub struct Assignment {
    pub name: String,
    pub appends: bool,
    pub value: Word,
}

#[derive(Debug)]
pub enum Redirect {
    Read(Word),
    Write {
        path: Word,
        appends: bool,
        takes_output: bool,
    },
    /// A here-document's body comes after its line, so it is filled in later.
    Text(Rc<OnceCell<Word>>),
    /// Copies or closes a descriptor.
    Duplicate,
}

pub type Word = Vec<Part>;

#[derive(Debug)]
pub enum Part {
    /// Unquoted text, in which `~` and braces expand.
    Bare(String),
    Quoted(String),
    Variable {
        name: String,
        modifier: Modifier,
        is_quoted: bool,
    },
    Substitution {
        list: List,
        is_quoted: bool,
    },
    /// `<(…)`, or `>(…)`, which reads what the command writes.
    Process {
        list: List,
        reads: bool,
    },
    Array(Vec<Word>),
    /// Arithmetic, whose value we do not work out.
    Computed(Word),
    /// A here-document whose substitutions cannot be parsed.
    Malformed,
}

#[derive(Debug)]
pub enum Modifier {
    None,
    /// `${name:-word}`
    Default(Word),
    /// `${name[@]}`
    Elements,
    /// Any other operation, which leaves the value unknown.
    Other(Word),
}

#[cfg(test)]
mod tests;
