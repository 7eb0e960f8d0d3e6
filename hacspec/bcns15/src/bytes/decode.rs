//! From bytes to messages. No message needs the suite to be read: its first bytes say whether it
//! has a point, and the handshake then holds that against the suite.

use alloc::vec::Vec;

use ring_lwe_spec::{BITS_LEN, ELEMENT_LEN};
use tls_spec::cursor::{Cursor, whole};
use tls_spec::extensions::{Extensions, read_host_name};
use tls_spec::messages::{HelloStart, read_message};
use tls_spec::numbers::{CERTIFICATE_REQUEST, SERVER_NAME, SIGNATURE_ALGORITHMS, SUPPORTED_GROUPS};
use tls_spec::{Alert, MAX_CHAIN, Refusal, require};

use super::numbers::{
    EC_POINT_FORMATS, NAMED_CURVE, NO_COMPRESSION, P256, RENEGOTIATION_INFO, RENEGOTIATION_SCSV,
    TLS_1_2, UNCOMPRESSED,
};
use super::{Bytes, Chain, Crypto};
use crate::algorithms::{Scheme, Suite};
use crate::handshake::{ClientHello, Message, MessageKind, ServerHello, Shares, Signature};

pub fn decode<C: Crypto>(encoded: &[u8]) -> Result<Message<Bytes<C>>, Refusal> {
    require(
        !encoded.starts_with(&[CERTIFICATE_REQUEST]),
        Alert::HANDSHAKE_FAILURE,
        "the peer asks for a client certificate, which is not supported",
    )?;
    let kind = MessageKind::of(encoded).ok_or(Refusal(
        Alert::UNEXPECTED_MESSAGE,
        "this handshake has no message of that type",
    ))?;
    read_message(encoded, |body| {
        Ok(match kind {
            MessageKind::ClientHello => Message::ClientHello(client_hello(body)?),
            MessageKind::ServerHello => Message::ServerHello(server_hello(body)?),
            MessageKind::Certificate => Message::Certificate {
                chain: chain(body)?.into(),
            },
            MessageKind::ServerKeyExchange => Message::ServerKeyExchange {
                shares: server_shares(body)?,
                signature: (!body.is_empty()).then(|| signature(body)).transpose()?,
            },
            MessageKind::ServerHelloDone => Message::ServerHelloDone,
            MessageKind::ClientKeyExchange => {
                let has_point = Cursor(body.0).number(2)? != ELEMENT_LEN;
                Message::ClientKeyExchange {
                    shares: shares(body, has_point)?,
                    hint: exactly(body, BITS_LEN, "the hint does not have 128 bytes")?,
                }
            }
            MessageKind::CertificateVerify => Message::CertificateVerify {
                signature: signature(body)?,
            },
            MessageKind::Finished => Message::Finished {
                tag: body.rest().to_vec(),
            },
        })
    })
}

/// The nonce of a hello, if its version is one that `fits`.
fn nonce(body: &mut Cursor<'_>, fits: fn(u16) -> bool) -> Result<Vec<u8>, Refusal> {
    require(
        fits(Cursor(body.0).u16()?),
        Alert::PROTOCOL_VERSION,
        "the peer does not speak TLS 1.2",
    )?;
    Ok(HelloStart::read(body)?.nonce.to_vec())
}

/// A hello's extensions, which may be absent, with the checks that both hellos need.
fn extensions<'a>(body: &mut Cursor<'a>) -> Result<Extensions<'a>, Refusal> {
    if body.is_empty() {
        return Ok(Extensions(Vec::new()));
    }
    let all = Extensions::read(body)?;
    require(
        all.get(RENEGOTIATION_INFO).is_none_or(|info| info == [0]),
        Alert::HANDSHAKE_FAILURE,
        "the peer takes this for a renegotiation",
    )?;
    if let Some(formats) = all.get(EC_POINT_FORMATS) {
        require(
            whole(formats, |list| list.vector(1))?.contains(&UNCOMPRESSED),
            Alert::ILLEGAL_PARAMETER,
            "the peer does not take uncompressed points",
        )?;
    }
    Ok(all)
}

