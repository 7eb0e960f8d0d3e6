//! What the first challenge makes of the M values: a key, and values to audit.

use alloc::vec::Vec;
use core::array::from_fn;
use ml_kem_spec::parts::{N, Vector, matrix, ntt, public_vector, vector};
use zeroize::Zeroizing;

use crate::parties::Values;
use crate::{ParameterSet, challenges};

/// A linear map on M values. It is public, and the same for every party of every repetition.
pub struct Audit {
    /// The rows of Â.
    pub a_hat: Vec<Vector>,
    /// The positions of `s` and then of `e`, rising.
    pub kept: Vec<usize>,
    /// The other positions, rising.
    pub audited: Vec<usize>,
}

impl Audit {
    /// The map for the matrix seed `rho` and the first challenge.
    pub fn new(set: ParameterSet, rho: &[u8], h_1: &[u8]) -> Self {
        let is_audited = challenges::audited_positions(set, h_1);
        let (audited, kept) = (0..set.values()).partition(|position| is_audited[*position]);
        Self {
            a_hat: matrix(set.kem(), rho),
            kept,
            audited,
        }
    }

    /// `s` and `e`.
    pub(crate) fn secret_vectors(&self, values: &[u16]) -> (Vector, Vector) {
        let k = self.a_hat.len();
        let polynomial = |i: usize| from_fn(|n| values[self.kept[N * i + n]]);
        (vector(k, polynomial), vector(k, |i| polynomial(k + i)))
    }

    pub(crate) fn audited_values(&self, values: &[u16]) -> Vec<u16> {
        self.audited.iter().map(|at| values[*at]).collect()
    }

    /// t̂ = Â ∘ NTT(s) + NTT(e), and then the audited values. On a share it gives a share of them.
    pub(crate) fn output(&self, values: &[u16]) -> Values {
        let (s, e) = self.secret_vectors(values);
        let s_hat = vector(s.len(), |i| ntt(&s[i]));
        let e_hat = vector(e.len(), |i| ntt(&e[i]));
        let t_hat = public_vector(&self.a_hat, &s_hat, &e_hat);
        Zeroizing::new([t_hat.as_flattened(), &self.audited_values(values)].concat())
    }
}
