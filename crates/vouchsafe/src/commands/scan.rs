use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use jiff::Timestamp;
use vouchsafe_core::gate::Excuse;
use vouchsafe_report::sarif::Anchor;
use vouchsafe_report::scan::Report;
use vouchsafe_scan::{BASELINE_NAME, Baseline, Buffer, Outcome, Scanner};

use crate::exit::Exit;
use crate::files::{self, Access, MEBIBYTE};
use crate::output::{self, Delivery, shown};
use crate::tree::{self, Changes, Start};
use crate::{policies, ruling};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").args(["all", "staged", "range", "history"]))]
pub struct Arguments {
    /// Files, folders, or `-` for standard input [default: the workspace]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also scan what git ignores
    #[arg(long)]
    all: bool,
    /// Scan what the next commit would add
    #[arg(long)]
    staged: bool,
    /// Scan what these commits add, such as `main..HEAD`
    #[arg(long, value_name = "RANGE")]
    range: Option<String>,
    /// Scan what any commit on any branch adds
    #[arg(long)]
    history: bool,
    /// The accepted findings [default: `vouchsafe.baseline` at the project's root]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept every present finding, by adding it to the baseline
    #[arg(long)]
    update_baseline: bool,
    #[command(flatten)]
    policy: policies::Choice,
    #[command(flatten)]
    delivery: Delivery,
    /// List every finding, waived ones too, and every path that was left out
    #[arg(short, long)]
    verbose: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let workspace = arguments.workspace()?;
    let root = files::repository_around(&workspace).unwrap_or(&workspace);
    let policy = arguments.policy.in_force_at(&workspace)?;
    let scanner = Scanner::new(&policy)?;
    let baseline_path = arguments.baseline.clone().unwrap_or_else(|| root.join(BASELINE_NAME));
    let is_optional = arguments.baseline.is_none() || arguments.update_baseline;
    let is_baseline = |out: &Path| files::resolved(out) == files::resolved(&baseline_path);
    ensure!(!arguments.delivery.file().is_some_and(is_baseline), "`--out` names the baseline");
    arguments.delivery.prepare()?;
    let mut baseline = read_baseline(&baseline_path, is_optional)?;
    let is_forbidden = policy.gates().iter().any(|gate| gate.forbid.contains(&Excuse::Baseline));
    ensure!(!(arguments.update_baseline && is_forbidden), "the policy forbids a baseline");

    let starts = arguments.starts(root)?;
    let (outcome, commits) = match arguments.changes() {
        Some(changes) => tree::scan_changes(
            changes,
            root,
            arguments.part_of_repository(&starts, root)?,
            &scanner,
        )?,
        None => (scan_files(arguments, &starts, &scanner)?, None),
    };
    let mut outcome = outcome.sorted();
    if arguments.update_baseline {
        let added = baseline.accept(&outcome.findings, &scanner.detector);
        files::replace(&baseline_path, &baseline.to_string(), Access::Usual)
            .with_context(|| files::cannot_write(&baseline_path))?;
        output::note(&format!("added {added} to `{}`", shown(&baseline_path)));
    }
    baseline.excuse(&mut outcome.findings);

    let is_whole_tree =
        arguments.changes().is_none() && starts.iter().any(|start| start.absolute == root);
    let (ruling, expired) = ruling::rule_on_files(&outcome.findings, &policy, Timestamp::now());
    let report = Report {
        title: arguments.title(&workspace),
        ruling,
        expired,
        outcome: &outcome,
        commits,
        unused_baseline: is_whole_tree.then(|| baseline.unused(&outcome.findings)),
        policy: &policy,
        detector: &scanner.detector,
    };
    arguments.delivery.deliver_anchored(&report, arguments.verbose, || {
        let [root, base] =
            [root, &arguments.base(&starts, root)].map(|it| report.path(&it.to_string_lossy()));
        Anchor { root, base }
    })?;
    Ok(report.ruling.verdict.into())
}

impl Arguments {
    /// A folder that is scanned alone brings its own policy and baseline, as do files of one repository.
    fn workspace(&self) -> anyhow::Result<PathBuf> {
        let repository =
            |path: &PathBuf| Some(files::repository_around(&path.canonicalize().ok()?)?.to_owned());
        let here = real_path(&self.policy.workspace)?;
        match self.paths.as_slice() {
            _ if self.policy.workspace != Path::new(".") => Ok(here),
            [only] if only.is_dir() => real_path(only),
            paths => {
                let theirs =
                    paths.first().and_then(repository).filter(|root| !here.starts_with(root));
                let holds_all = |root: &PathBuf| {
                    paths.iter().all(|path| repository(path).as_ref() == Some(root))
                };
                Ok(theirs.filter(holds_all).unwrap_or(here))
            }
        }
    }

