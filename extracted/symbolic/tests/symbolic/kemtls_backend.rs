//! The primitives on known terms, and the set of message shapes.

use kemtls_spec::algorithms::{Kem, Suite};
use kemtls_spec::handshake::{Operations, Primitives, Role};
use kemtls_symbolic::core::message::filled;
use kemtls_symbolic::core::{Function, Term};
use kemtls_symbolic::protocols::kemtls::{identity, inputs_over};
use kemtls_symbolic::protocols::tls::Terms;

use crate::support::{KEM, SUITE, inputs};

#[test]
fn decapsulation_is_total_and_gives_the_secret_to_the_right_key_alone() {
    let terms = Terms::default();
    let coins = Term::given("coins");
    let (public, secret) = terms.generate(KEM, &Term::given("seed")).unwrap();
    let (ciphertext, shared) = terms.encapsulate(KEM, &public, &coins).unwrap();
    assert_eq!(terms.decapsulate(&secret, &ciphertext).unwrap(), shared);
    assert_eq!(shared.arguments()[0], public);

    let (other_kem, _) = terms.encapsulate(Kem::MlKem512, &public, &coins).unwrap();
    for (key, ciphertext) in [
        (&identity("other", KEM).key, &ciphertext),
        (&secret, &other_kem),
        (&secret, &Term::given("noise")),
    ] {
        let useless = terms.decapsulate(key, ciphertext).unwrap();
        assert_eq!(useless.function(), Some(Function::Decapsulate("MlKem768")));
    }
}

#[test]
fn checks_of_known_terms_fail_on_wrong_values() {
    let terms = Terms::default();
    let [key, digest, noise] = ["key", "digest", "noise"].map(Term::given);
    let tag = terms.mac(SUITE, &key, &digest);
    assert!(terms.verify_mac(SUITE, &key, &digest, &tag));
    assert!(!terms.verify_mac(SUITE, &noise, &digest, &tag));
    assert!(!terms.verify_mac(SUITE, &key, &noise, &tag));
    assert!(terms.same(&key, &key) && !terms.same(&key, &noise));
    assert!(terms.parse(&noise).is_err());
    assert!(terms.verify_chain(Role::Server, &noise).is_err());
}

#[test]
fn every_shape_survives_parsing_and_encoding() {
    let terms = Terms::default();
    for &shape in inputs_over(&Suite::ALL[..2], &Kem::ML_KEM[..2])
        .shapes
        .iter()
    {
        let encoded = filled(shape, &mut |stem| terms.tracer.variable(stem));
        let message = terms.parse(&encoded).unwrap();
        assert_eq!(Some(format!("{:?}", message.kind()).as_str()), shape.kind());
        assert_eq!(terms.encode(&message).unwrap(), encoded);
    }
}

#[test]
fn inputs_hold_each_offer_and_each_optional_part_once() {
    let shapes = inputs_over(&Suite::ALL[..2], &[KEM]).shapes;
    let offers = shapes.iter().filter_map(|shape| shape.field("suites"));
    let offers = std::collections::BTreeSet::from_iter(offers.map(|offer| offer.to_string()));
    assert!(
        offers
            .iter()
            .eq(["[Aes128Gcm, Aes256Gcm]", "[Aes128Gcm]", "[Aes256Gcm]"])
    );

    let shapes = inputs().shapes;
    // ClientHello: named or not, with no PDK offer or one of four. ServerHello, CertificateRequest
    // and Certificate have two shapes each, and the other four messages one.
    assert_eq!(shapes.len(), 2 * 5 + 3 * 2 + 4);
    for (index, shape) in shapes.iter().enumerate() {
        assert!(!shapes[..index].contains(shape), "{shape}");
    }
}
