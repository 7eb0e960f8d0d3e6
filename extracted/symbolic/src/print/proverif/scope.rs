//! Spells terms in ProVerif, and names each one that has a name where a run first needs it.

use std::collections::HashMap;
use std::mem;

use super::Printer;
use super::syntax::{Expr, Statement, Var};
use crate::core::{Function, Names, Node, Term};

/// The function that stands for the run so far.
pub const RUN: &str = "the run";
/// The function that draws its first argument, in the context of the others.
pub const NEW: &str = "a new value";

/// What has a name at one point of a run.
#[derive(Clone)]
pub struct Scope<'a> {
    pub printer: &'a Printer,
    pub names: &'a Names,
    /// The channel, and what the party keeps between runs and has not been used yet. The attacker
    /// proposes such a value, and the run reports what it makes of it.
    pub unread: Vec<(Var, Term)>,
    bound: HashMap<Term, Var>,
    variables: usize,
    /// The statements since the last [`Scope::take`].
    statements: Vec<Statement>,
}

/// A short list, as `none`, `one(a)`, `two(a, b)` and so on.
fn list(items: Vec<Expr>) -> Expr {
    let length = ["none", "one", "two", "three", "four"].get(items.len());
    Expr::apply(length.unwrap_or(&"too_many"), items)
}

impl<'a> Scope<'a> {
    pub fn new(printer: &'a Printer, names: &'a Names) -> Self {
        Self {
            printer,
            names,
            unread: Vec::new(),
            bound: HashMap::new(),
            variables: 0,
            statements: Vec::new(),
        }
    }

    pub fn push(&mut self, statement: Statement) {
        self.statements.push(statement);
    }

    pub fn take(&mut self) -> Vec<Statement> {
        mem::take(&mut self.statements)
    }

    /// A variable that the run has not used.
    pub fn variable(&mut self, name: &str) -> Var {
        self.variables += 1;
        Var {
            name: name.to_owned(),
            serial: self.variables,
        }
    }

    /// A new variable that stands for the term from now on. The caller binds it.
    pub fn introduce_as(&mut self, name: &str, term: Term) -> Var {
        let var = self.variable(name);
        self.bound.insert(term, var.clone());
        var
    }

    /// The same, under the term's own name.
    pub fn introduce(&mut self, term: Term) -> Var {
        self.introduce_as(self.names.of(term).unwrap_or("value"), term)
    }

    pub fn bind(&mut self, name: &str, term: Term, value: Expr) -> Expr {
        let var = self.introduce_as(name, term);
        self.push(Statement::Let(var.clone(), value));
        Expr::Use(var)
    }

    pub fn expr(&mut self, term: Term) -> Expr {
        match self.bound.get(&term) {
            Some(var) => Expr::Use(var.clone()),
            None => self.anew(term),
        }
    }

    pub fn exprs(&mut self, terms: &[Term]) -> Vec<Expr> {
        terms.iter().map(|&term| self.expr(term)).collect()
    }

    /// Spells the term from its parts, even if it has been named before.
    pub fn anew(&mut self, term: Term) -> Expr {
        let value = match term.node() {
            Node::Constant(name) => Expr::constant(name),
            Node::Label(text) => self.printer.vocabulary.label(text),
            Node::Random(_) => return self.fresh(term, &[]),
            Node::Given(_) | Node::Variable(_) => return self.unbound(term),
            Node::Apply(Function::Append, _) => return self.log(term),
            Node::Apply(..) => {
                self.application((self.printer.model.spelling)(term).unwrap_or(term))
            }
        };
        match self.names.given(term) {
            Some(name) => self.bind(name, term, value),
            None => value,
        }
    }

    /// A message whose unknown fields are bound here.
    pub fn pattern(&mut self, message: Term) -> Expr {
        self.part(message, &mut |scope, value| {
            if value.is_variable() && !scope.bound.contains_key(&value) {
                Expr::Bind(scope.introduce(value))
            } else {
                scope.expr(value)
            }
        })
    }

