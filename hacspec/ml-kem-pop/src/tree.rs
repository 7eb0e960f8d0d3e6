//! The seed tree of one repetition.
//!
//! Node 1 is the root, and node n < N has the children 2n and 2n + 1. Party i has the leaf N + i.
//! So for any N, no node is unused, and the siblings of a leaf's path cover just the other leaves.

use alloc::{vec, vec::Vec};
use zeroize::Zeroizing;

use crate::hash::Purpose;
use crate::parties::{Parties, Repetition};
use crate::{Error, ParameterSet};

/// The seeds of the nodes, in the order of their numbers. There is no node 0.
pub(crate) struct Tree {
    set: ParameterSet,
    nodes: Zeroizing<Vec<u8>>,
}

/// The siblings of the path to a party's leaf, from the top down.
fn siblings(set: ParameterSet, party: usize) -> impl Iterator<Item = usize> {
    let leaf = set.parties() + party;
    (0..leaf.ilog2()).rev().map(move |up| (leaf >> up) ^ 1)
}

impl Tree {
    /// The whole tree.
    pub(crate) fn from_root(parties: impl Parties, at: Repetition, root: &[u8]) -> Self {
        Self::grow(parties, at, &[(1, root)])
    }

    /// The tree but for the path to the hidden leaf, whose nodes mean nothing.
    pub(crate) fn from_opening(
        parties: impl Parties,
        at: Repetition,
        hidden: usize,
        opening: &[u8],
    ) -> Result<Self, Error> {
        let mut seeds = opening.chunks(at.set.seed_len());
        let given: Vec<_> = siblings(at.set, hidden).zip(&mut seeds).collect();
        if seeds.flatten().any(|padding| *padding != 0) {
            return Err(Error::NotCanonical);
        }
        Ok(Self::grow(parties, at, &given))
    }

    /// Level by level, puts in the nodes that are given, and derives the level below.
    fn grow(parties: impl Parties, at: Repetition, given: &[(usize, &[u8])]) -> Self {
        let (set, len) = (at.set, at.set.seed_len());
        let mut nodes = Zeroizing::new(vec![0; 2 * set.parties() * len]);
        for level in 0..=set.depth() {
            for (node, seed) in given.iter().filter(|(node, _)| node >> level == 1) {
                nodes[node * len..][..len].copy_from_slice(seed);
            }
            let (first, end) = (1 << level, set.parties().min(2 << level));
            if first < end {
                let parents = &nodes[first * len..end * len];
                let children = parties.hash_seeds(at, Purpose::Tree, first, parents);
                nodes[2 * first * len..2 * end * len].copy_from_slice(&children);
            }
        }
        Self { set, nodes }
    }

    /// Each party's seed in turn.
    pub(crate) fn leaves(&self) -> &[u8] {
        &self.nodes[self.set.parties() * self.set.seed_len()..]
    }

    /// The nodes that give every leaf but the hidden one. Zeros follow if its path is short.
    pub(crate) fn opening(&self, hidden: usize) -> Vec<u8> {
        let len = self.set.seed_len();
        let mut opening = vec![0; self.set.opening_len()];
        for (seed, node) in opening.chunks_mut(len).zip(siblings(self.set, hidden)) {
            seed.copy_from_slice(&self.nodes[node * len..][..len]);
        }
        opening
    }
}
