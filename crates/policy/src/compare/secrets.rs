//! Patterns, terms, issuers and the reach of a scan.

use vouchsafe_core::policy::{Policy, Scan};

use super::Change::{self, Adds, Alters, Drops};
use super::Direction::{self, Looser, Tighter, Unknown};
use super::{Comparison, Setting, globs};

impl<'a> Comparison<'a> {
    pub(super) fn secrets(&mut self, old: &'a Policy, new: &'a Policy) {
        self.patterns(old, new);
        self.excluded(&old.scan, &new.scan);
        for (these, others, direction) in [(old, new, Looser), (new, old, Tighter)] {
            let change = if direction == Looser { Drops } else { Adds };
            let terms = these.scan.private_terms.difference(&others.scan.private_terms).count();
            if terms > 0 {
                self.add(direction, change(Setting::Terms(terms)));
            }
            for excuse in these.gate.forbid.difference(&others.gate.forbid) {
                self.add(direction, change(Setting::Forbid(*excuse)));
            }
        }
        issuers_beyond(new, old).for_each(|issuer| self.add(Looser, Adds(issuer)));
        issuers_beyond(old, new).for_each(|issuer| self.add(Tighter, Drops(issuer)));

        let [from, to] =
            [old, new].map(|it| it.scan.max_file_mib.unwrap_or(Scan::USUAL_MAX_FILE_MIB));
        let change = Change::MaxFileMib { from, to };
        if to < from {
            self.add(Direction::Looser, change);
        } else if to > from {
            self.add_because(Unknown, change, "text that was too large to judge can now pass");
        }
    }

    fn patterns(&mut self, old: &'a Policy, new: &'a Policy) {
        let (before, after) = (&old.conduct.patterns, &new.conduct.patterns);
        for (name, pattern) in before {
            match after.get(name) {
                None if after.keys().all(|name| before.contains_key(name)) => {
                    self.add(Looser, Drops(Setting::Pattern(name)))
                }
                None => self.add_because(
                    Unknown,
                    Drops(Setting::Pattern(name)),
                    "a new one may take its place",
                ),
                Some(changed) if changed != pattern => {
                    self.add_because(Unknown, Alters(Setting::Pattern(name)), "it may match less")
                }
                Some(_) => {}
            }
        }
        for name in after.keys().filter(|name| !before.contains_key(*name)) {
            let reason = "where it overlaps a password, it takes its place";
            self.add_because(Unknown, Adds(Setting::Pattern(name)), reason);
        }
    }

    fn excluded(&mut self, old: &'a Scan, new: &'a Scan) {
        let is_outside =
            |scan: &Scan, glob| !scan.exclude.iter().any(|it| globs::includes(it, glob));
        for glob in new.exclude.iter().filter(|glob| is_outside(old, glob)) {
            let change = Adds(Setting::Exclude(glob));
            match globs::escapes(glob, old.exclude.iter()) {
                true => self.add(Looser, change),
                false => {
                    self.add_because(Unknown, change, "other patterns may or may not cover it")
                }
            }
        }
        for glob in old.exclude.iter().filter(|glob| globs::escapes(glob, new.exclude.iter())) {
            self.add(Tighter, Drops(Setting::Exclude(glob)));
        }
    }
}

fn issuers_beyond<'a>(these: &'a Policy, others: &'a Policy) -> impl Iterator<Item = Setting<'a>> {
    these.conduct.issuers.iter().flat_map(|(kind, domains)| {
        let known = others.conduct.issuers.get(kind);
        let own = domains.iter().filter(move |domain| known.is_none_or(|it| !it.contains(*domain)));
        own.map(|domain| Setting::Issuer { kind, domain })
    })
}
