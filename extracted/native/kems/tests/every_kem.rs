//! What the trait promises, of every KEM in the list.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use kemproof_kems::{Kem, Visitor};

/// By name, the bytes of the first code that was tried.
#[derive(Default)]
struct Exchanges(BTreeMap<&'static str, Vec<u8>>);

impl Visitor for Exchanges {
    fn visit<K: Kem>(&mut self, code: &'static str, kem: Option<K>) {
        let Some(kem) = kem else { return };
        let which = format!("{}, {code}", kem.name());
        let seed = std::array::from_fn(|index| index as u8);
        let (public, secret) = kem.generate(&seed);
        let public: &K::PublicKey = public.borrow();
        let (ciphertext, sent) = kem.encapsulate(public, &[1; 32]).unwrap();
        assert_eq!(
            K::decapsulate(secret, &ciphertext).unwrap(),
            sent,
            "{which}"
        );

        let other = kem.encapsulate(public, &[2; 32]).unwrap();
        assert!(other.0 != ciphertext && other.1 != sent, "{which}");
        let stranger = K::decapsulate(kem.generate(&[3; 64]).1, &ciphertext);
        assert_ne!(stranger.unwrap(), sent, "{which}");
        let short = K::decapsulate(kem.generate(&seed).1, &ciphertext[1..]);
        assert!(short.is_err(), "{which}");

        let bytes = [public.as_ref(), &ciphertext, &*sent].concat();
        let first = self.0.entry(kem.name()).or_insert_with(|| bytes.clone());
        assert!(*first == bytes, "{which}");
    }
}

#[test]
fn each_kem_shares_a_secret_and_all_code_of_one_name_agrees() {
    let mut exchanges = Exchanges::default();
    kemproof_kems::all(&mut exchanges);
    assert!(exchanges.0.len() >= 5);
}
