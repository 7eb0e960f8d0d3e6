//! Real primitives that record each value that they compute.

use std::cell::Cell;
use std::rc::Rc;

use kemproof_vector_files::Record;
use pqwg::mceliece::{PublicKey, SecretKey};
use pqwg::spec::bytes::wire::{Kind, encode_body, parse_body};
use pqwg::spec::bytes::{Bytes, Crypto, Mac, Nonce, Wire, ephemeral_seeds};
use pqwg::spec::handshake::{Message, Part, Primitives};
use pqwg::{Error, Native, Secret};

use crate::format::Value;
use crate::names;

const REAL: Bytes<Native> = Bytes(Native);

/// Its clones share one record, so a value that both parties compute is listed once.
#[derive(Clone, Default)]
pub struct Recorder {
    pub record: Rc<Record<Value>>,
    pub kem_operations: Rc<Cell<usize>>,
}

impl Recorder {
    fn count_kem(&self) {
        self.kem_operations.update(|count| count + 1);
    }

    fn name(&self, bytes: &[u8]) -> String {
        (self.record.name_of(bytes)).unwrap_or_else(|| format!("hex:{}", hex::encode(bytes)))
    }

    /// The name of each part, and the part itself under the real primitives.
    fn parts<'a>(&self, parts: &[Part<'a, Self>]) -> (Vec<String>, Vec<Part<'a, Bytes<Native>>>) {
        let both = |part: &Part<'a, Self>| match *part {
            Part::Label(text) => (format!("text:{text}"), Part::Label(text)),
            Part::Value(value) => (self.name(value), Part::Value(value)),
            Part::Secret(secret) => (self.name(secret.expose()), Part::Secret(secret)),
            Part::PublicKey(key) => (self.name(key.as_ref()), Part::PublicKey(key)),
            Part::Xor(a, b) => ("spk_i xor spk_r".to_owned(), Part::Xor(a, b)),
        };
        parts.iter().map(both).unzip()
    }

    fn list(&self, name: impl Into<String>, function: &str, inputs: Vec<String>, value: &[u8]) {
        if self.record.name_of(value).is_some() {
            return;
        }
        self.record.list(name.into(), value, |name| Value {
            name,
            function: function.to_owned(),
            inputs,
            value: value.into(),
        });
    }

    fn call(&self, name: impl Into<String>, function: &str, inputs: &[&[u8]], value: &[u8]) {
        let inputs = inputs.iter().map(|bytes| self.name(bytes)).collect();
        self.list(name, function, inputs, value);
    }
}

impl Primitives for Recorder {
    type Value = Vec<u8>;
    type Secret = Secret;
    type PublicKey = PublicKey;
    type SecretKey = SecretKey;
    type EphemeralKey = <Native as Crypto>::EphemeralKey;

    fn encode(&self, message: &Message<Self>) -> Vec<u8> {
        let body = encode_body(message);
        let kind = Kind::of(&body).map_or("", Kind::name);
        self.record.know(format!("body of {kind}"), &body);
        body
    }

    fn parse(&self, encoded: &Vec<u8>) -> Result<Message<Self>, Error> {
        parse_body(encoded)
    }

    fn same(&self, a: &Vec<u8>, b: &Vec<u8>) -> bool {
        REAL.same(a, b)
    }

    fn later(&self, timestamp: &Vec<u8>, than: &Vec<u8>) -> bool {
        REAL.later(timestamp, than)
    }

    fn encapsulate(&self, key: &PublicKey, coins: &Secret) -> Result<(Vec<u8>, Secret), Error> {
        self.count_kem();
        let (ciphertext, shared) = REAL.encapsulate(key, coins)?;
        let number = if self.name(key.as_ref()) == "spk_r" {
            1
        } else {
            3
        };
        let inputs = [key.as_ref(), coins.expose()];
        self.call(
            format!("ct{number}"),
            "McEliece.Encap",
            &inputs,
            &ciphertext,
        );
        self.call(
            format!("shk{number}"),
            "McEliece.Encap",
            &inputs,
            shared.expose(),
        );
        Ok((ciphertext, shared))
    }

    fn decapsulate(&self, key: &SecretKey, ciphertext: &Vec<u8>) -> Result<Secret, Error> {
        self.count_kem();
        REAL.decapsulate(key, ciphertext)
    }

    fn generate_ephemeral(&self, seed: &Secret) -> (Vec<u8>, Self::EphemeralKey) {
        self.count_kem();
        let (epk, esk) = REAL.generate_ephemeral(seed);
        let [a, s] = ephemeral_seeds(self, seed);
        let inputs: [&[u8]; 2] = [a.expose(), s.expose()];
        self.call("epk", "Dagger.KeyGen", &inputs, &epk);
        // The AVX2 code keeps its key in a form of its own.
        let (_, encoded) = dagger_spec::key_gen(a.expose(), s.expose());
        self.call("esk", "Dagger.KeyGen", &inputs, &encoded);
        (epk, esk)
    }

