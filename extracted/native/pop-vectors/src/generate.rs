//! Records the vectors. The reason for each rejection is written down here, and not recorded.

use kemproof_vector_files::{Error, Hex, compare};
use kemtls_kem::Backend;
use kemtls_pop::{ParameterSet, SEED_LEN};
use ml_kem_pop_spec::parts::{Coins, Plain, prove};

use crate::format::{Change, Damage, File, Inputs, Proof, Refusal, Rejection, VERSION};
use crate::run::{Layout, Run, checksum};

/// The set whose proofs are the smallest. The file has them whole.
const WHOLE: ParameterSet = ParameterSet::ML_KEM_512_SMALL;

/// A set that has padding in its openings.
const PADDED: ParameterSet = ParameterSet::ML_KEM_512_FAST;

fn seed(set: ParameterSet) -> [u8; SEED_LEN] {
    std::array::from_fn(|i| 4 * set.id() + i as u8)
}

/// The attributes are empty, short, and longer than a block of the hash.
fn inputs(set: ParameterSet) -> Inputs {
    let times = [20, 0, 1][usize::from(set.id()) % 3];
    Inputs {
        parameter_set: set.name().to_owned(),
        seed: Hex(seed(set).to_vec()),
        attributes: Hex(b"example.org".repeat(times)),
        whole_proof: set == WHOLE,
    }
}

/// The text of the file.
pub fn generate() -> Result<String, Error> {
    let (mut proofs, mut rejections) = (Vec::new(), Vec::new());
    for set in ParameterSet::ALL {
        let (name, inputs) = (set.name(), inputs(set));
        let failed = |cause| Error::failed(name, "inputs", cause);
        let run = Run::new(Backend::Spec, &inputs).map_err(failed)?;
        let cases = match set {
            WHOLE => damaged(&run, &inputs),
            PADDED => vec![padded(&run).map_err(failed)?],
            _ => Vec::new(),
        };
        for case in cases {
            rejections.push(rejection(&run, case)?);
        }
        proofs.push(Proof {
            name: name.to_owned(),
            inputs_sha3_256: Some(checksum(&inputs)),
            expected: run.outcome().map_err(failed)?,
            inputs,
        });
    }
    let file = File {
        version: VERSION,
        proofs,
        rejections,
    };
    let json = serde_json::to_string_pretty(&file);
    Ok(json.map_err(|cause| Error::failed("all", "the file", cause))? + "\n")
}

/// A name, a description, the changes, and the reason.
type Case = (&'static str, &'static str, Vec<Change>, &'static str);

fn rejection(run: &Run, (name, description, changes, reason): Case) -> Result<Rejection, Error> {
    let expected = Refusal {
        reason: reason.to_owned(),
    };
    let refusal = (run.refusal(&changes)).map_err(|cause| Error::failed(name, "inputs", cause))?;
    compare(name, "expected", &expected, &refusal)?;
    let inputs = Damage {
        base: run.set.name().to_owned(),
        changes,
    };
    Ok(Rejection {
        name: name.to_owned(),
        description: description.to_owned(),
        inputs_sha3_256: Some(checksum(&inputs)),
        inputs,
        expected,
    })
}

#[rustfmt::skip]
fn damaged(run: &Run, inputs: &Inputs) -> Vec<Case> {
    let (at, proof) = (Layout::of(run.set), &run.made.proof);
    let byte = |at, xor| vec![Change::ProofByte { at, xor }];
    // The lowest bit that is set, so that no number grows past its range.
    let lower = |from: usize| {
        let at = (from..).find(|at| proof[*at] != 0).unwrap_or(from);
        byte(at, 1 << proof[at].trailing_zeros())
    };
    let above_q = |at: usize| [byte(at, !proof[at]), byte(at + 1, !proof[at + 1] & 15)].concat();
    let end = |remove, append: &[u8]| vec![Change::ProofEnd { remove, append: append.into() }];
    let key = |at: usize, bytes: &[u8]| {
        let mut ek = run.made.encapsulation_key.clone();
        ek[at..][..bytes.len()].copy_from_slice(bytes);
        vec![Change::EncapsulationKey(Hex(ek))]
    };
    let rho = run.made.encapsulation_key.len() - 32;
    let attributes = vec![Change::Attributes(b"example.com"[..].into())];

    let mut coins = Coins::new(run.set, &seed(run.set), &inputs.attributes.0);
    coins.values[..100].fill(4);
    let cheat = prove(Plain, run.set, coins, &inputs.attributes.0);
    let cheat = vec![Change::EncapsulationKey(Hex(cheat.encapsulation_key)), Change::Proof(Hex(cheat.proof))];

    vec![
        ("out-of-range", "The first 100 values are 4, and all else is right. Only the range check refuses it.", cheat, "range"),
        ("other-attributes", "The proof is shown with other attributes.", attributes, "h1"),
        ("other-t", "The key's first two coefficients are zero.", key(0, &[0; 3]), "h2"),
        ("other-rho", "The key's matrix seed is zero.", key(rho, &[0; 32]), "h1"),
        ("key-modulus", "The key has coefficients of 4095.", key(0, &[255; 3]), "key"),
        ("version", "The version is 2.", byte(0, 3), "version"),
        ("other-set", "The proof names ml-kem-512-fast.", byte(1, 3), "parameter set"),
        ("short", "The last byte is missing.", end(1, &[]), "length"),
        ("long", "A zero follows the proof.", end(0, &[0]), "length"),
        ("salt", "A bit of the salt is changed.", byte(at.salt, 1), "h1"),
        ("h1", "A bit of h1 is changed.", byte(at.h1, 1), "h1"),
        ("h2", "A bit of h2 is changed, so other parties are hidden.", byte(at.h2, 1), "h1"),
        ("audited-value", "An audited value is another in range.", lower(at.audited), "h2"),
        ("offset", "An element of the first offset is another below q.", lower(at.offset), "h1"),
        ("offset-modulus", "An element of the first offset is 4095.", above_q(at.offset), "encoding"),
        ("commitment", "A bit of the first commitment is changed.", byte(at.commitment, 1), "h1"),
        ("opening", "A bit of the first opening is changed.", byte(at.opening, 1), "h1"),
    ]
}

fn padded(run: &Run) -> Result<Case, String> {
    let (set, proof) = (run.set, &run.made.proof);
    let first = Layout::of(set).offset;
    let each = (proof.len() - first) / set.repetitions();
    let end = (first + each..=proof.len())
        .step_by(each)
        .find(|end| {
            proof[end - set.seed_len()..*end]
                .iter()
                .all(|byte| *byte == 0)
        })
        .ok_or("party 0 is never hidden: choose another seed")?;
    let description = "The padding of a short opening is not zero. No hash covers it.";
    let changes = vec![Change::ProofByte {
        at: end - 1,
        xor: 1,
    }];
    Ok(("opening-padding", description, changes, "encoding"))
}
