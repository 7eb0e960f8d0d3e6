//! The peers file and the key files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use pqwg::{Config, FileError, Identity, Secret, encode_key, fingerprint};
use pqwg::{load_public_key, public_key_file};
use proptest::collection::vec;
use proptest::prelude::*;
use tempfile::TempDir;

const PSK: &str = "BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=";
const FILE: &str = "\
[Interface]
PrivateKey = me.key
Profile = repaired
ListenPort = 51821
[Peer]
PublicKey = bob.pub
PresharedKey = BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=
Endpoint = [::1]:7
[Peer]
PublicKey = other.pub
Name = Carol
";

static ME: LazyLock<Identity> =
    LazyLock::new(|| Identity::from_seed(&Secret::new([1; 32]), Secret::new([2; 32])));

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("me.key", &ME.secret_key_file());
        folder.write("me.pub", &public_key_file(ME.public_key()));
        for (name, byte) in [("bob.pub", 1), ("other.pub", 2)] {
            let key = pqwg::PublicKey::from_bytes(&vec![byte; 524_160]).unwrap();
            folder.write(name, &public_key_file(&key));
        }
        folder
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, text).unwrap();
        path
    }

    /// All that a peers file says, in one line.
    fn read(&self, bytes: &[u8]) -> Result<String, FileError> {
        let config = Config::parse(&self.0.path().join("a.conf"), bytes, |_, _| Ok(ME.clone()))?;
        let mut said = format!("{} {:?}", config.profile.name(), config.listen_port);
        for peer in config.peers {
            let psk = peer.psk.map(|psk| encode_key(&psk).to_string());
            let endpoint = peer.endpoint.map(|address| address.to_string());
            let key = peer.public_key.as_ref()[0];
            said += &format!(", {} {key} {psk:?} {endpoint:?}", peer.name);
        }
        Ok(said)
    }
}

