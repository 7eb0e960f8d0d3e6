//! Name constraints (RFC 5280, section 4.2.1.10). A leaf is `www.example.com` unless it is renamed.

use std::net::Ipv6Addr;

use x509_cert::ext::pkix::NameConstraints;
use x509_cert::ext::pkix::name::OtherName;

use super::Difference::{FormOfNameIsNotCompared, SelfIssuedIsNotExempt};
use super::*;
use crate::verify::tests::constraints::{constraints, email};

const GROUP: &str = "rfc5280::nc";
pub const NOT_ALLOWED: Cause = (42, "name constraints do not allow");
const NOT_DNS: Cause = (42, "constraint that is not a DNS name");
const NO_MASK: Cause = (42, "not an address with a mask");
const ON_LEAF: Cause = (42, "has name constraints but is not a CA");

pub fn permit(base: GeneralName) -> NameConstraints {
    constraints(&[base], &[])
}

fn exclude(base: GeneralName) -> NameConstraints {
    constraints(&[], &[base])
}

fn domain() -> GeneralName {
    dns("example.com")
}

fn www() -> GeneralName {
    dns("www.example.com")
}

fn banned() -> GeneralName {
    dns("banned.example.com")
}

/// 192.0.2.0/24.
fn network() -> GeneralName {
    ip(&[192, 0, 2, 0, 255, 255, 255, 0])
}

/// A leaf directly under a root with these constraints.
fn under_root(constraints: NameConstraints) -> Chain {
    direct().with(ISSUER, &constraints)
}

/// A leaf under an intermediate with these constraints.
fn under_ca(constraints: NameConstraints) -> Chain {
    deep(1).with(ISSUER, &constraints)
}

impl Chain {
    /// The leaf has this DNS name or address alone, and the client asks for it.
    fn serving(self, host: &'static str) -> Case {
        let name = host::Host::parse(host).unwrap().to_general_name().unwrap();
        self.named(LEAF, &[name]).for_server(host)
    }

    /// The leaf is that of a client with these mailboxes.
    fn mailing(self, mailboxes: &[&str]) -> Case {
        let chain = self
            .named(LEAF, &Vec::from_iter(mailboxes.iter().copied().map(email)))
            .noncritical(LEAF, &ExtendedKeyUsage(vec![ID_KP_CLIENT_AUTH]));
        Case {
            purpose: Purpose::Client,
            ..chain.into()
        }
    }
}

#[rustfmt::skip]
pub fn hosts() -> Vec<Row> {
    let loopback = || ip(&[Ipv6Addr::LOCALHOST.octets(), [0xff; 16]].concat());
    group(GROUP, [
        accept("permitted-dns-match", under_root(permit(domain())).serving("example.com")),
        accept("permitted-dns-match-more", under_root(permit(domain())).serving("a.b.example.com")),
        refuse("permitted-dns-mismatch", NOT_ALLOWED,
            under_root(permit(domain())).serving("badexample.com")),
        refuse("excluded-dns-match", NOT_ALLOWED, under_ca(exclude(www()))),
        refuse("excluded-dns-match-second", NOT_ALLOWED,
            under_root(exclude(banned())).named(LEAF, &[www(), banned()])),
        refuse("excluded-match-permitted-and-excluded", NOT_ALLOWED,
            under_root(constraints(&[www()], &[www()]))),
        refuse("nc-forbids-dnsname-wildcard-san", NOT_ALLOWED,
            under_ca(constraints(&[domain()], &[www()])).named(LEAF, &[dns("*.example.com")])),
        accept("permitted-ipv4-match", under_root(permit(network())).serving("192.0.2.1")),
        accept("permitted-ipv6-match", under_root(permit(loopback())).serving("::1")),
        refuse("permitted-ip-mismatch", NOT_ALLOWED,
            under_root(permit(network())).serving("192.0.3.1")),
        refuse("excluded-ipv4-match", NOT_ALLOWED,
            under_root(exclude(network())).serving("192.0.2.1")),
        refuse("excluded-ipv6-match", NOT_ALLOWED, under_root(exclude(loopback())).serving("::1")),
        accept("permitted-different-constraint-type", under_root(permit(network()))),
        accept("excluded-different-constraint-type", under_root(exclude(network()))),
    ])
}

