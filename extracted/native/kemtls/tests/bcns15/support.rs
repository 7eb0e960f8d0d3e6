//! Seeded parties, and two ways to run them against each other. A fuzz target uses this too.

use std::collections::VecDeque;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use kemtls::bcns15::spec::bytes::Bytes;
use kemtls::bcns15::spec::handshake::{Action, Message, Primitives, Step, client, server};
use kemtls::bcns15::{
    ClientConfig, Connection, Error, Event, Identity, Scheme, ServerConfig, Settings,
    SignaturePlace, Suite,
};
use kemtls::pki::{SignatureAlgorithm, SigningIdentity, TrustAnchors};
use kemtls::trace::Trace;
use kemtls::{Alert, Native, Role, Secret};

pub type P = Bytes<Native>;

pub fn real() -> P {
    Bytes(Native::untrusting())
}

pub const CA: &[u8] = include_bytes!("data/ca.der");
pub const RSA: &[u8] = include_bytes!("data/rsa.der");
pub const ECDSA: &[u8] = include_bytes!("data/ecdsa.der");
pub const RSA_KEY: &[u8] = include_bytes!("data/rsa.key.der");
pub const ECDSA_KEY: &[u8] = include_bytes!("data/ecdsa.key.der");

pub const LATE: SignaturePlace = SignaturePlace::CertificateVerify;
pub const EARLY: SignaturePlace = SignaturePlace::ServerKeyExchange;

/// Each suite, with each place of the signature.
pub fn modes() -> Vec<Settings> {
    let both = |suite| [LATE, EARLY].map(|place| only(suite, place));
    Suite::ALL.into_iter().flat_map(both).collect()
}

pub fn only(suite: Suite, signature_place: SignaturePlace) -> Settings {
    Settings {
        suites: vec![suite],
        signature_place,
    }
}

pub fn at(seconds: u64) -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(seconds)
}

/// A time at which the certificates are valid.
pub const NOW: u64 = 1_800_000_000;

pub fn client_config() -> ClientConfig {
    ClientConfig {
        time: Some(at(NOW)),
        keep_encapsulations: true,
        ..ClientConfig::new("localhost", TrustAnchors::from_der(&[CA.into()]).unwrap())
    }
}

pub fn identity(leaf: &[u8], algorithm: SignatureAlgorithm, key: &[u8]) -> Result<Identity, Error> {
    Identity::new(&SigningIdentity {
        chain: vec![leaf.into()],
        algorithm,
        private_key: key.to_vec().into(),
    })
}

pub fn server_config(scheme: Scheme) -> ServerConfig {
    static BOTH: LazyLock<[Identity; 2]> = LazyLock::new(|| {
        [
            identity(RSA, SignatureAlgorithm::Rsa, RSA_KEY).unwrap(),
            identity(ECDSA, SignatureAlgorithm::EcdsaP256, ECDSA_KEY).unwrap(),
        ]
    });
    ServerConfig::new(BOTH[usize::from(scheme == Scheme::Ecdsa)].clone())
}

fn client_parts(settings: &Settings) -> (Native, client::Config<P>, client::Randomness<P>) {
    let (crypto, mut config) = client_config().for_specification();
    config.settings = settings.clone();
    let (nonce, ring, ecdh) = (vec![1; 32], Secret::new(&[2; 32]), Secret::new(&[3; 64]));
    (crypto, config, client::Randomness { nonce, ring, ecdh })
}

/// A server with the key of its first suite.
fn server_parts(settings: &Settings) -> (server::Config<P>, server::Randomness<P>) {
    let (_, mut config) = server_config(settings.suites[0].scheme()).for_specification();
    config.settings = settings.clone();
    let (nonce, ring, ecdh) = (vec![4; 32], Secret::new(&[5; 32]), Secret::new(&[6; 64]));
    (config, server::Randomness { nonce, ring, ecdh })
}

