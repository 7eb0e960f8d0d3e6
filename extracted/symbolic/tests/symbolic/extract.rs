//! The program behind `make extract`.

use std::fs;
use std::path::Path;
use std::process::Command;

const ROLES: &str = "models/proverif/kemtls/generated/clients.pvl";

/// The exit status, and all that was printed.
fn extract(root: &Path, flags: &[&str]) -> (Option<i32>, String) {
    let program = env!("CARGO_BIN_EXE_kemtls-extract");
    let output = Command::new(program)
        .arg(root)
        .args(flags)
        .output()
        .unwrap();
    let text = [output.stdout, output.stderr].concat();
    (output.status.code(), String::from_utf8(text).unwrap())
}

#[test]
fn the_committed_files_are_fresh() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    assert_eq!(extract(&root, &["--check"]), (Some(0), String::new()));
}

#[test]
fn a_check_names_an_edited_file_and_leaves_it() {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("hacspec")).unwrap();
    let (status, text) = extract(root.path(), &[]);
    assert_eq!(status, Some(0));
    assert!(text.contains(ROLES) && text.contains(".spthy") && text.contains(".v\n"));

    fs::write(root.path().join(ROLES), "edited").unwrap();
    let complaint = format!("{ROLES} is not what the specification gives. Run `make extract`.\n");
    assert_eq!(extract(root.path(), &["--check"]), (Some(1), complaint));
    assert_eq!(fs::read(root.path().join(ROLES)).unwrap(), b"edited");
}

#[test]
fn nothing_is_written_outside_a_checkout() {
    let elsewhere = tempfile::tempdir().unwrap();
    let (status, text) = extract(elsewhere.path(), &[]);
    assert_eq!(status, Some(2));
    assert!(text.contains("has no hacspec folder"));
    assert_eq!(fs::read_dir(elsewhere.path()).unwrap().count(), 0);
}
