//! The fields and extensions of one certificate (RFC 5280, section 4).

use der::Tag;
use der::oid::db::rfc5280::ID_AD_CA_ISSUERS;
use x509_cert::ext::pkix::{
    AccessDescription, AuthorityInfoAccessSyntax, AuthorityKeyIdentifier as Aki, PolicyConstraints,
    SubjectKeyIdentifier as Ski,
};
use x509_cert::serial_number::SerialNumber;

use super::Difference::{HostsMayHaveUnderscores, KeyIdentifiersAreOptional};
use super::*;

const NO_SERVER_AUTH: Cause = (43, "lacks serverAuth");
const NOT_POSITIVE: Cause = (42, "serial number that is not positive");
const UNKNOWN_EXTENSION: Cause = (43, "unknown critical extension 1.3.6.1.4.1.32473.1");

fn extension<T: AssociatedOid>(draft: &mut Draft) -> &mut Extension {
    draft
        .extensions
        .iter_mut()
        .find(|e| e.extn_id == T::OID)
        .unwrap()
}

#[rustfmt::skip]
pub fn key_identifiers() -> Vec<Row> {
    let [leaf, cross_signed, _] = deep(1).without::<Aki>(ISSUER).sign();
    group("rfc5280", [
        refuse("aki::critical-aki", (43, "critical extension ce-authorityKeyIdentifier"),
            direct().edit(ISSUER, |d| extension::<Aki>(d).critical = true)),
        accept("aki::self-signed-root-missing-aki", direct().without::<Aki>(ISSUER)),
        accept("aki::leaf-missing-aki", direct().without::<Aki>(LEAF))
            .unlike_limbo(KeyIdentifiersAreOptional),
        accept("aki::intermediate-missing-aki", deep(1).without::<Aki>(INTERMEDIATE))
            .unlike_limbo(KeyIdentifiersAreOptional),
        accept("aki::cross-signed-root-missing-aki", Case::new([cross_signed], [leaf]))
            .unlike_limbo(KeyIdentifiersAreOptional),
        refuse("ski::critical-ski", (43, "critical extension ce-subjectKeyIdentifier"),
            direct().edit(ISSUER, |d| extension::<Ski>(d).critical = true)),
        accept("ski::root-missing-ski", direct().without::<Ski>(ISSUER))
            .unlike_limbo(KeyIdentifiersAreOptional),
        accept("ski::intermediate-missing-ski", deep(1).without::<Ski>(INTERMEDIATE))
            .unlike_limbo(KeyIdentifiersAreOptional),
    ])
}

#[rustfmt::skip]
pub fn usages() -> Vec<Row> {
    let extended = |usages| direct().noncritical(LEAF, &ExtendedKeyUsage(usages));
    group("rfc5280", [
        refuse("eku::ee-wrong-eku", NO_SERVER_AUTH, extended(vec![ID_KP_CLIENT_AUTH])),
        refuse("eku::ee-eku-empty", NO_SERVER_AUTH, extended(vec![])),
        accept("eku::ee-without-eku", direct().without::<ExtendedKeyUsage>(LEAF)),
        accept("no-keyusage", direct().without::<KeyUsage>(LEAF)),
        refuse("leaf-ku-keycertsign", (43, "keyEncipherment alone"),
            direct().with(LEAF, &KeyUsage(KeyUsages::KeyEncipherment | KeyUsages::KeyCertSign))),
    ])
}

#[rustfmt::skip]
pub fn alt_names() -> Vec<Row> {
    let host = |name| direct().named(LEAF, &[dns(name)]).for_server(name);
    let bare_text = OctetString::new(*b"www.example.com").unwrap();
    group("rfc5280::san", [
        refuse("malformed", (42, "malformed certificate: extension ce-subjectAltName:"),
            direct().edit(LEAF, |d| extension::<SubjectAltName>(d).extn_value = bare_text)),
        refuse("noncritical-with-empty-subject", (42, "nor a critical subjectAltName"),
            direct().edit(LEAF, |d| d.subject = Default::default())),
        refuse("ip-in-dns", (42, "lists DNS:192.0.2.1"), host("192.0.2.1")),
        accept("underscore-dns", host("a_b.example.com")).unlike_limbo(HostsMayHaveUnderscores),
    ])
}

