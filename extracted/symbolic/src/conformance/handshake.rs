//! An honest run, reduced to what the models also say of one.

use kemtls_spec::handshake::{Role, Step};

use super::spelling::{Expression, Meaning, Speller};
use crate::notation::abbreviation;
use crate::{Ending, Event, Function, HonestRun, Key, Path, Term};

/// What each role does, and the names in which that is written.
pub struct Handshake {
    pub names: Vec<(String, Meaning)>,
    pub roles: [(Role, Vec<(Step, Deed)>); 2],
}

/// One thing that a role does. A message is as it travels: in the clear, or sealed.
pub enum Deed {
    Sent(Expression),
    Read(Expression),
    /// It takes the certificate of the party with this name.
    TookPeer(Expression),
    Accepted {
        stage: u8,
        name: String,
        log: Expression,
        key: Expression,
    },
}

impl Handshake {
    /// The handshake of the run, or why the models can have none like it.
    pub fn of(run: &HonestRun) -> Result<Self, String> {
        let mut speller = Speller::default();
        let mut deeds = |role, path| deeds(&mut speller, role, path).map(|deeds| (role, deeds));
        require_complete(run)?;
        let roles = [
            deeds(Role::Client, &run.client)?,
            deeds(Role::Server, &run.server)?,
        ];
        let names = speller.into_names();
        Ok(Self { names, roles })
    }
}

fn require_complete(run: &HonestRun) -> Result<(), String> {
    match (&run.client.ending, &run.server.ending) {
        (Ending::Complete, Ending::Complete) => Ok(()),
        (client, server) => Err(format!(
            "it does not complete. Client: {client}. Server: {server}"
        )),
    }
}

fn deeds(speller: &mut Speller, role: Role, path: &Path) -> Result<Vec<(Step, Deed)>, String> {
    let mut deeds = Vec::new();
    for (place, entry) in path.entries.iter().enumerate() {
        let mut step = entry.step;
        let deed = match &entry.event {
            Event::Send { message, under } => Deed::Sent(wire(speller, role, message, under)?),
            Event::Receive { message, under } => {
                // Which step has read a hello is settled only by what the role does next.
                if matches!(step, Step::S1 | Step::C2) {
                    let next = path.entries[place..].iter().find(|e| e.event.is_action());
                    step = next.map_or(step, |next| next.step);
                }
                Deed::Read(wire(speller, role.other(), message, under)?)
            }
            Event::Peer(chain) => match (chain.function(), chain.arguments()) {
                (Some(Function::Certificate(_)), [name, _]) => Deed::TookPeer(speller.spell(name)?),
                _ => return Err("a peer has no certificate".to_owned()),
            },
            Event::Accept(stage) => Deed::Accepted {
                stage: stage.number,
                name: key_name(&stage.key),
                log: speller.log(&stage.sid.messages)?,
                key: secret(speller, &stage.key)?,
            },
            Event::FallBack { .. } => return Err("the models have no fallback".to_owned()),
            Event::NewNonce(_)
            | Event::EphemeralKey(_)
            | Event::NewSecret(_)
            | Event::Check(..)
            | Event::PeerFinished
            | Event::Exporter(_) => continue,
        };
        deeds.push((step, deed));
    }
    Ok(deeds)
}

fn wire(
    speller: &mut Speller,
    sender: Role,
    message: &Term,
    under: &Option<Key>,
) -> Result<Expression, String> {
    let shape = message.shape().ok_or("a role sends what is no message")?;
    let message = speller.abbreviate(abbreviation(shape.kind(), sender), message)?;
    Ok(match under {
        Some(key) => Expression::Apply("seal", vec![secret(speller, key)?, message]),
        None => message,
    })
}

fn secret(speller: &mut Speller, key: &Key) -> Result<Expression, String> {
    if key.suite != super::SUITE {
        return Err(format!("the models have no key for {:?}", key.suite));
    }
    speller.abbreviate(&format!("{}_key", key_name(key)), &key.secret)
}

fn key_name(key: &Key) -> String {
    format!("{:?}", key.name).to_uppercase()
}
