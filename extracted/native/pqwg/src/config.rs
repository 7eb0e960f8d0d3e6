//! The peers file. `docs/guide/pqwg-program.md` has its format.

use std::path::{Path, PathBuf};
use std::time::Duration;

use kemproof_program::address::Address;
use zeroize::Zeroizing;

use crate::file_error::{FileError, Findings, Place};
use crate::ini::{self, Entry, Grammar, Section};
use crate::keys::parse_public_key;
use crate::{Error, Identity, Profile, PublicKey, Secret};

const INTERFACE: &str = "Interface";
const GRAMMAR: Grammar = &[
    (INTERFACE, &["PrivateKey", "Profile", "ListenPort"]),
    (
        "Peer",
        &[
            "PublicKey",
            "Name",
            "PresharedKey",
            "Endpoint",
            "PersistentKeepalive",
        ],
    ),
];
/// The keys of `wg` and `wg-quick` that would silently do nothing here.
const TUNNEL_KEYS: [&str; 11] = [
    "Address",
    "AllowedIPs",
    "DNS",
    "FwMark",
    "MTU",
    "PostDown",
    "PostUp",
    "PreDown",
    "PreUp",
    "SaveConfig",
    "Table",
];
const MAX_NAME_LEN: usize = 64;

/// A peers file, with the keys that it names.
pub struct Config {
    /// This host's keys.
    pub identity: Identity,
    /// The protocol that it speaks with all its peers.
    pub profile: Profile,
    /// The port to listen on.
    pub listen_port: Option<u16>,
    /// At least one peer. No two have the same name or key.
    pub peers: Vec<PeerConfig>,
}

/// A `[Peer]`.
pub struct PeerConfig {
    /// What it is called in messages and options. It is safe as a file's name.
    pub name: String,
    /// Its public key.
    pub public_key: PublicKey,
    /// The pre-shared key, or none for the default one.
    pub psk: Option<Secret>,
    /// Where it listens.
    pub endpoint: Option<Address>,
    /// Its `PersistentKeepalive`, or zero for none.
    pub keepalive: Duration,
}

impl Config {
    /// Reads a peers file and its key files. The error has [all that is wrong](FileError::all) with them.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        Self::parse(path, &ini::read_named(path)?, |path, bytes| {
            Identity::parse(path, bytes)
        })
    }

    /// Reads the bytes of the peers file at `path`. `identity` is given the secret key file's path and bytes.
    pub fn parse(
        path: &Path,
        bytes: &[u8],
        identity: impl FnOnce(&Path, &[u8]) -> Result<Identity, FileError>,
    ) -> Result<Self, FileError> {
        let text = ini::decode(path, bytes)?;
        let mut findings = Findings::default();
        let sections = ini::parse(path, &text, GRAMMAR, refuse_tunnel_key, &mut findings);
        let (interfaces, others): (Vec<_>, Vec<_>) =
            (sections.iter()).partition(|section| section.name == INTERFACE);
        let file = Place::file(path);
        for (sections, name) in [(&interfaces, INTERFACE), (&others, "Peer")] {
            if sections.is_empty() {
                findings.add(file, file.error(format_args!("it has no [{name}]")));
            }
        }
        for second in interfaces.iter().skip(1) {
            findings.add(second.place, second.place.error("a second [Interface]"));
        }

        let (profile, listen_port, identity) = match interfaces.first() {
            Some(section) => {
                let mut reader = Reader(section, &mut findings);
                let identity = reader.required("PrivateKey", |entry| {
                    key_file(entry).and_then(|(path, bytes)| identity(&path, &bytes))
                });
                let profile = reader.optional("Profile", profile);
                (profile, reader.optional("ListenPort", port), identity)
            }
            None => (None, None, None),
        };
        let mut seen = Seen {
            own_key: identity.as_ref().map(Identity::public_key),
            keys: Vec::new(),
            names: Vec::new(),
        };
        let peers = (others.iter())
            .filter_map(|section| peer(Reader(section, &mut findings), &mut seen))
            .collect();
        findings.all(path)?;
        Ok(Self {
            identity: identity.expect("a file with no finding has its PrivateKey"),
            profile: profile.unwrap_or(Profile::Repaired),
            listen_port,
            peers,
        })
    }
}

/// Reads the values of a section. One that is wrong becomes a finding, and nothing.
struct Reader<'a, 'b>(&'b Section<'a>, &'b mut Findings);

impl<'a> Reader<'a, '_> {
    fn optional<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(Entry<'a>) -> Result<T, FileError>,
    ) -> Option<T> {
        let entry = self.0.get(key)?;
        (read(entry).map_err(|error| self.1.add(entry.place, error))).ok()
    }

    fn required<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(Entry<'a>) -> Result<T, FileError>,
    ) -> Option<T> {
        if let Err(missing) = self.0.require(key)
            && !self.0.has_refused(key)
        {
            self.1.add(self.0.place, missing);
        }
        self.optional(key, read)
    }
}

