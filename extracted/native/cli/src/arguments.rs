//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use kemproof_program::parse_seconds;
use kemtls::bcns15::{self, SignaturePlace};
use kemtls::pki::SignatureAlgorithm;
use kemtls::{Backend, HANDSHAKE_TIMEOUT, Kem, KemAlgorithm, KemRole, Suite};

use crate::address::{Address, parse_host};
use crate::enrolment::arguments::{
    AnswerArguments, ChallengeArguments, IssueArguments, RequestArguments,
};
use crate::failure::{Result, bad_input};

const MAX_CONNECTIONS: NonZeroUsize = NonZeroUsize::new(10_000).unwrap();
const MAX_PER_ADDRESS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
const PEER_TIMEOUT_SECONDS: f64 = 60.0;

/// The values of an option, by name.
pub type Choices<T> = &'static [(&'static str, T)];

pub const BACKENDS: Choices<Backend> = &[("fast", Backend::Fast), ("spec", Backend::Spec)];
pub const SUITES: Choices<AnySuite> = &[
    ("aes-128-gcm", AnySuite::Tls13(Suite::Aes128Gcm)),
    ("aes-256-gcm", AnySuite::Tls13(Suite::Aes256Gcm)),
    (
        "chacha20-poly1305",
        AnySuite::Tls13(Suite::ChaCha20Poly1305),
    ),
    (
        "rlwe-ecdhe-ecdsa",
        AnySuite::Bcns15(bcns15::Suite::HybridEcdsa),
    ),
    ("rlwe-ecdhe-rsa", AnySuite::Bcns15(bcns15::Suite::HybridRsa)),
    ("rlwe-ecdsa", AnySuite::Bcns15(bcns15::Suite::Ecdsa)),
    ("rlwe-rsa", AnySuite::Bcns15(bcns15::Suite::Rsa)),
];
pub const PLACES: Choices<SignaturePlace> = &[
    ("late", SignaturePlace::CertificateVerify),
    ("early", SignaturePlace::ServerKeyExchange),
];

/// A value of `--suite`. KEMTLS has those of TLS 1.3.
#[derive(Clone, Copy, PartialEq)]
pub enum AnySuite {
    Tls13(Suite),
    Bcns15(bcns15::Suite),
}

