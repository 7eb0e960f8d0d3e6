//! The rules of the deniability model, from the honest run of each variant.
//!
//! The key exchange of a run is its nonces, its ephemeral key, its ciphertexts, its shared
//! secrets and any signatures. One rule makes it as the roles do, one forges it, one shows it to the judge, and one
//! takes from the judge the whole transcript that belongs to it.

use tls_spec::handshake::Role as Side;

use super::reports::party;
use super::{PUBLIC, Theories, add_names, flag, spelling};
use crate::core::mutation::Mutant;
use crate::core::{Event, Function, Holding, Names, Node, Path, Share, Term, TraceError, Tree};
use crate::print::GeneratedFile;
use crate::print::tamarin::{Course, Printer, Runs, action, conclusion, premise};
use crate::protocols::tls::backend::signed_by_forger;
use crate::protocols::tls::configurations::{STRONG, parties};
use crate::protocols::tls::{Credential, Handshake, HonestRun, names};

type Rule = fn(&Exchange) -> Vec<Event>;

/// The file, the rule's name, what it does, and its events.
const RULES: [(&str, &str, &str, Rule); 4] = [
    (
        "real",
        "real_exchange",
        "The key exchange of a real handshake. Each role holds the secret that it encapsulated, and
   what its secret key makes of the other's ciphertext.

     Real(the parties, <nonces, key share and ciphertexts, the client's secrets, the server's>)

   No rule reads !EphemeralKey. Tamarin is much slower on a rule with fresh values whose only
   conclusion is a linear fact.",
        Exchange::real,
    ),
    (
        "forger",
        "forged_exchange",
        "The forger makes up a key exchange from public keys alone, with randomness of its own. It picks
   every shared secret, so it never decapsulates.",
        Exchange::forged,
    ),
    (
        "shown",
        "show_exchange",
        "The judge is shown any number of key exchanges, each with the shared secrets of both roles.",
        Exchange::shown,
    ),
    (
        "transcripts",
        "transcript",
        "The transcript of an exchange in which both roles hold the same secrets. A rule fires only if
   the judge hands in every record as it is on the wire, and every stage key.",
        Exchange::transcript,
    ),
];

/// The files. Their messages are laid out as the roles' printer has them.
pub fn files<H: Handshake>(
    roles: &Printer,
    theories: &Theories<'_, H>,
    mutant: Option<&Mutant>,
) -> Result<Vec<GeneratedFile>, TraceError> {
    let judged = theories.judged.iter();
    let exchanges: Result<Vec<_>, _> = judged.map(|&it| Exchange::of::<H>(it, mutant)).collect();
    let (exchanges, mut files) = (exchanges?, Vec::new());
    let mut names = Names::default();
    exchanges
        .iter()
        .for_each(|it| add_names(&mut names, &it.names));
    let wanted = |(file, ..): &(&str, _, _, _)| theories.whole || *file != "transcripts";
    for (file, step, summary, events) in RULES.into_iter().filter(wanted) {
        let steps = Vec::from_iter(exchanges.iter().map(|exchange| {
            let words = exchange.variant.split('-').map(str::to_owned).collect();
            (
                step,
                events(exchange),
                Course {
                    flags: [exchange.flag.clone()].into(),
                    words,
                },
            )
        }));
        let mut names = names.clone();
        for event in steps.iter().flat_map(|(_, events, _)| events) {
            if let [_, values] = event.terms()[..]
                && values.function() == Some(Function::List)
            {
                names.give(values, "exchange");
                for part in Term::subterms([values]) {
                    if let Some((Function::Ciphertext(_), &[_, secret])) = part.application() {
                        names
                            .given(secret)
                            .inspect(|it| names.give(part, it.replace("ss_", "ct_")));
                    }
                }
            }
        }
        let runs = Runs::of_steps(steps, &names).spelled(&mut |term| term.rewritten(&mut spelling));
        let rules = roles.rules(&runs, Holding::default())?;
        files.push(roles.file(&format!("deniability/{file}"), summary, &rules));
    }
    Ok(files)
}

/// One use of a KEM.
struct Use {
    /// The letter of the key that it is for.
    letter: String,
    share: Share,
    /// The role that encapsulates.
    sender: Side,
}

