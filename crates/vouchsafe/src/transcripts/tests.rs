use std::fs::{self, File};
use std::io::Write;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::latest::Roots;
use super::*;

struct Folder {
    root: PathBuf,
    _guard: tempfile::TempDir,
}

impl Folder {
    fn new() -> Self {
        let guard = tempfile::tempdir().unwrap();
        Self { root: guard.path().canonicalize().unwrap(), _guard: guard }
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    fn write_at(&self, second: u64, name: &str, content: &str) -> PathBuf {
        let path = self.write(name, content);
        let file = File::options().write(true).open(&path).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(second)).unwrap();
        path
    }

    fn roots(&self) -> Roots {
        let home = self.root.clone();
        let [claude, codex, gemini] = ["claude", "codex", "gemini"].map(|name| home.join(name));
        Roots { claude, codex, gemini, home }
    }
}

fn options() -> Options<'static> {
    static POLICY: LazyLock<InForce> = LazyLock::new(InForce::default);
    static DETECTOR: LazyLock<Detector> = LazyLock::new(Detector::default);
    Options {
        policy: &POLICY,
        detector: &DETECTOR,
        extent: Extent::Session,
        digest: true,
        timeline: false,
        lengths: None,
        progress: &|_| {},
    }
}

const BOOKKEEPING: &str = "{\"type\":\"mode\",\"sessionId\":\"s\"}\n";

fn call(id: &str, tool: &str) -> String {
    let block = json!({"type": "tool_use", "id": id, "name": tool, "input": {"command": "ls"}});
    format!("{}\n", json!({"type": "assistant", "message": {"content": [block]}}))
}

fn delegation(agent: &str) -> String {
    let message = json!({"content": [{"type": "tool_result", "tool_use_id": agent}]});
    let result = json!({"type": "user", "message": message, "toolUseResult": {"agentId": agent}});
    format!("{}{result}\n", call(agent, "Task"))
}

/// A rollout that spawns `child`.
fn rollout(header: Value, child: &str) -> String {
    let item = |payload| json!({"type": "response_item", "payload": payload});
    let receipt = json!({"agent_id": child}).to_string();
    let records = [
        json!({"type": "session_meta", "payload": header}),
        item(json!({"type": "function_call", "name": "spawn_agent", "call_id": child})),
        item(json!({"type": "function_call_output", "call_id": child, "output": receipt})),
    ];
    records.map(|record| format!("{record}\n")).concat()
}

fn names(run: &JudgedRun) -> Vec<&str> {
    run.sources.iter().map(|source| source.name()).collect()
}

#[test]
fn a_session_takes_its_subagents_from_every_layout_and_nowhere_else() {
    let folder = Folder::new();
    let main = folder.write("s.jsonl", delegation("b") + &delegation("x/../../outside"));
    folder.write("s/subagents/agent-a.jsonl", call("1", "Bash"));
    folder.write("s/subagents/agent-a.meta.json", "{}");
    folder.write("s/subagents/workflows/w/agent-c.jsonl", call("2", "Bash"));
    folder.write("s/subagents/workflows/w/journal.jsonl", "{}");
    folder.write("agent-b.jsonl", call("3", "Bash"));
    folder.write("agent-x/y", "");
    folder.write("outside.jsonl", call("4", "Bash"));
    let run = judge(&Input::File(main), &options()).unwrap().remove(0);
    assert_eq!(names(&run), ["s.jsonl", "agent-a.jsonl", "agent-c.jsonl", "agent-b.jsonl"]);
    assert_eq!(run.judgement.counts.tool_calls, 5);
}

#[test]
fn a_rollouts_child_can_start_the_next_day_and_cannot_loop() {
    let folder = Folder::new();
    folder.write("2026/02/28/rollout-t-p.jsonl", rollout(json!({}), "c"));
    folder.write("2026/03/01/rollout-t-c.jsonl", rollout(json!({"source": {"subagent": {}}}), "p"));
    let batch = Listing::of(std::slice::from_ref(&folder.root)).judge(&options());
    assert_eq!(
        Vec::from_iter(batch.runs.iter().map(names)),
        [["rollout-t-p.jsonl", "rollout-t-c.jsonl"]]
    );
}

#[test]
fn a_compressed_file_is_digested_as_stored() {
    let bytes = zstd::encode_all(call("1", "Bash").as_bytes(), 0).unwrap();
    let (length, digest) = (bytes.len() as u64, Sha256::digest(&bytes).into());
    let run = judge(&Input::Memory { name: "s".into(), bytes }, &options()).unwrap().remove(0);
    assert_eq!((run.sources[0].length, run.sources[0].sha256), (length, Some(digest)));
    assert_eq!(run.judgement.counts.tool_calls, 1);
}

#[test]
fn a_grown_run_is_judged_as_it_was() {
    let folder = Folder::new();
    let main = folder.write("s.jsonl", call("1", "Bash"));
    // The transcript grows while it is being read.
    let append = |_| {
        let mut file = File::options().append(true).open(&main).unwrap();
        file.write_all(call("2", "Bash").as_bytes()).unwrap();
    };
    let input = Input::File(main.clone());
    let sealed = judge(&input, &Options { progress: &append, ..options() }).unwrap().remove(0);
    assert_eq!(sealed.judgement.counts.tool_calls, 1);

    folder.write("s/subagents/agent-late.jsonl", call("3", "Bash"));
    let lengths = [("s.jsonl".to_owned(), sealed.sources[0].length)];
    assert_eq!(judge(&input, &Options { lengths: Some(&lengths), ..options() }).unwrap(), [sealed]);
}

