use vouchsafe_core::run::{Change, FileEdit, Hunk};
use vouchsafe_tools::patch::parse;

#[test]
fn a_patch_adds_updates_moves_and_deletes() {
    let patch = "apply_patch <<'EOF'
*** Begin Patch
*** Add File: new.txt
+*** Delete File: quoted
*** Update File: old.rs
*** Move to: moved.rs
@@ fn main
 *** Delete File: context

-a
+b
@@
+c
*** End of File
*** Delete File: gone.rs
*** End Patch
EOF";
    let edit = |path: &str, change| FileEdit { path: path.to_owned(), change };
    let context = "*** Delete File: context\n\n";
    let hunks = vec![
        Hunk { old: format!("{context}a\n"), new: format!("{context}b\n") },
        Hunk { old: String::new(), new: "c\n".to_owned() },
    ];
    let expected = [
        edit("new.txt", Change::Write("*** Delete File: quoted\n".to_owned())),
        edit("old.rs", Change::Delete),
        edit("moved.rs", Change::Replace(hunks)),
        edit("gone.rs", Change::Delete),
    ];
    assert_eq!(parse(patch), expected);
}
