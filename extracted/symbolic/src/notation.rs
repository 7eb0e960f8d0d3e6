//! Terms, paths and trees as text for a person to read.
//!
//! A term alone is written in full. A path or tree names each sent message, extracted secret and
//! stage key when it first occurs, and uses the name from then on. The suite or KEM of a function
//! is left out: the hellos show them, and `Debug` writes them all.

use std::fmt::{self, Debug, Display, Formatter};

use kemtls_spec::algorithms::Group;
use kemtls_spec::handshake::{KeyName, MessageKind, Role, Step};

use crate::{
    Branch, Check, Encapsulation, Ending, Entry, Event, Function, Key, Name, Next, Node, Outcome,
    Path, Shape, Term, Tree, Variable, Variant,
};

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&Scope::default().term(self))
    }
}

impl Debug for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.node() {
            Node::Apply(function, arguments) => write!(f, "{function:?}{arguments:?}"),
            Node::Name(_) | Node::Variable(_) => write!(f, "{self}"),
        }
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Zero => f.write_str("0"),
            Self::Empty => f.write_str("\"\""),
            Self::Public(text) => write!(f, "{text:?}"),
            Self::LongTermSeed(party) => write!(f, "seed_of_{party}"),
            Self::Nonce(role) => write!(f, "{}_nonce", role_name(*role)),
            Self::SessionId => f.write_str("session_id"),
            Self::EphemeralSeed(place) => write!(f, "seed_e{place}"),
            Self::Coins(which) => write!(f, "coins_{}", subscript(*which)),
        }
    }
}

impl Display for Variable {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.stem, self.number)
    }
}

impl Display for Variant {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Sauth => "sauth",
            Self::Mutual => "mutual",
            Self::PdkSauth => "pdk-sauth",
            Self::PdkMutual => "pdk-mutual",
        })
    }
}

impl Display for Shape {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.kind())?;
        match self {
            Self::ClientHello(offer) => {
                let groups = list(offer.groups.iter().map(group));
                write!(
                    f,
                    "<suites {:?}, shares [{groups}], authentication {:?}",
                    offer.suites, offer.authentication
                )?;
                if let Some(pdk) = offer.pdk {
                    match pdk.suite {
                        Some(suite) => write!(f, ", pdk with {suite:?}")?,
                        None => f.write_str(", pdk with an unknown suite")?,
                    }
                    if pdk.early_certificate {
                        f.write_str(", early certificate")?;
                    }
                }
                f.write_str(">")
            }
            Self::ServerHello(choice) => {
                let pdk = if choice.pdk { ", pdk" } else { "" };
                write!(f, "<{:?}, {}{pdk}>", choice.suite, group(&choice.group))
            }
            Self::CertificateRequest(kems) => write!(f, "<{kems:?}>"),
            _ => Ok(()),
        }
    }
}

impl Display for Ending {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Complete => f.write_str("complete"),
            Self::Abort(error) => write!(f, "abort: {error}"),
            Self::Waiting(step) => write!(f, "wait in step {step:?}"),
        }
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut scope = Scope::default();
        for entry in &self.entries {
            scope.write_entry(f, entry)?;
        }
        scope.write_line(f, None, &self.ending)
    }
}

impl Display for Tree {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Scope::default().write_tree(f, self)
    }
}

/// The names that are in force at one point of a path or tree, and its indentation.
#[derive(Clone, Default)]
struct Scope {
    names: Vec<(Term, String)>,
    secrets: usize,
    sends: usize,
    receives: usize,
    depth: usize,
}

impl Scope {
    /// The newest name: a certificate that is sent again must not be shown as the early one.
    fn name(&self, term: &Term) -> Option<&String> {
        self.names
            .iter()
            .rfind(|(named, _)| named == term)
            .map(|(_, name)| name)
    }

