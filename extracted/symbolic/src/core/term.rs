//! Symbolic values.

use std::collections::{HashMap, HashSet};

use internment::Intern;
use message_fields::Layout;

/// A symbolic value. Terms are equal only if they are built alike, and each is stored once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Term(Intern<Node>);

/// The outermost layer of a [`Term`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A public value that a model declares under this name, such as an algorithm or a flag.
    Constant(&'static str),
    /// Fixed text of the specification. Two uses of one text collide here as they do on bytes.
    Label(&'static str),
    /// A value that a run is started with.
    Given(&'static str),
    /// A value that a run draws at random.
    Random(&'static str),
    /// A value that the peer or the attacker chooses.
    Variable(Variable),
    /// A function and its arguments.
    Apply(Function, Vec<Term>),
}

/// An unknown value. A receive or a check binds it, once on a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    /// What it stands for, such as `nonce`.
    pub stem: &'static str,
    /// Its place among the path's variables with that stem, from 1.
    pub number: usize,
}

/// The name of a KEM or a suite.
pub type Algorithm = &'static str;

/// A function symbol. Each comment lists the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    /// A seed.
    SecretKey(Algorithm),
    /// A secret key.
    PublicKey(Algorithm),
    /// A public key and coins.
    SharedSecret(Algorithm),
    /// A public key and the shared secret.
    Ciphertext(Algorithm),
    /// A secret key and a ciphertext that is not known to be for it.
    Decapsulate(Algorithm),
    /// The owner's name and public key.
    Certificate(Algorithm),
    /// A public key, then what its owner vouches for. Only the secret key makes one, so a role
    /// verifies it by comparing it with this term.
    Signature(Algorithm),
    /// A chain.
    CertificateHash,
    /// A log of messages, and the next message.
    Append,
    /// A log of messages.
    Digest(Algorithm),
    /// A salt and a secret.
    Extract(Algorithm),
    /// A secret, a label and a context.
    Expand(Algorithm),
    /// A key and a message.
    Hmac(Algorithm),
    /// The parts of the input.
    Hash,
    /// A key, then the parts of the input. It holds the number of the output, from 1.
    Kdf(usize),
    /// A key and a message.
    Mac,
    /// A key, associated data and a plaintext.
    Seal,
    /// Two values. It commutes, so a backend puts them in a fixed order.
    Xor,
    /// The fields of a message, or of a structure within one.
    Record(&'static Layout),
    /// The items.
    List,
    /// A part, or nothing if it is absent.
    Optional,
    /// Those of a function that one prover's model declares under this name. No trace has one.
    Declared(&'static str),
}

impl Function {
    /// The KEM or the suite that it belongs to.
    pub fn algorithm(self) -> Option<Algorithm> {
        match self {
            Self::SecretKey(algorithm)
            | Self::PublicKey(algorithm)
            | Self::SharedSecret(algorithm)
            | Self::Ciphertext(algorithm)
            | Self::Decapsulate(algorithm)
            | Self::Certificate(algorithm)
            | Self::Signature(algorithm)
            | Self::Digest(algorithm)
            | Self::Extract(algorithm)
            | Self::Expand(algorithm)
            | Self::Hmac(algorithm) => Some(algorithm),
            _ => None,
        }
    }

    /// The function, applied.
    pub fn of(self, arguments: impl IntoIterator<Item = Term>) -> Term {
        Node::Apply(self, arguments.into_iter().collect()).into()
    }
}

/// The text, for as long as the program runs.
pub fn intern(text: impl AsRef<str>) -> &'static str {
    Intern::<str>::from(text.as_ref()).as_ref()
}

impl Term {
    /// A [`Node::Constant`].
    pub fn constant(name: impl AsRef<str>) -> Self {
        Node::Constant(intern(name)).into()
    }

    /// A [`Node::Label`].
    pub fn label(text: &'static str) -> Self {
        Node::Label(text).into()
    }

    /// A [`Node::Given`].
    pub fn given(name: impl AsRef<str>) -> Self {
        Node::Given(intern(name)).into()
    }

    /// A [`Node::Random`].
    pub fn random(name: impl AsRef<str>) -> Self {
        Node::Random(intern(name)).into()
    }

    /// A [`Function::Declared`], applied.
    pub fn declared(name: impl AsRef<str>, arguments: impl IntoIterator<Item = Self>) -> Self {
        Function::Declared(intern(name)).of(arguments)
    }

    /// The empty list, which also stands for an empty plaintext.
    pub fn nothing() -> Self {
        Function::List.of([])
    }

    /// The log of these messages, oldest first.
    pub fn log(messages: impl IntoIterator<Item = Self>) -> Self {
        let empty = Self::constant("no_messages");
        messages.into_iter().fold(empty, Self::append)
    }

    /// This log, with one more message.
    pub fn append(self, message: Self) -> Self {
        Function::Append.of([self, message])
    }

    /// The messages of this log, oldest first.
    pub fn messages(self) -> Vec<Self> {
        match self.application() {
            Some((Function::Append, &[log, last])) => [log.messages(), vec![last]].concat(),
            _ => Vec::new(),
        }
    }

    /// The outermost layer.
    pub fn node(self) -> &'static Node {
        self.0.as_ref()
    }

    /// Whether this is a variable.
    pub fn is_variable(self) -> bool {
        matches!(self.node(), Node::Variable(_))
    }

    /// Whether it is made of constants and labels alone.
    pub fn is_constant(self) -> bool {
        match self.node() {
            Node::Constant(_) | Node::Label(_) => true,
            Node::Apply(_, parts) => parts.iter().all(|part| part.is_constant()),
            _ => false,
        }
    }

    /// The outermost function and its arguments, unless this has no parts.
    pub fn application(self) -> Option<(Function, &'static [Self])> {
        match self.node() {
            Node::Apply(function, arguments) => Some((*function, arguments)),
            _ => None,
        }
    }

    /// The outermost function.
    pub fn function(self) -> Option<Function> {
        self.application().map(|(function, _)| function)
    }

    /// The arguments of the outermost function.
    pub fn arguments(self) -> &'static [Self] {
        self.application().map_or(&[], |(_, arguments)| arguments)
    }

    /// The layout, if this is a known message or structure.
    pub fn layout(self) -> Option<&'static Layout> {
        match self.function()? {
            Function::Record(layout) => Some(layout),
            _ => None,
        }
    }

    /// The name of its type, if this is a known message or structure.
    pub fn kind(self) -> Option<&'static str> {
        self.layout().map(|layout| layout.name)
    }

    /// The field with this name, if this is a message or structure that has one.
    pub fn field(self, name: &str) -> Option<Self> {
        let mut fields = self.layout()?.fields.iter().zip(self.arguments());
        fields.find_map(|(field, &value)| (field.name == name).then_some(value))
    }

    /// Each distinct part of these terms, themselves too. A term comes after its parts.
    pub fn subterms(terms: impl IntoIterator<Item = Self>) -> Vec<Self> {
        fn visit(term: Term, seen: &mut HashSet<Term>, found: &mut Vec<Term>) {
            if seen.insert(term) {
                (term.arguments().iter()).for_each(|&part| visit(part, seen, found));
                found.push(term);
            }
        }
        let (mut seen, mut found) = (HashSet::new(), Vec::new());
        (terms.into_iter()).for_each(|term| visit(term, &mut seen, &mut found));
        found
    }

    /// Whether the other is this term, or a part of it.
    pub fn contains(self, other: Self) -> bool {
        Self::subterms([self]).contains(&other)
    }

    /// Applies the change to each part, innermost first.
    pub fn rewritten(self, change: &mut impl FnMut(Self) -> Self) -> Self {
        let mut done = HashMap::new();
        for term in Self::subterms([self]) {
            let rebuilt = term.application().map_or(term, |(function, arguments)| {
                function.of(arguments.iter().map(|part| done[part]))
            });
            done.insert(term, change(rebuilt));
        }
        done[&self]
    }
}

impl From<Node> for Term {
    fn from(node: Node) -> Self {
        Self(Intern::new(node))
    }
}

impl From<Variable> for Term {
    fn from(variable: Variable) -> Self {
        Node::Variable(variable).into()
    }
}
