//! What differs between the handshakes that the program runs.

mod bcns15;
mod over_tls13;

use kemtls::bcns15::Bcns15;
use kemtls::spec::tls::{self, Connection, Fallible, Handshake, handshake::Vocabulary};
use kemtls::tls13::Tls13;
use kemtls::trace::Steps;
use kemtls::{Kemtls, Native};

use crate::arguments::{ClientArguments, ServerArguments};
use crate::failure::Result;
use crate::handshake::Outcome;

pub use bcns15::HISTORICAL;
pub use over_tls13::OverTls13;

/// Something that happened in this handshake.
pub type Event<H> = tls::Event<<H as Vocabulary>::Step, <H as Vocabulary>::Kind>;

/// A handshake on real algorithms, whose connections can move between threads.
pub trait Runnable:
    Handshake<
        Crypto = Native,
        Step: Steps,
        Records: Send,
        ClientConfig: Send,
        ClientState: Send,
        ServerConfig: Send,
        ServerState: Send,
    > + 'static
{
}

impl Runnable for Kemtls {}
impl Runnable for Tls13 {}
impl Runnable for Bcns15 {}

pub trait Protocol: Runnable {
    type Client;
    type Server: Send + Sync;

    /// Whether its keys are the stages of a table of claims.
    const HAS_STAGES: bool;

    /// The settings that the options ask for, with their files read.
    fn client(arguments: &ClientArguments) -> Result<Self::Client>;
    fn server(arguments: &ServerArguments) -> Result<Self::Server>;
    /// What whoever runs this server should know.
    fn remark(_: &Self::Server) -> Option<String> {
        None
    }

    fn connect(config: &Self::Client) -> Fallible<Connection<Self>, Self>;
    fn accept(config: &Self::Server) -> Fallible<Connection<Self>, Self>;

    /// Adds what the event shows of the variant and the suite.
    fn note(outcome: &mut Outcome, event: &Event<Self>);
}
