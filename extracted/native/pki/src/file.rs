//! Reads certificates and keys out of files, whatever their encoding, and creates new files.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use der::asn1::AnyRef;
use der::{Decode, Reader, SliceReader, Tag, Tagged};
use encoding_rs::UTF_8;
use zeroize::Zeroizing;

use crate::certificate::{Certificate, printable};
use crate::{FileError, FileProblem, pem};

/// The most bytes that a certificate or key file may have.
pub const MAX_FILE_LEN: usize = 1024 * 1024;

/// The DER of each certificate in a PEM or DER file, in order. There is at least one.
pub fn load_certificates(path: &Path) -> Result<Vec<Vec<u8>>, FileError> {
    Contents::read(path)?
        .certificates()
        .map_err(|problem| problem.at(path))
}

/// The DER of a file's one object with this PEM label, or of the whole file if that is DER.
pub fn load_object(path: &Path, label: &'static str) -> Result<Zeroizing<Vec<u8>>, FileError> {
    parse_object(&read(path)?, label).map_err(|problem| problem.at(path))
}

/// As [`load_object`], from the bytes of a file.
pub fn parse_object(bytes: &[u8], label: &'static str) -> Result<Zeroizing<Vec<u8>>, FileProblem> {
    if bytes.len() > MAX_FILE_LEN {
        return Err(FileProblem::TooLarge);
    }
    if bytes.is_empty() {
        return Err(FileProblem::Empty);
    }
    if AnyRef::from_der(bytes).is_ok_and(|object| object.tag() == Tag::Sequence) {
        return Ok(bytes.to_vec().into());
    }
    let text = as_text(bytes);
    let blocks = pem::blocks(text.as_bytes())?;
    let first = blocks.first().ok_or(FileProblem::UnknownFormat)?;
    // Some programs label a request so (RFC 7468, section 7).
    let mut wanted = blocks.iter().filter(|block| {
        block.label.strip_prefix(b"NEW ").unwrap_or(block.label) == label.as_bytes()
    });
    match (wanted.next(), wanted.next()) {
        (Some(block), None) => block.decode(),
        (Some(_), Some(_)) => Err(FileProblem::SeveralBlocks(label)),
        (None, _) => Err(FileProblem::OtherBlock {
            wanted: label,
            found: printable(String::from_utf8_lossy(first.label)),
        }),
    }
}

/// At most one byte more than a file may have.
fn read(path: &Path) -> Result<Zeroizing<Vec<u8>>, FileError> {
    // The buffer never grows, so it leaves no copy of a key behind.
    let mut bytes = Zeroizing::new(Vec::with_capacity(MAX_FILE_LEN + 1));
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_LEN as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| FileError::Read {
            path: path.to_owned(),
            cause,
        })?;
    Ok(bytes)
}

/// What is not text can only lie around the blocks, or fail as base64.
fn as_text(bytes: &[u8]) -> Zeroizing<String> {
    Zeroizing::new(UTF_8.decode(bytes).0.into_owned())
}

enum PrivateKey {
    Pkcs8(Zeroizing<Vec<u8>>),
    /// SEC 1 or PKCS #1, with the type of key that such a form holds.
    Older(&'static str, Zeroizing<Vec<u8>>),
}

/// The certificates and private keys of one file. Anything else in it is dropped.
#[derive(Default)]
pub struct Contents {
    certificates: Vec<Vec<u8>>,
    /// Each key, or why it is of no use. That matters only to a caller who wants a key.
    keys: Vec<Result<PrivateKey, FileProblem>>,
}

impl Contents {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(&read(path)?).map_err(|problem| problem.at(path))
    }

    /// The contents of `path`, which are these if they came from there. A pipe can be read only once.
    pub fn or_read(self, own: &Path, path: &Path) -> Result<Self, FileError> {
        if path == own {
            Ok(self)
        } else {
            Self::read(path)
        }
    }

    fn parse(bytes: &[u8]) -> Result<Self, FileProblem> {
        if bytes.len() > MAX_FILE_LEN {
            return Err(FileProblem::TooLarge);
        }
        Self::from_der(bytes).or_else(|_| Self::from_pem(as_text(bytes).as_bytes()))
    }

    fn from_pem(text: &[u8]) -> Result<Self, FileProblem> {
        let blocks = pem::blocks(text)?;
        if blocks.is_empty() {
            return Err(FileProblem::UnknownFormat);
        }
        let mut contents = Self::default();
        for block in blocks {
            let label = String::from_utf8_lossy(block.label);
            if label == pem::CERTIFICATE {
                contents.certificates.push(block.decode()?.to_vec());
            } else if let Some(kind) = label.strip_suffix(pem::PRIVATE_KEY) {
                contents.keys.push(match kind.trim_end() {
                    kind if kind == "ENCRYPTED" || block.is_encrypted() => {
                        Err(FileProblem::EncryptedKey)
                    }
                    "" => block.decode().map(PrivateKey::Pkcs8),
                    "EC" => block.decode().map(|der| PrivateKey::Older("EC", der)),
                    "RSA" => block.decode().map(|der| PrivateKey::Older("RSA", der)),
                    kind => Err(FileProblem::KeyAlgorithm(printable(kind))),
                });
            }
        }
        Ok(contents)
    }

