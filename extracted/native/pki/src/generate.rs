//! A small PKI for trying KEMTLS: one CA, one server and one client.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fmt, fs};

use der::oid::db::rfc5280::{ID_KP_CLIENT_AUTH, ID_KP_SERVER_AUTH};
use ml_kem_spec::ParameterSet;
use sha2::{Digest, Sha512};
use x509_cert::ext::pkix::SubjectAltName;
use x509_cert::time::{Time, Validity};
use zeroize::Zeroizing;

use crate::file::{NewFile, create_all};
use crate::host::Host;
use crate::issue::Authority;
use crate::private_key::{KemKey, seed_to_pkcs8};
use crate::{
    Ca, FileError, GenerateError, Identity, IssueError, Issuer, SignatureAlgorithm, algorithm, pem,
};

const CA_NAME: &str = "CN=KEMTLS test CA";
/// How long before `now` the certificates start, for peers whose clocks are behind.
pub const BACKDATING: Duration = Duration::from_secs(60 * 60);
const LIFETIME: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// A CA, with a server and a client that it certifies directly.
#[derive(Clone)]
pub struct Pki {
    /// The DER of the CA's self-signed certificate.
    pub ca: Vec<u8>,
    /// The server. Its chain is the leaf alone.
    pub server: Identity,
    /// The client. Its chain is the leaf alone.
    pub client: Identity,
    ca_seed: Zeroizing<[u8; 64]>,
    ca_pkcs8: Zeroizing<Vec<u8>>,
    server_pkcs8: Zeroizing<Vec<u8>>,
    client_pkcs8: Zeroizing<Vec<u8>>,
}

impl Pki {
    /// Makes a PKI whose server is `name`: a DNS name, a wildcard or an IP address.
    ///
    /// The certificates are valid for 365 days from an hour before `now`. The same arguments give
    /// the same bytes. Every private key follows from `seed`, so it must be random and secret.
    pub fn generate(
        name: &str,
        kem: ParameterSet,
        issuer: SignatureAlgorithm,
        now: SystemTime,
        seed: &[u8; 32],
    ) -> Result<Self, GenerateError> {
        let host =
            Host::parse_pattern(name).ok_or_else(|| GenerateError::InvalidName(name.to_owned()))?;
        let validity = validity_from(now).ok_or(GenerateError::Time)?;

        let ca_seed = derive(seed, &format!("ca {}", issuer.signature_oid()));
        let ca = Authority::new(CA_NAME.parse()?, issuer, &ca_seed)?;

        let (server_key, server_pkcs8) = kem_key(kem, seed, "server")?;
        let subject = "CN=KEMTLS test server".parse()?;
        let mut server = ca.draft_leaf(
            subject,
            &server_key.public(),
            &[ID_KP_SERVER_AUTH],
            validity,
        )?;
        server.set(false, &SubjectAltName(vec![host.to_general_name()?]))?;

        let (client_key, client_pkcs8) = kem_key(kem, seed, "client")?;
        let subject = "CN=KEMTLS test client".parse()?;
        let client = ca.draft_leaf(
            subject,
            &client_key.public(),
            &[ID_KP_CLIENT_AUTH],
            validity,
        )?;

        Ok(Self {
            ca: ca.sign(ca.draft_ca(&ca, validity)?)?,
            server: Identity::new(vec![ca.sign(server)?], server_key),
            client: Identity::new(vec![ca.sign(client)?], client_key),
            ca_seed,
            ca_pkcs8: ca.private_key,
            server_pkcs8,
            client_pkcs8,
        })
    }

    /// The CA, to certify more keys. It signs deterministically.
    pub fn issuer(&self) -> Result<Issuer, IssueError> {
        let ca = Ca::from_der(std::slice::from_ref(&self.ca))?;
        let authority = Authority::new(CA_NAME.parse()?, ca.algorithm, &self.ca_seed)?;
        Ok(Issuer { ca, authority })
    }

    /// Writes `ca.crt`, `ca.key`, `server.crt`, `server.key`, `client.crt` and `client.key` as PEM,
    /// and returns their paths in that order. `dir` is created if it is missing.
    ///
    /// If any of the six exists, nothing is written. On Unix, keys have mode 0600 from creation.
    pub fn write(&self, dir: &Path) -> Result<Vec<PathBuf>, FileError> {
        let parties = [
            ("ca", std::slice::from_ref(&self.ca), &self.ca_pkcs8),
            ("server", &self.server.chain, &self.server_pkcs8),
            ("client", &self.client.chain, &self.client_pkcs8),
        ];
        let mut files = Vec::new();
        for (party, chain, key) in parties {
            let path = |extension| dir.join(format!("{party}.{extension}"));
            files.push(NewFile::certificates(&path("crt"), chain));
            files.push(NewFile::secret(&path("key"), pem::PRIVATE_KEY, key));
        }
        fs::create_dir_all(dir).map_err(|cause| FileError::Write {
            path: dir.to_owned(),
            cause,
        })?;
        create_all(&files)?;
        Ok(files.into_iter().map(|file| file.path).collect())
    }
}

impl fmt::Debug for Pki {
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
    set: ParameterSet,
    seed: &[u8; 32],
    party: &str,
) -> der::Result<(KemKey, Zeroizing<Vec<u8>>)> {
    let oid = algorithm::kem_oid(set);
    let seed = derive(seed, &format!("{party} {oid}"));
    let (halves, _) = seed.as_chunks();
    Ok((
        KemKey::from_seed(set, &halves[0], &halves[1]),
        seed_to_pkcs8(oid, &*seed)?,
    ))
}
