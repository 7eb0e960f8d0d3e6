//! Each test takes a valid chain and makes it wrong in one way.

use std::time::Duration;

use der::asn1::{Any, BitString, Ia5String, ObjectIdentifier as Oid, OctetString};
use der::oid::AssociatedOid;
use der::oid::db::rfc5280::{ANY_EXTENDED_KEY_USAGE, ID_KP_CLIENT_AUTH, ID_KP_SERVER_AUTH};
use der::oid::db::rfc5912;
use der::{Decode, Encode};
use x509_cert::Version;
use x509_cert::ext::Extension;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{
    BasicConstraints, ExtendedKeyUsage, KeyUsage, KeyUsages, SubjectAltName,
};
use x509_cert::time::Validity;

use super::*;
use crate::issue::{Authority, Draft, Signed};
use crate::private_key::KemKey;
use crate::{MAX_CERTIFICATE_LEN, ParameterSet, SignatureAlgorithm};

mod classical;
mod conformance;
mod constraints;
mod limbo;

const START: u64 = 1_700_000_000;
const NOW: u64 = 1_800_000_000;
const END: u64 = 1_900_000_000;
const SERVER: Purpose<'_> = Purpose::Server {
    name: "www.example.com",
};
const SUBJECTS: [&str; 3] = ["CN=leaf", "CN=intermediate", "CN=root"];
const LEAF: usize = 0;
const INTERMEDIATE: usize = 1;
const ROOT: usize = 2;

fn at(seconds: u64) -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(seconds)
}

fn validity(start: u64, end: u64) -> Validity {
    Validity::new(at(start).try_into().unwrap(), at(end).try_into().unwrap())
}

fn authority(name: &str, algorithm: SignatureAlgorithm, seed: u8) -> Authority {
    Authority::new(name.parse().unwrap(), algorithm, &[seed; 64]).unwrap()
}

fn certify(issuer: &Authority, subject: &Authority) -> Vec<u8> {
    issuer
        .sign(issuer.draft_ca(subject, validity(START, END)).unwrap())
        .unwrap()
}

fn dns(name: &str) -> GeneralName {
    GeneralName::DnsName(Ia5String::new(name).unwrap())
}

fn ip(octets: &[u8]) -> GeneralName {
    GeneralName::IpAddress(OctetString::new(octets).unwrap())
}

fn basic(ca: bool, path_len_constraint: Option<u8>) -> BasicConstraints {
    BasicConstraints {
        ca,
        path_len_constraint,
    }
}

fn leaf_pair() -> KemKey {
    KemKey::from_seed(ParameterSet::MlKem512, &[1; 64]).unwrap()
}

fn draft_leaf(issuer: &Authority) -> Draft {
    let subject = SUBJECTS[LEAF].parse().unwrap();
    let draft = issuer.draft_leaf(
        subject,
        &leaf_pair().public(),
        &[ID_KP_SERVER_AUTH],
        validity(START, END),
    );
    let mut draft = draft.unwrap();
    draft
        .set(false, &SubjectAltName(vec![dns("www.example.com")]))
        .unwrap();
    draft
}

fn verify(anchors: &[Vec<u8>], chain: &[Vec<u8>]) -> Result<LeafKey, ChainError> {
    TrustAnchors::from_der(anchors)?.verify(chain, SERVER, at(NOW))
}

/// The outcome of `verify`, which `verify_known` must give too, at first sight and from memory.
fn verify_both_ways(
    anchors: &[Vec<u8>],
    chain: &[Vec<u8>],
    purpose: Purpose<'_>,
    now: SystemTime,
) -> Result<LeafKey, ChainError> {
    let anchors = TrustAnchors::from_der(anchors)?;
    let outcome = anchors.verify(chain, purpose, now);
    for _ in 0..2 {
        assert_eq!(anchors.verify_known(chain, purpose, now), outcome);
    }
    outcome
}

#[track_caller]
fn assert_accepted(outcome: Result<LeafKey, ChainError>) {
    assert_eq!(
        outcome.unwrap().encapsulation_key,
        leaf_pair().encapsulation_key
    );
}

#[track_caller]
fn assert_refused(outcome: Result<LeafKey, ChainError>, alert: u8, words: &str) {
    let error = outcome.map(drop).unwrap_err();
    assert!(error.to_string().contains(words), "{error}");
    assert_eq!(error.alert(), alert, "{error}");
}

/// A leaf and the CAs above it, up to a root, not yet signed.
struct Chain {
    drafts: Vec<Draft>,
    issuers: Vec<Authority>,
}

