//! Primitives under which the client of BCNS15 retraces a recorded one.
//!
//! Its hello, its shares and their shared secrets come from the trace. All else is computed.

use bcns15_spec::bytes::SharedChain;
use bcns15_spec::handshake::{CertifiedKey, Encapsulation, Label, Message, Primitives, Shares};
use message_fields::recast;

use crate::bcns15::{Error, MessageKind, Step, certified};
use crate::trace::replay::{Real, refusal, secret_of, untrusting};
use crate::trace::{Line, Steps, Trace};
use crate::{Alert, Role, Secret};

const OF_A_SERVER: Error = Error::NotNow("only a server does this");

pub struct Replay<'a> {
    pub real: Real,
    trace: &'a Trace,
    pub encoded_hello: Vec<u8>,
    /// The recorded client's shares and its hint, once they are read.
    pub reply: Option<(Shares<Real>, Vec<u8>)>,
    /// A recorded master secret, which is taken on trust if the trace has no shared secret.
    pub master: Option<Secret>,
}

impl<'a> Replay<'a> {
    pub fn new(trace: &'a Trace, encoded_hello: Vec<u8>) -> Self {
        let master = trace.lines.iter().find_map(|line| match line {
            Line::Secret(_, label, secret) if label == Step::EXPORTER_LABEL => Some(secret.clone()),
            _ => None,
        });
        let shared = trace.lines.iter().any(|line| matches!(line, Line::Kem(_)));
        Self {
            real: untrusting(),
            trace,
            encoded_hello,
            reply: None,
            master: master.filter(|_| !shared),
        }
    }

    /// The secret of the first of these shares that has a `kem` line.
    fn shared(&self, shares: &[&[u8]], what: &str) -> Result<Secret, Error> {
        let found = shares.iter().find_map(|share| secret_of(self.trace, share));
        found
            .or(self.master.as_ref().map(|_| Secret::new(&[])))
            .ok_or_else(|| {
                Error::refused(
                    Alert::ILLEGAL_PARAMETER,
                    format!("no `kem` line has {what}"),
                )
            })
    }
}

impl Primitives for Replay<'_> {
    type Value = Vec<u8>;
    type Secret = Secret;
    type RingSecret = ();
    /// The point stands for its scalar.
    type Scalar = Vec<u8>;
    type SigningKey = ();
    type Chain = SharedChain;
    type Transcript = Vec<u8>;

    fn encode(&self, message: &Message<Self>) -> Result<Vec<u8>, Error> {
        match message.kind() {
            MessageKind::ClientHello => Ok(self.encoded_hello.clone()),
            _ => self.real.encode(&recast(message)),
        }
    }

    fn parse(&self, encoded: &Vec<u8>) -> Result<Message<Self>, Error> {
        Ok(recast(&self.real.parse(encoded)?))
    }

    fn generate(&self, _: Secret) -> Result<(Vec<u8>, ()), Error> {
        Err(OF_A_SERVER)
    }

    fn encapsulate(&self, _: &Vec<u8>, _: Secret) -> Result<Encapsulation<Self>, Error> {
        let (shares, hint) = self
            .reply
            .as_ref()
            .ok_or(Error::NotNow("there is no reply"))?;
        let (element, hint) = (shares.element.clone(), hint.clone());
        let key = self.shared(&[&[&element[..], &hint].concat()], "its element and hint")?;
        Ok(Encapsulation { element, hint, key })
    }

    fn decapsulate(&self, (): (), _: &Vec<u8>, _: &Vec<u8>) -> Result<Secret, Error> {
        Err(OF_A_SERVER)
    }

    fn generate_point(&self, _: Secret) -> Result<(Vec<u8>, Vec<u8>), Error> {
        let point = self
            .reply
            .as_ref()
            .and_then(|(shares, _)| shares.point.clone());
        let point = point.ok_or(Error::refused(
            Alert::DECODE_ERROR,
            "a hybrid needs a point",
        ))?;
        Ok((point.clone(), point))
    }

    fn agree(&self, own: Vec<u8>, theirs: &Vec<u8>) -> Result<Secret, Error> {
        self.shared(&[&own, theirs], "either side's point")
    }

    /// A trace names no CA, so only the leaf's key is read.
    fn verify_chain(&self, chain: &SharedChain) -> Result<CertifiedKey<Vec<u8>>, Error> {
        let leaf = chain.first().ok_or(kemtls_pki::ChainError::Empty);
        let key = leaf.and_then(|leaf| kemtls_pki::classical_key(leaf));
        certified(key.map_err(refusal)?)
    }

    fn sign(&self, (): &(), _: &Vec<u8>) -> Result<Vec<u8>, Error> {
        Err(OF_A_SERVER)
    }

    fn verify(&self, key: &CertifiedKey<Vec<u8>>, content: &Vec<u8>, signature: &Vec<u8>) -> bool {
        self.real.verify(key, content, signature)
    }

    fn parameters(&self, nonces: &[Vec<u8>; 2], shares: &Shares<Self>) -> Result<Vec<u8>, Error> {
        self.real.parameters(nonces, &recast(shares))
    }

    fn transcript(&self) -> Vec<u8> {
        self.real.transcript()
    }

    fn absorb(&self, transcript: &mut Vec<u8>, encoded: &Vec<u8>) {
        self.real.absorb(transcript, encoded);
    }

    fn messages(&self, transcript: &Vec<u8>) -> Vec<u8> {
        self.real.messages(transcript)
    }

    fn concatenate(&self, first: &Secret, second: &Secret) -> Secret {
        self.real.concatenate(first, second)
    }

    fn prf(&self, secret: &Secret, label: Label, nonces: [&Vec<u8>; 2]) -> Secret {
        match &self.master {
            Some(master) if label == Label::MasterSecret => master.clone(),
            _ => self.real.prf(secret, label, nonces),
        }
    }

    fn write_key(&self, key_block: &Secret, writer: Role) -> Secret {
        self.real.write_key(key_block, writer)
    }

    fn finished(&self, master: &Secret, sender: Role, messages: &Vec<u8>) -> Vec<u8> {
        self.real.finished(master, sender, messages)
    }

    fn verify_finished(
        &self,
        master: &Secret,
        sender: Role,
        messages: &Vec<u8>,
        tag: &Vec<u8>,
    ) -> bool {
        self.real.verify_finished(master, sender, messages, tag)
    }
}