/// Directory names, mailboxes and other names. None is compared, so a match is refused too.
#[rustfmt::skip]
pub fn other_forms() -> Vec<Row> {
    let dn = |name: &str| GeneralName::DirectoryName(name.parse().unwrap());
    let directory = |constraints, subject: &str, alt_name| {
        under_root(constraints)
            .edit(LEAF, |d| d.subject = subject.parse().unwrap())
            .named(LEAF, &[dn(alt_name)])
    };
    let mail = |base, mailbox| under_ca(permit(email(base))).mailing(&[mailbox]);
    let other = || GeneralName::OtherName(OtherName {
        type_id: Oid::new_unwrap("1.3.6.1.4.1.32473.2"),
        value: Any::null(),
    });
    let no_other = || under_ca(constraints(&[domain()], &[other()]));
    group(GROUP, [
        refuse("permitted-dn-match", NOT_ALLOWED, directory(permit(dn("CN=a")), "CN=a", "CN=a"))
            .unlike_limbo(FormOfNameIsNotCompared),
        refuse("permitted-dn-mismatch", NOT_ALLOWED, directory(permit(dn("CN=a")), "CN=b", "CN=b")),
        refuse("permitted-dn-match-subject-san-mismatch", NOT_ALLOWED,
            directory(permit(dn("CN=a")), "CN=b", "CN=a")),
        refuse("excluded-dn-match", NOT_ALLOWED, directory(exclude(dn("CN=a")), "CN=a", "CN=a")),
        refuse("excluded-dn-match-sub-mismatch", NOT_ALLOWED,
            directory(exclude(dn("CN=a")), "CN=a", "CN=b")),
        refuse("nc-permits-email-exact", NOT_ALLOWED, mail("a@m.test", "a@m.test"))
            .unlike_limbo(FormOfNameIsNotCompared),
        refuse("nc-permits-email-domain", NOT_ALLOWED, mail("m.test", "a@m.test"))
            .unlike_limbo(FormOfNameIsNotCompared),
        refuse("nc-permits-email-literal-asterisk-exact-match", NOT_ALLOWED,
            mail("*@m.test", "*@m.test")).unlike_limbo(FormOfNameIsNotCompared),
        refuse("nc-permits-email-literal-double-asterisk", NOT_ALLOWED,
            mail("**@m.test", "**@m.test")).unlike_limbo(FormOfNameIsNotCompared),
        refuse("nc-permits-email-literal-mid-asterisk", NOT_ALLOWED,
            mail("a*@m.test", "a*@m.test")).unlike_limbo(FormOfNameIsNotCompared),
        refuse("nc-permits-email-literal-asterisk-rejects-user", NOT_ALLOWED,
            mail("*@m.test", "a@m.test")),
        refuse("nc-permits-email-literal-asterisk-rejects-subdomain", NOT_ALLOWED,
            mail("*@m.test", "*@sub.m.test")),
        refuse("nc-permits-email-literal-double-asterisk-rejects-single", NOT_ALLOWED,
            mail("**@m.test", "*@m.test")),
        refuse("nc-forbids-othername", NOT_ALLOWED, no_other().named(LEAF, &[www(), other()])),
        accept("nc-forbids-othername-noop", no_other()),
    ])
}

