//! What RFC 5280, section 4, requires of each certificate.

use x509_cert::ext::pkix::SubjectKeyIdentifier;
use x509_cert::serial_number::SerialNumber;

use super::*;

#[test]
fn a_critical_subject_alt_name_stands_in_for_a_subject() {
    let chain = Chain::valid()
        .edit(LEAF, |d| d.subject = Default::default())
        .with(LEAF, &SubjectAltName(vec![dns("www.example.com")]));
    assert_accepted(chain.verify());
}

#[test]
fn a_subject_alt_name_is_not_empty() {
    let empty = Chain::valid().with(INTERMEDIATE, &SubjectAltName(Vec::new()));
    assert_refused(empty.verify(), 42, "empty subjectAltName");
}

#[test]
fn a_leaf_needs_no_subject_key_identifier() {
    assert_accepted(
        Chain::valid()
            .without::<SubjectKeyIdentifier>(LEAF)
            .verify(),
    );
}

#[test]
fn serial_numbers_of_issuers_are_positive() {
    for position in [INTERMEDIATE, ROOT] {
        let with = |der: &[u8]| {
            let number = SerialNumber::from_der(der).unwrap();
            Chain::valid()
                .edit(position, |d| d.serial_number = number)
                .verify()
        };
        assert_refused(with(&[2, 1, 0]), 42, "not positive");
        assert_refused(with(&[2, 1, 0x80]), 42, "not positive");
        assert_accepted(with(&[2, 2, 0, 0x80]));
    }
}

#[test]
fn basic_constraints_are_critical_on_a_ca_and_limit_no_path_on_a_leaf() {
    let chain = Chain::valid().edit(INTERMEDIATE, |d| d.set(false, &basic(true, None)).unwrap());
    assert_refused(chain.verify(), 42, "not marked critical");
    let chain = Chain::valid().with(LEAF, &basic(false, Some(5)));
    assert_refused(chain.verify(), 42, "path length constraint but is not a CA");
}