struct Exchange {
    variant: String,
    flag: String,
    complete: bool,
    /// The name and the secret key of each party that has a certificate.
    parties: Vec<(Term, Term)>,
    /// The nonces, the ephemeral public keys and the signatures, each with its name.
    public: Vec<(Term, &'static str)>,
    ephemeral_keys: Vec<Term>,
    uses: Vec<Use>,
    /// The records in the order in which the client sent and read them, and both roles' stage keys.
    transcript: Vec<Term>,
    names: Names,
}

fn tuple(items: impl IntoIterator<Item = Term>) -> Term {
    Function::List.of(items)
}

fn public_key(key: Term) -> Term {
    key.function()
        .and_then(Function::algorithm)
        .map_or(key, |kem| Function::PublicKey(kem).of([key]))
}

/// A variable for the public half of a party's key.
fn certified_key(party: Term) -> Term {
    Term::given(format!("pk_{party}"))
}

fn replaced(term: Term, values: &[(Term, Term)]) -> Term {
    match (
        values.iter().find(|(old, _)| *old == term),
        term.application(),
    ) {
        (Some(&(_, new)), _) => new,
        (None, Some((function, parts))) => {
            function.of(parts.iter().map(|&it| replaced(it, values)))
        }
        (None, None) => term,
    }
}

impl Exchange {
    fn of<H: Handshake>(variant: H::Variant, mutant: Option<&Mutant>) -> Result<Self, TraceError> {
        let algorithm = H::certified(STRONG)[0];
        let both = ["C", "S"].map(|it| Credential::certified(it, algorithm, &format!("sk_{it}")));
        let settings = parties(variant, Term::given("server_name"), both);
        let certified = [Some(settings.1.own), settings.0.own].into_iter().flatten();
        let parties = certified
            .map(|it| (it.chain.arguments()[0], it.key.key))
            .collect();
        let run = HonestRun::between::<H>(&settings, mutant)?;
        let mut exchange = Self {
            variant: variant.to_string(),
            flag: flag(variant),
            complete: run.client.is_complete() && run.server.is_complete(),
            parties,
            public: Vec::new(),
            ephemeral_keys: Vec::new(),
            uses: Vec::new(),
            transcript: Vec::new(),
            names: names(Side::Client, &Tree::from(run.client.clone())),
        };
        exchange.take_in(Side::Client, &run.client);
        exchange.take_in(Side::Server, &run.server);
        exchange.public.sort_by_key(|&(_, name)| name);
        exchange.uses.sort_by_key(|it| it.letter.clone());
        let hidden = exchange.hidden();
        let shown = exchange.names.mapped(|term| replaced(term, &hidden));
        (shown.iter().filter(|(term, _)| term.function().is_some()))
            .for_each(|(term, name)| exchange.names.give(term, name));
        Ok(exchange)
    }

    fn take_in(&mut self, side: Side, path: &Path) {
        let fields = Vec::from_iter(path.messages().flat_map(|it| it.arguments().to_vec()));
        for event in path.events() {
            if let Event::Send { message, .. } = event {
                let is_signature =
                    |it: &&Term| matches!(it.function(), Some(Function::Signature(_)));
                let name = ["client_signature", "server_signature"][side as usize];
                let signatures = message.arguments().iter().filter(is_signature);
                self.public.extend(signatures.map(|&it| (it, name)));
            }
            let shown = match *event {
                Event::Draw(value) if fields.contains(&value) => {
                    if let &Node::Random(name) = value.node()
                        && !PUBLIC.contains(&name)
                    {
                        self.public.push((value, name));
                    }
                    None
                }
                Event::Generate(key) => {
                    self.ephemeral_keys.push(key);
                    self.public.push((public_key(key), "pk_e"));
                    None
                }
                Event::Encapsulate(share) => {
                    let owner = self
                        .parties
                        .iter()
                        .find(|(_, key)| public_key(*key) == share.key);
                    let letter = owner.map_or("e".to_owned(), |(name, _)| name.to_string());
                    self.uses.push(Use {
                        letter,
                        share,
                        sender: side,
                    });
                    None
                }
                Event::Send { message, under } | Event::Receive { message, under } => {
                    Some(under.map_or(message, |key| Term::declared("seal", [key.secret, message])))
                }
                Event::Accept(stage) => Some(stage.key.secret),
                _ => None,
            };
            self.transcript
                .extend(shown.filter(|it| !self.transcript.contains(it)));
        }
    }