fn client_hello<C: Crypto>(body: &mut Cursor<'_>) -> Result<ClientHello<Bytes<C>>, Refusal> {
    let nonce = nonce(body, |version| version >= TLS_1_2)?;
    let suites = body.numbers(2)?;
    require(
        body.vector(1)?.contains(&NO_COMPRESSION),
        Alert::ILLEGAL_PARAMETER,
        "the client insists on compression",
    )?;
    let extensions = extensions(body)?;
    let list = |number| {
        let content = extensions.get(number);
        (content.map(|list| whole(list, |list| list.numbers(2)))).transpose()
    };
    let name = extensions.get(SERVER_NAME);
    let schemes = list(SIGNATURE_ALGORITHMS)?.into_iter().flatten();
    Ok(ClientHello {
        nonce,
        server_name: name.map(|name| whole(name, read_host_name)).transpose()?,
        suites: suites.clone().filter_map(Suite::from_number).collect(),
        schemes: schemes.filter_map(Scheme::from_number).collect(),
        // A client that lists no curves takes any.
        p256: list(SUPPORTED_GROUPS)?.is_none_or(|mut curves| curves.any(|curve| curve == P256)),
        renegotiation_info: extensions.get(RENEGOTIATION_INFO).is_some()
            || suites.clone().any(|suite| suite == RENEGOTIATION_SCSV),
    })
}

fn server_hello<C: Crypto>(body: &mut Cursor<'_>) -> Result<ServerHello<Bytes<C>>, Refusal> {
    let nonce = nonce(body, |version| version == TLS_1_2)?;
    let suite = Suite::from_number(body.u16()?).ok_or(Refusal(
        Alert::ILLEGAL_PARAMETER,
        "the server chose a suite without ring-LWE",
    ))?;
    let plain = body.take(1)? == [NO_COMPRESSION];
    require(
        plain,
        Alert::ILLEGAL_PARAMETER,
        "the server chose compression",
    )?;
    let extensions = extensions(body)?;
    extensions.only(&[SERVER_NAME, EC_POINT_FORMATS, RENEGOTIATION_INFO], &[])?;
    Ok(ServerHello {
        nonce,
        suite,
        renegotiation_info: extensions.get(RENEGOTIATION_INFO).is_some(),
    })
}

fn chain(body: &mut Cursor<'_>) -> Result<Chain, Refusal> {
    let (mut list, mut chain) = (Cursor(body.vector(3)?), Vec::new());
    while !list.is_empty() {
        let room = chain.len() < MAX_CHAIN;
        require(room, Alert::BAD_CERTIFICATE, "the chain is too long")?;
        chain.push(list.vector(3)?.to_vec());
    }
    Ok(chain)
}

fn server_shares<C: Crypto>(body: &mut Cursor<'_>) -> Result<Shares<Bytes<C>>, Refusal> {
    let has_point = body.0.starts_with(&[NAMED_CURVE]);
    if has_point {
        body.take(1)?;
        require(
            body.u16()? == P256,
            Alert::ILLEGAL_PARAMETER,
            "the server chose a curve that was not offered",
        )?;
    }
    shares(body, has_point)
}

fn shares<C: Crypto>(body: &mut Cursor<'_>, has_point: bool) -> Result<Shares<Bytes<C>>, Refusal> {
    let point = has_point.then(|| body.vector(1)).transpose()?;
    Ok(Shares {
        point: point.map(Vec::from),
        element: exactly(
            body,
            ELEMENT_LEN,
            "the ring element does not have 4096 bytes",
        )?,
    })
}

/// A vector that can have only one length.
fn exactly(body: &mut Cursor<'_>, length: usize, cause: &'static str) -> Result<Vec<u8>, Refusal> {
    require(body.number(2)? == length, Alert::DECODE_ERROR, cause)?;
    Ok(body.take(length)?.to_vec())
}

fn signature<C: Crypto>(body: &mut Cursor<'_>) -> Result<Signature<Bytes<C>>, Refusal> {
    Ok(Signature {
        scheme: Scheme::from_number(body.u16()?).ok_or(Refusal(
            Alert::ILLEGAL_PARAMETER,
            "the server signs with a scheme that was not offered",
        ))?,
        value: body.vector(2)?.to_vec(),
    })
}