/// A reference implementation of KEMTLS. It has not been audited for production.
#[derive(Parser)]
#[command(name = "kemtls", version)]
#[command(
    after_help = "Exit status: 0 for success, 1 for a failed connection or check, 2 for bad input."
)]
pub enum Command {
    /// Make a CA, and certificates for a server and a client
    Pki(PkiArguments),
    /// Ask for a certificate: for a new key with its proof, or for a key that exists
    Request(RequestArguments),
    /// As a CA, challenge a request that has no proof
    Challenge(ChallengeArguments),
    /// Answer a CA's challenge to your own request
    Answer(AnswerArguments),
    /// As a CA, check a request's proof or the answer to a challenge, and write the certificate
    Issue(IssueArguments),
    /// Accept connections, and carry standard input and output
    Server(ServerArguments),
    /// Connect to a server, and carry standard input and output
    Client(ClientArguments),
    /// Recompute a recorded handshake with the specification
    Check {
        /// The recorded handshake
        trace: PathBuf,
        /// Its protocol
        #[arg(long, value_enum, default_value = "kemtls")]
        protocol: ProtocolName,
    },
    /// Make or check test vectors
    #[command(subcommand)]
    Vectors(VectorsCommand),
    /// Run the variants of KEMTLS, TLS 1.3 and BCNS15 over loopback and each way of enrolment, and show each step
    Demo,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ProtocolName {
    /// KEMTLS: a certificate has the key of a KEM
    Kemtls,
    /// TLS 1.3 with a KEM for its key exchange: a certificate has a key that signs
    Tls13,
    /// TLS 1.2 with the ring-LWE suites of BCNS15, whose parameters are from 2014 and of historical interest
    Bcns15,
}

#[derive(Args)]
pub struct PkiArguments {
    /// Where to write the files; none may exist yet
    pub dir: PathBuf,
    /// The server's DNS name or IP address
    #[arg(long, value_name = "HOST", default_value = "localhost")]
    pub name: String,
    /// The handshake that the certificates are for
    #[arg(long, value_enum, default_value = "kemtls")]
    pub protocol: ProtocolName,
    /// For kemtls, the KEM of the server's and the client's keys. If only a server can have it, the client's is ML-KEM-768 [default: ml-kem-768]
    #[arg(long, value_parser = kem_for(KemRole::PreDistributed))]
    pub kem: Option<KemAlgorithm>,
    /// For tls13, what the server and the client sign with; not a stateful algorithm [default: ml-dsa-65]. For bcns15, rsa or ecdsa-p256 [default: ecdsa-p256]
    #[arg(long, value_name = "ALGORITHM", value_parser = issuer_or_rsa())]
    pub signature: Option<SignatureAlgorithm>,
    /// What the CA signs with. For bcns15 the default is ecdsa-p256, and only it takes rsa
    #[arg(long, value_parser = issuer_or_rsa(), default_value = "ml-dsa-65")]
    #[arg(default_value_if("protocol", "bcns15", "ecdsa-p256"))]
    pub issuer: SignatureAlgorithm,
    /// Put an intermediate CA under it, which signs the two certificates with this
    #[arg(long, value_name = "ISSUER", value_parser = issuer_or_rsa())]
    pub intermediate: Option<SignatureAlgorithm>,
}

#[derive(Args)]
pub struct ServerArguments {
    /// HOST:PORT to listen on; port 0 takes a free one
    #[arg(long, value_name = "ADDR")]
    pub listen: Address,
    /// The server's certificate chain, leaf first
    #[arg(long, value_name = "FILE")]
    pub cert: PathBuf,
    /// The server's private key
    #[arg(long, value_name = "FILE")]
    pub key: PathBuf,
    /// Require a client certificate under one of these CAs
    #[arg(long, value_name = "FILE")]
    pub client_ca: Option<PathBuf>,
    /// Also take clients that have no certificate
    #[arg(long, requires = "client_ca")]
    pub client_cert_optional: bool,
    /// Send each client's data back, in place of using standard input and output
    #[arg(long)]
    pub echo: bool,
    /// The most connections to hold, handshakes included
    #[arg(long, value_name = "COUNT", default_value_t = MAX_CONNECTIONS)]
    pub max_connections: NonZeroUsize,
    /// The most connections to hold from one IPv4 address or IPv6 /64
    #[arg(long, value_name = "COUNT", default_value_t = MAX_PER_ADDRESS)]
    pub max_per_address: NonZeroUsize,
    #[command(flatten)]
    pub handshake: HandshakeArguments,
}

#[derive(Args)]
pub struct ClientArguments {
    /// The server's HOST:PORT
    #[arg(value_name = "ADDR")]
    pub address: Address,
    /// The CAs to trust
    #[arg(long, value_name = "FILE")]
    pub ca: PathBuf,
    /// The name that the server's certificate must have [default: the host of ADDR]
    #[arg(long, value_name = "HOST", value_parser = parse_host)]
    pub name: Option<String>,
    /// The server's certificate chain, known beforehand; selects the PDK variants, or for tls13 the cached ones
    #[arg(long, value_name = "FILE")]
    pub server_cert: Option<PathBuf>,
    /// The client's certificate chain, leaf first
    #[arg(long, value_name = "FILE", requires = "key")]
    pub cert: Option<PathBuf>,
    /// The client's private key
    #[arg(long, value_name = "FILE", requires = "cert")]
    pub key: Option<PathBuf>,
    #[command(flatten)]
    pub handshake: HandshakeArguments,
}

#[derive(Args)]
pub struct HandshakeArguments {
    /// The handshake to run
    #[arg(long, value_enum, default_value = "kemtls")]
    pub protocol: ProtocolName,
    /// The code that computes ML-KEM
    #[arg(long, value_parser = one_of(BACKENDS), default_value = "fast")]
    pub backend: Backend,
    /// A cipher suite to allow; repeat in order of preference. Those with rlwe are for bcns15 [default: all]
    #[arg(long = "suite", value_name = "SUITE", value_parser = one_of(SUITES))]
    suites: Vec<AnySuite>,
    /// For bcns15, when the server signs: late as in the paper, or early as in its authors' OpenSSL. Both sides need the same [default: late]
    #[arg(long, value_name = "PLACE", value_parser = one_of(PLACES))]
    pub signature_place: Option<SignaturePlace>,
    /// An ephemeral KEM to allow; repeat in order of preference [default: x25519mlkem768 and ml-kem-768 for a client, all for a server]
    #[arg(long = "kem", value_name = "KEM", value_parser = kem_for(KemRole::Ephemeral).map(Kem::from))]
    pub kems: Vec<Kem>,
    /// The time allowed for the whole handshake
    #[arg(long = "handshake-timeout", value_name = "SECONDS", value_parser = parse_seconds)]
    #[arg(default_value_t = HANDSHAKE_TIMEOUT.as_secs_f64())]
    seconds: f64,
    /// The time after which a silent peer's host must answer, and a full server may drop the peer
    #[arg(long = "peer-timeout", value_name = "SECONDS", value_parser = parse_seconds)]
    #[arg(default_value_t = PEER_TIMEOUT_SECONDS)]
    peer_seconds: f64,
    /// Record a handshake, with its secrets, in this new file
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum VectorsCommand {
    /// Write the vectors as JSON
    Generate {
        /// A new file to write [default: standard output]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// The code that computes ML-KEM
        #[arg(long, value_parser = one_of(BACKENDS), default_value = "fast")]
        backend: Backend,
        #[command(flatten)]
        algorithms: VectorAlgorithms,
    },
    /// Check vectors against this implementation
    Check {
        /// The vectors [default: those built into the program]
        file: Option<PathBuf>,
        /// The code that computes ML-KEM [default: each in turn]
        #[arg(long, value_parser = one_of(BACKENDS))]
        backend: Option<Backend>,
    },
}

/// With any of these, the file has one handshake in each variant, in place of the built-in vectors.
#[derive(Args)]
pub struct VectorAlgorithms {
    /// Write the four variants with this ephemeral KEM [default: ml-kem-768]
    #[arg(long, value_name = "KEM", value_parser = kem_for(KemRole::Ephemeral))]
    pub ephemeral: Option<KemAlgorithm>,
    /// Write them with this KEM in the certificates [default: ml-kem-768]
    #[arg(long, value_parser = kem_for(KemRole::PreDistributed))]
    pub kem: Option<KemAlgorithm>,
    /// Write them with a CA that signs with this [default: ml-dsa-65]
    #[arg(long, value_parser = issuer())]
    pub issuer: Option<SignatureAlgorithm>,
}

impl HandshakeArguments {
    pub fn timeout(&self) -> Duration {
        Duration::from_secs_f64(self.seconds)
    }

