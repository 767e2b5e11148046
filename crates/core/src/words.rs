/// A constant set of words, written as one string with spaces between them.
///
/// It needs no start-up work and one relocation, however many words it holds.
#[derive(Clone, Copy, Debug)]
pub struct Words {
    text: &'static str,
    /// One bit a word, so that most misses cost no search.
    filter: [u64; 8],
}

impl Words {
    /// Meant for constants, where the filter is built at compile time.
    #[expect(clippy::indexing_slicing, reason = "`get` is not const; every index is in bounds")]
    pub const fn new(text: &'static str) -> Self {
        let bytes = text.as_bytes();
        let mut filter = [0; 8];
        let (mut start, mut at) = (0, 0);
        while at <= bytes.len() {
            if at == bytes.len() || bytes[at] == b' ' {
                if at > start {
                    let bit = filter_bit(bytes[start], bytes[at - 1], at - start);
                    filter[bit / 64] |= 1 << (bit % 64);
                }
                start = at + 1;
            }
            at += 1;
        }
        Self { text, filter }
    }

    pub fn has(&self, word: &str) -> bool {
        let bytes = word.as_bytes();
        let (Some(&first), Some(&last)) = (bytes.first(), bytes.last()) else { return false };
        let bit = filter_bit(first, last, bytes.len());
        self.filter.get(bit / 64).is_some_and(|bits| bits & (1 << (bit % 64)) != 0)
            && self.text.as_bytes().split(|&byte| byte == b' ').any(|known| known == bytes)
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.text.split_ascii_whitespace()
    }
}

const fn filter_bit(first: u8, last: u8, length: usize) -> usize {
    (first as usize * 31 + last as usize * 131 + length % 512 * 17) % 512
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
