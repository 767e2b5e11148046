use std::path::PathBuf;

use vouchsafe_core::Quote;

use crate::exit::Exit;
use crate::{output, signing};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make an Ed25519 key pair
    New {
        /// Where to write the private key; the public key goes to NAME.pub
        #[arg(long, value_name = "NAME")]
        out: PathBuf,
    },
    /// Print your public key, to hand to whoever verifies your evidence
    Show,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    match &arguments.action {
        Action::New { out } => {
            let fingerprint = signing::create_key_pair(out)?.fingerprint();
            let [private, public] =
                [out, &signing::public_path(out)].map(|path| Quote::line(&path.to_string_lossy()));
            output::print(&format!(
                "made the key {fingerprint}\n  \
                 {private} is private: sign with `--key`\n  \
                 {public} is public: verify with `--trust`\n"
            ))?;
        }
        Action::Show => {
            let signer = signing::user_key()?;
            let public = signer.key.public();
            output::print(&public.to_pem()?)?;
            let age = if signer.new_public_key.is_some() { "new key" } else { "key" };
            output::note(&format!("the fingerprint of your {age} is {}", public.fingerprint()));
        }
    }
    Ok(Exit::Pass)
}
