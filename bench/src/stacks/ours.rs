//! The `kemtls` library, as its users call it.

use std::io::Write;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use kemtls::pki::{self, Algorithms, Pki, SignatureAlgorithm, SigningIdentity, TrustAnchors};
use kemtls::spec::tls::{Connection, Event, Fallible, Handshake};
use kemtls::tls13::{self, Tls13};
use kemtls::{Backend, ClientSettings, Credential, Kem, Kemtls, ServerSettings, Suite};

use super::{SERVER_NAME, Side, Stack};
use crate::sampling::fresh;

#[derive(Clone, Copy, PartialEq)]
pub enum Variant {
    Sauth,
    Mutual,
    PdkSauth,
    PdkMutual,
}

impl Variant {
    pub const ALL: [Self; 4] = [Self::Sauth, Self::Mutual, Self::PdkSauth, Self::PdkMutual];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sauth => "sauth",
            Self::Mutual => "mutual",
            Self::PdkSauth => "pdk-sauth",
            Self::PdkMutual => "pdk-mutual",
        }
    }
}

type Start<H> = Box<dyn Fn() -> Fallible<Connection<H>, H> + Sync>;

/// One of our handshakes, with the settings of both sides.
pub struct Ours<H: Handshake> {
    pub name: String,
    pub connect: Start<H>,
    pub accept: Start<H>,
}

/// A chain with its key. Its type decides between KEMTLS and TLS 1.3.
pub trait Stored: Clone + AsRef<[Vec<u8>]> {
    type Handshake: Handshake;
    type Identity: Credential;

    fn chain(&mut self) -> &mut Vec<Vec<u8>>;
    fn prepare(&self) -> Result<Self::Identity>;
    fn starts(
        client: ClientSettings<Self::Identity>,
        server: ServerSettings<Self::Identity>,
    ) -> [Start<Self::Handshake>; 2];
}

impl Stored for pki::Identity {
    type Handshake = Kemtls;
    type Identity = kemtls::Identity;

    fn chain(&mut self) -> &mut Vec<Vec<u8>> {
        &mut self.chain
    }

    fn prepare(&self) -> Result<Self::Identity> {
        Ok(kemtls::Identity::new(Backend::Fast, self)?)
    }

    fn starts(client: kemtls::ClientConfig, server: kemtls::ServerConfig) -> [Start<Kemtls>; 2] {
        [
            Box::new(move || client.connect()),
            Box::new(move || server.accept()),
        ]
    }
}

impl Stored for SigningIdentity {
    type Handshake = Tls13;
    type Identity = tls13::Identity;

    fn chain(&mut self) -> &mut Vec<Vec<u8>> {
        &mut self.chain
    }

    fn prepare(&self) -> Result<Self::Identity> {
        Ok(tls13::Identity::new(self)?)
    }

    fn starts(client: tls13::ClientConfig, server: tls13::ServerConfig) -> [Start<Tls13>; 2] {
        [
            Box::new(move || client.connect()),
            Box::new(move || server.accept()),
        ]
    }
}

/// A server and a client, and the CA that both trust.
#[derive(Clone)]
pub struct Parties<S = pki::Identity> {
    pub trusted: Vec<u8>,
    pub server: S,
    client: S,
}

impl Parties {
    pub fn new(algorithms: Algorithms) -> Result<Self> {
        Ok(Self::of(Pki::generate_with(
            SERVER_NAME,
            algorithms,
            SystemTime::now(),
            &fresh(),
        )?))
    }
}

impl Parties<SigningIdentity> {
    /// The leaves and every CA sign with the one algorithm.
    pub fn signers(signer: SignatureAlgorithm, intermediate: bool) -> Result<Self> {
        let (intermediate, now) = (intermediate.then_some(signer), SystemTime::now());
        Ok(Self::of(Pki::generate_signers(
            SERVER_NAME,
            signer,
            signer,
            intermediate,
            now,
            &fresh(),
        )?))
    }
}

impl<S: Stored> Parties<S> {
    fn of(pki: Pki<S>) -> Self {
        Self {
            trusted: pki.ca,
            server: pki.server,
            client: pki.client,
        }
    }

    pub fn roots(&self) -> Result<TrustAnchors> {
        Ok(TrustAnchors::from_der(std::slice::from_ref(&self.trusted))?)
    }

    /// The same parties, who trust their intermediate CA, and send their leaves alone.
    pub fn with_cached_intermediate(&self) -> Self {
        let mut parties = self.clone();
        parties.trusted = parties.server.chain().remove(1);
        parties.client.chain().remove(1);
        parties
    }

    /// With no ephemeral KEM named, the client offers its default ones.
    pub fn stack(
        &self,
        name: &str,
        variant: Variant,
        ephemeral: Option<Kem>,
    ) -> Result<Ours<S::Handshake>> {
        let roots = self.roots()?;
        let mut client = ClientSettings::new(SERVER_NAME, roots.clone());
        let mut server = ServerSettings::new(self.server.prepare()?);
        client.suites = vec![Suite::Aes128Gcm];
        if let Some(kem) = ephemeral {
            client.kems = vec![kem];
        }
        if matches!(variant, Variant::Mutual | Variant::PdkMutual) {
            client.identity = Some(self.client.prepare()?);
            server.client_roots = Some(Arc::new(roots));
        }
        if matches!(variant, Variant::PdkSauth | Variant::PdkMutual) {
            client.server_chain = Some(self.server.as_ref().to_vec());
        }

        // A fallback would time another variant under this name.
        let [connect, accept] = S::starts(client, server);
        let mut trial = accept()?;
        trial.receive(&connect()?.take_output())?;
        let events = trial.take_events();
        ensure!(!events.iter().any(|one| matches!(one, Event::FallBack)));
        let name = name.to_owned();
        Ok(Ours {
            name,
            connect,
            accept,
        })
    }
}

impl<H: Handshake + 'static> Stack for Ours<H> {
    fn name(&self) -> &str {
        &self.name
    }

    fn client(&self) -> Result<Box<dyn Side>> {
        Ok(Box::new((self.connect)()?))
    }

    fn server(&self) -> Result<Box<dyn Side>> {
        Ok(Box::new((self.accept)()?))
    }
}

impl<H: Handshake> Side for Connection<H> {
    fn receive(&mut self, bytes: &[u8], data: &mut dyn FnMut(&[u8])) -> Result<()> {
        Connection::receive(self, bytes)?;
        data(&self.take_data());
        Ok(())
    }

    fn send(&mut self, data: &[u8]) -> Result<()> {
        Connection::send(self, data)?;
        Ok(())
    }

    fn flush(&mut self, wire: &mut dyn Write) -> Result<()> {
        Ok(wire.write_all(&self.take_output())?)
    }

    fn can_send(&self) -> bool {
        self.sending_stage().is_some()
    }

    fn is_connected(&self) -> bool {
        Connection::is_connected(self)
    }
}
