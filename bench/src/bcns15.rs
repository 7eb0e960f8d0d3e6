//! The table of the BCNS15 paper: the size of each suite's handshake, and its connections a second.

use std::time::Duration;

use anyhow::Result;
use kemtls::bcns15::{Bcns15, ClientConfig, Identity, ServerConfig, Suite};
use kemtls::pki::SignatureAlgorithm;

use crate::exchange::{handshake, handshake_bytes};
use crate::load::per_second;
use crate::sampling::{Case, CpuClock};
use crate::stacks::ours::{Ours, Parties};
use crate::stacks::{SERVER_NAME, Stack, tls};

const CLIENTS: usize = 10;
/// The handshakes in memory that one sample of CPU time is the mean of.
const HANDSHAKES: u16 = 10;

/// The four suites, and ECDHE from rustls, each with its table. A CA signs as its server does.
pub fn stacks() -> Result<Vec<(&'static str, Box<dyn Stack>)>> {
    let mut stacks = Vec::new();
    for (table, signer, plain, hybrid) in [
        (
            "bcns15-ecdsa",
            SignatureAlgorithm::EcdsaP256,
            Suite::Ecdsa,
            Suite::HybridEcdsa,
        ),
        (
            "bcns15-rsa",
            SignatureAlgorithm::Rsa,
            Suite::Rsa,
            Suite::HybridRsa,
        ),
    ] {
        let parties = Parties::signers(signer, false)?;
        stacks.push((table, tls::ecdhe(&parties)?));
        for (exchange, suite) in [("RLWE", plain), ("hybrid", hybrid)] {
            let mut client = ClientConfig::new(SERVER_NAME, parties.roots()?);
            client.settings.suites = vec![suite];
            let server = ServerConfig::new(Identity::new(&parties.server)?);
            stacks.push((
                table,
                Box::new(Ours::<Bcns15> {
                    name: format!("ours, {exchange}"),
                    connect: Box::new(move || client.connect()),
                    accept: Box::new(move || server.accept()),
                }),
            ));
        }
    }
    Ok(stacks)
}

/// The columns are the bytes, the connections a second, and the server's and the client's time.
pub fn case<'a>(table: &str, stack: &'a dyn Stack, window: Duration) -> Case<'a> {
    Case::new(table, stack.name(), move || {
        let (mut server, mut client) = (0.0, 0.0);
        for _ in 0..HANDSHAKES {
            let spent = handshake::<CpuClock>(stack)?.map(|party| party.end().0.microseconds());
            client += spent[0] / f64::from(HANDSHAKES);
            server += spent[1] / f64::from(HANDSHAKES);
        }
        let (bytes, rate) = (handshake_bytes(stack)?, per_second(stack, CLIENTS, window)?);
        Ok(vec![bytes as f64, rate, server, client])
    })
}
