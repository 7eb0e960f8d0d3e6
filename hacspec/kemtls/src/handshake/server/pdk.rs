//! The server's steps with a pre-distributed key.

use alloc::vec::Vec;

use super::hello::Answer;
use super::{Awaits, Config, client_key};
use crate::error::Error;
use crate::handshake::key_schedule::{EarlySecret, MainSecret, Progress};
use crate::handshake::{Action, CertifiedKey, KeyName, Message, PdkOffer, Primitives, Role, Step};

pub struct AwaitsCertificate<P: Primitives> {
    progress: Progress<P>,
    secret: EarlySecret<P>,
    answer: Answer<P>,
    certificate_hash: P::Value,
    coins: P::Secret,
}

pub struct AwaitsFinished<P: Primitives> {
    progress: Progress<P>,
    secret: MainSecret<P>,
}

/// PS1: decapsulate the ciphertext in ClientHello, and accept stage 1.
pub(super) fn read_hello<P: Primitives>(
    p: &P,
    config: &Config<P>,
    mut progress: Progress<P>,
    offer: PdkOffer<P>,
    answer: Answer<P>,
    coins: P::Secret,
    out: &mut Vec<Action<P>>,
) -> Result<Awaits<P>, Error> {
    out.push(Action::Step(Step::PS1));
    let ss_s = p.decapsulate(&config.identity.key, &offer.ciphertext)?;
    let secret = EarlySecret::with_server_secret(p, &mut progress, &ss_s, out);
    let state = AwaitsCertificate {
        progress,
        secret,
        answer,
        certificate_hash: offer.certificate_hash,
        coins,
    };
    if offer.early_certificate {
        Ok(Awaits::PdkCertificate(state))
    } else {
        state.send_flight(p, None, out)
    }
}

impl<P: Primitives> AwaitsCertificate<P> {
    /// PS2: read the client's certificate.
    pub(super) fn read_certificate(
        mut self,
        p: &P,
        config: &Config<P>,
        chain: Option<P::Chain>,
        encoded: &P::Value,
        out: &mut Vec<Action<P>>,
    ) -> Result<Awaits<P>, Error> {
        out.push(Action::Step(Step::PS2));
        self.progress.received(p, encoded);
        let client = client_key(p, config, chain, out)?;
        self.send_flight(p, Some(client), out)
    }

    /// PS3: send ServerHello, and accept stages 2 and 3. PS4: send EncryptedExtensions, and
    /// encapsulate to the client's key. PS5: send Finished, and accept stage 4.
    fn send_flight(
        self,
        p: &P,
        client: Option<CertifiedKey<P::Value>>,
        out: &mut Vec<Action<P>>,
    ) -> Result<Awaits<P>, Error> {
        let Self {
            mut progress,
            secret,
            answer,
            certificate_hash,
            coins,
        } = self;
        out.push(Action::Step(Step::PS3));
        let secret = answer.send(p, &mut progress, secret, Some(certificate_hash), out)?;

        out.push(Action::Step(Step::PS4));
        out.push(progress.send(p, &Message::EncryptedExtensions, Some(KeyName::Shts))?);
        let mut ss_c = None;
        if let Some(client) = client {
            let (ct_c, shared) = p.encapsulate(client.kem, &client.key, &coins)?;
            out.push(progress.send(
                p,
                &Message::ServerKemCiphertext { ct_c },
                Some(KeyName::Shts),
            )?);
            ss_c = Some(shared);
        }
        let secret = secret.with_client_secret(p, &progress, ss_c.as_ref());

        out.push(Action::Step(Step::PS5));
        secret.send_finished(p, &mut progress, Role::Server, KeyName::Shts, out)?;
        Ok(Awaits::PdkFinished(AwaitsFinished { progress, secret }))
    }
}

impl<P: Primitives> AwaitsFinished<P> {
    /// PS6: check the client's Finished, and accept stage 5.
    pub(super) fn check_finished(
        mut self,
        p: &P,
        tag: &P::Value,
        encoded: &P::Value,
        out: &mut Vec<Action<P>>,
    ) -> Result<Awaits<P>, Error> {
        out.push(Action::Step(Step::PS6));
        self.secret
            .check_finished(p, &mut self.progress, Role::Client, tag, encoded, out)?;
        Ok(Awaits::Nothing)
    }
}