impl Chain {
    /// The first of `issuers` signs the leaf, and the last signs itself.
    fn through(issuers: impl IntoIterator<Item = Authority>) -> Self {
        let mut chain = Self {
            drafts: Vec::new(),
            issuers: Vec::from_iter(issuers),
        };
        chain.drafts.push(draft_leaf(chain.issuer(LEAF)));
        for (below, subject) in chain.issuers.iter().enumerate() {
            let draft = chain
                .issuer(below + 1)
                .draft_ca(subject, validity(START, END));
            chain.drafts.push(draft.unwrap());
        }
        chain
    }

    /// A leaf, an intermediate that signs with `algorithm`, and a root.
    fn under(algorithm: SignatureAlgorithm) -> Self {
        Self::through([
            authority(SUBJECTS[INTERMEDIATE], algorithm, 2),
            authority(SUBJECTS[ROOT], SignatureAlgorithm::MlDsa44, 1),
        ])
    }

    fn valid() -> Self {
        Self::under(SignatureAlgorithm::EcdsaP256)
    }

    fn edit(mut self, position: usize, change: impl FnOnce(&mut Draft)) -> Self {
        change(&mut self.drafts[position]);
        self
    }

    fn with(self, position: usize, extension: &(impl AssociatedOid + Encode)) -> Self {
        self.edit(position, |d| d.set(true, extension).unwrap())
    }

    fn without<T: AssociatedOid>(self, position: usize) -> Self {
        self.edit(position, |d| d.extensions.retain(|e| e.extn_id != T::OID))
    }

    fn issuer(&self, position: usize) -> &Authority {
        &self.issuers[position.min(self.issuers.len() - 1)]
    }

    fn certificate(&self, position: usize) -> Vec<u8> {
        self.issuer(position)
            .sign(self.drafts[position].clone())
            .unwrap()
    }

    fn sign<const N: usize>(&self) -> [Vec<u8>; N] {
        assert_eq!(N, self.drafts.len());
        std::array::from_fn(|position| self.certificate(position))
    }

    fn verify_for(&self, purpose: Purpose<'_>, now: SystemTime) -> Result<LeafKey, ChainError> {
        let [leaf, intermediate, root] = self.sign();
        verify_both_ways(&[root], &[leaf, intermediate], purpose, now)
    }

    fn verify(&self) -> Result<LeafKey, ChainError> {
        self.verify_for(SERVER, at(NOW))
    }
}

/// Changes a certificate and leaves its signature as it was.
fn alter(certificate: &mut Vec<u8>, change: impl FnOnce(&mut Signed)) {
    let mut signed = Signed::from_der(certificate).unwrap();
    change(&mut signed);
    *certificate = signed.to_der().unwrap();
}

/// A stateful key takes too long to make. The program's tests make one.
#[test]
fn every_issuer_algorithm_is_accepted_and_its_signature_checked() {
    for algorithm in (SignatureAlgorithm::ALL.into_iter()).filter(|one| !one.stateful) {
        let chain = Chain::under(algorithm);
        assert_accepted(chain.verify());
        for position in [LEAF, INTERMEDIATE] {
            let mut certs = chain.sign::<3>();
            alter(&mut certs[position], |s| s.draft.serial_number = 9u8.into());
            let outcome = verify(&certs[ROOT..], &certs[..ROOT]);
            let words = format!("signature on certificate \"{}\"", SUBJECTS[position]);
            assert_refused(outcome, 42, &words);
        }
    }
}

#[test]
fn signature_algorithm_must_suit_the_issuer_key() {
    for oid in [SignatureAlgorithm::MlDsa65.oid, rfc5912::ECDSA_WITH_SHA_256] {
        let chain = Chain::valid().edit(INTERMEDIATE, |d| d.signature.oid = oid);
        assert_refused(chain.verify(), 42, "does not verify");
    }
}

#[test]
fn other_signature_algorithms_are_named() {
    let rsa = Chain::valid().edit(LEAF, |d| {
        d.signature.oid = rfc5912::SHA_256_WITH_RSA_ENCRYPTION
    });
    assert_refused(rsa.verify(), 43, "sha256WithRSAEncryption");
    let parameters = Chain::valid().edit(LEAF, |d| d.signature.parameters = Some(Any::null()));
    assert_refused(parameters.verify(), 43, "with parameters");
    let p521 = Some(rfc5912::SECP_521_R_1.into());
    let curve = Chain::valid().edit(INTERMEDIATE, |d| d.public_key.algorithm.parameters = p521);
    assert_refused(curve.verify(), 43, "secp521r1");
}

