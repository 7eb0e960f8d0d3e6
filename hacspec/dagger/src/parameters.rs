//! The parameters of the encryption scheme, and the sizes that follow from them.

/// The number of coefficients in a polynomial.
pub(crate) const N: usize = 256;

/// The bytes of a polynomial with `bits` bits to a coefficient.
pub(crate) const fn packed_len(bits: usize) -> usize {
    32 * bits
}

/// A member of the Saber family. Its three moduli are powers of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameters {
    pub(crate) l: usize,
    pub(crate) q_bits: usize,
    pub(crate) p_bits: usize,
    pub(crate) t_bits: usize,
    pub(crate) mu: usize,
}

impl Parameters {
    /// l = 3, q = 2¹³, p = 2⁹, T = 2³ and μ = 8.
    pub const DAGGER: Self = Self {
        p_bits: 9,
        t_bits: 3,
        ..Self::SABER
    };

    /// l = 3, q = 2¹³, p = 2¹⁰, T = 2⁴ and μ = 8.
    pub const SABER: Self = Self {
        l: 3,
        q_bits: 13,
        p_bits: 10,
        t_bits: 4,
        mu: 8,
    };

    /// Other parameters, for experiments: nothing says that they are secure.
    ///
    /// The rank `l` is 1 to 4, 2 ≤ T < p < q ≤ 2¹⁶, and `mu` is even and 2 to 16.
    pub fn new(l: usize, q_bits: usize, p_bits: usize, t_bits: usize, mu: usize) -> Option<Self> {
        let moduli = 1 <= t_bits && t_bits < p_bits && p_bits < q_bits && q_bits <= 16;
        let fits = moduli && (1..=4).contains(&l) && (2..=16).contains(&mu) && mu & 1 == 0;
        fits.then_some(Self {
            l,
            q_bits,
            p_bits,
            t_bits,
            mu,
        })
    }

    /// The bytes of a vector modulo p.
    pub(crate) const fn rounded_vector_len(self) -> usize {
        self.l * packed_len(self.p_bits)
    }

    /// The bytes of a public key: b, then the seed of A.
    pub const fn public_key_len(self) -> usize {
        self.rounded_vector_len() + 32
    }

    /// The bytes of a secret key: s modulo q.
    pub const fn secret_key_len(self) -> usize {
        self.l * packed_len(self.q_bits)
    }

    /// The bytes of a ciphertext: b′, then the masked message.
    pub const fn ciphertext_len(self) -> usize {
        self.rounded_vector_len() + packed_len(self.t_bits)
    }
}
