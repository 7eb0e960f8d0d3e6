//! A small PKI for trying KEMTLS: a root CA, perhaps an intermediate, one server and one client.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use std::{fmt, fs};

use der::oid::db::rfc5280::{ID_KP_CLIENT_AUTH, ID_KP_SERVER_AUTH};
use sha2::{Digest, Sha512};
use x509_cert::ext::pkix::{KeyUsages, SubjectAltName};
use x509_cert::spki::SubjectPublicKeyInfoOwned;
use x509_cert::time::{Time, Validity};
use zeroize::Zeroizing;

use crate::file::{NewFile, check_absent, create_all};
use crate::host::Host;
use crate::issue::{Authority, public_info};
use crate::private_key::KemKey;
use crate::{
    Ca, FileError, GenerateError, Identity, IssueError, Issuer, KemAlgorithm, KemRole,
    SignatureAlgorithm, SigningIdentity, pem,
};

/// How long before `now` the certificates start, for peers whose clocks are behind.
pub const BACKDATING: Duration = Duration::from_secs(60 * 60);
const LIFETIME: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// The algorithm of each key in a [`Pki`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Algorithms {
    /// The server's.
    pub server: KemAlgorithm,
    /// The client's.
    pub client: KemAlgorithm,
    /// The root CA's.
    pub root: SignatureAlgorithm,
    /// That of a CA between the root and the leaves, if there is to be one.
    pub intermediate: Option<SignatureAlgorithm>,
}

impl Algorithms {
    /// One KEM, directly under the root. If only a server can have it, the client has ML-KEM-768.
    pub fn new(kem: impl Into<KemAlgorithm>, root: SignatureAlgorithm) -> Self {
        let server = kem.into();
        let sent = server.check(KemRole::Sent).is_ok();
        Self {
            server,
            client: if sent { server } else { KemAlgorithm::MlKem768 },
            root,
            intermediate: None,
        }
    }
}

/// A CA, with a server and a client under it. Clones share the CAs' keys, and any state of theirs.
#[derive(Clone)]
pub struct Pki<I = Identity> {
    /// The DER of the root's self-signed certificate.
    pub ca: Vec<u8>,
    /// The server. Its chain is the leaf, and any intermediate.
    pub server: I,
    /// The client. Its chain is the leaf, and any intermediate.
    pub client: I,
    /// The root, and then any intermediate.
    authorities: Vec<Level>,
    server_pkcs8: Zeroizing<Vec<u8>>,
    client_pkcs8: Zeroizing<Vec<u8>>,
}

#[derive(Clone)]
struct Level {
    /// The name of its files.
    party: &'static str,
    /// Its certificate, and those above it.
    path: Vec<Vec<u8>>,
    authority: Arc<Authority>,
}

impl Pki {
    /// Makes a PKI whose server is `name`: a DNS name, a wildcard or an IP address.
    ///
    /// The certificates are valid for 365 days from an hour before `now`. The same arguments give
    /// the same bytes. Every private key follows from `seed`, so it must be random and secret. For
    /// a stateful issuer it must also serve once, as each call starts from the key's first state.
    pub fn generate(
        name: &str,
        kem: impl Into<KemAlgorithm>,
        issuer: SignatureAlgorithm,
        now: SystemTime,
        seed: &[u8; 32],
    ) -> Result<Self, GenerateError> {
        Self::generate_with(name, Algorithms::new(kem, issuer), now, seed)
    }

    /// The same, with an algorithm for each key.
    pub fn generate_with(
        name: &str,
        algorithms: Algorithms,
        now: SystemTime,
        seed: &[u8; 32],
    ) -> Result<Self, GenerateError> {
        let plan = Plan::new(name, now)?;
        let (server_key, server_pkcs8) = kem_key(algorithms.server, seed, "server")?;
        algorithms.client.check(KemRole::Sent)?;
        let (client_key, client_pkcs8) = kem_key(algorithms.client, seed, "client")?;
        let authorities = authorities(
            algorithms.root,
            algorithms.intermediate,
            plan.validity,
            seed,
        )?;
        let keys = [
            server_key.public().to_info()?,
            client_key.public().to_info()?,
        ];
        let [server, client] = plan.certify(&authorities, keys, KeyUsages::KeyEncipherment)?;
        Ok(Self {
            ca: authorities[0].path[0].clone(),
            server: Identity::new(server, server_key),
            client: Identity::new(client, client_key),
            authorities,
            server_pkcs8,
            client_pkcs8,
        })
    }
}

