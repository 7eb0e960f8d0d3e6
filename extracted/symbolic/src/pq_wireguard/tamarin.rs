//! Prints honest runs as exists-trace lemmas of the hand-written Tamarin model.
//!
//! The printer knows how the model spells a function. Labels, the key schedule, the hashes and the
//! content of each message all come from the run.

use std::iter;

use pqwg_spec::error::Error;
use pqwg_spec::handshake::{Role, Step};

use super::{Entry, Event, Function, HonestRun, Name, Node, Setting, Term, honest_run};
use crate::GeneratedFile;
use crate::conformance::NOTICE;
use crate::conformance::tamarin::{distinct, wrapped};

/// Why the model can have no run like the specification's.
type Misfit = String;

/// The conformance lemmas of all four settings.
pub fn file() -> GeneratedFile {
    file_for(&Vec::from_iter(
        Setting::all().map(|setting| (setting, honest_run(setting))),
    ))
}

/// The lemmas that the model has these runs. A run that does not complete, or that the model has
/// no terms for, gives a lemma that fails and says why.
pub fn file_for(runs: &[(Setting, Result<HonestRun, Error>)]) -> GeneratedFile {
    let mut text = format!(
        "/* {NOTICE}\n\n   \
         For each setting, the model has a run with nothing taken in which each role draws, sends,\n   \
         reads, stores and accepts what it does in the specification's honest run, and nothing\n   \
         else. A time point is named for its step. */\n"
    );
    for (setting, run) in runs {
        let (profile, mode) = (setting.profile.name(), mode(*setting));
        let lemma = format!("lemma {profile}_{mode}_conforms: exists-trace");
        let formula = match run {
            Ok(run) => formula(*setting, run),
            Err(error) => Err(format!("a role refuses ({error})")),
        };
        text += &match formula {
            Ok(formula) => format!("\n{lemma}\n{formula}\n"),
            Err(why) => format!("\n// No model conforms to this run: {why}.\n{lemma} \"F\"\n"),
        };
    }
    GeneratedFile {
        path: "models/tamarin/pq-wireguard/generated/conformance.spthy".to_owned(),
        text,
    }
}

fn mode(setting: Setting) -> &'static str {
    if setting.configured_psk {
        "secret"
    } else {
        "default"
    }
}

fn formula(setting: Setting, run: &HonestRun) -> Result<String, Misfit> {
    let mut spelling = Spelling::for_run(run);
    let link = spelling.link(setting)?;
    let mut sections = Vec::new();
    let mut times = Vec::new();
    for (role, entries) in [
        (Role::Initiator, &run.initiator),
        (Role::Responder, &run.responder),
    ] {
        let deeds = Deeds::of(setting, role, entries, &mut spelling)?;
        sections.push((format!("What the {} does,", deeds.run), deeds.actions()));
        sections.push(("and that it does no more.".to_owned(), deeds.nothing_else()));
        times.extend(deeds.times());
    }
    let Spelling {
        given, definitions, ..
    } = spelling;
    // Tamarin wants one side of each equation to be bound already, and only `link` binds `psk`.
    let equations = (definitions.iter()).map(|(_, name, value)| format!("{name} = {value}"));
    let equations = iter::once(format!("link = {link}")).chain(equations);
    let given = Vec::from_iter(given.into_iter().map(variable));
    let unlike = distinct(&Vec::from_iter(given.iter().map(String::as_str)));
    sections.insert(0, ("The terms.".to_owned(), equations.collect()));
    sections.push(("The given values all differ.".to_owned(), unlike));
    let calm = vec!["NothingTaken()".to_owned()];
    sections.push(("The attacker takes nothing.".to_owned(), calm));

    let mut variables = Vec::from(["initiator", "responder", "link", "keys"].map(String::from));
    variables.extend(given);
    variables.extend(definitions.into_iter().map(|(_, name, _)| name));
    variables.extend(times);
    let sections = (sections.iter())
        .map(|(comment, lines)| format!("     // {comment}\n     {}", lines.join(" &\n     ")));
    Ok(format!(
        "  \"Ex {}.\n{}\"",
        wrapped(&variables, " ", "\n      "),
        Vec::from_iter(sections).join(" &\n")
    ))
}

