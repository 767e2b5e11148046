//! A command's arguments, split the way `getopt_long` splits them.

use vouchsafe_core::Words;

#[derive(Debug, Default)]
pub struct Args<'a> {
    flags: Vec<Flag<'a>>,
    pub operands: Vec<&'a str>,
    /// How many operands stand before `--`, if it is there.
    pub before_dashes: Option<usize>,
}

#[derive(Debug)]
struct Flag<'a> {
    /// Without its dashes.
    name: &'a str,
    is_long: bool,
    value: Option<&'a str>,
}

impl<'a> Args<'a> {
    /// `valued` lists the flags that take a value, as in `-o --output`.
    pub fn new(words: &'a [String], valued: &str) -> Self {
        let mut args = Self::default();
        let mut rest = args.take_flags(words, valued);
        while let Some((operand, after)) = rest.split_first() {
            args.operands.push(operand);
            rest =
                if args.before_dashes.is_some() { after } else { args.take_flags(after, valued) };
        }
        args
    }

    /// The flags before the first operand, and the words from there on.
    pub fn leading(words: &'a [String], valued: &str) -> (Self, &'a [String]) {
        let mut args = Self::default();
        let rest = args.take_flags(words, valued);
        (args, rest)
    }

    fn take_flags(&mut self, mut words: &'a [String], valued: &str) -> &'a [String] {
        while let Some((word, after)) = words.split_first() {
            let Some(cluster) = word.strip_prefix('-').filter(|rest| !rest.is_empty()) else {
                break;
            };
            words = after;
            if cluster == "-" {
                self.before_dashes = Some(self.operands.len());
                break;
            }
            let mut next_word = || words.split_off_first().map(String::as_str);
            if let Some(long) = cluster.strip_prefix('-') {
                let (name, value) =
                    long.split_once('=').map_or((long, None), |(n, v)| (n, Some(v)));
                let takes_value =
                    name.len() > 1 && Flag { name, is_long: true, value }.is_among(valued);
                let value = value.or_else(|| takes_value.then(&mut next_word).flatten());
                self.flags.push(Flag { name, is_long: true, value });
                continue;
            }
            let mut letters = cluster;
            while let Some(letter) = letters.chars().next() {
                let (name, rest) = letters.split_at(letter.len_utf8());
                let mut flag = Flag { name, is_long: false, value: None };
                letters = rest;
                if flag.is_among(valued) {
                    flag.value = if rest.is_empty() { next_word() } else { Some(rest) };
                    letters = "";
                }
                self.flags.push(flag);
            }
        }
        words
    }

    /// Whether one of `flags` is given. A long one may be abbreviated.
    pub fn has(&self, flags: &str) -> bool {
        self.flags.iter().any(|flag| flag.is_among(flags))
    }

    pub fn values(&self, flags: &str) -> impl Iterator<Item = &'a str> {
        self.flags.iter().filter(move |flag| flag.is_among(flags)).filter_map(|flag| flag.value)
    }

    pub fn value(&self, flags: &str) -> Option<&'a str> {
        self.values(flags).last()
    }

    pub fn first(&self) -> &'a str {
        self.operands.first().copied().unwrap_or_default()
    }

    pub fn after(&self, count: usize) -> &[&'a str] {
        self.operands.get(count..).unwrap_or_default()
    }
}

impl Flag<'_> {
    fn is_among(&self, flags: &str) -> bool {
        flags.split(' ').any(|known| match known.strip_prefix("--") {
            Some(long) => self.is_long && !self.name.is_empty() && long.starts_with(self.name),
            None => !self.is_long && known.strip_prefix('-') == Some(self.name),
        })
    }
}

/// Whether the command only describes itself.
pub fn asks_for_help(words: &[String]) -> bool {
    const FLAGS: Words = Words::new("--help --version -help");
    // Elsewhere the same word could be the value of a flag, or a file after `--`.
    let is_plain = |word: &String| !word.starts_with('-');
    words.split_last().is_some_and(|(last, before)| FLAGS.has(last) && before.iter().all(is_plain))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clusters_values_and_abbreviations() {
        let words: Vec<String> =
            "-rfo out a --har --name=x -- -b".split(' ').map(Into::into).collect();
        let args = Args::new(&words, "-o");
        assert!(args.has("-r") && args.has("--hard") && !args.has("-b --soft"));
        assert_eq!((args.value("-o"), args.value("--name")), (Some("out"), Some("x")));
        assert_eq!((args.operands, args.before_dashes), (vec!["a", "-b"], Some(1)));
    }
}
