//! A message declares its fields once, as a Rust type with `#[derive(Fields)]`.
//!
//! A tool can then take any message apart and put it together without naming a field. That is how
//! the extractor comes by a message's term, and by its spelling in each prover.
//!
//! ```
//! use message_fields::{Fields, Part};
//!
//! #[derive(Fields)]
//! struct Reply {
//!     /// The models call this field `ct`.
//!     #[symbol = "ct"]
//!     ciphertext: Vec<u8>,
//!     last: bool,
//! }
//!
//! let reply = Reply { ciphertext: vec![7], last: true };
//! let Part::Record(layout, parts) = reply.to_part() else { panic!() };
//! assert_eq!((layout.name, layout.fields[0].symbol), ("Reply", "ct"));
//! assert_eq!(parts, [Part::List(vec![Part::Value(7)]), Part::Choice("yes")]);
//! ```

#![no_std]

extern crate alloc;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::hash::{Hash, Hasher};

/// Implements [`Fields`](trait@Fields) for a struct with named fields, or an enum.
///
/// An enum whose variants hold nothing is a [`Kind::Choice`]. In any other, a variant has named
/// fields, or none, or holds the struct of its own name.
pub use message_fields_derive::Fields;

/// A message, or a part of one, whose opaque values have the type `V`.
pub trait Fields<V>: Sized {
    /// The form of its parts.
    const KIND: Kind;

    /// Takes it apart.
    fn to_part(&self) -> Part<V>;

    /// Puts it together, if the part has its kind.
    fn from_part(part: Part<V>) -> Option<Self>;
}

/// The form of a [`Part`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A value that the handshake cannot look into.
    Value,
    /// One of these names: an algorithm, or a flag.
    Choice(&'static [&'static str]),
    /// A part that may be absent.
    Optional(&'static Kind),
    /// Any number of parts.
    List(&'static Kind),
    /// Named fields.
    Record(&'static Layout),
    /// A part of one of these kinds.
    OneOf(&'static [Kind]),
}

/// The name and the fields of a message, or of a structure within one.
#[derive(Debug, PartialEq, Eq)]
pub struct Layout {
    /// The name of its type.
    pub name: &'static str,
    /// Its fields, in the order of their declaration.
    pub fields: &'static [Field],
}

impl Hash for Layout {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// One field of a [`Layout`].
#[derive(Debug, PartialEq, Eq)]
pub struct Field {
    /// Its name in Rust.
    pub name: &'static str,
    /// What the models call its value: that of `#[symbol = "..."]`, or else its name.
    pub symbol: &'static str,
    /// Its form.
    pub kind: Kind,
}

/// A message, or a part of one, taken apart. The variants are those of [`Kind`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Part<V> {
    Value(V),
    Choice(&'static str),
    Optional(Option<Box<Self>>),
    List(Vec<Self>),
    Record(&'static Layout, Vec<Self>),
}

impl<V> Part<V> {
    /// A record. Unlike the variant, this needs no `Vec` in scope.
    pub fn record<const N: usize>(layout: &'static Layout, parts: [Self; N]) -> Self {
        Self::Record(layout, parts.into())
    }

    /// Whether this is a record with that name.
    pub fn is(&self, name: &str) -> bool {
        matches!(self, Self::Record(layout, _) if layout.name == name)
    }

    /// The fields of a record, if it has that name and so many.
    pub fn into_fields<const N: usize>(self, name: &str) -> Option<[Self; N]> {
        match self {
            Self::Record(layout, parts) if layout.name == name => parts.try_into().ok(),
            _ => None,
        }
    }
}

/// The same message, under other primitives on bytes.
///
/// # Panics
///
/// If the two types are not of one declaration.
pub fn recast<T: Fields<u8>>(message: &impl Fields<u8>) -> T {
    T::from_part(message.to_part()).expect("both types are of one declaration")
}

/// On bytes, a value is the list of its bytes.
impl Fields<u8> for u8 {
    const KIND: Kind = Kind::Value;

    fn to_part(&self) -> Part<u8> {
        Part::Value(*self)
    }

    fn from_part(part: Part<u8>) -> Option<Self> {
        match part {
            Part::Value(byte) => Some(byte),
            _ => None,
        }
    }
}

impl<V> Fields<V> for bool {
    const KIND: Kind = Kind::Choice(&["no", "yes"]);

    fn to_part(&self) -> Part<V> {
        Part::Choice(if *self { "yes" } else { "no" })
    }

    fn from_part(part: Part<V>) -> Option<Self> {
        match part {
            Part::Choice("yes") => Some(true),
            Part::Choice("no") => Some(false),
            _ => None,
        }
    }
}

impl<V, T: Fields<V>> Fields<V> for Option<T> {
    const KIND: Kind = Kind::Optional(&T::KIND);

    fn to_part(&self) -> Part<V> {
        Part::Optional(self.as_ref().map(|present| Box::new(present.to_part())))
    }

    fn from_part(part: Part<V>) -> Option<Self> {
        match part {
            Part::Optional(None) => Some(None),
            Part::Optional(Some(present)) => T::from_part(*present).map(Some),
            _ => None,
        }
    }
}

impl<V, T: Fields<V>> Fields<V> for Vec<T> {
    const KIND: Kind = Kind::List(&T::KIND);

    fn to_part(&self) -> Part<V> {
        Part::List(self.iter().map(T::to_part).collect())
    }

    fn from_part(part: Part<V>) -> Option<Self> {
        match part {
            Part::List(items) => items.into_iter().map(T::from_part).collect(),
            _ => None,
        }
    }
}