/// The actions that the model must report for one role, each with its time.
struct Deeds {
    run: &'static str,
    actions: Vec<(&'static str, String, &'static str)>,
}

impl Deeds {
    fn of(
        setting: Setting,
        role: Role,
        entries: &[Entry],
        spelling: &mut Spelling,
    ) -> Result<Self, Misfit> {
        let run = match role {
            Role::Initiator => "initiator",
            Role::Responder => "responder",
        };
        let mut actions = Vec::new();
        let mut shared = Vec::new();
        let mut own = vec![Name::Ssk(role).into(), Name::Sigma(role).into()];
        for group in entries.chunk_by(|a, b| time(a.step) == time(b.step)) {
            let now = time(group[0].step);
            let mut report = |action, arguments: String| actions.push((action, arguments, now));
            let (label, profile) = (&now[1..], setting.profile.name());
            report(
                "Step",
                format!("'{label}', '{profile}', '{}'", mode(setting)),
            );
            for entry in group {
                match &entry.event {
                    Event::Draw(value) => own.push(value.clone()),
                    Event::Check(..) => {}
                    Event::Share { key, secret, .. } => {
                        shared.push((spelling.term(key)?, spelling.term(secret)?));
                    }
                    Event::Receive { body, m1 } => {
                        report("Read", format!("{run}, {}", spelling.packet(body, m1)?));
                    }
                    Event::Send { body, m1 } => {
                        report("Sent", format!("{run}, {}", spelling.packet(body, m1)?));
                    }
                    Event::Greeted(ts) => report("Checks", format!("link, {}", spelling.term(ts)?)),
                    Event::Store(ts) => report("Stores", format!("link, {}", spelling.term(ts)?)),
                    Event::Accept {
                        tk_i,
                        tk_r,
                        exported,
                    } => {
                        let [(_, shk1), (epk, shk2), (_, shk3)] = &shared[..] else {
                            return Err(format!("the {run} has {} shared secrets", shared.len()));
                        };
                        let ts = spelling.term(&Name::Timestamp.into())?;
                        let session = format!("<<link, {epk}, {shk1}, {ts}>, {shk2}, {shk3}>");
                        report("Accepts", format!("'{run}', {session}, keys"));
                        for (name, key) in [("tk_i", tk_i), ("tk_r", tk_r), ("exported", exported)]
                        {
                            report("Key", format!("'{name}', {}", spelling.term(key)?));
                        }
                    }
                }
            }
            if !own.is_empty() {
                report("Starts", format!("{run}, {}", spelling.tuple(&own)?));
                own.clear();
            }
        }
        Ok(Self { run, actions })
    }

    fn actions(&self) -> Vec<String> {
        (self.actions.iter())
            .map(|(action, arguments, time)| format!("{action}({arguments}) @ {time}"))
            .collect()
    }

    fn times(&self) -> Vec<String> {
        self.times_of("Step").map(String::from).collect()
    }

    fn times_of(&self, wanted: &str) -> impl Iterator<Item = &str> {
        (self.actions.iter())
            .filter(move |(action, ..)| *action == wanted)
            .map(|(.., time)| *time)
    }

    fn nothing_else(&self) -> Vec<String> {
        let run = self.run;
        let mut reports = vec![("Read", run), ("Sent", run)];
        if run == "responder" {
            reports.push(("Stores", "link"));
        }
        let only = |(action, subject): (&str, &str)| {
            let mut cases = Vec::from_iter(self.times_of(action).map(|at| format!("#t = {at}")));
            if cases.is_empty() {
                cases.push("F".to_owned());
            }
            format!(
                "(All x #t. {action}({subject}, x) @ #t ==> {})",
                cases.join(" | ")
            )
        };
        reports.into_iter().map(only).collect()
    }
}

/// The model has one rule for R1 and R2.
fn time(step: Step) -> &'static str {
    match step {
        Step::I1 => "#I1",
        Step::R1 | Step::R2 => "#R2",
        Step::I2 => "#I2",
        Step::R3 => "#R3",
    }
}

