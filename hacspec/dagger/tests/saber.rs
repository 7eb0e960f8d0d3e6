//! The encryption at Saber's parameters, against Saber's round-3 known answers.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use aes::Aes256;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use dagger_spec::{Parameters, pke};
use sha3::{Digest, Sha3_256, Sha3_512};

const DATA: &str = "../shared/data/saber/PQCkemKAT_2304.rsp";

/// The generator of NIST's known answers: CTR_DRBG of SP 800-90A, on AES-256.
#[derive(Default)]
struct Drbg {
    key: [u8; 32],
    counter: u128,
}

impl Drbg {
    fn stream(&mut self, blocks: usize) -> Vec<u8> {
        let cipher = Aes256::new(&self.key.into());
        let block = |_| {
            self.counter = self.counter.wrapping_add(1);
            let mut block = self.counter.to_be_bytes().into();
            cipher.encrypt_block(&mut block);
            block
        };
        (0..blocks).flat_map(block).collect()
    }

    fn update(&mut self, input: &[u8]) {
        let state: Vec<u8> = self
            .stream(3)
            .iter()
            .zip(input)
            .map(|(a, b)| a ^ b)
            .collect();
        self.key = state[..32].try_into().unwrap();
        self.counter = u128::from_be_bytes(state[32..].try_into().unwrap());
    }

    fn draw(&mut self) -> [u8; 32] {
        let bytes = self.stream(2);
        self.update(&[0; 48]);
        bytes.try_into().unwrap()
    }
}

fn h(bytes: &[u8]) -> [u8; 32] {
    Sha3_256::digest(bytes).into()
}

/// The answers are those of Saber's KEM, so this puts its transform around the encryption.
fn check(case: &HashMap<&str, &str>) {
    let field = |name| hex::decode(case[name]).unwrap();
    let count = case["count"];
    let mut random = Drbg::default();
    random.update(&field("seed"));

    let (pk, sk) = pke::key_gen(Parameters::SABER, &random.draw(), &random.draw());
    assert!(pk == field("pk"), "the public key of case {count}");
    let whole_sk = [&sk[..], &pk, &h(&pk), &random.draw()].concat();
    assert!(whole_sk == field("sk"), "the secret key of case {count}");

    let message = h(&random.draw());
    let digest = Sha3_512::digest([message, h(&pk)].concat());
    let (k, coins) = digest.split_at(32);
    let ct = pke::encrypt(Parameters::SABER, &pk, &message, coins.try_into().unwrap()).unwrap();
    assert!(ct == field("ct"), "the ciphertext of case {count}");
    assert_eq!(h(&[k, &h(&ct)].concat())[..], field("ss"), "case {count}");
    assert_eq!(
        *pke::decrypt(Parameters::SABER, &sk, &ct).unwrap(),
        message,
        "case {count}"
    );
}

#[test]
fn all_known_answers_of_saber_come_out() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(DATA);
    if !path.exists() {
        // Written past the test harness, which would hide it.
        writeln!(
            std::io::stderr(),
            "SKIPPED: Saber's known answers: {DATA} is absent"
        )
        .unwrap();
        return;
    }
    let text = std::fs::read_to_string(path).unwrap().replace('\r', "");
    let cases: Vec<HashMap<_, _>> = text
        .split("\n\n")
        .filter(|block| block.contains("count = "))
        .map(|block| {
            block
                .lines()
                .filter_map(|line| line.split_once(" = "))
                .collect()
        })
        .collect();
    assert_eq!(cases.len(), 100);
    cases.iter().for_each(check);
}
