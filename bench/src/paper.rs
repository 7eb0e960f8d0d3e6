//! The instantiations of the KEMTLS papers that are not broken, and what their handshakes send.

use anyhow::{Result, ensure};
use kemtls::pki::{Algorithms, SignatureAlgorithm};
use kemtls::spec::handshake::{Message, Primitives};
use kemtls::spec::tls::{Connection, Event, Handshake};
use kemtls::tls13::spec::handshake::{Message as Signed, Primitives as SignedPrimitives};
use kemtls::tls13::{Scheme, Tls13};
use kemtls::{KemAlgorithm, Kemtls};
use x509_cert::Certificate;
use x509_cert::der::Decode;

use crate::exchange::handshake;
use crate::sampling::{Case, Stopwatch};
use crate::stacks::Stack;
use crate::stacks::ours::{Ours, Parties, Stored, Variant};

/// The papers count this for each of Falcon-512's signatures, whose lengths vary below it.
const FALCON_SIGNATURE: usize = 690;

/// A label names the ephemeral KEM, the leaf's, the intermediate CA's algorithm and the root's. If
/// the leaf signs, the handshake is TLS 1.3.
/// Unless a row says so, the intermediate is known beforehand, and is neither sent nor checked.
pub fn rows() -> Result<Vec<Row>> {
    use {KemAlgorithm as K, SignatureAlgorithm as S};
    let mut rows = Vec::new();
    let all = &Variant::ALL[..];
    let (sauth, pdk) = (&[Variant::Sauth][..], &[Variant::PdkSauth][..]);
    for (label, ephemeral, leaf, intermediate, root, variants) in [
        (
            "KKDD",
            K::MlKem512,
            K::MlKem512,
            S::MlDsa44,
            S::MlDsa44,
            all,
        ),
        (
            "NNFF",
            K::NtruHps2048509,
            K::NtruHps2048509,
            S::Falcon512,
            S::Falcon512,
            all,
        ),
        (
            "NNXF",
            K::NtruHps2048509,
            K::NtruHps2048509,
            S::XmssMt,
            S::Falcon512,
            sauth,
        ),
        (
            "KMDD",
            K::MlKem512,
            K::McEliece348864,
            S::MlDsa44,
            S::MlDsa44,
            pdk,
        ),
    ] {
        let parties = Parties::new(Algorithms {
            intermediate: Some(intermediate),
            ..Algorithms::new(leaf, root)
        })?;
        add_rows(&mut rows, label, &parties, ephemeral, variants, "pdk")?;
    }
    let signed = [Variant::Sauth, Variant::PdkSauth, Variant::PdkMutual];
    for (label, ephemeral, signer) in [
        ("KDDD", K::MlKem512, S::MlDsa44),
        ("NFFF", K::NtruHps2048509, S::Falcon512),
    ] {
        let parties = Parties::signers(signer, true)?;
        add_rows(&mut rows, label, &parties, ephemeral, &signed, "cached")?;
    }
    Ok(rows)
}

/// `held` is this handshake's word for a certificate that the client has beforehand.
fn add_rows<S: Stored<Handshake: Counted>>(
    rows: &mut Vec<Row>,
    label: &str,
    parties: &Parties<S>,
    ephemeral: KemAlgorithm,
    variants: &[Variant],
    held: &str,
) -> Result<()> {
    let (cached, kem) = (parties.with_cached_intermediate(), Some(ephemeral.into()));
    for &variant in variants {
        let name = format!("ours, {label} {}", variant.name().replace("pdk", held));
        rows.push(Row::of(cached.stack(&name, variant, kem)?)?);
        if variant == Variant::Sauth {
            rows.push(Row::of(parties.stack(
                &format!("{name}, intermediate"),
                variant,
                kem,
            )?)?);
        }
    }
    Ok(())
}

pub struct Row {
    pub stack: Box<dyn Stack>,
    sizes: Sizes,
}

impl Row {
    fn of<H: Counted>(stack: Ours<H>) -> Result<Self> {
        Ok(Self {
            sizes: Sizes::of(&stack)?,
            stack: Box::new(stack),
        })
    }

