use std::convert::Infallible;
use std::sync::LazyLock;

use aes::Aes256;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use rand_core::{Rng, TryCryptoRng, TryRng, utils};
use sha2::{Digest, Sha256};

use super::*;

/// SHA-256 of the first record of the known answers, as PQClean lists it in its `META.yml`.
const FIRST_RECORD: &str = "03124a66e44aea18a3c1fcd63be22f2217ec5514b7d84166b1da71094c251769";

/// The generator of NIST's known-answer tests: AES-256 in counter mode, rekeyed after each draw.
struct Drbg {
    key: [u8; 32],
    counter: u128,
}

impl Drbg {
    fn new(seed: [u8; 48]) -> Self {
        let (key, counter) = ([0; 32], 0);
        let mut drbg = Self { key, counter };
        drbg.rekey(seed);
        drbg
    }

    fn add_stream(&mut self, bytes: &mut [u8]) {
        let cipher = Aes256::new(&self.key.into());
        for chunk in bytes.chunks_mut(16) {
            self.counter = self.counter.wrapping_add(1);
            let mut block = self.counter.to_be_bytes().into();
            cipher.encrypt_block(&mut block);
            chunk.iter_mut().zip(block).for_each(|(a, b)| *a ^= b);
        }
    }

    fn rekey(&mut self, mut material: [u8; 48]) {
        self.add_stream(&mut material);
        self.key = material[..32].try_into().unwrap();
        self.counter = u128::from_be_bytes(material[32..].try_into().unwrap());
    }

    fn draw<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.fill_bytes(&mut bytes);
        bytes
    }
}

impl TryRng for Drbg {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(0);
        self.add_stream(bytes);
        self.rekey([0; 48]);
        Ok(())
    }
}

impl TryCryptoRng for Drbg {}

static PAIR: LazyLock<(PublicKey, SecretKey)> = LazyLock::new(|| key_gen(&[1; 32]));

#[test]
fn gives_the_first_known_answer() {
    let seed = Drbg::new(std::array::from_fn(|index| index as u8)).draw();
    let mut drbg = Drbg::new(seed);
    let (public, secret) = key_gen(&drbg.draw());
    let (ciphertext, shared) = public.encapsulate_from(drbg);

    let mut record = "count = 0\n".to_owned();
    for (name, bytes) in [
        ("seed", seed.as_slice()),
        ("pk", public.as_ref()),
        ("sk", secret.0.key().value()),
        ("ct", &ciphertext),
        ("ss", shared.as_slice()),
    ] {
        record += &format!("{name} = {}\n", hex::encode_upper(bytes));
    }
    assert_eq!(hex::encode(Sha256::digest(record)), FIRST_RECORD);
    assert_eq!(secret.decapsulate(&ciphertext).as_ref(), Some(&shared));
    assert_eq!(secret.decapsulate_portably(&ciphertext), Some(shared));
}

#[test]
fn each_bit_of_the_coins_counts_and_nothing_else_does() {
    let (public, _) = &*PAIR;
    let first = public.encapsulate(&[0; 32]);
    assert_eq!(public.encapsulate(&[0; 32]), first);
    assert_eq!(first.0.len(), CIPHERTEXT_LEN);
    for bit in 0..256 {
        let mut coins = [0; 32];
        coins[bit / 8] = 1 << (bit % 8);
        let other = public.encapsulate(&coins);
        assert!(other.0 != first.0 && other.1 != first.1, "bit {bit}");
    }
}

/// The expected bytes are from Python's `hashlib.shake_256`.
#[test]
fn the_expander_is_one_stream_of_shake256() {
    let mut expander = expander::Expander::new(&[7; 32]);
    let mut draw = [0; 384];
    for expected in [
        "4d94375f8bc17d8c585684ed1474f2c3",
        "150829a3c34816c2da018eff342b5467",
    ] {
        expander.fill_bytes(&mut draw);
        assert_eq!(hex::encode(&draw[..16]), expected);
    }
}

#[test]
fn both_paths_agree_on_good_and_bad_ciphertexts() {
    if !uses_avx2() {
        println!("the AVX2 path is not checked here: this build or processor has none");
    }
    let (public, secret) = &*PAIR;
    let mut drbg = Drbg::new([2; 48]);
    for round in 0..32 {
        let (good, shared) = public.encapsulate(&drbg.draw());
        let mut flipped = good.clone();
        flipped[round * 5] ^= 1 << (round % 8);
        let noise = drbg.draw::<CIPHERTEXT_LEN>().to_vec();
        let constant = vec![(round * 255 / 31) as u8; CIPHERTEXT_LEN];
        for ciphertext in [&good, &flipped, &noise, &constant] {
            let found = secret.decapsulate(ciphertext).unwrap();
            assert_eq!(found == shared, *ciphertext == good);
            assert_eq!(secret.decapsulate_portably(ciphertext), Some(found));
        }
    }
}

#[test]
fn wrong_lengths_are_refused() {
    let (public, secret) = &*PAIR;
    for length in [0, CIPHERTEXT_LEN - 1, CIPHERTEXT_LEN + 1, 188] {
        assert_eq!(secret.decapsulate(&vec![0; length]), None);
        assert_eq!(secret.decapsulate_portably(&vec![0; length]), None);
    }
    assert_eq!(public.as_ref().len(), PUBLIC_KEY_LEN);
    assert!(PublicKey::from_bytes(public.as_ref()).is_some());
    assert!(PublicKey::from_bytes(&public.as_ref()[1..]).is_none());
}

#[test]
fn the_kept_seed_gives_the_same_keys() {
    let (public, secret) = &*PAIR;
    let again = key_gen(&secret.seed());
    assert!(again.0.as_ref() == public.as_ref());
    assert_eq!(again.1.seed(), secret.seed());
}

/// So the KEM is not MAL-BIND-K,CT-PK. A ciphertext differs only if its error hits the flipped column.
#[test]
fn a_key_with_one_bit_flipped_mostly_passes_for_the_key() {
    let (public, secret) = &*PAIR;
    let mut bytes = public.as_ref().to_vec();
    bytes[1000] ^= 1;
    let flipped = PublicKey::from_bytes(&bytes).unwrap();
    let mut drbg = Drbg::new([3; 48]);
    let alike = (0..100).filter(|_| {
        let (ciphertext, shared) = flipped.encapsulate(&drbg.draw());
        secret.decapsulate(&ciphertext) == Some(shared)
    });
    assert!(alike.count() >= 90);
}
