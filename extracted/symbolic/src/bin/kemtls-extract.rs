//! Writes the files that are drawn from the specification, or checks that they are fresh.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use kemtls_symbolic::core::TraceError;
use kemtls_symbolic::core::mutation::Mutant;
use kemtls_symbolic::print::GeneratedFile;
use kemtls_symbolic::protocols::{self, Protocol, Wanted};
use serde_json::{Map, Value, json};

/// Extract each prover's roles from the specification.
#[derive(Parser)]
struct Arguments {
    /// The root of the checkout
    #[arg(default_value = ".")]
    root: PathBuf,
    /// Write nothing, and fail if a file is not what would be written
    #[arg(long)]
    check: bool,
    /// Write the files of this mutant in place of its protocol's, as in kemtls/check/C6/tag
    #[arg(long, value_name = "ID", group = "job")]
    mutant: Option<String>,
    /// Write nothing, and list the mutants
    #[arg(long, group = "job")]
    list_mutants: bool,
    /// Write nothing, and answer kemproof's request for files of mutants on standard input
    #[arg(long, group = "job")]
    print_mutants: bool,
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
fn run(arguments: &Arguments) -> Result<bool, String> {
    let Arguments { root, check, .. } = arguments;
    if arguments.list_mutants || arguments.print_mutants {
        let text = if arguments.list_mutants {
            list()
        } else {
            answer()
        };
        io::Write::write_all(&mut io::stdout(), text?.as_bytes()).map_err(|it| it.to_string())?;
        return Ok(true);
    }
    if !root.join("hacspec").is_dir() {
        return Err(format!(
            "{} is not the root of a checkout: it has no hacspec folder",
            root.display()
        ));
    }
    let files = match &arguments.mutant {
        Some(id) => {
            let (name, id) = id.split_once('/').unwrap_or((id, ""));
            let protocol = protocol(name)?;
            let mutants = (protocol.mutants)().map_err(untraceable)?;
            files_of(protocol, &mutants, id, Wanted::default())?
        }
        None => protocols::files().map_err(untraceable)?,
    };
    let mut fresh = true;
    for GeneratedFile { path, text } in &files {
        let target = root.join(path);
        let same = fs::read(&target).is_ok_and(|present| present == text.as_bytes());
        if !check {
            // Even if it is the same: by its date, kemproof knows that it is still generated.
            write(&target, text).map_err(|error| format!("cannot write {path}: {error}"))?;
        }
        if *check && !same {
            eprintln!("{path} is not what the specification gives. Run `make extract`.");
            fresh = false;
        } else if !same {
            println!("wrote {path}");
        }
    }
    Ok(fresh)
}

fn untraceable(error: TraceError) -> String {
    format!("cannot trace the specification: {error}")
}

fn protocol(name: &str) -> Result<Protocol, String> {
    let known = protocols::ALL.into_iter().find(|it| it.name == name);
    known.ok_or_else(|| format!("there is no protocol `{name}`; --list-mutants shows the ids"))
}

fn files_of(
    protocol: Protocol,
    mutants: &[Mutant],
    id: &str,
    wanted: Wanted<'_>,
) -> Result<Vec<GeneratedFile>, String> {
    let name = protocol.name;
    let find = |id| {
        (mutants.iter().find(|it| it.id == id))
            .ok_or_else(|| format!("{name} has no mutant `{id}`; --list-mutants shows the ids"))
    };
    let mutant = &match id.split('+').map(find).collect::<Result<Vec<_>, _>>()?[..] {
        [one] => one.clone(),
        ref several => Mutant::together(several).ok_or_else(|| {
            format!("`{id}` cannot be one mutant: each must drop a comparison that only refuses")
        })?,
    };
    (protocol.files(Some(mutant), wanted)).map_err(|error| format!("cannot print {id}: {error}"))
}

fn list() -> Result<String, String> {
    let mut text = String::new();
    for protocol in protocols::ALL {
        for Mutant { id, sentence, .. } in (protocol.mutants)().map_err(untraceable)? {
            text += &format!("{}/{id}\t{sentence}\n", protocol.name);
        }
    }
    Ok(text)
}

/// `docs/reference/mutants.md` has the format of the request and of the answer.
fn answer() -> Result<String, String> {
    let bad = |cause: &dyn ToString| format!("cannot read the request: {}", cause.to_string());
    let request: Value = serde_json::from_reader(io::stdin()).map_err(|it| bad(&it))?;
    let (Some(1), Some(name), Some(asked)) = (
        request["version"].as_u64(),
        request["protocol"].as_str(),
        request["mutants"].as_object(),
    ) else {
        return Err(bad(&"it needs `version` 1, `protocol` and `mutants`"));
    };
    let protocol = protocol(name)?;
    let mutants = (protocol.mutants)().map_err(untraceable)?;
    let mut answers = Map::new();
    for (id, paths) in asked {
        let paths: Vec<String> = serde_json::from_value(paths.clone()).map_err(|it| bad(&it))?;
        let answer = match files_of(protocol, &mutants, id, Wanted(Some(&paths))) {
            Ok(files) => {
                let files = files.into_iter().map(|it| (it.path, it.text.into()));
                json!({ "files": Map::from_iter(files) })
            }
            Err(error) => json!({ "error": error }),
        };
        answers.insert(id.clone(), answer);
    }
    Ok(json!({ "version": 1, "mutants": answers }).to_string())
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::write(path, text)
}
