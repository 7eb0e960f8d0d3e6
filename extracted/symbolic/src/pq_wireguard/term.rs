//! Symbolic values.

use std::rc::Rc;

use pqwg_spec::handshake::Role;

use crate::Variable;

/// A symbolic value. Terms are equal only if they are built alike, and clones share their parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term(Rc<Node>);

/// The outermost layer of a [`Term`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    /// Fixed text.
    Label(&'static str),
    /// A value that a run is given.
    Name(Name),
    /// A value that the peer or the attacker chooses.
    Variable(Variable),
    /// A function and its arguments.
    Apply(Function, Vec<Term>),
}

/// A value that a run is given. The role says whose it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    /// A long-term secret key.
    Ssk(Role),
    /// The long-term secret that hedges the coins.
    Sigma(Role),
    /// The randomness that is hedged.
    R(Role),
    /// The ephemeral secret key, which stands for its seed too.
    Esk,
    /// The coins of `ct2`.
    E,
    /// A configured pre-shared key.
    Psk,
    /// A side's name for the handshake.
    Sid(Role),
    /// What the initiator's clock reads.
    Timestamp,
}

/// The two KEMs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kem {
    /// Classic McEliece.
    LongTerm,
    /// Dagger.
    Ephemeral,
}

/// The three messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the specification's own names")]
pub enum Kind {
    InitHello,
    RespHello,
    InitConf,
}

impl Kind {
    /// All three, in their order.
    pub const ALL: [Self; 3] = [Self::InitHello, Self::RespHello, Self::InitConf];

    /// The names of its fields, in their order.
    pub fn fields(self) -> &'static [&'static str] {
        match self {
            Self::InitHello => &["sid_i", "epk", "ct1", "ltk", "time"],
            Self::RespHello => &["sid_r", "sid_i", "ct2", "ct3", "zero"],
            Self::InitConf => &["sid_i", "sid_r", "conf"],
        }
    }
}

/// A function symbol. Each comment lists the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    /// A secret key.
    PublicKey(Kem),
    /// A public key and coins.
    SharedSecret(Kem),
    /// A public key and coins.
    Ciphertext(Kem),
    /// A secret key and a ciphertext that is not known to be for it.
    Decapsulate(Kem),
    /// Two long-term public keys. It commutes, so the initiator's always stands first.
    Xor,
    /// The parts of the input.
    Hash,
    /// A key, then the parts of the input. It holds the number of the output, from 1.
    Kdf(usize),
    /// A key and an encoded message.
    Mac,
    /// A key, associated data and, unless it is empty, a plaintext.
    Seal,
    /// The message's [fields](Kind::fields).
    Message(Kind),
}

impl Term {
    pub(super) fn apply(function: Function, arguments: &[&Self]) -> Self {
        Node::Apply(function, arguments.iter().copied().cloned().collect()).into()
    }

    /// The long-term public key of the party that has this role.
    pub fn spk(role: Role) -> Self {
        let ssk = Name::Ssk(role).into();
        Self::apply(Function::PublicKey(Kem::LongTerm), &[&ssk])
    }

    /// The outermost layer.
    pub fn node(&self) -> &Node {
        &self.0
    }

    /// The arguments, if this is the outermost function.
    pub fn arguments_of(&self, function: Function) -> Option<&[Self]> {
        match self.node() {
            Node::Apply(outermost, arguments) if *outermost == function => Some(arguments),
            _ => None,
        }
    }
}

impl From<Node> for Term {
    fn from(node: Node) -> Self {
        Self(Rc::new(node))
    }
}

impl From<Name> for Term {
    fn from(name: Name) -> Self {
        Node::Name(name).into()
    }
}
