//! PEM (RFC 7468), read leniently and written strictly. Buffers are wiped, since any may hold a key.

use base64ct::{Base64, Encoding};
use zeroize::Zeroizing;

use crate::FileProblem;

pub const CERTIFICATE: &str = "CERTIFICATE";
pub const PRIVATE_KEY: &str = "PRIVATE KEY";

const BEGIN: &[u8] = b"-----BEGIN ";
const END: &[u8] = b"-----END ";
const DASHES: &[u8] = b"-----";
const LINE_LEN: usize = 64;

pub struct Block<'a> {
    pub label: &'a [u8],
    body: &'a [u8],
}

impl Block<'_> {
    /// Whether the block has the header of a legacy encrypted key (RFC 1421, section 4.6.1.1).
    pub fn is_encrypted(&self) -> bool {
        self.body
            .trim_ascii_start()
            .starts_with(b"Proc-Type: 4,ENCRYPTED")
    }

    pub fn decode(&self) -> Result<Zeroizing<Vec<u8>>, FileProblem> {
        let mut bytes = Zeroizing::new(self.body.to_vec());
        bytes.retain(|b| !b.is_ascii_whitespace());
        let len = Base64::decode_in_place(&mut bytes)
            .map_err(|_| FileProblem::Pem("a block is not valid base64"))?
            .len();
        bytes.truncate(len);
        Ok(bytes)
    }
}

/// The blocks of `text`. Whatever lies around them is skipped.
pub fn blocks(mut text: &[u8]) -> Result<Vec<Block<'_>>, FileProblem> {
    const NO_BEGIN: FileProblem = FileProblem::Pem("an END line has no BEGIN line");
    const NO_END: FileProblem = FileProblem::Pem("a BEGIN line has no matching END line");

    let mut blocks = Vec::new();
    loop {
        let next = split_at_marker(text, BEGIN);
        let skipped = next.map_or(text, |(before, _)| before);
        if split_at_marker(skipped, END).is_some() {
            return Err(NO_BEGIN);
        }
        let Some((_, rest)) = next else {
            return Ok(blocks);
        };
        let (label, rest) = split_at_marker(rest, DASHES).ok_or(NO_END)?;
        let (body, rest) = split_at_marker(rest, END).ok_or(NO_END)?;
        if split_at_marker(body, BEGIN).is_some() {
            return Err(NO_END);
        }
        text = rest
            .strip_prefix(label)
            .and_then(|r| r.strip_prefix(DASHES))
            .ok_or(NO_END)?;
        blocks.push(Block { label, body });
    }
}

fn split_at_marker<'a>(text: &'a [u8], marker: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let at = text
        .windows(marker.len())
        .position(|window| window == marker)?;
    Some((&text[..at], &text[at + marker.len()..]))
}

pub fn encode(label: &str, der: &[u8]) -> Zeroizing<Vec<u8>> {
    let base64 = Zeroizing::new(Base64::encode_string(der));
    let mut pieces = vec![BEGIN, label.as_bytes(), DASHES, b"\n"];
    for line in base64.as_bytes().chunks(LINE_LEN) {
        pieces.extend([line, b"\n"]);
    }
    pieces.extend([END, label.as_bytes(), DASHES, b"\n"]);
    Zeroizing::new(pieces.concat())
}
