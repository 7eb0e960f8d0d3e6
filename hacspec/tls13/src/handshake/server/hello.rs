//! The server's choice of algorithms, and its one flight.

use alloc::vec::Vec;

use tls_spec::{Alert, require};

use super::{Awaits, ClientAuthentication, Config, Randomness};
use crate::Error;
use crate::handshake::authentication::{fingerprint, send_signature};
use crate::handshake::key_schedule::Progress;
use crate::handshake::{
    Action, ClientHello, Message, MessageKind, Primitives, Role, ServerHello, Step,
};

/// S1: read ClientHello, send ServerHello, and accept stages 1 and 2. There is no HelloRetryRequest.
pub(super) fn answer_hello<P: Primitives>(
    p: &P,
    config: &Config<P>,
    randomness: Randomness<P>,
    hello: ClientHello<P>,
    encoded: &P::Value,
    out: &mut Vec<Action<P>>,
) -> Result<Awaits<P>, Error> {
    out.push(Action::Step(Step::S1));
    let failure = |cause| Error::refused(Alert::HANDSHAKE_FAILURE, cause);
    let share = (config.kems.iter())
        .find_map(|&kem| hello.key_shares.iter().find(|share| share.group == kem))
        .ok_or(failure(
            "the client sent no key share that the server can use",
        ))?;
    let suite = *(config.suites.iter())
        .find(|suite| hello.suites.contains(suite))
        .ok_or(failure("the client offers no suite that the server takes"))?;
    let offered = hello.authentication.contains(&config.identity.scheme);
    require(
        p.holds("its scheme was offered", offered),
        Alert::HANDSHAKE_FAILURE,
        "the client does not take the signature scheme of the server's certificate",
    )?;

    let (ciphertext, ss_e) = p.encapsulate(share.group, &share.key, &randomness.ephemeral_coins)?;
    let server_hello = p.encode(&Message::ServerHello(ServerHello {
        nonce: randomness.nonce,
        session_id: hello.session_id,
        suite,
        group: share.group,
        ciphertext,
    }))?;
    out.push(Action::Send {
        kind: MessageKind::ServerHello,
        message: server_hello.clone(),
        under: None,
    });
    let mut progress = Progress::after_hellos(p, suite, [encoded, &server_hello], &ss_e, out);
    send_certificate(p, config, &mut progress, hello.cached, out)?;

    // S3: sign, send Finished, and accept stages 3 and 4.
    out.push(Action::Step(Step::S3));
    send_signature(p, &mut progress, Role::Server, &config.identity, out)?;
    progress.send_finished(p, Role::Server, out)?;
    progress.accept_application_keys(p, out);
    Ok(match config.client_authentication {
        ClientAuthentication::Off => Awaits::Finished(progress),
        _ => Awaits::Certificate(progress),
    })
}

/// S2: send the certificate, or its fingerprint if the client holds it. Perhaps ask for the client's.
fn send_certificate<P: Primitives>(
    p: &P,
    config: &Config<P>,
    progress: &mut Progress<P>,
    cached: Option<P::Value>,
    out: &mut Vec<Action<P>>,
) -> Result<(), Error> {
    out.push(Action::Step(Step::S2));
    let chain = &config.identity.chain;
    let mut taken = None;
    if let Some(offered) = cached {
        let own = fingerprint(p, chain)?;
        if p.same(&offered, &own) {
            taken = Some(own);
        } else {
            out.push(Action::FallBack {
                early_certificate: false,
            });
        }
    }
    let cached = taken.is_some();
    progress.send(
        p,
        Role::Server,
        &Message::EncryptedExtensions { cached },
        out,
    )?;
    if config.client_authentication != ClientAuthentication::Off {
        let schemes = config.authentication.clone();
        progress.send(
            p,
            Role::Server,
            &Message::CertificateRequest { schemes },
            out,
        )?;
    }
    let certificate = match taken {
        Some(fingerprint) => Message::CachedCertificate { fingerprint },
        None => Message::Certificate {
            chain: Some(chain.clone()),
        },
    };
    progress.send(p, Role::Server, &certificate, out)
}
