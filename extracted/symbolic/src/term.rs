//! Symbolic values.

use std::rc::Rc;

use kemtls_spec::algorithms::{Kem, Suite};
use kemtls_spec::handshake::Role;

use crate::Shape;

/// A symbolic value. Terms are equal only if they are built alike, and clones share their parts.
#[derive(Clone, PartialEq, Eq)]
pub struct Term(Rc<Node>);

/// The outermost layer of a [`Term`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    /// A constant or a random value.
    Name(Name),
    /// A value that the peer or the attacker chooses.
    Variable(Variable),
    /// A function and its arguments.
    Apply(Function, Vec<Term>),
}

/// A value with no parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Name {
    /// An absent salt or shared secret.
    Zero,
    /// An absent context.
    Empty,
    /// A public constant, such as a party's name.
    Public(String),
    /// The seed of this party's long-term key.
    LongTermSeed(String),
    /// The random value in this role's hello.
    Nonce(Role),
    /// The client's legacy session id.
    SessionId,
    /// The seed of the client's ephemeral key, by the place of its key share, from 1.
    EphemeralSeed(usize),
    /// The randomness of one encapsulation.
    Coins(Encapsulation),
}

/// The encapsulations that a handshake can make, by the key that each is to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encapsulation {
    /// The client's ephemeral key, for `ss_e`.
    Ephemeral,
    /// The key in the server's Certificate, for `ss_S`.
    Server,
    /// The server's pre-distributed key, for an `ss_S` that a fallback drops.
    PreDistributed,
    /// The key in the client's Certificate, for `ss_C`.
    Client,
}

/// An unknown value. A receive or a check binds it, once on a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    /// What it stands for, such as `nonce`.
    pub stem: &'static str,
    /// Its place among the path's variables with that stem, from 1.
    pub number: usize,
}

/// A function symbol. Each comment lists the arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Function {
    /// A seed.
    SecretKey(Kem),
    /// A secret key.
    PublicKey(Kem),
    /// A public key and coins. A model creates this as a new name that is tied to the key.
    SharedSecret(Kem),
    /// A public key and the shared secret.
    Ciphertext(Kem),
    /// A secret key and a ciphertext that is not known to be for it.
    Decapsulate,
    /// The owner's name and public key.
    Certificate(Kem),
    /// A chain.
    CertificateHash,
    /// The messages of a transcript.
    Hash(Suite),
    /// A salt and a secret.
    Extract(Suite),
    /// A secret and a context. The label is held as text, so two uses of one text collide here
    /// as they do on bytes.
    Expand(Suite, &'static str),
    /// A key and a digest.
    Mac(Suite),
    /// The message's fields, in the order in which the specification declares them.
    Message(Shape),
}

impl Term {
    /// A public constant, such as a server's name.
    pub fn public(text: &str) -> Self {
        Name::Public(text.to_owned()).into()
    }

    pub(crate) fn apply(function: Function, arguments: &[&Self]) -> Self {
        Self::apply_to(function, arguments.iter().copied().cloned().collect())
    }

    pub(crate) fn apply_to(function: Function, arguments: Vec<Self>) -> Self {
        Self(Rc::new(Node::Apply(function, arguments)))
    }

    /// The outermost layer.
    pub fn node(&self) -> &Node {
        &self.0
    }

    /// The outermost function, unless this is a name or a variable.
    pub fn function(&self) -> Option<&Function> {
        match self.node() {
            Node::Apply(function, _) => Some(function),
            Node::Name(_) | Node::Variable(_) => None,
        }
    }

    /// The arguments of the outermost function. A name or a variable has none.
    pub fn arguments(&self) -> &[Self] {
        match self.node() {
            Node::Apply(_, arguments) => arguments,
            Node::Name(_) | Node::Variable(_) => &[],
        }
    }

    /// The shape, if this is a known message.
    pub fn shape(&self) -> Option<&Shape> {
        match self.function()? {
            Function::Message(shape) => Some(shape),
            _ => None,
        }
    }

    /// Which encapsulation this is the shared secret of, if any.
    pub fn encapsulation(&self) -> Option<Encapsulation> {
        match (self.function()?, self.arguments().last()?.node()) {
            (Function::SharedSecret(_), Node::Name(Name::Coins(which))) => Some(*which),
            _ => None,
        }
    }
}

impl From<Name> for Term {
    fn from(name: Name) -> Self {
        Self(Rc::new(Node::Name(name)))
    }
}

impl From<Variable> for Term {
    fn from(variable: Variable) -> Self {
        Self(Rc::new(Node::Variable(variable)))
    }
}
