//! Requests to Valgrind's Memcheck. To it a secret is an undefined value, so it reports each branch
//! and each address that depends on one.

const RUNNING_ON_VALGRIND: usize = 0x1001;
const COUNT_ERRORS: usize = 0x1201;
const MEMCHECK: usize = u32::from_be_bytes(*b"MC\0\0") as usize;
const MAKE_UNDEFINED: usize = MEMCHECK + 1;
const MAKE_DEFINED: usize = MEMCHECK + 2;
const GET_VALIDITY: usize = MEMCHECK + 8;

/// Zero if there is no Valgrind.
#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "a request is a sequence of instructions")]
fn request(words: [usize; 4]) -> usize {
    let words = [words[0], words[1], words[2], words[3], 0, 0];
    let mut answer = 0;
    // SAFETY: the rotations add up to two whole turns, so a real processor changes only its flags.
    // Valgrind reads `words`, and writes only to a buffer that they name.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") words.as_ptr(),
            inout("rdx") answer,
        );
    }
    answer
}

#[cfg(not(target_arch = "x86_64"))]
fn request(_: [usize; 4]) -> usize {
    0
}

pub fn is_watching() -> bool {
    request([RUNNING_ON_VALGRIND, 0, 0, 0]) > 0
}

/// How many reports it has made so far.
pub fn reports() -> usize {
    request([COUNT_ERRORS, 0, 0, 0])
}

pub fn hide(bytes: &mut [u8]) {
    request([MAKE_UNDEFINED, bytes.as_mut_ptr() as usize, bytes.len(), 0]);
}

pub fn publish(bytes: &[u8]) {
    request([MAKE_DEFINED, bytes.as_ptr() as usize, bytes.len(), 0]);
}

/// Whether some bit of these bytes depends on a secret.
pub fn is_hidden(bytes: &[u8]) -> bool {
    let mut hidden = vec![0u8; bytes.len()];
    let (from, to) = (bytes.as_ptr() as usize, hidden.as_mut_ptr() as usize);
    request([GET_VALIDITY, from, to, bytes.len()]);
    hidden.iter().any(|&bits| bits != 0)
}
