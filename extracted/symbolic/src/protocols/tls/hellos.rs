//! The hellos of a run that has one key share, as the claims speak of them.

use super::hybrid::unbroken_key;
use crate::core::Term;

/// Follows the messages that a run sends and parses.
#[derive(Clone, Default)]
pub struct Hellos {
    /// ClientHello as it was sent or received, and the ephemeral key in it.
    client_hello: Option<(Term, Term)>,
}

impl Hellos {
    /// If the message is a hello: the hellos so far, oldest first, and the ephemeral key.
    pub fn after(&mut self, message: Term, content: Term) -> Option<(Vec<Term>, Term)> {
        match content.kind()? {
            "ClientHello" => {
                let share = content.field("key_shares")?.arguments().first()?;
                let key = unbroken_key(share.field("key")?);
                self.client_hello = Some((message, key));
                Some((vec![message], key))
            }
            "ServerHello" => {
                let (client_hello, key) = self.client_hello?;
                Some((vec![client_hello, message], key))
            }
            _ => None,
        }
    }
}
