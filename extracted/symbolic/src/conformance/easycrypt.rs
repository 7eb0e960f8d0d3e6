//! Prints each variant's handshake as an EasyCrypt definition.

use super::handshake::{Deed, Handshake};
use super::spelling::{Expression, Meaning, Random};
use super::{NOTICE, Specified};
use crate::GeneratedFile;

pub fn handshake(specified: &[Specified]) -> GeneratedFile {
    let mut text = format!(
        "(* {NOTICE}\n\n   \
         What each role of the specification does in an honest run. *)\n\
         require import AllCore List.\n\
         require import Session Primitives Variants Kemtls HonestRun Conformance.\n"
    );
    for (variant, handshake) in specified {
        let name = variant.identifier();
        let header = format!("op {name}_handshake (s : setup) (as_role : role) : deed list =");
        text += &match handshake.as_ref().map_err(String::clone).and_then(body) {
            Ok(body) => format!("\n{header}\n{body}"),
            Err(why) => format!(
                "\n(* No model conforms to this run: {}. *)\n{header} [].\n",
                why.replace('*', "")
            ),
        };
    }
    let path = "proofs/easycrypt/Generated/Handshakes.ec".to_owned();
    GeneratedFile { path, text }
}

fn body(handshake: &Handshake) -> Result<String, String> {
    let printer = Printer(&handshake.names);
    let mut text = String::new();
    for (name, meaning) in &handshake.names {
        let value = match meaning {
            Meaning::Random(origin) => printer.random(origin)?,
            Meaning::Abbreviation(expression) => printer.term(expression)?,
        };
        text += &format!("  let {} = {value} in\n", variable(name));
    }
    for (role, deeds) in &handshake.roles {
        let mut lines = Vec::new();
        let mut place = 0;
        for (step, deed) in deeds {
            lines.push(format!("(* {step:?} *) {}", printer.deed(deed, place)?));
            place += usize::from(matches!(deed, Deed::Sent(_) | Deed::Read(_)));
        }
        let lines = lines.join(";\n     ");
        text += &format!("  if as_role = {role:?} then\n    [{lines}]\n  else\n");
    }
    Ok(text + "    [].\n")
}

/// Knows what each name stands for.
struct Printer<'a>(&'a [(String, Meaning)]);

