//! What the CA keeps between its challenge and the answer.

use der::asn1::{GeneralizedTime, OctetStringRef};
use der::{Decode, Encode, Sequence};
use kemtls::pki::{Names, Statement, Terms, Usage};
use zeroize::Zeroizing;

use crate::Error;
use crate::authority::Way;
use crate::message::{VERSION, check_header};

/// An enrolment that awaits its answer.
///
/// It is a secret: whoever reads it can answer, or has the certificate. Whoever can write it can
/// have any key certified. The caller must see that it serves once.
pub struct Pending {
    pub(crate) way: Way,
    pub(crate) expires: GeneralizedTime,
    /// The CA's certificate.
    pub(crate) ca: Vec<u8>,
    pub(crate) key: Vec<u8>,
    pub(crate) statement: Statement,
    pub(crate) terms: Terms,
    /// The right answer, or the certificate.
    pub(crate) secret: Zeroizing<Vec<u8>>,
}

#[derive(Sequence)]
struct Encoded<'a> {
    version: u32,
    encrypted: bool,
    expires: GeneralizedTime,
    ca: &'a OctetStringRef,
    key: &'a OctetStringRef,
    statement: &'a OctetStringRef,
    server: bool,
    client: bool,
    days: Option<u32>,
    secret: &'a OctetStringRef,
}

impl Pending {
    /// Its label in PEM.
    pub const LABEL: &str = "KEMTLS PENDING ENROLMENT";

    /// The names that the operator confirmed.
    pub fn names(&self) -> &Names {
        self.statement.names()
    }

    /// What the operator granted.
    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    /// When the time to answer ends, in the form of RFC 3339.
    pub fn expiry(&self) -> String {
        self.expires.to_date_time().to_string()
    }

    /// The state in DER.
    pub fn to_der(&self) -> Result<Zeroizing<Vec<u8>>, Error> {
        let statement = self.statement.to_der()?;
        let encoded = Encoded {
            version: VERSION,
            encrypted: self.way == Way::EncryptedCertificate,
            expires: self.expires,
            ca: OctetStringRef::new(&self.ca)?,
            key: OctetStringRef::new(&self.key)?,
            statement: OctetStringRef::new(&statement)?,
            server: self.terms.usages.contains(&Usage::Server),
            client: self.terms.usages.contains(&Usage::Client),
            days: self.terms.days,
            secret: OctetStringRef::new(&self.secret)?,
        };
        Ok(encoded.to_der()?.into())
    }

    /// Reads a state. Its size is checked first.
    pub fn from_der(der: &[u8]) -> Result<Self, Error> {
        check_header(der)?;
        let read = Encoded::from_der(der)?;
        let usages = [
            read.server.then_some(Usage::Server),
            read.client.then_some(Usage::Client),
        ];
        Ok(Self {
            way: if read.encrypted {
                Way::EncryptedCertificate
            } else {
                Way::Challenge
            },
            expires: read.expires,
            ca: read.ca.as_bytes().to_vec(),
            key: read.key.as_bytes().to_vec(),
            statement: Statement::from_der(read.statement.as_bytes())?,
            terms: Terms {
                usages: usages.into_iter().flatten().collect(),
                days: read.days,
            },
            secret: read.secret.as_bytes().to_vec().into(),
        })
    }
}
