//! KEMTLS and TLS 1.3, which have the same records, options and variants.

use std::path::Path;
use std::sync::Arc;

use kemtls::pki::{self, FileError, TrustAnchors, load_certificates};
use kemtls::spec::tls::{self, Connection, Fallible};
use kemtls::tls13::{self, Tls13};
use kemtls::{
    Backend, ClientSettings, Credential, KemAlgorithm, KemRole, Kemtls, KeyName, MessageKind, Role,
    ServerSettings, Suite,
};

use super::{Event, Protocol, Runnable};
use crate::arguments::{
    AnySuite, ClientArguments, HandshakeArguments, SUITES, ServerArguments, name_of,
};
use crate::failure::{Result, bad_input};
use crate::handshake::Outcome;

pub trait OverTls13: Runnable {
    /// A chain and its key, as files hold them.
    type Stored: AsRef<[Vec<u8>]>;
    type Identity: Credential;

    /// Server-only and mutual, and then both for a client that holds the server's certificate.
    const VARIANTS: [&'static str; 4];
    /// What such a client is said to have.
    const HELD: &'static str;

    fn read(cert: &Path, key: &Path) -> std::result::Result<Self::Stored, FileError>;
    fn prepare(backend: Backend, stored: &Self::Stored) -> Fallible<Self::Identity, Self>;
    /// The KEM of its key, if it has one.
    fn kem(identity: &Self::Identity) -> Option<KemAlgorithm>;

    fn start_with(config: &ClientSettings<Self::Identity>) -> Fallible<Connection<Self>, Self>;
    fn wait_with(config: &ServerSettings<Self::Identity>) -> Fallible<Connection<Self>, Self>;

    /// Whether the event shows a held certificate in use, unless a fallback follows.
    fn shows_held(event: &Event<Self>) -> bool;
    /// Whether it shows that the client authenticates.
    fn shows_mutual(event: &Event<Self>) -> bool;

    fn identity(backend: Backend, cert: &Path, key: &Path) -> Result<Self::Identity> {
        let stored = Self::read(cert, key).map_err(bad_input)?;
        Self::prepare(backend, &stored).map_err(|error| bad_input(error).within(key.display()))
    }
}

impl OverTls13 for Kemtls {
    type Stored = pki::Identity;
    type Identity = kemtls::Identity;

    const VARIANTS: [&'static str; 4] = ["sauth", "mutual", "pdk-sauth", "pdk-mutual"];
    const HELD: &'static str = "pre-distributed key";

    fn read(cert: &Path, key: &Path) -> std::result::Result<Self::Stored, FileError> {
        pki::Identity::load(cert, key)
    }

    fn prepare(backend: Backend, stored: &Self::Stored) -> Fallible<Self::Identity, Self> {
        kemtls::Identity::new(backend, stored)
    }

    fn kem(identity: &Self::Identity) -> Option<KemAlgorithm> {
        Some(identity.kem())
    }

    fn start_with(config: &kemtls::ClientConfig) -> Fallible<Connection<Self>, Self> {
        config.connect()
    }

    fn wait_with(config: &kemtls::ServerConfig) -> Fallible<Connection<Self>, Self> {
        config.accept()
    }

    fn shows_held(event: &Event<Self>) -> bool {
        matches!(event, tls::Event::Key(key) if key.name == KeyName::Ets)
    }

    fn shows_mutual(event: &Event<Self>) -> bool {
        matches!(event, tls::Event::Message { kind, .. } if *kind == MessageKind::ServerKemCiphertext)
    }
}

impl OverTls13 for Tls13 {
    type Stored = pki::SigningIdentity;
    type Identity = tls13::Identity;