#[test]
fn leaf_must_hold_an_ml_kem_key() {
    let chain = Chain::valid().edit(LEAF, |d| {
        d.public_key.algorithm.oid = SignatureAlgorithm::MlDsa44.oid
    });
    assert_refused(chain.verify(), 43, "key of type ML-DSA-44");
}

#[test]
fn invalid_public_keys_are_refused() {
    let unreduced = vec![0xff; ParameterSet::MlKem512.encapsulation_key_len()];
    for (position, key) in [(LEAF, unreduced), (LEAF, vec![0; 799])] {
        let key = BitString::from_bytes(&key).unwrap();
        let chain = Chain::valid().edit(position, |d| d.public_key.subject_public_key = key);
        assert_refused(
            chain.verify(),
            42,
            &format!("{}\" has an invalid public key", SUBJECTS[position]),
        );
    }
    for (position, key) in [(INTERMEDIATE, &[4; 65][..]), (ROOT, &[0; 9])] {
        let key = BitString::from_bytes(key).unwrap();
        let chain = Chain::valid().edit(position, |d| d.public_key.subject_public_key = key);
        let words = format!("{}\" does not verify", SUBJECTS[position - 1]);
        assert_refused(chain.verify(), 42, &words);
    }
    let chain = Chain::valid().edit(LEAF, |d| {
        d.public_key.algorithm.parameters = Some(Any::null())
    });
    assert_refused(chain.verify(), 42, "invalid public key");
}

#[test]
fn issuers_are_not_valid_a_second_early() {
    for position in [INTERMEDIATE, ROOT] {
        let chain = Chain::valid().edit(position, |d| d.validity = validity(NOW + 1, END));
        let words = format!("{}\" is not valid before", SUBJECTS[position]);
        assert_refused(chain.verify(), 45, &words);
    }
}

#[test]
fn nothing_is_valid_before_1970() {
    let before_1970 = UNIX_EPOCH - Duration::from_secs(1);
    assert_refused(
        Chain::valid().verify_for(SERVER, before_1970),
        45,
        "not valid before",
    );
}

#[test]
fn names_match_as_rfc_9525_says() {
    let loopback = std::net::Ipv6Addr::LOCALHOST.octets();
    let cases = [
        (dns("Example.COM"), "eXample.com", true),
        (dns("example.com"), "example.com.", true),
        (dns("example.com"), "www.example.com", false),
        (dns("example.com\0.other.test"), "example.com", false),
        (dns("*.example.com"), "WWW.Example.com", true),
        (dns("*.example.com"), "example.com", false),
        (dns("*.example.com"), "a.b.example.com", false),
        (dns("*.example.com"), "wwwexample.com", false),
        (dns("w*.example.com"), "www.example.com", false),
        (dns("www.*.com"), "www.example.com", false),
        (dns("*.*.com"), "www.example.com", false),
        (dns("*.com"), "example.com", false),
        (dns("*"), "localhost", false),
        (ip(&[127, 0, 0, 1]), "127.0.0.1", true),
        (ip(&[127, 0, 0, 1]), "127.0.0.2", false),
        (ip(&[127, 0, 0, 1]), "localhost", false),
        (ip(&loopback), "0:0::1", true),
        (ip(&loopback), "[::1]", true),
        (ip(&loopback), "0.0.0.1", false),
    ];
    for (entry, name, matches) in cases {
        let chain = Chain::valid().with(LEAF, &SubjectAltName(vec![dns("other.test"), entry]));
        let outcome = chain.verify_for(Purpose::Server { name }, at(NOW));
        assert_eq!(outcome.is_ok(), matches, "{name}");
        if !matches {
            assert_refused(outcome, 42, "lists DNS:other.test");
        }
    }
}

#[test]
fn requested_name_must_be_a_host() {
    let chain = Chain::valid().with(LEAF, &SubjectAltName(vec![dns("*.example.com")]));
    for name in [
        "",
        "*.example.com",
        ".example.com",
        "a.example.com:443",
        "127.0.0.256",
    ] {
        assert_refused(
            chain.verify_for(Purpose::Server { name }, at(NOW)),
            42,
            "neither a DNS name",
        );
    }
}

#[test]
fn common_name_is_not_a_host_name() {
    let chain = Chain::valid().without::<SubjectAltName>(LEAF);
    assert_refused(
        chain.verify_for(Purpose::Server { name: "leaf" }, at(NOW)),
        42,
        "lists no host",
    );
}

