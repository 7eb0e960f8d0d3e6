//! The client's steps with a pre-distributed key, after the hellos.

use alloc::vec::Vec;

use super::{Awaits, Config, client_secret};
use crate::error::Error;
use crate::handshake::key_schedule::{HandshakeSecret, MainSecret, Progress};
use crate::handshake::{Action, KeyName, Primitives, Role, Step};

pub struct AwaitsExtensions<P: Primitives> {
    pub progress: Progress<P>,
    pub secret: HandshakeSecret<P>,
}

pub struct AwaitsFinished<P: Primitives> {
    progress: Progress<P>,
    secret: MainSecret<P>,
}

impl<P: Primitives> AwaitsExtensions<P> {
    /// PC3: read EncryptedExtensions. A client that sent its certificate then waits for `ct_C`.
    pub(super) fn read_extensions(
        mut self,
        p: &P,
        config: &Config<P>,
        encoded: &P::Value,
        out: &mut Vec<Action<P>>,
    ) -> Awaits<P> {
        out.push(Action::Step(Step::PC3));
        self.progress.received(p, encoded);
        if config.identity.is_some() {
            Awaits::PdkCiphertext(self)
        } else {
            self.with_client_secret(p, None)
        }
    }

    /// PC3: read ServerKemCiphertext.
    pub(super) fn read_ciphertext(
        mut self,
        p: &P,
        config: &Config<P>,
        ct_c: &P::Value,
        encoded: &P::Value,
        out: &mut Vec<Action<P>>,
    ) -> Result<Awaits<P>, Error> {
        out.push(Action::Step(Step::PC3));
        self.progress.received(p, encoded);
        let ss_c = client_secret(p, config, ct_c)?;
        Ok(self.with_client_secret(p, Some(&ss_c)))
    }

    fn with_client_secret(self, p: &P, ss_c: Option<&P::Secret>) -> Awaits<P> {
        let secret = self.secret.with_client_secret(p, &self.progress, ss_c);
        Awaits::PdkFinished(AwaitsFinished {
            progress: self.progress,
            secret,
        })
    }
}

impl<P: Primitives> AwaitsFinished<P> {
    /// PC4: check the server's Finished, and accept stage 4. PC5: send Finished, and accept stage 5.
    pub(super) fn answer_finished(
        mut self,
        p: &P,
        tag: &P::Value,
        encoded: &P::Value,
        out: &mut Vec<Action<P>>,
    ) -> Result<Awaits<P>, Error> {
        out.push(Action::Step(Step::PC4));
        self.secret
            .check_finished(p, &mut self.progress, Role::Server, tag, encoded, out)?;
        out.push(Action::Step(Step::PC5));
        self.secret
            .send_finished(p, &mut self.progress, Role::Client, KeyName::Chts, out)?;
        Ok(Awaits::Nothing)
    }
}
