//! Archives, and input that is built to be too large or too deep.

use std::io::{Cursor, Write};

use serde_json::json;
use vouchsafe_trace::Error;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::frameworks::inspect_sample;
use crate::records::chat::{self, STORY};
use crate::support::runs;

fn archive(method: CompressionMethod, files: &[(String, String)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn samples(count: u32) -> Vec<(String, String)> {
    (1..=count).map(|id| (format!("samples/{id}.json"), inspect_sample(id).to_string())).collect()
}

/// Makes the archive's directory state `size` for every file.
fn with_stated_size(mut zip: Vec<u8>, size: u32) -> Vec<u8> {
    for entry in memchr::memmem::find_iter(&zip.clone(), b"PK\x01\x02") {
        zip[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
    }
    zip
}

#[test]
fn each_sample_of_an_archive_is_a_run_and_a_bad_one_spoils_no_other() {
    let mut files = samples(3);
    files[1].1.truncate(30);
    for method in [CompressionMethod::Stored, CompressionMethod::Deflated, CompressionMethod::Zstd]
    {
        let zip = archive(method, &files);
        let found = runs(&zip).unwrap();
        assert_eq!(
            Vec::from_iter(found.iter().map(|run| &run.2)),
            [&STORY[..], &["damage"], &STORY]
        );
        assert_eq!(found[2].1, "sample 3, epoch 1");
        assert!(matches!(runs(&zip[..zip.len() / 2]), Err(Error::Damaged(_))));
    }
}

#[test]
fn another_kind_of_archive_is_no_transcript() {
    let zip = archive(CompressionMethod::Stored, &[("a.json".into(), chat::run().to_string())]);
    assert!(matches!(runs(zip), Err(Error::UnknownFormat)));
}

#[test]
fn an_archive_is_refused_for_its_stated_sizes_and_not_read_past_them() {
    let read = |count, size| {
        runs(with_stated_size(archive(CompressionMethod::Deflated, &samples(count)), size))
    };
    let refusal = |count, size| read(count, size).unwrap_err().to_string();
    assert!(refusal(1, (512 << 20) + 1).contains("a sample of over 512 MiB"));
    assert!(refusal(33, 512 << 20).contains("expands to over 16 GiB"));
    assert_eq!(read(1, 10).unwrap()[0].2, ["damage"]);
}

#[test]
fn a_run_may_lie_eight_levels_deep() {
    let wrapped =
        |levels| (0..levels).fold(chat::run(), |inner, _| json!({"in": inner})).to_string();
    assert_eq!(runs(wrapped(8)).unwrap()[0].2, STORY);
    assert!(matches!(runs(wrapped(9)), Err(Error::UnknownFormat)));
}

#[test]
fn nesting_of_any_depth_leaves_the_stack_alone() {
    let deep = "[{\"content\":".repeat(50_000) + "0" + &"}]".repeat(50_000);
    assert!(matches!(runs(&deep), Err(Error::UnknownFormat)));
    let call = r#"{"role": "assistant", "tool_calls": [{"id": "a", "name": "f", "args": DEEP}]}"#;
    let reply = r#"{"role": "tool", "tool_call_id": "a", "content": DEEP}"#;
    let found = runs(format!("[{call}, {reply}]").replace("DEEP", &deep)).unwrap();
    assert_eq!(found[0].2[0], "Agent calls a Unknown");
}
