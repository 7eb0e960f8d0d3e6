//! Making a key and its proof.

use alloc::{vec, vec::Vec};
use ml_kem_spec::parts::{N, keys_of, sample_poly_cbd};
use zeroize::Zeroizing;

use crate::audit::Audit;
use crate::hash::Purpose;
use crate::parties::{Parties, Plain, Repetition, Values, difference};
use crate::proof::{Proof, Response, encode_audited, encode_offset};
use crate::tree::Tree;
use crate::{ParameterSet, challenges};

/// The length of the seed of [`generate`].
pub const SEED_LEN: usize = 64;

/// A key pair, with the proof for its public key.
pub struct Generated {
    /// The public key, as in FIPS 203.
    pub encapsulation_key: Vec<u8>,
    /// The secret key, in the expanded form of FIPS 203. No seed `d` gives it.
    pub decapsulation_key: Zeroizing<Vec<u8>>,
    /// [`ParameterSet::proof_len`] bytes.
    pub proof: Vec<u8>,
}

/// Makes a key pair, and a proof of possession that holds for these attributes alone.
///
/// `seed` must be secret and uniformly random. The key depends on the attributes, so they cannot
/// contain it; the proof binds it by itself.
pub fn generate(set: ParameterSet, seed: &[u8; SEED_LEN], attributes: &[u8]) -> Generated {
    prove(Plain, set, Coins::new(set, seed, attributes), attributes)
}

/// All that a prover draws. Two proofs from the same coins would give the key away.
pub struct Coins {
    pub(crate) salt: Vec<u8>,
    pub(crate) rho: [u8; 32],
    z: Zeroizing<[u8; 32]>,
    roots: Zeroizing<Vec<u8>>,
    /// v, the M small values.
    pub values: Values,
}

impl Coins {
    /// VG1. A seed that is used again, for other attributes or another set, gives unrelated coins.
    pub fn new(set: ParameterSet, seed: &[u8; SEED_LEN], attributes: &[u8]) -> Self {
        let mut stream = Purpose::Coins.hash(set, &[seed, attributes]);
        let salt = stream.take(set.digest_len());
        let (mut rho, mut z) = ([0; 32], Zeroizing::new([0; 32]));
        stream.fill(&mut rho);
        stream.fill(z.as_mut_slice());
        let roots = Zeroizing::new(stream.take(set.repetitions() * set.seed_len()));
        let mut values = Zeroizing::new(vec![0; set.values()]);
        for chunk in values.chunks_mut(N) {
            let eta = set.kem().eta_1();
            let bytes = Zeroizing::new(stream.take(64 * eta));
            chunk.copy_from_slice(&Zeroizing::new(sample_poly_cbd(eta, &bytes))[..chunk.len()]);
        }
        Self {
            salt,
            rho,
            z,
            roots,
            values,
        }
    }

    pub(crate) fn repetition(&self, set: ParameterSet, number: usize) -> Repetition<'_> {
        let salt = &self.salt;
        Repetition { set, salt, number }
    }
}

/// One repetition's sharing of the values.
pub(crate) struct Sharing<P: Parties> {
    tree: Tree,
    commitments: Zeroizing<Vec<u8>>,
    pub(crate) offset: Vec<u8>,
    pub(crate) shares: P::Shares,
}

impl<P: Parties> Sharing<P> {
    /// VG2, for each repetition.
    pub(crate) fn all(parties: P, set: ParameterSet, coins: &Coins) -> Vec<Self> {
        (coins.roots.chunks(set.seed_len()).enumerate())
            .map(|(j, root)| Self::new(parties, coins.repetition(set, j), root, &coins.values))
            .collect()
    }

    /// The shares come from seeds, and the offset Δ makes them sum to the values.
    fn new(parties: P, at: Repetition, root: &[u8], values: &[u16]) -> Self {
        let tree = Tree::from_root(parties, at, root);
        let commitments = parties.hash_seeds(at, Purpose::Commitment, 0, tree.leaves());
        let mut shares = parties.shares(at, tree.leaves(), None);
        let offset = difference(values, &parties.sum(at, &shares));
        parties.add_offset(&mut shares, &offset);
        Self {
            tree,
            commitments,
            offset: encode_offset(&offset),
            shares,
        }
    }

    fn respond(&self, set: ParameterSet, hidden: usize) -> Response {
        let len = set.digest_len();
        Response {
            offset: self.offset.clone(),
            commitment: self.commitments[hidden * len..][..len].to_vec(),
            opening: self.tree.opening(hidden),
        }
    }
}

/// A prover that has its first challenge.
pub(crate) struct Committed<P: Parties> {
    set: ParameterSet,
    pub(crate) coins: Coins,
    pub(crate) sharings: Vec<Sharing<P>>,
    h_1: Vec<u8>,
    pub(crate) audit: Audit,
}

impl<P: Parties> Committed<P> {
    /// VG3: h₁ picks the values to audit.
    pub(crate) fn new(
        set: ParameterSet,
        coins: Coins,
        sharings: Vec<Sharing<P>>,
        attributes: &[u8],
    ) -> Self {
        let sent = (sharings.iter()).map(|sharing| [&sharing.commitments[..], &sharing.offset]);
        let h_1 = challenges::first(set, &coins.salt, &coins.rho, sent, attributes);
        Self {
            set,
            audit: Audit::new(set, &coins.rho, &h_1),
            coins,
            sharings,
            h_1,
        }
    }

    /// VG4: the values that are not audited become the key.
    pub(crate) fn keys(&self) -> (Vec<u8>, Zeroizing<Vec<u8>>) {
        let (s, e) = self.audit.secret_vectors(&self.coins.values);
        keys_of(self.set.kem(), &self.coins.rho, &s, &e, &self.coins.z)
    }

    /// VG4: each party does the same with its share.
    pub(crate) fn digests(&self, parties: P) -> Vec<Vec<u8>> {
        let digests = |(j, sharing): (usize, &Sharing<P>)| {
            let at = self.coins.repetition(self.set, j);
            parties.outputs(at, &self.audit, &sharing.shares).0
        };
        self.sharings.iter().enumerate().map(digests).collect()
    }

    /// VG5: h₂ picks the parties to hide. VG6: the proof opens all others.
    pub(crate) fn open(self, ek: &[u8], audited: Vec<u8>, digests: &[Vec<u8>]) -> Proof {
        let (set, salt, h_1) = (self.set, self.coins.salt, self.h_1);
        let h_2 = challenges::second(set, &salt, &h_1, ek, &audited, digests);
        let responses = (self.sharings.iter())
            .zip(challenges::hidden_parties(set, &h_2))
            .map(|(sharing, hidden)| sharing.respond(set, hidden))
            .collect();
        Proof {
            salt,
            h_1,
            h_2,
            audited,
            responses,
        }
    }
}

/// [`generate`] after VG1, with the parties' work done by `parties`.
pub fn prove(
    parties: impl Parties,
    set: ParameterSet,
    coins: Coins,
    attributes: &[u8],
) -> Generated {
    let sharings = Sharing::all(parties, set, &coins);
    let prover = Committed::new(set, coins, sharings, attributes);
    let (encapsulation_key, decapsulation_key) = prover.keys();
    let audited = encode_audited(set, &prover.audit.audited_values(&prover.coins.values));
    let digests = prover.digests(parties);
    let proof = prover.open(&encapsulation_key, audited, &digests);
    Generated {
        encapsulation_key,
        decapsulation_key,
        proof: proof.encode(set),
    }
}
