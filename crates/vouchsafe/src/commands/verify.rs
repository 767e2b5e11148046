use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use jiff::Timestamp;
use vouchsafe_core::gate::{Verdict, utc_day};
use vouchsafe_evidence::PublicKey;
use vouchsafe_evidence::runs::{Inquiry, Opened};
use vouchsafe_report::verification as report;

use crate::exit::Exit;
use crate::{files, output, policies, signing};

const SIZE_LIMIT: u64 = 256 * files::MEBIBYTE;

#[derive(clap::Args)]
pub struct Arguments {
    /// The evidence, or `-` for standard input
    file: PathBuf,
    /// A signer's public key, in place of your own; can be repeated
    #[arg(long, value_name = "KEY.pub")]
    trust: Vec<PathBuf>,
    /// A pack or a policy file to weigh the findings by, in place of the sealed one
    #[arg(long, value_name = "PACK|FILE")]
    policy: Option<String>,
    #[command(flatten)]
    format: output::TextOrJson,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let name = arguments.file.to_string_lossy();
    let trusted = trusted_keys(&arguments.trust)?;
    let policy = arguments.policy.as_deref().map(policies::by_name).transpose()?;
    let evidence = read(&arguments.file).with_context(|| format!("cannot read `{name}`"))?;
    let opened =
        Opened::new(&evidence, &trusted).with_context(|| format!("cannot verify `{name}`"))?;

    let verification = opened.conclude(&Inquiry {
        policy: policy.as_ref().map(|layer| (layer, utc_day(Timestamp::now()))),
        ..Inquiry::default()
    })?;
    output::print(&if arguments.format.is_json() {
        report::json(&verification)
    } else {
        report::text(&name, &verification)
    })?;
    Ok(Verdict::from(verification.outcome()).into())
}

fn trusted_keys(named: &[PathBuf]) -> anyhow::Result<Vec<PublicKey>> {
    if named.is_empty() {
        return Ok(signing::existing_user_key()?.iter().map(|key| key.public()).collect());
    }
    named.iter().map(|path| signing::read_public_key(path)).collect()
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    if path == "-" {
        files::read_decoded(io::stdin().lock(), SIZE_LIMIT)
    } else {
        files::read_decoded(File::open(path)?, SIZE_LIMIT)
    }
}
