//! From messages to bytes.

use alloc::vec::Vec;

use tls_spec::extensions::write_host_name;
use tls_spec::messages::{HelloStart, write_message};
use tls_spec::numbers::{RECEIPT, SERVER_NAME, SIGNATURE_ALGORITHMS, SUPPORTED_GROUPS};
use tls_spec::writer::Writer;
use tls_spec::{Alert, MAX_CHAIN, Refusal, require};

use super::numbers::{EC_POINT_FORMATS, NAMED_CURVE, P256, RENEGOTIATION_INFO, UNCOMPRESSED};
use super::{Bytes, Crypto};
use crate::handshake::{ClientHello, Message, Shares, Signature};

pub fn encode<C: Crypto>(message: &Message<Bytes<C>>, receipt: bool) -> Result<Vec<u8>, Refusal> {
    write_message(message.kind().number(), |out| match message {
        Message::ClientHello(hello) => client_hello(out, hello, receipt),
        Message::ServerHello(hello) => {
            start(&hello.nonce).write_answer(out, hello.suite.number())?;
            match hello.renegotiation_info {
                true => out.nested(2, renegotiation_info),
                false => Ok(()),
            }
        }
        Message::Certificate { chain } => {
            let short = chain.len() <= MAX_CHAIN;
            require(short, Alert::INTERNAL_ERROR, "our own chain is too long")?;
            out.nested(3, |out| chain.iter().try_for_each(|der| out.vector(3, der)))
        }
        Message::ServerKeyExchange { shares, signature } => {
            server_shares(out, shares)?;
            signature.iter().try_for_each(|it| signed(out, it))
        }
        Message::ServerHelloDone => Ok(()),
        Message::ClientKeyExchange { shares, hint } => {
            any_shares(out, shares)?;
            out.vector(2, hint)
        }
        Message::CertificateVerify { signature } => signed(out, signature),
        Message::Finished { tag } => out.bytes(tag),
    })
}

fn start(nonce: &[u8]) -> HelloStart<'_> {
    let session_id = &[];
    HelloStart { nonce, session_id }
}

fn renegotiation_info(out: &mut Writer) -> Result<(), Refusal> {
    out.tagged(RENEGOTIATION_INFO, |out| out.vector(1, &[]))
}

fn client_hello<C: Crypto>(
    out: &mut Writer,
    hello: &ClientHello<Bytes<C>>,
    receipt: bool,
) -> Result<(), Refusal> {
    start(&hello.nonce).write_offer(out, hello.suites.iter().map(|suite| suite.number()))?;
    out.nested(2, |out| {
        if let Some(name) = &hello.server_name {
            out.tagged(SERVER_NAME, |out| write_host_name(out, name))?;
        }
        let curves = hello.p256.then_some(P256).into_iter();
        out.tagged(SUPPORTED_GROUPS, |out| out.numbers(2, curves))?;
        out.tagged(EC_POINT_FORMATS, |out| out.vector(1, &[UNCOMPRESSED]))?;
        let schemes = hello.schemes.iter().map(|scheme| scheme.number());
        out.tagged(SIGNATURE_ALGORITHMS, |out| out.numbers(2, schemes))?;
        if receipt {
            out.tagged(RECEIPT, |_| Ok(()))?;
        }
        match hello.renegotiation_info {
            true => renegotiation_info(out),
            false => Ok(()),
        }
    })
}

/// The server's shares, as they are sent and signed. Its point comes with the name of the curve.
pub fn server_shares<C: Crypto>(
    out: &mut Writer,
    shares: &Shares<Bytes<C>>,
) -> Result<(), Refusal> {
    if shares.point.is_some() {
        out.bytes(&[NAMED_CURVE])?;
        out.u16(P256)?;
    }
    any_shares(out, shares)
}

fn any_shares<C: Crypto>(out: &mut Writer, shares: &Shares<Bytes<C>>) -> Result<(), Refusal> {
    if let Some(point) = &shares.point {
        out.vector(1, point)?;
    }
    out.vector(2, &shares.element)
}

fn signed<C: Crypto>(out: &mut Writer, signature: &Signature<Bytes<C>>) -> Result<(), Refusal> {
    out.u16(signature.scheme.number())?;
    out.vector(2, &signature.value)
}