#[test]
fn messages_carry_no_control_characters_from_the_peer() {
    let names = SubjectAltName(vec![dns(&"\x1b[2J\n".repeat(500))]);
    let message = Chain::valid()
        .with(LEAF, &names)
        .verify()
        .unwrap_err()
        .to_string();
    assert!(
        message.len() < 1000 && !message.contains(char::is_control),
        "{message:?}"
    );
}

#[test]
fn key_usage_is_checked_where_present() {
    let signing = KeyUsage(KeyUsages::DigitalSignature.into());
    for (position, needed) in [(LEAF, "keyEncipherment"), (INTERMEDIATE, "keyCertSign")] {
        assert_refused(Chain::valid().with(position, &signing).verify(), 43, needed);
    }
    for position in [INTERMEDIATE, ROOT] {
        assert_accepted(Chain::valid().without::<KeyUsage>(position).verify());
    }
}

#[test]
fn a_leaf_has_no_key_usage_beside_key_encipherment() {
    use KeyUsages::*;
    for other in [
        DigitalSignature,
        DataEncipherment,
        KeyAgreement,
        DecipherOnly,
    ] {
        let chain = Chain::valid().with(LEAF, &KeyUsage(KeyEncipherment | other));
        assert_refused(chain.verify(), 43, "keyEncipherment alone");
    }
}

#[test]
fn extended_key_usage_is_checked_where_present() {
    let only = |position, oid| Chain::valid().with(position, &ExtendedKeyUsage(vec![oid]));
    for position in [INTERMEDIATE, ROOT] {
        assert_refused(
            only(position, ID_KP_CLIENT_AUTH).verify(),
            43,
            "lacks serverAuth",
        );
    }
    for position in [LEAF, INTERMEDIATE, ROOT] {
        assert_accepted(only(position, ANY_EXTENDED_KEY_USAGE).verify());
    }
    assert_refused(
        Chain::valid().verify_for(Purpose::Client, at(NOW)),
        43,
        "lacks clientAuth",
    );
    assert_accepted(
        Chain::valid()
            .without::<ExtendedKeyUsage>(LEAF)
            .verify_for(Purpose::Client, at(NOW)),
    );
}

#[test]
fn issuers_must_be_cas() {
    let chain = Chain::valid().without::<BasicConstraints>(INTERMEDIATE);
    assert_refused(chain.verify(), 42, "not a CA");

    let [leaf, intermediate, root] = Chain::valid().with(ROOT, &basic(false, None)).sign();
    let other = authority("CN=other", SignatureAlgorithm::EcdsaP256, 9);
    let outcome = verify(&[certify(&other, &other), root], &[leaf, intermediate]);
    assert_refused(outcome, 42, "\"CN=root\" is not a CA");
}

#[test]
fn path_length_constraint_of_an_anchor_holds() {
    let limited = |limit| Chain::valid().with(ROOT, &basic(true, Some(limit)));
    assert_refused(limited(0).verify(), 42, "path length");
    assert_accepted(limited(1).verify());
}

fn private_extension(critical: bool, len: usize) -> Extension {
    let extn_value = OctetString::new(vec![0; len]).unwrap();
    Extension {
        extn_id: Oid::new_unwrap("1.3.6.1.4.1.32473.1"),
        critical,
        extn_value,
    }
}

#[test]
fn unknown_extensions_that_are_not_critical_are_passed_over() {
    for position in [LEAF, INTERMEDIATE, ROOT] {
        let chain =
            Chain::valid().edit(position, |d| d.extensions.push(private_extension(false, 2)));
        assert_accepted(chain.verify());
    }
}

#[test]
fn malformed_certificates_are_refused() {
    let old = Chain::valid().edit(LEAF, |d| d.version = Version::V2);
    assert_refused(old.verify(), 42, "not version 3");
    let huge = Chain::valid().edit(LEAF, |d| {
        d.extensions
            .push(private_extension(false, MAX_CERTIFICATE_LEN))
    });
    assert_refused(huge.verify(), 42, "bytes; the limit");

    let [mut leaf, intermediate, root] = Chain::valid().sign();
    leaf.push(0);
    assert_refused(verify(&[root], &[leaf, intermediate]), 42, "malformed");
}

#[test]
fn a_root_is_not_trusted_for_having_the_name_of_an_anchor() {
    let namesake = authority(SUBJECTS[ROOT], SignatureAlgorithm::MlDsa44, 9);
    let outcome = verify(
        &[certify(&namesake, &namesake)],
        &Chain::valid().sign::<3>(),
    );
    assert_refused(outcome, 48, "not a trusted CA");
}