    fn term(&self, term: &Term) -> String {
        if let Some(name) = self.name(term) {
            return name.clone();
        }
        let (function, arguments) = match term.node() {
            Node::Name(name) => return name.to_string(),
            Node::Variable(variable) => return variable.to_string(),
            Node::Apply(function, arguments) => (function, arguments),
        };
        if let (Some(which), [key, _]) = (term.encapsulation(), &arguments[..]) {
            return format!("ss_{}[{}]", subscript(which), self.term(key));
        }
        let arguments = self.terms(arguments);
        let symbol = match function {
            Function::Expand(_, label) => return format!("expand<{label:?}>({arguments})"),
            Function::Message(shape) => return format!("{shape}({arguments})"),
            Function::SecretKey(_) => "sk",
            Function::PublicKey(_) => "pk",
            Function::SharedSecret(_) => "ss",
            Function::Ciphertext(_) => "encapsulate",
            Function::Decapsulate => "decapsulate",
            Function::Certificate(_) => "certificate",
            Function::CertificateHash => "certificate_hash",
            Function::Hash(_) => "hash",
            Function::Extract(_) => "extract",
            Function::Mac(_) => "mac",
        };
        format!("{symbol}({arguments})")
    }

    fn terms(&self, terms: &[Term]) -> String {
        list(terms.iter().map(|term| self.term(term)))
    }

    /// Gives the term a name, and returns the definition.
    fn define(&mut self, name: String, term: &Term) -> String {
        let definition = format!("{name} = {}", self.term(term));
        self.names.push((term.clone(), name));
        definition
    }

    fn check(&self, check: &Check) -> String {
        match check {
            Check::Parse(encoded) => format!("parse {}", self.term(encoded)),
            Check::Same(a, b) => format!("same {}, {}", self.term(a), self.term(b)),
            Check::Mac { expected, tag } => {
                format!("verify_mac {}, {}", self.term(tag), self.term(expected))
            }
            Check::Chain { owner, chain } => format!(
                "verify_chain {} of the {}",
                self.term(chain),
                role_name(*owner)
            ),
        }
    }

    fn outcome(&self, outcome: &Outcome) -> String {
        match outcome {
            Outcome::Passed => "passed".to_owned(),
            Outcome::Parsed(message) => self.term(message),
            Outcome::Certified { kem, key } => {
                format!("valid for the {kem:?} key {}", self.term(key))
            }
            Outcome::Failed => "failed".to_owned(),
        }
    }

    fn event(&mut self, event: &Event) -> String {
        match event {
            Event::NewNonce(term) | Event::EphemeralKey(term) | Event::NewSecret(term) => {
                format!("new {}", self.term(term))
            }
            Event::Receive { message, under } if message.shape().is_some() => {
                self.receives += 1;
                let name = format!("received{}", self.receives);
                format!("receive {}: {}", sealing(under), self.define(name, message))
            }
            Event::Receive { message, under } => {
                format!("receive {}: {}", sealing(under), self.term(message))
            }
            Event::Check(check, outcome) => {
                format!("{}: {}", self.check(check), self.outcome(outcome))
            }
            Event::Send { message, under } => {
                self.sends += 1;
                let definition = self.define(format!("sent{}", self.sends), message);
                format!("send {}: {definition}", sealing(under))
            }
            Event::Accept(stage) => {
                let sid = self.terms(&stage.sid.messages);
                let definition = self.define(key_name(stage.key.name), &stage.key.secret);
                format!("accept stage {}: {definition}, sid [{sid}]", stage.number)
            }
            Event::Peer(chain) => format!("peer {}", self.term(chain)),
            Event::PeerFinished => "peer finished".to_owned(),
            Event::Exporter(secret) => format!("exporter {}", self.term(secret)),
            Event::FallBack {
                early_certificate: false,
            } => "fall back".to_owned(),
            Event::FallBack {
                early_certificate: true,
            } => "fall back, dropping the early certificate".to_owned(),
        }
    }

    fn write_line(
        &self,
        f: &mut Formatter<'_>,
        step: Option<Step>,
        text: impl Display,
    ) -> fmt::Result {
        let label = step.map(|step| format!("{step:?}")).unwrap_or_default();
        writeln!(f, "{label:4}{:indent$}{text}", "", indent = 2 * self.depth)
    }

