//! Prints the samples of some parts of the benchmarks.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use kemproof_bench::sampling::{Case, interleave, run_each};
use kemproof_bench::stacks::Stack;
use kemproof_bench::{
    bcns15, handshakes, kems, load, network, paper, possession, ring_lwe, stacks, wireguard,
};

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Part {
    /// KEMs, handshakes and bulk data, all in the same rounds
    Cpu,
    /// Those of them that a target names, one after another: for Callgrind
    Instructions,
    /// Keys with proofs of possession
    Possession,
    /// The sizes and CPU times of the papers' instantiations
    Paper,
    /// The key exchange of BCNS15
    RingLwe,
    /// The sizes and connections a second of its suites
    Bcns15,
    /// The emulated links
    Network,
    /// Many clients on loopback
    Loopback,
}

/// Prints a line of JSON for each row of a table, with its samples
#[derive(Parser)]
struct Arguments {
    #[arg(required = true)]
    parts: Vec<Part>,
    /// How many samples to take of each row: a number for each part
    #[arg(long, required = true, value_delimiter = ',', value_parser = clap::value_parser!(u16).range(1..))]
    rounds: Vec<u16>,
    /// How long one sample takes: a number for each part
    #[arg(long, value_delimiter = ',')]
    milliseconds: Vec<u64>,
    /// Of the part `cpu`, this table's row alone, as in `handshake/ours, sauth`: for a profiler
    #[arg(long)]
    only: Option<String>,
    /// For the part `ring-lwe`, a shared library of its authors' code; may be repeated
    #[arg(long)]
    rlwekex: Vec<PathBuf>,
}

/// The tables whose instructions are counted, each with its number of columns of times.
const COUNTED: [(&str, usize); 5] = [
    ("ml-kem-768/", 3),
    ("dagger/", 3),
    ("handshake/", 2),
    ("wireguard/", 2),
    ("bulk/", 2),
];

fn cpu_cases<'a>(all: &'a [Box<dyn Stack>], three: &'a [Box<dyn Stack>]) -> Result<Vec<Case<'a>>> {
    let mut cases = kems::cases();
    cases.extend(all.iter().map(|stack| handshakes::cost(&**stack)));
    cases.extend(wireguard::cases()?);
    for stack in &three[..2] {
        cases.push(handshakes::bulk(&**stack)?);
    }
    Ok(cases)
}

/// Two parts share the papers' rows, as an XMSS^MT key is slow to make.
fn paper_rows(kept: &OnceCell<Vec<paper::Row>>) -> Result<&[paper::Row]> {
    if let Some(rows) = kept.get() {
        return Ok(rows);
    }
    let rows = paper::rows()?;
    Ok(kept.get_or_init(|| rows))
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    ensure!(
        arguments.rounds.len() == arguments.parts.len(),
        "--rounds needs a number for each part"
    );
    let kept = OnceCell::new();
    for (at, part) in arguments.parts.iter().enumerate() {
        eprintln!(
            "measuring: {}",
            part.to_possible_value().unwrap_or_default().get_name()
        );
        let rounds = arguments.rounds[at].into();
        let slice = Duration::from_millis(arguments.milliseconds.get(at).copied().unwrap_or(0));
        match part {
            Part::Cpu => {
                let (all, three) = (stacks::all()?, stacks::main_three()?);
                let mut cases = cpu_cases(&all, &three)?;
                if let Some(only) = &arguments.only {
                    cases.retain(|case| case.name() == *only);
                    ensure!(!cases.is_empty(), "there is no row `{only}`");
                }
                interleave(cases, rounds, slice)?;
            }
            Part::Instructions => {
                let (all, three) = (stacks::all()?, stacks::main_three()?);
                let counted = cpu_cases(&all, &three)?.into_iter().filter_map(|case| {
                    let table = (COUNTED.iter()).find(|(table, _)| case.name().starts_with(table));
                    table.map(|&(_, columns)| (case, columns))
                });
                run_each(counted.collect(), rounds)?;
            }
            Part::Possession => interleave(possession::cases(), rounds, slice)?,
            Part::Paper => {
                let cases = paper_rows(&kept)?.iter().map(paper::Row::case);
                interleave(cases.collect(), rounds, slice)?;
            }
            Part::RingLwe => interleave(ring_lwe::cases(&arguments.rlwekex)?, rounds, slice)?,
            Part::Bcns15 => {
                let stacks = bcns15::stacks()?;
                let cases = stacks
                    .iter()
                    .map(|(table, stack)| bcns15::case(table, &**stack, slice));
                interleave(cases.collect(), rounds, Duration::ZERO)?;
            }
            Part::Network => {
                let others = stacks::beside_the_papers()?;
                let rows = paper_rows(&kept)?.iter().map(|row| &*row.stack);
                let stacks = rows.chain(others.iter().map(|stack| &**stack));
                let cases = network::LINKS.iter().flat_map(|&(table, link)| {
                    (stacks.clone()).map(move |stack| network::case(table, link, stack))
                });
                interleave(cases.collect(), rounds, Duration::ZERO)?;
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
                interleave(cases.collect(), rounds, Duration::ZERO)?;
            }
        }
    }
    Ok(())
}
