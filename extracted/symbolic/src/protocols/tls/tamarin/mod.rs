//! How the Tamarin model spells each primitive, and the files of its rules.

mod deniability;
mod reports;

use std::rc::Rc;

use tls_spec::handshake::Role as Side;

use self::reports::{OWNER, Reports, anew, party, run, with_two_names};
use super::backend::{intended, zero};
use super::configurations::STRONG;
use super::roles::Roles;
use super::{Handshake, Variant, fallback};
use crate::core::mutation::Mutant;
use crate::core::{
    Algorithm, Check, Event, Function, Holding, Names, Node, Path, Role, Term, TraceError,
    Variable, intern,
};
use crate::print::GeneratedFile;
use crate::print::tamarin::{Course, Model, Printer, Runs};

const PUBLIC: &[&str] = &["C", "S", "session_id", "server_name"];

/// How one protocol's theories differ from another's.
pub struct Theories<'a, H: Handshake> {
    /// The premises that Tamarin is not to trace back before a proof.
    pub no_precomp: &'static [&'static str],
    /// The actions that its lemmas speak of, and that a change to the specification may do away with.
    pub actions: &'static [(&'static str, usize)],
    /// The roles of its other models, each with the folder of its files.
    pub others: Vec<(String, Rc<Roles>)>,
    /// The variants in its model of deniability.
    pub judged: &'a [H::Variant],
    /// Whether that model also shows that the judge has whole transcripts.
    pub whole: bool,
}

fn model<H: Handshake>(no_precomp: &'static [&'static str]) -> Model {
    Model {
        protocol: H::NAME,
        functions: &[
            "pk", "encaps", "decaps", "coins_of", "seal", "open", "extract", "expand", "hmac",
            "hash", "signed",
        ],
        public: PUBLIC,
        fresh: &["sk_C", "sk_S", "sk_e"],
        no_precomp,
    }
}

/// The values that a rule writes out wherever they stand.
const UNNAMED: &[&str] = &[
    "salt",
    "finished_key",
    "verify_data",
    "pk_e",
    "ct_e",
    "ct_S",
    "ct_C",
    "EE",
];

/// The rules of both roles in each model, and those of the deniability model.
pub fn files<H: Handshake>(
    mutant: Option<&Mutant>,
    theories: &Theories<'_, H>,
) -> Result<Vec<GeneratedFile>, TraceError> {
    let own = both_roles::<H>(&*Roles::of_variants::<H>(mutant)?);
    let printer = |no_precomp, [client, server]: &[Runs; 2]| {
        Printer::new(model::<H>(no_precomp), &[client, server])
    };
    let first = printer(theories.no_precomp, &own);
    let mut files = role_files(&first, "", &own, theories.actions)?;
    files.push(first.chart_names());
    // There every certificate is a party's own, so it has no cases to put off.
    files.extend(deniability::files(&printer(&[], &own), theories, mutant)?);
    for (folder, roles) in &theories.others {
        let both = both_roles::<H>(roles);
        let printer = printer(theories.no_precomp, &both);
        files.extend(role_files(&printer, folder, &both, theories.actions)?);
    }
    Ok(files)
}

fn both_roles<H: Handshake>(roles: &Roles) -> [Runs; 2] {
    [
        runs::<H>(Side::Client, &roles.clients),
        runs::<H>(Side::Server, &roles.servers),
    ]
}