    /// Writes a `let` for each extracted secret in the term that has no name yet.
    fn write_secrets(&mut self, f: &mut Formatter<'_>, step: Step, term: &Term) -> fmt::Result {
        if self.name(term).is_some() {
            return Ok(());
        }
        for argument in term.arguments() {
            self.write_secrets(f, step, argument)?;
        }
        if let Some(Function::Extract(_)) = term.function() {
            self.secrets += 1;
            let definition = self.define(format!("secret{}", self.secrets), term);
            self.write_line(f, Some(step), format_args!("let {definition}"))?;
        }
        Ok(())
    }

    fn write_entry(&mut self, f: &mut Formatter<'_>, entry: &Entry) -> fmt::Result {
        match &entry.event {
            Event::Send { message: term, .. }
            | Event::Receive { message: term, .. }
            | Event::Check(Check::Mac { expected: term, .. }, _) => {
                self.write_secrets(f, entry.step, term)?
            }
            Event::Accept(stage) => self.write_secrets(f, entry.step, &stage.key.secret)?,
            _ => {}
        }
        let text = self.event(&entry.event);
        self.write_line(f, Some(entry.step), text)
    }

    /// A check with one arm is written as in a path, so that a pruned tree stays shallow.
    fn write_tree(mut self, f: &mut Formatter<'_>, tree: &Tree) -> fmt::Result {
        for entry in &tree.entries {
            self.write_entry(f, entry)?;
        }
        let Branch { step, check, arms } = match &tree.next {
            Next::End(ending) => return self.write_line(f, None, ending),
            Next::Branch(branch) => branch,
        };
        if let [(outcome, rest)] = &arms[..] {
            let event = Event::Check(check.clone(), outcome.clone());
            self.write_entry(f, &Entry { step: *step, event })?;
            return self.write_tree(f, rest);
        }
        if let Check::Mac { expected, .. } = check {
            self.write_secrets(f, *step, expected)?;
        }
        self.write_line(f, Some(*step), self.check(check))?;
        for (outcome, rest) in arms {
            self.write_line(f, None, format_args!("| {}", self.outcome(outcome)))?;
            Self {
                depth: self.depth + 1,
                ..self.clone()
            }
            .write_tree(f, rest)?;
        }
        Ok(())
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn group(group: &Group) -> String {
    let legacy = if group.legacy { " (legacy)" } else { "" };
    format!("{:?}{legacy}", group.kem)
}

/// The paper's abbreviation of a message from this sender.
pub(crate) fn abbreviation(kind: MessageKind, sender: Role) -> &'static str {
    match (kind, sender) {
        (MessageKind::ClientHello, _) => "CH",
        (MessageKind::ServerHello, _) => "SH",
        (MessageKind::EncryptedExtensions, _) => "EE",
        (MessageKind::CertificateRequest, _) => "CR",
        (MessageKind::Certificate, Role::Server) => "CRT",
        (MessageKind::Certificate, Role::Client) => "CCRT",
        (MessageKind::ClientKemCiphertext, _) => "CKC",
        (MessageKind::ServerKemCiphertext, _) => "SKC",
        (MessageKind::Finished, Role::Client) => "CF",
        (MessageKind::Finished, Role::Server) => "SF",
    }
}

fn key_name(name: KeyName) -> String {
    format!("{name:?}").to_uppercase()
}

fn role_name(role: Role) -> &'static str {
    match role {
        Role::Client => "client",
        Role::Server => "server",
    }
}

fn sealing(under: &Option<Key>) -> String {
    match under {
        Some(key) => format!("under {}", key_name(key.name)),
        None => "in the clear".to_owned(),
    }
}

fn subscript(which: Encapsulation) -> &'static str {
    match which {
        Encapsulation::Ephemeral => "e",
        Encapsulation::Server => "S",
        Encapsulation::PreDistributed => "S_pdk",
        Encapsulation::Client => "C",
    }
}
