//! Keys on disk, and sealing to a file.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use jiff::Timestamp;
use vouchsafe_core::judgement::JudgedRun;
use vouchsafe_core::policy::InForce;
use vouchsafe_evidence::runs::{self, Judged};
use vouchsafe_evidence::{Fingerprint, PrivateKey, PublicKey, looks_like_evidence};

use crate::files::{self, Access, cannot_write};
use crate::home::Home;
use crate::output;

pub struct Sealed {
    pub fingerprint: Fingerprint,
    /// Where the public half of the user's key is, if the key was made just now.
    pub new_public_key: Option<PathBuf>,
}

pub struct Signer {
    pub key: PrivateKey,
    /// As in [`Sealed`].
    pub new_public_key: Option<PathBuf>,
}

/// Fails as [`seal`] would for this key or this path, so that long work is not done in vain.
pub fn prepare(key: Option<&Path>, out: &Path) -> anyhow::Result<()> {
    match key {
        Some(path) => drop(read_private_key(path)?),
        None => drop(existing_user_key()?),
    }
    check_destination(out)
}

/// Writes evidence to `out`, or for `-` to standard output. With no `key`, the user's signs.
pub fn seal(
    runs: &[JudgedRun],
    unreadable: u64,
    policy: &InForce,
    now: Timestamp,
    key: Option<&Path>,
    out: &Path,
) -> anyhow::Result<Sealed> {
    check_destination(out)?;
    let Signer { key, new_public_key } = match key {
        Some(path) => Signer { key: read_private_key(path)?, new_public_key: None },
        None => user_key()?,
    };
    let rules_run = &vouchsafe_rules::rules_run(policy);
    let evidence = runs::seal(&Judged { runs, unreadable, policy, rules_run, now }, &key)?;
    if out == "-" {
        output::print(&evidence)?;
    } else {
        files::replace(out, &evidence, Access::Usual).with_context(|| cannot_write(out))?;
    }
    Ok(Sealed { fingerprint: key.public().fingerprint(), new_public_key })
}

pub fn fresh_key() -> anyhow::Result<PrivateKey> {
    let mut seed = [0; 32];
    getrandom::fill(&mut seed).context("cannot get randomness for a key")?;
    Ok(PrivateKey::from_seed(&seed))
}

/// The user's key, which is made on first use.
pub fn user_key() -> anyhow::Result<Signer> {
    if let Some(key) = existing_user_key()? {
        return Ok(Signer { key, new_public_key: None });
    }
    let (path, key) = (user_key_path()?, fresh_key()?);
    files::create_private_folder(files::folder_of(&path)).with_context(|| cannot_write(&path))?;
    match files::create(&path, &key.to_pem()?, Access::Owner) {
        // Another process came first, and everyone must sign with its key.
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            return Ok(Signer { key: read_private_key(&path)?, new_public_key: None });
        }
        created => created.with_context(|| cannot_write(&path))?,
    }
    let public = public_path(&path);
    files::replace(&public, &key.public().to_pem()?, Access::Usual)
        .with_context(|| cannot_write(&public))?;
    Ok(Signer { key, new_public_key: Some(public) })
}

pub fn existing_user_key() -> anyhow::Result<Option<PrivateKey>> {
    let path = user_key_path()?;
    path.exists().then(|| read_private_key(&path)).transpose()
}

/// Writes a new key to `path` and its public half beside it, unless either file exists.
pub fn create_key_pair(path: &Path) -> anyhow::Result<PublicKey> {
    let (key, public) = (fresh_key()?, public_path(path));
    for file in [path, &public] {
        let name = file.display();
        ensure!(
            file.symlink_metadata().is_err(),
            "`{name}` exists, and a key is never overwritten"
        );
    }
    files::create(path, &key.to_pem()?, Access::Owner).with_context(|| cannot_write(path))?;
    files::create(&public, &key.public().to_pem()?, Access::Usual)
        .with_context(|| cannot_write(&public))?;
    Ok(key.public())
}

pub fn public_path(private: &Path) -> PathBuf {
    private.with_added_extension("pub")
}

pub fn read_public_key(path: &Path) -> anyhow::Result<PublicKey> {
    read_key(path, PublicKey::from_pem)
}

fn read_private_key(path: &Path) -> anyhow::Result<PrivateKey> {
    read_key(path, PrivateKey::from_pem)
}

fn read_key<K>(
    path: &Path,
    parse: fn(&str) -> Result<K, vouchsafe_evidence::Error>,
) -> anyhow::Result<K> {
    let read = || anyhow::Ok(parse(&files::read_text(path)?)?);
    read().with_context(|| format!("cannot use `{}` as a key", path.display()))
}

fn user_key_path() -> anyhow::Result<PathBuf> {
    Ok(Home::locate()?.data.join("keys").join("user"))
}

/// Evidence replaces only evidence, so that a slip of the arguments costs no transcript or key.
fn check_destination(out: &Path) -> anyhow::Result<()> {
    if out == "-" {
        return Ok(());
    }
    files::check_writable(out)?;
    if out.is_file() {
        let start = start_of(out).with_context(|| cannot_write(out))?;
        let is_replaceable = start.is_empty() || looks_like_evidence(&start);
        ensure!(is_replaceable, "{}: it holds something other than evidence", cannot_write(out));
    }
    Ok(())
}

pub fn is_key_or_evidence(path: &Path) -> bool {
    start_of(path)
        .is_ok_and(|start| start.starts_with(b"-----BEGIN ") || looks_like_evidence(&start))
}

fn start_of(path: &Path) -> io::Result<Vec<u8>> {
    files::read_decoded(File::open(path)?.take(256), files::MEBIBYTE)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use vouchsafe_core::judgement::{Extent, Judgement, Source};
    use vouchsafe_evidence::check::Outcome;

    use super::*;

    #[test]
    fn evidence_replaces_evidence_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let [key, out] = ["key", "run.json"].map(|name| folder.path().join(name));
        let public = create_key_pair(&key).unwrap();
        let sources = vec![Source { path: "a.jsonl".into(), length: 1, sha256: Some([0; 32]) }];
        let (extent, judgement) = (Extent::Session, Judgement::default());
        let judged = [JudgedRun { format: "codex", sources, part: None, extent, judgement }];
        let seal_to = |out: &Path, unreadable| {
            seal(&judged, unreadable, &InForce::default(), Timestamp::UNIX_EPOCH, Some(&key), out)
        };

        for (unreadable, outcome) in [(1, Outcome::Incomplete), (0, Outcome::Verified)] {
            assert_eq!(seal_to(&out, unreadable).unwrap().fingerprint, public.fingerprint());
            let verification = runs::verify(&fs::read(&out).unwrap(), &[public]).unwrap();
            assert_eq!(verification.outcome(), outcome);
        }
        for refused in [&key, folder.path(), &folder.path().join("gone/run.json")] {
            assert!(prepare(Some(&key), refused).is_err() && seal_to(refused, 0).is_err());
        }
        assert_eq!(read_private_key(&key).unwrap().public(), public);
        assert!(prepare(Some(&public_path(&key)), &out).is_err());
    }
}
