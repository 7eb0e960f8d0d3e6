//! Encapsulation by AWS-LC. Its safe wrapper takes no coins, so this calls the C library itself.

#![expect(unsafe_code, reason = "these are calls into C")]

use std::ptr::{NonNull, null_mut};

use aws_lc_sys as c;
use zeroize::Zeroizing;

use crate::{ParameterSet, SharedSecret};

/// An object of the library, with the function that frees it.
struct Owned<T>(NonNull<T>, unsafe extern "C" fn(*mut T));

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the object is ours alone, and is not used again.
        unsafe { self.1(self.0.as_ptr()) }
    }
}

/// Nothing, if the library refuses the key or runs out of memory.
pub(crate) fn encapsulate(
    set: ParameterSet,
    ek: &[u8],
    m: &[u8; 32],
) -> Option<(Vec<u8>, SharedSecret)> {
    c::init();
    let result = try_to_encapsulate(set, ek, m);
    if result.is_none() {
        // SAFETY: it only empties this thread's queue of errors.
        unsafe { c::ERR_clear_error() };
    }
    result
}

fn try_to_encapsulate(
    set: ParameterSet,
    ek: &[u8],
    m: &[u8; 32],
) -> Option<(Vec<u8>, SharedSecret)> {
    let algorithm = match set {
        ParameterSet::MlKem512 => c::NID_MLKEM512,
        ParameterSet::MlKem768 => c::NID_MLKEM768,
        ParameterSet::MlKem1024 => c::NID_MLKEM1024,
    };
    // SAFETY: the pointer and the length are those of one slice, which the library copies.
    let key = unsafe { c::EVP_PKEY_kem_new_raw_public_key(algorithm, ek.as_ptr(), ek.len()) };
    let key = Owned(NonNull::new(key)?, c::EVP_PKEY_free);
    // SAFETY: the key is live, and the context takes its own reference to it.
    let context = unsafe { c::EVP_PKEY_CTX_new(key.0.as_ptr(), null_mut()) };
    let context = Owned(NonNull::new(context)?, c::EVP_PKEY_CTX_free);

    let (mut ciphertext, mut secret) = (vec![0; set.ciphertext_len()], Zeroizing::new([0; 32]));
    let expected = [ciphertext.len(), secret.len(), m.len()];
    let [mut ciphertext_len, mut secret_len, mut m_len] = expected;
    // SAFETY: the context is live, and each buffer comes with its length.
    let status = unsafe {
        c::EVP_PKEY_encapsulate_deterministic(
            context.0.as_ptr(),
            ciphertext.as_mut_ptr(),
            &mut ciphertext_len,
            secret.as_mut_ptr(),
            &mut secret_len,
            m.as_ptr(),
            &mut m_len,
        )
    };
    (status == 1 && [ciphertext_len, secret_len, m_len] == expected).then_some((ciphertext, secret))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The caller falls back on the specification, which would hide a library that never answers.
    #[test]
    fn the_library_itself_encapsulates_and_checks_the_key() {
        for set in ParameterSet::ALL {
            let (mut ek, _) = ml_kem_spec::key_gen(set, &[1; 32], &[2; 32]);
            let expected = ml_kem_spec::encaps(set, &ek, &[3; 32]).unwrap();
            assert_eq!(encapsulate(set, &ek, &[3; 32]), Some(expected));
            assert_eq!(encapsulate(set, &ek[1..], &[3; 32]), None);
            ek[..2].fill(0xff);
            assert_eq!(encapsulate(set, &ek, &[3; 32]), None);
        }
    }
}