fn expected() -> String {
    format!(r#"repaired Some(51821), bob 1 Some("{PSK}") Some("[::1]:7"), Carol 2 None None"#)
}

#[test]
fn a_mistake_is_named_with_its_line_and_no_secret() {
    let folder = Folder::new();
    assert_eq!(folder.read(FILE.as_bytes()), Ok(expected()));
    let zeros = encode_key(&Secret::new([0; 32]));
    for (old, new, line, cause) in [
        ("[Interface]\n", "", 1, "expected [Interface] or [Peer]"),
        ("[Peer]", "[Pear]", 5, "expected [Interface] or [Peer]"),
        ("PrivateKey = me.key\n", "", 1, "has no PrivateKey"),
        ("me.key", PSK, 2, "a key file's path, not a key"),
        ("repaired", "fixed", 3, "original or repaired"),
        ("51821", "65536", 4, "from 0 to 65535"),
        ("ListenPort =", "ListenPort", 4, "Key = value"),
        ("51821", "", 4, "has no value"),
        ("bob.pub", "absent.pub", 6, "cannot read the file"),
        ("bob.pub", "me.pub", 6, "this host's own"),
        ("PresharedKey = ", "", 7, "unknown key"),
        ("Bwc=", "", 7, "32 bytes in base64"),
        (PSK, &zeros, 7, "zeros are not"),
        ("[::1]:7", "[::1]", 8, "HOST:PORT"),
        ("Endpoint", "allowedips", 8, "AllowedIPs is for WireGuard"),
        ("Endpoint", "PublicKey", 8, "a second PublicKey"),
        ("Carol", "BOB", 9, "the same name"),
        ("other.pub", "bob.pub", 10, "the same public key"),
        ("Carol", "../carol", 11, "letters, digits"),
        ("Name = Carol", "[Interface]", 11, "a second [Interface]"),
    ] {
        for end in ["\n", "\r\n", "\r"] {
            let text = FILE.replacen(old, new, 1).replace('\n', end);
            let error = folder.read(text.as_bytes()).unwrap_err().to_string();
            let names_it =
                |it: &str| it.contains(&format!("a.conf:{line}: ")) && it.contains(cause);
            assert!(error.lines().any(names_it), "{error}");
            assert!(!error.contains("BwcH"), "{error}");
        }
    }
    for (bytes, cause) in [
        (b"".as_slice(), "no [Interface]"),
        (b"[Interface]", "no [Peer]"),
        (b"[\0I\0", "UTF-16 with no byte-order mark"),
        (b"[Interface]\nProfile = \xe9", "not UTF-8"),
    ] {
        assert!(folder.read(bytes).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn all_mistakes_are_named_at_once_and_each_only_once() {
    let folder = Folder::new();
    folder.write("cut.pub", "[PQWG Public Key]\nVersion = 1\nKey = AAAA\n");
    let text = "stray\nstray\n\
        [Interface]\nPrivateKey\nProfile = fixed\nDNS = x\n\
        [Pear]\nPublicKey = bob.pub\n\
        [Peer]\nPersistentKeepalive = 65536\nPublicKey = bob.pub\nEndpoint = x\n\
        [Peer]\nPublicKey = cut.pub\nPresharedKey = x\n\
        [Peer]\nName = Bob\n\
        [Peer]\nPublicKey = bob.pub\n";
    let error = folder.read(text.as_bytes()).unwrap_err();
    let expected = [
        "a.conf:1: expected [Interface] or [Peer]",
        "a.conf:4: expected [Section] or Key = value",
        "a.conf:5: Profile must be",
        "a.conf:6: DNS is for",
        "a.conf:7: expected [Interface] or [Peer]",
        "a.conf:10: PersistentKeepalive must be",
        "a.conf:12: Endpoint must be",
        "cut.pub:3: Key must be",
        "a.conf:15: PresharedKey must be",
        "a.conf:16: this [Peer] has no PublicKey",
        "a.conf:16: another peer has the same name",
        "a.conf:19: another peer has the same public key",
    ];
    let lines = Vec::from_iter(error.all().map(|error| error.to_string()));
    assert_eq!(lines.join("\n"), error.to_string());
    assert_eq!(lines.len(), expected.len(), "{error}");
    for (line, expected) in lines.iter().zip(expected) {
        assert!(line.contains(expected), "{error}");
    }

    let error = folder.read((FILE.to_owned() + &"x\n".repeat(1500)).as_bytes());
    let last = error.unwrap_err().all().nth(1000).unwrap();
    assert_eq!(last.problem, "500 more errors");
}

#[test]
fn the_profile_is_repaired_unless_the_file_says_otherwise() {
    let folder = Folder::new();
    for (line, profile) in [("", "repaired"), ("Profile = original", "original")] {
        let text = FILE.replace("Profile = repaired", line);
        assert!(folder.read(text.as_bytes()).unwrap().starts_with(profile));
    }
}

#[test]
fn a_persistent_keepalive_is_read_as_wireguard_reads_it() {
    let folder = Folder::new();
    for (value, seconds) in [("25", 25), ("65535", 65535), ("0", 0), ("Off", 0)] {
        let text = format!("{FILE}PersistentKeepalive = {value}");
        let path = folder.0.path().join("a.conf");
        let config = Config::parse(&path, text.as_bytes(), |_, _| Ok(ME.clone())).unwrap();
        let intervals = config.peers.iter().map(|peer| peer.keepalive.as_secs());
        assert!(intervals.eq([0, seconds]));
    }
}

/// Windows PowerShell writes `pqwg pubkey a.key > a.pub` so.
#[test]
fn every_file_may_be_utf_16_with_a_byte_order_mark() {
    let folder = Folder::new();
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let saved = |text: &str| {
            let text = format!("\u{feff}{text}").replace('\n', "\r\n");
            Vec::from_iter(text.encode_utf16().flat_map(order))
        };
        let key = pqwg::PublicKey::from_bytes(&vec![1; 524_160]).unwrap();
        fs::write(
            folder.0.path().join("bob.pub"),
            saved(&public_key_file(&key)),
        )
        .unwrap();
        assert_eq!(folder.read(&saved(FILE)), Ok(expected()));
        let read = Identity::parse(Path::new("k"), &saved(&ME.secret_key_file())).unwrap();
        assert_eq!(read.secret_key_file(), ME.secret_key_file());
    }
}

#[test]
fn key_files_are_read_back_also_as_windows_saves_them() {
    let folder = Folder::new();
    let saved = |text: &str| format!("\u{feff}# a key\n{text}").replace('\n', "\r\n");
    let read = Identity::load(&folder.write("w.key", &saved(&ME.secret_key_file()))).unwrap();
    assert_eq!(read.secret_key_file(), ME.secret_key_file());
    let path = folder.write("w.pub", &saved(&public_key_file(ME.public_key())));
    assert!(load_public_key(&path).unwrap().as_ref() == ME.public_key().as_ref());
}

#[test]
fn a_damaged_or_misplaced_key_file_is_refused() {
    let (secret, public) = (ME.secret_key_file(), public_key_file(ME.public_key()));
    let sum = fingerprint(ME.public_key());
    for (text, cause) in [
        (String::new(), "holds no key"),
        (public.clone(), "where a [PQWG Secret Key] is needed"),
        (secret.replace("= 1\n", "= 2\nNew = 1\n"), "only version 1"),
        (secret.replace("Version = 1\n", ""), "no Version"),
        (secret.replace(&sum, PSK), "damaged"),
        (secret[..secret.len() - 9].to_owned(), "Sigma must be"),
        (secret.repeat(2), "one key"),
    ] {
        let error = Identity::parse(Path::new("k"), text.as_bytes()).err();
        assert!(error.unwrap().problem.contains(cause), "{cause}");
    }
    let folder = Folder::new();
    for (text, cause) in [
        (secret.to_string(), "where a [PQWG Public Key] is needed"),
        (public[..5000].to_owned(), "524160 bytes"),
        (public.replace(&sum, PSK), "damaged"),
    ] {
        let error = load_public_key(&folder.write("k", &text)).err();
        assert!(error.unwrap().problem.contains(cause), "{cause}");
    }
}

#[test]
fn the_way_that_a_file_is_typed_changes_nothing() {
    let folder = Folder::new();
    proptest!(crate::seeded(24), |(bom: bool, styles in vec(any::<[bool; 6]>(), 11))| {
        let mut bytes = Vec::from(if bom { "\u{feff}" } else { "" });
        for (line, [upper, lower, tight, comment, blank, crlf]) in FILE.lines().zip(styles) {
            let (key, value) = line.split_once(" = ").unwrap_or((line, ""));
            let key = match (upper, lower) {
                (true, _) => key.to_uppercase(),
                (_, true) => key.to_lowercase(),
                _ => format!(" \t{key}"),
            };
            let equals = if value.is_empty() { "" } else if tight { "=" } else { "\t=  " };
            bytes.extend([key.as_str(), equals, value].concat().bytes());
            bytes.extend(comment.then_some(b" # caf\xe9 = [Peer]").into_iter().flatten());
            bytes.extend(blank.then_some(b"\n\n; Name = x\n  ").into_iter().flatten());
            bytes.extend(if crlf { "\r\n" } else { "\n" }.bytes());
        }
        prop_assert_eq!(folder.read(&bytes), Ok(expected()));
    });
}

#[test]
fn any_damage_gives_a_file_or_an_error_within_it() {
    let folder = Folder::new();
    let byte = prop_oneof![any::<u8>(), prop::sample::select(b"[]=#;\r\n ".as_slice())];
    proptest!(crate::seeded(150), |(edits in vec((0..FILE.len(), byte), 1..4))| {
        let mut bytes = Vec::from(FILE);
        edits.iter().for_each(|&(at, byte)| bytes[at] = byte);
        if let Err(error) = folder.read(&bytes) {
            let last = Some(FILE.lines().count() + edits.len());
            prop_assert!(error.all().all(|error| error.line <= last));
            prop_assert!(!error.to_string().contains("BwcH"));
        }
    });
}
