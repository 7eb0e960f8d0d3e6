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

/// The certificates and private keys of one file. Anything else in it is dropped.
#[derive(Default)]
pub struct Contents {
    certificates: Vec<Vec<u8>>,
    /// PKCS #8, or why the key is of no use. That matters only to a caller who wants a key.
    keys: Vec<Result<Zeroizing<Vec<u8>>, FileProblem>>,
}

impl Contents {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        // The buffer never grows, so it leaves no copy of a key behind.
        let mut bytes = Zeroizing::new(Vec::with_capacity(MAX_FILE_LEN + 1));
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_LEN as u64 + 1).read_to_end(&mut bytes))
            .map_err(|cause| FileError::Read {
                path: path.to_owned(),
                cause,
            })?;
        Self::parse(&bytes).map_err(|problem| problem.at(path))
    }

    fn parse(bytes: &[u8]) -> Result<Self, FileProblem> {
        if bytes.len() > MAX_FILE_LEN {
            return Err(FileProblem::TooLarge);
        }
        Self::from_der(bytes).or_else(|_| {
            // What is not text can only lie around the blocks, or fail as base64.
            let text = Zeroizing::new(UTF_8.decode(bytes).0.into_owned());
            Self::from_pem(text.as_bytes())
        })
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
                    "" => block.decode(),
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
            let other = |name: &str| Err(FileProblem::KeyAlgorithm(name.to_owned()));
            match (
                AnyRef::decode(&mut fields)?.tag(),
                AnyRef::decode(&mut fields)?.tag(),
            ) {
                (Tag::Sequence, Tag::Sequence) => contents.certificates.push(der.to_vec()),
                (Tag::Sequence, Tag::OctetString) => {
                    contents.keys.push(Err(FileProblem::EncryptedKey))
                }
                (Tag::Integer, Tag::Sequence) => contents.keys.push(Ok(der.to_vec().into())),
                (Tag::Integer, Tag::OctetString) => contents.keys.push(other("EC")),
                (Tag::Integer, Tag::Integer) => contents.keys.push(other("RSA or DSA")),
                _ => {}
            }
        }
        Ok(contents)
    }

    /// At least one certificate, each well formed.
    pub fn certificates(&self) -> Result<Vec<Vec<u8>>, FileProblem> {
        if self.certificates.is_empty() {
            return Err(FileProblem::NoCertificate);
        }
        for der in &self.certificates {
            Certificate::parse(der)?;
        }
        Ok(self.certificates.clone())
    }

    /// The one private key, as PKCS #8.
    pub fn private_key(&self) -> Result<&[u8], FileProblem> {
        match self.keys.as_slice() {
            [] => Err(FileProblem::NoKey),
            [Ok(der)] => Ok(der),
            [Err(problem)] => Err(problem.clone()),
            _ => Err(FileProblem::SeveralKeys),
        }
    }
}

pub struct NewFile {
    pub path: PathBuf,
    pub contents: Zeroizing<Vec<u8>>,
    /// Whether only the owner may read it.
    pub secret: bool,
}

/// Creates all of `files` or none, and touches no file that exists.
pub fn create_all(files: &[NewFile]) -> Result<(), FileError> {
    // `symlink_metadata` also sees a link whose target is missing.
    if let Some(taken) = files
        .iter()
        .find(|file| file.path.symlink_metadata().is_ok())
    {
        return Err(FileError::Exists {
            path: taken.path.clone(),
        });
    }
    let mut created = Vec::new();
    for file in files {
        let written = open_new(file).and_then(|mut handle| {
            created.push(&file.path);
            handle.write_all(&file.contents)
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

fn open_new(file: &NewFile) -> io::Result<File> {
    let mut options = OpenOptions::new();
    if file.secret {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    options.write(true).create_new(true).open(&file.path)
}