impl Pki<SigningIdentity> {
    /// As [`Pki::generate_with`], for TLS 1.3 or BCNS15: the server and the client sign with
    /// `leaves`. No client can have RSA, so beside such a server it has ECDSA over P-256.
    pub fn generate_signers(
        name: &str,
        leaves: SignatureAlgorithm,
        root: SignatureAlgorithm,
        intermediate: Option<SignatureAlgorithm>,
        now: SystemTime,
        seed: &[u8; 32],
    ) -> Result<Self, GenerateError> {
        let plan = Plan::new(name, now)?;
        if leaves.stateful {
            return Err(GenerateError::Stateful(leaves));
        }
        let of_client = match leaves == SignatureAlgorithm::Rsa {
            true => SignatureAlgorithm::EcdsaP256,
            false => leaves,
        };
        let key_of = |party, algorithm: SignatureAlgorithm| {
            let seed = derive(seed, &format!("{party} {}", algorithm.oid));
            (algorithm.generate)(&seed).ok_or(GenerateError::Seed)
        };
        let (server_key, client_key) = (key_of("server", leaves)?, key_of("client", of_client)?);
        let authorities = authorities(root, intermediate, plan.validity, seed)?;
        let keys = [
            public_info(leaves, &server_key.key)?,
            public_info(of_client, &client_key.key)?,
        ];
        let [server, client] = plan.certify(&authorities, keys, KeyUsages::DigitalSignature)?;
        let identity = |chain, algorithm, private_key| SigningIdentity {
            chain,
            algorithm,
            private_key,
        };
        Ok(Self {
            ca: authorities[0].path[0].clone(),
            server: identity(server, leaves, server_key.pkcs8.clone()),
            client: identity(client, of_client, client_key.pkcs8.clone()),
            authorities,
            server_pkcs8: server_key.pkcs8,
            client_pkcs8: client_key.pkcs8,
        })
    }
}

impl<I: AsRef<[Vec<u8>]>> Pki<I> {
    /// The CA of the leaves, to certify more keys. It signs deterministically.
    pub fn issuer(&self) -> Result<Issuer, IssueError> {
        let lowest = &self.authorities[self.authorities.len() - 1];
        Ok(Issuer {
            ca: Ca::from_der(&lowest.path)?,
            authority: Arc::clone(&lowest.authority),
        })
    }

    /// Writes `ca`, any `intermediate`, `server` and `client`, each as a PEM `.crt` and `.key`, and
    /// returns their paths in that order. `dir` is created if it is missing.
    ///
    /// If any of them exists, nothing is written. On Unix, keys have mode 0600 from creation.
    ///
    /// A stateful key's state goes to a `.key.state`, whose path comes last. From then on that key
    /// signs only through [`Issuer::load`], and cannot be written again.
    pub fn write(&self, dir: &Path) -> Result<Vec<PathBuf>, FileError> {
        self.write_leaves(dir, 2)
    }

    /// The same, for a handshake that has no client certificate.
    pub fn write_without_client(&self, dir: &Path) -> Result<Vec<PathBuf>, FileError> {
        self.write_leaves(dir, 1)
    }

    fn write_leaves(&self, dir: &Path, count: usize) -> Result<Vec<PathBuf>, FileError> {
        let [crt, key] =
            ["crt", "key"].map(|kind| move |party| dir.join(format!("{party}.{kind}")));
        let (mut files, mut states) = (Vec::new(), Vec::new());
        for ca in &self.authorities {
            files.push(NewFile::certificates(&crt(ca.party), &ca.path));
            files.push(ca.authority.key_file(&key(ca.party)));
            states.extend(ca.authority.state_path(&key(ca.party)));
        }
        let leaves = [
            ("server", self.server.as_ref(), &self.server_pkcs8),
            ("client", self.client.as_ref(), &self.client_pkcs8),
        ];
        for (party, chain, pkcs8) in leaves.into_iter().take(count) {
            files.push(NewFile::certificates(&crt(party), chain));
            files.push(NewFile::secret(&key(party), pem::PRIVATE_KEY, pkcs8));
        }
        fs::create_dir_all(dir).map_err(|cause| FileError::Write {
            path: dir.to_owned(),
            cause,
        })?;
        let paths = Vec::from_iter(files.iter().map(|file| file.path.clone()).chain(states));
        check_absent(&Vec::from_iter(paths.iter().map(PathBuf::as_path)))?;
        for ca in &self.authorities {
            files.extend(ca.authority.give_up_state(&key(ca.party))?);
        }
        create_all(&files)?;
        Ok(paths)
    }
}

