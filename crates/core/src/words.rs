/// A constant set of words, written as one string with spaces between them.
///
/// It needs no start-up work and one relocation, however many words it holds.
#[derive(Clone, Copy, Debug)]
pub struct Words {
    text: &'static str,
    /// A hash table of where each word ends in `text`. Zero is a free slot.
    ends: [u16; SLOTS],
}

const SLOTS: usize = 128;

impl Words {
    /// Meant for constants, where the table is built and its limits are checked at compile time.
    #[expect(clippy::indexing_slicing, reason = "`get` is not const; every index is in bounds")]
    pub const fn new(text: &'static str) -> Self {
        let bytes = text.as_bytes();
        let mut ends = [0; SLOTS];
        let (mut start, mut at, mut count) = (0, 0, 0);
        while at <= bytes.len() {
            if at == bytes.len() || bytes[at] == b' ' {
                if at > start {
                    count += 1;
                    assert!(count < SLOTS * 3 / 4 && at <= u16::MAX as usize, "too many words");
                    let mut slot = first_slot(bytes[start], bytes[at - 1], at - start);
                    while ends[slot] != 0 {
                        slot = (slot + 1) % SLOTS;
                    }
                    ends[slot] = at as u16;
                }
                start = at + 1;
            }
            at += 1;
        }
        Self { text, ends }
    }

    #[inline]
    pub fn has(&self, word: &str) -> bool {
        self.has_bytes(word.as_bytes())
    }

    #[inline]
    pub fn has_bytes(&self, bytes: &[u8]) -> bool {
        let (Some(&first), Some(&last)) = (bytes.first(), bytes.last()) else { return false };
        let mut slot = first_slot(first, last, bytes.len());
        while let Some(&end @ 1..) = self.ends.get(slot) {
            if self.is_word_before(usize::from(end), bytes) {
                return true;
            }
            slot = (slot + 1) % SLOTS;
        }
        false
    }

    #[inline]
    fn is_word_before(&self, end: usize, word: &[u8]) -> bool {
        let head = self.text.as_bytes().get(..end).unwrap_or_default();
        let Some(start) = end.checked_sub(word.len()) else { return false };
        let (before, known) = head.split_at(start);
        // Words are too short for a call of `memcmp` to pay.
        before.last().is_none_or(|&byte| byte == b' ')
            && known.iter().zip(word).all(|(own, given)| own == given && *own != b' ')
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.text.split_ascii_whitespace()
    }
}

const fn first_slot(first: u8, last: u8, length: usize) -> usize {
    (first as usize * 31 + last as usize * 13 + length % SLOTS * 7) % SLOTS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_are_members() {
        const SET: Words = Words::new("a  test tests --force");
        assert!(SET.iter().all(|word| SET.has(word)));
        assert!(!["", "tes", "text", "test tests", "-force"].iter().any(|word| SET.has(word)));
    }
}
