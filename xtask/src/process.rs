//! Running other programs, with errors that say which one failed and why.

use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;

pub trait Run {
    /// Runs to the end, whatever the exit status.
    fn finish(&mut self) -> Result<Output>;

    /// The standard output of a run that must exit with 0.
    fn succeed(&mut self) -> Result<String>;

    /// The JSON on standard output, and the exit code.
    fn json<T: DeserializeOwned>(&mut self) -> Result<(T, i32)>;
}

impl Run for Command {
    fn finish(&mut self) -> Result<Output> {
        self.output().with_context(|| {
            format!("cannot run `{}`; is it installed?", self.get_program().display())
        })
    }

    fn succeed(&mut self) -> Result<String> {
        let output = self.finish()?;
        ensure!(output.status.success(), ending(self, &output));
        Ok(String::from_utf8(output.stdout)?)
    }

    fn json<T: DeserializeOwned>(&mut self) -> Result<(T, i32)> {
        let output = self.finish()?;
        let value =
            serde_json::from_slice(&output.stdout).with_context(|| ending(self, &output))?;
        Ok((value, output.status.code().with_context(|| ending(self, &output))?))
    }
}

pub fn ending(command: &Command, output: &Output) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    let errors = String::from_utf8_lossy(&output.stderr);
    format!("`{}` ended with {}: {}", words.join(" "), output.status, errors.trim())
}
