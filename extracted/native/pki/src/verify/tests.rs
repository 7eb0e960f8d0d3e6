//! Each test takes a valid chain and makes it wrong in one way.

use std::time::Duration;

use der::asn1::{Any, BitString, Ia5String, ObjectIdentifier as Oid, OctetString};
use der::oid::db::rfc5912;
use der::{Decode, Encode};
use x509_cert::Version;
use x509_cert::ext::Extension;
use x509_cert::ext::pkix::constraints::name::GeneralSubtree;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{
    AuthorityKeyIdentifier, BasicConstraints, ExtendedKeyUsage, KeyUsage, KeyUsages, SubjectAltName,
};
use x509_cert::time::Validity;

use super::*;
use crate::issue::{Authority, Draft, Signed};
use crate::private_key::KemKey;
use crate::{MAX_CERTIFICATE_LEN, ParameterSet, SignatureAlgorithm};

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

fn leaf_pair() -> KemKey {
    KemKey::from_seed(ParameterSet::MlKem512, &[1; 32], &[2; 32])
}

fn draft_leaf(issuer: &Authority) -> Draft {
    let subject = SUBJECTS[LEAF].parse().unwrap();
    let draft = issuer.draft_leaf(
        subject,
        &leaf_pair(),
        ID_KP_SERVER_AUTH,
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

/// A leaf, an intermediate and a root, not yet signed.
struct Chain {
    drafts: [Draft; 3],
    intermediate: Authority,
    root: Authority,
}

impl Chain {
    fn under(algorithm: SignatureAlgorithm) -> Self {
        let root = authority(SUBJECTS[ROOT], SignatureAlgorithm::MlDsa44, 1);
        let intermediate = authority(SUBJECTS[INTERMEDIATE], algorithm, 2);
        let ca = |subject| root.draft_ca(subject, validity(START, END)).unwrap();
        let drafts = [draft_leaf(&intermediate), ca(&intermediate), ca(&root)];
        Self {
            drafts,
            intermediate,
            root,
        }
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

    fn sign(&self) -> [Vec<u8>; 3] {
        let issuers = [&self.intermediate, &self.root, &self.root];
        std::array::from_fn(|i| issuers[i].sign(self.drafts[i].clone()).unwrap())
    }

    fn verify_for(&self, purpose: Purpose<'_>, now: SystemTime) -> Result<LeafKey, ChainError> {
        let [leaf, intermediate, root] = self.sign();
        let (anchors, chain) = (TrustAnchors::from_der(&[root])?, [leaf, intermediate]);
        let outcome = anchors.verify(&chain, purpose, now);
        for _ in 0..2 {
            let known = anchors.verify_known(&chain, purpose, now);
            assert_eq!(format!("{known:?}"), format!("{outcome:?}"));
        }
        outcome
    }

    fn verify(&self) -> Result<LeafKey, ChainError> {
        self.verify_for(SERVER, at(NOW))
    }

    fn verify_altered(
        &self,
        position: usize,
        change: impl FnOnce(&mut Signed),
    ) -> Result<LeafKey, ChainError> {
        let mut certs = self.sign();
        let mut signed = Signed::from_der(&certs[position]).unwrap();
        change(&mut signed);
        certs[position] = signed.to_der().unwrap();
        verify(&certs[ROOT..], &certs[..ROOT])
    }
}

#[test]
fn every_issuer_algorithm_is_accepted_and_its_signature_checked() {
    for algorithm in SignatureAlgorithm::ALL {
        let chain = Chain::under(algorithm);
        assert_accepted(chain.verify());
        for position in [LEAF, INTERMEDIATE] {
            let outcome = chain.verify_altered(position, |s| s.draft.serial_number = 9u8.into());
            let words = format!("signature on certificate \"{}\"", SUBJECTS[position]);
            assert_refused(outcome, 42, &words);
        }
    }
}

#[test]
fn inner_and_outer_algorithms_must_match() {
    let outcome =
        Chain::valid().verify_altered(LEAF, |s| s.algorithm.oid = rfc5912::ECDSA_WITH_SHA_384);
    assert_refused(outcome, 42, "different signature algorithms");
}

#[test]
fn signature_algorithm_must_suit_the_issuer_key() {
    for oid in [algorithm::ML_DSA_65, rfc5912::ECDSA_WITH_SHA_256] {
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
    let chain = Chain::valid().edit(LEAF, |d| d.public_key.algorithm.oid = algorithm::ML_DSA_44);
    assert_refused(chain.verify(), 43, "key of type ML-DSA-44");
}

#[test]
fn invalid_public_keys_are_refused() {
    let unreduced = vec![0xff; ParameterSet::MlKem512.encapsulation_key_len()];
    for (position, key) in [
        (LEAF, unreduced),
        (LEAF, vec![0; 799]),
        (INTERMEDIATE, vec![4; 65]),
        (ROOT, vec![0; 9]),
    ] {
        let key = BitString::from_bytes(&key).unwrap();
        let chain = Chain::valid().edit(position, |d| d.public_key.subject_public_key = key);
        assert_refused(
            chain.verify(),
            42,
            &format!("{}\" has an invalid public key", SUBJECTS[position]),
        );
    }
    let chain = Chain::valid().edit(LEAF, |d| {
        d.public_key.algorithm.parameters = Some(Any::null())
    });
    assert_refused(chain.verify(), 42, "invalid public key");
}

#[test]
fn dates_of_every_certificate_count_to_the_second() {
    for (position, subject) in SUBJECTS.iter().enumerate() {
        let valid =
            |start, end| Chain::valid().edit(position, |d| d.validity = validity(start, end));
        assert_accepted(valid(NOW, NOW).verify());
        assert_refused(
            valid(START, NOW - 1).verify(),
            45,
            &format!("{subject}\" expired"),
        );
        assert_refused(
            valid(NOW + 1, END).verify(),
            45,
            &format!("{subject}\" is not valid before"),
        );
    }
    let before_1970 = UNIX_EPOCH - Duration::from_secs(1);
    assert_refused(
        Chain::valid().verify_for(SERVER, before_1970),
        45,
        "not valid before",
    );
}

#[test]
fn names_match_as_rfc_9525_says() {
    let ip = |octets: &[u8]| GeneralName::IpAddress(OctetString::new(octets).unwrap());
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
        (dns("127.0.0.1"), "127.0.0.1", false),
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
    for (position, needed) in [
        (LEAF, "keyEncipherment"),
        (INTERMEDIATE, "keyCertSign"),
        (ROOT, "keyCertSign"),
    ] {
        assert_refused(Chain::valid().with(position, &signing).verify(), 43, needed);
        assert_accepted(Chain::valid().without::<KeyUsage>(position).verify());
    }
}

#[test]
fn extended_key_usage_is_checked_where_present() {
    for position in [LEAF, INTERMEDIATE, ROOT] {
        let only = |oid| Chain::valid().with(position, &ExtendedKeyUsage(vec![oid]));
        assert_refused(only(ID_KP_CLIENT_AUTH).verify(), 43, "lacks serverAuth");
        assert_accepted(only(ANY_EXTENDED_KEY_USAGE).verify());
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
fn issuers_must_be_cas_and_leaves_must_not() {
    let constraints = |ca| BasicConstraints {
        ca,
        path_len_constraint: None,
    };
    assert_refused(
        Chain::valid()
            .with(INTERMEDIATE, &constraints(false))
            .verify(),
        42,
        "not a CA",
    );
    assert_refused(
        Chain::valid()
            .without::<BasicConstraints>(INTERMEDIATE)
            .verify(),
        42,
        "not a CA",
    );
    assert_refused(
        Chain::valid().with(LEAF, &constraints(true)).verify(),
        42,
        "claims to be a CA",
    );

    let chain = Chain::valid().with(ROOT, &constraints(false));
    assert_refused(chain.verify(), 48, "no CA certificate");
    let [leaf, intermediate, root] = chain.sign();
    let other = authority("CN=other", SignatureAlgorithm::EcdsaP256, 9);
    let outcome = verify(&[certify(&other, &other), root], &[leaf, intermediate]);
    assert_refused(outcome, 42, "\"CN=root\" is not a CA");
}

#[test]
fn path_length_counts_intermediates_that_are_not_self_issued() {
    let limit = |n| BasicConstraints {
        ca: true,
        path_len_constraint: Some(n),
    };
    assert_refused(
        Chain::valid().with(ROOT, &limit(0)).verify(),
        42,
        "path length",
    );
    let chain = Chain::valid()
        .with(ROOT, &limit(1))
        .with(INTERMEDIATE, &limit(0));
    assert_accepted(chain.verify());

    let [_, intermediate, root] = chain.sign();
    let through = |name| {
        let lower = authority(name, SignatureAlgorithm::EcdsaP256, 3);
        let leaf = lower.sign(draft_leaf(&lower)).unwrap();
        let certs = [
            leaf,
            certify(&chain.intermediate, &lower),
            intermediate.clone(),
        ];
        verify(std::slice::from_ref(&root), &certs)
    };
    assert_refused(through("CN=lower"), 42, "constraint of \"CN=intermediate\"");
    assert_accepted(through(SUBJECTS[INTERMEDIATE]));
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
fn unknown_extensions_are_refused_only_if_critical() {
    for position in [LEAF, INTERMEDIATE, ROOT] {
        let with = |critical| {
            Chain::valid().edit(position, |d| {
                d.extensions.push(private_extension(critical, 2))
            })
        };
        assert_refused(
            with(true).verify(),
            43,
            "critical extension 1.3.6.1.4.1.32473.1",
        );
        assert_accepted(with(false).verify());
    }
}

#[test]
fn name_constraints_are_refused_even_if_not_critical() {
    let subtree = GeneralSubtree {
        base: dns("other.test"),
        minimum: 0,
        maximum: None,
    };
    let constraints = NameConstraints {
        permitted_subtrees: Some(vec![subtree]),
        excluded_subtrees: None,
    };
    for position in [INTERMEDIATE, ROOT] {
        let chain = Chain::valid().edit(position, |d| d.set(false, &constraints).unwrap());
        assert_refused(chain.verify(), 43, "name constraints");
    }
}

#[test]
fn malformed_certificates_are_refused() {
    let twice = Chain::valid().edit(LEAF, |d| d.extensions.push(d.extensions[0].clone()));
    assert_refused(twice.verify(), 42, "appears twice");
    let old = Chain::valid().edit(LEAF, |d| d.version = Version::V2);
    assert_refused(old.verify(), 42, "not version 3");
    let garbled = Extension {
        extn_id: KeyUsage::OID,
        ..private_extension(false, 2)
    };
    let garbled = Chain::valid()
        .without::<KeyUsage>(LEAF)
        .edit(LEAF, |d| d.extensions.push(garbled));
    assert_refused(garbled.verify(), 42, "keyUsage");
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
fn chain_must_reach_a_trusted_ca() {
    let [leaf, intermediate, root] = Chain::valid().sign();
    let outcome = verify(std::slice::from_ref(&root), std::slice::from_ref(&leaf));
    assert_refused(outcome, 48, "issued by \"CN=intermediate\"");

    // To send a root does not make it trusted, even if a trusted one has the same name.
    let chain = [leaf, intermediate, root];
    for name in ["CN=other", SUBJECTS[ROOT]] {
        let other = authority(name, SignatureAlgorithm::MlDsa44, 9);
        assert_refused(
            verify(&[certify(&other, &other)], &chain),
            48,
            "not a trusted CA",
        );
    }
    assert_accepted(verify(&chain[INTERMEDIATE..ROOT], &chain[..INTERMEDIATE]));
}

#[test]
fn search_passes_over_expired_and_unrelated_certificates() {
    let [leaf, intermediate, root] = Chain::valid().sign();
    let expired = |position| {
        Chain::valid()
            .edit(position, |d| d.validity = validity(START, START))
            .sign()[position]
            .clone()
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
    assert_accepted(verify(&anchors, &chain));
    chain.push(b"refused before it is parsed".to_vec());
    assert_refused(verify(&anchors, &chain), 42, "has 9 certificates");
    assert_refused(verify(&anchors, &[]), 42, "empty");
}

#[test]
fn search_among_certificates_that_all_sign_each_other_is_cut_off() {
    let ca = authority("CN=loop", SignatureAlgorithm::EcdsaP256, 9);
    let mut chain = vec![ca.sign(draft_leaf(&ca)).unwrap()];
    for i in 1..MAX_CHAIN_LEN as u64 {
        chain.push(
            ca.sign(ca.draft_ca(&ca, validity(START + i, END)).unwrap())
                .unwrap(),
        );
    }
    assert_refused(
        verify(&Chain::valid().sign()[ROOT..], &chain),
        48,
        "32 signature checks",
    );
}

#[test]
fn key_identifiers_are_optional() {
    assert_accepted(
        Chain::valid()
            .without::<AuthorityKeyIdentifier>(LEAF)
            .verify(),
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
