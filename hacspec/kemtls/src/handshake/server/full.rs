//! The server's steps in the full handshake, after the hellos.

use alloc::vec::Vec;

use super::{Awaits, ClientAuthentication, Config, client_key};
use crate::error::Error;
use crate::handshake::key_schedule::{AuthenticatedSecret, HandshakeSecret, MainSecret, Progress};
use crate::handshake::{Action, KeyName, Message, Primitives, Role, Step};

pub struct AwaitsCiphertext<P: Primitives> {
    progress: Progress<P>,
    secret: HandshakeSecret<P>,
    coins: P::Secret,
}

pub struct AwaitsCertificate<P: Primitives> {
    progress: Progress<P>,
    secret: AuthenticatedSecret<P>,
    coins: P::Secret,
}

pub struct AwaitsFinished<P: Primitives> {
    progress: Progress<P>,
    secret: MainSecret<P>,
}

/// S2: send the certificate, and perhaps ask for the client's.
pub(super) fn send_certificate<P: Primitives>(
    p: &P,
    config: &Config<P>,
    mut progress: Progress<P>,
    secret: HandshakeSecret<P>,
    coins: P::Secret,
    out: &mut Vec<Action<P>>,
) -> Result<Awaits<P>, Error> {
    out.push(Action::Step(Step::S2));
    let under = Some(KeyName::Shts);
    out.push(progress.send(p, &Message::EncryptedExtensions, under)?);
    if config.client_authentication != ClientAuthentication::Off {
        out.push(progress.send(
            p,
            &Message::CertificateRequest {
                kems: config.authentication.clone(),
            },
            under,
        )?);
    }
    out.push(progress.send(
        p,
        &Message::Certificate {
            chain: Some(config.identity.chain.clone()),
        },
        under,
    )?);
    Ok(Awaits::Ciphertext(AwaitsCiphertext {
        progress,
        secret,
        coins,
    }))
}

impl<P: Primitives> AwaitsCiphertext<P> {
    /// S3: read ClientKemCiphertext, and accept stages 3 and 4.
    pub(super) fn read_ciphertext(
        self,
        p: &P,
        config: &Config<P>,
        ct_s: &P::Value,
        encoded: &P::Value,
        out: &mut Vec<Action<P>>,
    ) -> Result<Awaits<P>, Error> {
        let Self {
            mut progress,
            secret,
            coins,
        } = self;
        out.push(Action::Step(Step::S3));
        progress.received(p, encoded);
        let ss_s = p.decapsulate(&config.identity.key, ct_s)?;
        let secret = secret.with_server_secret(p, &mut progress, &ss_s, out);
        if config.client_authentication != ClientAuthentication::Off {
            return Ok(Awaits::Certificate(AwaitsCertificate {
                progress,
                secret,
                coins,
            }));
        }
        out.push(Action::Step(Step::S4));
        let secret = secret.with_client_secret(p, &progress, None);
        Ok(Awaits::Finished(AwaitsFinished { progress, secret }))
    }
}

impl<P: Primitives> AwaitsCertificate<P> {
    /// S4: read the client's certificate, and encapsulate to it. A client that may decline, and
    /// does, goes on as in `sauth`.
    pub(super) fn read_certificate(
        self,
        p: &P,
        config: &Config<P>,
        chain: Option<P::Chain>,
        encoded: &P::Value,
        out: &mut Vec<Action<P>>,
    ) -> Result<Awaits<P>, Error> {
        let Self {
            mut progress,
            secret,
            coins,
        } = self;
        out.push(Action::Step(Step::S4));
        progress.received(p, encoded);
        let mut ss_c = None;
        let optional = config.client_authentication != ClientAuthentication::Required;
        if chain.is_some() || !p.holds("the client may decline", optional) {
            let client = client_key(p, config, chain, out)?;
            let (ct_c, shared) = p.encapsulate(client.kem, &client.key, &coins)?;
            out.push(progress.send(
                p,
                &Message::ServerKemCiphertext { ct_c },
                Some(KeyName::Sahts),
            )?);
            ss_c = Some(shared);
        }
        let secret = secret.with_client_secret(p, &progress, ss_c.as_ref());
        Ok(Awaits::Finished(AwaitsFinished { progress, secret }))
    }
}

impl<P: Primitives> AwaitsFinished<P> {
    /// S5: check the client's Finished, and accept stage 5. S6: send Finished, and accept stage 6.
    pub(super) fn answer_finished(
        mut self,
        p: &P,
        tag: &P::Value,
        encoded: &P::Value,
        out: &mut Vec<Action<P>>,
    ) -> Result<Awaits<P>, Error> {
        out.push(Action::Step(Step::S5));
        self.secret
            .check_finished(p, &mut self.progress, Role::Client, tag, encoded, out)?;
        out.push(Action::Step(Step::S6));
        self.secret
            .send_finished(p, &mut self.progress, Role::Server, KeyName::Sahts, out)?;
        Ok(Awaits::Nothing)
    }
}
