//! A progress bar on standard error, for work that takes long enough to need one.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Less than this is judged before a bar could be read.
const LEAST_BYTES: u64 = 64 << 20;

/// It draws only on a terminal, and clears itself when dropped.
pub fn over_bytes(total: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("judging {wide_bar} {bytes}/{total_bytes}, {eta} left");
    match style {
        Ok(style) if total >= LEAST_BYTES => {
            ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
        }
        _ => ProgressBar::hidden(),
    }
}
