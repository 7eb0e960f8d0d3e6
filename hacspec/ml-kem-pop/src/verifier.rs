//! VG7: checking a proof. All that it sees is public.

use alloc::vec::Vec;
use ml_kem_spec::check_encapsulation_key;
use ml_kem_spec::parts::byte_decode_vector;

use crate::audit::Audit;
use crate::hash::Purpose;
use crate::parties::{Parties, Plain, Repetition, difference};
use crate::proof::{Proof, decode_audited, decode_offset};
use crate::tree::Tree;
use crate::{Error, ParameterSet, challenges};

/// Checks that whoever made the key `ek` made `proof` with it, for these attributes.
pub fn verify(set: ParameterSet, ek: &[u8], attributes: &[u8], proof: &[u8]) -> Result<(), Error> {
    verify_with(Plain, set, ek, attributes, proof)
}

/// [`verify`], with the parties' work done by `parties`.
pub fn verify_with(
    parties: impl Parties,
    set: ParameterSet,
    ek: &[u8],
    attributes: &[u8],
    proof: &[u8],
) -> Result<(), Error> {
    let proof = Proof::decode(set, proof)?;
    check_encapsulation_key(set.kem(), ek).map_err(Error::Key)?;
    let (t_hat, rho) = ek.split_at(384 * set.kem().k());
    let t_hat = byte_decode_vector(set.kem().k(), t_hat);
    let audited = decode_audited(set, &proof.audited)?;
    let hidden = challenges::hidden_parties(set, &proof.h_2);
    let (salt, len) = (&proof.salt[..], set.digest_len());

    // The open seeds and the offsets must be those that the prover committed to.
    let (mut opened, mut commitments) = (Vec::new(), Vec::new());
    for (number, (response, &hidden)) in proof.responses.iter().zip(&hidden).enumerate() {
        let at = Repetition { set, salt, number };
        let offset = decode_offset(set, &response.offset)?;
        let tree = Tree::from_opening(parties, at, hidden, &response.opening)?;
        let mut all = parties.hash_seeds(at, Purpose::Commitment, 0, tree.leaves());
        all[hidden * len..][..len].copy_from_slice(&response.commitment);
        commitments.push(all);
        opened.push((at, hidden, tree, offset));
    }
    let sent = (commitments.iter().zip(&proof.responses))
        .map(|(commitments, response)| [&commitments[..], &response.offset]);
    if challenges::first(set, salt, rho, sent, attributes) != proof.h_1 {
        return Err(Error::FirstChallenge);
    }

    // The outputs must sum to the key and the audited values, which fixes the hidden party's.
    let audit = Audit::new(set, rho, &proof.h_1);
    let claimed = [t_hat.as_flattened(), &audited].concat();
    let mut digests = Vec::new();
    for (at, hidden, tree, offset) in opened {
        let mut shares = parties.shares(at, tree.leaves(), Some(hidden));
        if hidden != 0 {
            parties.add_offset(&mut shares, &offset);
        }
        let (mut all, sum) = parties.outputs(at, &audit, &shares);
        let missing = at.digest(hidden, &difference(&claimed, &sum));
        all[hidden * len..][..len].copy_from_slice(&missing);
        digests.push(all);
    }
    if challenges::second(set, salt, &proof.h_1, ek, &proof.audited, &digests) != proof.h_2 {
        return Err(Error::SecondChallenge);
    }
    Ok(())
}
