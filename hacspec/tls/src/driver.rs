//! What drives a handshake needs of it: a [`Connection`](crate::Connection), or the extractor.

use alloc::vec::Vec;

use crate::handshake::{Action, Expectation, Vocabulary};
use crate::{Bytes, Error, Records, Secret, SharedChain, Symmetric};

/// A value, or an error that names a step of this handshake.
pub type Fallible<T, V> = Result<T, Error<<V as Vocabulary>::Step>>;

/// The two roles of a handshake, on some primitives. Each item is the specification's own.
#[allow(missing_docs)]
pub trait Roles: Vocabulary + Sized {
    type Primitives;
    type ClientConfig;
    type ClientRandomness;
    type ClientState;
    type ServerConfig;
    type ServerRandomness;
    type ServerState;

    fn start_client(
        p: &Self::Primitives,
        config: &Self::ClientConfig,
        randomness: Self::ClientRandomness,
        out: &mut Vec<Action<Self>>,
    ) -> Fallible<Self::ClientState, Self>;
    fn step_client(
        p: &Self::Primitives,
        config: &Self::ClientConfig,
        state: Self::ClientState,
        encoded: &Self::Value,
        out: &mut Vec<Action<Self>>,
    ) -> Fallible<Self::ClientState, Self>;
    fn client_expects(state: &Self::ClientState) -> Option<Expectation<Self::Step>>;

    fn start_server(randomness: Self::ServerRandomness) -> Self::ServerState;
    fn step_server(
        p: &Self::Primitives,
        config: &Self::ServerConfig,
        state: Self::ServerState,
        encoded: &Self::Value,
        out: &mut Vec<Action<Self>>,
    ) -> Fallible<Self::ServerState, Self>;
    fn server_expects(state: &Self::ServerState) -> Option<Expectation<Self::Step>>;
    /// Whether a server may send data as soon as it has the key, before the handshake ends.
    fn server_sends_early(config: &Self::ServerConfig) -> bool;
}

/// A handshake on bytes.
pub trait Handshake:
    Roles<Primitives = Bytes<<Self as Handshake>::Crypto>>
    + Vocabulary<Value = Vec<u8>, Secret = Secret, Chain = SharedChain>
{
    /// Its algorithms.
    type Crypto: Symmetric;
    /// The records of its version of TLS.
    type Records: Records;

    /// Whether a key may be relied on before the peer's Finished. If not, a side sends no data and
    /// names no peer until then.
    const TRUSTS_KEYS_EARLY: bool = true;

    /// Which message this is, by its first bytes.
    fn kind_of(encoded: &[u8]) -> Option<Self::Kind>;
}

/// Implements [`Roles`] for a specification whose `client`, `server` and `Primitives` are in scope.
#[macro_export]
macro_rules! roles {
    ($name:ident, server_sends_early: $early:expr) => {
        const _: () = {
            use alloc::vec::Vec;

            use $crate::handshake::{Action, Expectation};
            use $crate::{Fallible, Roles};

            impl<P: Primitives> Roles for $name<P> {
                type Primitives = P;
                type ClientConfig = client::Config<P>;
                type ClientRandomness = client::Randomness<P>;
                type ClientState = client::State<P>;
                type ServerConfig = server::Config<P>;
                type ServerRandomness = server::Randomness<P>;
                type ServerState = server::State<P>;

                fn start_client(
                    p: &P,
                    config: &Self::ClientConfig,
                    randomness: Self::ClientRandomness,
                    out: &mut Vec<Action<Self>>,
                ) -> Fallible<Self::ClientState, Self> {
                    client::start(p, config, randomness, out)
                }

                fn step_client(
                    p: &P,
                    config: &Self::ClientConfig,
                    state: Self::ClientState,
                    encoded: &Self::Value,
                    out: &mut Vec<Action<Self>>,
                ) -> Fallible<Self::ClientState, Self> {
                    client::step(p, config, state, encoded, out)
                }

                fn client_expects(state: &Self::ClientState) -> Option<Expectation<Self::Step>> {
                    state.expects()
                }

                fn start_server(randomness: Self::ServerRandomness) -> Self::ServerState {
                    server::start(randomness)
                }

                fn step_server(
                    p: &P,
                    config: &Self::ServerConfig,
                    state: Self::ServerState,
                    encoded: &Self::Value,
                    out: &mut Vec<Action<Self>>,
                ) -> Fallible<Self::ServerState, Self> {
                    server::step(p, config, state, encoded, out)
                }

                fn server_expects(state: &Self::ServerState) -> Option<Expectation<Self::Step>> {
                    state.expects()
                }

                fn server_sends_early(config: &Self::ServerConfig) -> bool {
                    let early: fn(&Self::ServerConfig) -> bool = $early;
                    early(config)
                }
            }
        };
    };
}
