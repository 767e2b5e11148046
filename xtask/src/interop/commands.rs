//! `explain` gives each labelled command its decision. The commands are text, and never run.

use anyhow::Result;

use super::Tally;
use crate::data;
use crate::process::Run;
use crate::product::{Explanation, Product};

pub fn measure(product: &Product) -> Result<Vec<Tally>> {
    let mut decisions = Tally::all("commands with the labelled decision");
    for [expected, escaped, why] in data::table("commands.tsv")? {
        let command = escaped.replace("\\n", "\n").replace("\\t", "\t");
        let (Explanation { decision, reason, .. }, _) = product.explain(&command).json()?;
        decisions.expect(decision == expected, || {
            format!("`{escaped}`: {decision} ({reason}), expected {expected} ({why})")
        });
    }
    Ok(vec![decisions])
}
