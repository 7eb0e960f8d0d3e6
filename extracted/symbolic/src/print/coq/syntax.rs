//! How terms and definitions are written.

use std::collections::HashMap;

use crate::core::{Function, Node, Term, Variable, intern};

const WIDTH: usize = 110;
const KEY_OF: &str = "KeyOf";

/// Coq's keywords, and the functions that printed terms use.
const RESERVED: &str = "as at cofix else end exists fix for forall fun if in let match return \
    require then using where with certificate hash kdf logged nothing seal shared this tuple xor";

/// The long-term secret key of whichever party this unknown value stands for.
pub fn key_of(owner: Term) -> Term {
    Term::declared(KEY_OF, [owner])
}

/// This text of Coq's, which must need no parentheses.
pub fn literal(text: impl ToString) -> Term {
    Term::declared(text.to_string(), [])
}

/// A string of Coq's.
pub fn quoted(text: &str) -> Term {
    literal(format!("\"{}\"", text.replace('"', "\"\"")))
}

/// The name, changed if Coq has another use for it.
pub fn free(name: &str) -> String {
    let is_reserved = RESERVED.split(' ').any(|word| word == name);
    format!("{name}{}", if is_reserved { "'" } else { "" })
}

/// The stem, with a number if it is taken.
pub fn unused<K>(stem: &str, taken: &HashMap<K, String>) -> String {
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    let mut all = [free(stem)].into_iter().chain(numbered);
    all.find(|name| !taken.values().any(|it| it == name))
        .expect("there is no end of them")
}

pub fn constructor(message: &str) -> String {
    format!("msg_{message}")
}

/// The first line of a definition whose parameters are terms.
pub fn heading(name: &str, parameters: &[String], result: &str) -> String {
    let binder = match parameters {
        [] => String::new(),
        _ => format!(" ({} : term)", parameters.join(" ")),
    };
    filled(0, &format!("Definition {name}{binder} : {result} :="))
}

/// The text at this indentation, broken at spaces outside strings.
pub fn filled(indent: usize, text: &str) -> String {
    let mut in_string = false;
    let words = text.split(|letter| {
        in_string ^= letter == '"';
        letter == ' ' && !in_string
    });
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => *line += &format!(" {word}"),
            Some(_) => lines.push(format!("{:indent$}    {word}", "")),
            None => lines.push(format!("{:indent$}{word}", "")),
        }
    }
    lines.join("\n")
}

/// The text as an argument.
pub fn enclosed(text: String) -> String {
    if text.contains(' ') && !text.starts_with(['[', '"']) {
        format!("({text})")
    } else {
        text
    }
}

fn variable_name(term: Term) -> Option<String> {
    match *term.node() {
        Node::Given(name)
        | Node::Variable(Variable {
            stem: name,
            number: 1,
        }) => Some(name.into()),
        Node::Variable(Variable { stem, number }) => Some(format!("{stem} {number}")),
        _ => None,
    }
}

/// The outermost layer of a term, as Coq has it.
pub struct Layer {
    pub head: String,
    pub arguments: Vec<Term>,
    /// The items of a last argument that is a list.
    pub list: Option<Vec<Term>>,
    /// The random value that this layer stands for. Coq does not see it within, so the role must
    /// have no other use for it.
    pub consumes: Option<Term>,
}

impl Layer {
    /// The layer, or what the step does that cannot be written.
    pub fn of(term: Term) -> Result<Self, String> {
        let plain = |head: &str, arguments: &[Term]| Self {
            head: head.to_owned(),
            arguments: arguments.to_vec(),
            list: None,
            consumes: None,
        };
        let listed = |head, arguments: &[Term], items: &[Term]| Self {
            list: Some(items.to_vec()),
            ..plain(head, arguments)
        };
        let drawn = |head, arguments: &[Term], random| Self {
            consumes: Some(random),
            ..plain(head, &[&[literal("this")], arguments].concat())
        };
        let (function, arguments) = match *term.node() {
            Node::Constant(text) | Node::Label(text) => return Ok(plain("Const", &[quoted(text)])),
            Node::Random(name) => return Ok(drawn("Nonce", &[quoted(name)], term)),
            Node::Apply(function, ref arguments) => (function, &arguments[..]),
            _ => {
                let name = variable_name(term).unwrap_or_default();
                return Ok(plain("Var", &[quoted(&name)]));
            }
        };
        let last = arguments.last().map(|it| it.node());
        Ok(match (function, arguments, last) {
            (Function::Declared(KEY_OF), &[owner], _) => {
                let name = variable_name(owner).ok_or("takes a known value for a party")?;
                plain(KEY_OF, &[quoted(&name)])
            }
            (Function::Declared(name), ..) => plain(name, arguments),
            (Function::SecretKey(_), &[seed], Some(Node::Random(_))) => {
                drawn("EphemeralKey", &[], seed)
            }
            (Function::SharedSecret(_), &[key, coins], Some(Node::Random(name))) => {
                drawn("SharedSecret", &[quoted(name), key], coins)
            }
            (Function::Ciphertext(_), &[key, secret], Some(&Node::Variable(variable))) => {
                let stem = intern(format!("coins_of_{}", variable.stem));
                let coins = Variable { stem, ..variable }.into();
                plain("Encaps", &[key, secret, coins])
            }
            (
                Function::Ciphertext(_),
                &[key, secret],
                Some(Node::Apply(Function::SharedSecret(_), _)),
            ) => plain("Encaps", &[key, secret, Term::constant("coins")]),
            (Function::PublicKey(_), ..) => plain("Pk", arguments),
            (Function::Certificate(_), ..) => plain("certificate", arguments),
            (Function::CertificateHash | Function::Digest(_), ..) => plain("Hash", arguments),
            (Function::Append, ..) => plain("logged", arguments),
            (Function::Extract(_), ..) => plain("Extract", arguments),
            (Function::Expand(_), ..) => plain("Expand", arguments),
            (Function::Hmac(_) | Function::Mac, ..) => plain("Hmac", arguments),
            (Function::Seal, ..) => plain("seal", arguments),
            (Function::Xor, ..) => plain("xor", arguments),
            (Function::Hash, ..) => listed("hash", &[], arguments),
            (Function::Kdf(output), &[key, ref input @ ..], _) => {
                listed("kdf", &[literal(output), key], input)
            }
            (Function::Record(layout), ..) => plain(&constructor(layout.name), arguments),
            (Function::List | Function::Optional, [], _) => plain("nothing", &[]),
            (Function::List | Function::Optional, ..) => listed("tuple", &[], arguments),
            _ => return Err("uses a KEM on a value that is not drawn for that".to_owned()),
        })
    }

    /// The layer, around these texts of its parts.
    pub fn text<E>(&self, mut part: impl FnMut(Term) -> Result<String, E>) -> Result<String, E> {
        let mut words = vec![self.head.clone()];
        for &argument in &self.arguments {
            words.push(enclosed(part(argument)?));
        }
        if let Some(items) = &self.list {
            let items = items.iter().map(|&item| part(item));
            words.push(format!(
                "[{}]",
                items.collect::<Result<Vec<_>, _>>()?.join("; ")
            ));
        }
        Ok(words.join(" "))
    }
}
