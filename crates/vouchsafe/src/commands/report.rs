use vouchsafe_core::gate::Verdict;

use super::verify;
use crate::exit::Exit;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    inquiry: verify::Arguments,
    /// List every run, claim and finding
    #[arg(short, long)]
    verbose: bool,
}

pub fn run(Arguments { inquiry, verbose }: &Arguments) -> anyhow::Result<Exit> {
    let found = verify::inquire(inquiry)?;
    inquiry.delivery.deliver(&found.report(), *verbose)?;
    Ok(Verdict::from(found.verification.outcome()).into())
}
