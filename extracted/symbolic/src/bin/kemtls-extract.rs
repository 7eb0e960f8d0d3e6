//! Writes the files that are drawn from the specification, or checks that they are fresh.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use kemtls_symbolic::print::GeneratedFile;
use kemtls_symbolic::protocols;

/// Extract each prover's roles from the specification.
#[derive(Parser)]
struct Arguments {
    /// The root of the checkout
    #[arg(default_value = ".")]
    root: PathBuf,
    /// Write nothing, and fail if a file is not what would be written
    #[arg(long)]
    check: bool,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(message) => {
            eprintln!("kemtls-extract: {message}");
            ExitCode::from(2)
        }
    }
}

/// Whether all files are now fresh.
fn run(Arguments { root, check }: &Arguments) -> Result<bool, String> {
    if !root.join("hacspec").is_dir() {
        return Err(format!(
            "{} is not the root of a checkout: it has no hacspec folder",
            root.display()
        ));
    }
    let files =
        protocols::files().map_err(|error| format!("cannot trace the specification: {error}"))?;
    let mut fresh = true;
    for GeneratedFile { path, text } in &files {
        let target = root.join(path);
        if fs::read(&target).is_ok_and(|present| present == text.as_bytes()) {
            continue;
        }
        if *check {
            eprintln!("{path} is not what the specification gives. Run `make extract`.");
            fresh = false;
        } else {
            write(&target, text).map_err(|error| format!("cannot write {path}: {error}"))?;
            println!("wrote {path}");
        }
    }
    Ok(fresh)
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::write(path, text)
}