/// Writes terms as the model does, and abbreviates those that recur.
#[derive(Default)]
struct Spelling {
    /// What to call a term when it is met.
    titles: Vec<(Term, String)>,
    /// The terms that have been met, each after its parts, with their names and their text.
    definitions: Vec<(Term, String, String)>,
    given: Vec<Name>,
}

impl Spelling {
    fn for_run(run: &HonestRun) -> Self {
        let mut titles = vec![
            (Term::spk(Role::Initiator), "spk_i".to_owned()),
            (Term::spk(Role::Responder), "spk_r".to_owned()),
        ];
        let mut shares = 0;
        for entry in &run.initiator {
            match &entry.event {
                Event::Share { secret, .. } => {
                    shares += 1;
                    titles.push((secret.clone(), format!("shk{shares}")));
                }
                Event::Send { body, .. } | Event::Receive { body, .. } => {
                    if let Node::Apply(Function::Message(kind), fields) = body.node() {
                        let names = kind.fields().iter().map(|name| (*name).to_owned());
                        titles.extend(fields.iter().cloned().zip(names));
                        titles.push((body.clone(), format!("{kind:?}")));
                    }
                }
                _ => {}
            }
        }
        Self {
            titles,
            ..Self::default()
        }
    }

    /// What the model's claims take the two peers to have agreed on beforehand.
    fn link(&mut self, setting: Setting) -> Result<String, Misfit> {
        let (spk_i, spk_r) = (Term::spk(Role::Initiator), Term::spk(Role::Responder));
        let psk = if setting.configured_psk {
            Name::Psk.into()
        } else {
            let xor = Term::apply(Function::Xor, &[&spk_i, &spk_r]);
            Term::apply(Function::Hash, &[&xor])
        };
        self.titles.push((psk.clone(), "psk".to_owned()));
        self.tuple(&[
            Node::Label(setting.profile.name()).into(),
            spk_i,
            spk_r,
            psk,
        ])
    }

    fn term(&mut self, term: &Term) -> Result<String, Misfit> {
        self.defined(term, Self::application)
    }

    /// A term that keys the KDF, which the model holds as the list of its inputs.
    fn chain(&mut self, term: &Term) -> Result<String, Misfit> {
        self.defined(term, Self::inputs)
    }

    /// A key keeps its first spelling. So if a run also sent a chaining key, the model
    /// could not hold it as a list in one place and hide its inputs in the other.
    fn defined(
        &mut self,
        term: &Term,
        spell: fn(&mut Self, Function, &[Term]) -> Result<String, Misfit>,
    ) -> Result<String, Misfit> {
        if let Some((_, name, _)) = self.definitions.iter().find(|(known, ..)| known == term) {
            return Ok(name.clone());
        }
        let (function, arguments) = match term.node() {
            Node::Label(text) => return Ok(format!("'{text}'")),
            Node::Name(name) => {
                if !self.given.contains(name) {
                    self.given.push(*name);
                }
                return Ok(variable(*name));
            }
            Node::Variable(_) => return Err("it has a value that nobody chose".to_owned()),
            Node::Apply(function, arguments) => (*function, arguments),
        };
        let text = spell(self, function, arguments)?;
        let title = self.titles.iter().find(|(titled, _)| titled == term);
        let name = match (title, function) {
            (Some((_, title)), _) => title.clone(),
            (None, Function::Kdf(1)) => {
                let earlier =
                    (self.definitions.iter()).filter(|(_, name, _)| name.starts_with("key"));
                format!("key{}", earlier.count() + 1)
            }
            (None, _) => return Ok(text),
        };
        self.definitions.push((term.clone(), name.clone(), text));
        Ok(name)
    }

    fn inputs(&mut self, function: Function, arguments: &[Term]) -> Result<String, Misfit> {
        match (function, arguments) {
            (Function::Hash, [label]) if matches!(label.node(), Node::Label(_)) => self.term(label),
            (Function::Kdf(1), [before, input @ ..]) => {
                let before = self.chain(before)?;
                Ok(format!("<{}, {before}>", self.tuple(input)?))
            }
            _ => self.application(function, arguments),
        }
    }

