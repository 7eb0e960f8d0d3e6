//! Each KEM as a handshake uses it: keys and ciphertexts pass as bytes, and a public key is checked.
//! The owner keeps its secret key in the form that its library is fastest with.

use anyhow::{Result, ensure};
use kemtls_kem::{Backend, DecapsulationKey, ParameterSet};

use crate::sampling::{Case, Meter, Stopwatch, fresh};

type Secret = [u8; 32];

/// Times key generation, encapsulation and decapsulation.
fn case<'a, Key>(
    table: &str,
    row: &str,
    generate: impl Fn([u8; 64]) -> Result<(Vec<u8>, Key)> + 'a,
    encapsulate: impl Fn(&[u8], [u8; 32]) -> Result<(Vec<u8>, Secret)> + 'a,
    decapsulate: impl Fn(Key, &[u8]) -> Result<Secret> + 'a,
) -> Case<'a> {
    Case::new(table, row, move || {
        let (seed, coins) = (fresh(), fresh());
        let [mut first, mut second, mut third] = <[Stopwatch; 3]>::default();
        let (public, key) = first.charge(|| generate(seed))?;
        let (ciphertext, sent) = second.charge(|| encapsulate(&public, coins))?;
        let received = third.charge(|| decapsulate(key, &ciphertext))?;
        ensure!(sent == received, "the secrets differ");
        Ok(vec![first.0, second.0, third.0])
    })
}

fn ours<'a>(table: &str, row: &str, backend: Backend, set: ParameterSet) -> Case<'a> {
    case(
        table,
        row,
        move |seed| {
            let key = DecapsulationKey::generate(backend, set, &seed);
            Ok((key.encapsulation_key().to_vec(), key))
        },
        move |public, coins| {
            let (ciphertext, secret) = kemtls_kem::encapsulate(backend, set, public, &coins)?;
            Ok((ciphertext, *secret))
        },
        |key, ciphertext| Ok(*key.decapsulate(ciphertext)?),
    )
}

/// It takes no seed or coins, so its times include its own generator.
fn aws_lc<'a>(table: &str, algorithm: &'static aws_lc_rs::kem::Algorithm) -> Case<'a> {
    use aws_lc_rs::kem::{DecapsulationKey, EncapsulationKey};
    case(
        table,
        "aws-lc-rs",
        |_| {
            let key = DecapsulationKey::generate(algorithm)?;
            let public = key.encapsulation_key()?.key_bytes()?;
            Ok((public.as_ref().to_vec(), key))
        },
        |public, _| {
            let (ciphertext, secret) = EncapsulationKey::new(algorithm, public)?.encapsulate()?;
            Ok((ciphertext.as_ref().to_vec(), secret.as_ref().try_into()?))
        },
        |key, ciphertext| Ok(key.decapsulate(ciphertext.into())?.as_ref().try_into()?),
    )
}

macro_rules! libcrux {
    ($table:expr, $row:expr, $size:ident, $code:ident) => {{
        use libcrux_ml_kem::$size::$code::{encapsulate, unpacked, validate_public_key};
        case(
            $table,
            $row,
            |seed| {
                let key = unpacked::generate_key_pair(seed);
                let public = unpacked::key_pair_serialized_public_key(&key);
                Ok((public.as_slice().to_vec(), key))
            },
            |public, coins| {
                let public = public.try_into()?;
                ensure!(validate_public_key(&public));
                let (ciphertext, secret) = encapsulate(&public, coins);
                Ok((ciphertext.as_slice().to_vec(), secret))
            },
            |key, ciphertext| Ok(unpacked::decapsulate(&key, &ciphertext.try_into()?)),
        )
    }};
}

macro_rules! rust_crypto {
    ($table:expr, $parameters:ident) => {{
        use ml_kem::{Decapsulate, DecapsulationKey, EncapsulationKey, KeyExport, $parameters};
        case(
            $table,
            "ml-kem",
            |seed| {
                let key = DecapsulationKey::<$parameters>::from_seed(seed.into());
                Ok((key.encapsulation_key().to_bytes().to_vec(), key))
            },
            |public, coins| {
                let key = EncapsulationKey::<$parameters>::new(public.try_into()?)?;
                let (ciphertext, secret) = key.encapsulate_deterministic(&coins.into());
                Ok((ciphertext.to_vec(), secret.0))
            },
            |key, ciphertext| Ok(key.decapsulate(ciphertext.try_into()?).0),
        )
    }};
}

macro_rules! ml_kem {
    ($cases:expr, $table:expr, $set:ident, $aws:ident, $libcrux:ident) => {
        let set = ParameterSet::$set;
        $cases.push(ours($table, "ours, fast", Backend::Fast, set));
        $cases.push(ours($table, "ours, specification", Backend::Spec, set));
        $cases.push(aws_lc($table, &aws_lc_rs::kem::$aws));
        $cases.push(rust_crypto!($table, $set));
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            $cases.push(libcrux!($table, "libcrux, AVX2", $libcrux, avx2));
        }
        $cases.push(libcrux!($table, "libcrux, portable", $libcrux, portable));
    };
}

fn dagger<'a>(row: &str, backend: pqwg_dagger::Backend) -> Case<'a> {
    case(
        "dagger",
        row,
        move |seed| {
            let (halves, _) = seed.as_chunks();
            Ok(backend.key_gen(&halves[0], &halves[1]))
        },
        move |public, coins| {
            let (ciphertext, secret) = backend.encaps(public, &coins)?;
            Ok((ciphertext, *secret))
        },
        |key, ciphertext| Ok(*key.decaps(ciphertext)?),
    )
}

/// Key generation takes milliseconds, and leaves the caches cold. So each key is used many times.
fn mceliece<'a>() -> Case<'a> {
    const USES: usize = 32;
    Case::new("mceliece", "ours", || {
        let [mut first, mut second, mut third] = <[Stopwatch; 3]>::default();
        let seed = fresh();
        let (public, key) = first.charge(|| pqwg::mceliece::key_gen(&seed));
        for _ in 0..USES {
            let coins = fresh();
            let (ciphertext, sent) = second.charge(|| public.encapsulate(&coins));
            let received = third.charge(|| key.decapsulate(&ciphertext));
            ensure!(Some(sent) == received, "the secrets differ");
        }
        let uses = USES as f64;
        Ok(vec![first.0 / 1000.0, second.0 / uses, third.0 / uses])
    })
}

pub fn cases<'a>() -> Vec<Case<'a>> {
    let mut cases = Vec::new();
    ml_kem!(cases, "ml-kem-512", MlKem512, ML_KEM_512, mlkem512);
    ml_kem!(cases, "ml-kem-768", MlKem768, ML_KEM_768, mlkem768);
    ml_kem!(cases, "ml-kem-1024", MlKem1024, ML_KEM_1024, mlkem1024);
    cases.extend(pqwg_dagger::Backend::avx2().map(|avx2| dagger("ours, AVX2", avx2)));
    cases.push(dagger("ours, portable", pqwg_dagger::Backend::SPEC));
    cases.push(mceliece());
    cases
}
