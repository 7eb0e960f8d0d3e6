//! The messages. The fields stand in the order in which they are sent.

use message_fields::Fields;

use super::Primitives;

/// A request for a new key, which needs no answer from its holder.
#[derive(Fields)]
pub struct ProvedRequest<P: Primitives> {
    /// The public key, with its algorithm.
    #[symbol = "pk"]
    pub key: P::Value,
    /// All else that is asked for: the subject, the names and any other attribute.
    pub attributes: P::Value,
    /// The proof that was made with the key, over the attributes.
    #[symbol = "pop"]
    pub proof: P::Value,
}

/// A request with no proof. Anyone can make one, for any key.
#[derive(Fields)]
pub struct Request<P: Primitives> {
    /// The public key, with its algorithm.
    #[symbol = "pk"]
    pub key: P::Value,
    /// All else that is asked for: the subject, the names and any other attribute.
    pub attributes: P::Value,
}

/// The CA's challenge.
#[derive(Fields)]
pub struct Challenge<P: Primitives> {
    /// A secret, encapsulated to the key of the request.
    #[symbol = "ct"]
    pub ciphertext: P::Value,
    /// It shows that the sender knows the response already, and for which request.
    pub witness: P::Value,
}

/// The holder's answer to a challenge.
#[derive(Fields)]
pub struct Response<P: Primitives> {
    /// It is derived from the secret, the CA, the request and the ciphertext.
    pub answer: P::Value,
}

/// A certificate that only the holder of its key can read.
#[derive(Fields)]
pub struct SealedCertificate<P: Primitives> {
    /// A secret, encapsulated to the key of the request.
    #[symbol = "ct"]
    pub ciphertext: P::Value,
    /// The certificate, sealed.
    pub sealed: P::Value,
}

/// The holder's word that it has read the certificate, and accepts it.
#[derive(Fields)]
pub struct Confirmation<P: Primitives> {
    /// The hash of the certificate, signature included.
    pub receipt: P::Value,
}
