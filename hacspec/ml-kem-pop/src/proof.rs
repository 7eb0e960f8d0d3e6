//! A proof as bytes. Each field has a fixed length, and each value one encoding.

use alloc::{vec, vec::Vec};
use ml_kem_spec::parts::{Q, add, sub};

use crate::packing::{pack, unpack};
use crate::parameters::{AUDITED_BITS, ELEMENT_BITS, VERSION};
use crate::{Error, ParameterSet};

/// The fields after the header, in their order.
pub(crate) struct Proof {
    pub(crate) salt: Vec<u8>,
    pub(crate) h_1: Vec<u8>,
    pub(crate) h_2: Vec<u8>,
    pub(crate) audited: Vec<u8>,
    pub(crate) responses: Vec<Response>,
}

/// What a proof shows of one repetition.
pub(crate) struct Response {
    /// Δ, packed.
    pub(crate) offset: Vec<u8>,
    /// The hidden party's commitment.
    pub(crate) commitment: Vec<u8>,
    /// The nodes that give the other parties' seeds.
    pub(crate) opening: Vec<u8>,
}

impl Proof {
    pub(crate) fn encode(&self, set: ParameterSet) -> Vec<u8> {
        let header = [VERSION, set.id()];
        let mut fields = vec![&header[..], &self.salt, &self.h_1, &self.h_2, &self.audited];
        for response in &self.responses {
            fields.extend([
                &response.offset[..],
                &response.commitment,
                &response.opening,
            ]);
        }
        fields.concat()
    }

    pub(crate) fn decode(set: ParameterSet, bytes: &[u8]) -> Result<Self, Error> {
        let named = ParameterSet::of_proof(bytes)?;
        if named.id() != set.id() {
            return Err(Error::OtherParameterSet(named));
        }
        let (expected, found) = (set.proof_len(), bytes.len());
        if found != expected {
            return Err(Error::Length { expected, found });
        }
        let mut rest = &bytes[2..];
        let mut take = |len| {
            let field;
            (field, rest) = rest.split_at(len);
            field.to_vec()
        };
        Ok(Self {
            salt: take(set.digest_len()),
            h_1: take(set.digest_len()),
            h_2: take(set.digest_len()),
            audited: take(set.audited_len()),
            responses: (0..set.repetitions())
                .map(|_| Response {
                    offset: take(set.offset_len()),
                    commitment: take(set.digest_len()),
                    opening: take(set.opening_len()),
                })
                .collect(),
        })
    }
}

/// Each value plus η, in three bits.
pub(crate) fn encode_audited(set: ParameterSet, values: &[u16]) -> Vec<u8> {
    let eta = set.kem().eta_1() as u16;
    let codes: Vec<u16> = values.iter().map(|value| add(*value, eta)).collect();
    pack(AUDITED_BITS, &codes)
}

/// The audit itself: the values, if each lies in −η..=η.
pub(crate) fn decode_audited(set: ParameterSet, bytes: &[u8]) -> Result<Vec<u16>, Error> {
    let eta = set.kem().eta_1() as u16;
    let codes = unpack(AUDITED_BITS, set.audited(), bytes)?;
    if codes.iter().any(|code| *code > 2 * eta) {
        return Err(Error::OutOfRange);
    }
    Ok(codes.iter().map(|code| sub(*code, eta)).collect())
}

pub(crate) fn encode_offset(offset: &[u16]) -> Vec<u8> {
    pack(ELEMENT_BITS, offset)
}

pub(crate) fn decode_offset(set: ParameterSet, bytes: &[u8]) -> Result<Vec<u16>, Error> {
    let offset = unpack(ELEMENT_BITS, set.values(), bytes)?;
    if offset.iter().any(|element| *element >= Q) {
        return Err(Error::NotCanonical);
    }
    Ok(offset)
}
