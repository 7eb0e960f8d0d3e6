//! The peers file. `docs/pqwg-program.md` has its format.

use std::path::{Path, PathBuf};

use kemproof_program::address::Address;
use zeroize::Zeroizing;

use crate::ini::{self, Entry, FileError, Grammar, Place, Section};
use crate::keys::parse_public_key;
use crate::{Error, Identity, Profile, PublicKey, Secret};

const INTERFACE: &str = "Interface";
const GRAMMAR: Grammar = &[
    (INTERFACE, &["PrivateKey", "Profile", "ListenPort"]),
    ("Peer", &["PublicKey", "Name", "PresharedKey", "Endpoint"]),
];
/// The keys of `wg` and `wg-quick` that would silently do nothing here.
const TUNNEL_KEYS: [&str; 12] = [
    "Address",
    "AllowedIPs",
    "DNS",
    "FwMark",
    "MTU",
    "PersistentKeepalive",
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
}

impl Config {
    /// Reads a peers file and its key files.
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
        let sections = ini::parse(path, bytes, GRAMMAR, refuse_tunnel_key)?;
        let (interfaces, others): (Vec<_>, Vec<_>) =
            (sections.iter()).partition(|section| section.name == INTERFACE);
        let interface = match interfaces[..] {
            [] => return Err(Place::file(path).error("it has no [Interface]")),
            [interface] => interface,
            [_, second, ..] => return Err(second.place.error("a second [Interface]")),
        };
        if others.is_empty() {
            return Err(Place::file(path).error("it has no [Peer]"));
        }
        let profile = interface.get("Profile").map(profile).transpose()?;
        let listen_port = interface.get("ListenPort").map(port).transpose()?;
        let (key_path, key_bytes) = key_file(interface.require("PrivateKey")?)?;
        let identity = identity(&key_path, &key_bytes)?;

        let mut peers: Vec<PeerConfig> = Vec::new();
        for section in others {
            let peer = peer(section)?;
            let has_its_key = |key: &PublicKey| key.as_ref() == peer.public_key.as_ref();
            let key_place = section.require("PublicKey")?.place;
            if has_its_key(identity.public_key()) {
                return Err(key_place.error(Error::OwnKey));
            }
            if peers.iter().any(|other| has_its_key(&other.public_key)) {
                return Err(key_place.error(Error::RepeatedPeer));
            }
            if peers.iter().any(|other| other.is_named(&peer.name)) {
                let problem = "another peer has the same name; give this one a Name of its own";
                return Err(section.place.error(problem));
            }
            peers.push(peer);
        }
        Ok(Self {
            identity,
            profile: profile.unwrap_or(Profile::Original),
            listen_port,
            peers,
        })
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

fn peer(section: &Section) -> Result<PeerConfig, FileError> {
    let (path, bytes) = key_file(section.require("PublicKey")?)?;
    let name = match section.get("Name") {
        Some(entry) => name(entry)?,
        None => path.file_stem().unwrap_or_default().display().to_string(),
    };
    Ok(PeerConfig {
        name,
        psk: section.get("PresharedKey").map(psk).transpose()?,
        endpoint: section.get("Endpoint").map(endpoint).transpose()?,
        public_key: parse_public_key(&path, &bytes)?,
    })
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
