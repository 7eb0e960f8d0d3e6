//! The finite set of shapes that an unknown message can turn out to have.

use kemtls_spec::algorithms::{Group, Kem, Suite};

use crate::{Choice, Offer, PdkShape, Shape};

/// The algorithms that an unknown message or chain may name. A trace covers these and no others.
///
/// Every shape is tried at every receive, so a server's paths grow with the square of the number
/// of ClientHello shapes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inputs {
    /// The lists of suites in a ClientHello.
    pub suite_offers: Vec<Vec<Suite>>,
    /// The lists of key shares in a ClientHello.
    pub group_offers: Vec<Vec<Group>>,
    /// The lists of KEMs for the server's certificate in a ClientHello.
    pub authentication_offers: Vec<Vec<Kem>>,
    /// The suites in a ServerHello.
    pub suite_choices: Vec<Suite>,
    /// The ephemeral KEMs in a ServerHello.
    pub group_choices: Vec<Group>,
    /// The lists of KEMs in a CertificateRequest.
    pub requests: Vec<Vec<Kem>>,
    /// The KEMs of the key in a valid chain.
    pub certified: Vec<Kem>,
}

impl Inputs {
    /// Any choice among these algorithms, and any offer of one or more in the order given, with
    /// KEMs under IANA's numbers. A CertificateRequest may also name no KEM that is known.
    pub fn over(suites: &[Suite], kems: &[Kem]) -> Self {
        let groups = Vec::from_iter(kems.iter().map(|&kem| Group { kem, legacy: false }));
        let mut requests = offers(kems);
        requests.push(Vec::new());
        Self {
            suite_offers: offers(suites),
            group_offers: offers(&groups),
            authentication_offers: offers(kems),
            suite_choices: suites.to_vec(),
            group_choices: groups,
            requests,
            certified: kems.to_vec(),
        }
    }

    /// Every shape of every message, with and without each optional part.
    pub fn shapes(&self) -> Vec<Shape> {
        let mut shapes = Vec::new();
        for suites in &self.suite_offers {
            for groups in &self.group_offers {
                for authentication in &self.authentication_offers {
                    shapes.extend(client_hellos(suites, groups, authentication));
                }
            }
        }
        for &suite in &self.suite_choices {
            for &group in &self.group_choices {
                shapes.extend(
                    [false, true].map(|pdk| Shape::ServerHello(Choice { suite, group, pdk })),
                );
            }
        }
        shapes.push(Shape::EncryptedExtensions);
        shapes.extend(self.requests.iter().cloned().map(Shape::CertificateRequest));
        shapes.extend([
            Shape::Certificate,
            Shape::EmptyCertificate,
            Shape::ClientKemCiphertext,
            Shape::ServerKemCiphertext,
            Shape::Finished,
        ]);
        shapes
    }
}

/// The ClientHellos with these lists. Stage 1 uses the first suite on the wire, which is either
/// the first of the list or one that parsing has dropped as unknown.
fn client_hellos(suites: &[Suite], groups: &[Group], authentication: &[Kem]) -> Vec<Shape> {
    let mut pdk_offers = vec![None];
    for suite in suites.first().copied().map(Some).into_iter().chain([None]) {
        pdk_offers.extend([false, true].map(|early_certificate| {
            Some(PdkShape {
                suite,
                early_certificate,
            })
        }));
    }
    let hello = |pdk, server_name| {
        Shape::ClientHello(Offer {
            server_name,
            suites: suites.to_vec(),
            groups: groups.to_vec(),
            authentication: authentication.to_vec(),
            pdk,
        })
    };
    pdk_offers
        .into_iter()
        .flat_map(|pdk| [hello(pdk, false), hello(pdk, true)])
        .collect()
}

/// The sublists that are not empty.
fn offers<T: Copy>(items: &[T]) -> Vec<Vec<T>> {
    let mut lists: Vec<Vec<T>> = Vec::new();
    for &item in items {
        let longer = Vec::from_iter(lists.iter().map(|list| [list, &[item][..]].concat()));
        lists.push(vec![item]);
        lists.extend(longer);
    }
    lists
}
