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
fn a_mutant_takes_the_place_of_its_protocols_files() {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("hacspec")).unwrap();
    let (status, text) = extract(root.path(), &["--mutant", "pq-wireguard/check/I2/zero"]);
    assert_eq!(status, Some(0));
    assert!(text.contains("steps.json") && text.contains("Steps.v") && !text.contains("kemtls"));
    let roles = |name| {
        let path = format!("models/proverif/pq-wireguard/generated/{name}.pvl");
        fs::read_to_string(root.path().join(path)).unwrap()
    };
    assert!(
        !roles("initiators").contains("if zero =") && roles("responders").contains("if conf =")
    );

    for (id, cause) in [
        ("tls/check", "there is no protocol `tls`"),
        ("pq-wireguard/check/I2/one", "has no mutant `check/I2/one`"),
        (
            "pq-wireguard/check/I2/m1+key/ltk/clear",
            "cannot be one mutant",
        ),
    ] {
        let (status, text) = extract(root.path(), &["--mutant", id]);
        assert!(status == Some(2) && text.contains(cause), "{text}");
    }
}

#[test]
fn nothing_is_written_outside_a_checkout() {
    let elsewhere = tempfile::tempdir().unwrap();
    let (status, text) = extract(elsewhere.path(), &[]);
    assert_eq!(status, Some(2));
    assert!(text.contains("has no hacspec folder"));
    assert_eq!(fs::read_dir(elsewhere.path()).unwrap().count(), 0);
}
