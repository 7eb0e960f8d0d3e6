//! The specification's messages, labels and algorithms, as ProVerif symbols.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use kemtls_spec::algorithms::{Group, Kem, Suite};
use kemtls_spec::handshake::{ClientHello, KeyName, KeyShare, Message, PdkOffer, ServerHello};

use super::syntax::Expr;
use crate::{Term, Terms};

/// The symbols that the roles have used so far.
#[derive(Default)]
pub struct Vocabulary {
    /// The names of each constructor's fields.
    constructors: RefCell<BTreeMap<String, Vec<&'static str>>>,
    labels: RefCell<BTreeSet<&'static str>>,
    keys: RefCell<BTreeSet<String>>,
}

/// An algorithm or another value of an enum, under its name in the specification.
pub fn named(value: impl Debug) -> Expr {
    Expr::constant(format!("{value:?}"))
}

/// A short list, as `none`, `one(a)`, `two(a, b)` and so on.
pub fn list(items: impl IntoIterator<Item = Expr>) -> Expr {
    let items = Vec::from_iter(items);
    let length = ["none", "one", "two", "three", "four"].get(items.len());
    Expr::apply(length.unwrap_or(&"too_many"), items)
}

/// A label's identifier. Different texts get different ones.
fn identifier(label: &str) -> String {
    let letters = label.bytes().map(|byte| match byte {
        b' ' => "_".to_owned(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("'{byte:02x}"),
    });
    format!("label_{}", String::from_iter(letters))
}

impl Vocabulary {
    pub fn label(&self, text: &'static str) -> Expr {
        self.labels.borrow_mut().insert(text);
        Expr::constant(identifier(text))
    }

    pub fn key_name(&self, name: KeyName) -> Expr {
        self.keys.borrow_mut().insert(format!("{name:?}"));
        named(name)
    }

    pub fn constructor(
        &self,
        name: &str,
        fields: impl IntoIterator<Item = (&'static str, Expr)>,
    ) -> Expr {
        let (names, values): (_, Vec<_>) = fields.into_iter().unzip();
        self.constructors
            .borrow_mut()
            .insert(name.to_owned(), names);
        Expr::apply(name, values)
    }

    fn group(&self, Group { kem, legacy }: Group) -> Expr {
        if legacy {
            self.constructor("Legacy", [("kem", named(kem))])
        } else {
            named(kem)
        }
    }

    /// A message, with `value` applied to each of its opaque fields. The hellos are taken apart
    /// without `..`, so a field that is added to one cannot be missed.
    pub fn message(&self, message: Message<Terms>, mut value: impl FnMut(Term) -> Expr) -> Expr {
        let name = &format!("{:?}", message.kind());
        match message {
            Message::ClientHello(ClientHello {
                nonce,
                session_id,
                server_name,
                suites,
                key_shares,
                authentication,
                pdk,
            }) => {
                let share = |KeyShare { group, key }| {
                    self.constructor(
                        "KeyShare",
                        [("group", self.group(group)), ("key", value(key))],
                    )
                };
                let key_shares = list(key_shares.into_iter().map(share));
                let pdk = pdk.map(|offer| self.pdk_offer(offer, &mut value));
                let fields = [
                    ("nonce", value(nonce)),
                    ("session_id", value(session_id)),
                    ("server_name", optional(server_name.map(value))),
                    ("suites", list(suites.into_iter().map(named))),
                    ("key_shares", key_shares),
                    (
                        "authentication",
                        list(authentication.into_iter().map(named)),
                    ),
                    ("pdk", optional(pdk)),
                ];
                self.constructor(name, fields)
            }
            Message::ServerHello(ServerHello {
                nonce,
                session_id,
                suite,
                group,
                ciphertext,
                pdk,
            }) => {
                let fields = [
                    ("nonce", value(nonce)),
                    ("session_id", value(session_id)),
                    ("suite", named(suite)),
                    ("group", self.group(group)),
                    ("ciphertext", value(ciphertext)),
                    ("pdk", list(pdk.map(value))),
                ];
                self.constructor(name, fields)
            }
            Message::EncryptedExtensions => self.constructor(name, []),
            Message::CertificateRequest(kems) => {
                self.constructor(name, [("kems", list(kems.into_iter().map(named)))])
            }
            Message::Certificate(chain) => {
                self.constructor(name, [("chain", list(chain.map(value)))])
            }
            Message::ClientKemCiphertext(ct) | Message::ServerKemCiphertext(ct) => {
                self.constructor(name, [("ciphertext", value(ct))])
            }
            Message::Finished(tag) => self.constructor(name, [("tag", value(tag))]),
        }
    }

    fn pdk_offer(&self, offer: PdkOffer<Terms>, mut value: impl FnMut(Term) -> Expr) -> Expr {
        let PdkOffer {
            certificate_hash,
            ciphertext,
            suite,
            early_certificate,
        } = offer;
        let fields = [
            ("certificate_hash", value(certificate_hash)),
            ("ciphertext", value(ciphertext)),
            ("suite", optional(suite.map(named))),
            ("early_certificate", flag(early_certificate)),
        ];
        self.constructor("PdkOffer", fields)
    }

    /// The declarations of all symbols.
    pub fn declarations(&self) -> String {
        let mut text = String::from("\n(* Suites and KEMs. *)\n");
        text += &constants(Suite::ALL.map(|suite| format!("{suite:?}")).into());
        text += &constants(Kem::ALL.map(|kem| format!("{kem:?}")).into());
        text += "\n(* The names of the stage keys. *)\n";
        text += &constants(self.keys.borrow().iter().cloned().collect());
        text += "\n(* The labels of HKDF-Expand-Label, one for each text. *)\n";
        text + &self.labels_and_messages()
    }

    /// The declarations that every protocol has. The caller says what the labels are for.
    pub fn labels_and_messages(&self) -> String {
        let mut text = String::new();
        for label in self.labels.borrow().iter() {
            text += &constants(vec![identifier(label)]);
        }
        text += "\n(* Messages and their parts. Anyone can build one, and take it apart. *)\n";
        for (name, fields) in self.constructors.borrow().iter() {
            text += &if fields.is_empty() {
                format!("\n{}", constants(vec![name.clone()]))
            } else {
                let sorts = vec!["bitstring"; fields.len()].join(", ");
                let fields = fields.join(", ");
                format!("\n(* {fields} *)\nfun {name}({sorts}): bitstring [data].\n")
            };
        }
        text
    }
}

fn constants(names: Vec<String>) -> String {
    format!("const {}: bitstring.\n", names.join(", "))
}

pub fn flag(value: bool) -> Expr {
    Expr::constant(if value { "yes" } else { "no" })
}

/// A part that may be absent. One that is a bare value is a [`list`] instead, so that no value can
/// pass for its absence; the server's name is the exception, as nothing depends on it.
fn optional(part: Option<Expr>) -> Expr {
    part.unwrap_or_else(|| list([]))
}

#[cfg(test)]
mod tests {
    use super::identifier;

    #[test]
    fn labels_that_differ_keep_apart() {
        assert_eq!(identifier("c hs traffic"), "label_c_hs_traffic");
        assert_eq!(identifier("c_hs-traffic"), "label_c'5fhs'2dtraffic");
    }
}
