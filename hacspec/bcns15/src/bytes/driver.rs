//! The handshake as a [`Connection`](tls_spec::Connection) runs it.

use alloc::vec::Vec;
use core::marker::PhantomData;

use tls_spec::handshake::{self as tls, StageKey, Vocabulary};
use tls_spec::{Handshake, Roles};

use super::{Bytes, Crypto, SYMMETRIC, Tls12Records};
use crate::Error;
use crate::handshake::{Action, Expectation, MessageKind, Primitives, Role, Step, client, server};

/// This handshake, on these primitives.
pub struct Bcns15<P>(PhantomData<P>);

impl<P: Primitives> Vocabulary for Bcns15<P> {
    type Step = Step;
    type Kind = MessageKind;
    type Value = P::Value;
    type Secret = P::Secret;
    type Chain = P::Chain;
}

/// Runs a step, and puts its actions in the terms of a connection. Each side has one key, for its
/// Finished and its data.
fn translated<P: Primitives, T>(
    out: &mut Vec<tls::Action<Bcns15<P>>>,
    step: impl FnOnce(&mut Vec<Action<P>>) -> Result<T, Error>,
) -> Result<T, Error> {
    let accept = |stage, writer: Role, secret| {
        tls::Action::Accept(StageKey {
            stage,
            name: writer.application_key(),
            suite: SYMMETRIC,
            secret,
        })
    };
    let mut actions = Vec::new();
    let next = step(&mut actions)?;
    for action in actions {
        match action {
            Action::Step(step) => out.push(tls::Action::Step(step)),
            Action::Send {
                kind,
                message,
                under,
            } => out.push(tls::Action::Send {
                kind,
                message,
                under: under.map(Role::application_key),
            }),
            Action::Derive(keys) => out.extend([
                tls::Action::Exporter(keys.master),
                accept(1, Role::Client, keys.client_write),
                accept(2, Role::Server, keys.server_write),
            ]),
            Action::Peer(chain) => out.push(tls::Action::Peer(chain)),
            Action::Accept => out.push(tls::Action::PeerFinished),
        }
    }
    Ok(next)
}

fn expectation(Expectation { step, under }: Expectation) -> tls::Expectation<Step> {
    let under = under.map(Role::application_key);
    tls::Expectation { step, under }
}

impl<P: Primitives> Roles for Bcns15<P> {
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
        out: &mut Vec<tls::Action<Self>>,
    ) -> Result<Self::ClientState, Error> {
        translated(out, |out| client::start(p, config, randomness, out))
    }

    fn step_client(
        p: &P,
        config: &Self::ClientConfig,
        state: Self::ClientState,
        encoded: &P::Value,
        out: &mut Vec<tls::Action<Self>>,
    ) -> Result<Self::ClientState, Error> {
        translated(out, |out| client::step(p, config, state, encoded, out))
    }

    fn client_expects(state: &Self::ClientState) -> Option<tls::Expectation<Step>> {
        state.expects().map(expectation)
    }

    fn start_server(randomness: Self::ServerRandomness) -> Self::ServerState {
        server::start(randomness)
    }

    fn step_server(
        p: &P,
        config: &Self::ServerConfig,
        state: Self::ServerState,
        encoded: &P::Value,
        out: &mut Vec<tls::Action<Self>>,
    ) -> Result<Self::ServerState, Error> {
        translated(out, |out| server::step(p, config, state, encoded, out))
    }

    fn server_expects(state: &Self::ServerState) -> Option<tls::Expectation<Step>> {
        state.expects().map(expectation)
    }

    fn server_sends_early(_: &Self::ServerConfig) -> bool {
        false
    }
}

impl<C: Crypto> Handshake for Bcns15<Bytes<C>> {
    type Crypto = C;
    type Records = Tls12Records<C>;

    /// The server may not have signed yet.
    const TRUSTS_KEYS_EARLY: bool = false;

    fn kind_of(encoded: &[u8]) -> Option<MessageKind> {
        MessageKind::of(encoded)
    }
}
