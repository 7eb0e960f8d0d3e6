//! TLS from rustls with aws-lc-rs, through its usual, buffered interface.

use std::io::{BufRead, ErrorKind, Write};
use std::sync::Arc;

use anyhow::Result;
use kemtls::pki::SigningIdentity;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::client::Resumption;
use rustls::crypto::CryptoProvider;
use rustls::crypto::aws_lc_rs::{cipher_suite, default_provider, kx_group};
use rustls::pki_types::PrivateKeyDer;
use rustls::server::{NoServerSessionStorage, WebPkiClientVerifier};
use rustls::{
    ClientConfig, ClientConnection, Connection, RootCertStore, ServerConfig, ServerConnection,
};

use super::ours::Parties;
use super::{SERVER_NAME, Side, Stack};

pub enum Exchange {
    MlKem768,
    Hybrid,
}

pub enum Signature {
    MlDsa44,
    MlDsa65,
    EcdsaP256,
}

#[derive(PartialEq)]
pub enum Shape {
    /// The server has a leaf that the root signed.
    Plain,
    /// So has the client.
    Mutual,
    /// The server sends its leaf and a CA's certificate.
    Intermediate,
}

struct Tls {
    name: String,
    client: Arc<ClientConfig>,
    server: Arc<ServerConfig>,
}

pub fn stack(exchange: Exchange, signature: Signature, shape: Shape) -> Result<Box<dyn Stack>> {
    let (group_name, group) = match exchange {
        Exchange::MlKem768 => ("ML-KEM-768", kx_group::MLKEM768),
        Exchange::Hybrid => ("X25519MLKEM768", kx_group::X25519MLKEM768),
    };
    let (signature_name, algorithm) = match signature {
        Signature::MlDsa44 => ("ML-DSA-44", &rcgen::PKCS_ML_DSA_44),
        Signature::MlDsa65 => ("ML-DSA-65", &rcgen::PKCS_ML_DSA_65),
        Signature::EcdsaP256 => ("ECDSA", &rcgen::PKCS_ECDSA_P256_SHA256),
    };
    let provider = Arc::new(CryptoProvider {
        cipher_suites: vec![cipher_suite::TLS13_AES_128_GCM_SHA256],
        kx_groups: vec![group],
        ..default_provider()
    });

    let authority = |name| {
        let mut ca = CertificateParams::default();
        ca.distinguished_name.push(DnType::CommonName, name);
        ca.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        ca
    };
    let key = || KeyPair::generate_for(algorithm);
    let root = CertifiedIssuer::self_signed(authority("test CA"), key()?)?;
    let intermediate = CertifiedIssuer::signed_by(authority("test intermediate"), key()?, &root)?;
    let intermediate = (shape == Shape::Intermediate).then_some(&intermediate);
    let mut roots = RootCertStore::empty();
    roots.add(root.der().clone())?;
    let roots = Arc::new(roots);
    let leaf = || -> Result<_> {
        let (key, issuer) = (key()?, intermediate.unwrap_or(&root));
        let leaf = CertificateParams::new([SERVER_NAME.to_owned()])?.signed_by(&key, issuer)?;
        let mut chain = vec![leaf.der().clone()];
        chain.extend(intermediate.map(|ca| ca.der().clone()));
        Ok((chain, PrivateKeyDer::from(key)))
    };

    let versions = [&rustls::version::TLS13];
    let client = ClientConfig::builder_with_provider(provider.clone())
        .with_protocol_versions(&versions)?
        .with_root_certificates(roots.clone());
    let server =
        ServerConfig::builder_with_provider(provider.clone()).with_protocol_versions(&versions)?;
    let (client, server) = if shape == Shape::Mutual {
        let (chain, key) = leaf()?;
        let verifier = WebPkiClientVerifier::builder_with_provider(roots, provider).build()?;
        (
            client.with_client_auth_cert(chain, key)?,
            server.with_client_cert_verifier(verifier),
        )
    } else {
        (client.with_no_client_auth(), server.with_no_client_auth())
    };
    let (chain, key) = leaf()?;
    let server = server.with_single_cert(chain, key)?;

    let remark = match shape {
        Shape::Plain => "",
        Shape::Mutual => ", mutual",
        Shape::Intermediate => ", intermediate",
    };
    let name = format!("rustls, {group_name}, {signature_name}{remark}");
    Ok(without_resumption(name, client, server))
}

/// What BCNS15 is held against: TLS 1.2 with ECDHE over P-256, on these certificates.
pub fn ecdhe(parties: &Parties<SigningIdentity>) -> Result<Box<dyn Stack>> {
    let provider = Arc::new(CryptoProvider {
        cipher_suites: vec![
            cipher_suite::TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,
            cipher_suite::TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,
        ],
        kx_groups: vec![kx_group::SECP256R1],
        ..default_provider()
    });
    let (versions, mut roots) = ([&rustls::version::TLS12], RootCertStore::empty());
    roots.add(parties.trusted.clone().into())?;
    let chain = parties.server.chain.iter().map(|der| der.clone().into());
    let key = PrivateKeyDer::Pkcs8(parties.server.private_key.to_vec().into());
    let client = ClientConfig::builder_with_provider(provider.clone())
        .with_protocol_versions(&versions)?
        .with_root_certificates(roots)
        .with_no_client_auth();
    let server = ServerConfig::builder_with_provider(provider)
        .with_protocol_versions(&versions)?
        .with_no_client_auth()
        .with_single_cert(chain.collect(), key)?;
    Ok(without_resumption(
        "rustls, ECDHE".to_owned(),
        client,
        server,
    ))
}

fn without_resumption(
    name: String,
    mut client: ClientConfig,
    mut server: ServerConfig,
) -> Box<dyn Stack> {
    client.resumption = Resumption::disabled();
    server.session_storage = Arc::new(NoServerSessionStorage {});
    server.send_tls13_tickets = 0;
    Box::new(Tls {
        name,
        client: Arc::new(client),
        server: Arc::new(server),
    })
}

impl Stack for Tls {
    fn name(&self) -> &str {
        &self.name
    }

    fn client(&self) -> Result<Box<dyn Side>> {
        let client = ClientConnection::new(self.client.clone(), SERVER_NAME.try_into()?)?;
        Ok(Box::new(Connection::from(client)))
    }

    fn server(&self) -> Result<Box<dyn Side>> {
        let server = ServerConnection::new(self.server.clone())?;
        Ok(Box::new(Connection::from(server)))
    }
}

impl Side for Connection {
    fn receive(&mut self, mut bytes: &[u8], data: &mut dyn FnMut(&[u8])) -> Result<()> {
        while !bytes.is_empty() {
            self.read_tls(&mut bytes)?;
            self.process_new_packets()?;
            let mut reader = self.reader();
            loop {
                let chunk = match reader.fill_buf() {
                    Ok([]) => break,
                    Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                    other => other?,
                };
                data(chunk);
                let taken = chunk.len();
                reader.consume(taken);
            }
        }
        Ok(())
    }

    fn send(&mut self, data: &[u8]) -> Result<()> {
        Ok(self.writer().write_all(data)?)
    }

    fn flush(&mut self, wire: &mut dyn Write) -> Result<()> {
        while self.wants_write() {
            self.write_tls(wire)?;
        }
        Ok(())
    }

    fn can_send(&self) -> bool {
        !self.is_handshaking()
    }

    fn is_connected(&self) -> bool {
        !self.is_handshaking()
    }
}
