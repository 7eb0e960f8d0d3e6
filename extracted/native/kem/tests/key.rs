//! What a `DecapsulationKey` promises besides its results.

use kemtls_kem::{Backend, DecapsulationKey, ParameterSet, encapsulate};

#[test]
fn debug_output_shows_no_key_material() {
    for (backend, name) in [(Backend::default(), "Fast"), (Backend::Spec, "Spec")] {
        let key = DecapsulationKey::generate(backend, ParameterSet::MlKem768, &[1; 64]);
        let expected = format!("DecapsulationKey {{ backend: {name}, set: MlKem768, .. }}");
        assert_eq!(format!("{key:?}"), expected);
    }
}

#[test]
fn threads_can_share_a_key() {
    let set = ParameterSet::MlKem512;
    let key = std::sync::Arc::new(DecapsulationKey::generate(Backend::Fast, set, &[1; 64]));
    let (c, secret) = encapsulate(Backend::Fast, set, key.encapsulation_key(), &[2; 32]).unwrap();
    let other = std::thread::spawn(move || key.decapsulate(&c));
    assert_eq!(other.join().unwrap(), Ok(secret));
}
