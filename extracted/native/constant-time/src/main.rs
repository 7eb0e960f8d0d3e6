//! Runs our own KEM code with its secrets hidden from Valgrind. `make constant-time` starts it.

mod memcheck;

use std::error::Error;
use std::hint::black_box;
use std::process::ExitCode;

use memcheck::{hide, is_hidden, publish};
use ml_kem_spec::ParameterSet;
use pqwg_dagger::Backend;

type Outcome = Result<(), Box<dyn Error>>;

fn secret(byte: u8) -> [u8; 32] {
    let mut bytes = [byte; 32];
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

fn ml_kem(set: ParameterSet) -> Outcome {
    let (mut ek, mut dk) = ml_kem_spec::key_gen(set, &secret(1), &secret(2));
    // The decapsulation key ends in the encapsulation key, its hash, and the secret z.
    let z = dk.len() - 32;
    publish(&mut dk[z - 32 - ek.len()..z]);
    publish(&mut ek);
    let (mut c, sent) = ml_kem_spec::encaps(set, &ek, &secret(3))?;
    publish(&mut c);
    followed(&*sent)?;
    followed(&*ml_kem_spec::decaps(set, &dk, &c)?)?;
    c[0] ^= 1;
    followed(&*ml_kem_spec::decaps(set, &dk, &c)?)
}

fn dagger(backend: Backend) -> Outcome {
    let (mut pk, sk) = backend.key_gen(&secret(1), &secret(2));
    followed(&pk)?;
    publish(&mut pk);
    let (mut ct, _) = backend.encaps(&pk, &secret(3))?;
    followed(&ct)?;
    publish(&mut ct);
    followed(&*sk.decaps(&ct)?)
}

fn leaky_branch() -> Outcome {
    for _ in 0..secret(1)[0] {
        black_box(());
    }
    Ok(())
}

fn leaky_address() -> Outcome {
    black_box(black_box([0u8; 256])[usize::from(secret(1)[0])]);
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
    let mut good = check("a control that branches on a secret", true, leaky_branch);
    good &= check("a control that indexes by a secret", true, leaky_address);
    for set in ParameterSet::ALL {
        let name = format!("{set:?}, the specification");
        good &= check(&name, false, || ml_kem(set));
    }
    good &= check("Dagger, the specification", false, || dagger(Backend::SPEC));
    match Backend::avx2() {
        Some(avx2) => good &= check("Dagger, AVX2", false, || dagger(avx2)),
        None => println!("not checked here: Dagger's AVX2 code, as there is no AVX2"),
    }
    ExitCode::from(u8::from(!good))
}
