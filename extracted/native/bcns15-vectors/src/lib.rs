//! Checks a file such as `vectors/bcns15.json`. `docs/protocols/bcns15/handshake.md` has the format.
//!
//! Each side whose randomness is in the file is run again, against the other's recorded flights.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

pub use kemproof_vector_files::Error;
use kemproof_vector_files::{check_names, compare, parse};
use kemtls::algorithms::SigningKey;
use kemtls::bcns15::spec::handshake::{client, server};
use kemtls::bcns15::{ClientConfig, Connection, Event, Settings, SignaturePlace, Suite};
use kemtls::pki::{TrustAnchors, classical_key};
use kemtls::{Alert, Native, Role, Secret};

use format::{File, Handshake, Randomness};

mod format;

const VERSION: u64 = 1;

/// How many vectors passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The handshakes of which both sides were made again.
    pub made_again: usize,
    /// Those of which one side was, against another implementation's flights.
    pub replayed: usize,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "all vectors pass (handshakes made again: {}, replayed against another implementation: {})",
            self.made_again, self.replayed
        )
    }
}

/// Whether this JSON text has vectors of BCNS15, and not of something else.
pub fn is_file_of_bcns15(json: &str) -> bool {
    parse::<serde_json::Value>(json, u64::MAX)
        .is_ok_and(|file| file.pointer("/handshakes/0/signature_in").is_some())
}

/// Runs every vector in the JSON text, and stops at the first that is wrong.
pub fn check(json: &str) -> Result<Summary, Error> {
    let file: File = parse(json, VERSION)?;
    check_names(file.handshakes.iter().map(|vector| &vector.name))?;
    let mut summary = Summary::default();
    for vector in &file.handshakes {
        let settings = settings(vector)?;
        if let Some(drawn) = &vector.client {
            replay(vector, start_client(&file, vector, &settings, drawn)?)?;
        }
        if let Some(drawn) = &vector.server {
            replay(vector, start_server(vector, &settings, drawn)?)?;
        }
        match (&vector.client, &vector.server) {
            (Some(_), Some(_)) => summary.made_again += 1,
            (None, None) => {
                return Err(Error::failed(
                    &vector.name,
                    "client",
                    "neither side is given",
                ));
            }
            _ => summary.replayed += 1,
        }
    }
    Ok(summary)
}

fn settings(vector: &Handshake) -> Result<Settings, Error> {
    let unknown = |field| Error::failed(&vector.name, field, "the name is unknown");
    let suite = (Suite::ALL.into_iter()).find(|suite| suite.name() == vector.suite);
    Ok(Settings {
        suites: vec![suite.ok_or_else(|| unknown("suite"))?],
        signature_place: match vector.signature_in.as_str() {
            "CertificateVerify" => SignaturePlace::CertificateVerify,
            "ServerKeyExchange" => SignaturePlace::ServerKeyExchange,
            _ => return Err(unknown("signature_in")),
        },
    })
}

fn values(drawn: &Randomness) -> (Vec<u8>, Secret, Secret) {
    let [ring, ecdh] = [&drawn.ring, &drawn.ecdh].map(|seed| Secret::new(&seed.0));
    (drawn.nonce.0.clone(), ring, ecdh)
}

fn start_client(
    file: &File,
    vector: &Handshake,
    settings: &Settings,
    drawn: &Randomness,
) -> Result<Connection, Error> {
    let roots = TrustAnchors::from_der(std::slice::from_ref(&file.ca.0))
        .map_err(|error| Error::BadInput(format!("ca: {error}")))?;
    let time = (UNIX_EPOCH.checked_add(Duration::from_secs(file.time)))
        .ok_or_else(|| Error::BadInput("the time is out of range".to_owned()))?;
    let client = ClientConfig {
        settings: settings.clone(),
        time: Some(time),
        ..ClientConfig::new(&file.server_name, roots)
    };
    let ((crypto, config), (nonce, ring, ecdh)) = (client.for_specification(), values(drawn));
    Connection::client(crypto, config, client::Randomness { nonce, ring, ecdh })
        .map_err(|error| Error::failed(&vector.name, "client", error))
}

/// ECDSA is randomised, so this server gives the recorded signature, if that holds for what it signs.
fn start_server(
    vector: &Handshake,
    settings: &Settings,
    drawn: &Randomness,
) -> Result<Connection, Error> {
    let leaf = classical_key(&vector.certificate.0)
        .map_err(|error| Error::failed(&vector.name, "certificate", error))?;
    let signature = vector.signature.0.clone();
    let key = SigningKey::stateless(&leaf.key.clone(), move |content| {
        (leaf.algorithm.verifies(&leaf.key, content, &signature)).then(|| signature.clone())
    });
    let config = server::Config {
        settings: settings.clone(),
        chain: vec![vector.certificate.0.clone()].into(),
        scheme: settings.suites[0].scheme(),
        key: Arc::new(key),
    };
    let (nonce, ring, ecdh) = values(drawn);
    Ok(Connection::server(
        Native::untrusting(),
        config,
        server::Randomness { nonce, ring, ecdh },
    ))
}

fn replay(vector: &Handshake, mut ours: Connection) -> Result<(), Error> {
    let side = usize::from(ours.role() == Role::Server);
    let same = |field: &str, listed, computed: &[u8]| {
        compare(&vector.name, field, listed, &computed.into())
    };
    for (number, flight) in vector.flights.iter().enumerate() {
        let field = format!("flights[{number}]");
        let failed = |error: kemtls::bcns15::Error| match error.alert() {
            Some(Alert::INTERNAL_ERROR) if error.to_string().starts_with("cannot sign") => {
                Error::failed(
                    &vector.name,
                    "signature",
                    "it does not hold for what the server signs",
                )
            }
            _ => Error::failed(&vector.name, &field, error),
        };
        if number % 2 != side {
            ours.receive(&flight.0).map_err(failed)?;
            continue;
        }
        if number >= 4 {
            ours.send(&vector.data[side].0).map_err(failed)?;
        }
        same(&field, flight, &ours.take_output())?;
    }
    same("data", &vector.data[1 - side], &ours.take_data())?;
    let master = ours
        .take_events()
        .into_iter()
        .find_map(|event| match event {
            Event::Exporter(master) => Some(master.expose().to_vec()),
            _ => None,
        });
    same(
        "master_secret",
        &vector.master_secret,
        &master.unwrap_or_default(),
    )
}
