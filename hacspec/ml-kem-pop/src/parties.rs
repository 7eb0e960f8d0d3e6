//! The work of the N parties of one repetition, which is nearly all the work of a proof.

use alloc::{vec, vec::Vec};
use ml_kem_spec::parts::{Q, add, sub};
use zeroize::Zeroizing;

use crate::audit::Audit;
use crate::hash::{Purpose, Stream};
use crate::packing::pack;
use crate::parameters::{ELEMENT_BITS, ParameterSet};

/// Elements of Z_q, each below q, wiped on drop.
pub type Values = Zeroizing<Vec<u16>>;

/// One repetition of one proof.
#[derive(Clone, Copy)]
pub struct Repetition<'a> {
    /// The proof's parameters.
    pub set: ParameterSet,
    /// The proof's salt.
    pub salt: &'a [u8],
    /// j, which is below τ.
    pub number: usize,
}

impl Repetition<'_> {
    fn hash(self, purpose: Purpose, index: usize, parts: &[&[u8]]) -> Stream {
        let prefix = purpose.prefix(self.set, self.number, index);
        Stream::new(self.set, prefix, parts)
    }

    /// What h₂ takes in place of a party's output.
    pub(crate) fn digest(self, party: usize, output: &[u16]) -> Vec<u8> {
        let packed = Zeroizing::new(pack(ELEMENT_BITS, output));
        (self.hash(Purpose::Output, party, &[&packed])).take(self.set.digest_len())
    }
}

/// A way to do the parties' work. [`Plain`] defines the results; another may do many at once.
///
/// Seeds and digests are passed end to end, in the order of the parties.
pub trait Parties: Copy {
    /// A share of M values for each party.
    type Shares;

    /// A digest of the salt and each seed, whose indices count from `first`.
    fn hash_seeds(
        self,
        at: Repetition,
        purpose: Purpose,
        first: usize,
        seeds: &[u8],
    ) -> Zeroizing<Vec<u8>>;

    /// The share that each of N seeds gives, but zero for a hidden party.
    fn shares(self, at: Repetition, seeds: &[u8], hidden: Option<usize>) -> Self::Shares;

    /// The sum of the shares.
    fn sum(self, at: Repetition, shares: &Self::Shares) -> Values;

    /// Adds M values to the share of party 0.
    fn add_offset(self, shares: &mut Self::Shares, offset: &[u16]);

    /// The digest of each party's output, and the sum of the outputs.
    fn outputs(self, at: Repetition, audit: &Audit, shares: &Self::Shares) -> (Vec<u8>, Values);
}

/// One party after another.
#[derive(Clone, Copy, Debug)]
pub struct Plain;

impl Parties for Plain {
    type Shares = Vec<Values>;

    fn hash_seeds(
        self,
        at: Repetition,
        purpose: Purpose,
        first: usize,
        seeds: &[u8],
    ) -> Zeroizing<Vec<u8>> {
        let mut digests = Zeroizing::new(vec![0; 2 * seeds.len()]);
        let slots = digests.chunks_mut(at.set.digest_len());
        for (i, (seed, digest)) in seeds.chunks(at.set.seed_len()).zip(slots).enumerate() {
            at.hash(purpose, first + i, &[at.salt, seed]).fill(digest);
        }
        digests
    }

    fn shares(self, at: Repetition, seeds: &[u8], hidden: Option<usize>) -> Vec<Values> {
        let share = |(party, seed)| {
            let mut share = Zeroizing::new(vec![0; at.set.values()]);
            if hidden != Some(party) {
                let mut stream = at.hash(Purpose::Share, party, &[at.salt, seed]);
                sample_share(&mut stream, &mut share);
            }
            share
        };
        let seeds = seeds.chunks(at.set.seed_len());
        seeds.enumerate().map(share).collect()
    }

    fn sum(self, _: Repetition, shares: &Vec<Values>) -> Values {
        total(shares)
    }

    fn add_offset(self, shares: &mut Vec<Values>, offset: &[u16]) {
        add_to(&mut shares[0], offset);
    }

    fn outputs(self, at: Repetition, audit: &Audit, shares: &Vec<Values>) -> (Vec<u8>, Values) {
        let outputs: Vec<Values> = shares.iter().map(|share| audit.output(share)).collect();
        let digests = (0..outputs.len()).flat_map(|party| at.digest(party, &outputs[party]));
        (digests.collect(), total(&outputs))
    }
}

/// Uniform elements: those of the stream's 12-bit numbers that are below q, as in SampleNTT.
fn sample_share(stream: &mut Stream, share: &mut [u16]) {
    let mut block = Zeroizing::new([0; 3 * 56]);
    let mut filled = 0;
    while filled < share.len() {
        stream.fill(block.as_mut_slice());
        for triple in block.as_chunks::<3>().0 {
            let [a, b, c] = triple.map(u16::from);
            keep_if_below_q(a | (b & 15) << 8, share, &mut filled);
            keep_if_below_q(b >> 4 | c << 4, share, &mut filled);
        }
    }
}

/// The one branch on a secret. Whether a candidate is kept says nothing of any that is.
fn keep_if_below_q(candidate: u16, share: &mut [u16], filled: &mut usize) {
    if candidate < Q && *filled < share.len() {
        share[*filled] = candidate;
        *filled += 1;
    }
}

fn add_to(sum: &mut [u16], term: &[u16]) {
    for (sum, term) in sum.iter_mut().zip(term) {
        *sum = add(*sum, *term);
    }
}

fn total(terms: &[Values]) -> Values {
    let mut sum = Zeroizing::new(vec![0; terms[0].len()]);
    for term in terms {
        add_to(&mut sum, term);
    }
    sum
}

/// a − b.
pub(crate) fn difference(a: &[u16], b: &[u16]) -> Vec<u16> {
    debug_assert!(a.len() == b.len());
    a.iter().zip(b).map(|(a, b)| sub(*a, *b)).collect()
}
