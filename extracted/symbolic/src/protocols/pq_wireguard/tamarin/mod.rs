//! PQ-WireGuard for Tamarin: the files of its rules.

mod reports;
mod settings;
mod spelling;

use pqwg_spec::handshake::{Profile, Role as Side};

use self::reports::{GROUPS, Reports, again, only_grows};
use self::settings::{default_psk, link_rules, share_rules};
use self::spelling::Spelling;
use super::backend::other;
use super::mutants::mutated;
use super::{Setting, Stored, of_role, spk, trace_responder};
use crate::core::mutation::Mutant;
use crate::core::{
    Check, Entry, Event, Function, Holding, Names, Path, Role, Term, TraceError, Tree,
};
use crate::print::GeneratedFile;
use crate::print::tamarin::{Course, Model, Printer, Runs};

const MODEL: Model = Model {
    protocol: "pq-wireguard",
    functions: &[
        "pk", "secret", "encaps", "decaps", "seal", "open", "kdf1", "kdf2", "kdf3", "hash",
        "hash2", "mac", "packet", "body", "both",
    ],
    public: &["sid_i", "sid_r", "ts", "stored"],
    fresh: &["ssk_i", "ssk_r", "sigma_i", "sigma_r"],
    no_precomp: &["!Peers", "!Link", "!PublicKey", "!Stored", "Clock"],
};

const HOLDING: Holding = Holding {
    always: &[],
    in_parts: &[
        "link", "hello", "session", "spk_i", "spk_r", "epk", "tk_i", "C", "ad",
    ],
};

/// The actions that the lemmas speak of, and that a change to the specification may do away with.
const ACTIONS: &[(&str, usize)] = &[
    ("Checks", 2),
    ("Stores", 2),
    ("Stale", 3),
    ("Refuses", 2),
    ("Derives", 2),
];

/// The values that a rule writes out wherever they stand.
const UNNAMED: &[&str] = &["kappa", "m1", "m1_key", "packet", "coins", "name", "H"];

const SIDES: [Side; 2] = [Side::Initiator, Side::Responder];

/// The rules of both roles, and those that set up their links.
pub fn files(mutant: Option<&Mutant>) -> Result<Vec<GeneratedFile>, TraceError> {
    let [initiators, responders] = SIDES.map(|side| {
        let runs = Profile::ALL
            .into_iter()
            .map(|profile| runs(side, profile, mutant));
        runs.collect::<Result<Vec<_>, _>>()
    });
    let roles = [initiators?, responders?];
    let spelling = Spelling::of(roles.iter().flatten());
    let spelled = |runs: &Runs| runs.spelled(&mut |term| spelling.term(term));
    let (roles, profiles) = share_rules(roles.map(|it| it.iter().map(spelled).collect()));
    let [initiator, responder] = roles.map(with_field_names);
    let printer = Printer::new(MODEL, &[&initiator, &responder]);
    let rules = |runs: &Runs| printer.rules(runs, HOLDING);
    let links = rules(&spelled(&link_rules(default_psk(mutant)?)))? + &rules(&profiles)?;
    let repeated =
        "R3 does not use up the responder's state. Of its checks, this rule has only that of the
   timestamp: a repeated InitConf passes the others.";
    Ok(vec![
        printer.file(
            "links",
            "The default psk, and what each profile makes of a link.",
            &links,
        ),
        printer.file(
            "initiator",
            "The initiator, in each setting.",
            &rules(&initiator)?,
        ),
        printer.file(
            "responder",
            "The responder, in each setting.",
            &(rules(&responder)? + &printer.absent_actions(ACTIONS)),
        ),
        printer.file("repeated", repeated, &rules(&spelled(&again(&responder)))?),
        printer.chart_names(),
    ])
}

fn unprintable(step: &'static str, cause: &str) -> TraceError {
    let (prover, cause) = ("Tamarin", cause.to_owned());
    TraceError::Unprintable {
        step,
        prover,
        cause,
    }
}

/// The public key of the party with this role, as one that a run knows nothing about.
fn opaque_spk(side: Side) -> Term {
    Term::given(of_role("spk", side))
}

/// One role in one profile, with any pre-shared key.
fn runs(side: Side, profile: Profile, mutant: Option<&Mutant>) -> Result<Runs, TraceError> {
    let setting = Setting {
        profile,
        configured_psk: true,
    };
    let role = setting.role(side, mutant)?;
    if side == Side::Responder {
        require_same_first_handshake(setting, &role, mutant)?;
    }
    let peer = other(side);
    let opaque = |term: Term| {
        term.rewritten(&mut |it| {
            if it == spk(peer) {
                opaque_spk(peer)
            } else {
                it
            }
        })
    };
    let tree = role.tree.mapped(&mut |term| opaque(term));
    let tree = tree.observed(Reports::new(side, only_grows(&tree)));
    let course = Course {
        words: vec![profile.name().to_owned()],
        ..Course::default()
    };
    let paths = Vec::from_iter(tree.paths().into_iter().map(|path| (path, course.clone())));
    Ok(Runs::of(&paths, &names(&tree, &role.names.mapped(opaque))))
}

fn names(tree: &Tree, given: &Names) -> Names {
    let mut names = Names::default();
    names.give(Term::given("timestamp"), "ts");
    for term in Term::subterms(
        tree.all_entries()
            .iter()
            .flat_map(|entry| entry.event.terms()),
    ) {
        match (term.function(), term.kind()) {
            (Some(Function::Declared(group)), _) if GROUPS.contains(&group) => {
                names.give(term, group)
            }
            (_, Some(kind)) if kind != "Packet" => {
                names.give(term, kind.replace(char::is_lowercase, ""))
            }
            _ => {}
        }
    }
    for (term, name) in given.iter() {
        if !UNNAMED.contains(&name) && !name.starts_with("H_") {
            names.give(term, name.replace("timestamp", "ts"));
        }
    }
    names
}

/// Names what the checks have made of each field, and the associated data of those that are sealed.
fn with_field_names(mut role: Runs) -> Runs {
    for run in &mut role.runs {
        for term in run.subterms() {
            if let Some((Function::Declared("seal"), &[_, data, _])) = term.application() {
                run.names.give(data, "ad");
            }
            let fields = term.layout().map_or(&[][..], |layout| layout.fields);
            let values = fields
                .iter()
                .zip(term.arguments())
                .filter(|(_, it)| it.function().is_some());
            values.for_each(|(field, &value)| run.names.give(value, field.symbol));
        }
    }
    role
}

/// The model has no rules for a responder that has stored nothing: its checks just pass.
fn require_same_first_handshake(
    setting: Setting,
    later: &Role,
    mutant: Option<&Mutant>,
) -> Result<(), TraceError> {
    let without_timestamps = |mut path: Path| -> Vec<Entry> {
        (path.entries)
            .retain(|it| !matches!(it.event, Event::Load(_) | Event::Check(Check::Later(..), _)));
        path.entries
    };
    let later = Vec::from_iter(later.tree.paths().into_iter().map(without_timestamps));
    let mut first = mutated(trace_responder(setting, Stored::Nothing)?, mutant)
        .paths()
        .into_iter()
        .map(without_timestamps);
    match first.find(|path| !later.contains(path)) {
        Some(path) => Err(unprintable(
            path.last().map_or("R1", |entry| entry.step),
            "with no timestamp stored, it does more than skip the comparison",
        )),
        None => Ok(()),
    }
}