/// What a further peer must not have. A peer with another error still counts.
struct Seen<'a> {
    own_key: Option<&'a PublicKey>,
    keys: Vec<PublicKey>,
    /// In lower case.
    names: Vec<String>,
}

impl Seen<'_> {
    fn add_key(&mut self, key: &PublicKey) -> Result<(), Error> {
        let is_same = |other: &PublicKey| other.as_ref() == key.as_ref();
        if self.own_key.is_some_and(is_same) {
            return Err(Error::OwnKey);
        }
        if self.keys.iter().any(is_same) {
            return Err(Error::RepeatedPeer);
        }
        self.keys.push(key.clone());
        Ok(())
    }

    fn add_name(&mut self, name: &str) -> Result<(), &'static str> {
        let name = name.to_lowercase();
        if self.names.contains(&name) {
            return Err("another peer has the same name; give this one a Name of its own");
        }
        self.names.push(name);
        Ok(())
    }
}

impl PeerConfig {
    /// Letter case does not count, as on some file systems.
    pub fn is_named(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.to_lowercase()
    }
}

fn refuse_tunnel_key(key: &str, _: &str) -> Result<(), String> {
    match (TUNNEL_KEYS.iter()).find(|known| known.eq_ignore_ascii_case(key)) {
        Some(key) => Err(format!(
            "{key} is for WireGuard's tunnel, and pqwg has none"
        )),
        None => Ok(()),
    }
}

fn profile(entry: Entry) -> Result<Profile, FileError> {
    (Profile::ALL.into_iter())
        .find(|profile| profile.name().eq_ignore_ascii_case(entry.value))
        .ok_or_else(|| entry.must_be(Profile::ALL.map(Profile::name).join(" or ")))
}

fn port(entry: Entry) -> Result<u16, FileError> {
    (entry.value.parse()).map_err(|_| entry.must_be("a number from 0 to 65535"))
}

/// The path that an entry names, and that file's bytes.
fn key_file(entry: Entry) -> Result<(PathBuf, Zeroizing<Vec<u8>>), FileError> {
    let folder = entry.place.path.parent().unwrap_or(Path::new(""));
    let path = folder.join(entry.value);
    match ini::read(&path) {
        Ok(bytes) => Ok((path, bytes)),
        Err(_) if entry.secret().is_ok() => Err(entry.must_be("a key file's path, not a key")),
        Err(error) => Err(entry.place.error(format_args!(
            "cannot read the file that {} names (a relative path starts at this file's folder): {error}",
            entry.key
        ))),
    }
}

fn peer(mut reader: Reader, seen: &mut Seen) -> Option<PeerConfig> {
    let section = reader.0;
    let key = reader.required("PublicKey", |entry| {
        let (path, bytes) = key_file(entry)?;
        let key = parse_public_key(&path, &bytes)?;
        (seen.add_key(&key)).map_err(|error| entry.place.error(error))?;
        Ok((path, key))
    });
    let name = if section.get("Name").is_some() || section.has_refused("Name") {
        reader.optional("Name", name)
    } else {
        (key.as_ref()).map(|(path, _)| path.file_stem().unwrap_or_default().display().to_string())
    };
    if let Some(Err(problem)) = name.as_ref().map(|name| seen.add_name(name)) {
        reader.1.add(section.place, section.place.error(problem));
    }
    let psk = reader.optional("PresharedKey", psk);
    let endpoint = reader.optional("Endpoint", endpoint);
    let keepalive = reader.optional("PersistentKeepalive", keepalive);
    Some(PeerConfig {
        name: name?,
        public_key: key?.1,
        psk,
        endpoint,
        keepalive: keepalive.unwrap_or_default(),
    })
}

fn keepalive(entry: Entry) -> Result<Duration, FileError> {
    match entry.value.parse::<u16>() {
        Ok(seconds) => Ok(Duration::from_secs(seconds.into())),
        Err(_) if entry.value.eq_ignore_ascii_case("off") => Ok(Duration::ZERO),
        Err(_) => Err(entry.must_be("off, or a number of seconds from 0 to 65535")),
    }
}

fn name(entry: Entry) -> Result<String, FileError> {
    let is_allowed = |c: char| c.is_alphanumeric() || "-._".contains(c);
    if entry.value.len() <= MAX_NAME_LEN && entry.value.chars().all(is_allowed) {
        return Ok(entry.value.to_owned());
    }
    Err(entry.must_be(format_args!(
        "at most {MAX_NAME_LEN} letters, digits, dots, dashes and underscores"
    )))
}

fn psk(entry: Entry) -> Result<Secret, FileError> {
    let psk = entry.secret()?;
    if psk == Secret::new([0; 32]) {
        return Err(entry.must_be("secret, and zeros are not; leave it out for the default one"));
    }
    Ok(psk)
}

fn endpoint(entry: Entry) -> Result<Address, FileError> {
    let address = entry.value.parse::<Address>().ok();
    (address.filter(|address| address.port != 0))
        .ok_or_else(|| entry.must_be("HOST:PORT, such as example.org:51821 or [::1]:51821"))
}
