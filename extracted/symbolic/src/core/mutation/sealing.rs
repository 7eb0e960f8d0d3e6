//! A message, or a field of one, sent under an earlier key or in the clear.

use super::walk::{Edit, Past, Place, Rewriter, visit};
use super::{Change, Found, Kind, Subject};
use crate::core::message::content;
use crate::core::{Branch, Check, Event, Function, Key, Next, Outcome, Step, Term, Tree};

/// Whole messages, which their sender seals and their reader opens under another key.
#[derive(Clone, Debug)]
pub struct Resent {
    /// Those that one receive may find go together, since it opens before it parses.
    messages: Vec<&'static str>,
    from: &'static str,
    to: Option<&'static str>,
}

/// The same for a field that the specification seals itself.
#[derive(Clone, Copy, Debug)]
pub struct Resealed {
    field: &'static str,
    /// The earlier field whose key it takes.
    to: Option<&'static str>,
}

/// Each field that the event sends, reads, compares or opens, with its key.
pub fn fields_of(event: &Event) -> Vec<(Term, Term)> {
    let terms = match *event {
        Event::Check(Check::Open { key, sealed, .. }, _) => return vec![(sealed, key)],
        Event::Check(Check::Same(a, b), _) => vec![a, b],
        Event::Send { message, under } | Event::Receive { message, under } if under.is_none() => {
            Term::subterms([message])
        }
        _ => Vec::new(),
    };
    let sealed = terms.into_iter().filter_map(|it| match it.application()? {
        (Function::Seal, parts) => Some((it, parts[0])),
        _ => None,
    });
    sealed.collect()
}

/// One sending of a sealed message.
#[derive(PartialEq)]
struct Sent {
    side: &'static str,
    step: Step,
    message: &'static str,
    key: &'static str,
    /// The keys that the run accepted before that one.
    earlier: Vec<&'static str>,
}

