//! Runs two endpoints on the inputs of a vector. An error is a sentence about those inputs.

use std::collections::BTreeMap;
use std::time::Duration;

use pqwg::spec::bytes::wire::Kind;
use pqwg::spec::bytes::{Crypto, Draw, Endpoint, Load, Now, Random};
use pqwg::{Error, Event, Identity, Native, Patience, Profile, Secret};
use serde::Serialize;

use crate::format::{Data, Datagram, Hex, Inputs, Intrusion, Outcome, Refusal, Side};
use crate::recorder::Recorder;

pub type Identities = BTreeMap<String, Identity>;
type Result<T = ()> = std::result::Result<T, String>;

const SIDES: [Side; 2] = [Side::Initiator, Side::Responder];

pub fn secret(name: &str, hex: &Hex) -> Result<Secret> {
    let bytes = hex.0.as_slice().try_into();
    (bytes.map(Secret::new)).map_err(|_| format!("{name} must have 32 bytes"))
}

/// A checksum of inputs, which also shows damage that changes no output.
pub fn checksum(inputs: &impl Serialize) -> Hex {
    let json = serde_json::to_vec(inputs).expect("the keys of every map are strings");
    Native.hash(&[&json]).as_slice().into()
}

/// Gives out a party's random values, each kind in its order.
struct Tape {
    side: Side,
    values: BTreeMap<String, Vec<Hex>>,
    recorder: Recorder,
    fault: Option<String>,
}

impl Random for Tape {
    fn fill(&mut self, purpose: Draw, bytes: &mut [u8]) {
        let name = match purpose {
            Draw::Sid => "sid",
            Draw::Seed => "seed",
            Draw::R => "r",
            Draw::E => "e",
            Draw::CookieSecret => "cookie_secret",
            Draw::CookieNonce => "cookie_nonce",
            Draw::Jitter => return bytes.fill(0),
        };
        let list = self.values.get_mut(name).filter(|list| !list.is_empty());
        match list.map(|list| list.remove(0).0) {
            Some(value) if value.len() == bytes.len() => {
                bytes.copy_from_slice(&value);
                if purpose != Draw::Sid {
                    self.recorder
                        .record
                        .know(format!("{name}_{}", self.side.suffix()), bytes);
                }
            }
            _ => {
                let length = bytes.len();
                self.fault = Some(format!("random.{name} lacks a value of {length} bytes"));
            }
        }
    }
}

struct Party {
    endpoint: Endpoint<Recorder>,
    tape: Tape,
    exported: Option<Secret>,
}

/// A handshake in progress, over a network that delivers each datagram once and in order.
pub struct Run<'a> {
    inputs: &'a Inputs,
    recorder: Recorder,
    parties: [Party; 2],
    elapsed: Duration,
    pub datagrams: Vec<Datagram>,
    delivered: usize,
    data_sent: usize,
    data_received: Vec<Hex>,
}

impl<'a> Run<'a> {
    /// The initiator has sent its first InitHello.
    pub fn start(identities: &Identities, inputs: &'a Inputs) -> Result<Self> {
        let profile = (Profile::ALL.into_iter())
            .find(|profile| profile.name() == inputs.profile)
            .ok_or_else(|| format!("no profile is named {:?}", inputs.profile))?;
        let psk = inputs.psk.as_ref().map(|psk| secret("psk", psk));
        let psk = psk.transpose()?;
        let identity = |side| {
            let name = &inputs.party(side).identity;
            (identities.get(name)).ok_or_else(|| format!("no identity is named {name:?}"))
        };
        let recorder = Recorder::default();
        if let Some(psk) = &psk {
            recorder.record.know("psk".to_owned(), psk.expose());
        }
        for side in SIDES {
            let (identity, suffix) = (identity(side)?, side.suffix());
            recorder
                .record
                .know(format!("spk_{suffix}"), identity.public_key().as_ref());
            recorder
                .record
                .know(format!("sigma_{suffix}"), identity.sigma().expose());
        }
        let party = |side: Side| -> Result<Party> {
            let (own, peer) = (identity(side)?, identity(side.other())?);
            let mut endpoint = own.endpoint_with(recorder.clone(), profile, Patience::default());
            let address = Some(inputs.party(side.other()).address);
            (endpoint.add_peer(peer.public_key().clone(), psk.clone(), address)).map_err(text)?;
            let tape = Tape {
                side,
                values: inputs.party(side).random.clone(),
                recorder: recorder.clone(),
                fault: None,
            };
            Ok(Party {
                endpoint,
                tape,
                exported: None,
            })
        };
        let mut run = Self {
            inputs,
            parties: [party(Side::Initiator)?, party(Side::Responder)?],
            recorder,
            elapsed: Duration::ZERO,
            datagrams: Vec::new(),
            delivered: 0,
            data_sent: 0,
            data_received: Vec::new(),
        };
        let connect = |end: &mut Endpoint<_>, now, tape: &mut _| end.connect(0, now, tape);
        run.call(Side::Initiator, connect)?.map_err(text)?;
        Ok(run)
    }