/// A client and a server.
pub fn pair(settings: &Settings) -> [Connection; 2] {
    let ((crypto, client, first), (server, second)) =
        (client_parts(settings), server_parts(settings));
    [
        Connection::client(crypto, client, first).unwrap(),
        Connection::server(Native::untrusting(), server, second),
    ]
}

/// Passes the four flights, and then any alert, through `edit`. It gives each side's error.
pub fn converse(
    sides: &mut [Connection; 2],
    mut edit: impl FnMut(usize, &mut Vec<u8>),
) -> [Option<Error>; 2] {
    let mut errors = [None, None];
    for flight in 0..5 {
        let (from, to) = (flight % 2, 1 - flight % 2);
        let mut bytes = sides[from].take_output();
        edit(flight, &mut bytes);
        errors[to] = sides[to].receive(&bytes).err();
    }
    errors
}

pub fn connected(settings: &Settings) -> [Connection; 2] {
    let mut sides = pair(settings);
    assert_eq!(converse(&mut sides, |_, _| {}), [None, None]);
    sides
}

pub fn master_secret(side: &mut Connection) -> Secret {
    let found = side
        .take_events()
        .into_iter()
        .find_map(|event| match event {
            Event::Exporter(secret) => Some(secret),
            _ => None,
        });
    found.unwrap()
}

/// The trace of an honest handshake, in which each flight is recorded as `edit` leaves it.
pub fn trace(settings: &Settings, mut edit: impl FnMut(usize, &mut Vec<u8>)) -> Trace {
    let (mut trace, mut sides) = (Trace::default(), pair(settings));
    converse(&mut sides, |flight, bytes| {
        let mut bytes = bytes.clone();
        edit(flight, &mut bytes);
        trace.wrote([Role::Client, Role::Server][flight % 2], &bytes);
    });
    for side in &mut sides {
        let events = side.take_events();
        trace.derived(side, &events);
    }
    trace
}

/// Runs the steps with no records, so that `edit` can reach into every message.
pub fn run_steps(
    settings: &Settings,
    mut edit: impl FnMut(Role, &mut Vec<u8>),
) -> Result<(), Error> {
    let ((crypto, client_config, first), (server_config, second)) =
        (client_parts(settings), server_parts(settings));
    let (p, mut out, mut queue) = (Bytes(crypto), Vec::new(), VecDeque::new());
    let mut client = client::start(&p, &client_config, first, &mut out)?;
    let (mut server, mut sender) = (server::start(second), Role::Client);
    loop {
        queue.extend(out.drain(..).filter_map(|action| match action {
            Action::Send { message, .. } => Some((sender, message)),
            _ => None,
        }));
        let Some((from, mut message)) = queue.pop_front() else {
            assert_eq!((client.expects(), server.expects()), (None, None));
            return Ok(());
        };
        edit(from, &mut message);
        if from == Role::Client {
            let next = server::step(&p, &server_config, server, &message, &mut out);
            (server, sender) = (next.inspect_err(|_| assert!(out.is_empty()))?, Role::Server);
        } else {
            let next = client::step(&p, &client_config, client, &message, &mut out);
            (client, sender) = (next.inspect_err(|_| assert!(out.is_empty()))?, Role::Client);
        }
    }
}

/// The same, on the content of messages.
pub fn run_edited(settings: &Settings, edit: impl Fn(Role, &mut Message<P>)) -> Result<(), Error> {
    run_steps(settings, |sender, encoded| {
        let mut message = real().parse(encoded).unwrap();
        edit(sender, &mut message);
        *encoded = real().encode(&message).unwrap();
    })
}

/// The result is a refusal with this alert, in this step, whose cause has these words.
#[track_caller]
pub fn refused(
    result: Result<(), Error>,
    alert: Alert,
    step: impl Into<Option<Step>>,
    words: &str,
) {
    let Err(Error::Refused {
        alert: sent,
        cause,
        step: during,
    }) = result
    else {
        panic!("{result:?} is no refusal");
    };
    assert_eq!((sent, during), (alert, step.into()), "{cause}");
    assert!(cause.contains(words), "{cause}");
}
