//! Keeps a report within what its reader accepts.

/// The bytes that are left.
pub struct Budget(pub usize);

impl Budget {
    /// The leading `parts` that fit. The rest are never made.
    pub fn fit<T>(&mut self, parts: impl Iterator<Item = T>, size: impl Fn(&T) -> usize) -> Vec<T> {
        parts.take_while(|part| self.spend(size(part))).collect()
    }

    pub fn spend(&mut self, bytes: usize) -> bool {
        self.0.checked_sub(bytes).map(|left| self.0 = left).is_some()
    }
}