    /// Calls an endpoint, and takes its events. The inner result is the endpoint's own.
    fn call(
        &mut self,
        side: Side,
        call: impl FnOnce(&mut Endpoint<Recorder>, Now, &mut Tape) -> std::result::Result<(), Error>,
    ) -> Result<std::result::Result<(), Error>> {
        let now = Now {
            monotonic: self.elapsed,
            unix: Duration::from_secs(self.inputs.time.into()) + self.elapsed,
        };
        let party = &mut self.parties[side as usize];
        let result = call(&mut party.endpoint, now, &mut party.tape);
        for event in party.endpoint.take_events() {
            match event {
                Event::Send { datagram, .. } => self.datagrams.push(Datagram {
                    name: Kind::of(&datagram).map_or("", Kind::name).to_owned(),
                    from: side,
                    bytes: Hex(datagram),
                }),
                Event::Established { exported, .. } => party.exported = Some(exported),
                Event::Data { data, .. } => self.data_received.push(Hex(data)),
                Event::GaveUp { .. } => return Err("the initiator gives up".to_owned()),
            }
        }
        party.tape.fault.take().map_or(Ok(result), Err)
    }

    fn deliver(&mut self, to: Side, datagram: &[u8]) -> Result<std::result::Result<(), Error>> {
        let from = self.inputs.party(to.other()).address;
        let load = match to {
            Side::Responder if self.inputs.under_load => Load::High,
            _ => Load::Normal,
        };
        self.call(to, |endpoint, now, tape| {
            endpoint.receive(from, datagram, load, now, tape)
        })
    }

    /// Delivers a datagram, waits for a retry, or sends data. False if nothing is left to do.
    fn step(&mut self) -> Result<bool> {
        if let Some(Datagram { name, from, bytes }) = self.datagrams.get(self.delivered).cloned() {
            self.delivered += 1;
            let result = self.deliver(from.other(), &bytes.0)?;
            result.map_err(|error| format!("{name} is dropped: {error}"))?;
        } else if self.parties[0].exported.is_none() {
            self.elapsed = (self.parties[0].endpoint.deadline()).ok_or("nothing is due")?;
            (self.call(Side::Initiator, Endpoint::tick)?).map_err(text)?;
        } else if let Some(Data { from, data }) = self.inputs.afterwards.get(self.data_sent) {
            self.data_sent += 1;
            (self.call(*from, |end, now, tape| end.send(0, &data.0, now, tape))?).map_err(text)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    pub fn finish(mut self) -> Result<Outcome> {
        while self.step()? {}
        let mut lists = self.parties.iter().flat_map(|party| &party.tape.values);
        if let Some((name, _)) = lists.find(|(_, list)| !list.is_empty()) {
            return Err(format!("random.{name} has a value that is never drawn"));
        }
        if !(self.inputs.afterwards.iter().map(|sent| &sent.data)).eq(&self.data_received) {
            return Err("other data arrives than was sent".to_owned());
        }
        match self.parties.map(|party| party.exported) {
            [Some(exported), other] if other.as_ref() == Some(&exported) => Ok(Outcome {
                values: self.recorder.record.take_entries(),
                datagrams: self.datagrams,
                exported: exported.expose().as_slice().into(),
            }),
            _ => Err("the parties do not export the same key".to_owned()),
        }
    }

    /// Puts a datagram into a handshake that would otherwise have this outcome.
    pub fn intrude(mut self, intrusion: &Intrusion, undisturbed: &Outcome) -> Result<Refusal> {
        while self.delivered < intrusion.after {
            if !self.step()? {
                return Err(format!("the handshake has {} datagrams", self.delivered));
            }
        }
        let (sent, kem_operations) = (self.datagrams.len(), self.recorder.kem_operations.get());
        let Err(error) = self.deliver(intrusion.to, &intrusion.datagram.0)? else {
            return Err("the datagram is accepted".to_owned());
        };
        if self.datagrams.len() > sent {
            return Err("the datagram is answered".to_owned());
        }
        let bytes = |outcome: &Outcome| -> Vec<Hex> {
            outcome.datagrams.iter().map(|d| d.bytes.clone()).collect()
        };
        Ok(Refusal {
            reason: format!("{error:?}"),
            kem_operations: self.recorder.kem_operations.get() - kem_operations,
            handshake_goes_on: (self.finish()).is_ok_and(|end| bytes(&end) == bytes(undisturbed)),
        })
    }
}

fn text(error: Error) -> String {
    error.to_string()
}
