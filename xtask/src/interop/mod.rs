//! Black-box suites. Each measures, prints its figures, and fails below its target.

mod claims;
mod commands;
mod evidence;
mod export;
mod false_versions;
mod falsify;
mod go;
mod hijacks;
mod parser;
mod reports;
mod secrets;
mod tally;
mod transcripts;
mod weakening;

use std::time::Instant;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::product::Product;
use tally::Tally;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Suite {
    Transcripts,
    Claims,
    FalseVersions,
    Commands,
    Parser,
    Evidence,
    Secrets,
    Reports,
    Export,
    Hijacks,
    Weakening,
}

pub fn run(chosen: &[Suite]) -> Result<()> {
    // The development profile also checks for overflow.
    let product = Product::build("dev")?;
    let suites = if chosen.is_empty() { Suite::value_variants() } else { chosen };
    let failed: Vec<String> =
        suites.iter().filter(|suite| !suite.passes(&product)).map(|suite| suite.name()).collect();
    ensure!(failed.is_empty(), "these suites failed: {}", failed.join(", "));
    Ok(())
}

impl Suite {
    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }

    /// A suite that cannot run fails, and leaves the others to run.
    fn passes(self, product: &Product) -> bool {
        println!("{}", self.name());
        let start = Instant::now();
        let passes = match self.measure(product) {
            Ok(tallies) => {
                tallies.iter().for_each(|tally| print!("{tally}"));
                tallies.iter().all(Tally::meets_target)
            }
            Err(error) => {
                println!("  FAILED  {error:#}");
                false
            }
        };
        println!("  took {:.1?}\n", start.elapsed());
        passes
    }

    fn measure(self, product: &Product) -> Result<Vec<Tally>> {
        match self {
            Self::Transcripts => transcripts::measure(product),
            Self::Claims => claims::measure(product),
            Self::FalseVersions => false_versions::measure(product),
            Self::Commands => commands::measure(product),
            Self::Parser => parser::measure(product),
            Self::Secrets => secrets::measure(product),
            Self::Reports => reports::measure(product),
            Self::Export => export::measure(product),
            Self::Hijacks => hijacks::measure(product),
            Self::Weakening => weakening::measure(product),
            Self::Evidence => evidence::measure(product),
        }
    }
}