    /// DER has no labels, so each object is told by the types of its first two fields.
    fn from_der(bytes: &[u8]) -> der::Result<Self> {
        let mut contents = Self::default();
        let mut reader = SliceReader::new(bytes)?;
        while !reader.is_finished() {
            let der = reader.tlv_bytes()?;
            let object = AnyRef::from_der(der)?;
            object.tag().assert_eq(Tag::Sequence)?;
            let mut fields = SliceReader::new(object.value())?;
            match (
                AnyRef::decode(&mut fields)?.tag(),
                AnyRef::decode(&mut fields)?.tag(),
            ) {
                (Tag::Sequence, Tag::Sequence) => contents.certificates.push(der.to_vec()),
                (Tag::Sequence, Tag::OctetString) => {
                    contents.keys.push(Err(FileProblem::EncryptedKey))
                }
                (Tag::Integer, Tag::Sequence) => contents
                    .keys
                    .push(Ok(PrivateKey::Pkcs8(der.to_vec().into()))),
                (Tag::Integer, Tag::OctetString) => contents
                    .keys
                    .push(Ok(PrivateKey::Older("EC", der.to_vec().into()))),
                (Tag::Integer, Tag::Integer) => contents
                    .keys
                    .push(Ok(PrivateKey::Older("RSA or DSA", der.to_vec().into()))),
                _ => {}
            }
        }
        Ok(contents)
    }

    /// At least one certificate, each well formed.
    pub fn certificates(&self) -> Result<Vec<Vec<u8>>, FileProblem> {
        let (first, rest) = (self.certificates.split_first()).ok_or(FileProblem::NoCertificate)?;
        Certificate::parse_stored(first)?;
        for der in rest {
            Certificate::parse(der)?;
        }
        Ok(self.certificates.clone())
    }

    /// The one private key, as PKCS #8.
    pub fn private_key(&self) -> Result<&[u8], FileProblem> {
        match self.only_key()? {
            PrivateKey::Pkcs8(der) => Ok(der),
            PrivateKey::Older(kind, _) => Err(FileProblem::KeyAlgorithm(kind.to_string())),
        }
    }

    /// The one private key, as PKCS #8, SEC 1 or PKCS #1.
    pub fn signing_key(&self) -> Result<&[u8], FileProblem> {
        match self.only_key() {
            Ok(PrivateKey::Pkcs8(der) | PrivateKey::Older(_, der)) => Ok(der),
            Err(FileProblem::KeyAlgorithm(kind)) => Err(FileProblem::SigningKeyAlgorithm(kind)),
            Err(problem) => Err(problem),
        }
    }

    fn only_key(&self) -> Result<&PrivateKey, FileProblem> {
        match self.keys.as_slice() {
            [] => Err(FileProblem::NoKey),
            [key] => key.as_ref().map_err(Clone::clone),
            _ => Err(FileProblem::SeveralKeys),
        }
    }
}

/// A PEM file for [`create_all`].
pub struct NewFile {
    /// Where it will be.
    pub path: PathBuf,
    contents: Zeroizing<Vec<u8>>,
    /// Whether only the owner may read it.
    secret: bool,
}

impl NewFile {
    /// One object that anyone may read.
    pub fn public(path: &Path, label: &str, der: &[u8]) -> Self {
        Self {
            secret: false,
            ..Self::secret(path, label, der)
        }
    }

    /// One object that only the owner may read.
    pub fn secret(path: &Path, label: &str, der: &[u8]) -> Self {
        Self {
            path: path.to_owned(),
            contents: pem::encode(label, der),
            secret: true,
        }
    }

    /// The text that it will hold.
    pub fn contents(&self) -> &[u8] {
        &self.contents
    }

    /// A new, empty file with this one's mode.
    pub(crate) fn create_at(&self, path: &Path) -> io::Result<File> {
        let mut options = OpenOptions::new();
        if self.secret {
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        options.write(true).create_new(true).open(path)
    }

    /// A chain.
    pub fn certificates(path: &Path, chain: &[Vec<u8>]) -> Self {
        let blocks = chain
            .iter()
            .flat_map(|der| pem::encode(pem::CERTIFICATE, der).to_vec());
        Self {
            path: path.to_owned(),
            contents: Zeroizing::new(blocks.collect()),
            secret: false,
        }
    }
}

/// Refuses a path at which anything exists, or that is given twice.
pub fn check_absent(paths: &[&Path]) -> Result<(), FileError> {
    for (index, &path) in paths.iter().enumerate() {
        // `symlink_metadata` also sees a link whose target is missing.
        if path.symlink_metadata().is_ok() {
            return Err(FileError::Exists { path: path.into() });
        }
        if paths[..index].contains(&path) {
            return Err(FileError::Twice { path: path.into() });
        }
    }
    Ok(())
}

/// Creates all of `files` or none, and touches no file that exists.
pub fn create_all(files: &[NewFile]) -> Result<(), FileError> {
    check_absent(&Vec::from_iter(files.iter().map(|file| &*file.path)))?;
    let mut created = Vec::new();
    for file in files {
        let written = file.create_at(&file.path).and_then(|mut handle| {
            created.push(&file.path);
            handle.write_all(&file.contents)?;
            handle.sync_all()
        });
        if let Err(cause) = written {
            for path in created {
                // The failure to write is the one worth reporting.
                let _ = fs::remove_file(path);
            }
            return Err(FileError::Write {
                path: file.path.clone(),
                cause,
            });
        }
    }
    Ok(())
}
