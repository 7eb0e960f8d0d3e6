//! The transcript and the key schedule (RFC 8446, Sections 4.4.4 and 7.1), which both roles share.

use alloc::vec::Vec;

use tls_spec::{Alert, require};

use super::{Action, KeyName, Label, Message, Primitives, Role, StageKey};
use crate::Error;
use crate::algorithms::Suite;

/// The handshake after its hellos: the transcript, and the secrets that are still needed.
pub struct Progress<P: Primitives> {
    suite: Suite,
    transcript: P::Transcript,
    main_secret: P::Secret,
    client_finished_key: P::Secret,
    server_finished_key: P::Secret,
}

fn accept<P: Primitives>(stage: u8, name: KeyName, suite: Suite, secret: P::Secret) -> Action<P> {
    Action::Accept(StageKey {
        stage,
        name,
        suite,
        secret,
    })
}

impl<P: Primitives> Progress<P> {
    /// Accepts stages 1 and 2. There is no pre-shared key, so `ss_e` is the only secret input.
    pub fn after_hellos(
        p: &P,
        suite: Suite,
        hellos: [&P::Value; 2],
        ss_e: &P::Secret,
        out: &mut Vec<Action<P>>,
    ) -> Self {
        let mut transcript = p.transcript(suite);
        let nothing = p.digest(&transcript);
        for hello in hellos {
            p.absorb(&mut transcript, hello);
        }
        let next = |secret: &P::Secret, shared| {
            let salt = p.expand(suite, secret, Label::Derived, Some(&nothing));
            p.extract(suite, Some(&salt), shared)
        };
        let handshake_secret = next(&p.extract(suite, None, None), Some(ss_e));

        let digest = p.digest(&transcript);
        let mut finished_key = |stage, role: Role| {
            let label = Label::HandshakeTraffic(role);
            let traffic = p.expand(suite, &handshake_secret, label, Some(&digest));
            let key = p.expand(suite, &traffic, Label::Finished, None);
            out.push(accept(stage, role.handshake_key(), suite, traffic));
            key
        };
        Self {
            suite,
            transcript,
            client_finished_key: finished_key(1, Role::Client),
            server_finished_key: finished_key(2, Role::Server),
            main_secret: next(&handshake_secret, None),
        }
    }

    /// The hash of all messages so far.
    pub fn digest(&self, p: &P) -> P::Value {
        p.digest(&self.transcript)
    }

    pub fn received(&mut self, p: &P, encoded: &P::Value) {
        p.absorb(&mut self.transcript, encoded);
    }

    /// Sends a message under this role's handshake key.
    pub fn send(
        &mut self,
        p: &P,
        sender: Role,
        message: &Message<P>,
        out: &mut Vec<Action<P>>,
    ) -> Result<(), Error> {
        let encoded = p.encode(message)?;
        p.absorb(&mut self.transcript, &encoded);
        out.push(Action::Send {
            kind: message.kind(),
            message: encoded,
            under: Some(sender.handshake_key()),
        });
        Ok(())
    }

    fn finished_key(&self, sender: Role) -> &P::Secret {
        match sender {
            Role::Client => &self.client_finished_key,
            Role::Server => &self.server_finished_key,
        }
    }

    pub fn send_finished(
        &mut self,
        p: &P,
        sender: Role,
        out: &mut Vec<Action<P>>,
    ) -> Result<(), Error> {
        let tag = p.mac(self.suite, self.finished_key(sender), &self.digest(p));
        self.send(p, sender, &Message::Finished { tag }, out)
    }

    pub fn check_finished(
        &mut self,
        p: &P,
        sender: Role,
        tag: &P::Value,
        encoded: &P::Value,
        out: &mut Vec<Action<P>>,
    ) -> Result<(), Error> {
        let right = p.verify_mac(self.suite, self.finished_key(sender), &self.digest(p), tag);
        require(right, Alert::DECRYPT_ERROR, "the peer's Finished is wrong")?;
        self.received(p, encoded);
        out.push(Action::PeerFinished);
        Ok(())
    }

    /// Accepts stages 3 and 4, and derives the exporter secret, right after the server's Finished.
    pub fn accept_application_keys(&self, p: &P, out: &mut Vec<Action<P>>) {
        let digest = self.digest(p);
        let derive = |label| p.expand(self.suite, &self.main_secret, label, Some(&digest));
        for (stage, role) in [(3, Role::Client), (4, Role::Server)] {
            let traffic = derive(Label::ApplicationTraffic(role));
            out.push(accept(stage, role.application_key(), self.suite, traffic));
        }
        out.push(Action::Exporter(derive(Label::Exporter)));
    }

    /// Accepts stage 5, right after the client's Finished. No earlier key covers the client's flight.
    pub fn accept_resumption_secret(&self, p: &P, out: &mut Vec<Action<P>>) {
        let (suite, digest) = (self.suite, self.digest(p));
        out.push(Action::Resumption {
            stage: 5,
            suite,
            secret: p.expand(suite, &self.main_secret, Label::Resumption, Some(&digest)),
        });
    }
}
