//! The parties of the tests, and the tables of `docs/protocols/kemtls/claims.md`.

use kemtls_spec::algorithms::{Kem, Suite};
use kemtls_spec::error::Alert;
use kemtls_spec::handshake::server::ClientAuthentication;
use kemtls_spec::handshake::{KeyName, MessageKind, Role, Step, client, server};
use kemtls_symbolic::core::{Ending, Event, Path, Stage, Term};
use kemtls_symbolic::protocols::kemtls::{Variant, identity, inputs_over};
use kemtls_symbolic::protocols::tls::{Inputs, Terms, since_fallback};

pub const SUITE: Suite = Suite::Aes128Gcm;
pub const KEM: Kem = Kem::MlKem768;

pub fn inputs() -> Inputs {
    inputs_over(&[SUITE], &[KEM])
}

/// A client that may hold the named server's certificate, and may have one of its own.
pub fn client(holds: Option<&str>, certificate: bool) -> client::Config<Terms> {
    client::Config {
        suites: vec![SUITE],
        kems: vec![KEM],
        authentication: vec![KEM],
        server_name: None,
        server_chain: holds.map(|name| identity(name, KEM).chain),
        identity: certificate.then(|| identity("client", KEM)),
    }
}

pub fn server(client_authentication: ClientAuthentication) -> server::Config<Terms> {
    server::Config {
        suites: vec![SUITE],
        kems: vec![KEM],
        identity: identity("server", KEM),
        client_authentication,
        authentication: vec![KEM],
    }
}

/// The accepted stages, less one that a fallback dropped.
pub fn stages(path: &Path) -> Vec<Stage> {
    let stages = since_fallback(path).filter_map(|event| match event {
        Event::Accept(stage) => Some(*stage),
        _ => None,
    });
    stages.collect()
}

/// The value of this report, unless the run made none or a fallback dropped it.
pub fn reported(path: &Path, name: &str) -> Option<Term> {
    since_fallback(path).find_map(|event| Some(event.reported(name)?[0]))
}

pub fn aborts_with(path: &Path, alert: Alert) -> bool {
    matches!(&path.ending, Ending::Abort(error) if error.contains(&format!("({alert}")))
}

/// A message: its sender, the steps that send and read it, its key, and the stages accepted on it.
pub type Row = (
    Role,
    Step,
    Step,
    MessageKind,
    Option<KeyName>,
    &'static [(u8, KeyName)],
);

/// The protocol's table for a variant. `asked` adds a request for a certificate, and its answer,
/// to the full handshake.
#[rustfmt::skip]
pub fn table(variant: Variant, asked: bool) -> Vec<Row> {
    use {KeyName::*, MessageKind::*, Role::*, Step::*};
    let mutual = variant.is_mutual();
    let rows: Vec<(bool, Row)> = if variant.is_pdk() {
        vec![
            (true,   (Client, PC1, PS1, ClientHello,         None,        &[(1, Ets)])),
            (mutual, (Client, PC1, PS2, Certificate,         Some(Ets),   &[])),
            (true,   (Server, PS3, PC2, ServerHello,         None,        &[(2, Chts), (3, Shts)])),
            (true,   (Server, PS4, PC3, EncryptedExtensions, Some(Shts),  &[])),
            (mutual, (Server, PS4, PC3, ServerKemCiphertext, Some(Shts),  &[])),
            (true,   (Server, PS5, PC4, Finished,            Some(Shts),  &[(4, Sats)])),
            (true,   (Client, PC5, PS6, Finished,            Some(Chts),  &[(5, Cats)])),
        ]
    } else {
        let asked = asked || mutual;
        vec![
            (true,   (Client, C1, S1, ClientHello,         None,        &[])),
            (true,   (Server, S1, C2, ServerHello,         None,        &[(1, Chts), (2, Shts)])),
            (true,   (Server, S2, C3, EncryptedExtensions, Some(Shts),  &[])),
            (asked,  (Server, S2, C3, CertificateRequest,  Some(Shts),  &[])),
            (true,   (Server, S2, C3, Certificate,         Some(Shts),  &[])),
            (true,   (Client, C3, S3, ClientKemCiphertext, Some(Chts),  &[(3, Cahts), (4, Sahts)])),
            (asked,  (Client, C3, S4, Certificate,         Some(Cahts), &[])),
            (mutual, (Server, S4, C4, ServerKemCiphertext, Some(Sahts), &[])),
            (true,   (Client, C5, S5, Finished,            Some(Cahts), &[(5, Cats)])),
            (true,   (Server, S6, C6, Finished,            Some(Sahts), &[(6, Sats)])),
        ]
    };
    rows.into_iter().filter(|(present, _)| *present).map(|(_, row)| row).collect()
}
