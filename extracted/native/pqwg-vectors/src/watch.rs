//! The real algorithms, with a record of each call.

use std::cell::RefCell;
use std::rc::Rc;

use pqwg::mceliece::{PUBLIC_KEY_LEN, PublicKey, SecretKey};
use pqwg::spec::bytes::wire::{Kind, parse_body};
use pqwg::spec::bytes::{Crypto, Mac, Nonce};
use pqwg::{Error, Native, Secret};

use crate::format::Value;
use crate::names;

/// Its clones share one record, so a value that both parties compute is listed once.
#[derive(Clone, Default)]
pub struct Watch(Rc<RefCell<Record>>);

#[derive(Default)]
struct Record {
    known: Vec<(String, Vec<u8>)>,
    values: Vec<Value>,
    kem_operations: usize,
}

impl Record {
    fn name_of(&self, bytes: &[u8]) -> Option<&String> {
        let entry = self.known.iter().find(|(_, known)| known == bytes);
        entry.map(|(name, _)| name)
    }

    fn describe(&self, bytes: &[u8]) -> String {
        let is_label = bytes.len() >= 8 && bytes.iter().all(|byte| (b' '..=b'~').contains(byte));
        let body = Kind::of(bytes).filter(|_| parse_body::<Native>(bytes).is_ok());
        match (self.name_of(bytes), body) {
            (Some(name), _) => name.clone(),
            (_, Some(kind)) => format!("body of {}", kind.name()),
            _ if bytes.len() == PUBLIC_KEY_LEN => "spk_i xor spk_r".to_owned(),
            _ if is_label => format!("text:{}", String::from_utf8_lossy(bytes)),
            _ => format!("hex:{}", hex::encode(bytes)),
        }
    }
}

impl Watch {
    /// Names an input of the handshake.
    pub fn know(&self, name: String, bytes: &[u8]) {
        self.0.borrow_mut().known.push((name, bytes.to_vec()));
    }

    pub fn values(&self) -> Vec<Value> {
        self.0.borrow().values.clone()
    }

    pub fn kem_operations(&self) -> usize {
        self.0.borrow().kem_operations
    }

    fn count_kem(&self) {
        self.0.borrow_mut().kem_operations += 1;
    }

    fn note(
        &self,
        function: &str,
        inputs: &[&[u8]],
        output: &[u8],
        name: impl Fn(&[&str]) -> Option<String>,
    ) {
        let record = &mut *self.0.borrow_mut();
        let inputs: Vec<_> = inputs.iter().map(|bytes| record.describe(bytes)).collect();
        if record.name_of(output).is_none()
            && let Some(name) = name(&inputs.iter().map(String::as_str).collect::<Vec<_>>())
        {
            record.known.push((name.clone(), output.to_vec()));
            record.values.push(Value {
                name,
                function: function.to_owned(),
                inputs,
                value: output.into(),
            });
        }
    }
}

impl Crypto for Watch {
    type PublicKey = PublicKey;
    type SecretKey = SecretKey;
    type EphemeralKey = <Native as Crypto>::EphemeralKey;

    fn hash(&self, parts: &[&[u8]]) -> [u8; 32] {
        let hash = Native.hash(parts);
        self.note("HASH", parts, &hash, names::hash);
        hash
    }

    fn hmac(&self, key: &Secret, parts: &[&[u8]]) -> Secret {
        let hmac = Native.hmac(key, parts);
        let inputs = [&[key.expose().as_slice()], parts].concat();
        self.note("HMAC", &inputs, hmac.expose(), names::hmac);
        hmac
    }

    fn mac(&self, key: &[u8], parts: &[&[u8]]) -> Mac {
        let mac = Native.mac(key, parts);
        self.note("MAC", &[&[key], parts].concat(), &mac, names::mac);
        mac
    }

    fn seal(&self, key: &Secret, nonce: Nonce, associated: &[u8], plaintext: &[u8]) -> Vec<u8> {
        let sealed = Native.seal(key, nonce, associated, plaintext);
        let (function, nonce) = match &nonce {
            Nonce::Short(nonce) => ("AEAD", nonce.as_slice()),
            Nonce::Extended(nonce) => ("XAEAD", nonce.as_slice()),
        };
        let inputs = [key.expose(), nonce, associated, plaintext];
        self.note(function, &inputs, &sealed, names::sealed);
        sealed
    }

    fn open(&self, key: &Secret, nonce: Nonce, aad: &[u8], sealed: &[u8]) -> Option<Vec<u8>> {
        Native.open(key, nonce, aad, sealed)
    }

    fn encapsulate(&self, key: &PublicKey, coins: &Secret) -> (Vec<u8>, Secret) {
        self.count_kem();
        let (ciphertext, shared) = Native.encapsulate(key, coins);
        for (stem, output) in [("ct", ciphertext.as_slice()), ("shk", shared.expose())] {
            let name = |inputs: &[&str]| names::encapsulated(stem, inputs);
            self.note(
                "McEliece.Encap",
                &[key.as_ref(), coins.expose()],
                output,
                name,
            );
        }
        (ciphertext, shared)
    }

    fn decapsulate(&self, key: &SecretKey, ciphertext: &[u8]) -> Result<Secret, Error> {
        self.count_kem();
        Native.decapsulate(key, ciphertext)
    }

    fn generate_ephemeral(&self, a: &Secret, s: &Secret) -> (Vec<u8>, Self::EphemeralKey) {
        self.count_kem();
        let (epk, esk) = Native.generate_ephemeral(a, s);
        // The AVX2 code keeps its key in a form of its own.
        let (_, encoded) = dagger_spec::key_gen(a.expose(), s.expose());
        for (name, output) in [("epk", &epk), ("esk", &encoded)] {
            let name = |_: &[&str]| Some(name.to_owned());
            self.note("Dagger.KeyGen", &[a.expose(), s.expose()], output, name);
        }
        (epk, esk)
    }

    fn encapsulate_ephemeral(&self, key: &[u8], e: &Secret) -> Result<(Vec<u8>, Secret), Error> {
        self.count_kem();
        let (ciphertext, shared) = Native.encapsulate_ephemeral(key, e)?;
        for (name, output) in [("ct2", ciphertext.as_slice()), ("shk2", shared.expose())] {
            let name = |_: &[&str]| Some(name.to_owned());
            self.note("Dagger.Encaps", &[key, e.expose()], output, name);
        }
        Ok((ciphertext, shared))
    }

    fn decapsulate_ephemeral(&self, key: Self::EphemeralKey, ct: &[u8]) -> Result<Secret, Error> {
        self.count_kem();
        Native.decapsulate_ephemeral(key, ct)
    }
}
