//! The public interface. NIST's cases run in `kemtls-kem`, on this crate and on the fast backend.

use ml_kem_spec::{Error, ParameterSet, decaps, encaps, key_gen};

#[test]
fn names_and_sizes_are_those_of_table_3() {
    let table = [
        ("ML-KEM-512", [800, 1632, 768]),
        ("ML-KEM-768", [1184, 2400, 1088]),
        ("ML-KEM-1024", [1568, 3168, 1568]),
    ];
    for (set, (name, sizes)) in ParameterSet::ALL.into_iter().zip(table) {
        assert_eq!(set.to_string(), name);
        let stated = [
            set.encapsulation_key_len(),
            set.decapsulation_key_len(),
            set.ciphertext_len(),
        ];
        assert_eq!(stated, sizes);
        let (ek, dk) = key_gen(set, &[1; 32], &[2; 32]);
        let (c, _) = encaps(set, &ek, &[3; 32]).unwrap();
        assert_eq!([ek.len(), dk.len(), c.len()], sizes);
    }
}

#[test]
fn encaps_runs_the_checks_of_section_7_2_in_order() {
    for set in ParameterSet::ALL {
        let ek = vec![0xff; set.encapsulation_key_len()];
        assert_eq!(
            encaps(set, &ek[1..], &[0; 32]),
            Err(Error::EncapsulationKeyLength)
        );
        assert_eq!(
            encaps(set, &ek, &[0; 32]),
            Err(Error::EncapsulationKeyModulus)
        );
    }
}

#[test]
fn decaps_runs_the_checks_of_section_7_3_in_order() {
    for set in ParameterSet::ALL {
        let dk = vec![0; set.decapsulation_key_len()];
        let c = vec![0; set.ciphertext_len()];
        assert_eq!(decaps(set, &dk[1..], &c[1..]), Err(Error::CiphertextLength));
        assert_eq!(
            decaps(set, &dk[1..], &c),
            Err(Error::DecapsulationKeyLength)
        );
        assert_eq!(decaps(set, &dk, &c), Err(Error::DecapsulationKeyHash));
    }
}