/// A `Draft` cannot hold 22 octets, so they go in after signing. The parser refuses them first.
fn long_serial_number() -> Case {
    let [leaf, root] = direct().sign();
    let mut parts = Vec::<Any>::from_der(&leaf).unwrap();
    let mut fields: Vec<Any> = parts[0].decode_as().unwrap();
    fields[1] = Any::new(Tag::Integer, [1; 22]).unwrap();
    parts[0] = Any::encode_from(&fields).unwrap();
    Case::new([root], [parts.to_der().unwrap()])
}

#[rustfmt::skip]
pub fn serial_numbers() -> Vec<Row> {
    let numbered = |octet: i8| {
        let number = SerialNumber::from_der(&octet.to_der().unwrap()).unwrap();
        direct().edit(LEAF, |d| d.serial_number = number)
    };
    group("rfc5280::serial", [
        refuse("too-long", (42, "malformed ASN.1 DER value for INTEGER"), long_serial_number()),
        refuse("zero", NOT_POSITIVE, numbered(0)),
        refuse("negative", NOT_POSITIVE, numbered(-128)),
    ])
}

#[rustfmt::skip]
pub fn policy_constraints() -> Vec<Row> {
    let policy = PolicyConstraints {
        require_explicit_policy: Some(3),
        inhibit_policy_mapping: None,
    };
    group("rfc5280::pc", [
        refuse("ica-noncritical-pc", (42, "has policy constraints"),
            deep(1).noncritical(INTERMEDIATE, &policy)),
    ])
}

fn issuer_location() -> AuthorityInfoAccessSyntax {
    let uri = Ia5String::new("http://example.com/ca.der").unwrap();
    AuthorityInfoAccessSyntax(vec![AccessDescription {
        access_method: ID_AD_CA_ISSUERS,
        access_location: GeneralName::UniformResourceIdentifier(uri),
    }])
}

fn other_outer_algorithm() -> Case {
    let mut case = Case::from(direct());
    alter(&mut case.chain[LEAF], |s| {
        s.algorithm.oid = rfc5912::ECDSA_WITH_SHA_384
    });
    case
}

#[rustfmt::skip]
pub fn others() -> Vec<Row> {
    let unknown = |draft: &mut Draft| draft.extensions.push(private_extension(true, 2));
    let repeat_names = |draft: &mut Draft| {
        let names = extension::<SubjectAltName>(draft).clone();
        draft.extensions.push(names);
    };
    let no_issuer = || direct().edit(LEAF, |d| d.issuer = Default::default());
    let unrelated = Chain::through([ca("unrelated", 9), ca("unrelated root", 10)])
        .edit(INTERMEDIATE, unknown)
        .edit(ROOT, unknown);
    let [_, unrelated_ca, unrelated_root] = unrelated.sign();
    let [leaf, intermediate, root] = deep(1).sign();
    group("rfc5280", [
        refuse("ee-empty-issuer", (48, "issued by \"\""), no_issuer()),
        refuse("ca-empty-subject", (42, "has an empty issuer"),
            no_issuer().edit(ISSUER, |d| d.subject = Default::default())),
        refuse("unknown-critical-extension-ee", UNKNOWN_EXTENSION, direct().edit(LEAF, unknown)),
        refuse("unknown-critical-extension-intermediate", UNKNOWN_EXTENSION,
            deep(1).edit(INTERMEDIATE, unknown)),
        refuse("unknown-critical-extension-root", UNKNOWN_EXTENSION,
            direct().edit(ISSUER, unknown)),
        accept("unknown-critical-extension-unrelated-root",
            Case::new([unrelated_root, root.clone()], [direct().certificate(LEAF)])),
        accept("unknown-critical-extension-unrelated-intermediate",
            Case::new([root], [leaf, unrelated_ca, intermediate])),
        accept("ee-aia", direct().noncritical(LEAF, &issuer_location())),
        refuse("ee-critical-aia-invalid", (43, "critical extension pe-authorityInfoAccess"),
            direct().with(LEAF, &issuer_location())),
        refuse("duplicate-extensions", (42, "ce-subjectAltName appears twice"),
            direct().edit(LEAF, repeat_names)),
        refuse("mismatching-signature-algorithm", (42, "different signature algorithms"),
            other_outer_algorithm()),
    ])
}
