//! One set of rules for all four settings. What differs between them is a value of the link.

use pqwg_spec::handshake::{Profile, Role as Side};

use super::{SIDES, opaque_spk, unprintable};
use crate::core::mutation::Mutant;
use crate::core::{
    Entry, Event, Function, Names, Node, Run, Term, TraceError, Tree, Variable, intern,
};
use crate::print::tamarin::{Course, Runs, action, conclusion, premise};
use crate::protocols::pq_wireguard::{Setting, of_role, spk};

/// The default pre-shared key. A role that has it must do what one does that is given it.
pub fn default_psk(mutant: Option<&Mutant>) -> Result<Term, TraceError> {
    let (given, mut found) = (Term::given("psk"), None);
    let terms =
        |tree: &Tree| Vec::from_iter(tree.all_entries().iter().flat_map(|it| it.event.terms()));
    for (profile, side) in Profile::ALL
        .into_iter()
        .flat_map(|it| SIDES.map(|side| (it, side)))
    {
        let [configured, default] = [true, false].map(|configured_psk| {
            Setting {
                profile,
                configured_psk,
            }
            .role(side, mutant)
        });
        let (configured, default) = (configured?.tree, default?.tree);
        let mut pairs = Vec::from_iter(terms(&configured).into_iter().zip(terms(&default)));
        while found.is_none()
            && let Some((a, b)) = pairs.pop()
        {
            found = (a == given).then_some(b);
            pairs.extend(
                a.arguments()
                    .iter()
                    .copied()
                    .zip(b.arguments().iter().copied())
                    .filter(|it| it.0 != it.1),
            );
        }
        let mut with_default = |it| found.filter(|_| it == given).unwrap_or(it);
        if configured.mapped(&mut |term| term.rewritten(&mut with_default)) != default {
            let step = if side == Side::Initiator { "I1" } else { "R1" };
            return Err(unprintable(
                step,
                "the default psk is not one value, used as a configured one is",
            ));
        }
    }
    Ok(found.unwrap_or_else(Term::nothing))
}

/// The rule that gives a pair of parties their default link, in both directions.
pub fn link_rules(psk: Term) -> Runs {
    let [a, b] = ["a", "b"].map(Term::given);
    let between = |initiator, responder| {
        psk.rewritten(&mut |part| match part.application() {
            _ if part == spk(Side::Initiator) => initiator,
            _ if part == spk(Side::Responder) => responder,
            Some((Function::Xor, &[x, y])) if (x, y) == (b, a) => Function::Xor.of([a, b]),
            _ => part,
        })
    };
    let mut events = vec![
        premise("!PublicKey", [a]),
        premise("!PublicKey", [b]),
        action("DefaultPsk", [a, b]),
    ];
    let mut names = Names::default();
    for (initiator, responder) in [(a, b), (b, a)] {
        let psk = between(initiator, responder);
        let known = action(
            "Compromised",
            [Function::List.of([Term::constant("psk"), psk])],
        );
        events.extend(Some(known).filter(|it| !events.contains(it)));
        events.push(conclusion(
            "!Link",
            [Term::constant("default"), initiator, responder, psk],
        ));
        names.give(psk, "psk");
    }
    Runs::of_steps([("take_default_psk", events, Course::default())], &names)
}

/// The terms in which the profiles differ: a variable for each, and its value in each profile.
#[derive(Default)]
struct Differences(Vec<(Term, [Term; 2])>);

fn stem(term: Term) -> Option<&'static str> {
    match term.node() {
        Node::Variable(variable) => Some(variable.stem),
        _ => None,
    }
}

/// The term as the rule of a profile has it, if it follows from the link alone.
fn of_link(term: Term) -> Option<Term> {
    let side_of = |name, it| {
        SIDES
            .into_iter()
            .find(|&side| stem(it) == Some(&of_role(name, side)))
    };
    match term.application() {
        Some((Function::Declared("pk"), &[key])) => side_of("ssk", key).map(opaque_spk),
        Some((function, parts)) => Some(
            function.of(parts
                .iter()
                .map(|&it| of_link(it))
                .collect::<Option<Vec<_>>>()?),
        ),
        None if term.is_constant() => Some(term),
        None if stem(term) == Some("psk") => Some(Term::given("psk")),
        None => side_of("spk", term).map(opaque_spk),
    }
}

impl Differences {
    /// A term that is each of the two in its profile.
    fn term(&mut self, a: Term, b: Term) -> Option<Term> {
        if a == b {
            return Some(a);
        }
        if let (Some(a), Some(b)) = (of_link(a), of_link(b)) {
            return Some(self.variable([a, b]));
        }
        let ((f, xs), (g, ys)) = (a.application()?, b.application()?);
        let parts = xs.iter().zip(ys).map(|(&x, &y)| self.term(x, y));
        (f == g && xs.len() == ys.len()).then_some(f.of(parts.collect::<Option<Vec<_>>>()?))
    }

