//! Section 2.4: polynomials, and vectors of them. A matrix is used one row or column at a time.

use alloc::vec::Vec;
use core::array::from_fn;
use zeroize::Zeroizing;

use crate::field;
use crate::ntt::multiply_ntts;
use crate::parameters::N;

/// An element of R_q, or of T_q if its name ends in `_hat`. Each coefficient is below q.
pub type Polynomial = [u16; N];

/// k polynomials, wiped on drop.
pub type Vector = Zeroizing<Vec<Polynomial>>;

/// The vector of `entry(0)` to `entry(k - 1)`.
pub fn vector<F: Fn(usize) -> Polynomial>(k: usize, entry: F) -> Vector {
    let mut v = Vec::with_capacity(k);
    for i in 0..k {
        v.push(entry(i));
    }
    Zeroizing::new(v)
}

/// f + g, in R_q or in T_q.
pub(crate) fn add(f: &Polynomial, g: &Polynomial) -> Polynomial {
    from_fn(|i| field::add(f[i], g[i]))
}

/// f − g, in R_q or in T_q.
pub(crate) fn sub(f: &Polynomial, g: &Polynomial) -> Polynomial {
    from_fn(|i| field::sub(f[i], g[i]))
}

/// ûᵀ ∘ v̂, the inner product over T_q.
pub(crate) fn dot(u_hat: &[Polynomial], v_hat: &[Polynomial]) -> Polynomial {
    debug_assert!(u_hat.len() == v_hat.len());
    let mut sum = [0; N];
    for i in 0..u_hat.len() {
        sum = add(&sum, &multiply_ntts(&u_hat[i], &v_hat[i]));
    }
    sum
}
