//! Runs our own KEM code, and the prover of possession, with their secrets hidden from Valgrind.
//! `make constant-time` starts it.

mod memcheck;

use std::borrow::Borrow;
use std::error::Error;
use std::hint::black_box;
use std::process::ExitCode;

use kemproof_kems::{Kem, Visitor};
use memcheck::{hide, is_hidden, publish};
use ml_kem_pop_spec::ParameterSet;
use ml_kem_pop_spec::parts::{Coins, Parties, Plain, Repetition, prove};

type Outcome = Result<(), Box<dyn Error>>;

fn secret<const N: usize>(byte: u8) -> [u8; N] {
    let mut bytes = [byte; N];
    hide(&mut bytes);
    bytes
}

/// If a result is not hidden, Valgrind lost track of the secret, and its silence means nothing.
fn followed(result: &[u8]) -> Outcome {
    match is_hidden(result) {
        true => Ok(()),
        false => Err("Valgrind did not follow the secret to a result".into()),
    }
}

/// One exchange, in which `damage` is added to the ciphertext.
fn exchange<K: Kem>(kem: K, damage: u8) -> Outcome {
    let (public, key) = kem.generate(&secret(1));
    let public: &K::PublicKey = public.borrow();
    followed(public.as_ref())?;
    publish(public.as_ref());
    publish(K::public_part(&key));
    let (mut ciphertext, sent) = kem.encapsulate(public, &secret(3))?;
    followed(&ciphertext)?;
    followed(&*sent)?;
    publish(&ciphertext);
    ciphertext[0] ^= damage;
    followed(&*K::decapsulate(key, &ciphertext)?)
}

/// One key with its proof of possession.
fn possession(parties: impl Parties, set: ParameterSet) -> Outcome {
    let attributes = b"example.org";
    let coins = Coins::new(set, &secret(1), attributes);
    let made = prove(parties, set, coins, attributes);
    followed(&made.decapsulation_key[..32])?;
    followed(&made.proof)?;
    publish(&made.encapsulation_key);
    publish(&made.proof);
    Ok(kemtls_pop::verify(
        set,
        &made.encapsulation_key,
        attributes,
        &made.proof,
    )?)
}

/// If Valgrind lost the secret where a share is sampled, it would miss all leaks after that.
fn shares(parties: impl Parties, set: ParameterSet) -> Outcome {
    let (salt, number) = (&[0; 64][..set.digest_len()], 0);
    let at = Repetition { set, salt, number };
    let seeds = secret::<32>(1)[..set.seed_len()].repeat(set.parties());
    let sum = parties.sum(at, &parties.shares(at, &seeds, None));
    sum.iter()
        .try_for_each(|element| followed(&element.to_le_bytes()))
}

/// Whether all has gone well so far.
struct Good(bool);

impl Visitor for Good {
    fn visit<K: Kem>(&mut self, code: &'static str, kem: Option<K>) {
        let Some(kem) = kem else {
            return not_checked(code);
        };
        let both = || exchange(kem, 0).and_then(|()| exchange(kem, 1));
        self.0 &= check(&format!("{}, {code}", kem.name()), false, both);
    }
}

impl Good {
    fn prover(&mut self, code: &str, parties: Option<impl Parties>) {
        let Some(parties) = parties else {
            return not_checked(code);
        };
        // The small sets run the same code on more parties, which would take minutes here.
        for set in ParameterSet::ALL
            .into_iter()
            .filter(|set| *set == ParameterSet::fast(set.kem()))
        {
            let both = || shares(parties, set).and_then(|()| possession(parties, set));
            self.0 &= check(&format!("the prover of {set}, {code}"), false, both);
        }
    }
}

fn not_checked(code: &str) {
    println!("not checked here: {code} code, which this processor cannot run");
}

fn leaky_branch() -> Outcome {
    for _ in 0..secret::<1>(1)[0] {
        black_box(());
    }
    Ok(())
}

fn leaky_address() -> Outcome {
    black_box(black_box([0u8; 256])[usize::from(secret::<1>(1)[0])]);
    Ok(())
}

/// Whether Valgrind reports something exactly if it should.
fn check(name: &str, leaks: bool, work: impl FnOnce() -> Outcome) -> bool {
    let before = memcheck::reports();
    let outcome = work();
    let reports = memcheck::reports() - before;
    let good = outcome.is_ok() && (reports > 0) == leaks;
    let found = outcome.map_or_else(|error| error.to_string(), |()| format!("{reports} reports"));
    println!("{:6} {name}: {found}", if good { "ok" } else { "FAILED" });
    good
}

fn main() -> ExitCode {
    if !memcheck::is_watching() {
        eprintln!("This checks nothing but under Valgrind on x86-64. Run `make constant-time`.");
        return ExitCode::from(2);
    }
    let mut good = Good(check(
        "a control that branches on a secret",
        true,
        leaky_branch,
    ));
    good.0 &= check("a control that indexes by a secret", true, leaky_address);
    kemproof_kems::ours(&mut good);
    good.prover("specification", Some(Plain));
    good.prover("AVX2", kemtls_pop::avx2());
    ExitCode::from(u8::from(!good.0))
}
