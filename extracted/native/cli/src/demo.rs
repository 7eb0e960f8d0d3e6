//! `kemtls demo`: each variant of each handshake over loopback, step by step, and then each way of enrolment.

mod enrolment;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex};

use kemtls::bcns15;
use kemtls::pki::{Algorithms, KemAlgorithm, Pki, SignatureAlgorithm, TrustAnchors};
use kemtls::spec::tls::{self, Connection};
use kemtls::tls13::Tls13;
use kemtls::trace::traced_secret;
use kemtls::{Backend, ClientSettings, HANDSHAKE_TIMEOUT, Kemtls, KeyName, Role, ServerSettings};
use tokio::net::TcpStream;

use crate::arguments::PLACES;
use crate::failure::{Result, failed};
use crate::handshake::{self, Observer, Outcome};
use crate::protocol::{Event, OverTls13, Protocol};
use crate::runtime::lock;
use crate::{console, pki, runtime, sockets, transfer};

const NAME: &str = "localhost";
const GREETING: &[u8] = b"Hello, KEMTLS";
const INTRODUCTION: &str = "\
Each variant of KEMTLS over loopback, with ML-KEM-768 keys under an ML-DSA-65 CA.
A message's size includes its header, and not the record around it.
";
const SIGNED: &str = "
For comparison, each variant of TLS 1.3, with ML-DSA-65 keys under such a CA.
";
const RING_LWE: &str = "
And BCNS15: TLS 1.2 with ring-LWE and ECDSA. Its parameters are from 2014, and of historical interest.
";

struct Variant {
    name: &'static str,
    description: &'static str,
    /// Whether the client holds the server's certificate.
    held: bool,
    mutual: bool,
}

fn variants<H: OverTls13>() -> [Variant; 4] {
    let descriptions = [
        "the server is authenticated",
        "both sides are authenticated",
        "the client has the server's key beforehand",
        "the same, and both sides are authenticated",
    ];
    std::array::from_fn(|index| Variant {
        name: H::VARIANTS[index],
        description: descriptions[index],
        held: index >= 2,
        mutual: index % 2 == 1,
    })
}

pub fn run() -> Result {
    let signer = SignatureAlgorithm::MlDsa65;
    let pki = pki::generate(NAME, Algorithms::new(KemAlgorithm::MlKem768, signer))?;
    console::print(INTRODUCTION)?;
    show_all::<Kemtls>("", &pki)?;
    console::print("\nAll four variants passed.\n")?;
    console::print(SIGNED)?;
    show_all::<Tls13>(
        "tls13 ",
        &pki::generate_signers(NAME, signer, signer, None)?,
    )?;
    console::print("\nAll four variants of TLS 1.3 passed.\n")?;
    console::print(RING_LWE)?;
    show_bcns15()?;
    console::print("\nBoth variants of BCNS15 passed.\n")?;
    enrolment::run(&pki)
}

fn show_all<H: OverTls13>(prefix: &str, pki: &Pki<H::Stored>) -> Result {
    for variant in &variants::<H>() {
        let name = format!("{prefix}{}", variant.name);
        show(&name, variant.description, |show| {
            play::<H>(variant, pki, show)
        })?;
    }
    Ok(())
}

/// The hybrid with the signature late, and ring-LWE alone with the signature early.
fn show_bcns15() -> Result {
    let signer = SignatureAlgorithm::EcdsaP256;
    let pki = pki::generate_signers(NAME, signer, signer, None)?;
    let roots = TrustAnchors::from_der(std::slice::from_ref(&pki.ca)).map_err(failed)?;
    let mut client = bcns15::ClientConfig::new(NAME, roots);
    let mut server = bcns15::ServerConfig::new(bcns15::Identity::new(&pki.server).map_err(failed)?);
    let cases = [
        (
            bcns15::Suite::HybridEcdsa,
            "the hybrid with ECDH, signed at the end as in the paper",
        ),
        (
            bcns15::Suite::Ecdsa,
            "ring-LWE alone, signed where TLS 1.2 signs",
        ),
    ];
    for (&(variant, signature_place), (suite, description)) in PLACES.iter().zip(cases) {
        server.settings = bcns15::Settings {
            suites: vec![suite],
            signature_place,
        };
        client.settings = server.settings.clone();
        let sides = (
            client.connect().map_err(failed)?,
            server.accept().map_err(failed)?,
        );
        show(&format!("bcns15 {variant}"), description, |show| {
            play_sides(variant, sides, show)
        })?;
    }
    Ok(())
}

