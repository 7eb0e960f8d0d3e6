//! Spells terms in ProVerif, and names each secret and transcript where a run first needs it.

use kemtls_spec::algorithms::{Kem, Suite};
use kemtls_spec::handshake::{KeyName, Role};

use super::bindings::Bindings;
use super::syntax::{Expr, Statement, Var};
use super::vocabulary::{Vocabulary, named};
use crate::notation::abbreviation;
use crate::shape::to_message;
use crate::{Encapsulation, Function, Name, Node, Stage, Term};

/// What has a name at one point of a KEMTLS run.
pub type Scope<'a> = Bindings<Term, Context<'a>>;

/// The symbols so far, and the transcripts and suites that have a name.
#[derive(Clone)]
pub struct Context<'a> {
    vocabulary: &'a Vocabulary,
    logs: Vec<(Vec<Term>, Var)>,
    suites: Vec<(Suite, Var)>,
}

impl<'a> Scope<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> Self {
        Self::within(Context {
            vocabulary,
            logs: Vec::new(),
            suites: Vec::new(),
        })
    }

    /// Gives the term this name.
    pub fn define(&mut self, name: &str, term: &Term) -> Expr {
        let value = self.expr(term);
        self.bind(name, term, value)
    }

    /// The suite as a variable, so that the steps after a negotiation are the same for each outcome.
    pub fn suite(&mut self, suite: Suite) -> Expr {
        if let Some((_, var)) = self
            .context
            .suites
            .iter()
            .find(|(known, _)| *known == suite)
        {
            return Expr::Use(var.clone());
        }
        let var = self.variable("suite");
        self.context.suites.push((suite, var.clone()));
        self.push(Statement::Let(var.clone(), named(suite)));
        Expr::Use(var)
    }

    /// A sequence of messages, named after its first and last as in the paper: `CH_SH`.
    pub fn log(&mut self, messages: &[Term]) -> Expr {
        let known = self
            .context
            .logs
            .iter()
            .filter(|(log, _)| messages.starts_with(log));
        let (done, mut log) = match known.max_by_key(|(log, _)| log.len()) {
            Some((prefix, var)) => (prefix.len(), Expr::Use(var.clone())),
            None => (0, Expr::constant("no_messages")),
        };
        let ([first, ..], [.., last]) = (messages, &messages[done..]) else {
            return log;
        };
        for message in &messages[done..] {
            log = Expr::apply("append", [log, self.expr(message)]);
        }
        let name = |term| self.lookup(term).map_or("message", |var| &var.name);
        let last = if messages.len() == 1 {
            "alone"
        } else {
            name(last)
        };
        let var = self.variable(&format!("{}_{last}", name(first)));
        self.context.logs.push((messages.to_vec(), var.clone()));
        self.push(Statement::Let(var.clone(), log));
        Expr::Use(var)
    }

    /// Names a message that is known in full.
    pub fn message(&mut self, message: &Term, sender: Role) -> Expr {
        let kind = message.shape().map(|shape| shape.kind());
        let name = kind.map_or("message", |kind| abbreviation(kind, sender));
        let value = self.application(message);
        self.bind(name, message, value)
    }

    /// A message whose unknown fields are bound here.
    pub fn pattern(&mut self, message: &Term) -> Expr {
        match (message.node(), to_message(message)) {
            (Node::Variable(field), _) if self.lookup(message).is_none() => {
                Expr::Bind(self.introduce(field.stem, message))
            }
            (_, Some(message)) => self
                .context
                .vocabulary
                .message(message, |field| self.pattern(&field)),
            _ => self.expr(message),
        }
    }

    /// An accepted stage: its number, suite, session identifier and key.
    pub fn stage(&mut self, stage: &Stage) -> [Expr; 4] {
        let log = self.log(&stage.sid.messages);
        if let [secret, ..] = stage.key.secret.arguments() {
            self.secret(secret_behind(stage.key.name), secret);
        }
        let name = format!("{:?}", stage.key.name).to_uppercase();
        [
            Expr::constant(format!("stage{}", stage.number)),
            self.suite(stage.key.suite),
            Expr::apply(
                "Sid",
                [self.context.vocabulary.key_name(stage.sid.name), log],
            ),
            self.define(&name, &stage.key.secret),
        ]
    }

    /// Names a secret of the key schedule, unless it has a name.
    fn secret(&mut self, name: &str, term: &Term) {
        if self.lookup(term).is_none() && matches!(term.function(), Some(Function::Extract(_))) {
            let value = self.application(term);
            self.bind(name, term, value);
        }
    }

    pub fn expr(&mut self, term: &Term) -> Expr {
        if let Some(var) = self.lookup(term) {
            return Expr::Use(var.clone());
        }
        match term.node() {
            Node::Name(Name::Zero) => Expr::constant("zero"),
            Node::Name(Name::Empty) => Expr::constant("empty"),
            Node::Name(Name::EphemeralSeed(_)) => {
                Expr::apply("ephemeral_seed", [self.fresh("seed", term, vec![])])
            }
            Node::Name(name @ (Name::Nonce(_) | Name::SessionId | Name::Coins(_))) => {
                self.fresh(&name.to_string(), term, vec![])
            }
            // A model declares none of these, so ProVerif refuses a process that needs one which
            // it was not given. That is what keeps long-term secret keys from the forger.
            Node::Name(Name::Public(text)) => Expr::constant(format!("not_given_{text}")),
            Node::Name(name @ Name::LongTermSeed(_)) => Expr::constant(format!("not_given_{name}")),
            Node::Variable(variable) => Expr::constant(format!("not_given_{variable}")),
            Node::Apply(..) => {
                let value = self.application(term);
                match name_for(term) {
                    Some(name) => self.bind(&name, term, value),
                    None => value,
                }
            }
        }
    }

    /// One of the two results of an encapsulation, whose coins are new for each key.
    fn encapsulation(&mut self, result: &str, kem: Kem, shared: &Term) -> Expr {
        let [key, coins] = shared.arguments() else {
            unreachable!("a shared secret is made of a key and coins");
        };
        let key = self.expr(key);
        let coins = match self.lookup(coins) {
            Some(var) => Expr::Use(var.clone()),
            None => {
                let name = format!("coins_{}", subscript(shared));
                self.fresh(&name, coins, vec![key.clone()])
            }
        };
        Expr::apply(result, [named(kem), key, coins])
    }

    fn application(&mut self, term: &Term) -> Expr {
        if let Some(message) = to_message(term) {
            return self
                .context
                .vocabulary
                .message(message, |field| self.expr(&field));
        }
        let Node::Apply(function, arguments) = term.node() else {
            return self.expr(term);
        };
        let (symbol, algorithm) = match *function {
            Function::Hash(suite) => {
                return Expr::apply("hash", [self.suite(suite), self.log(arguments)]);
            }
            Function::Expand(suite, label) => {
                let (secret, context) = (self.expr(&arguments[0]), self.expr(&arguments[1]));
                let label = self.context.vocabulary.label(label);
                return Expr::apply("hkdf_expand", [self.suite(suite), secret, label, context]);
            }
            Function::SharedSecret(kem) => return self.encapsulation("shared_secret", kem, term),
            Function::Ciphertext(kem) => {
                return self.encapsulation("encapsulate", kem, &arguments[1]);
            }
            Function::Mac(suite) => {
                if let [secret, ..] = arguments[0].arguments() {
                    self.secret("MS", secret);
                }
                ("mac", Some(self.suite(suite)))
            }
            Function::Extract(suite) => ("hkdf_extract", Some(self.suite(suite))),
            Function::SecretKey(kem) => ("secret_key", Some(named(kem))),
            Function::Certificate(kem) => ("not_given_certificate", Some(named(kem))),
            Function::PublicKey(_) => ("public_key", None),
            Function::Decapsulate => ("decapsulate", None),
            Function::CertificateHash => ("hash_of_certificate", None),
            Function::Message(_) => return self.expr(term),
        };
        let arguments = Vec::from_iter(arguments.iter().map(|argument| self.expr(argument)));
        Expr::apply(symbol, algorithm.into_iter().chain(arguments))
    }
}

