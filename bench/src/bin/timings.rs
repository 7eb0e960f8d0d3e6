//! Prints the samples of one part of the benchmarks.

use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use kemproof_bench::sampling::interleave;
use kemproof_bench::{handshakes, kems, load, network, possession, stacks, wireguard};

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// KEMs, handshakes and bulk data, all in the same rounds
    Cpu,
    /// Keys with proofs of possession
    Possession,
    /// The emulated links
    Network,
    /// Many clients on loopback
    Loopback,
}

/// Prints a line of JSON for each row of a table, with its samples
#[derive(Parser)]
struct Arguments {
    part: Part,
    /// How many samples to take of each row
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// How long one sample takes
    #[arg(long, default_value_t = 0)]
    milliseconds: u64,
    /// Of the part `cpu`, this table's row alone, as in `handshake/ours, sauth`: for a profiler
    #[arg(long)]
    only: Option<String>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let rounds = arguments.rounds.into();
    let slice = Duration::from_millis(arguments.milliseconds);
    match arguments.part {
        Part::Cpu => {
            let (all, three) = (stacks::all()?, stacks::main_three()?);
            let mut cases = kems::cases();
            cases.extend(all.iter().map(|stack| handshakes::cost(&**stack)));
            cases.extend(wireguard::cases()?);
            for stack in &three[..2] {
                cases.push(handshakes::bulk(&**stack)?);
            }
            if let Some(only) = &arguments.only {
                cases.retain(|case| case.name() == *only);
                ensure!(!cases.is_empty(), "there is no row `{only}`");
            }
            interleave(cases, rounds, slice)
        }
        Part::Possession => interleave(possession::cases(), rounds, slice),
        Part::Network => {
            let stacks = stacks::as_in_the_papers()?;
            let cases = network::LINKS.iter().flat_map(|&(table, link)| {
                (stacks.iter()).map(move |stack| network::case(table, link, &**stack))
            });
            interleave(cases.collect(), rounds, Duration::ZERO)
        }
        Part::Loopback => {
            let needed = 3 * load::CLIENTS[3] as u64;
            let allowed = rlimit::increase_nofile_limit(needed)?;
            ensure!(
                allowed >= needed,
                "this needs {needed} open files, and `ulimit -Hn` allows {allowed}"
            );
            let stacks = stacks::main_three()?;
            let cases = stacks.iter().map(|stack| load::case(&**stack, slice));
            interleave(cases.collect(), rounds, Duration::ZERO)
        }
    }
}
