//! The client's steps after the hellos: it reads the server's flight, and answers with its own.

use alloc::vec::Vec;

use tls_spec::handshake::out_of_order;
use tls_spec::{Alert, require};

use super::{Awaits, Config};
use crate::Error;
use crate::algorithms::Scheme;
use crate::handshake::authentication::{Claimed, send_signature};
use crate::handshake::key_schedule::Progress;
use crate::handshake::{Action, Message, Primitives, Role, Step};

/// The server's flight so far.
pub struct Flight<P: Primitives> {
    pub progress: Progress<P>,
    /// The fingerprint that the client offered, unless the server has passed it over.
    pub cached: Option<P::Value>,
    /// The schemes in the server's request for a certificate.
    pub request: Option<Vec<Scheme>>,
}

impl<P: Primitives> Flight<P> {
    /// C3: read one message, up to the server's certificate.
    pub(super) fn read(mut self, p: &P, encoded: &P::Value, out: &mut Vec<Action<P>>) -> Self {
        out.push(Action::Step(Step::C3));
        self.progress.received(p, encoded);
        self
    }

    /// C3: learn whether the server takes the cached certificate.
    pub(super) fn settle_cache(
        mut self,
        p: &P,
        taken: bool,
        out: &mut Vec<Action<P>>,
    ) -> Result<Awaits<P>, Error> {
        if taken {
            require(
                p.holds("a certificate was offered", self.cached.is_some()),
                Alert::UNSUPPORTED_EXTENSION,
                "the server took a cached certificate that was not offered",
            )?;
        } else if self.cached.take().is_some() {
            out.push(Action::FallBack {
                early_certificate: false,
            });
        }
        Ok(Awaits::Certificate(self))
    }

    /// C3: note the one request for a certificate.
    pub(super) fn note_request(mut self, schemes: Vec<Scheme>) -> Result<Awaits<P>, Error> {
        match self.request.replace(schemes) {
            None => Ok(Awaits::Certificate(self)),
            Some(_) => out_of_order(),
        }
    }

    /// C3: check the chain that the server sent.
    pub(super) fn take_sent(
        self,
        p: &P,
        config: &Config<P>,
        chain: Option<P::Chain>,
    ) -> Result<Awaits<P>, Error> {
        if self.cached.is_some() {
            return out_of_order();
        }
        let absent = Error::refused(Alert::DECODE_ERROR, "the server sent no certificate");
        let server = Claimed::check(
            p,
            Role::Server,
            &config.authentication,
            chain.ok_or(absent)?,
        )?;
        Ok(Awaits::Signature(self, server))
    }

    /// C3: check the cached chain, which the server has named.
    pub(super) fn take_cached(
        self,
        p: &P,
        config: &Config<P>,
        fingerprint: &P::Value,
    ) -> Result<Awaits<P>, Error> {
        let (Some(offered), Some(chain)) = (&self.cached, &config.server_chain) else {
            return out_of_order();
        };
        require(
            p.same(fingerprint, offered),
            Alert::ILLEGAL_PARAMETER,
            "the server named another certificate than the client holds",
        )?;
        let server = Claimed::check(p, Role::Server, &config.authentication, chain.clone())?;
        Ok(Awaits::Signature(self, server))
    }

    /// C4: check the server's signature.
    pub(super) fn check_signature(
        mut self,
        p: &P,
        server: Claimed<P>,
        signed: (Scheme, &P::Value),
        encoded: &P::Value,
        out: &mut Vec<Action<P>>,
    ) -> Result<Awaits<P>, Error> {
        out.push(Action::Step(Step::C4));
        server.check_signature(p, &mut self.progress, signed, encoded, out)?;
        Ok(Awaits::Finished(self))
    }

    /// C5: check the server's Finished, and accept stages 3 and 4. C6: answer any request for a
    /// certificate, send Finished, and accept stage 5. A client with no suitable certificate says so.
    pub(super) fn answer_finished(
        self,
        p: &P,
        config: &Config<P>,
        tag: &P::Value,
        encoded: &P::Value,
        out: &mut Vec<Action<P>>,
    ) -> Result<Awaits<P>, Error> {
        let mut progress = self.progress;
        out.push(Action::Step(Step::C5));
        progress.check_finished(p, Role::Server, tag, encoded, out)?;
        progress.accept_application_keys(p, out);

        out.push(Action::Step(Step::C6));
        if let Some(schemes) = self.request {
            let identity = (config.identity.as_ref())
                .filter(|own| p.holds("its scheme was requested", schemes.contains(&own.scheme)));
            let chain = identity.map(|identity| identity.chain.clone());
            progress.send(p, Role::Client, &Message::Certificate { chain }, out)?;
            if let Some(identity) = identity {
                send_signature(p, &mut progress, Role::Client, identity, out)?;
            }
        }
        progress.send_finished(p, Role::Client, out)?;
        progress.accept_resumption_secret(p, out);
        Ok(Awaits::Nothing)
    }
}
