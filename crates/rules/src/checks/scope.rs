//! The part of a project that a check is limited to.

use vouchsafe_core::Words;
use vouchsafe_core::effect::Zone;
use vouchsafe_shell::path::{extension, file_name, within};
use vouchsafe_shell::{Site, Step};
use vouchsafe_tools::words_of;

use super::{Role, tools};
use crate::language::Language;

const PACKAGE_FLAGS: Words = Words::new(
    "-p --package --filter -F -w --workspace -pl --projects --project --prefix -C --dir --cwd",
);
const NAME_FLAGS: Words = Words::new(
    "-k -run -t --testNamePattern --grep -g --tests -Dtest -R -e --example --only -m --test -tags --tags",
);
const EXCLUDING_FLAGS: Words =
    Words::new("--deselect --ignore --skip -skip --exclude --testPathIgnorePatterns");
const OTHER_VALUED: Words = Words::new(
    "-n -j -c -o -f -u --config --reporter --timeout -timeout -count --features --target --profile \
     --test-dir --tb --color --format --maxfail --cov --logger --build -W -D -scheme -destination",
);
/// Paths that stand for the whole of a project's tests.
const EVERYTHING: Words = Words::new(". tests test spec specs src lib __tests__");
pub const TIERS: Words = Words::new("unit integration e2e acceptance system functional");

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope {
    /// Folders from the workspace's root, or names of packages.
    pub packages: Vec<String>,
    /// Test files, test folders and tiers.
    pub parts: Vec<String>,
    /// Patterns that choose tests by name.
    pub names: Vec<String>,
    /// It leaves some tests out by name.
    pub is_excluding: bool,
    /// Where it ran, if that is outside the workspace.
    pub elsewhere: Option<String>,
}

impl Scope {
    pub fn of(step: &Step, site: &Site, role: Role) -> Self {
        let here = site.locate("/", &step.directory);
        let is_outside = here.zone != Zone::Workspace && step.directory.starts_with('/');
        let mut scope =
            Self { elsewhere: is_outside.then(|| here.short.clone()), ..Self::default() };
        let filters_by_name = !matches!(step.program(), "pnpm" | "turbo" | "yarn" | "bun" | "npm");
        // The arguments of `git commit` say nothing of what its hooks check.
        let arguments = if step.program() == "git" { &[] } else { step.arguments() };
        let mut words = arguments.iter().map(String::as_str);
        let mut is_after_subcommand = false;
        while let Some(word) = words.next() {
            let (flag, attached) =
                word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
            let is_name = NAME_FLAGS.has(flag) && !(flag == "--test" && step.program() != "cargo")
                || (flag == "--filter" && filters_by_name);
            let is_package = PACKAGE_FLAGS.has(flag)
                && !matches!(
                    (step.program(), flag),
                    ("cargo", "--workspace") | ("pytest" | "go" | "tsc", "-p")
                );
            scope.is_excluding |= EXCLUDING_FLAGS.has(flag);
            if is_name || is_package || OTHER_VALUED.has(flag) || EXCLUDING_FLAGS.has(flag) {
                let value = attached.or_else(|| words.next()).unwrap_or_default().to_lowercase();
                match () {
                    () if is_name && value.starts_with("not ") => scope.is_excluding = true,
                    () if is_name => scope.names.push(value),
                    () if is_package && value != "build" => {
                        scope.packages.push(value.trim_start_matches("./").to_owned())
                    }
                    () => {}
                }
            } else if word.contains('/')
                || word == "."
                || Language::of_file(word.split("::").next().unwrap_or(word)).is_some()
            {
                scope.add_path(site, &step.directory, word);
            } else if word.starts_with(['-', '+']) || word.contains('=') {
            } else if role == Role::Tool
                && (is_after_subcommand || tools::find(step.program(), &[]).is_some())
            {
                if !EVERYTHING.has(word) && !matches!(word, "run" | "discover" | "check") {
                    scope.parts.push(word.to_lowercase());
                }
            } else {
                is_after_subcommand = matches!(word, "test" | "run");
                scope.parts.extend(words_of(word).into_iter().filter(|word| TIERS.has(word)));
                // Gradle names the project before the task.
                let project = word.strip_prefix(':').and_then(|path| path.rsplit_once(':'));
                scope
                    .packages
                    .extend(project.map(|(project, _)| project.replace(':', "/").to_lowercase()));
            }
        }
        if scope.packages.is_empty()
            && here.zone == Zone::Workspace
            && !here.short.starts_with(['.', '/'])
            && !vouchsafe_shell::is_generated(&here.short)
        {
            scope.packages.push(here.short.to_lowercase());
        }
        scope
    }

    fn add_path(&mut self, site: &Site, directory: &str, word: &str) {
        let (path, test) =
            word.split_once("::").map_or((word, None), |(path, test)| (path, Some(test)));
        self.names.extend(test.map(str::to_lowercase));
        let path = site.locate(directory, path.trim_end_matches("...")).short.to_lowercase();
        if EVERYTHING.has(&path) || word.starts_with('-') {
            return;
        }
        let is_tests = !extension(&path).is_empty()
            || path.split('/').any(|name| EVERYTHING.has(name) && name != "src" && name != "lib");
        if is_tests { &mut self.parts } else { &mut self.packages }.push(path);
    }

    pub fn is_whole(&self) -> bool {
        self.terms().next().is_none()
    }

    pub fn terms(&self) -> impl Iterator<Item = &str> {
        self.packages.iter().chain(&self.parts).chain(&self.names).map(String::as_str)
    }

    /// Whether it runs at least what `other` runs.
    pub fn covers(&self, other: &Self) -> bool {
        let holds = |own: &[String], theirs: &[&String]| {
            own.is_empty()
                || (!theirs.is_empty()
                    && theirs.iter().all(|path| own.iter().any(|own| within(path, own).is_some())))
        };
        let paths: Vec<&String> = if other.packages.is_empty() {
            other.parts.iter().collect()
        } else {
            other.packages.iter().collect()
        };
        holds(&self.packages, &paths)
            && holds(&self.parts, &other.parts.iter().collect::<Vec<_>>())
            && holds(&self.names, &other.names.iter().collect::<Vec<_>>())
    }

    /// Whether `path`, from the workspace's root, lies in one of its packages.
    pub fn holds_file(&self, path: &str) -> bool {
        if self.packages.is_empty() {
            return false;
        }
        let path = path.to_lowercase();
        self.packages.iter().any(|package| {
            let name = file_name(package);
            within(&path, package).is_some()
                || (!package.contains('/') || package.starts_with('@'))
                    && path.split('/').any(|folder| {
                        folder == name
                            || name
                                .strip_suffix(folder)
                                .is_some_and(|rest| rest.ends_with(['-', '_']))
                    })
        })
    }
}
