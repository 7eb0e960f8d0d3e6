//! The specification's terms, with the functions and the message layout of the two models.

use kemtls_spec::algorithms::Group;
use kemtls_spec::handshake::Role;

use super::{CLIENT, KEM, SERVER, SUITE};
use crate::{Encapsulation, Function, Name, Node, Shape, Term};

/// A term of the models.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression {
    Text(String),
    /// The name of the party in this role.
    Party(Role),
    /// The client's legacy session id.
    SessionId,
    /// A field of a hello that Coq has, and Tamarin counts as part of the hello's opaque name.
    Incidental(Box<Expression>),
    /// The lists of algorithms in a message, which the models take as one opaque name.
    Algorithms(&'static str),
    /// A random value or an abbreviation, by its name.
    Named(String),
    Tuple(Vec<Expression>),
    /// A function, by its name in lower case.
    Apply(&'static str, Vec<Expression>),
}

/// Where a random value comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Random {
    Nonce(Role),
    EphemeralKey,
    LongTermKey(Role),
    SharedSecret {
        maker: Role,
        purpose: &'static str,
        key: Expression,
    },
}

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    Random(Random),
    Abbreviation(Expression),
}

/// Spells terms, and keeps the names that it gives. Each meaning uses only the names before it.
#[derive(Default)]
pub struct Speller {
    named: Vec<(Term, String, Meaning)>,
    secrets: usize,
}

impl Speller {
    pub fn into_names(self) -> Vec<(String, Meaning)> {
        self.named
            .into_iter()
            .map(|(_, name, meaning)| (name, meaning))
            .collect()
    }

    /// Spells the term, and calls it by this name from now on, unless it has one.
    pub fn abbreviate(&mut self, name: &str, term: &Term) -> Result<Expression, String> {
        Ok(match self.spell(term)? {
            named @ Expression::Named(_) => named,
            spelt => self.define(name, term, Meaning::Abbreviation(spelt)),
        })
    }

    /// Both models keep a log newest first.
    pub fn log(&mut self, messages: &[Term]) -> Result<Expression, String> {
        let mut log = self.spell_all(messages)?;
        log.reverse();
        Ok(Expression::Tuple(log))
    }

    pub fn spell(&mut self, term: &Term) -> Result<Expression, String> {
        if let Some((_, name, _)) = self.named.iter().find(|(named, ..)| named == term) {
            return Ok(Expression::Named(name.clone()));
        }
        match term.node() {
            Node::Name(Name::Zero) => Ok(text("0")),
            Node::Name(Name::Empty) => Ok(Expression::Tuple(Vec::new())),
            Node::Name(Name::Public(name)) => party(name).map(Expression::Party),
            Node::Name(name @ Name::Nonce(role)) => {
                Ok(self.random(&name.to_string(), term, Random::Nonce(*role)))
            }
            Node::Name(Name::SessionId) => Ok(Expression::SessionId),
            Node::Name(_) | Node::Variable(_) => Err(format!("the models have no value {term}")),
            Node::Apply(function, arguments) => self.application(term, function, arguments),
        }
    }

    fn spell_all(&mut self, terms: &[Term]) -> Result<Vec<Expression>, String> {
        terms.iter().map(|term| self.spell(term)).collect()
    }

    fn application(
        &mut self,
        term: &Term,
        function: &Function,
        arguments: &[Term],
    ) -> Result<Expression, String> {
        let apply = Expression::Apply;
        Ok(match (function, arguments) {
            (Function::SecretKey(KEM), [seed]) => self.secret_key(term, seed)?,
            (Function::PublicKey(KEM), _) => apply("pk", self.spell_all(arguments)?),
            (Function::SharedSecret(KEM), [key, _]) => self.shared_secret(term, key)?,
            (Function::Ciphertext(KEM), [key, shared]) => apply(
                "encaps",
                vec![self.spell(key)?, self.spell(shared)?, text("coins")],
            ),
            (Function::Certificate(KEM), _) => Expression::Tuple(self.spell_all(arguments)?),
            (Function::CertificateHash, _) => apply("hash", self.spell_all(arguments)?),
            (Function::Hash(SUITE), _) => apply("hash", vec![self.log(arguments)?]),
            (Function::Extract(SUITE), _) => {
                let secret = apply("extract", self.spell_all(arguments)?);
                self.secrets += 1;
                let name = format!("secret{}", self.secrets);
                self.define(&name, term, Meaning::Abbreviation(secret))
            }
            (Function::Expand(SUITE, label), [secret, context]) => apply(
                "expand",
                vec![self.spell(secret)?, quotable(label)?, self.spell(context)?],
            ),
            (Function::Mac(SUITE), _) => apply("hmac", self.spell_all(arguments)?),
            (Function::Message(shape), _) => message(shape, &self.spell_all(arguments)?)?,
            _ => return Err(format!("the models have no function {function:?}")),
        })
    }

