//! Families of programming languages, by which an edit can be told to lie outside a check.

use vouchsafe_core::Words;
use vouchsafe_shell::path::{extension, file_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    Go,
    Python,
    JavaScript,
    Jvm,
    DotNet,
    Ruby,
    Php,
    C,
    Elixir,
    Swift,
    Shell,
    /// Code that any project may hold, or that we have no tools for.
    Other,
}

/// Each family's extensions, and the names of its manifests.
#[rustfmt::skip]
const FILES: &[(Language, Words)] = &[
    (Language::Rust, Words::new("rs Cargo.toml Cargo.lock")),
    (Language::Go, Words::new("go go.mod go.sum")),
    (Language::Python, Words::new("py pyi pyx pyproject.toml requirements.txt setup.cfg pytest.ini tox.ini")),
    (Language::JavaScript, Words::new("js jsx mjs cjs ts tsx mts cts vue svelte astro package.json tsconfig.json")),
    (Language::Jvm, Words::new("java kt kts scala groovy clj cljs gradle sbt pom.xml")),
    (Language::DotNet, Words::new("cs fs vb csproj fsproj razor cshtml")),
    (Language::Ruby, Words::new("rb rake erb gemspec Gemfile")),
    (Language::Php, Words::new("php composer.json")),
    (Language::C, Words::new("c h cc cpp cxx hpp hh cu m mm cmake CMakeLists.txt meson.build")),
    (Language::Elixir, Words::new("ex exs heex erl hrl")),
    (Language::Swift, Words::new("swift")),
    (Language::Shell, Words::new("sh bash zsh bats")),
    (Language::Other, Words::new("sql proto graphql dart zig hs ml mli lua pl pm r R jl nim sol tf elm cr gleam ps1")),
];

impl Language {
    /// `None` if the file is not code.
    pub fn of_file(path: &str) -> Option<Self> {
        let (name, extension) = (file_name(path), extension(path));
        let is_listed = |files: &Words| {
            files.has(extension)
                || (name.len() > 6 && files.has(name))
                || name == "go.mod" && files.has(name)
        };
        FILES.iter().find(|(_, files)| is_listed(files)).map(|(language, _)| *language)
    }

    /// Whether running its tests also builds it and checks its types.
    pub fn is_compiled(self) -> bool {
        matches!(
            self,
            Self::Rust | Self::Go | Self::Jvm | Self::DotNet | Self::C | Self::Elixir | Self::Swift
        )
    }

    /// Whether a check of this language can depend on code in `other`.
    pub fn can_use(self, other: Self) -> bool {
        self == other
            || self == Self::Other
            || matches!(other, Self::Other | Self::C)
            || (self, other) == (Self::Python, Self::Rust)
    }
}