    /// A variable for each value of the key exchange, and for each long-term public key.
    fn hidden(&self) -> Vec<(Term, Term)> {
        let mut values = self.certified_keys();
        values.extend(
            self.public
                .iter()
                .map(|&(value, name)| (value, Term::given(name))),
        );
        for Use { letter, share, .. } in &self.uses {
            values.push((share.ciphertext, Term::given(format!("ct_{letter}"))));
            values.push((share.secret, Term::given(format!("ss_{letter}"))));
        }
        values
    }

    fn certified_keys(&self) -> Vec<(Term, Term)> {
        Vec::from_iter(
            self.parties
                .iter()
                .map(|&(name, key)| (public_key(key), certified_key(name))),
        )
    }

    fn named_parties(&self) -> Term {
        tuple(
            self.parties
                .iter()
                .flat_map(|&(name, key)| [name, public_key(key)]),
        )
    }

    /// The public values, then the secrets of the client and of the server.
    fn values(&self, secret: impl Fn(Side, &Use) -> Term) -> Term {
        let public = self.public.iter().map(|&(value, _)| value);
        let public = tuple(public.chain(self.uses.iter().map(|it| it.share.ciphertext)));
        let secrets = |side| tuple(self.uses.iter().map(|it| secret(side, it)));
        tuple([public, secrets(Side::Client), secrets(Side::Server)])
    }

    fn made(&self, fact: &str, values: Term) -> Vec<Event> {
        let keys = self
            .ephemeral_keys
            .iter()
            .map(|&key| conclusion("!EphemeralKey", [key]));
        Vec::from_iter(
            [conclusion(fact, [self.named_parties(), values])]
                .into_iter()
                .chain(keys),
        )
    }

    fn real(&self) -> Vec<Event> {
        let values = self.values(
            |side, Use { share, sender, .. }| match share.key.arguments() {
                &[key] if side != *sender => Term::declared("decaps", [share.ciphertext, key]),
                _ => share.secret,
            },
        );
        let keys = self
            .parties
            .iter()
            .map(|&(name, key)| premise("!SecretKey", [name, key]));
        keys.chain(self.made("Real", values)).collect()
    }

    fn forged(&self) -> Vec<Event> {
        let keys = self
            .parties
            .iter()
            .map(|&(name, key)| premise("!Certified", [name, public_key(key)]));
        let events = keys.chain(self.made("Forged", self.values(|_, it| it.share.secret)));
        // A secret keeps its name, and the model's KEM does not bind it to a key.
        let kept = self
            .uses
            .iter()
            .map(|it| (it.share.secret, it.share.secret));
        let values = Vec::from_iter(kept.chain(self.certified_keys()));
        events
            .map(|event| {
                event.mapped(&mut |term| replaced(term.rewritten(&mut signed_by_forger), &values))
            })
            .collect()
    }

    fn shown(&self) -> Vec<Event> {
        let secret = |side, it: &Use| Term::given(format!("{}_ss_{}", party(side), it.letter));
        let (parties, values) = (
            Term::given("parties"),
            replaced(self.values(secret), &self.hidden()),
        );
        let parts = values.arguments().iter().flat_map(|part| part.arguments());
        let mut events = vec![premise("Exchange", [parties, values])];
        events.extend(parts.map(|&part| conclusion("Out", [part])));
        events.push(conclusion("Shown", [parties, values]));
        events
    }

    /// A run that does not complete has no transcript, so its rule reports none.
    fn transcript(&self) -> Vec<Event> {
        let values = self.values(|_, it| it.share.secret);
        let variant = if self.complete {
            self.variant.clone()
        } else {
            "incomplete".to_owned()
        };
        let events = [
            premise("Shown", [self.named_parties(), values]),
            action("Transcript", [Term::constant(variant)]),
        ];
        let events = events
            .into_iter()
            .chain(self.transcript.iter().map(|&it| premise("In", [it])));
        let hidden = self.hidden();
        Vec::from_iter(events.map(|event| event.mapped(&mut |term| replaced(term, &hidden))))
    }
}
