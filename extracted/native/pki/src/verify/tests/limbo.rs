//! The cases of x509-limbo (<https://github.com/C2SP/x509-limbo>), built anew with ML-KEM leaves.
//!
//! A row has the name of a case, a chain of the same kind, and our verdict. That verdict is
//! x509-limbo's too, unless the row says `unlike_limbo`.

use super::*;

mod dates;
mod fields;
mod name_constraints;
mod paths;

/// The position of the leaf's issuer, which is the root in a [`direct`] chain.
const ISSUER: usize = 1;

/// An alert, and words of the message.
type Cause = (u8, &'static str);

/// Why we differ on purpose. `docs/guide/certificates.md` gives the reasons in full.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Difference {
    KeyIdentifiersAreOptional,
    HostsMayHaveUnderscores,
    FormOfNameIsNotCompared,
    SelfIssuedIsNotExempt,
    KemKeyCannotSign,
    ChainLengthIsLimited,
}

/// The arguments of one verification.
struct Case {
    anchors: Vec<Vec<u8>>,
    chain: Vec<Vec<u8>>,
    purpose: Purpose<'static>,
    now: SystemTime,
}

impl Case {
    fn new(anchors: impl Into<Vec<Vec<u8>>>, chain: impl Into<Vec<Vec<u8>>>) -> Self {
        Self {
            anchors: anchors.into(),
            chain: chain.into(),
            purpose: SERVER,
            now: at(NOW),
        }
    }

    fn verify(&self) -> Result<LeafKey, ChainError> {
        verify_both_ways(&self.anchors, &self.chain, self.purpose, self.now)
    }
}

/// The root is trusted, and the rest is sent.
impl From<Chain> for Case {
    fn from(chain: Chain) -> Self {
        let root = chain.issuers.len();
        let sent = Vec::from_iter((LEAF..root).map(|position| chain.certificate(position)));
        Self::new([chain.certificate(root)], sent)
    }
}

impl Chain {
    fn noncritical(self, position: usize, extension: &(impl AssociatedOid + Encode)) -> Self {
        self.edit(position, |d| d.set(false, extension).unwrap())
    }

    fn named(self, position: usize, names: &[GeneralName]) -> Self {
        self.noncritical(position, &SubjectAltName(names.to_vec()))
    }

    fn for_server(self, name: &'static str) -> Case {
        Case {
            purpose: Purpose::Server { name },
            ..self.into()
        }
    }
}

/// One name and seed always give the same CA, so that chains can share it.
fn ca(name: &str, seed: u8) -> Authority {
    authority(&format!("CN={name}"), SignatureAlgorithm::EcdsaP256, seed)
}

fn root() -> Authority {
    ca("root", 99)
}

/// A chain with `intermediates` CAs between the leaf and the root, each named for its position.
fn deep(intermediates: u8) -> Chain {
    let cas = (1..=intermediates).map(|position| ca(&format!("ca {position}"), position));
    Chain::through(cas.chain([root()]))
}

/// A leaf that the root signs.
fn direct() -> Chain {
    deep(0)
}

struct Row {
    name: String,
    case: Case,
    refusal: Option<Cause>,
    difference: Option<Difference>,
}

fn accept(name: &str, case: impl Into<Case>) -> Row {
    Row {
        name: name.to_owned(),
        case: case.into(),
        refusal: None,
        difference: None,
    }
}

fn refuse(name: &str, cause: Cause, case: impl Into<Case>) -> Row {
    Row {
        refusal: Some(cause),
        ..accept(name, case)
    }
}

impl Row {
    fn unlike_limbo(self, why: Difference) -> Self {
        Self {
            difference: Some(why),
            ..self
        }
    }

    /// What happened, if the row expects something else.
    fn surprise(&self) -> Option<String> {
        match (self.case.verify(), self.refusal) {
            (Ok(key), None) if key.encapsulation_key == leaf_pair().encapsulation_key => None,
            (Err(e), Some((alert, words)))
                if e.alert() == alert && e.to_string().contains(words) =>
            {
                None
            }
            (Ok(_), _) => Some(format!("{}: accepted", self.name)),
            (Err(e), _) => Some(format!("{}: alert {}, {e}", self.name, e.alert())),
        }
    }
}

fn group(prefix: &str, rows: impl IntoIterator<Item = Row>) -> Vec<Row> {
    let in_group = |row: Row| Row {
        name: format!("{prefix}::{}", row.name),
        ..row
    };
    rows.into_iter().map(in_group).collect()
}

fn rows() -> Vec<Row> {
    let tables = [
        dates::rows(),
        fields::key_identifiers(),
        fields::usages(),
        fields::alt_names(),
        fields::serial_numbers(),
        fields::policy_constraints(),
        fields::others(),
        name_constraints::hosts(),
        name_constraints::other_forms(),
        name_constraints::malformed(),
        name_constraints::along_paths(),
        paths::issuers(),
        paths::lengths(),
        paths::pathological(),
        paths::cves(),
    ];
    tables.into_iter().flatten().collect()
}

#[test]
fn every_case_has_the_outcome_in_its_row() {
    let surprises = Vec::from_iter(rows().iter().filter_map(Row::surprise));
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}

#[test]
fn counts_are_those_of_the_documentation() {
    use Difference::*;
    let rows = rows();
    let names = std::collections::BTreeSet::from_iter(rows.iter().map(|row| &row.name));
    assert_eq!((rows.len(), names.len()), (115, 115));
    for (group, count) in [
        ("rfc5280::", 102),
        ("pathlen::", 8),
        ("pathological::", 3),
        ("cve::", 2),
    ] {
        let found = names.iter().filter(|name| name.starts_with(group));
        assert_eq!(found.count(), count, "{group}");
    }
    for (why, count) in [
        (KeyIdentifiersAreOptional, 5),
        (HostsMayHaveUnderscores, 1),
        (FormOfNameIsNotCompared, 6),
        (SelfIssuedIsNotExempt, 2),
        (KemKeyCannotSign, 2),
        (ChainLengthIsLimited, 1),
    ] {
        let found = rows.iter().filter(|row| row.difference == Some(why));
        assert_eq!(found.count(), count, "{why:?}");
    }
}