fn role_files(
    printer: &Printer,
    folder: &str,
    [client, server]: &[Runs; 2],
    actions: &[(&'static str, usize)],
) -> Result<Vec<GeneratedFile>, TraceError> {
    let holding = |always| Holding {
        always,
        in_parts: &[],
    };
    let client = printer.rules(client, holding(&["run", "C"]))? + &printer.absent_actions(actions);
    let server = printer.rules(server, holding(&["run"]))?;
    let both = [("client", client), ("server", server)].into_iter();
    Ok(Vec::from_iter(both.map(|(side, rules)| {
        let summary = format!("The {side}, in each configuration.");
        printer.file(&format!("{folder}{side}"), &summary, &rules)
    })))
}

fn runs<H: Handshake>(side: Side, roles: &[Role]) -> Runs {
    let own = (side, H::certified(STRONG)[0]);
    let (mut names, mut paths) = (Names::default(), Vec::new());
    for role in roles {
        let seeds = Vec::from_iter(
            role.tree
                .all_entries()
                .iter()
                .filter_map(|it| seed(&it.event)),
        );
        let certified = |term: Term| term.rewritten(&mut |part| with_own_keys(own, &seeds, part));
        let tree = role.tree.mapped(&mut |term| certified(term));
        let told = tree.observed(Reports::new::<H>(side)).paths().into_iter();
        paths.extend(
            told.map(with_two_names)
                .zip(tree.paths().iter().map(course::<H::Variant>)),
        );
        add_names(&mut names, &role.names.mapped(certified));
    }
    names.give(intended(), "S");
    names.give(Term::given("sk_C"), "sk_C");
    names.give(run(), "run");
    let again = names.mapped(anew);
    add_names(&mut names, &again);
    for event in paths.iter().flat_map(|(path, _)| path.events()) {
        if let Event::Check(Check::Chain { chain, owner: None }, _) = *event {
            names.give(Term::declared(OWNER, [chain]), party(side.other()));
        }
    }
    Runs::of(&paths, &names).spelled(&mut |term| term.rewritten(&mut spelling))
}

/// The value from which the event generates a key.
fn seed(event: &Event) -> Option<Term> {
    match event {
        Event::Generate(key) => key.arguments().first().copied(),
        _ => None,
    }
}

/// A run is given the seed of its ephemeral key, and its own chain certifies its own key. The chain
/// that a client holds of a server is any.
fn with_own_keys((side, algorithm): (Side, Algorithm), seeds: &[Term], term: Term) -> Term {
    if let Node::Random(name) = term.node()
        && seeds.contains(&term)
    {
        return Term::given(name);
    }
    let letter = party(side);
    if term != Term::given(format!("chain_{letter}")) {
        return term;
    }
    let key = Function::PublicKey(algorithm).of([Term::given(format!("sk_{letter}"))]);
    Function::Certificate(algorithm).of([Term::given(letter), key])
}

fn add_names(names: &mut Names, more: &Names) {
    let kept = more.iter().filter(|(_, name)| !UNNAMED.contains(name));
    kept.for_each(|(term, name)| names.give(term, name));
}

/// A path that leaves one variant for another is in a theory that has both. So is one on which the
/// client declines a request for its certificate.
fn course<V: Variant>(path: &Path) -> Course {
    let Some(variant) = V::of(path) else {
        return Course::default();
    };
    let left = fallback(path).map(|early| V::with(true, early));
    let is_request = |message: Term| message.kind() == Some("CertificateRequest");
    let declined = !variant.is_mutual() && path.messages().any(is_request);
    let needed = [Some(variant), left, declined.then(|| V::with(false, true))];
    let words = [
        left.map(Variant::identifier),
        left.map(|_| "fallback".to_owned()),
        Some(variant.identifier()),
        declined.then(|| "declined".to_owned()),
    ];
    Course {
        flags: needed.into_iter().flatten().map(flag).collect(),
        words: words.into_iter().flatten().collect(),
    }
}

fn flag(variant: impl Variant) -> String {
    variant.identifier().to_uppercase()
}

/// The model's KEM encrypts a secret that the sender chooses. An honest sender takes its coins as
/// that secret, and a seed is its secret key. A ciphertext that is read may have any coins.
fn spelling(term: Term) -> Term {
    let Some((function, parts)) = term.application() else {
        return match term.node() {
            _ if term == zero() => Term::constant("0"),
            // Tamarin warns of a text that differs from a message's name only in its case.
            Node::Label("finished") => Term::label("tls13 finished"),
            _ => term,
        };
    };
    let call = |name| Term::declared(name, parts.to_vec());
    match (function, parts) {
        (Function::SecretKey(_), &[seed]) => seed,
        (Function::SharedSecret(_), &[_, coins]) => coins,
        (Function::PublicKey(_), _) => call("pk"),
        (Function::Ciphertext(_), &[key, secret]) => {
            let coins = match *secret.node() {
                Node::Variable(Variable { stem, number }) => {
                    let stem = intern(stem.replacen("secret", "coins", 1));
                    Variable { stem, number }.into()
                }
                _ => Term::constant("coins"),
            };
            Term::declared("encaps", [key, secret, coins])
        }
        (Function::Signature(_), _) => call("signed"),
        (Function::Certificate(_), _) => Function::List.of(parts.to_vec()),
        (Function::Declared(OWNER), &[chain]) => *chain.arguments().first().unwrap_or(&term),
        (Function::CertificateHash | Function::Digest(_), _) => call("hash"),
        (Function::Extract(_), _) => call("extract"),
        // X-Wing's hash. As an extraction under a salt of its own, it needs no helper of its own.
        (Function::Hash, _) => {
            let input = Function::List.of(parts.to_vec());
            Term::declared("extract", [Term::constant("X-Wing"), input])
        }
        (Function::Expand(_), _) => call("expand"),
        (Function::Hmac(_), _) => call("hmac"),
        _ => term,
    }
}