/// A constraint, or a name under one, that is ill-formed or out of place.
#[rustfmt::skip]
pub fn malformed() -> Vec<Row> {
    let address = || ip(&[192, 0, 2, 1]);
    group(GROUP, [
        refuse("permitted-dns-match-noncritical", (42, "name constraints that are not marked"),
            direct().noncritical(ISSUER, &permit(www()))),
        refuse("not-allowed-in-ee-critical", ON_LEAF, direct().with(LEAF, &permit(www()))),
        refuse("not-allowed-in-ee-noncritical", ON_LEAF,
            direct().noncritical(LEAF, &permit(www()))),
        refuse("invalid-dnsname-wildcard", NOT_DNS, under_root(permit(dns("*.example.com")))),
        refuse("invalid-dnsname-leading-period", NOT_DNS, under_root(permit(dns(".example.com")))),
        refuse("invalid-ipv4-address", NO_MASK, under_root(permit(address())).serving("192.0.2.1")),
        refuse("invalid-ipv6-address", NO_MASK,
            under_root(permit(ip(&Ipv6Addr::LOCALHOST.octets()))).serving("::1")),
        refuse("invalid-email-address", (42, "not a mailbox or a domain"),
            under_root(permit(email("a@b@m.test"))).mailing(&["a@m.test"])),
        refuse("nc-permits-invalid-dns-san", (42, "a DNS name is malformed"),
            under_ca(permit(domain())).named(LEAF, &[dns(".example.com"), www()])),
        refuse("nc-permits-invalid-ip-san", (42, "a name or another field is malformed"),
            under_ca(permit(network())).named(LEAF, &[network(), address()])
                .for_server("192.0.2.1")),
        refuse("nc-permits-invalid-email-san", NOT_ALLOWED,
            under_ca(permit(email("m.test"))).mailing(&["a@m.test", "b@m.test", "a@b@m.test"])),
    ])
}

/// The leaf's issuer has two certificates. The first has a banned name and leads to no anchor.
fn banned_name_off_the_path() -> Case {
    let [leaf, lower, upper, root] = deep(2).with(2, &constraints(&[www()], &[banned()])).sign();
    let stray = Chain::through([ca("ca 1", 1), ca("root", 9)]).named(ISSUER, &[banned()]);
    Case::new([root], [leaf, upper, stray.certificate(ISSUER), lower])
}

/// The first path breaks a constraint. The second, to a namesake of the root, meets none.
fn banned_name_on_one_of_two_paths() -> Case {
    let [leaf, lower, upper, root] = deep(2)
        .with(2, &exclude(banned()))
        .named(1, &[banned()])
        .sign();
    let [_, free, second_root] = Chain::through([ca("ca 1", 1), ca("root", 9)]).sign();
    Case::new([root, second_root], [leaf, upper, lower, free])
}

#[rustfmt::skip]
pub fn along_paths() -> Vec<Row> {
    let banned_ca = |constrained| {
        deep(2).with(constrained, &constraints(&[www()], &[banned()])).named(1, &[banned()])
    };
    let wide = constraints(&[www(), dns("other.test")], &[]);
    let narrow = permit(dns("other.test"));
    group(GROUP, [
        refuse("intermediate-with-san-rejected-by-intermediate-nc", NOT_ALLOWED, banned_ca(2)),
        refuse("intermediate-with-san-rejected-by-root-nc", NOT_ALLOWED, banned_ca(3)),
        refuse("restrictive-permits-in-intermediates-narrows", NOT_ALLOWED,
            deep(2).with(2, &wide).with(1, &narrow)),
        refuse("restrictive-permits-in-intermediates-widens", NOT_ALLOWED,
            deep(2).with(2, &narrow).with(1, &wide)),
        accept("nc-forbids-alternate-chain-ica", banned_name_off_the_path()),
        accept("nc-forbids-same-chain-ica", banned_name_on_one_of_two_paths()),
        refuse("permitted-self-issued", paths::SELF_ISSUED,
            Chain::through([ca("root", 1), root()]).with(ROOT, &permit(domain()))
                .named(INTERMEDIATE, &[dns("other.test")]))
            .unlike_limbo(SelfIssuedIsNotExempt),
        refuse("excluded-self-issued-leaf", NOT_ALLOWED,
            Chain::through([ca("leaf", 1), root()]).with(ROOT, &permit(domain()))
                .serving("other.test")),
    ])
}
