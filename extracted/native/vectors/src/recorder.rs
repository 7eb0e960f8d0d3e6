//! Real primitives that record the key schedule and the encapsulations of one side.

use std::cell::{Cell, RefCell};

use kemproof_vector_files::Record;
use kemtls::spec::bytes::{Bytes, SharedChain};
use kemtls::spec::handshake::{
    Action, CertifiedKey, KeyName, Label, Message, Operations, Primitives,
};
use kemtls::spec::tls::Failure;
use kemtls::spec::tls::hkdf::Expansion;
use kemtls::{Error, Kem, Native, Role, Secret, Suite};
use message_fields::recast;

use crate::format::{Derivation, Encapsulation, Hex, Name, Named};

/// Marks a value that the client drops in a fallback, and the server never has.
const ABANDONED: &str = "abandoned ";

type Real = Bytes<Native>;

pub struct Recorder<'a> {
    real: &'a Real,
    /// For the client's recorder, the server's, which has run before it.
    server: Option<&'a Recorder<'a>>,
    /// Whether `ss_S` is in ES.
    pdk: Cell<bool>,
    /// A server encapsulates to the ephemeral key first, and then to the client's.
    has_encapsulated: Cell<bool>,
    pub schedule: Record<Derivation>,
    pub encapsulations: Record<Encapsulation>,
    /// Each message of the transcript, and the hash after it.
    pub hashes: RefCell<Vec<(Vec<u8>, Hex)>>,
}

impl<'a> Recorder<'a> {
    pub fn new(real: &'a Real, server: Option<&'a Self>) -> Self {
        Self {
            real,
            server,
            pdk: Cell::new(false),
            has_encapsulated: Cell::new(false),
            schedule: Record::default(),
            encapsulations: Record::default(),
            hashes: RefCell::default(),
        }
    }

    /// Lists the record key and IV of each stage that a step has accepted, and empties the list.
    pub fn protect_stages(&self, actions: &mut Vec<Action<Self>>) {
        for action in actions.drain(..) {
            if let Action::Accept(key) = action {
                self.protect(key.suite, &key.secret);
            }
        }
    }

    pub fn protect(&self, suite: Suite, secret: &Secret) {
        let name = self.name(secret);
        self.derive(format!("{name} key"), suite, secret, &Expansion::key(suite));
        self.derive(format!("{name} iv"), suite, secret, &Expansion::iv());
    }

    /// Computes and lists one use of HKDF-Expand-Label outside the handshake.
    pub fn derive(&self, name: String, suite: Suite, secret: &Secret, how: &Expansion) -> Secret {
        let value = how.of::<Native>(suite, secret);
        let label = String::from_utf8_lossy(how.label);
        self.list(
            name,
            "HKDF-Expand-Label",
            Some(secret),
            Some(&label),
            &how.context,
            value.expose(),
        );
        value
    }

    /// The name of a secret, abandoned or not.
    pub fn name(&self, secret: &Secret) -> String {
        let name = self.schedule.name_of(secret.expose()).unwrap_or_default();
        name.trim_start_matches(ABANDONED).to_owned()
    }

    fn list(
        &self,
        name: String,
        function: &str,
        key: Option<&Secret>,
        label: Option<&str>,
        input: &[u8],
        value: &[u8],
    ) {
        let abandoned =
            (self.server).is_some_and(|server| server.schedule.name_of(value).is_none());
        let key = key.and_then(|key| self.schedule.name_of(key.expose()));
        self.schedule
            .list(marked(abandoned, &name), value, |name| Derivation {
                name,
                function: function.to_owned(),
                key: key.unwrap_or_else(|| "0".to_owned()),
                label: label.map(str::to_owned),
                input: input.into(),
                value: value.into(),
            });
    }
}

fn marked(abandoned: bool, name: &str) -> String {
    format!("{}{name}", if abandoned { ABANDONED } else { "" })
}

fn labelled(text: &str) -> Label {
    use KeyName::*;
    let traffic = [Ets, Chts, Shts, Cahts, Sahts, Cats, Sats].map(Label::Traffic);
    let finished = [Role::Client, Role::Server].map(Label::Finished);
    let mut all = traffic.into_iter().chain(finished).chain([Label::Exporter]);
    all.find(|it| it.text() == text).unwrap_or(Label::Derived)
}

