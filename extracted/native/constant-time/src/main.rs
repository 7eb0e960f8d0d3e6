//! Runs our own KEM code with its secrets hidden from Valgrind. `make constant-time` starts it.

mod memcheck;

use std::borrow::Borrow;
use std::error::Error;
use std::hint::black_box;
use std::process::ExitCode;

use kemproof_kems::{Kem, Visitor};
use memcheck::{hide, is_hidden, publish};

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

/// Whether all has gone well so far.
struct Good(bool);

impl Visitor for Good {
    fn visit<K: Kem>(&mut self, code: &'static str, kem: Option<K>) {
        let Some(kem) = kem else {
            return println!("not checked here: {code} code, which this processor cannot run");
        };
        let both = || exchange(kem, 0).and_then(|()| exchange(kem, 1));
        self.0 &= check(&format!("{}, {code}", kem.name()), false, both);
    }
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
    ExitCode::from(u8::from(!good.0))
}