    const VARIANTS: [&'static str; 4] = ["sauth", "mutual", "cached-sauth", "cached-mutual"];
    const HELD: &'static str = "cached certificate";

    fn read(cert: &Path, key: &Path) -> std::result::Result<Self::Stored, FileError> {
        pki::SigningIdentity::load(cert, key)
    }

    fn prepare(_: Backend, stored: &Self::Stored) -> Fallible<Self::Identity, Self> {
        tls13::Identity::new(stored)
    }

    fn kem(_: &Self::Identity) -> Option<KemAlgorithm> {
        None
    }

    fn start_with(config: &tls13::ClientConfig) -> Fallible<Connection<Self>, Self> {
        config.connect()
    }

    fn wait_with(config: &tls13::ServerConfig) -> Fallible<Connection<Self>, Self> {
        config.accept()
    }

    fn shows_held(event: &Event<Self>) -> bool {
        matches!(event, tls::Event::Message { kind, .. } if *kind == tls13::MessageKind::CachedCertificate)
    }

    fn shows_mutual(event: &Event<Self>) -> bool {
        let signature = (Role::Client, tls13::MessageKind::CertificateVerify);
        matches!(event, tls::Event::Message { sender, kind, .. } if (*sender, *kind) == signature)
    }
}

impl<H: OverTls13> Protocol for H {
    type Client = ClientSettings<H::Identity>;
    type Server = ServerSettings<H::Identity>;

    const HAS_STAGES: bool = true;

    fn client(arguments: &ClientArguments) -> Result<Self::Client> {
        let handshake = &arguments.handshake;
        let name = arguments.name.as_ref().unwrap_or(&arguments.address.host);
        let mut config =
            ClientSettings::new(name, TrustAnchors::load(&arguments.ca).map_err(bad_input)?);
        if let Some(path) = &arguments.server_cert {
            config.server_chain = Some(load_certificates(path).map_err(bad_input)?);
        }
        if let (Some(cert), Some(key)) = (&arguments.cert, &arguments.key) {
            let identity = H::identity(handshake.backend, cert, key)?;
            let sent = H::kem(&identity).map_or(Ok(()), |kem| kem.check(KemRole::Sent));
            sent.map_err(|error| bad_input(error).within(cert.display()))?;
            config.identity = Some(identity);
        }
        config.suites = suites(handshake, &config.suites)?;
        config.kems = handshake.kems_or(&config.kems);
        config.ask_for_receipt = true;
        config.backend = handshake.backend;
        config.keep_encapsulations = handshake.trace.is_some();
        Ok(config)
    }

    fn server(arguments: &ServerArguments) -> Result<Self::Server> {
        let handshake = &arguments.handshake;
        let identity = H::identity(handshake.backend, &arguments.cert, &arguments.key)?;
        let mut config = ServerSettings::new(identity);
        if let Some(path) = &arguments.client_ca {
            config.client_roots = Some(Arc::new(TrustAnchors::load(path).map_err(bad_input)?));
        }
        config.client_certificate_optional = arguments.client_cert_optional;
        config.suites = suites(handshake, &config.suites)?;
        config.kems = handshake.kems_or(&config.kems);
        config.backend = handshake.backend;
        config.keep_encapsulations = handshake.trace.is_some();
        Ok(config)
    }

    fn remark(config: &Self::Server) -> Option<String> {
        let kem = H::kem(&config.identity).filter(|kem| kem.check(KemRole::Sent).is_err())?;
        Some(format!(
            "a certificate for {kem} is never sent, so each client needs it as --server-cert"
        ))
    }

    fn connect(config: &Self::Client) -> Fallible<Connection<Self>, Self> {
        H::start_with(config)
    }

    fn accept(config: &Self::Server) -> Fallible<Connection<Self>, Self> {
        H::wait_with(config)
    }

    fn note(outcome: &mut Outcome, event: &Event<Self>) {
        outcome.held |= H::shows_held(event);
        outcome.mutual |= H::shows_mutual(event);
        match event {
            tls::Event::Key(key) => outcome.suite = name_of(SUITES, &AnySuite::Tls13(key.suite)),
            tls::Event::FallBack => outcome.fell_back_from = Some(H::HELD),
            _ => {}
        }
        let held = outcome.held && outcome.fell_back_from.is_none();
        outcome.variant = H::VARIANTS[2 * usize::from(held) + usize::from(outcome.mutual)];
    }
}

fn suites(handshake: &HandshakeArguments, default: &[Suite]) -> Result<Vec<Suite>> {
    if handshake.signature_place.is_some() {
        return Err(bad_input("--signature-place needs --protocol bcns15"));
    }
    handshake.suites_or(default, |suite| match suite {
        AnySuite::Tls13(suite) => Some(suite),
        AnySuite::Bcns15(_) => None,
    })
}
