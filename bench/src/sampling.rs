//! Takes samples in rounds, so that a slow spell of the machine hits all that is compared.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::time::{ClockId, clock_gettime};
use serde_json::{Value, json};

/// A thread that was off its core for this long has lost it to another.
const INTERRUPTION: Duration = Duration::from_micros(20);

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

    /// One try, and whether the thread kept its core throughout.
    fn attempt(&mut self) -> Result<(Vec<f64>, bool)> {
        let (started, before) = (Instant::now(), thread_time());
        let numbers = (self.once)()?;
        let away = started.elapsed().saturating_sub(thread_time() - before);
        Ok((numbers, away < INTERRUPTION))
    }

    /// The mean of each column, over as many tries as fit the slice, and at least one. A median
    /// would hide the cost of an algorithm that tries again until it succeeds, as ML-DSA does.
    /// Tries that were interrupted are left out, unless all were.
    fn sample(&mut self, slice: Duration) -> Result<Vec<f64>> {
        let started = Instant::now();
        let mut tries = vec![self.attempt()?];
        while started.elapsed() < slice {
            tries.push(self.attempt()?);
        }
        if tries.iter().any(|&(_, whole)| whole) {
            tries.retain(|&(_, whole)| whole);
        }
        let (tries, _): (Vec<_>, Vec<_>) = tries.into_iter().unzip();
        ensure!(tries.iter().all(|one| one.len() == tries[0].len()));
        let column = |at: usize| tries.iter().map(|one| one[at]).sum::<f64>() / tries.len() as f64;
        Ok((0..tries[0].len()).map(column).collect())
    }

    fn print(&self, rounds: Value) {
        let line = json!({"table": self.table, "row": self.row, "rounds": rounds});
        println!("{line}");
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
        case.print(json!(rounds));
    }
    Ok(())
}

/// For Callgrind, which is told to write a dump at each call of `row_is_done`. Each case has so
/// many columns of times, and its line of JSON gives the number of its dump and that of its columns.
pub fn run_each(mut cases: Vec<(Case, usize)>, runs: usize) -> Result<()> {
    // What is set up on first use goes into the first dump.
    for (case, _) in &mut cases {
        (case.once)()?;
    }
    row_is_done();
    for (dump, (mut case, columns)) in (2..).zip(cases) {
        (0..runs).try_for_each(|_| (case.once)().map(drop))?;
        row_is_done();
        case.print(json!([[dump, columns]]));
    }
    Ok(())
}

#[inline(never)]
fn row_is_done() {
    black_box("a row is done");
}

/// Frames by which Callgrind or a profile tells one column's work from another's. Their bodies
/// differ, or the compiler would make them one.
const COLUMNS: [fn(&mut dyn FnMut()); 3] = [first_column, second_column, third_column];

#[inline(never)]
fn first_column(work: &mut dyn FnMut()) {
    work();
    black_box(1);
}

#[inline(never)]
fn second_column(work: &mut dyn FnMut()) {
    work();
    black_box(2);
}

#[inline(never)]
fn third_column(work: &mut dyn FnMut()) {
    work();
    black_box(3);
}

/// Something that work can be charged to.
pub trait Meter: Sized {
    /// One for each of a row's first columns.
    fn each<const N: usize>() -> [Self; N];
    fn charge<T>(&mut self, work: impl FnOnce() -> T) -> T;
}

/// The work never blocks, so but for interruptions this is CPU time.
pub struct Stopwatch {
    pub microseconds: f64,
    frame: fn(&mut dyn FnMut()),
}

impl Meter for Stopwatch {
    fn each<const N: usize>() -> [Self; N] {
        std::array::from_fn(|column| Self {
            microseconds: 0.0,
            frame: COLUMNS[column],
        })
    }

    fn charge<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (mut work, mut result) = (Some(work), None);
        let frame = self.frame;
        frame(&mut || {
            let started = Instant::now();
            result = black_box(work.take().map(|work| work()));
            self.microseconds += started.elapsed().as_secs_f64() * 1e6;
        });
        result.expect("the work has run")
    }
}

/// Milliseconds of this thread's CPU time, for work that is too long to escape interruptions.
pub struct CpuClock(pub f64);

impl CpuClock {
    pub fn microseconds(&self) -> f64 {
        self.0 * 1e3
    }
}

impl Meter for CpuClock {
    fn each<const N: usize>() -> [Self; N] {
        [0.0; N].map(Self)
    }

    fn charge<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let started = thread_time();
        let result = black_box(work());
        self.0 += (thread_time() - started).as_secs_f64() * 1e3;
        result
    }
}

fn thread_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).expect("it is not negative")
}

/// Bytes that differ from call to call, so that no branch predictor learns them.
pub fn fresh<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    fastrand::fill(&mut bytes);
    bytes
}