/// What the two leaves say, apart from their keys.
struct Plan<'a> {
    host: Host<'a>,
    validity: Validity,
}

impl<'a> Plan<'a> {
    fn new(name: &'a str, now: SystemTime) -> Result<Self, GenerateError> {
        let invalid = || GenerateError::InvalidName(name.to_owned());
        Ok(Self {
            host: Host::parse_pattern(name).ok_or_else(invalid)?,
            validity: validity_from(now).ok_or(GenerateError::Time)?,
        })
    }

    /// The server's chain and the client's, under the last of the authorities.
    fn certify(
        &self,
        authorities: &[Level],
        [server, client]: [SubjectPublicKeyInfoOwned; 2],
        usage: KeyUsages,
    ) -> Result<[Vec<Vec<u8>>; 2], GenerateError> {
        let Level {
            path,
            authority: ca,
            ..
        } = &authorities[authorities.len() - 1];
        let chain = |leaf| [&[leaf], &path[..path.len() - 1]].concat();
        let draft = |subject: &str, key, purpose| {
            ca.draft_leaf_for(subject.parse()?, (key, usage), &[purpose], self.validity)
        };
        let mut server = draft("CN=KEMTLS test server", server, ID_KP_SERVER_AUTH)?;
        server.set(false, &SubjectAltName(vec![self.host.to_general_name()?]))?;
        let client = draft("CN=KEMTLS test client", client, ID_KP_CLIENT_AUTH)?;
        Ok([chain(ca.sign(server)?), chain(ca.sign(client)?)])
    }
}

fn authorities(
    root: SignatureAlgorithm,
    intermediate: Option<SignatureAlgorithm>,
    validity: Validity,
    seed: &[u8; 32],
) -> Result<Vec<Level>, GenerateError> {
    let root = ("ca", "CN=KEMTLS test CA", root);
    let intermediate =
        intermediate.map(|algorithm| ("intermediate", "CN=KEMTLS test intermediate", algorithm));
    let mut levels: Vec<Level> = Vec::new();
    for (party, name, algorithm) in [root].into_iter().chain(intermediate) {
        let seed = derive(seed, &format!("{party} {}", algorithm.oid));
        let authority = Arc::new(Authority::new(name.parse()?, algorithm, &seed)?);
        let issuer = levels.last().map_or(&authority, |above| &above.authority);
        let mut path = vec![issuer.sign(issuer.draft_ca(&authority, validity)?)?];
        path.extend(
            levels
                .last()
                .into_iter()
                .flat_map(|above| above.path.clone()),
        );
        levels.push(Level {
            party,
            path,
            authority,
        });
    }
    Ok(levels)
}

impl<I: fmt::Debug> fmt::Debug for Pki<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pki")
            .field("server", &self.server)
            .field("client", &self.client)
            .finish_non_exhaustive()
    }
}

fn validity_from(now: SystemTime) -> Option<Validity> {
    let start = now.checked_sub(BACKDATING)?;
    let end = start.checked_add(LIFETIME)?;
    Some(Validity::new(
        Time::try_from(start).ok()?,
        Time::try_from(end).ok()?,
    ))
}

/// Independent bytes for each label.
fn derive(seed: &[u8; 32], label: &str) -> Zeroizing<[u8; 64]> {
    let hash = Sha512::new()
        .chain_update("kemtls pki")
        .chain_update(seed)
        .chain_update(label);
    Zeroizing::new(hash.finalize().into())
}

/// A party's key pair, and its private key as PKCS #8.
fn kem_key(
    kem: KemAlgorithm,
    seed: &[u8; 32],
    party: &str,
) -> Result<(KemKey, Zeroizing<Vec<u8>>), GenerateError> {
    KemKey::with_pkcs8(
        kem,
        &derive(seed, &format!("{party} {}", kem.certified_as()?)),
    )
}
