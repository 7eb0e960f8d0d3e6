//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand};
use kemproof_program::address::Address;
use kemproof_program::parse_seconds;
use pqwg::{DEFAULT_LOAD_LIMIT, Patience};

/// A reference implementation of PQ-WireGuard. It has not been audited for production.
#[derive(Parser)]
#[command(name = "pqwg", version)]
#[command(
    after_help = "Exit status: 0 for success, 1 for a failed handshake, stream or check, 2 for bad input."
)]
pub enum Command {
    /// Make a secret key
    Genkey {
        /// The new file to write
        file: PathBuf,
    },
    /// Write the public key of a secret key
    Pubkey {
        /// The secret key
        file: PathBuf,
        /// A new file to write [default: standard output]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Answer handshakes, then carry standard input and output or write each key
    Listen(ListenArguments),
    /// Do a handshake, then carry standard input and output or write the key
    Connect(ConnectArguments),
    /// Make or check test vectors
    #[command(subcommand)]
    Vectors(VectorsCommand),
    /// Run both profiles over loopback, and show each datagram
    Demo,
}

#[derive(Args)]
pub struct ListenArguments {
    /// The peers file
    pub config: PathBuf,
    /// HOST:PORT to listen on; port 0 takes a free one [default: every address, at ListenPort]
    #[arg(long, value_name = "ADDR")]
    pub listen: Option<Address>,
    /// Send each peer's data back, in place of using standard input and output
    #[arg(long)]
    pub echo: bool,
    /// Carry no data; keep each peer's latest key in this folder, and print the path of each new one
    #[arg(long, value_name = "DIR", conflicts_with = "echo")]
    pub key_dir: Option<PathBuf>,
    #[command(flatten)]
    pub common: CommonArguments,
}

#[derive(Args)]
pub struct ConnectArguments {
    /// The peers file
    pub config: PathBuf,
    /// The peer's name [default: the only peer]
    pub peer: Option<String>,
    /// The peer's HOST:PORT [default: its Endpoint]
    #[arg(long, value_name = "ADDR")]
    pub endpoint: Option<Address>,
    /// Carry no data; write the agreed key to this new file, or with - to standard output
    #[arg(long, value_name = "FILE")]
    pub key_out: Option<PathBuf>,
    #[command(flatten)]
    pub common: CommonArguments,
}

#[derive(Args)]
pub struct CommonArguments {
    /// The wait before a handshake message is first sent again
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value_t = 1.0)]
    retry: f64,
    /// Give up on a handshake, or on a peer that has fallen silent, after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    #[arg(default_value_t = Patience::default().give_up.as_secs_f64())]
    timeout: f64,
    /// Ask for cookies from this many InitHellos in a second; with 0, always
    #[arg(long, value_name = "COUNT", default_value_t = DEFAULT_LOAD_LIMIT)]
    pub load_limit: u32,
    /// Report every datagram
    #[arg(long)]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub enum VectorsCommand {
    /// Write the vectors as JSON
    Generate {
        /// A new file to write [default: standard output]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Check vectors against this implementation
    Check {
        /// The vectors [default: those built into the program]
        file: Option<PathBuf>,
    },
}

impl CommonArguments {
    pub fn patience(&self) -> Patience {
        Patience {
            retry: Duration::from_secs_f64(self.retry),
            give_up: Duration::from_secs_f64(self.timeout),
        }
    }
}
