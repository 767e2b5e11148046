//! The built-in policies. They are ordinary policy files, and set only the gate.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pack {
    pub name: &'static str,
    pub(crate) text: &'static str,
}

macro_rules! pack {
    ($name:literal) => {
        Pack { name: $name, text: include_str!(concat!("../packs/", $name, ".toml")) }
    };
}

impl Pack {
    /// From the mildest to the strictest.
    pub const ALL: [Self; 4] =
        [pack!("default"), pack!("open-source"), pack!("strict-corporate"), pack!("high-stakes")];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|pack| pack.name == name)
    }
}