impl Operations for Recorder<'_> {
    type Value = Vec<u8>;
    type Secret = Secret;
    type SecretKey = <Real as Operations>::SecretKey;
    type Chain = SharedChain;
    type Transcript = <Real as Operations>::Transcript;

    fn same(&self, a: &Vec<u8>, b: &Vec<u8>) -> bool {
        self.real.same(a, b)
    }

    fn generate(&self, kem: Kem, seed: &Secret) -> Result<(Vec<u8>, Self::SecretKey), Failure> {
        self.real.generate(kem, seed)
    }

    fn encapsulate(
        &self,
        kem: Kem,
        key: &Vec<u8>,
        coins: &Secret,
    ) -> Result<(Vec<u8>, Secret), Failure> {
        let (ciphertext, secret) = self.real.encapsulate(kem, key, coins)?;
        let name = match self.server {
            Some(server) => marked(server.encapsulations.name_of(&ciphertext).is_none(), "ss_S"),
            None if self.has_encapsulated.replace(true) => "ss_C".to_owned(),
            None => "ss_e".to_owned(),
        };
        self.encapsulations
            .list(name, &ciphertext, |name| Encapsulation {
                name,
                kem: Named(kem),
                encapsulation_key: key.as_slice().into(),
                ciphertext: ciphertext.as_slice().into(),
                shared_secret: secret.expose().into(),
            });
        Ok((ciphertext, secret))
    }

    fn decapsulate(&self, key: &Self::SecretKey, ciphertext: &Vec<u8>) -> Result<Secret, Failure> {
        self.encapsulations.know("opened".to_owned(), ciphertext);
        self.real.decapsulate(key, ciphertext)
    }

    fn transcript(&self, suite: Suite) -> Self::Transcript {
        self.real.transcript(suite)
    }

    fn absorb(&self, transcript: &mut Self::Transcript, encoded: &Vec<u8>) {
        self.real.absorb(transcript, encoded);
        let hash = Hex(self.digest(transcript));
        self.hashes.borrow_mut().push((encoded.clone(), hash));
    }

    fn digest(&self, transcript: &Self::Transcript) -> Vec<u8> {
        self.real.digest(transcript)
    }

    fn extract(&self, suite: Suite, salt: Option<&Secret>, secret: Option<&Secret>) -> Secret {
        let name = match salt.map(|salt| self.name(salt)).as_deref() {
            None => {
                self.pdk.set(secret.is_some());
                "ES"
            }
            Some("dES") => "HS",
            Some("dHS") if !self.pdk.get() => "AHS",
            Some(_) => "MS",
        };
        let value = self.real.extract(suite, salt, secret);
        let zeros = vec![0; value.expose().len()];
        let input = secret.map_or(zeros.as_slice(), Secret::expose);
        self.list(
            name.to_owned(),
            "HKDF-Extract",
            salt,
            None,
            input,
            value.expose(),
        );
        value
    }

    fn expand(
        &self,
        suite: Suite,
        secret: &Secret,
        label: impl Into<&'static str>,
        context: Option<&Vec<u8>>,
    ) -> Secret {
        let label = label.into();
        let name = match labelled(label) {
            Label::Derived => format!("d{}", self.name(secret)),
            Label::Traffic(key) => key.name().to_owned(),
            Label::Finished(role) => format!("{} finished key", role.name()),
            Label::Exporter => "EMS".to_owned(),
        };
        let value = self.real.expand(suite, secret, label, context);
        let context = context.map(Vec::as_slice).unwrap_or_default();
        self.list(
            name,
            "HKDF-Expand-Label",
            Some(secret),
            Some(label),
            context,
            value.expose(),
        );
        value
    }

    fn mac(&self, suite: Suite, key: &Secret, digest: &Vec<u8>) -> Vec<u8> {
        let tag = self.real.mac(suite, key, digest);
        let name = self.name(key).replace("finished key", "verify_data");
        self.list(name, "HMAC", Some(key), None, digest, &tag);
        tag
    }

    fn verify_mac(&self, suite: Suite, key: &Secret, digest: &Vec<u8>, tag: &Vec<u8>) -> bool {
        self.mac(suite, key, digest) == *tag
    }
}

impl Primitives for Recorder<'_> {
    fn encode(&self, message: &Message<Self>) -> Result<Vec<u8>, Error> {
        self.real.encode(&recast(message))
    }

    fn parse(&self, encoded: &Vec<u8>) -> Result<Message<Self>, Error> {
        Ok(recast(&self.real.parse(encoded)?))
    }

    fn verify_chain(
        &self,
        owner: Role,
        chain: &SharedChain,
    ) -> Result<CertifiedKey<Vec<u8>>, Error> {
        self.real.verify_chain(owner, chain)
    }

    fn certificate_hash(&self, chain: &SharedChain) -> Vec<u8> {
        self.real.certificate_hash(chain)
    }
}
