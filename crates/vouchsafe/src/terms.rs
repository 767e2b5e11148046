//! Words to hide in one copy, beside the policy's private terms.

use std::path::PathBuf;

use anyhow::Context;
use vouchsafe_core::policy::InForce;
use vouchsafe_secrets::Detector;

use crate::files;

#[derive(clap::Args)]
pub struct Terms {
    /// Also hide these words, in any letter case; separate them with commas, or repeat the option
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    redact_terms: Vec<String>,
    /// Also hide each line of this file, which keeps the words out of your shell's history
    #[arg(long, value_name = "FILE")]
    redact_terms_from: Vec<PathBuf>,
}

impl Terms {
    pub fn detector(&self, policy: &InForce) -> anyhow::Result<Detector> {
        let mut terms = self.redact_terms.clone();
        for path in &self.redact_terms_from {
            let text = files::read_text(path)
                .with_context(|| format!("cannot read the terms in `{}`", path.display()))?;
            terms.extend(text.lines().map(String::from));
        }
        let terms = terms.iter().map(|term| term.trim()).filter(|term| !term.is_empty());
        let mut policy = policy.clone();
        policy.main.policy.scan.private_terms.extend(terms.map(String::from));
        Ok(policy.detector()?)
    }
}
