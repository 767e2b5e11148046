use crate::harness::Sandbox;

#[cfg(unix)]
fn mode(path: &std::path::Path) -> u32 {
    std::os::unix::fs::PermissionsExt::mode(&path.metadata().unwrap().permissions()) & 0o777
}

#[test]
fn a_new_key_is_private_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run(&["key", "new", "--out", "ci.key"]).exits(0);
    let private = sandbox.read("ci.key");
    assert!(sandbox.read("ci.key.pub").starts_with("-----BEGIN PUBLIC KEY-----\n"));
    #[cfg(unix)]
    assert_eq!(mode(&sandbox.workspace.join("ci.key")), 0o600);

    sandbox.run(&["key", "new", "--out", "ci.key"]).exits(2);
    assert_eq!(sandbox.read("ci.key"), private);
    sandbox.write("other.pub", "mine");
    let refused = sandbox.run(&["key", "new", "--out", "other"]).exits(2);
    assert_eq!(refused.stderr, "error: `other.pub` exists, and a key is never overwritten\n");
    assert!(!sandbox.workspace.join("other").exists());
}

#[test]
fn racing_first_uses_agree_on_one_key() {
    let sandbox = Sandbox::new();
    let racers = [(); 8].map(|()| sandbox.command(&["key", "show"]).spawn().unwrap());
    let shown = racers.map(|racer| racer.wait_with_output().unwrap().stdout);
    let keys = sandbox.vouchsafe_home.join("keys");
    assert_eq!(shown, [(); 8].map(|()| sandbox.read(keys.join("user.pub")).into_bytes()));
    assert_eq!(keys.read_dir().unwrap().count(), 2);
    #[cfg(unix)]
    assert_eq!((mode(&keys), mode(&keys.join("user"))), (0o700, 0o600));
}
