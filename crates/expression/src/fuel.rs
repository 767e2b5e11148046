//! Work is counted in steps, so that a limit falls in the same place on every machine.

use std::fmt;

/// Text costs a step for this many bytes, each time that it is read or made.
const BYTES_PER_STEP: usize = 16;
/// What an expression starts with, and the most that it can save up.
const START: usize = 10_000;
const RESERVE: usize = 250_000;

/// Why an expression has no answer. It names types and never values, which may be secret.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// `false && …` and `true || …` hold in spite of this.
    Undefined(String),
    Exhausted,
}

pub struct Fuel(usize);

impl Default for Fuel {
    fn default() -> Self {
        Self(START)
    }
}

impl Fuel {
    pub fn earn(&mut self, steps: usize) {
        self.0 = self.0.min(RESERVE).saturating_add(steps);
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Fault> {
        let left = self.0.checked_sub(steps);
        self.0 = left.unwrap_or(0);
        left.map(drop).ok_or(Fault::Exhausted)
    }

    pub fn spend_on_text(&mut self, bytes: usize) -> Result<(), Fault> {
        self.spend(1 + bytes / BYTES_PER_STEP)
    }
}

impl Fault {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self::Undefined(cause.into())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Undefined(cause) => cause,
            Self::Exhausted => "it takes more steps than a rule may",
        })
    }
}