    fn secret_key(&mut self, term: &Term, seed: &Term) -> Result<Expression, String> {
        let (name, random) = match seed.node() {
            Node::Name(Name::EphemeralSeed(1)) => ("sk_e", Random::EphemeralKey),
            Node::Name(Name::LongTermSeed(owner)) => match party(owner)? {
                Role::Client => ("sk_C", Random::LongTermKey(Role::Client)),
                Role::Server => ("sk_S", Random::LongTermKey(Role::Server)),
            },
            _ => return Err("the models have no key from this seed".to_owned()),
        };
        Ok(self.random(name, term, random))
    }

    fn shared_secret(&mut self, term: &Term, key: &Term) -> Result<Expression, String> {
        let (maker, purpose) = match term.encapsulation() {
            Some(Encapsulation::Ephemeral) => (Role::Server, "ss_e"),
            Some(Encapsulation::Server | Encapsulation::PreDistributed) => (Role::Client, "ss_S"),
            Some(Encapsulation::Client) => (Role::Server, "ss_C"),
            None => return Err("the models encapsulate with fresh coins only".to_owned()),
        };
        let key = self.spell(key)?;
        let random = Random::SharedSecret {
            maker,
            purpose,
            key,
        };
        // Coq would take two such secrets for one.
        let meaning = Meaning::Random(random);
        if self.named.iter().any(|(.., other)| *other == meaning) {
            return Err(format!("the models have only one {purpose}"));
        }
        Ok(self.define(purpose, term, meaning))
    }

    fn random(&mut self, name: &str, term: &Term, random: Random) -> Expression {
        self.define(name, term, Meaning::Random(random))
    }

    /// Two terms never share a name: the later one gets a number.
    fn define(&mut self, stem: &str, term: &Term, meaning: Meaning) -> Expression {
        let mut name = stem.to_owned();
        let mut number = 1;
        while self.named.iter().any(|(_, taken, _)| *taken == name) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        self.named.push((term.clone(), name.clone(), meaning));
        Expression::Named(name)
    }
}

/// A tag and the fields. An opaque name stands for some fields only if they hold just what the
/// parties were given, so that it hides no change.
fn message(shape: &Shape, fields: &[Expression]) -> Result<Expression, String> {
    let group = Group {
        kem: KEM,
        legacy: false,
    };
    let mut fields = fields.to_vec();
    let mut tag = format!("{:?}", shape.kind());
    match shape {
        Shape::ClientHello(offer)
            if offer.server_name
                && fields[1..3] == [Expression::SessionId, Expression::Party(Role::Server)]
                && offer.suites == [SUITE]
                && offer.groups == [group]
                && offer.authentication == [KEM]
                && offer.pdk.is_none_or(|pdk| pdk.suite == Some(SUITE)) =>
        {
            fields[1..3].iter_mut().for_each(make_incidental);
            fields.insert(4, Expression::Algorithms("offer"));
            if let Some(pdk) = offer.pdk {
                tag.insert_str(0, "Pdk");
                fields.push(text(if pdk.early_certificate {
                    "certificate follows"
                } else {
                    "no certificate"
                }));
            }
        }
        Shape::ServerHello(choice)
            if choice.suite == SUITE
                && choice.group == group
                && fields[1] == Expression::SessionId =>
        {
            make_incidental(&mut fields[1]);
            fields.insert(3, Expression::Algorithms("choice"));
            if choice.pdk {
                tag.insert_str(0, "Pdk");
            }
        }
        Shape::CertificateRequest(kems) if *kems == [KEM] => {
            fields.push(Expression::Algorithms("kems"));
        }
        Shape::Certificate => {
            if let [Expression::Tuple(chain)] = &fields[..] {
                fields = chain.clone();
            }
        }
        Shape::EncryptedExtensions
        | Shape::ClientKemCiphertext
        | Shape::ServerKemCiphertext
        | Shape::Finished => {}
        _ => return Err(format!("the models have no message {shape:?}")),
    }
    fields.insert(0, Expression::Text(tag));
    Ok(Expression::Tuple(fields))
}

fn make_incidental(field: &mut Expression) {
    *field = Expression::Incidental(Box::new(field.clone()));
}

fn party(name: &str) -> Result<Role, String> {
    match name {
        CLIENT => Ok(Role::Client),
        SERVER => Ok(Role::Server),
        _ => Err(format!("the run has no party {name}")),
    }
}

fn text(text: &str) -> Expression {
    Expression::Text(text.to_owned())
}

/// A label as a constant, if both provers read it as one and nothing else.
fn quotable(label: &str) -> Result<Expression, String> {
    let plain = |c: char| c.is_ascii_alphanumeric() || " _-".contains(c);
    if label.is_empty() || !label.chars().all(plain) {
        return Err("a label is empty, or is not made of letters, digits and spaces".to_owned());
    }
    Ok(text(label))
}
