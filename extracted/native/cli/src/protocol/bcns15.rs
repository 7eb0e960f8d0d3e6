//! BCNS15, which has suites of its own, and no KEM, client certificate or held certificate.

use kemtls::bcns15::{
    Bcns15, ClientConfig, Connection, Error, Event, Identity, MessageKind, ServerConfig, Settings,
    SignaturePlace, chosen_suite,
};
use kemtls::pki::{SigningIdentity, TrustAnchors};

use super::Protocol;
use crate::arguments::{
    AnySuite, ClientArguments, HandshakeArguments, PLACES, SUITES, ServerArguments, name_of,
};
use crate::console;
use crate::failure::{Result, bad_input};
use crate::handshake::Outcome;

pub const HISTORICAL: &str =
    "the parameters of bcns15 are from 2014, and of historical interest: do not rely on it";

/// Refuses the first of these options that is given.
fn settings<const N: usize>(
    handshake: &HandshakeArguments,
    foreign: [(&str, bool); N],
) -> Result<Settings> {
    let mut foreign = foreign
        .into_iter()
        .chain([("--kem", !handshake.kems.is_empty())]);
    if let Some((option, _)) = foreign.find(|&(_, given)| given) {
        return Err(bad_input(format_args!("--protocol bcns15 has no {option}")));
    }
    let suites = handshake.suites_or(&Settings::default().suites, |suite| match suite {
        AnySuite::Bcns15(suite) => Some(suite),
        AnySuite::Tls13(_) => None,
    })?;
    console::status(HISTORICAL);
    Ok(Settings {
        suites,
        signature_place: handshake.signature_place.unwrap_or_default(),
    })
}

impl Protocol for Bcns15 {
    type Client = ClientConfig;
    type Server = ServerConfig;

    const HAS_STAGES: bool = false;

    fn client(arguments: &ClientArguments) -> Result<ClientConfig> {
        let foreign = [
            ("--cert for a client", arguments.cert.is_some()),
            ("--server-cert", arguments.server_cert.is_some()),
        ];
        let name = arguments.name.as_ref().unwrap_or(&arguments.address.host);
        Ok(ClientConfig {
            settings: settings(&arguments.handshake, foreign)?,
            ask_for_receipt: true,
            keep_encapsulations: arguments.handshake.trace.is_some(),
            ..ClientConfig::new(name, TrustAnchors::load(&arguments.ca).map_err(bad_input)?)
        })
    }

    fn server(arguments: &ServerArguments) -> Result<ServerConfig> {
        let ServerArguments {
            cert,
            key,
            handshake,
            ..
        } = arguments;
        let settings = settings(handshake, [("--client-ca", arguments.client_ca.is_some())])?;
        let stored = SigningIdentity::load_classical(cert, key).map_err(bad_input)?;
        let identity =
            Identity::new(&stored).map_err(|error| bad_input(error).within(key.display()))?;
        if !(settings.suites.iter()).any(|suite| suite.scheme() == identity.scheme()) {
            let cause = format!(
                "its key is {}, and no --suite signs with that",
                stored.algorithm
            );
            return Err(bad_input(cause).within(cert.display()));
        }
        Ok(ServerConfig {
            identity,
            settings,
            keep_encapsulations: handshake.trace.is_some(),
        })
    }

    fn connect(config: &ClientConfig) -> std::result::Result<Connection, Error> {
        config.connect()
    }

    fn accept(config: &ServerConfig) -> std::result::Result<Connection, Error> {
        config.accept()
    }

    fn note(outcome: &mut Outcome, event: &Event) {
        if let Some(suite) = chosen_suite(event) {
            outcome.suite = name_of(SUITES, &AnySuite::Bcns15(suite));
        }
        // Of these two, the last to come has the signature.
        let place = match event {
            Event::Message {
                kind: MessageKind::ServerKeyExchange,
                ..
            } => SignaturePlace::ServerKeyExchange,
            Event::Message {
                kind: MessageKind::CertificateVerify,
                ..
            } => SignaturePlace::CertificateVerify,
            _ => return,
        };
        outcome.variant = name_of(PLACES, &place);
    }
}
