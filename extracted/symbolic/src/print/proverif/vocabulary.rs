//! The specification's labels and messages, as ProVerif symbols.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use message_fields::Layout;

use super::syntax::Expr;
use crate::core::Term;
use crate::core::message::content;

/// The symbols that the roles have used so far.
#[derive(Default)]
pub struct Vocabulary {
    layouts: RefCell<BTreeMap<&'static str, &'static Layout>>,
    labels: RefCell<BTreeSet<&'static str>>,
    /// The messages that are sent, and whether under a key.
    sent: RefCell<Vec<(Term, bool)>>,
}

/// A label's identifier. Different texts get different ones.
fn identifier(label: &str) -> String {
    let letters = label.bytes().map(|byte| match byte {
        b' ' => "_".to_owned(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("'{byte:02x}"),
    });
    format!("label_{}", String::from_iter(letters))
}

fn constants(names: &[&str]) -> String {
    format!("const {}: bitstring.\n", names.join(", "))
}

fn field_names(layout: &Layout) -> Vec<&'static str> {
    layout.fields.iter().map(|field| field.name).collect()
}

/// Matches every message of this one's kind, in the same envelope.
fn pattern(message: Term) -> String {
    let inner = content(message);
    let fields = Vec::from_iter(message.arguments().iter().map(|&field| {
        if content(field) == inner {
            pattern(field)
        } else {
            "_".to_owned()
        }
    }));
    let name = message.kind().unwrap_or("_");
    if fields.is_empty() {
        name.to_owned()
    } else {
        format!("{name}({})", fields.join(", "))
    }
}

impl Vocabulary {
    pub fn label(&self, text: &'static str) -> Expr {
        self.labels.borrow_mut().insert(text);
        Expr::constant(identifier(text))
    }

    pub fn record(&self, layout: &'static Layout, fields: Vec<Expr>) -> Expr {
        self.layouts.borrow_mut().insert(layout.name, layout);
        Expr::apply(layout.name, fields)
    }

    pub fn note_sent(&self, message: Term, sealed: bool) {
        self.sent.borrow_mut().push((message, sealed));
    }

    /// A pattern for each message that is sent, and its kind.
    pub fn patterns(&self) -> Vec<(String, &'static str)> {
        let sent = self.sent.borrow();
        Vec::from_iter(
            sent.iter()
                .filter_map(|&(it, _)| Some((pattern(it), content(it).kind()?))),
        )
    }

    pub fn declarations(&self, groups: &[(&str, &[&[&str]])]) -> String {
        let mut text = String::new();
        for (comment, lines) in groups {
            text += &format!("\n(* {comment} *)\n");
            text.extend(lines.iter().map(|names| constants(names)));
        }
        text += "\n(* One label for each text. *)\n";
        text.extend((self.labels.borrow().iter()).map(|label| constants(&[&identifier(label)])));
        text += "\n(* Messages and their parts. Anyone can build one, and take it apart. *)\n";
        for (name, layout) in self.layouts.borrow().iter() {
            text += &if layout.fields.is_empty() {
                format!("\n{}", constants(&[name]))
            } else {
                let sorts = vec!["bitstring"; layout.fields.len()].join(", ");
                let fields = field_names(layout).join(", ");
                format!("\n(* {fields} *)\nfun {name}({sorts}): bitstring [data].\n")
            };
        }
        text
    }

    pub fn sealing_hints(&self) -> String {
        let mut text = String::from("\n");
        let sent = self.sent.borrow();
        let sealed = sent
            .iter()
            .filter(|(_, sealed)| *sealed)
            .filter_map(|(it, _)| it.layout());
        for layout in BTreeMap::from_iter(sealed.map(|it| (it.name, it))).into_values() {
            let fields = field_names(layout);
            let variables = [&["sealing_key"], &fields[..]].concat().join(", ");
            let mut message = layout.name.to_owned();
            if !fields.is_empty() {
                message += &format!("( *{} )", fields.join(", *"));
            }
            text += &format!(
                "noselect {variables}: bitstring; attacker(sealed( *sealing_key, {message})).\n"
            );
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::identifier;

    #[test]
    fn labels_that_differ_keep_apart() {
        assert_eq!(identifier("c hs traffic"), "label_c_hs_traffic");
        assert_eq!(identifier("c_hs-traffic"), "label_c'5fhs'2dtraffic");
    }
}