impl Printer<'_> {
    /// The place is that of the next message in the transcript.
    fn deed(&self, deed: &Deed, place: usize) -> Result<String, String> {
        Ok(match deed {
            Deed::Sent(wire) => format!("Sent ({})", self.wire(wire, place)?),
            Deed::Read(wire) => format!("Read ({})", self.wire(wire, place)?),
            Deed::TookPeer(name) => format!("TookPeer {}", self.argument(name)?),
            Deed::Accepted {
                stage,
                name,
                log,
                key,
            } => {
                let (initial, rest) = name.split_at(1);
                let (log, key) = (self.log(log)?, self.argument(key)?);
                let rest = rest.to_lowercase();
                format!("AcceptedStage {stage} ({initial}{rest}, {log}) {key}")
            }
        })
    }

    fn wire(&self, wire: &Expression, place: usize) -> Result<String, String> {
        Ok(match wire {
            Expression::Apply("seal", parts) => {
                let (key, message) = (self.argument(&parts[0])?, self.argument(&parts[1])?);
                format!("Sealed (seal {key} {place} {message})")
            }
            _ => format!("Clear {}", self.argument(wire)?),
        })
    }

    fn random(&self, origin: &Random) -> Result<String, String> {
        Ok(match origin {
            Random::Nonce(role) => format!("nonce_of (coins_of s {role:?})"),
            Random::EphemeralKey => "ephemeral_pair (coins_of s Client)".to_owned(),
            Random::LongTermKey(role) => format!("long_term_pair s {role:?}"),
            Random::SharedSecret { key, .. } => format!("{}.`2", self.encapsulation(origin, key)?),
        })
    }

    /// The ciphertext and the secret that the maker of this secret gets for the key.
    fn encapsulation(&self, secret: &Random, key: &Expression) -> Result<String, String> {
        let Random::SharedSecret { maker, purpose, .. } = secret else {
            return Err("a ciphertext holds no shared secret".to_owned());
        };
        let kem = match *purpose {
            "ss_e" => "Ephemeral",
            _ => "LongTerm",
        };
        let key = self.argument(key)?;
        Ok(format!("(encapsulation s {maker:?} {kem} {key})"))
    }

    fn term(&self, expression: &Expression) -> Result<String, String> {
        let unknown = || format!("the model has no {expression:?}");
        Ok(match expression {
            Expression::Named(name) => variable(name),
            Expression::Party(role) => format!("party_of {role:?}"),
            Expression::Text(text) if text == "0" => "zero".to_owned(),
            Expression::Tuple(items) => match &items[..] {
                [Expression::Text(tag), fields @ ..] => self.message(tag, fields)?,
                _ => return Err(unknown()),
            },
            Expression::Apply(function, arguments) => match (*function, &arguments[..]) {
                ("pk", [pair]) => format!("{}.`1", self.argument(pair)?),
                ("encaps", [key, Expression::Named(secret), _]) => {
                    match self.0.iter().find(|(name, _)| name == secret) {
                        Some((_, Meaning::Random(secret))) => {
                            format!("{}.`1", self.encapsulation(secret, key)?)
                        }
                        _ => return Err(unknown()),
                    }
                }
                ("hash", [log]) => format!("hash {}", self.log(log)?),
                ("extract", _) => self.applied("extract", arguments)?,
                ("hmac", _) => self.applied("mac", arguments)?,
                ("expand", [secret, Expression::Text(text), context]) => {
                    let context = match context {
                        Expression::Tuple(nothing) if nothing.is_empty() => "None".to_owned(),
                        _ => format!("(Some {})", self.argument(context)?),
                    };
                    let (secret, label) = (self.argument(secret)?, label(text)?);
                    format!("expand {secret} {label} {context}")
                }
                _ => return Err(unknown()),
            },
            _ => return Err(unknown()),
        })
    }

    /// The model's messages have no session id, server name or lists of algorithms. Its
    /// `PdkClientHello` has the certificate in place of its hash, and its `ServerHello` no echo.
    fn message(&self, tag: &str, fields: &[Expression]) -> Result<String, String> {
        use Expression::{Algorithms, Apply, Incidental, Text, Tuple};
        let unknown = || format!("the model has no {tag} with {fields:?}");
        let kept = |field: &&Expression| !matches!(field, Incidental(_) | Algorithms(_));
        let kept = Vec::from_iter(fields.iter().filter(kept));
        match (tag, &kept[..]) {
            ("PdkClientHello", &[nonce, share, Apply("hash", hashed), ciphertext, Text(flag)]) => {
                let [Tuple(certificate)] = &hashed[..] else {
                    return Err(unknown());
                };
                let follows = match flag.as_str() {
                    "certificate follows" => true,
                    "no certificate" => false,
                    _ => return Err(unknown()),
                };
                let fields = [nonce, share].into_iter().chain(certificate);
                let hello = self.applied(tag, fields.chain([ciphertext]))?;
                Ok(format!("{hello} {follows}"))
            }
            ("PdkServerHello", &[nonce, ciphertext, echo]) if self.is_offered(echo) => {
                self.applied("ServerHello", [nonce, ciphertext])
            }
            ("PdkClientHello" | "PdkServerHello", _) => Err(unknown()),
            _ => self.applied(tag, kept),
        }
    }

    /// Whether this is the hash by which a `PdkClientHello` of the run names a certificate.
    fn is_offered(&self, hash: &Expression) -> bool {
        self.0.iter().any(|(_, meaning)| match meaning {
            Meaning::Abbreviation(Expression::Tuple(items)) => matches!(
                &items[..],
                [Expression::Text(tag), .., offered, _, _] if tag == "PdkClientHello" && offered == hash
            ),
            _ => false,
        })
    }

    fn applied<'a>(
        &self,
        function: &str,
        arguments: impl IntoIterator<Item = &'a Expression>,
    ) -> Result<String, String> {
        let mut text = function.to_owned();
        for argument in arguments {
            text += &format!(" {}", self.argument(argument)?);
        }
        Ok(text)
    }

    /// This model keeps a log oldest first.
    fn log(&self, log: &Expression) -> Result<String, String> {
        let Expression::Tuple(messages) = log else {
            return Err("the model hashes transcripts only".to_owned());
        };
        let messages: Result<Vec<_>, _> = messages.iter().rev().map(|one| self.term(one)).collect();
        Ok(format!("[{}]", messages?.join("; ")))
    }

    fn argument(&self, expression: &Expression) -> Result<String, String> {
        let term = self.term(expression)?;
        Ok(if term.contains(' ') {
            format!("({term})")
        } else {
            term
        })
    }
}

/// EasyCrypt's variables start in lower case.
fn variable(name: &str) -> String {
    name.to_lowercase()
}

/// The name under which the model keeps a label. Different labels get different names.
fn label(text: &str) -> Result<String, String> {
    if text.chars().all(|c| c.is_ascii_alphanumeric() || c == ' ') {
        Ok(format!("label_{}", text.replace(' ', "_")))
    } else {
        Err(format!("the model has no label {text}"))
    }
}