#[test]
fn a_tail_is_bookkeeping_only_if_it_can_hold_nothing_else() {
    let folder = Folder::new();
    let sealed = call("1", "Bash");
    let late = call("2", "Bash");
    for (tail, expected) in
        [("", true), (BOOKKEEPING, true), (&late, false), ("{\"ty", false), ("x\n", false)]
    {
        let path = folder.write("s.jsonl", sealed.clone() + tail);
        assert_eq!(tail_is_bookkeeping(&path, sealed.len() as u64), expected, "{tail}");
    }
}

#[test]
fn a_folder_sorts_its_files_into_runs_unreadable_and_skipped() {
    let folder = Folder::new();
    let named = folder.write("b.jsonl", delegation("x"));
    folder.write("agent-x.jsonl", call("1", "Bash"));
    folder.write("agent-orphan.jsonl", call("1", "Bash"));
    folder.write("c.log", call("1", "Bash"));
    folder.write("empty.jsonl", "");
    folder.write("other.jsonl", "{}");
    folder.write("idle.jsonl", BOOKKEEPING);
    folder.write("notes.md", "# Notes");

    let read = AtomicU64::new(0);
    let progress = |count| _ = read.fetch_add(count, Ordering::Relaxed);
    let listing = Listing::of(&[folder.root.clone(), named, folder.root.join("missing")]);
    let total = listing.total_bytes();
    let batch = listing.judge(&Options { progress: &progress, ..options() });

    let runs: Vec<_> = batch.runs.iter().map(names).collect();
    assert_eq!(runs, [vec!["agent-orphan.jsonl"], vec!["b.jsonl", "agent-x.jsonl"], vec!["c.log"]]);
    let causes: Vec<_> = batch.unreadable.iter().map(|file| &file.cause).collect();
    assert!(matches!(causes[..], [Error::Empty, Error::Io(_), Error::UnknownFormat]), "{causes:?}");
    assert_eq!((batch.skipped, read.into_inner()), (2, total));
}

#[cfg(unix)]
#[test]
fn loops_and_pipes_in_a_folder_are_skipped() {
    let folder = Folder::new();
    folder.write("s.jsonl", call("1", "Bash"));
    std::os::unix::fs::symlink(&folder.root, folder.root.join("loop")).unwrap();
    let pipe = std::process::Command::new("mkfifo").arg(folder.root.join("pipe.jsonl")).status();
    assert!(pipe.unwrap().success());
    let batch = Listing::of(std::slice::from_ref(&folder.root)).judge(&options());
    assert_eq!((batch.runs.len(), batch.unreadable.len(), batch.skipped), (1, 0, 2));
}

#[test]
fn the_latest_session_is_the_projects_newest_conversation() {
    let folder = Folder::new();
    let (project, inner) = (folder.root.join("my.app"), folder.root.join("my.app/src"));
    folder.write("my.app/.git", "");
    folder.write("my.app/src/lib.rs", "");
    let encoded = project.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let claude = |second, name: &str, content: &str| {
        folder.write_at(second, &format!("claude/projects/{encoded}/{name}.jsonl"), content)
    };
    let codex = |second, id: &str, header| {
        let name = format!("codex/sessions/2026/03/01/rollout-2026-03-01T10-00-00-{id}.jsonl");
        folder.write_at(second, &name, &rollout(header, "none"))
    };
    let older = claude(1, "aa1", &call("1", "Bash"));
    let newer = claude(2, "aa2", &call("1", "Bash"));
    let newest = codex(3, "cc1", json!({"cwd": project}));
    let elsewhere = codex(4, "dd1", json!({"cwd": "/elsewhere"}));
    codex(5, "cc2", json!({"cwd": project, "source": {"subagent": "review"}}));
    claude(6, "idle", BOOKKEEPING);
    claude(7, "agent-x", &call("1", "Bash"));

    let latest = |agent, session| folder.roots().latest(&inner, agent, session);
    assert_eq!(latest(None, None).unwrap(), newest);
    assert_eq!(latest(Some(Agent::Claude), None).unwrap(), newer);
    assert_eq!(latest(None, Some("aa1")).unwrap(), older);
    assert_eq!(latest(None, Some("dd")).unwrap(), elsewhere);
    assert!(latest(None, Some("aa")).unwrap_err().to_string().contains("2 sessions"));
}

#[test]
fn a_session_in_the_home_folder_is_no_projects_and_the_error_says_where_it_looked() {
    let folder = Folder::new();
    folder.write("app/lib.rs", "");
    folder.write("codex/sessions/rollout-x.jsonl", rollout(json!({"cwd": folder.root}), "none"));
    let error =
        folder.roots().latest(&folder.root.join("app"), None, None).unwrap_err().to_string();
    for place in ["projects", "-app\n", "archived_sessions"] {
        assert!(error.contains(place), "{error}");
    }
}