    fn encapsulate_ephemeral(&self, key: &Vec<u8>, e: &Secret) -> Result<(Vec<u8>, Secret), Error> {
        self.count_kem();
        let (ciphertext, shared) = REAL.encapsulate_ephemeral(key, e)?;
        self.call("ct2", "Dagger.Encaps", &[key, e.expose()], &ciphertext);
        self.call("shk2", "Dagger.Encaps", &[key, e.expose()], shared.expose());
        Ok((ciphertext, shared))
    }

    fn decapsulate_ephemeral(
        &self,
        key: Self::EphemeralKey,
        ct: &Vec<u8>,
    ) -> Result<Secret, Error> {
        self.count_kem();
        REAL.decapsulate_ephemeral(key, ct)
    }

    fn hash(&self, parts: &[Part<'_, Self>]) -> Vec<u8> {
        self.hash_to_key(parts).expose().to_vec()
    }

    fn hash_to_key(&self, parts: &[Part<'_, Self>]) -> Secret {
        let (inputs, parts) = self.parts(parts);
        let hash = REAL.hash_to_key(&parts);
        if let Some(name) = names::hash(&inputs.iter().map(String::as_str).collect::<Vec<_>>()) {
            self.list(name, "HASH", inputs, hash.expose());
        }
        hash
    }

    /// A vector lists it as the HMACs of RFC 5869.
    fn kdf<const N: usize>(&self, key: &Secret, input: &[Part<'_, Self>]) -> [Secret; N] {
        let (name, (inputs, input)) = (self.name(key.expose()), self.parts(input));
        let (prk, outputs) = (REAL.extract(key, &input), REAL.kdf::<N>(key, &input));
        let inputs = [vec![name.clone()], inputs].concat();
        self.list(format!("prk of {name}"), "HMAC", inputs, prk.expose());
        let mut previous: Option<&[u8]> = None;
        for ((output, name), counter) in outputs.iter().zip(names::kdf(&name)).zip(1..) {
            let counter = [counter];
            let inputs = [Some(prk.expose().as_slice()), previous, Some(&counter)];
            self.call(
                name,
                "HMAC",
                &Vec::from_iter(inputs.into_iter().flatten()),
                output.expose(),
            );
            previous = Some(output.expose());
        }
        outputs
    }

    fn mac(&self, key: &Secret, encoded: &Vec<u8>) -> Vec<u8> {
        let m1 = REAL.mac(key, encoded);
        let name = self.name(encoded).replace("body", "m1");
        self.call(name, "MAC", &[key.expose(), encoded], &m1);
        m1
    }

    fn seal(&self, key: &Secret, associated: &Vec<u8>, plaintext: Option<&Vec<u8>>) -> Vec<u8> {
        let plaintext = plaintext.map(Vec::as_slice).unwrap_or_default();
        self.encrypt(key, Nonce::counter(0), associated, plaintext)
    }

    fn open(&self, key: &Secret, associated: &Vec<u8>, sealed: &Vec<u8>) -> Option<Vec<u8>> {
        REAL.open(key, associated, sealed)
    }
}

impl Wire for Recorder {
    fn tag(&self, key: &[u8], parts: &[&[u8]]) -> Mac {
        let tag = REAL.tag(key, parts);
        let name = match self.name(key).as_str() {
            "cookie" => self.name(parts[0]).replace("body", "m2"),
            _ => "cookie".to_owned(),
        };
        self.call(name, "MAC", &[&[key], parts].concat(), &tag);
        tag
    }

    fn encrypt(&self, key: &Secret, nonce: Nonce, associated: &[u8], text: &[u8]) -> Vec<u8> {
        let sealed = REAL.encrypt(key, nonce, associated, text);
        let (function, nonce) = match &nonce {
            Nonce::Short(nonce) => ("AEAD", nonce.as_slice()),
            Nonce::Extended(nonce) => ("XAEAD", nonce.as_slice()),
        };
        let name = names::sealed(&self.name(key.expose()));
        self.call(
            name,
            function,
            &[key.expose(), nonce, associated, text],
            &sealed,
        );
        sealed
    }

    fn decrypt(&self, key: &Secret, nonce: Nonce, aad: &[u8], text: &[u8]) -> Option<Vec<u8>> {
        REAL.decrypt(key, nonce, aad, text)
    }
}
