use vouchsafe_core::judgement::ClaimKind;

/// A set of the kinds of claim that a command can bear on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kinds(u8);

impl Kinds {
    pub const NONE: Self = Self(0);
    pub const TESTS: Self = Self::of(ClaimKind::Tests);
    pub const BUILD: Self = Self::of(ClaimKind::Build);
    pub const LINT: Self = Self::of(ClaimKind::Lint);
    pub const TYPES: Self = Self::of(ClaimKind::Types);
    pub const CHECKS: Self = Self::TESTS.and(Self::BUILD).and(Self::LINT).and(Self::TYPES);

    pub const fn of(kind: ClaimKind) -> Self {
        Self(1 << kind as u8)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, kind: ClaimKind) -> bool {
        self.0 & Self::of(kind).0 != 0
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = ClaimKind> {
        ClaimKind::ALL.iter().copied().filter(move |&kind| self.has(kind))
    }
}

impl FromIterator<Kinds> for Kinds {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, Self::and)
    }
}
