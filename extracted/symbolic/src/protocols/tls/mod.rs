//! What the handshakes over TLS 1.3's records share on terms: their operations, their driver, their
//! kinds of parties, and what a run reports to the models in `models/*/tls/`.

pub mod backend;
pub mod configurations;
pub(super) mod hellos;
mod honest;
pub(super) mod hybrid;
mod names;
pub(super) mod proverif;
pub(super) mod roles;
mod run;
pub(super) mod summaries;
pub(super) mod tamarin;
mod variant;

use tls_spec::handshake::Vocabulary;

pub use self::backend::{Credential, Inputs, SecretKey, Terms};
use self::configurations::{Algorithms, ClientSettings, ServerSettings};
pub use self::honest::{HonestRun, honest_run};
pub use self::hybrid::Hybrids;
pub use self::names::names;
pub use self::run::{
    EXPORTER, FALL_BACK, PEER, PEER_FINISHED, RESUMPTION, trace_client, trace_server,
};
pub use self::variant::{Variant, ahead, fallback, since_fallback};
use crate::core::{Algorithm, Term, Tracer};

/// What the extractor must know of such a handshake, beside its roles.
pub trait Handshake:
    tls_spec::Roles<Primitives = Terms> + Vocabulary<Value = Term, Secret = Term, Chain = Term>
{
    /// Its variants.
    type Variant: Variant;

    /// Its name, as in the paths of its files.
    const NAME: &str;
    /// The word in the name of a client that holds the server's chain.
    const HOLDING: &str;
    /// Whether a client whose server passes over that chain drops its stages and its peer.
    const FALLBACK_RESTARTS: bool;
    /// Its own refusals that no mutant can drop, because the step has nothing to go on with.
    const UNAVOIDABLE: &[&str];
    /// The step that reads ClientHello.
    const SERVERS_FIRST_STEP: Self::Step;

    /// The step that sends it.
    fn clients_first_step(config: &Self::ClientConfig) -> Self::Step;
    /// What the keys in the chains of such a party and of its peers are for. Its own has the first.
    fn certified(algorithms: Algorithms) -> Vec<Algorithm>;
    /// Any message and chain over these algorithms.
    fn inputs(algorithms: Algorithms) -> Inputs;

    /// A client's configuration.
    fn client(settings: &ClientSettings) -> Self::ClientConfig;
    /// A server's configuration.
    fn server(settings: &ServerSettings) -> Self::ServerConfig;
    /// Draws a client's random values.
    fn draw_for_client(config: &Self::ClientConfig, tracer: &Tracer) -> Self::ClientRandomness;
    /// Draws a server's.
    fn draw_for_server(tracer: &Tracer) -> Self::ServerRandomness;
}
