//! Handshake messages to bytes (RFC 8446, Section 4).

use alloc::vec::Vec;

use super::numbers::*;
use super::writer::Writer;
use super::{Bytes, Chain, Crypto, MAX_CHAIN, MAX_MESSAGE, Notices};
use crate::algorithms::Kem;
use crate::error::{Alert, Error, require};
use crate::handshake::{ClientHello, Message, ServerHello};

const NO_COMPRESSION: u8 = 0;
const HOST_NAME: u8 = 0;

pub fn encode<C: Crypto>(crypto: &C, message: &Message<Bytes<C>>) -> Result<Vec<u8>, Error> {
    let mut out = Writer::new();
    out.bytes(&[message.kind().number()])?;
    out.nested(3, |out| match message {
        Message::ClientHello(hello) => client_hello(out, hello, &crypto.notices()),
        Message::ServerHello(hello) => server_hello(out, hello),
        Message::EncryptedExtensions => out.vector(2, &[]),
        Message::CertificateRequest { kems } => {
            out.vector(1, &[])?;
            out.nested(2, |out| schemes(out, kems, &crypto.notices()))
        }
        Message::Certificate { chain } => certificate(out, chain.as_ref()),
        Message::ClientKemCiphertext { ct_s } => out.bytes(ct_s),
        Message::ServerKemCiphertext { ct_c } => out.bytes(ct_c),
        Message::Finished { tag } => out.bytes(tag),
    })?;
    require(
        out.0.len() <= 4 + MAX_MESSAGE,
        Alert::INTERNAL_ERROR,
        "a message of our own is too large",
    )?;
    Ok(out.0)
}

/// What the peer's chain may have: the KEM of its leaf, and the signatures of its issuers.
fn schemes(out: &mut Writer, kems: &[Kem], notices: &Notices) -> Result<(), Error> {
    let schemes = kems.iter().map(|kem| kem.scheme());
    out.tagged(SIGNATURE_ALGORITHMS, |out| out.numbers(2, schemes))?;
    if notices.issuer_schemes.is_empty() {
        return Ok(());
    }
    let issuers = notices.issuer_schemes.iter().copied();
    out.tagged(SIGNATURE_ALGORITHMS_CERT, |out| out.numbers(2, issuers))
}

fn hello_start(out: &mut Writer, nonce: &[u8], session_id: &[u8]) -> Result<(), Error> {
    let sizes = nonce.len() == 32 && session_id.len() <= 32;
    require(
        sizes,
        Alert::INTERNAL_ERROR,
        "the nonce or the session id has the wrong length",
    )?;
    out.u16(LEGACY_VERSION)?;
    out.bytes(nonce)?;
    out.vector(1, session_id)
}

fn client_hello<C: Crypto>(
    out: &mut Writer,
    hello: &ClientHello<Bytes<C>>,
    notices: &Notices,
) -> Result<(), Error> {
    hello_start(out, &hello.nonce, &hello.session_id)?;
    out.numbers(2, hello.suites.iter().map(|suite| suite.number()))?;
    out.vector(1, &[NO_COMPRESSION])?;
    out.nested(2, |out| offers(out, hello, notices))
}

/// The extensions of ClientHello.
fn offers<C: Crypto>(
    out: &mut Writer,
    hello: &ClientHello<Bytes<C>>,
    notices: &Notices,
) -> Result<(), Error> {
    let versions = [TLS_1_3].into_iter();
    out.tagged(SUPPORTED_VERSIONS, |out| out.numbers(1, versions))?;
    if let Some(name) = &hello.server_name {
        out.tagged(SERVER_NAME, |out| {
            out.nested(2, |out| {
                out.bytes(&[HOST_NAME])?;
                out.vector(2, name)
            })
        })?;
    }
    let groups = hello.key_shares.iter().map(|share| share.group.number());
    out.tagged(SUPPORTED_GROUPS, |out| out.numbers(2, groups))?;
    schemes(out, &hello.authentication, notices)?;
    if notices.receipt {
        out.tagged(RECEIPT, |_| Ok(()))?;
    }
    out.tagged(KEY_SHARE, |out| {
        out.nested(2, |out| {
            for share in &hello.key_shares {
                out.tagged(share.group.number(), |out| out.bytes(&share.key))?;
            }
            Ok(())
        })
    })?;
    if let Some(offer) = &hello.pdk {
        out.tagged(PRE_DISTRIBUTED_KEY, |out| {
            out.vector(1, &offer.certificate_hash)?;
            out.vector(2, &offer.ciphertext)
        })?;
        if offer.early_certificate {
            out.tagged(EARLY_CERTIFICATE, |_| Ok(()))?;
        }
    }
    Ok(())
}

fn server_hello<C: Crypto>(out: &mut Writer, hello: &ServerHello<Bytes<C>>) -> Result<(), Error> {
    hello_start(out, &hello.nonce, &hello.session_id)?;
    out.u16(hello.suite.number())?;
    out.bytes(&[NO_COMPRESSION])?;
    out.nested(2, |out| {
        out.tagged(KEY_SHARE, |out| {
            out.tagged(hello.group.number(), |out| out.bytes(&hello.ciphertext))
        })?;
        out.tagged(SUPPORTED_VERSIONS, |out| out.u16(TLS_1_3))?;
        if let Some(hash) = &hello.pdk {
            out.tagged(PRE_DISTRIBUTED_KEY, |out| out.vector(1, hash))?;
        }
        Ok(())
    })
}

fn certificate(out: &mut Writer, chain: Option<&Chain>) -> Result<(), Error> {
    let chain = chain.map(Vec::as_slice).unwrap_or_default();
    require(
        chain.len() <= MAX_CHAIN,
        Alert::INTERNAL_ERROR,
        "our own chain is too long",
    )?;
    out.vector(1, &[])?;
    out.nested(3, |out| {
        for certificate in chain {
            out.vector(3, certificate)?;
            out.vector(2, &[])?;
        }
        Ok(())
    })
}
