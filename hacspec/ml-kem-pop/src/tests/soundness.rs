//! The soundness error of each parameter set. Every number here is a logarithm to base 2.
//!
//! `docs/protocols/enrolment/verifiable-generation.md` has the argument, and the results.

use alloc::format;
use ml_kem_spec::parts::Q;

use crate::ParameterSet;

const PAGE: &str = include_str!("../../../../docs/protocols/enrolment/verifiable-generation.md");

fn log(number: usize) -> f64 {
    (number as f64).log2()
}

fn binomial(n: usize, k: usize) -> f64 {
    (0..k).map(|i| log(n - i) - log(i + 1)).sum()
}

fn kappa(set: ParameterSet) -> f64 {
    8.0 * set.seed_len() as f64
}

/// The chance that one h₂ hides a given party in every repetition.
pub(super) fn hiding(set: ParameterSet) -> f64 {
    -(set.repetitions() as f64) * log(set.parties())
}

/// The chance that one h₁ audits none of `large` given positions.
pub(super) fn missing(set: ParameterSet, large: usize) -> f64 {
    binomial(set.values() - large, set.audited()) - binomial(set.values(), set.audited())
}

/// The chance for each hash query that a prover passes, and knows no solution with fewer than
/// `large` values out of range. Each repetition may put those elsewhere.
fn error(set: ParameterSet, large: usize) -> f64 {
    hiding(set).max(log(set.repetitions()) + missing(set, large))
}

/// How many other solutions a uniform matrix has on average, with `large` given values left free.
fn other_solutions(set: ParameterSet, large: usize) -> f64 {
    let (small, any) = (log(2 * set.kem().eta_1() + 1), log(Q.into()));
    let (unknowns, large) = (set.kept() as f64, large as f64);
    (unknowns - large) * small + large * any - unknowns / 2.0 * any
}

fn least(is_enough: impl Fn(usize) -> bool) -> usize {
    (0..).find(|large| is_enough(*large)).unwrap()
}

/// γ: with fewer free values, at given positions, there is no other solution.
fn gamma(set: ParameterSet) -> usize {
    least(|large| other_solutions(set, large) > -kappa(set))
}

/// γ′: the same, at any positions.
fn gamma_anywhere(set: ParameterSet) -> usize {
    least(|large| binomial(set.kept(), large) + other_solutions(set, large) > -kappa(set))
}

#[test]
fn each_set_has_the_fewest_repetitions_and_values_that_reach_its_level() {
    for set in ParameterSet::ALL {
        assert!(hiding(set) <= -kappa(set), "{set}");
        assert!(hiding(set) + log(set.parties()) > -kappa(set), "{set}");
        let (large, fewer) = (gamma(set), set.values() - 1);
        assert!(missing(set, large) <= -kappa(set), "{set}");
        let with_fewer = binomial(fewer - large, set.kept() - large) - binomial(fewer, set.kept());
        assert!(with_fewer > -kappa(set), "{set}");
    }
}

fn assert_documented(row: &str) {
    assert!(PAGE.lines().any(|line| line == row), "no such row:\n{row}");
}

#[test]
fn the_page_gives_each_sets_errors() {
    // Rounded towards the larger error.
    let bits = |log: f64| format!("{:.1}", (-10.0 * log + 1e-9).floor() / 10.0);
    for set in ParameterSet::ALL {
        let (given, anywhere) = (gamma(set), gamma_anywhere(set));
        let full = least(|large| error(set, large) <= -kappa(set));
        assert_documented(&format!(
            "| `{set}` | {} | {given} | **{}** | {full} | {anywhere} | {} |",
            bits(hiding(set)),
            bits(error(set, given)),
            bits(error(set, anywhere)),
        ));
    }
}

#[test]
fn the_page_gives_each_sets_parameters() {
    for set in ParameterSet::ALL {
        assert_documented(&format!(
            "| `{set}` | {} | {} | {} | {} | {} | {} | {} | {} |",
            set.id(),
            kappa(set),
            set.kem().eta_1(),
            set.kept(),
            set.values(),
            set.parties(),
            set.repetitions(),
            set.proof_len(),
        ));
    }
}