#[test]
fn search_passes_over_expired_and_unrelated_certificates() {
    let [leaf, intermediate, root] = Chain::valid().sign();
    let expired = |position| {
        Chain::valid()
            .edit(position, |d| d.validity = validity(START, START))
            .certificate(position)
    };
    let other = authority("CN=other", SignatureAlgorithm::EcdsaP256, 9);
    let chain = [
        leaf,
        root.clone(),
        expired(INTERMEDIATE),
        certify(&other, &other),
        intermediate,
    ];
    assert_accepted(verify(&[expired(ROOT), root], &chain));
}

#[test]
fn chain_length_is_limited() {
    let cas: Vec<_> = (1..=MAX_CHAIN_LEN as u8)
        .map(|i| authority(&format!("CN=ca {i}"), SignatureAlgorithm::EcdsaP256, i))
        .collect();
    let mut chain = vec![cas[0].sign(draft_leaf(&cas[0])).unwrap()];
    chain.extend(cas.windows(2).map(|pair| certify(&pair[1], &pair[0])));
    let top = cas.last().unwrap();
    let anchors = [certify(top, top)];
    assert_refused(verify(&anchors, &chain), 42, "more than 6 intermediates");
    assert_accepted(verify(&chain[MAX_CHAIN_LEN - 1..], &chain));
    chain.push(b"refused before it is parsed".to_vec());
    assert_refused(verify(&anchors, &chain), 42, "has 9 certificates");
    assert_refused(verify(&anchors, &[]), 42, "empty");
}

#[test]
fn search_among_namesakes_is_cut_off() {
    let root = authority("CN=loop", SignatureAlgorithm::EcdsaP256, 99);
    let namesake = |seed| authority("CN=loop", SignatureAlgorithm::EcdsaP256, seed);
    let mut chain = vec![namesake(1).sign(draft_leaf(&namesake(1))).unwrap()];
    chain
        .extend((1..MAX_CHAIN_LEN as u8).map(|seed| certify(&namesake(seed + 1), &namesake(seed))));
    assert_refused(
        verify(&[certify(&root, &root)], &chain),
        48,
        "100 signature checks",
    );
}

#[test]
fn a_known_chain_is_held_to_its_dates_name_and_purpose_at_every_call() {
    for (position, subject) in SUBJECTS.iter().enumerate() {
        let [leaf, intermediate, root] = Chain::valid()
            .edit(position, |d| d.validity = validity(START, NOW))
            .sign();
        let anchors = TrustAnchors::from_der(&[root]).unwrap();
        let mut chain = [leaf, intermediate];
        assert_accepted(anchors.verify_known(&chain, SERVER, at(NOW)));
        assert!(anchors.known.find(&chain).is_some());

        let later = anchors.verify_known(&chain, SERVER, at(NOW + 1));
        assert_refused(later, 45, &format!("{subject}\" expired"));
        for other in [Purpose::Server { name: "other.test" }, Purpose::Client] {
            assert!(anchors.verify_known(&chain, other, at(NOW)).is_err());
        }
        *chain[LEAF].last_mut().unwrap() ^= 1;
        assert_refused(
            anchors.verify_known(&chain, SERVER, at(NOW)),
            42,
            "signature",
        );
    }
}

#[test]
fn a_leaf_that_signs_needs_that_key_usage_and_is_never_taken_for_a_kem() {
    let root = authority(SUBJECTS[ROOT], SignatureAlgorithm::EcdsaP256, 1);
    let anchor = root.draft_ca(&root, validity(START, END)).unwrap();
    let anchors = TrustAnchors::from_der(&[root.sign(anchor.clone()).unwrap()]).unwrap();
    let chain = |usage: KeyUsages| {
        let mut leaf = draft_leaf(&root);
        leaf.public_key = anchor.public_key.clone();
        leaf.set(true, &KeyUsage(usage.into())).unwrap();
        [root.sign(leaf).unwrap()]
    };
    let refused = anchors.verify_signer(&chain(KeyUsages::KeyEncipherment), SERVER, at(NOW));
    assert!(
        refused
            .unwrap_err()
            .to_string()
            .contains("lacks digitalSignature")
    );

    let signer = chain(KeyUsages::DigitalSignature);
    let key = anchors
        .verify_known_signer(&signer, SERVER, at(NOW))
        .unwrap();
    assert_eq!(key.algorithm, SignatureAlgorithm::EcdsaP256);
    assert_refused(
        anchors.verify_known(&signer, SERVER, at(NOW)),
        43,
        "a KEMTLS leaf needs",
    );
}
