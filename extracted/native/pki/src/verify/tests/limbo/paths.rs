//! Who may issue, how long a path may be, and the search for one (RFC 5280, section 6.1).

use super::Difference::{ChainLengthIsLimited, KemKeyCannotSign, SelfIssuedIsNotExempt};
use super::name_constraints::{NOT_ALLOWED, permit};
use super::*;

pub const SELF_ISSUED: Cause = (42, "self-issued CAs are not exempt");
const LEAF_IS_CA: Cause = (42, "claims to be a CA");
const UNTRUSTED: Cause = (48, "which is not a trusted CA");
const NO_INTERMEDIATE: Cause = (48, "issued by \"CN=ca 1\"");

impl Chain {
    /// Gives the leaf the extensions of a CA.
    fn leaf_as_ca(self, limit: Option<u8>) -> Self {
        self.with(LEAF, &basic(true, limit))
            .with(LEAF, &KeyUsage(KeyUsages::KeyCertSign.into()))
            .without::<ExtendedKeyUsage>(LEAF)
    }

    /// Sets path length constraints, from the leaf's issuer upwards.
    fn limited(self, limits: &[u8]) -> Self {
        (ISSUER..)
            .zip(limits)
            .fold(self, |chain, (position, &limit)| {
                chain.with(position, &basic(true, Some(limit)))
            })
    }

    /// The peer sends its leaf alone.
    fn leaf_only(self) -> Case {
        let mut case = Case::from(self);
        case.chain.truncate(1);
        case
    }
}

#[rustfmt::skip]
pub fn issuers() -> Vec<Row> {
    let no_cert_sign = KeyUsage(KeyUsages::CRLSign.into());
    let other = ca("other", 9);
    let [leaf, intermediate, root] = deep(1).sign();
    group("rfc5280", [
        refuse("chain-untrusted-root", UNTRUSTED,
            Case::new([certify(&other, &other)], deep(1).sign::<3>())),
        accept("root-and-intermediate-swapped", Case::new([intermediate], [leaf, root])),
        refuse("intermediate-ca-without-ca-bit", (42, "\"CN=ca 1\" is not a CA"),
            deep(1).with(INTERMEDIATE, &basic(false, None))),
        // These two withhold the faulty intermediate, as x509-limbo does. It is sent in
        // `key_usage_is_checked_where_present` and `issuers_must_be_cas`.
        refuse("ica-ku-keycertsign", NO_INTERMEDIATE,
            deep(1).limited(&[0]).with(INTERMEDIATE, &no_cert_sign).leaf_only()),
        refuse("intermediate-ca-missing-basic-constraints", NO_INTERMEDIATE,
            deep(1).without::<BasicConstraints>(INTERMEDIATE).leaf_only()),
        refuse("root-missing-basic-constraints", (48, "no CA certificate"),
            direct().without::<BasicConstraints>(ISSUER)),
        refuse("root-non-critical-basic-constraints", (42, "basic constraints are not marked"),
            direct().noncritical(ISSUER, &basic(true, None))),
        refuse("root-inconsistent-ca-extensions", (43, "lacks keyCertSign"),
            direct().with(ISSUER, &no_cert_sign)),
        accept("no-basicconstraints", direct().without::<BasicConstraints>(LEAF)),
        refuse("ca-as-leaf", LEAF_IS_CA, direct().leaf_as_ca(None)).unlike_limbo(KemKeyCannotSign),
        refuse("ca-as-leaf-wrong-san", LEAF_IS_CA,
            direct().leaf_as_ca(None).for_server("other.test")),
    ])
}

#[rustfmt::skip]
pub fn lengths() -> Vec<Row> {
    let too_long = (42, "constraint of \"CN=ca 2\" allows at most 0");
    let rekeyed = Chain::through([ca("lower", 1), ca("upper", 2), ca("upper", 3), root()]);
    group("pathlen", [
        accept("ee-with-intermediate-pathlen-0", deep(1).limited(&[0])),
        accept("ee-with-intermediate-pathlen-1", deep(1).limited(&[1])),
        accept("ee-with-intermediate-pathlen-2", deep(1).limited(&[2])),
        accept("intermediate-pathlen-may-increase", deep(2).limited(&[2, 1])),
        refuse("intermediate-violates-pathlen-0", too_long, deep(2).limited(&[0, 0])),
        refuse("intermediate-pathlen-too-long", too_long, deep(3).limited(&[0, 0, 1])),
        refuse("validation-ignores-pathlen-in-leaf", LEAF_IS_CA,
            deep(1).limited(&[0]).leaf_as_ca(Some(0))).unlike_limbo(KemKeyCannotSign),
        refuse("self-issued-certs-pathlen", SELF_ISSUED, rekeyed.limited(&[0, 1, 1]))
            .unlike_limbo(SelfIssuedIsNotExempt),
    ])
}

/// Two CAs certify each other, and no anchor certifies either.
fn cycle(a: Authority, b: Authority) -> Case {
    let leaf = a.sign(draft_leaf(&a)).unwrap();
    Case::new(
        [certify(&root(), &root())],
        [leaf, certify(&b, &a), certify(&a, &b)],
    )
}

/// The leaf's issuer is an anchor. The peer also sends an expired certificate for it from another.
fn expired_cross_certificate() -> Case {
    let [leaf, expired, second_root] = Chain::through([root(), ca("second root", 9)])
        .edit(INTERMEDIATE, |d| d.validity = validity(START, START))
        .sign();
    Case::new([direct().certificate(ISSUER), second_root], [leaf, expired])
}

#[rustfmt::skip]
pub fn pathological() -> Vec<Row> {
    group("pathological", [
        accept("multiple-chains-expired-intermediate", expired_cross_certificate()),
        refuse("intermediate-cycle-distinct-cas", UNTRUSTED, cycle(ca("a", 1), ca("b", 2))),
        refuse("intermediate-cycle-same-logical-ca", UNTRUSTED, cycle(ca("a", 1), ca("a", 2))),
    ])
}

/// Three roots each certify the other two and an intermediate. Only the first is trusted.
fn cross_signed_roots() -> Case {
    let mut case = Case::from(deep(1));
    let [a, b, c] = [root(), ca("root b", 11), ca("root c", 12)];
    for (one, other) in [(&a, &b), (&a, &c), (&b, &c)] {
        case.chain
            .extend([certify(one, other), certify(other, one)]);
    }
    case.chain
        .extend([certify(&b, &ca("ca b", 2)), certify(&c, &ca("ca c", 3))]);
    case
}

#[rustfmt::skip]
pub fn cves() -> Vec<Row> {
    group("cve", [
        refuse("cve-2024-0567", (42, "has 10 certificates"), cross_signed_roots())
            .unlike_limbo(ChainLengthIsLimited),
        refuse("cve-2025-61727-nc-permits-variant", NOT_ALLOWED,
            deep(1).with(ISSUER, &permit(dns("www.example.com")))
                .named(LEAF, &[dns("*.example.com")])),
    ])
}

#[test]
fn roots_that_certify_each_other_are_accepted_within_the_limit() {
    let mut case = cross_signed_roots();
    case.chain.truncate(MAX_CHAIN_LEN);
    assert_accepted(case.verify());
}
