//! Tests that run the binary. They cover wiring; edge cases belong in the libraries' tests.
#![cfg(test)]

mod check;
mod custom_rules;
mod diff;
mod evidence;
mod formats;
mod harness;
mod policy;
mod redact;
mod reference;
mod reports;
mod scan;