    /// The columns are the three sizes, and then the server's and the client's time.
    pub fn case(&self) -> Case<'_> {
        let sizes = [
            self.sizes.as_counted,
            self.sizes.objects,
            self.sizes.records,
        ]
        .map(|bytes| bytes as f64);
        Case::new("paper", self.stack.name(), move || {
            let [client, server] = handshake::<Stopwatch>(&*self.stack)?.map(|party| party.end().0);
            Ok([&sizes[..], &[server.microseconds, client.microseconds]].concat())
        })
    }
}

/// The bytes that both sides have received in a handshake.
#[derive(Default)]
struct Sizes {
    /// Of public keys, ciphertexts and signatures.
    objects: usize,
    /// The same, as the papers count them.
    as_counted: usize,
    records: usize,
}

impl Sizes {
    fn of<H: Counted>(stack: &Ours<H>) -> Result<Self> {
        let mut sizes = Self::default();
        let (mut client, mut server) = ((stack.connect)()?, (stack.accept)()?);
        let (mut sender, mut receiver) = (&mut client, &mut server);
        while !(sender.is_connected() && receiver.is_connected()) {
            let flight = sender.take_output();
            ensure!(!flight.is_empty(), "the handshake did not finish");
            sizes.records += flight.len();
            receiver.receive(&flight)?;
            for event in receiver.take_events() {
                if let Event::Message {
                    sender, encoded, ..
                } = event
                    && sender != receiver.role()
                {
                    H::count(&mut sizes, receiver, encoded)?;
                }
            }
            (sender, receiver) = (receiver, sender);
        }
        Ok(sizes)
    }

    fn add(&mut self, object: &[u8]) {
        self.objects += object.len();
        self.as_counted += object.len();
    }

    fn add_signature(&mut self, signature: &[u8], falcon: bool) {
        self.objects += signature.len();
        self.as_counted += if falcon {
            FALCON_SIGNATURE
        } else {
            signature.len()
        };
    }

    fn add_chain(&mut self, chain: &[Vec<u8>]) -> Result<()> {
        for der in chain {
            let certificate = Certificate::from_der(der)?;
            let key = certificate.tbs_certificate().subject_public_key_info();
            self.add(key.subject_public_key.raw_bytes());
            let falcon = certificate.signature_algorithm().oid == SignatureAlgorithm::Falcon512.oid;
            self.add_signature(certificate.signature().raw_bytes(), falcon);
        }
        Ok(())
    }
}

/// A handshake in whose messages the objects can be found.
trait Counted: Handshake + 'static {
    fn count(sizes: &mut Sizes, reader: &Connection<Self>, encoded: Vec<u8>) -> Result<()>;
}

impl Counted for Kemtls {
    fn count(sizes: &mut Sizes, reader: &Connection<Self>, encoded: Vec<u8>) -> Result<()> {
        match Primitives::parse(reader.primitives(), &encoded)? {
            Message::ClientHello(hello) => {
                (hello.key_shares.iter()).for_each(|share| sizes.add(&share.key));
                (hello.pdk.iter()).for_each(|offer| sizes.add(&offer.ciphertext));
            }
            Message::ServerHello(hello) => sizes.add(&hello.ciphertext),
            Message::ClientKemCiphertext { ct_s, .. } => sizes.add(&ct_s),
            Message::ServerKemCiphertext { ct_c, .. } => sizes.add(&ct_c),
            Message::Certificate {
                chain: Some(chain), ..
            } => sizes.add_chain(&chain)?,
            _ => {}
        }
        Ok(())
    }
}

impl Counted for Tls13 {
    fn count(sizes: &mut Sizes, reader: &Connection<Self>, encoded: Vec<u8>) -> Result<()> {
        match SignedPrimitives::parse(reader.primitives(), &encoded)? {
            Signed::ClientHello(hello) => {
                (hello.key_shares.iter()).for_each(|share| sizes.add(&share.key))
            }
            Signed::ServerHello(hello) => sizes.add(&hello.ciphertext),
            Signed::Certificate { chain: Some(chain) } => sizes.add_chain(&chain)?,
            Signed::CertificateVerify { scheme, signature } => {
                let falcon = scheme == Scheme(SignatureAlgorithm::Falcon512.scheme_name);
                sizes.add_signature(&signature, falcon);
            }
            _ => {}
        }
        Ok(())
    }
}
