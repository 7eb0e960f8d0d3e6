//! Sections 7.2 and 7.3: the input checks. They look only at public values.

use alloc::vec::Vec;

use crate::encoding::{byte_decode_vector, byte_encode_vector};
use crate::{Error, ParameterSet, hash};

/// The four parts of a decapsulation key, dk_PKE ‖ ek ‖ H(ek) ‖ z.
pub(crate) struct KeyParts<'a> {
    pub(crate) dk_pke: &'a [u8],
    pub(crate) ek: &'a [u8],
    pub(crate) h: &'a [u8],
    pub(crate) z: &'a [u8],
}

/// Algorithm 18, lines 1 to 4.
pub(crate) fn split_decapsulation_key(set: ParameterSet, dk: &[u8]) -> KeyParts<'_> {
    debug_assert!(dk.len() == set.decapsulation_key_len());
    let (dk_pke, rest) = dk.split_at(384 * set.k());
    let (ek, rest) = rest.split_at(set.encapsulation_key_len());
    let (h, z) = rest.split_at(32);
    KeyParts { dk_pke, ek, h, z }
}

/// Section 7.2: the type check and the modulus check of an encapsulation key.
pub fn check_encapsulation_key(set: ParameterSet, ek: &[u8]) -> Result<(), Error> {
    if ek.len() != set.encapsulation_key_len() {
        return Err(Error::EncapsulationKeyLength);
    }
    let encoded = &ek[..384 * set.k()];
    let mut test = Vec::with_capacity(encoded.len());
    byte_encode_vector(&byte_decode_vector(set.k(), encoded), &mut test);
    if test != encoded {
        return Err(Error::EncapsulationKeyModulus);
    }
    Ok(())
}

/// Section 7.3: the type check and the hash check of a decapsulation key.
///
/// The standard asks no more. A key that passes may still hold an encapsulation key that fails
/// section 7.2, or a secret vector that does not belong to it.
pub fn check_decapsulation_key(set: ParameterSet, dk: &[u8]) -> Result<(), Error> {
    if dk.len() != set.decapsulation_key_len() {
        return Err(Error::DecapsulationKeyLength);
    }
    let parts = split_decapsulation_key(set, dk);
    if hash::h(parts.ek) != parts.h {
        return Err(Error::DecapsulationKeyHash);
    }
    Ok(())
}

/// Section 7.3: the type check of a ciphertext.
pub(crate) fn check_ciphertext(set: ParameterSet, c: &[u8]) -> Result<(), Error> {
    if c.len() != set.ciphertext_len() {
        return Err(Error::CiphertextLength);
    }
    Ok(())
}

/// The encapsulation key inside `dk`, if `dk` passes [`check_decapsulation_key`].
pub fn embedded_encapsulation_key(set: ParameterSet, dk: &[u8]) -> Result<&[u8], Error> {
    check_decapsulation_key(set, dk)?;
    Ok(split_decapsulation_key(set, dk).ek)
}