/// The name of a term that is worth one, where its use does not give a better.
fn name_for(term: &Term) -> Option<String> {
    let arguments = term.arguments();
    let name = match (term.function()?, arguments) {
        (Function::SecretKey(_), _) => "sk_e",
        (Function::PublicKey(_), _) => "pk_e",
        (Function::Mac(_), _) => "verify_data",
        (Function::Extract(_), [salt, _]) if *salt == Name::Zero.into() => "ES",
        (Function::Extract(_), _) => "derived_secret",
        (Function::Expand(..), _) if arguments[1] == Name::Empty.into() => "finished_key",
        (Function::Expand(..), _) if arguments[1].arguments().is_empty() => "salt",
        (Function::Ciphertext(_), [_, shared]) => {
            return Some(format!("ct_{}", subscript(shared)));
        }
        (Function::SharedSecret(_), _) => return Some(format!("ss_{}", subscript(term))),
        (Function::Decapsulate, [_, ciphertext]) => match ciphertext.node() {
            Node::Variable(field) => return Some(field.stem.replace("ct_", "ss_")),
            _ => "ss",
        },
        _ => return None,
    };
    Some(name.to_owned())
}

/// Whose key a shared secret is for, as the paper writes it.
fn subscript(shared: &Term) -> &'static str {
    match shared.encapsulation() {
        Some(Encapsulation::Server | Encapsulation::PreDistributed) => "S",
        Some(Encapsulation::Client) => "C",
        Some(Encapsulation::Ephemeral) | None => "e",
    }
}

/// The paper's name for the secret that a stage key is expanded from.
fn secret_behind(key: KeyName) -> &'static str {
    match key {
        KeyName::Ets => "ES",
        KeyName::Chts | KeyName::Shts => "HS",
        KeyName::Cahts | KeyName::Sahts => "AHS",
        KeyName::Cats | KeyName::Sats => "MS",
    }
}