    fn application(&mut self, function: Function, arguments: &[Term]) -> Result<String, Misfit> {
        Ok(match (function, arguments) {
            (Function::PublicKey(_), [key]) => format!("pk({})", self.term(key)?),
            (Function::SharedSecret(_), [_, coins]) => format!("secret({})", self.term(coins)?),
            (Function::Ciphertext(kem), [key, coins]) => {
                let secret = Term::apply(Function::SharedSecret(kem), &[key, coins]);
                format!("encaps({}, {})", self.term(key)?, self.term(&secret)?)
            }
            (Function::Xor, [a, b]) => format!("both({}, {})", self.term(a)?, self.term(b)?),
            (Function::Hash, [only]) => format!("hash({})", self.term(only)?),
            (Function::Hash, [first, rest @ ..]) => {
                format!("hash2({}, {})", self.term(first)?, self.tuple(rest)?)
            }
            (Function::Kdf(output @ 1..=3), [key, input @ ..]) => {
                format!("kdf{output}({}, {})", self.chain(key)?, self.tuple(input)?)
            }
            (Function::Seal, [key, associated, plaintext @ ..]) => {
                let mut rest = hashed(associated);
                rest.retain(|input| !fixes(key, input));
                rest.reverse();
                let (key, associated) = (self.term(key)?, self.tuple(&rest)?);
                format!("seal({key}, {associated}, {})", self.tuple(plaintext)?)
            }
            (Function::Message(kind), fields) => format!("<'{kind:?}', {}>", self.list(fields)?),
            _ => return Err(format!("the model has no term for {function:?} here")),
        })
    }

    fn packet(&mut self, body: &Term, m1: &Term) -> Result<String, Misfit> {
        match m1.arguments_of(Function::Mac) {
            Some([key, covered]) if covered == body => {
                Ok(format!("packet({}, {})", self.term(key)?, self.term(body)?))
            }
            _ => Err("a packet's m1 is not a MAC of its body".to_owned()),
        }
    }

    fn tuple(&mut self, parts: &[Term]) -> Result<String, Misfit> {
        match parts {
            [] => Ok("'empty'".to_owned()),
            [only] => self.term(only),
            _ => Ok(format!("<{}>", self.list(parts)?)),
        }
    }

    fn list(&mut self, parts: &[Term]) -> Result<String, Misfit> {
        let parts: Result<Vec<_>, _> = parts.iter().map(|part| self.term(part)).collect();
        Ok(parts?.join(", "))
    }
}

/// All that went into a hash, earliest first. A sealed field counts as its key and its plaintext
/// if its associated data is the hash before it.
fn hashed(hash: &Term) -> Vec<Term> {
    match hash.arguments_of(Function::Hash) {
        Some([before, parts @ ..]) if !parts.is_empty() => {
            let mut inputs = hashed(before);
            for part in parts {
                match part.arguments_of(Function::Seal) {
                    Some([key, associated, plaintext @ ..]) if associated == before => {
                        inputs.push(key.clone());
                        inputs.extend_from_slice(plaintext);
                    }
                    _ => inputs.push(part.clone()),
                }
            }
            inputs
        }
        _ => vec![hash.clone()],
    }
}

/// Whether the value is an input or an output of one of the KDF calls that lead to the key.
fn fixes(key: &Term, value: &Term) -> bool {
    let Node::Apply(Function::Kdf(_), arguments) = key.node() else {
        return false;
    };
    arguments.contains(value)
        || matches!(value.node(), Node::Apply(Function::Kdf(_), same) if same == arguments)
        || arguments.first().is_some_and(|before| fixes(before, value))
}

fn variable(name: Name) -> String {
    let of = |stem: &str, role| match role {
        Role::Initiator => format!("{stem}_i"),
        Role::Responder => format!("{stem}_r"),
    };
    match name {
        Name::Ssk(role) => of("ssk", role),
        Name::Sigma(role) => of("sigma", role),
        Name::R(role) => of("r", role),
        Name::Sid(role) => of("sid", role),
        Name::Esk => "esk".to_owned(),
        Name::E => "e".to_owned(),
        Name::Psk => "psk".to_owned(),
        Name::Timestamp => "ts".to_owned(),
    }
}