pub fn find(roles: &[Subject<'_>], found: &mut Found) {
    let (mut sent, mut received) = (Vec::new(), Vec::new());
    for role in roles {
        visit(role.tree, &role.words, &mut |past, place| {
            find_fields(past, place, found);
            let Place::Entry(entry, next) = place else {
                return;
            };
            match entry.event {
                Event::Receive {
                    under: Some(key), ..
                } => {
                    received.push((key.name, past.arrivals(next)));
                }
                Event::Send {
                    message,
                    under: Some(key),
                } => {
                    let held = past.keys.iter().map(|it| it.name);
                    let own = Sent {
                        side: role.side,
                        step: entry.step,
                        message: past.word(message).unwrap_or("message"),
                        key: key.name,
                        earlier: held.take_while(|&it| it != key.name).collect(),
                    };
                    sent.extend(Some(own).filter(|it| !sent.contains(it)));
                }
                _ => {}
            }
        });
    }
    for one in &sent {
        // Each direction has keys of its own.
        let is_own = |key: &&str| sent.iter().any(|it| (it.side, it.key) == (one.side, key));
        let earlier = one.earlier.iter().copied().filter(is_own).map(Some);
        for to in [None].into_iter().chain(earlier) {
            let resent = Resent {
                messages: travelling_with(one, &received),
                from: one.key,
                to,
            };
            let [from, to] = [resent.from, to.unwrap_or_default()].map(str::to_uppercase);
            let (name, place) = match resent.to {
                Some(_) => (&*to, format!("under {to}")),
                None => ("clear", "in the clear".to_owned()),
            };
            let name = format!("{}-under-{from}/{name}", resent.messages.join("-"));
            found.add((Kind::Key, &name), one.step, || {
                let verb = ["goes", "go"][usize::from(resent.messages.len() > 1)];
                let messages = resent.messages.join(" and ");
                let sentence = format!("{messages} {verb} {place}, and not under {from}.");
                (sentence, Change::Record(resent))
            });
        }
    }
}

/// The message, and each that a receive may find in its place.
fn travelling_with(sent: &Sent, received: &[(&str, Vec<&'static str>)]) -> Vec<&'static str> {
    let mut all = vec![sent.message];
    let meets = |all: &[&str], (key, found): &(&str, Vec<&str>)| {
        let known = found.iter().filter(|it| all.contains(it)).count();
        *key == sent.key && 0 < known && known < found.len()
    };
    while let Some((_, found)) = received.iter().find(|it| meets(&all, it)) {
        all.extend(found);
    }
    all.sort_unstable();
    all.dedup();
    all
}

fn find_fields(past: &Past<'_>, place: Place<'_>, found: &mut Found) {
    let Place::Entry(entry, _) = place else {
        return;
    };
    let Event::Send { message, .. } = entry.event else {
        return;
    };
    for (index, &(field, _)) in past.fields.iter().enumerate() {
        if !content(message)
            .arguments()
            .iter()
            .any(|&it| past.word(it) == Some(field))
        {
            continue;
        }
        let earlier = past.fields[..index].iter().map(|it| Some(it.0));
        for to in [None].into_iter().chain(earlier) {
            let (name, place) = match to {
                Some(other) => (
                    format!("key-of-{other}"),
                    format!("under the key of {other}"),
                ),
                None => ("clear".to_owned(), "in the clear".to_owned()),
            };
            found.add((Kind::Key, &format!("{field}/{name}")), entry.step, || {
                let change = Change::Field(Resealed { field, to });
                (format!("{field} goes {place}."), change)
            });
        }
    }
}

impl Resent {
    /// The key in the place of this one, for a run that holds the earlier key.
    fn key(&self, messages: &[&str], under: Option<Key>, past: &Past<'_>) -> Option<Option<Key>> {
        let is_meant = messages.iter().any(|it| self.messages.contains(it));
        under.filter(|key| is_meant && key.name == self.from)?;
        match self.to {
            Some(name) => past
                .keys
                .iter()
                .find(|it| it.name == name)
                .copied()
                .map(Some),
            None => Some(None),
        }
    }
}

impl Edit for Resent {
    fn event(&self, event: &Event, next: &Next, past: &Past<'_>) -> Option<Event> {
        Some(match *event {
            Event::Send { message, under } => {
                let under = self.key(&[past.word(message)?], under, past)?;
                Event::Send { message, under }
            }
            Event::Receive { message, under } => {
                let under = self.key(&past.arrivals(next), under, past)?;
                Event::Receive { message, under }
            }
            _ => return None,
        })
    }
}

impl Resealed {
    fn key(self, rewriter: &mut Rewriter<'_>) -> Option<Term> {
        let (_, key) = *(rewriter.past.fields.iter()).find(|it| Some(it.0) == self.to)?;
        Some(rewriter.term(key))
    }
}

impl Edit for Resealed {
    fn term(&self, term: Term, rewriter: &mut Rewriter<'_>) -> Option<Term> {
        if term.function()? != Function::Seal || rewriter.past.word(term)? != self.field {
            return None;
        }
        let parts = rewriter.parts(term);
        Some(match self.to {
            Some(_) => Function::Seal.of([self.key(rewriter)?, parts[1], parts[2]]),
            None => parts[2],
        })
    }

    fn branch(&self, branch: &Branch, mut changed: Branch, rewriter: &mut Rewriter<'_>) -> Tree {
        let is_meant = matches!(branch.check, Check::Open { sealed, .. }
            if rewriter.past.word(sealed) == Some(self.field));
        match (&mut changed.check, &changed.arms[0], self.to) {
            (Check::Open { key, .. }, _, Some(_)) if is_meant => {
                *key = self.key(rewriter).unwrap_or(*key);
            }
            (Check::Open { sealed, .. }, (Outcome::Found(plaintext), rest), None) if is_meant => {
                let mut as_sent = |it| if it == *plaintext { *sealed } else { it };
                return rest.mapped(&mut |term| term.rewritten(&mut as_sent));
            }
            _ => {}
        }
        changed.into()
    }
}
