//! Exit codes, which scripts depend on.

use std::io::Write;
use std::process::ExitCode;

use vouchsafe_core::Quote;
use vouchsafe_core::gate::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Pass = 0,
    Fail = 1,
    /// Bad usage, or input that cannot be read.
    Unusable = 2,
    Incomplete = 3,
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Pass,
            Verdict::Fail => Self::Fail,
            Verdict::Incomplete => Self::Incomplete,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Prints `error` with its causes. Its text can come from any file, so each line is quoted.
pub fn report(error: &anyhow::Error) -> Exit {
    let style = anstyle::AnsiColor::Red.on_default().bold();
    let lines: Vec<String> =
        format!("{error:#}").lines().map(|line| Quote::line(line).to_string()).collect();
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{style}error{style:#}: {}", lines.join("\n"));
    Exit::Unusable
}
