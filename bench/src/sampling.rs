//! Takes samples in rounds, so that a slow spell of the machine hits all that is compared.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::time::{ClockId, clock_gettime};
use serde_json::{Value, json};

/// Which table and row some numbers belong to. `bench/kembench/tables.py` names the columns.
pub struct Case<'a> {
    table: String,
    row: String,
    once: Box<dyn FnMut() -> Result<Vec<f64>> + 'a>,
}

impl<'a> Case<'a> {
    /// `once` does the work one time, checks its result, and gives a number for each column.
    pub fn new(table: &str, row: &str, once: impl FnMut() -> Result<Vec<f64>> + 'a) -> Self {
        Self {
            table: table.to_owned(),
            row: row.to_owned(),
            once: Box::new(once),
        }
    }

    pub fn name(&self) -> String {
        format!("{}/{}", self.table, self.row)
    }

    /// The mean of each column, over as many tries as fit the slice, and at least one. A median
    /// would hide the cost of an algorithm that tries again until it succeeds, as ML-DSA does.
    fn sample(&mut self, slice: Duration) -> Result<Vec<f64>> {
        let started = Instant::now();
        let mut tries = vec![(self.once)()?];
        while started.elapsed() < slice {
            tries.push((self.once)()?);
        }
        ensure!(tries.iter().all(|one| one.len() == tries[0].len()));
        let column = |at: usize| tries.iter().map(|one| one[at]).sum::<f64>() / tries.len() as f64;
        Ok((0..tries[0].len()).map(column).collect())
    }
}

/// Each round samples every case once, in a new order. Prints a line of JSON for each case.
pub fn interleave(mut cases: Vec<Case>, rounds: usize, slice: Duration) -> Result<()> {
    let mut samples = vec![Vec::new(); cases.len()];
    let mut order: Vec<usize> = (0..cases.len()).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..rounds {
        random.shuffle(&mut order);
        for &at in &order {
            let case = &mut cases[at];
            let sample = case.sample(slice);
            samples[at].push(sample.with_context(|| case.name())?);
        }
    }
    for (case, rounds) in cases.iter().zip(samples) {
        let line: Value = json!({"table": case.table, "row": case.row, "rounds": rounds});
        println!("{line}");
    }
    Ok(())
}

/// Something that work can be charged to.
pub trait Meter: Default {
    fn charge<T>(&mut self, work: impl FnOnce() -> T) -> T;
}

/// Microseconds. The work never blocks, so but for interruptions they are CPU time.
#[derive(Default)]
pub struct Stopwatch(pub f64);

impl Meter for Stopwatch {
    fn charge<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = black_box(work());
        self.0 += started.elapsed().as_secs_f64() * 1e6;
        result
    }
}

/// Milliseconds of this thread's CPU time, for work that is too long to escape interruptions.
#[derive(Default)]
pub struct CpuClock(pub f64);

impl Meter for CpuClock {
    fn charge<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let started = clock_gettime(ClockId::ThreadCPUTime);
        let result = black_box(work());
        let taken = clock_gettime(ClockId::ThreadCPUTime) - started;
        self.0 += taken.tv_sec as f64 * 1e3 + taken.tv_nsec as f64 / 1e6;
        result
    }
}

/// Bytes that differ from call to call, so that no branch predictor learns them.
pub fn fresh<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    fastrand::fill(&mut bytes);
    bytes
}