fn show(
    name: &str,
    description: &str,
    play: impl FnOnce(fn(String) -> Result) -> Result<String>,
) -> Result {
    console::print(format_args!("\n{name}: {description}\n"))?;
    console::print(play(console::print).map_err(|failure| failure.within(name))?)
}

fn play<H: OverTls13>(
    variant: &Variant,
    pki: &Pki<H::Stored>,
    show: impl FnOnce(String) -> Result,
) -> Result<String> {
    play_sides(variant.name, start::<H>(variant, pki)?, show)
}

/// Runs a variant and checks its outcome. `show` gets the steps, even of a failure.
fn play_sides<H: Protocol>(
    variant: &str,
    (client, server): (Connection<H>, Connection<H>),
    show: impl FnOnce(String) -> Result,
) -> Result<String> {
    let timeline = Mutex::new(Timeline::<H> {
        events: Vec::new(),
        client_bytes: 0,
        server_bytes: 0,
    });
    let result = runtime::block_on(converse(client, server, &timeline));
    let timeline = lock(&timeline);
    show(timeline.table())?;
    let (outcomes, echoed) = result?;

    if let Some(other) = outcomes.iter().find(|outcome| outcome.variant != variant) {
        return Err(failed(format_args!("a side ran {other}")));
    }
    let secrets = timeline.secrets(Role::Client);
    if secrets.is_empty() || secrets != timeline.secrets(Role::Server) {
        return Err(failed("the two sides derived different secrets"));
    }
    if echoed != GREETING {
        return Err(failed("the data came back changed"));
    }
    Ok(format!(
        "  On the wire: {} bytes from the client, {} from the server.\n  Both sides agree on {} secrets, and {} bytes of data came back.\n",
        timeline.client_bytes,
        timeline.server_bytes,
        secrets.len(),
        echoed.len(),
    ))
}

/// The client and the server of a variant.
fn start<H: OverTls13>(
    variant: &Variant,
    pki: &Pki<H::Stored>,
) -> Result<(Connection<H>, Connection<H>)> {
    let roots = TrustAnchors::from_der(std::slice::from_ref(&pki.ca)).map_err(failed)?;
    let mut client = ClientSettings::new(NAME, roots.clone());
    let mut server =
        ServerSettings::new(H::prepare(Backend::default(), &pki.server).map_err(failed)?);
    if variant.held {
        client.server_chain = Some(pki.server.as_ref().to_vec());
    }
    if variant.mutual {
        client.identity = Some(H::prepare(Backend::default(), &pki.client).map_err(failed)?);
        server.client_roots = Some(Arc::new(roots));
    }
    Ok((
        H::connect(&client).map_err(failed)?,
        H::accept(&server).map_err(failed)?,
    ))
}

/// Runs the handshake and an echo. Gives both sides' outcomes, and the data that came back.
async fn converse<H: Protocol>(
    client: Connection<H>,
    server: Connection<H>,
    timeline: &Mutex<Timeline<H>>,
) -> Result<([Outcome; 2], Vec<u8>)> {
    let (near, far) =
        socket_pair().map_err(|error| failed(error).within("no loopback connection"))?;
    let shake = async |connection: Connection<H>, socket| {
        let mut side = Side {
            role: connection.role(),
            timeline,
        };
        handshake::run(connection, socket, HANDSHAKE_TIMEOUT, &mut side).await
    };
    let serve = async {
        let (link, outcome) = shake(server, far).await?;
        transfer::echo(&link).await.map(|()| outcome)
    };
    let mut echoed = Vec::new();
    let greet = async {
        let (link, outcome) = shake(client, near).await?;
        link.send(GREETING).await?;
        link.close().await?;
        while let Some(data) = link.receive().await? {
            echoed.extend(data);
        }
        Result::Ok(outcome)
    };
    let (client, server) = tokio::join!(greet, serve);
    let client = client.map_err(|failure| failure.within("client"))?;
    let server = server.map_err(|failure| failure.within("server"))?;
    Ok(([client, server], echoed))
}

