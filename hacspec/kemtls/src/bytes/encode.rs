//! Handshake messages to bytes (RFC 8446, Section 4).

use alloc::vec;
use alloc::vec::Vec;

use super::cursor::{numbers, vector};
use super::numbers::*;
use super::{Bytes, Chain, Crypto, MAX_CHAIN, MAX_MESSAGE};
use crate::algorithms::Kem;
use crate::error::{Alert, Error, require};
use crate::handshake::{ClientHello, Message, ServerHello};

pub fn encode<C: Crypto>(message: &Message<Bytes<C>>) -> Result<Vec<u8>, Error> {
    let body = match message {
        Message::ClientHello(hello) => client_hello(hello)?,
        Message::ServerHello(hello) => server_hello(hello)?,
        Message::EncryptedExtensions => vector(2, &[])?,
        Message::CertificateRequest(kems) => {
            [vector(1, &[])?, vector(2, &schemes(kems)?)?].concat()
        }
        Message::Certificate(chain) => certificate(chain.as_ref())?,
        Message::ClientKemCiphertext(body)
        | Message::ServerKemCiphertext(body)
        | Message::Finished(body) => body.clone(),
    };
    require(
        body.len() <= MAX_MESSAGE,
        Alert::INTERNAL_ERROR,
        "a message of our own is too large",
    )?;
    Ok([vec![message.kind().number()], vector(3, &body)?].concat())
}

/// An extension or a key share: a number, then the content behind its length.
fn tagged(number: u16, content: &[u8]) -> Result<Vec<u8>, Error> {
    Ok([number.to_be_bytes().as_slice(), &vector(2, content)?].concat())
}

fn schemes(kems: &[Kem]) -> Result<Vec<u8>, Error> {
    tagged(
        SIGNATURE_ALGORITHMS,
        &numbers(2, kems.iter().map(|kem| kem.scheme()))?,
    )
}

fn hello_start(nonce: &[u8], session_id: &[u8]) -> Result<Vec<u8>, Error> {
    let sizes = nonce.len() == 32 && session_id.len() <= 32;
    require(
        sizes,
        Alert::INTERNAL_ERROR,
        "the nonce or the session id has the wrong length",
    )?;
    Ok([
        LEGACY_VERSION.to_be_bytes().as_slice(),
        nonce,
        &vector(1, session_id)?,
    ]
    .concat())
}

fn client_hello<C: Crypto>(hello: &ClientHello<Bytes<C>>) -> Result<Vec<u8>, Error> {
    let mut extensions = tagged(SUPPORTED_VERSIONS, &numbers(1, [TLS_1_3].into_iter())?)?;
    if let Some(name) = &hello.server_name {
        let host_name = [vec![0], vector(2, name)?].concat();
        extensions.extend(tagged(SERVER_NAME, &vector(2, &host_name)?)?);
    }
    let groups = hello.key_shares.iter().map(|share| share.group.number());
    extensions.extend(tagged(SUPPORTED_GROUPS, &numbers(2, groups)?)?);
    extensions.extend(schemes(&hello.authentication)?);
    let mut shares = Vec::new();
    for share in &hello.key_shares {
        shares.extend(tagged(share.group.number(), &share.key)?);
    }
    extensions.extend(tagged(KEY_SHARE, &vector(2, &shares)?)?);
    if let Some(offer) = &hello.pdk {
        let content = [
            vector(1, &offer.certificate_hash)?,
            vector(2, &offer.ciphertext)?,
        ];
        extensions.extend(tagged(PRE_DISTRIBUTED_KEY, &content.concat())?);
        if offer.early_certificate {
            extensions.extend(tagged(EARLY_CERTIFICATE, &[])?);
        }
    }
    let suites = numbers(2, hello.suites.iter().map(|suite| suite.number()))?;
    let no_compression = vector(1, &[0])?;
    Ok([
        hello_start(&hello.nonce, &hello.session_id)?,
        suites,
        no_compression,
        vector(2, &extensions)?,
    ]
    .concat())
}

fn server_hello<C: Crypto>(hello: &ServerHello<Bytes<C>>) -> Result<Vec<u8>, Error> {
    let mut extensions = tagged(KEY_SHARE, &tagged(hello.group.number(), &hello.ciphertext)?)?;
    extensions.extend(tagged(SUPPORTED_VERSIONS, &TLS_1_3.to_be_bytes())?);
    if let Some(hash) = &hello.pdk {
        extensions.extend(tagged(PRE_DISTRIBUTED_KEY, &vector(1, hash)?)?);
    }
    let suite = hello.suite.number().to_be_bytes().to_vec();
    let no_compression = vec![0];
    Ok([
        hello_start(&hello.nonce, &hello.session_id)?,
        suite,
        no_compression,
        vector(2, &extensions)?,
    ]
    .concat())
}

fn certificate(chain: Option<&Chain>) -> Result<Vec<u8>, Error> {
    let chain = chain.map(Vec::as_slice).unwrap_or_default();
    require(
        chain.len() <= MAX_CHAIN,
        Alert::INTERNAL_ERROR,
        "our own chain is too long",
    )?;
    let mut entries = Vec::new();
    for certificate in chain {
        entries.extend(vector(3, certificate)?);
        entries.extend(vector(2, &[])?);
    }
    Ok([vector(1, &[])?, vector(3, &entries)?].concat())
}
