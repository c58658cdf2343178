//! Times that hold up on a busy machine.
//!
//! Items are timed in batches, and each batch counts with its best time over the rounds, which leaves
//! out the moments at which other programs had the core. Rivals take turns, and so meet the same noise.

use std::time::Instant;

const BATCH: usize = 20;

/// One way to work through some items.
pub struct Runner<'a> {
    round: Box<dyn FnMut(&mut [f64]) + 'a>,
    best: Vec<f64>,
    items: usize,
}

impl<'a> Runner<'a> {
    /// Each round takes every `step` from a new `start`, which is not timed.
    pub fn new<S, I>(
        start: impl Fn() -> S + 'a,
        items: &'a [I],
        mut step: impl FnMut(&mut S, &I) + 'a,
    ) -> Self {
        let round = Box::new(move |best: &mut [f64]| {
            let mut state = start();
            for (batch, best) in items.chunks(BATCH).zip(best) {
                let clock = Instant::now();
                batch.iter().for_each(|item| step(&mut state, item));
                *best = best.min(clock.elapsed().as_secs_f64() * 1e6);
            }
        });
        Self { round, best: vec![f64::INFINITY; items.len().div_ceil(BATCH)], items: items.len() }
    }

    /// Runs one more round, and returns the microseconds for an item.
    pub fn run(&mut self) -> f64 {
        (self.round)(&mut self.best);
        self.best.iter().sum::<f64>() / self.items as f64
    }
}

/// The microseconds for an item of each, after the same number of rounds.
pub fn race<const N: usize>(mut runners: [Runner; N]) -> [f64; N] {
    runners.iter_mut().for_each(|runner| runner.best.fill(f64::INFINITY));
    let rounds = if runners[0].items > 10_000 { 4 } else { 9 };
    (0..rounds).fold([0.0; N], |_, _| runners.each_mut().map(Runner::run))
}
