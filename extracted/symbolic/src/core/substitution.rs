//! Turns the checks of a run into the form that its messages must have.

use std::collections::HashMap;

use super::{Check, Entry, Event, Function, Node, Outcome, Share, Term, Variable, intern};

/// Which ciphertexts a model lets a role decapsulate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decapsulation {
    /// Any, as in the specification.
    Total,
    /// Only one that was made for the role's key, with any secret. This takes away the runs that
    /// go on with the useless secret of implicit rejection.
    ByPattern,
}

/// The most general values of a run's variables for which its checks succeed. What the run does not
/// check stays a variable.
#[derive(Clone, Debug, Default)]
pub struct Substitution {
    values: HashMap<Term, Term>,
    /// The variables, oldest first. Of two that must be equal, the older one stays.
    variables: Vec<Term>,
}

impl Substitution {
    /// The solution for these entries, or none if no messages pass all of their checks.
    pub fn of(entries: &[Entry], decapsulation: Decapsulation) -> Option<Self> {
        let mut solution = Self::default();
        let solved = (entries.iter()).all(|entry| solution.solve(&entry.event, decapsulation));
        solved.then_some(solution)
    }

    /// Takes in one more event, and says whether there is still a solution.
    ///
    /// No pattern can say that a check failed, that a timestamp is later, or that a chain is valid.
    /// A model must state those as conditions.
    pub fn solve(&mut self, event: &Event, decapsulation: Decapsulation) -> bool {
        for term in Term::subterms(event.terms()) {
            if term.is_variable() && !self.variables.contains(&term) {
                self.variables.push(term);
            }
        }
        match *event {
            Event::Check(Check::Same(a, b), Outcome::Failed) => self.apply(a) != self.apply(b),
            Event::Check(Check::Same(a, b), _)
            | Event::Check(Check::Parse(a), Outcome::Found(b)) => self.unify(a, b),
            Event::Check(
                Check::Open {
                    key,
                    associated,
                    sealed,
                },
                Outcome::Found(plaintext),
            ) => self.unify(sealed, Function::Seal.of([key, associated, plaintext])),
            Event::Check(Check::Chain { chain, .. }, Outcome::Certified { kem, key }) => {
                let owner = self.variable("owner");
                self.unify(chain, Function::Certificate(kem).of([owner, key]))
            }
            Event::Decapsulate(share) if decapsulation == Decapsulation::ByPattern => {
                self.open_ciphertext(share)
            }
            _ => true,
        }
    }

    /// The term, with the value of each variable that has one.
    pub fn apply(&self, term: Term) -> Term {
        term.rewritten(
            &mut |part| match (self.values.get(&part), part.application()) {
                (Some(&value), _) => self.apply(value),
                (None, Some((Function::Decapsulate(kem), &[secret_key, ciphertext]))) => {
                    let key = Function::PublicKey(kem).of([secret_key]);
                    match ciphertext.application() {
                        Some((Function::Ciphertext(_), &[to, secret])) if to == key => secret,
                        _ => part,
                    }
                }
                (None, _) => part,
            },
        )
    }

    /// Makes the two terms equal, if that can be done.
    pub fn unify(&mut self, a: Term, b: Term) -> bool {
        let (a, b) = (self.apply(a), self.apply(b));
        let age = |term| self.variables.iter().position(|&known| known == term);
        let (variable, value) = match (a.node(), b.node()) {
            _ if a == b => return true,
            (Node::Variable(_), Node::Variable(_)) if age(a) < age(b) => (b, a),
            (Node::Variable(_), _) => (a, b),
            (_, Node::Variable(_)) => (b, a),
            (Node::Apply(f, xs), Node::Apply(g, ys)) if f == g && xs.len() == ys.len() => {
                return xs.iter().zip(ys).all(|(&x, &y)| self.unify(x, y));
            }
            _ => return false,
        };
        !value.contains(variable) && self.values.insert(variable, value).is_none()
    }

    fn open_ciphertext(&mut self, share: Share) -> bool {
        let stem = match share.ciphertext.node() {
            Node::Variable(ciphertext) => intern(format!("secret_of_{}", ciphertext.stem)),
            _ => "secret",
        };
        let pattern = Function::Ciphertext(share.kem).of([share.key, self.variable(stem)]);
        self.unify(share.ciphertext, pattern)
    }

    fn variable(&mut self, stem: &'static str) -> Term {
        let mut all = (1..).map(|number| Term::from(Variable { stem, number }));
        let unused = all
            .find(|it| !self.variables.contains(it))
            .expect("there is no end of them");
        self.variables.push(unused);
        unused
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::{Ending, explore};

    /// The solutions of a role that decapsulates, and compares a tag with a MAC under the secret.
    fn solutions(decapsulation: Decapsulation) -> Vec<Option<[Term; 2]>> {
        let [ciphertext, tag] = ["ct", "tag"].map(|stem| Variable { stem, number: 1 }.into());
        let tree = explore(|tracer| {
            let secret = tracer.decapsulate("kem", Term::given("sk"), ciphertext);
            tracer.same(tag, Function::Mac.of([secret, ciphertext]));
            Ok(Ending::Complete)
        });
        let solved = |entries: &[Entry]| {
            let solution = Substitution::of(entries, decapsulation)?;
            Some([ciphertext, tag].map(|term| solution.apply(term)))
        };
        Vec::from_iter(tree.unwrap().paths().iter().map(|it| solved(&it.entries)))
    }

    #[test]
    fn a_passed_check_fixes_a_value_and_a_failed_one_leaves_it_free() {
        let texts = |decapsulation| {
            let solutions = solutions(decapsulation).into_iter().flatten().flatten();
            Vec::from_iter(solutions.map(|term| term.to_string()))
        };
        assert_eq!(
            texts(Decapsulation::Total),
            ["ct1", "Mac(Decapsulate(sk, ct1), ct1)", "ct1", "tag1"]
        );
        let ciphertext = "Ciphertext(PublicKey(sk), secret_of_ct1)";
        let tag = format!("Mac(secret_of_ct1, {ciphertext})");
        assert_eq!(
            texts(Decapsulation::ByPattern),
            [ciphertext, &tag, ciphertext, "tag1"]
        );
    }

    #[test]
    fn no_value_is_a_part_of_itself_or_equal_to_another_given_one() {
        let unknown = Term::from(Variable {
            stem: "x",
            number: 1,
        });
        let unifies = |a, b| Substitution::default().unify(a, b);
        assert!(!unifies(unknown, Function::Hash.of([unknown])));
        assert!(!unifies(Term::given("a"), Term::given("b")));
        assert!(unifies(Term::given("a"), unknown));
    }
}
