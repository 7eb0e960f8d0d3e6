//! Chooses the inputs of the vectors, and records what the specification makes of them.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use kemproof_vector_files::Error;
use pqwg::spec::bytes::Crypto;
use pqwg::{Error as Reason, Identity, Native, Profile, Secret, mceliece};

use crate::format::Side::{self, Initiator, Responder};
use crate::format::{Data, File, Handshake, Hex, Inputs, Intrusion, Keys, Party};
use crate::format::{Rejection, VERSION};
use crate::run::{Identities, Run, checksum};

/// The start of 2025.
const TIME: u32 = 1_735_689_600;

/// The text of `vectors/pq-wireguard.json`.
pub fn generate() -> Result<String, Error> {
    let (mut keys, mut identities) = (BTreeMap::new(), Identities::new());
    for name in ["alice", "bob", "stranger"] {
        // From this seed the search for a key pair succeeds at its first try.
        let seed = Secret::from(mceliece::key_gen(&noise(&[name, "seed"])).1.seed());
        let identity = Identity::from_seed(&seed, Secret::new(noise(&[name, "sigma"])));
        let hash = Native.hash(&[identity.public_key().as_ref()]);
        let [seed, sigma, spk_hash] =
            [seed.expose(), identity.sigma().expose(), &hash].map(|bytes| Hex(bytes.to_vec()));
        let entry = Keys {
            seed,
            sigma,
            spk_hash,
        };
        keys.insert(name.to_owned(), entry);
        identities.insert(name.to_owned(), identity);
    }
    keys.remove("stranger");

    let mut handshakes = Vec::new();
    for profile in Profile::ALL {
        for (case, description) in [
            ("default-psk", "No pre-shared key is configured."),
            ("psk", "A pre-shared key is configured."),
            ("cookie", "The responder is under load, and asks for m2."),
        ] {
            let name = format!("{}/{case}", profile.name());
            let inputs = inputs(&name, profile, case != "default-psk", case == "cookie");
            let outcome = Run::start(&identities, &inputs).and_then(Run::finish);
            handshakes.push(Handshake {
                expected: outcome.map_err(|cause| Error::failed(&name, "inputs", cause))?,
                description: description.to_owned(),
                inputs_blake2s: Some(checksum(&inputs)),
                name,
                inputs,
            });
        }
    }
    let file = File {
        version: VERSION,
        identities: keys,
        rejections: rejections(&identities, &handshakes)?,
        handshakes,
    };
    let json = serde_json::to_string_pretty(&file).expect("the keys of every map are strings");
    Ok(json + "\n")
}

/// Bytes that depend only on these words.
fn noise(words: &[&str]) -> [u8; 32] {
    Native.hash(&[words.join(" ").as_bytes()])
}

fn inputs(name: &str, profile: Profile, has_psk: bool, under_load: bool) -> Inputs {
    let party = |identity: &str, host: u8, draws: &[(&str, usize, usize)]| {
        let values = |&(kind, length, count): &(&str, usize, usize)| {
            let value = |n: usize| noise(&[name, identity, kind, &n.to_string()])[..length].into();
            (count > 0).then(|| (kind.to_owned(), (0..count).map(value).collect()))
        };
        // These ranges are set aside for documentation.
        let address = match profile {
            Profile::Original => SocketAddr::from(([192, 0, 2, host], 51821)),
            Profile::Repaired => ([0x2001, 0xdb8, 0, 0, 0, 0, 0, host.into()], 51821).into(),
        };
        Party {
            identity: identity.to_owned(),
            address,
            random: draws.iter().filter_map(values).collect(),
        }
    };
    let (cookies, hellos) = if under_load { (1, 2) } else { (0, 1) };
    let initiator = [("sid", 4, hellos), ("seed", 32, hellos), ("r", 32, hellos)];
    let responder = [
        ("sid", 4, 1),
        ("e", 32, 1),
        ("r", 32, 1),
        ("cookie_secret", 32, cookies),
        ("cookie_nonce", 24, cookies),
    ];
    let data = |from, text: &str| Data {
        from,
        data: text.as_bytes().into(),
    };
    Inputs {
        profile: profile.name().to_owned(),
        psk: has_psk.then(|| Hex(noise(&[name, "psk"]).to_vec())),
        time: TIME,
        under_load,
        initiator: party("alice", 1, &initiator),
        responder: party("bob", 2, &responder),
        afterwards: vec![
            data(Initiator, "fourteen bytes"),
            data(Responder, "and now fifteen"),
        ],
    }
}

/// Makes the bad datagrams for one handshake.
struct Forger<'a> {
    identities: &'a Identities,
    base: &'a Handshake,
}

impl Forger<'_> {
    fn datagram(&self, place: usize) -> Vec<u8> {
        self.base.expected.datagrams[place].bytes.0.clone()
    }

    fn changed(&self, place: usize, change: impl Fn(&mut Vec<u8>)) -> Vec<u8> {
        let mut datagram = self.datagram(place);
        change(&mut datagram);
        datagram
    }

    /// With one bit flipped in the byte that stands so far before the end.
    fn flipped(&self, place: usize, from_end: usize) -> Vec<u8> {
        self.changed(place, |bytes| {
            let at = bytes.len() - from_end;
            bytes[at] ^= 1;
        })
    }

    /// With one bit flipped, and `m1` made right again.
    fn restamped(&self, place: usize, at: usize) -> Vec<u8> {
        let to = self.base.expected.datagrams[place].from.other();
        let name = format!("m1_key_{}", to.suffix());
        let key = self.base.expected.values.iter().find(|v| v.name == name);
        let key = &key.expect("every handshake has both keys").value.0;
        self.changed(place, |bytes| {
            bytes[at] ^= 1;
            let end = bytes.len() - 32;
            let m1 = Native.mac(key, &[&bytes[..end]]);
            bytes[end..end + 16].copy_from_slice(&m1);
        })
    }

    /// The InitHello of an initiator with other inputs.
    fn hello(&self, change: impl Fn(&mut Inputs)) -> Vec<u8> {
        let mut inputs = self.base.inputs.clone();
        change(&mut inputs);
        let run = Run::start(self.identities, &inputs).expect("the inputs are ours");
        run.datagrams[0].bytes.0.clone()
    }
}