    /// The structure of a message, with its opaque values as `value` spells them.
    fn part(&mut self, term: Term, value: &mut dyn FnMut(&mut Self, Term) -> Expr) -> Expr {
        let mut parts = |scope: &mut Self| {
            let parts = term.arguments().iter();
            Vec::from_iter(parts.map(|&part| match part.function() {
                // An envelope holds its message by name.
                Some(Function::Record(_)) if scope.names.given(part).is_some() => scope.expr(part),
                _ => scope.part(part, value),
            }))
        };
        match term.node() {
            Node::Constant(name) => Expr::constant(name),
            Node::Apply(Function::Record(layout), _) => {
                self.printer.vocabulary.record(layout, parts(self))
            }
            // An opaque value could pass for its own absence, so it alone stands in a list.
            Node::Apply(Function::Optional, present)
                if present.iter().any(|part| {
                    part.layout().is_some() || matches!(part.node(), Node::Constant(_))
                }) =>
            {
                parts(self).remove(0)
            }
            Node::Apply(Function::Optional | Function::List, _) => list(parts(self)),
            _ => value(self, term),
        }
    }

    fn fresh(&mut self, value: Term, context: &[Term]) -> Expr {
        let context = self.exprs(context);
        let var = self.introduce(value);
        self.push(Statement::New(var.clone(), context));
        Expr::Use(var)
    }

    /// A model declares no `not_given` constant, so ProVerif refuses a process that needs a value
    /// which it was not given. That is what keeps long-term secret keys from a forger.
    fn unbound(&mut self, term: Term) -> Expr {
        let Some((net, _)) = self.unread.iter().find(|(_, kept)| *kept == term).cloned() else {
            return Expr::constant(format!("not_given_{term}"));
        };
        let var = self.introduce(term);
        self.push(Statement::In(Expr::Use(net), var.clone()));
        Expr::Use(var)
    }

    /// A log is named after its first and last message, as in the papers: `CH_SH`.
    fn log(&mut self, log: Term) -> Expr {
        let value = self.appended(log);
        let name = |message| self.bound.get(message).map_or("message", |var| &var.name);
        let name = match &log.messages()[..] {
            [first, .., last] => format!("{}_{}", name(first), name(last)),
            only => format!("{}_alone", name(&only[0])),
        };
        self.bind(&name, log, value)
    }

    fn appended(&mut self, log: Term) -> Expr {
        match log.application() {
            Some((Function::Append, &[before, last])) if !self.bound.contains_key(&log) => {
                Expr::apply("append", [self.appended(before), self.expr(last)])
            }
            _ => self.expr(log),
        }
    }

    fn application(&mut self, term: Term) -> Expr {
        let Some((function, arguments)) = term.application() else {
            return self.expr(term);
        };
        let mut arguments = arguments.to_vec();
        let symbol = match function {
            Function::Record(_) | Function::List | Function::Optional => {
                return self.part(term, &mut Self::expr);
            }
            Function::Declared(NEW) => return self.fresh(arguments[0], &arguments[1..]),
            Function::Declared(name) => name,
            Function::SecretKey(_) => "secret_key",
            Function::PublicKey(_) => "public_key",
            Function::SharedSecret(_) => {
                self.draw_coins(&arguments);
                "shared_secret"
            }
            Function::Ciphertext(_) => {
                arguments = arguments[1].arguments().to_vec();
                self.draw_coins(&arguments);
                "encapsulate"
            }
            Function::Decapsulate(_) => "decapsulate",
            Function::Certificate(_) => "not_given_certificate",
            Function::Signature(_) => "signed",
            Function::CertificateHash => "hash_of_certificate",
            Function::Append => "append",
            Function::Digest(_) => "hash",
            Function::Extract(_) => "hkdf_extract",
            Function::Expand(_) => "hkdf_expand",
            Function::Hmac(_) | Function::Mac => "mac",
            Function::Hash => &format!("hash{}", arguments.len()),
            // An input of one part stands bare, and any other as a list.
            Function::Kdf(output) => {
                if arguments.len() != 2 {
                    let input = Function::List.of(arguments.split_off(1));
                    arguments.push(input);
                }
                &format!("kdf{output}")
            }
            Function::Seal => "seal",
            Function::Xor => "xor",
        };
        arguments.splice(..0, function.algorithm().map(Term::constant));
        Expr::apply(symbol, self.exprs(&arguments))
    }

    /// Coins that have not been drawn yet are new for each key that they serve.
    fn draw_coins(&mut self, key_and_coins: &[Term]) {
        if let &[key, coins] = key_and_coins
            && matches!(coins.node(), Node::Random(_))
            && !self.bound.contains_key(&coins)
        {
            self.fresh(coins, &[key]);
        }
    }
}
