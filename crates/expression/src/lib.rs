//! CEL for policies that nobody has vouched for.
//!
//! The `cel` crate parses. Checking and evaluating are ours, because its interpreter knows no types
//! before it runs, limits iterations but not memory, and would read a run's whole history again for
//! each call. The tests compare the two.

mod check;
mod evaluate;
mod fuel;
mod function;
mod implication;
mod memory;
mod pattern;
mod query;
mod syntax;
mod tree;
mod value;
mod vocabulary;

use std::fmt;
use std::sync::Arc;

use evaluate::Evaluator;
pub use fuel::Fault;
use memory::Past;
pub use memory::{Entry, Item, Memory};
use query::Query;
use tree::Node;
pub use value::Value;
pub use vocabulary::{Base, Field, Matcher, Shape, Type, Vocabulary};

/// An expression that is true or false, checked against a [`Vocabulary`].
#[derive(Clone)]
pub struct Program {
    source: String,
    root: Node,
    queries: Vec<Arc<Query>>,
    fields: Vec<&'static str>,
    regexes: usize,
}

/// What is known of why an expression is true.
#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    /// For each question about history that found something, the position of the latest item.
    pub witnesses: Vec<u64>,
    /// History is missing that could have made it false.
    pub is_partial: bool,
}

/// Why an expression is refused.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mistake {
    pub message: String,
    /// The part of the expression that is at fault.
    pub word: Option<String>,
    /// What could stand in place of `word`.
    pub known: Vec<&'static str>,
    pub help: Option<String>,
}

impl Program {
    pub fn compile(source: &str, vocabulary: &'static Vocabulary) -> Result<Self, Mistake> {
        check::program(source, &syntax::parse(source)?, vocabulary)
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether it reads a field of this name, of any record.
    pub fn reads(&self, field: &str) -> bool {
        self.fields.contains(&field)
    }

    /// Whether it asks about this one of the vocabulary's histories.
    pub fn recalls(&self, history: usize) -> bool {
        self.queries.iter().any(|query| query.history == history)
    }

    pub fn has_queries(&self) -> bool {
        !self.queries.is_empty()
    }

    pub fn regexes(&self) -> usize {
        self.regexes
    }

    /// Whether some input can leave it without an answer, other than by exceeding a limit.
    pub fn can_fail(&self) -> bool {
        self.root.can_fail()
    }

    /// Whether its form shows that `other` is true wherever it is, and never false where it fails.
    pub fn implies(&self, other: &Self) -> bool {
        implication::holds(&self.root, &other.root)
    }

    /// `variables` are in the vocabulary's order. `current` is the entry that is not yet earlier.
    ///
    /// If history is missing and could change the answer, what is there can still make it true.
    pub fn evaluate(
        &self,
        variables: &[Value],
        current: Entry,
        memory: &mut Memory,
    ) -> Result<Option<Match>, Fault> {
        let Memory { tallies, fuel, .. } = memory;
        let mut attempt = |is_wary| {
            let mut witnesses = Vec::new();
            let past = Past { tallies, current, is_wary, witnesses: &mut witnesses };
            let is_true = Evaluator::new(variables, fuel).recalling(past).truth(&self.root)?;
            Ok(is_true.then_some(Match { witnesses, is_partial: !is_wary }))
        };
        match attempt(true) {
            Err(fault) if tallies.is_partial() => {
                attempt(false).ok().flatten().map(Some).ok_or(fault)
            }
            answer => answer,
        }
    }
}

/// Spacing, comments, brackets and the names of loop variables make no difference.
impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        self.root == other.root
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.fmt(formatter)
    }
}

impl Mistake {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    fn unknown(noun: &str, word: &str, known: impl IntoIterator<Item = &'static str>) -> Self {
        let known = known.into_iter().collect();
        Self { known, ..Self::new(format!("unknown {noun} `{word}`")).near(word) }
    }

    fn near(mut self, word: &str) -> Self {
        self.word.get_or_insert_with(|| word.into());
        self
    }

    fn helping(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}