    pub fn peer_timeout(&self) -> Duration {
        Duration::from_secs_f64(self.peer_seconds)
    }

    /// `own` gives a suite if it is one of this protocol's.
    pub fn suites_or<T: Copy + PartialEq>(
        &self,
        default: &[T],
        own: fn(AnySuite) -> Option<T>,
    ) -> Result<Vec<T>> {
        let given = self.suites.iter().map(|&suite| {
            own(suite).ok_or_else(|| {
                let ours = SUITES.iter().filter(|&&(_, suite)| own(suite).is_some());
                bad_input(format_args!(
                    "--suite {} belongs to another --protocol; this one has {}",
                    name_of(SUITES, &suite),
                    Vec::from_iter(ours.map(|&(name, _)| name)).join(", ")
                ))
            })
        });
        Ok(distinct_or(&given.collect::<Result<Vec<_>>>()?, default))
    }

    pub fn kems_or(&self, default: &[Kem]) -> Vec<Kem> {
        distinct_or(&self.kems, default)
    }
}

/// The name of a value on the command line.
pub fn name_of<T: PartialEq>(choices: Choices<T>, value: &T) -> &'static str {
    let choice = choices.iter().find(|(_, other)| other == value);
    choice.map_or("unknown", |(name, _)| name)
}

pub fn one_of<T: Copy + Send + Sync>(choices: Choices<T>) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name)).try_map(move |given| {
        let choice = choices.iter().find(|(name, _)| *name == given);
        choice.map(|&(_, value)| value).ok_or("unknown value")
    })
}

/// A KEM that cannot have the role is not listed, and is refused with the reason.
pub fn kem_for(role: KemRole) -> impl TypedValueParser<Value = KemAlgorithm> {
    let value = |kem: KemAlgorithm| PossibleValue::new(kem.name).hide(kem.check(role).is_err());
    PossibleValuesParser::new(KemAlgorithm::ALL.map(value)).try_map(move |given| {
        let kem = KemAlgorithm::ALL.into_iter().find(|kem| kem.name == given);
        let kem = kem.ok_or("unknown value")?;
        (kem.check(role).map(|()| kem)).map_err(|error| error.to_string())
    })
}

fn issuer() -> impl TypedValueParser<Value = SignatureAlgorithm> {
    signer_among(SignatureAlgorithm::ALL.into())
}

fn issuer_or_rsa() -> impl TypedValueParser<Value = SignatureAlgorithm> {
    signer_among([&SignatureAlgorithm::ALL[..], &[SignatureAlgorithm::Rsa]].concat())
}

fn signer_among(all: Vec<SignatureAlgorithm>) -> impl TypedValueParser<Value = SignatureAlgorithm> {
    PossibleValuesParser::new(all.iter().map(|one| one.name)).try_map(move |given| {
        let signer = all.iter().find(|one| one.name == given);
        signer.copied().ok_or("unknown value")
    })
}

/// A hello may name no algorithm twice.
fn distinct_or<T: Copy + PartialEq>(given: &[T], default: &[T]) -> Vec<T> {
    let mut distinct = Vec::new();
    for value in if given.is_empty() { default } else { given } {
        if !distinct.contains(value) {
            distinct.push(*value);
        }
    }
    distinct
}