fn socket_pair() -> io::Result<(TcpStream, TcpStream)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let near = std::net::TcpStream::connect(listener.local_addr()?)?;
    Ok((sockets::adopt(near)?, sockets::adopt(listener.accept()?.0)?))
}

/// What both sides did, in order.
struct Timeline<H: Protocol> {
    events: Vec<(Role, Event<H>)>,
    client_bytes: usize,
    server_bytes: usize,
}

impl<H: Protocol> Timeline<H> {
    fn secrets(&self, side: Role) -> Vec<(&'static str, &[u8])> {
        let own = self.events.iter().filter(|(role, _)| *role == side);
        let logged = own.filter_map(|(_, event)| traced_secret(event));
        let mut secrets: Vec<_> = logged
            .map(|(label, secret)| (label, secret.expose()))
            .collect();
        secrets.sort_by_key(|(label, _)| *label);
        secrets
    }

    fn table(&self) -> String {
        let mut table = String::new();
        // Each event, or a step that has none, gets a row.
        let mut label = String::new();
        for (index, (role, event)) in self.events.iter().enumerate() {
            if let tls::Event::Step(step) = event {
                label = format!("{step:?}");
                if !matches!(self.events.get(index + 1), Some((_, tls::Event::Step(_)))) {
                    continue;
                }
            }
            let side = format!("{role:?}").to_lowercase();
            table += &format!("  {label:<4} {side} {}\n", describe::<H>(*role, event));
        }
        table
    }
}

fn describe<H: Protocol>(role: Role, event: &Event<H>) -> String {
    let key_name = |name: KeyName| match H::HAS_STAGES {
        true => format!("{name:?}").to_uppercase(),
        false => format!("the {:?}'s key", name.sender()).to_lowercase(),
    };
    match event {
        tls::Event::Step(_) => "has no message in this step".to_owned(),
        tls::Event::Message {
            sender,
            kind,
            encoded,
            under,
        } => {
            let verb = if *sender == role { "sends" } else { "reads" };
            let key = under.map_or("in the clear".to_owned(), |name| {
                format!("under {}", key_name(name))
            });
            format!(
                "{verb} {:<19} {:>5} bytes {key}",
                format!("{kind:?}"),
                encoded.len()
            )
        }
        tls::Event::Key(key) if !H::HAS_STAGES => format!("derives {}", key_name(key.name)),
        tls::Event::Exporter(_) if !H::HAS_STAGES => "derives the master secret".to_owned(),
        tls::Event::Key(key) => format!("accepts stage {}, {}", key.stage, key_name(key.name)),
        tls::Event::Exporter(_) => "derives the exporter secret".to_owned(),
        tls::Event::FallBack => "falls back to the full handshake".to_owned(),
    }
}

/// One side's pen on the timeline.
struct Side<'a, H: Protocol> {
    role: Role,
    timeline: &'a Mutex<Timeline<H>>,
}

impl<H: Protocol> Observer<H> for Side<'_, H> {
    fn needs_exact_bytes(&self) -> bool {
        false
    }

    fn wrote(&mut self, side: Role, bytes: &[u8]) {
        match side {
            _ if side != self.role => {}
            Role::Client => lock(self.timeline).client_bytes += bytes.len(),
            Role::Server => lock(self.timeline).server_bytes += bytes.len(),
        }
    }

    fn happened(&mut self, _: &Connection<H>, events: Vec<Event<H>>) -> Result {
        lock(self.timeline)
            .events
            .extend(events.into_iter().map(|event| (self.role, event)));
        Ok(())
    }
}