    fn title(&self, workspace: &Path) -> String {
        let is_named = |path: &&PathBuf| *path != Path::new(".");
        let named: Vec<_> =
            self.paths.iter().filter(is_named).map(|path| path.to_string_lossy()).collect();
        let folder = workspace.file_name().unwrap_or_default().to_string_lossy();
        let what = if named.is_empty() { folder.into_owned() } else { named.join(", ") };
        match self.changes() {
            Some(Changes::Staged) => format!("{what}, staged changes"),
            Some(Changes::History) => format!("{what}, history"),
            Some(Changes::Range(range)) => format!("{what}, {range}"),
            None => what,
        }
    }

    /// The folder from which the report's paths start.
    fn base(&self, starts: &[Start], root: &Path) -> PathBuf {
        match starts {
            _ if self.changes().is_some() && self.paths.is_empty() => root.into(),
            [only] if only.shown.is_empty() => only.absolute.clone(),
            _ => files::resolved(Path::new(".")),
        }
    }

    fn changes(&self) -> Option<Changes<'_>> {
        let whole = if self.staged {
            Some(Changes::Staged)
        } else {
            self.history.then_some(Changes::History)
        };
        whole.or(self.range.as_deref().map(Changes::Range))
    }

    fn starts(&self, root: &Path) -> anyhow::Result<Vec<Start>> {
        let default = [self.policy.workspace.clone()];
        let paths = if self.paths.is_empty() { &default } else { self.paths.as_slice() };
        let start = |path: &PathBuf| {
            let absolute = real_path(path)?;
            let is_folder = absolute.is_dir();
            ensure!(
                is_folder || absolute.is_file(),
                "`{}` is a pipe or a device; send it to `vouchsafe scan -`",
                path.display()
            );
            let typed = path.to_string_lossy();
            let typed = typed.trim_start_matches("./").trim_end_matches('/');
            let shown = if is_folder && (paths.len() == 1 || typed == ".") { "" } else { typed };
            let inside = absolute.strip_prefix(root).ok().or(absolute.file_name().map(Path::new));
            let from_root = inside.unwrap_or(path).to_string_lossy().into_owned();
            Ok(Start { absolute, shown: shown.into(), from_root })
        };
        let mut starts: Vec<Start> =
            paths.iter().filter(|path| *path != "-").map(start).collect::<anyhow::Result<_>>()?;
        starts.sort_by(|a, b| a.absolute.cmp(&b.absolute));
        starts.dedup_by(|later, earlier| later.absolute == earlier.absolute);
        Ok(starts)
    }

    /// The folder to which a scan of changes keeps. With none named, it takes in the whole.
    fn part_of_repository<'a>(&self, starts: &'a [Start], root: &Path) -> anyhow::Result<&'a str> {
        ensure!(root.join(".git").exists(), "`{}` is not in a git repository", root.display());
        match starts {
            _ if self.paths.is_empty() => Ok(""),
            [only] if only.absolute.is_dir() && only.absolute.starts_with(root) => {
                Ok(&only.from_root)
            }
            _ => {
                bail!("a scan of git's changes takes at most one PATH, a folder of the repository")
            }
        }
    }
}

fn scan_files(
    arguments: &Arguments,
    starts: &[Start],
    scanner: &Scanner,
) -> anyhow::Result<Outcome> {
    let mut outcome = tree::scan_paths(starts, arguments.all, scanner);
    if arguments.paths.iter().any(|path| path == "-") {
        outcome =
            outcome.and(scanner.scan("-", "-", None, io::stdin().lock(), &mut Buffer::default()));
    }
    if outcome.files == 0 && outcome.findings.is_empty() {
        let first = outcome.omitted.first();
        let why = first.map(|it| format!(", apart from what is left out as `{}`", it.why));
        bail!("there is no file to scan{}", why.unwrap_or_default());
    }
    Ok(outcome)
}

fn real_path(path: &Path) -> anyhow::Result<PathBuf> {
    // A shell's pipe has no real path.
    let real = path.canonicalize().or_else(|_| path.metadata().map(|_| path.into()));
    real.with_context(|| format!("cannot open `{}`", path.display()))
}

fn read_baseline(path: &Path, is_optional: bool) -> anyhow::Result<Baseline> {
    if is_optional && !path.exists() {
        return Ok(Baseline::default());
    }
    let read = || {
        ensure!(path.metadata()?.is_file(), "it is not a regular file");
        let bytes = files::read_decoded(std::fs::File::open(path)?, 64 * MEBIBYTE)?;
        Ok(Baseline::parse(&String::from_utf8_lossy(&bytes))?)
    };
    read().with_context(|| format!("cannot read the baseline `{}`", path.display()))
}
