//! Spells terms in ProVerif, and names each key and hash where a run first needs it.

use pqwg_spec::handshake::Role;

use crate::pq_wireguard::{Function, Kem, Kind, Name, Node, Term};
use crate::proverif::bindings::Bindings;
use crate::proverif::syntax::Expr;
use crate::proverif::vocabulary::{Vocabulary, list};

/// What has a name at one point of a run.
pub type Scope<'a> = Bindings<Term, &'a Vocabulary>;

/// The paper's name for a value that belongs to one side, such as `spk_i`.
pub fn of_role(stem: &str, role: Role) -> String {
    match role {
        Role::Initiator => format!("{stem}_i"),
        Role::Responder => format!("{stem}_r"),
    }
}

pub fn spelling(name: Name) -> String {
    match name {
        Name::Ssk(role) => of_role("ssk", role),
        Name::Sigma(role) => of_role("sigma", role),
        Name::R(role) => of_role("r", role),
        Name::Sid(role) => of_role("sid", role),
        Name::Esk | Name::E | Name::Psk | Name::Timestamp => format!("{name:?}").to_lowercase(),
    }
}

impl Scope<'_> {
    pub fn spell(&mut self, term: &Term) -> Expr {
        match self.name_for(term) {
            Some(name) => self.named(&name, term),
            None => self.inline(term),
        }
    }

    /// Gives the term this name, unless it has one.
    pub fn named(&mut self, name: &str, term: &Term) -> Expr {
        let value = self.inline(term);
        match value {
            Expr::Apply(..) => self.bind(name, term, value),
            Expr::Use(_) | Expr::Bind(_) => value,
        }
    }

    /// A value whose unknown parts are bound here. One that is unknown as a whole gets this name.
    pub fn unpack(&mut self, name: &str, term: &Term) -> Expr {
        match term.node() {
            Node::Variable(_) if self.lookup(term).is_none() => {
                Expr::Bind(self.introduce(name, term))
            }
            Node::Apply(Function::Message(kind), fields) => {
                self.fields(*kind, fields, Self::unpack)
            }
            _ => self.spell(term),
        }
    }

    fn fields(
        &mut self,
        kind: Kind,
        fields: &[Term],
        spell: fn(&mut Self, &str, &Term) -> Expr,
    ) -> Expr {
        let named = kind.fields().iter().zip(fields);
        let fields = Vec::from_iter(named.map(|(&name, field)| (name, spell(self, name, field))));
        self.context.constructor(&format!("{kind:?}"), fields)
    }

    fn inline(&mut self, term: &Term) -> Expr {
        if let Some(var) = self.lookup(term) {
            return Expr::Use(var.clone());
        }
        match term.node() {
            Node::Label(text) => self.context.label(text),
            Node::Apply(function, arguments) => self.call(*function, arguments),
            // A model declares none of these, so ProVerif refuses a process that needs one.
            Node::Name(name) => Expr::constant(format!("not_given_{}", spelling(*name))),
            Node::Variable(variable) => Expr::constant(format!("not_given_{variable}")),
        }
    }

    fn call(&mut self, function: Function, arguments: &[Term]) -> Expr {
        let (symbol, kem) = match function {
            Function::Message(kind) => return self.fields(kind, arguments, Self::named),
            Function::Kdf(output) => return self.kdf(output, arguments),
            Function::PublicKey(kem) => ("public_key".to_owned(), Some(kem)),
            Function::SharedSecret(kem) => ("shared_secret".to_owned(), Some(kem)),
            Function::Ciphertext(kem) => ("encapsulate".to_owned(), Some(kem)),
            Function::Decapsulate(kem) => ("decapsulate".to_owned(), Some(kem)),
            Function::Xor => ("xor".to_owned(), None),
            Function::Hash => (format!("hash{}", arguments.len()), None),
            Function::Mac => {
                self.named("m1_key", &arguments[0]);
                ("mac".to_owned(), None)
            }
            Function::Seal => {
                self.named("kappa", &arguments[0]);
                ("seal".to_owned(), None)
            }
        };
        let mut spelt = Vec::from_iter(kem.map(|kem| match kem {
            Kem::LongTerm => Expr::constant("long_term"),
            Kem::Ephemeral => Expr::constant("ephemeral"),
        }));
        spelt.extend(arguments.iter().map(|argument| self.spell(argument)));
        if function == Function::Seal && arguments.len() == 2 {
            spelt.push(list([]));
        }
        Expr::apply(&symbol, spelt)
    }

    /// An input of one part stands bare, and any other as a list.
    fn kdf(&mut self, output: usize, arguments: &[Term]) -> Expr {
        let key = self.spell(&arguments[0]);
        let input = match &arguments[1..] {
            [part] => self.spell(part),
            parts => list(parts.iter().map(|part| self.spell(part))),
        };
        Expr::apply(&format!("kdf{output}"), [key, input])
    }

    /// A chaining key or a hash is named for what it last took in: `C_shk1`, `H_ltk`.
    fn name_for(&self, term: &Term) -> Option<String> {
        let Node::Apply(function, arguments) = term.node() else {
            return None;
        };
        let after = |stem: &str, input: Option<&Term>| match input.and_then(|it| self.lookup(it)) {
            Some(var) => format!("{stem}_{}", var.name),
            None => stem.to_owned(),
        };
        match (function, arguments.first()?.node()) {
            (Function::PublicKey(Kem::Ephemeral), _) => Some("epk".to_owned()),
            (Function::Kdf(1), Node::Name(Name::Sigma(_))) => Some("coins".to_owned()),
            (Function::Kdf(1), _) => Some(after("C", arguments.get(1))),
            (Function::Hash, _) if arguments.len() > 1 => Some(after("H", arguments.last())),
            _ => None,
        }
    }
}
