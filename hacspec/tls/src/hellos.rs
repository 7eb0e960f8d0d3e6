//! The extensions by which the hellos settle the algorithms (RFC 8446, Section 4.2).

use alloc::vec::Vec;

use crate::Refusal;
use crate::cursor::{Numbers, whole};
use crate::extensions::{Extensions, read_host_name, write_host_name};
use crate::messages::{HelloStart, read_message};
use crate::numbers::*;
use crate::writer::Writer;

/// What a side tells its peer beside the handshake. It is in the transcript, and no step acts on it.
#[derive(Clone, Debug, Default)]
pub struct Notices {
    /// The signature schemes that it takes on certificates, for `signature_algorithms_cert`
    /// (RFC 8446, Section 4.2.3). With none, that extension is left out.
    pub issuer_schemes: Vec<u16>,
    /// Whether a client asks the server to hold its close_notify back until it has the client's,
    /// and has dealt with all data before that.
    pub receipt: bool,
}

/// Whether an encoded ClientHello has the notice [`receipt`](Notices::receipt).
pub fn asks_for_receipt(client_hello: &[u8]) -> bool {
    let extensions = read_message(client_hello, |hello| {
        HelloStart::read(hello)?;
        let (_suites, _compression) = (hello.vector(2)?, hello.vector(1)?);
        Extensions::read(hello)
    });
    extensions.is_ok_and(|extensions| extensions.get(RECEIPT).is_some())
}

/// Writes what the peer's chain may have: the schemes of its leaf, and those of its issuers.
pub fn write_schemes(
    out: &mut Writer,
    schemes: impl Iterator<Item = u16>,
    notices: &Notices,
) -> Result<(), Refusal> {
    out.tagged(SIGNATURE_ALGORITHMS, |out| out.numbers(2, schemes))?;
    if notices.issuer_schemes.is_empty() {
        return Ok(());
    }
    let issuers = notices.issuer_schemes.iter().copied();
    out.tagged(SIGNATURE_ALGORITHMS_CERT, |out| out.numbers(2, issuers))
}

/// Writes the extensions that every ClientHello has. A share is a group and its key.
pub fn write_offers<'a>(
    out: &mut Writer,
    server_name: Option<&[u8]>,
    mut shares: impl Iterator<Item = Result<(u16, &'a [u8]), Refusal>> + Clone,
    schemes: impl Iterator<Item = u16>,
    notices: &Notices,
) -> Result<(), Refusal> {
    let versions = [TLS_1_3].into_iter();
    out.tagged(SUPPORTED_VERSIONS, |out| out.numbers(1, versions))?;
    if let Some(name) = server_name {
        out.tagged(SERVER_NAME, |out| write_host_name(out, name))?;
    }
    let groups = shares.clone().flatten().map(|(group, _)| group);
    out.tagged(SUPPORTED_GROUPS, |out| out.numbers(2, groups))?;
    write_schemes(out, schemes, notices)?;
    if notices.receipt {
        out.tagged(RECEIPT, |_| Ok(()))?;
    }
    out.tagged(KEY_SHARE, |out| {
        out.nested(2, |out| {
            shares.try_for_each(|share| {
                let (group, key) = share?;
                out.tagged(group, |out| out.bytes(key))
            })
        })
    })
}

/// Writes the extensions that every ServerHello has.
pub fn write_choice(out: &mut Writer, group: u16, ciphertext: &[u8]) -> Result<(), Refusal> {
    out.tagged(KEY_SHARE, |out| {
        out.tagged(group, |out| out.bytes(ciphertext))
    })?;
    out.tagged(SUPPORTED_VERSIONS, |out| out.u16(TLS_1_3))
}

impl<'a> Extensions<'a> {
    /// The schemes that the sender takes in a leaf.
    pub fn schemes(&self) -> Result<Numbers<'a>, Refusal> {
        let content = self.needed(SIGNATURE_ALGORITHMS, "there is no signature_algorithms")?;
        whole(content, |list| list.numbers(2))
    }

    /// The name in a ClientHello.
    pub fn server_name(&self) -> Result<Option<Vec<u8>>, Refusal> {
        let list = self.get(SERVER_NAME);
        list.map(|list| whole(list, read_host_name)).transpose()
    }

    /// The key shares of a ClientHello.
    pub fn offered_shares(&self) -> Result<Self, Refusal> {
        self.needed(SUPPORTED_GROUPS, "there is no supported_groups")?;
        whole(self.needed(KEY_SHARE, "there is no key_share")?, Self::read)
    }

    /// The group and the ciphertext of a ServerHello.
    pub fn chosen_share(&self) -> Result<(u16, &'a [u8]), Refusal> {
        let share = self.needed(KEY_SHARE, "there is no key_share")?;
        whole(share, |share| Ok((share.u16()?, share.vector(2)?)))
    }
}
