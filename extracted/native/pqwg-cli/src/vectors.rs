//! `pqwg vectors`.

use std::fs::File;

use kemproof_program::failure::{Result, bad_input, failed};
use kemproof_program::{console, files};

use crate::arguments::VectorsCommand;

pub fn run(command: &VectorsCommand) -> Result {
    match command {
        VectorsCommand::Generate { out } => {
            let json = pqwg_vectors::generate().map_err(failed)?;
            match out {
                Some(path) => files::write_new(path, File::options(), json.as_bytes()),
                None => console::write(json.as_bytes()),
            }
        }
        VectorsCommand::Check { file: None } => {
            check(pqwg_vectors::COMMITTED).map_err(|failure| failure.within("the built-in vectors"))
        }
        VectorsCommand::Check { file: Some(path) } => {
            check(&files::read_text(path)?).map_err(|failure| failure.within(path.display()))
        }
    }
}

fn check(json: &str) -> Result {
    match pqwg_vectors::check(json) {
        Ok(summary) => console::print(format_args!("pq-wireguard: {summary}\n")),
        Err(error) if error.is_bad_input() => Err(bad_input(error)),
        Err(error) => Err(failed(error)),
    }
}
