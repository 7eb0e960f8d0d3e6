//! Name constraints (RFC 5280, section 4.2.1.10), beyond the cases in `limbo/name_constraints.rs`.

use x509_cert::ext::pkix::NameConstraints;
use x509_cert::ext::pkix::constraints::name::GeneralSubtree;

use super::*;

pub fn email(name: &str) -> GeneralName {
    GeneralName::Rfc822Name(Ia5String::new(name).unwrap())
}

pub fn constraints(permitted: &[GeneralName], excluded: &[GeneralName]) -> NameConstraints {
    let subtree = |base: &GeneralName| GeneralSubtree {
        base: base.clone(),
        minimum: 0,
        maximum: None,
    };
    let list =
        |bases: &[GeneralName]| (!bases.is_empty()).then(|| bases.iter().map(subtree).collect());
    NameConstraints {
        permitted_subtrees: list(permitted),
        excluded_subtrees: list(excluded),
    }
}

#[test]
fn every_name_of_a_leaf_is_held_to_the_constraints_of_each_issuer() {
    let domain = || dns("example.com");
    let cases = [
        (vec![dns("other.test")], vec![], dns("other.test"), false),
        (
            vec![domain()],
            vec![dns("a.example.com")],
            dns("b.example.com"),
            true,
        ),
        (
            vec![domain()],
            vec![dns("a.example.com")],
            dns("A.example.com"),
            false,
        ),
        (vec![], vec![dns("")], domain(), false),
        (vec![email("example.com")], vec![], domain(), true),
    ];
    for position in [INTERMEDIATE, ROOT] {
        for (permitted, excluded, second_name, allowed) in &cases {
            let names = SubjectAltName(vec![dns("www.example.com"), second_name.clone()]);
            let chain = Chain::valid()
                .with(position, &constraints(permitted, excluded))
                .with(LEAF, &names);
            if *allowed {
                assert_accepted(chain.verify());
            } else {
                assert_refused(chain.verify(), 42, "name constraints do not allow");
            }
        }
    }
}

#[test]
fn a_mailbox_in_a_subject_does_not_slip_past_a_constraint() {
    let subject = "CN=leaf,EMAIL=a@other.test".parse().unwrap();
    let chain = Chain::valid().edit(LEAF, |d| d.subject = subject);
    assert_accepted(chain.verify());
    let chain = chain.with(ROOT, &constraints(&[email("example.com")], &[]));
    assert_refused(chain.verify(), 42, "name constraints do not allow");
}

#[test]
fn an_empty_list_or_a_malformed_exclusion_is_not_passed_over() {
    let excluding = |bases: &[_]| Chain::valid().with(ROOT, &constraints(&[], bases));
    assert_refused(excluding(&[]).verify(), 42, "empty list");
    assert_refused(
        excluding(&[dns("*.other.test")]).verify(),
        42,
        "no wildcard",
    );
}

#[test]
fn comparison_of_many_names_with_many_constraints_is_cut_off() {
    let many = |domain| Vec::from_iter((0..600).map(|i| dns(&format!("h{i}.{domain}"))));
    let chain = Chain::valid()
        .with(ROOT, &constraints(&[], &many("other.test")))
        .with(LEAF, &SubjectAltName(many("example.com")));
    assert_refused(chain.verify(), 48, "limits of the search");
}