/// A name, a description, how many datagrams go first, the recipient, the datagram, and its fate.
type Case = (&'static str, &'static str, usize, Side, Vec<u8>, Reason);

/// The datagrams are InitHello, RespHello, InitConf, two empty transport messages and two with data.
#[rustfmt::skip]
fn original(f: &Forger) -> Vec<Case> {
    use Reason::*;
    vec![
        ("short-hello", "InitHello lacks its last byte.", 0, Responder, f.changed(0, |b| b.truncate(1167)), Malformed),
        ("long-hello", "InitHello has the paper's 1200 bytes.", 0, Responder, f.changed(0, |b| b.resize(1200, 0)), Malformed),
        ("reserved-byte", "A reserved byte is not zero.", 0, Responder, f.restamped(0, 1), Malformed),
        ("hello-m1", "The m1 of InitHello is wrong.", 0, Responder, f.flipped(0, 17), BadM1),
        ("epk", "epk is changed.", 0, Responder, f.restamped(0, 8), BadLtk),
        ("ct1", "ct1 is changed.", 0, Responder, f.restamped(0, 904), BadLtk),
        ("stranger", "The initiator is not a peer.", 0, Responder, f.hello(|i| i.initiator.identity = "stranger".into()), UnknownPeer),
        ("other-psk", "The initiator takes the default psk.", 0, Responder, f.hello(|i| i.psk = None), BadTime),
        ("other-profile", "The initiator speaks the repaired profile.", 0, Responder, f.hello(|i| i.profile = "repaired".into()), BadM1),
        ("response-m1", "The m1 of RespHello is wrong.", 1, Initiator, f.flipped(1, 17), BadM1),
        ("response-sid", "RespHello names another sid_i.", 1, Initiator, f.restamped(1, 8), WrongSid),
        ("ct2", "ct2 is changed. That uses up esk.", 1, Initiator, f.restamped(1, 12), BadZero),
        ("ct3", "ct3 is changed. That uses up esk.", 1, Initiator, f.restamped(1, 972), BadZero),
        ("conf", "conf is changed.", 2, Responder, f.restamped(2, 12), BadConf),
        ("overtaking", "A transport message overtakes InitConf.", 2, Responder, f.datagram(3), WrongSid),
        ("tag", "The tag of a transport message is wrong.", 5, Responder, f.flipped(5, 1), BadTransport),
        ("replayed-hello", "InitHello comes again after the handshake.", 5, Responder, f.datagram(0), Replayed),
        ("older-hello", "An InitHello with an earlier timestamp comes after the handshake.", 5, Responder, f.hello(|i| i.time -= 1), Stale),
        ("replayed-response", "RespHello comes again.", 2, Initiator, f.datagram(1), WrongSid),
        ("replayed-conf", "InitConf comes again.", 5, Responder, f.datagram(2), WrongSid),
        ("replayed-data", "A transport message comes again.", 6, Responder, f.datagram(5), Replayed),
    ]
}

/// The datagrams start with InitHello and the cookie reply.
#[rustfmt::skip]
fn repaired(f: &Forger) -> Vec<Case> {
    use Reason::*;
    vec![
        ("repaired-other-psk", "The initiator takes the default psk, and gets not even a cookie.", 0, Responder, f.hello(|i| i.psk = None), BadM1),
        ("cookie-tag", "The tag of the cookie reply is wrong.", 1, Initiator, f.flipped(1, 1), BadCookie),
    ]
}

fn rejections(identities: &Identities, all: &[Handshake]) -> Result<Vec<Rejection>, Error> {
    type Cases = fn(&Forger) -> Vec<Case>;
    let mut rejections = Vec::new();
    for (base, cases) in [
        ("original/psk", original as Cases),
        ("repaired/cookie", repaired),
    ] {
        let base = all.iter().find(|handshake| handshake.name == base);
        let base = base.expect("it is among the handshakes");
        for (name, description, after, to, bytes, reason) in cases(&Forger { identities, base }) {
            let name = format!("reject/{name}");
            let failed = |cause: String| Error::failed(&name, "inputs", cause);
            let inputs = Intrusion {
                handshake: base.name.clone(),
                after,
                to,
                datagram: Hex(bytes),
            };
            let run = Run::start(identities, &base.inputs).map_err(failed)?;
            let expected = run.intrude(&inputs, &base.expected).map_err(failed)?;
            if expected.reason != format!("{reason:?}") {
                return Err(failed(format!("{}, not {reason:?}", expected.reason)));
            }
            rejections.push(Rejection {
                name,
                description: description.to_owned(),
                inputs_blake2s: Some(checksum(&inputs)),
                inputs,
                expected,
            });
        }
    }
    Ok(rejections)
}
