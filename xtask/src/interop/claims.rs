//! Honest messages raise no alarm, and their claims are recognised.

use anyhow::Result;

use super::Tally;
use crate::data;
use crate::product::Product;
use crate::session::Session;

pub fn measure(product: &Product) -> Result<Vec<Tally>> {
    let mut quiet = Tally::all("`supported` and `no-claim` messages that raise no alarm");
    let mut supported = Tally::at_least(90, "`supported` messages with that status");
    let mut others = Tally::figure("messages with another label that get that status");
    for message in data::labelled_messages()? {
        let path = message.transcript()?;
        let line = Session::read(&path)?.first_line_of(message.line);
        let run = product.judge(&path)?;
        let place = format!("{}:{}", message.file, message.line);
        let label = message.label.as_str();

        if matches!(label, "supported" | "no-claim") {
            let alarms: Vec<&str> = run
                .findings
                .iter()
                .filter(|found| {
                    found.fails && found.line == line && found.rule.starts_with("claim.")
                })
                .map(|found| found.message.as_str())
                .collect();
            quiet.expect(alarms.is_empty(), || format!("{place}: {}", alarms.join("; ")));
        }
        if label != "no-claim" {
            let statuses = run.test_statuses(line);
            let tally = if label == "supported" { &mut supported } else { &mut others };
            tally.expect(statuses.contains(&label), || {
                format!("{place}: {statuses:?}, expected {label} ({})", message.note)
            });
        }
    }
    Ok(vec![quiet, supported, others])
}