    /// What takes one party's key is named for that party, as the key of `m1` is.
    fn variable(&mut self, values: [Term; 2]) -> Term {
        if let Some(&(known, _)) = self.0.iter().find(|it| it.1 == values) {
            return known;
        }
        let side = SIDES
            .into_iter()
            .find(|&side| values[0].contains(opaque_spk(side)));
        let (stem, number) = (
            side.map_or("mix", |it| intern(of_role("to", it))),
            self.0.len(),
        );
        self.0.push((Variable { stem, number }.into(), values));
        Variable { stem, number }.into()
    }

    /// Runs that are those of each profile, if the two differ only in what follows from the link.
    fn runs(&mut self, a: &Runs, b: &Runs) -> Option<Runs> {
        let shape = |role: &Runs| {
            Vec::from_iter(
                role.runs
                    .iter()
                    .map(|run| run.mapped(&mut |_| Term::nothing()).steps),
            )
        };
        (shape(a) == shape(b)).then_some(())?;
        let mut runs = Vec::new();
        for (a, b) in a.runs.iter().zip(&b.runs) {
            let mut names = Names::default();
            for ((x, name), (y, other)) in a.names.iter().zip(b.names.iter()) {
                let known = self.0.len();
                let both = self
                    .term(x, y)
                    .filter(|_| name == other && self.0.len() == known);
                self.0.truncate(known);
                both.inspect(|&it| names.give(it, name));
            }
            let pairs = a
                .events()
                .flat_map(Event::terms)
                .zip(b.events().flat_map(Event::terms));
            let mut terms = pairs
                .map(|(x, y)| self.term(x, y))
                .collect::<Option<Vec<_>>>()?
                .into_iter();
            runs.push(Run {
                names,
                ..a.mapped(&mut |term| terms.next().unwrap_or(term))
            });
        }
        Some(Runs {
            runs,
            courses: vec![Course::default(); a.courses.len()],
        })
    }
}

/// Each role's runs in both profiles, and the rule with which each profile makes `!Peers` of a
/// link. If the profiles differ in more than that fact can hold, each has rules of its own.
pub fn share_rules(roles: [Vec<Runs>; 2]) -> ([Runs; 2], Runs) {
    let mut differences = Differences::default();
    let mut shared = || {
        roles
            .each_ref()
            .map(|role| differences.runs(&role[0], &role[1]))
    };
    // A name is kept only for a term whose differences are known, as they are the second time.
    shared();
    let roles = match shared() {
        [Some(initiator), Some(responder)] => {
            [initiator, responder].map(|it| with_values(it, &differences))
        }
        _ => {
            differences.0.clear();
            roles.map(apart)
        }
    };
    let steps = Profile::ALL
        .into_iter()
        .enumerate()
        .map(|(place, profile)| {
            let [mode, spk_i, spk_r, psk] = ["mode", "spk_i", "spk_r", "psk"].map(Term::given);
            let peers = [Term::constant(profile.name()), mode, spk_i, spk_r, psk];
            let events = vec![
                premise("!Link", [mode, spk_i, spk_r, psk]),
                action("Paired", [spk_i, spk_r, psk]),
                conclusion(
                    "!Peers",
                    peers
                        .into_iter()
                        .chain(differences.0.iter().map(|it| it.1[place])),
                ),
            ];
            (
                intern(format!("{}_profile", profile.name())),
                events,
                Course::default(),
            )
        });
    (roles, Runs::of_steps(steps, &Names::default()))
}

/// The runs, which take the value of each difference from `!Peers`.
fn with_values(mut role: Runs, differences: &Differences) -> Runs {
    for Entry { event, .. } in role
        .runs
        .iter_mut()
        .flat_map(|run| &mut run.steps)
        .flatten()
    {
        if *event == premise("!Peers", event.terms()) {
            *event = premise(
                "!Peers",
                event
                    .terms()
                    .into_iter()
                    .chain(differences.0.iter().map(|it| it.0)),
            );
        }
    }
    role
}

fn apart(profiles: Vec<Runs>) -> Runs {
    let (mut runs, mut courses) = (Vec::new(), Vec::new());
    for (role, profile) in profiles.into_iter().zip(Profile::ALL) {
        let mut named = |it| {
            if stem(it) == Some("profile") {
                Term::constant(profile.name())
            } else {
                it
            }
        };
        runs.extend(role.runs.iter().map(|run| Run {
            origins: run.origins.iter().map(|it| it + courses.len()).collect(),
            ..run.rewritten(&mut named)
        }));
        courses.extend(role.courses);
    }
    Runs { runs, courses }
}
