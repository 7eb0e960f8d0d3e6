//! The roles that are printed: those of the specification, or of one of its mutants.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use tls_spec::handshake::Role as Side;

use super::backend::zero;
use super::configurations::{self, ClientSettings, ServerSettings, Setup, honest_parties};
use super::{Handshake, HonestRun, Variant, honest_run, names};
use crate::core::mutation::{self, Conditions, Mutant, Subject, Words};
use crate::core::{Function, Names, Node, Path, Role, Term, TraceError, Tree};

/// The roles of the clients and of the servers of a [`Setup`], in its order.
pub struct Roles {
    pub clients: Vec<Role>,
    pub servers: Vec<Role>,
}

pub type Traced = Result<Rc<Roles>, TraceError>;

thread_local! {
    // A specification is traced once, for all printers and all mutants. These go by its name.
    static CONDITIONS: RefCell<HashMap<&'static str, Conditions>> = RefCell::default();
    static TRACED: RefCell<HashMap<[&'static str; 2], Traced>> = RefCell::default();
}

fn conditions<H: Handshake>() -> Conditions {
    CONDITIONS.with_borrow_mut(|all| all.entry(H::NAME).or_default().clone())
}

fn trace<H: Handshake>(mut setup: Setup, conditions: Conditions) -> Traced {
    setup.inputs.conditions = conditions;
    let clients = setup.clients.iter().map(|it| it.trace::<H>(&setup.inputs));
    let servers = setup.servers.iter().map(|it| it.trace::<H>(&setup.inputs));
    Ok(Rc::new(Roles {
        clients: clients.collect::<Result<_, _>>()?,
        servers: servers.collect::<Result<_, _>>()?,
    }))
}

impl Roles {
    /// Those of the setup with this name.
    pub fn of<H: Handshake>(
        name: &'static str,
        setup: fn() -> Setup,
        mutant: Option<&Mutant>,
    ) -> Traced {
        let own = TRACED.with_borrow_mut(|all| {
            let traced = all.entry([H::NAME, name]);
            traced
                .or_insert_with(|| trace::<H>(setup(), conditions::<H>()))
                .clone()
        });
        mutated::<H>(own, setup, mutant)
    }

    /// Those of [`configurations::variants`].
    pub fn of_variants<H: Handshake>(mutant: Option<&Mutant>) -> Traced {
        Self::of::<H>("variants", configurations::variants::<H>, mutant)
    }

    /// Those of a setup that depends on the mutant, and whose conditions give no mutants.
    pub fn anew<H: Handshake>(setup: impl Fn() -> Setup, mutant: Option<&Mutant>) -> Traced {
        mutated::<H>(trace::<H>(setup(), Conditions::default()), setup, mutant)
    }
}

fn mutated<H: Handshake>(
    own: Traced,
    setup: impl Fn() -> Setup,
    mutant: Option<&Mutant>,
) -> Traced {
    let Some(mutant) = mutant else { return own };
    if let Some(conditions) = mutant.waived() {
        return trace::<H>(setup(), conditions);
    }
    let changed = |side, roles: &[Role]| {
        Vec::from_iter(roles.iter().map(|role| {
            let tree = mutant.apply(&role.tree, &words(&role.names));
            Role {
                name: role.name.clone(),
                summary: role.summary.clone(),
                parameters: role.parameters.clone(),
                names: names(side, &tree),
                tree,
            }
        }))
    };
    let own = own?;
    Ok(Rc::new(Roles {
        clients: changed(Side::Client, &own.clients),
        servers: changed(Side::Server, &own.servers),
    }))
}

/// The papers' names, but that a salt is a part of the next secret, and each label of a Finished has
/// a key.
fn words(given: &Names) -> Words {
    let mut names = Names::default();
    for (term, name) in given.iter().filter(|&(_, name)| name != "salt") {
        match (name, term.arguments().get(1).map(|label| label.node())) {
            ("finished_key", Some(Node::Label(sender))) if !name.starts_with(sender) => {
                names.give(term, format!("{}_{name}", sender.replace(' ', "_")));
            }
            _ => names.give(term, name),
        }
    }
    // An expansion that the paper does not have goes by its label.
    for term in Term::subterms(given.iter().map(|(term, _)| term)) {
        if let (None, Some((Function::Expand(_), [_, label, _]))) =
            (given.given(term), term.application())
        {
            names.give(
                term,
                label
                    .to_string()
                    .replace(|c: char| !c.is_ascii_alphanumeric(), "_"),
            );
        }
    }
    Words {
        names,
        absent: zero(),
        input: |_, word| word,
    }
}

/// Every mutant of these roles, which are all that are printed of the handshake.
pub fn mutants<H: Handshake>(all: &[Rc<Roles>]) -> Vec<Mutant> {
    let sides = all
        .iter()
        .flat_map(|it| [("client", &it.clients), ("server", &it.servers)]);
    let subjects = sides.flat_map(|(side, roles)| {
        roles.iter().map(move |role| Subject {
            side,
            tree: &role.tree,
            words: words(&role.names),
        })
    });
    mutation::mutants(&Vec::from_iter(subjects), &conditions::<H>())
}

impl HonestRun {
    /// The run of these parties, in the mutant if one is given.
    pub(super) fn between<H: Handshake>(
        (client, server): &(ClientSettings, ServerSettings),
        mutant: Option<&Mutant>,
    ) -> Result<Self, TraceError> {
        let run = honest_run::<H>(&H::client(client), &H::server(server))?;
        let Some(mutant) = mutant else { return Ok(run) };
        let changed = |side, path: Path| {
            let words = words(&names(side, &Tree::from(path.clone())));
            mutant.apply_to_honest(path, &words)
        };
        Ok(Self {
            client: changed(Side::Client, run.client),
            server: changed(Side::Server, run.server),
        })
    }

    /// The run of [`honest_parties`].
    pub(super) fn of<H: Handshake>(
        variant: H::Variant,
        mutant: Option<&Mutant>,
    ) -> Result<Self, TraceError> {
        Self::between::<H>(&honest_parties::<H>(variant), mutant)
    }
}

/// Both sides of an honest run in each variant.
pub fn honest_runs<H: Handshake>(mutant: Option<&Mutant>) -> Result<Vec<[Path; 2]>, TraceError> {
    let runs = H::Variant::ALL.map(|variant| HonestRun::of::<H>(variant, mutant));
    (runs
        .into_iter()
        .map(|run| run.map(|it| [it.client, it.server])))
    .collect()
}
