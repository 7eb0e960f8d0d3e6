//! The specification's primitives, on terms.

use std::array;
use std::sync::LazyLock;

use pqwg_spec::error::Error;
use pqwg_spec::handshake::{Message, Part, Primitives, Role};

use crate::core::message::{from_term, shapes, to_term};
use crate::core::{Algorithm, Function, Term, Tracer};

/// Classic McEliece.
pub const LONG_TERM: Algorithm = "long_term";
/// Dagger. Its secret key stands for its seed too.
pub const EPHEMERAL: Algorithm = "ephemeral";

static MESSAGES: LazyLock<Vec<Term>> = LazyLock::new(|| shapes::<Message<Terms>>(&[]));

/// Primitives that build terms, and leave each check to a tracer.
#[derive(Debug, Default)]
pub struct Terms(pub Tracer);

/// The paper's name for a value that belongs to one side, such as `spk_i`.
pub fn of_role(stem: &str, role: Role) -> String {
    match role {
        Role::Initiator => format!("{stem}_i"),
        Role::Responder => format!("{stem}_r"),
    }
}

/// The long-term public key of the party that has this role.
pub fn spk(role: Role) -> Term {
    Function::PublicKey(LONG_TERM).of([Term::given(of_role("ssk", role))])
}

pub(super) fn other(role: Role) -> Role {
    match role {
        Role::Initiator => Role::Responder,
        Role::Responder => Role::Initiator,
    }
}

fn input(part: &Part<'_, Terms>) -> Term {
    match *part {
        Part::Label(text) => Term::label(text),
        Part::Value(&term) | Part::Secret(&term) | Part::PublicKey(&term) => term,
        Part::Xor(&a, &b) if b == spk(Role::Initiator) => Function::Xor.of([b, a]),
        Part::Xor(&a, &b) => Function::Xor.of([a, b]),
    }
}

impl Primitives for Terms {
    type Value = Term;
    type Secret = Term;
    type PublicKey = Term;
    type SecretKey = Term;
    type EphemeralKey = Term;

    fn encode(&self, message: &Message<Self>) -> Term {
        to_term(message)
    }

    fn parse(&self, encoded: &Term) -> Result<Message<Self>, Error> {
        (self.0.parse(*encoded, &MESSAGES).and_then(from_term)).ok_or(Error::Malformed)
    }

    fn same(&self, a: &Term, b: &Term) -> bool {
        self.0.same(*a, *b)
    }

    fn later(&self, timestamp: &Term, than: &Term) -> bool {
        self.0.later(*timestamp, *than)
    }

    fn encapsulate(&self, key: &Term, coins: &Term) -> Result<(Term, Term), Error> {
        Ok(self.0.encapsulate(LONG_TERM, *key, *coins))
    }

    fn decapsulate(&self, key: &Term, ciphertext: &Term) -> Result<Term, Error> {
        Ok(self.0.decapsulate(LONG_TERM, *key, *ciphertext))
    }

    fn generate_ephemeral(&self, seed: &Term) -> (Term, Term) {
        (Function::PublicKey(EPHEMERAL).of([*seed]), *seed)
    }

    fn encapsulate_ephemeral(&self, key: &Term, coins: &Term) -> Result<(Term, Term), Error> {
        Ok(self.0.encapsulate(EPHEMERAL, *key, *coins))
    }

    fn decapsulate_ephemeral(&self, key: Term, ciphertext: &Term) -> Result<Term, Error> {
        Ok(self.0.decapsulate(EPHEMERAL, key, *ciphertext))
    }

    fn hash(&self, parts: &[Part<'_, Self>]) -> Term {
        Function::Hash.of(parts.iter().map(input))
    }

    fn hash_to_key(&self, parts: &[Part<'_, Self>]) -> Term {
        self.hash(parts)
    }

    fn kdf<const N: usize>(&self, key: &Term, parts: &[Part<'_, Self>]) -> [Term; N] {
        let arguments = || [*key].into_iter().chain(parts.iter().map(input));
        array::from_fn(|index| Function::Kdf(index + 1).of(arguments()))
    }

    fn mac(&self, key: &Term, encoded: &Term) -> Term {
        Function::Mac.of([*key, *encoded])
    }

    fn seal(&self, key: &Term, associated: &Term, plaintext: Option<&Term>) -> Term {
        Function::Seal.of([
            *key,
            *associated,
            plaintext.copied().unwrap_or_else(Term::nothing),
        ])
    }

    fn open(&self, key: &Term, associated: &Term, sealed: &Term) -> Option<Term> {
        self.0.open(*key, *associated, *sealed)
    }
}
