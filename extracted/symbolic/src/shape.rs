//! A message apart from its opaque values: all that the handshake can see of it without a check.

use kemtls_spec::algorithms::{Group, Kem, Suite};
use kemtls_spec::handshake::{ClientHello, KeyShare, Message, MessageKind, PdkOffer, ServerHello};

use crate::{Function, Term, Terms};

/// The kind of a message, its algorithms, and which of its optional parts it has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// ClientHello.
    ClientHello(Offer),
    /// ServerHello.
    ServerHello(Choice),
    /// EncryptedExtensions.
    EncryptedExtensions,
    /// CertificateRequest, for one of these KEMs.
    CertificateRequest(Vec<Kem>),
    /// Certificate, with a chain.
    Certificate,
    /// Certificate, with no chain.
    EmptyCertificate,
    /// ClientKemCiphertext.
    ClientKemCiphertext,
    /// ServerKemCiphertext.
    ServerKemCiphertext,
    /// Finished.
    Finished,
}

/// The shape of a ClientHello.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    /// Whether it names the server.
    pub server_name: bool,
    /// The suites offered.
    pub suites: Vec<Suite>,
    /// The KEM of each key share.
    pub groups: Vec<Group>,
    /// The KEMs that the server's certificate may have.
    pub authentication: Vec<Kem>,
    /// Present if it uses a pre-distributed key.
    pub pdk: Option<PdkShape>,
}

/// The shape of the offer of a pre-distributed key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PdkShape {
    /// The suite of stage 1, or none if the specification does not know it.
    pub suite: Option<Suite>,
    /// Whether the client's certificate follows.
    pub early_certificate: bool,
}

/// The shape of a ServerHello.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The suite chosen.
    pub suite: Suite,
    /// The ephemeral KEM chosen.
    pub group: Group,
    /// Whether it echoes a certificate hash, and so takes the pre-distributed key.
    pub pdk: bool,
}

impl Shape {
    /// Which message has this shape.
    pub fn kind(&self) -> MessageKind {
        match self {
            Self::ClientHello(_) => MessageKind::ClientHello,
            Self::ServerHello(_) => MessageKind::ServerHello,
            Self::EncryptedExtensions => MessageKind::EncryptedExtensions,
            Self::CertificateRequest(_) => MessageKind::CertificateRequest,
            Self::Certificate | Self::EmptyCertificate => MessageKind::Certificate,
            Self::ClientKemCiphertext => MessageKind::ClientKemCiphertext,
            Self::ServerKemCiphertext => MessageKind::ServerKemCiphertext,
            Self::Finished => MessageKind::Finished,
        }
    }

    /// The message of this shape. `field` is asked for each value in order, by its name.
    pub fn fill(&self, mut field: impl FnMut(&'static str) -> Term) -> Message<Terms> {
        match self {
            Self::ClientHello(offer) => Message::ClientHello(ClientHello {
                nonce: field("nonce"),
                session_id: field("session_id"),
                server_name: offer.server_name.then(|| field("server_name")),
                suites: offer.suites.clone(),
                key_shares: Vec::from_iter(offer.groups.iter().map(|&group| KeyShare {
                    group,
                    key: field("pk_e"),
                })),
                authentication: offer.authentication.clone(),
                pdk: offer.pdk.map(|pdk| PdkOffer {
                    certificate_hash: field("certificate_hash"),
                    ciphertext: field("ct_S"),
                    suite: pdk.suite,
                    early_certificate: pdk.early_certificate,
                }),
            }),
            Self::ServerHello(choice) => Message::ServerHello(ServerHello {
                nonce: field("nonce"),
                session_id: field("session_id"),
                suite: choice.suite,
                group: choice.group,
                ciphertext: field("ct_e"),
                pdk: choice.pdk.then(|| field("certificate_hash")),
            }),
            Self::EncryptedExtensions => Message::EncryptedExtensions,
            Self::CertificateRequest(kems) => Message::CertificateRequest(kems.clone()),
            Self::Certificate => Message::Certificate(Some(field("chain"))),
            Self::EmptyCertificate => Message::Certificate(None),
            Self::ClientKemCiphertext => Message::ClientKemCiphertext(field("ct_S")),
            Self::ServerKemCiphertext => Message::ServerKemCiphertext(field("ct_C")),
            Self::Finished => Message::Finished(field("tag")),
        }
    }
}

/// A message as a term: its shape, applied to its fields.
pub(crate) fn to_term(message: &Message<Terms>) -> Term {
    let (shape, fields) = match message {
        Message::ClientHello(hello) => split_client_hello(hello),
        Message::ServerHello(hello) => split_server_hello(hello),
        Message::EncryptedExtensions => (Shape::EncryptedExtensions, vec![]),
        Message::CertificateRequest(kems) => (Shape::CertificateRequest(kems.clone()), vec![]),
        Message::Certificate(Some(chain)) => (Shape::Certificate, vec![chain]),
        Message::Certificate(None) => (Shape::EmptyCertificate, vec![]),
        Message::ClientKemCiphertext(ct_s) => (Shape::ClientKemCiphertext, vec![ct_s]),
        Message::ServerKemCiphertext(ct_c) => (Shape::ServerKemCiphertext, vec![ct_c]),
        Message::Finished(tag) => (Shape::Finished, vec![tag]),
    };
    Term::apply(Function::Message(shape), &fields)
}

/// The inverse of [`to_term`].
pub(crate) fn to_message(term: &Term) -> Option<Message<Terms>> {
    let mut fields = term.arguments().iter().cloned();
    let next = |_| {
        fields
            .next()
            .expect("a message has each field of its shape")
    };
    Some(term.shape()?.fill(next))
}

// The two hellos are taken apart without `..`, so a field that is added to one cannot be missed.

fn split_client_hello(hello: &ClientHello<Terms>) -> (Shape, Vec<&Term>) {
    let ClientHello {
        nonce,
        session_id,
        server_name,
        suites,
        key_shares,
        authentication,
        pdk,
    } = hello;
    let mut fields = vec![nonce, session_id];
    fields.extend(server_name);
    fields.extend(key_shares.iter().map(|share| &share.key));
    let pdk = pdk.as_ref().map(|offer| {
        let PdkOffer {
            certificate_hash,
            ciphertext,
            suite,
            early_certificate,
        } = offer;
        fields.extend([certificate_hash, ciphertext]);
        PdkShape {
            suite: *suite,
            early_certificate: *early_certificate,
        }
    });
    let offer = Offer {
        server_name: server_name.is_some(),
        suites: suites.clone(),
        groups: key_shares.iter().map(|share| share.group).collect(),
        authentication: authentication.clone(),
        pdk,
    };
    (Shape::ClientHello(offer), fields)
}

fn split_server_hello(hello: &ServerHello<Terms>) -> (Shape, Vec<&Term>) {
    let ServerHello {
        nonce,
        session_id,
        suite,
        group,
        ciphertext,
        pdk,
    } = hello;
    let mut fields = vec![nonce, session_id, ciphertext];
    fields.extend(pdk);
    let choice = Choice {
        suite: *suite,
        group: *group,
        pdk: pdk.is_some(),
    };
    (Shape::ServerHello(choice), fields)
}
