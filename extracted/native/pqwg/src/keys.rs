//! Long-term keys and their files.

use std::io;
use std::path::Path;

use base64ct::{Base64, Encoding};
use pqwg_mceliece::{PUBLIC_KEY_LEN, PublicKey, SecretKey, key_gen};
use pqwg_spec::bytes::{Bytes, Crypto, Wire};
use zeroize::Zeroizing;

use crate::file_error::{FileError, Findings, Place};
use crate::ini::{self, Grammar, Section};
use crate::{Endpoint, Native, Patience, Profile, Secret, random};

const VERSION: &str = "1";
const SECRET: &str = "PQWG Secret Key";
const PUBLIC: &str = "PQWG Public Key";
const GRAMMAR: Grammar = &[
    (SECRET, &["Version", "Fingerprint", "Seed", "Sigma"]),
    (PUBLIC, &["Version", "Fingerprint", "Key"]),
];

/// A host's key pair, and the secret `σ` that hedges its coins.
#[derive(Clone)]
pub struct Identity {
    public: PublicKey,
    secret: SecretKey,
    sigma: Secret,
}

impl Identity {
    /// A new identity, from the system's randomness.
    pub fn generate() -> io::Result<Self> {
        Ok(Self::from_seed(&random::secret()?, random::secret()?))
    }

    /// The identity whose key pair McEliece's SeededKeyGen makes from this seed.
    pub fn from_seed(seed: &Secret, sigma: Secret) -> Self {
        let (public, secret) = key_gen(seed.expose());
        Self {
            public,
            secret,
            sigma,
        }
    }

    /// Reads a secret key file.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        Self::parse(path, &ini::read_named(path)?)
    }

    /// Reads the bytes of a secret key file. The path is for errors.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, FileError> {
        let text = ini::decode(path, bytes)?;
        let section = only_section(path, &text, SECRET)?;
        let seed = section.require("Seed")?.secret()?;
        let identity = Self::from_seed(&seed, section.require("Sigma")?.secret()?);
        check_fingerprint(&section, &identity.public)?;
        Ok(identity)
    }

    /// The text of its secret key file.
    pub fn secret_key_file(&self) -> Zeroizing<String> {
        let (seed, sigma) = (
            encode_key(&self.secret.seed().into()),
            encode_key(&self.sigma),
        );
        let head = head(SECRET, &self.public);
        Zeroizing::new([&head, "Seed = ", &seed, "\nSigma = ", &sigma, "\n"].concat())
    }

    /// Its public key.
    pub fn public_key(&self) -> &PublicKey {
        &self.public
    }

    /// Its `σ`.
    pub fn sigma(&self) -> &Secret {
        &self.sigma
    }

    /// An endpoint with this identity, and no peers yet.
    pub fn endpoint(&self, profile: Profile, patience: Patience) -> Endpoint {
        self.endpoint_with(Bytes(Native), profile, patience)
    }

    /// The same with other primitives.
    pub fn endpoint_with<P: Wire<PublicKey = PublicKey, SecretKey = SecretKey>>(
        &self,
        p: P,
        profile: Profile,
        patience: Patience,
    ) -> pqwg_spec::bytes::Endpoint<P> {
        let pair = (self.public.clone(), self.secret.clone());
        pqwg_spec::bytes::Endpoint::new(p, profile, pair, self.sigma.clone(), patience)
    }
}

/// A key in base64, as `wg` writes and reads it.
pub fn encode_key(key: &Secret) -> Zeroizing<String> {
    Zeroizing::new(Base64::encode_string(key.expose()))
}

/// `H(spk)` in base64, by which people can compare public keys.
pub fn fingerprint(key: &PublicKey) -> String {
    Base64::encode_string(&Native.hash(&[key.as_ref()]))
}

/// The text of a public key file.
pub fn public_key_file(key: &PublicKey) -> String {
    let encoded = Base64::encode_string(key.as_ref());
    format!("{}Key = {encoded}\n", head(PUBLIC, key))
}

/// Reads a public key file.
pub fn load_public_key(path: &Path) -> Result<PublicKey, FileError> {
    parse_public_key(path, &ini::read_named(path)?)
}

pub fn parse_public_key(path: &Path, bytes: &[u8]) -> Result<PublicKey, FileError> {
    let text = ini::decode(path, bytes)?;
    let section = only_section(path, &text, PUBLIC)?;
    let entry = section.require("Key")?;
    let bytes = Base64::decode_vec(entry.value).unwrap_or_default();
    let key = PublicKey::from_bytes(&bytes).ok_or_else(|| {
        entry.must_be(format_args!(
            "{PUBLIC_KEY_LEN} bytes in base64, on one line"
        ))
    })?;
    check_fingerprint(&section, &key)?;
    Ok(key)
}

fn head(kind: &str, key: &PublicKey) -> String {
    let fingerprint = fingerprint(key);
    format!("[{kind}]\nVersion = {VERSION}\nFingerprint = {fingerprint}\n")
}

fn only_section<'a>(path: &'a Path, text: &'a str, kind: &str) -> Result<Section<'a>, FileError> {
    // Another version may have any other keys, so this comes before they are looked at.
    let known_version = |key: &str, value: &str| {
        if key.eq_ignore_ascii_case("Version") && value != VERSION {
            return Err(format!("only version {VERSION} of key files is known"));
        }
        Ok(())
    };
    let mut findings = Findings::default();
    let mut sections = ini::parse(path, text, GRAMMAR, known_version, &mut findings).into_iter();
    // Nobody mends a key file line by line, so its first error is enough.
    findings.first()?;
    let section = (sections.next()).ok_or_else(|| Place::file(path).error("it holds no key"))?;
    if let Some(second) = sections.next() {
        return Err(second.place.error("a key file holds one key"));
    }
    if section.name != kind {
        let problem = format!("this is a [{}], where a [{kind}] is needed", section.name);
        return Err(section.place.error(problem));
    }
    section.require("Version")?;
    Ok(section)
}

/// Any bytes of the right length are a seed or a key, so only this shows damage.
fn check_fingerprint(section: &Section, key: &PublicKey) -> Result<(), FileError> {
    let entry = section.require("Fingerprint")?;
    if entry.value == fingerprint(key) {
        return Ok(());
    }
    let problem = "the key does not match its fingerprint: the file is damaged";
    Err(entry.place.error(problem))
}
