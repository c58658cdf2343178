//! How large one edit may be. Past a limit it gets [`Error::TooComplex`](crate::Error::TooComplex),
//! on every machine alike.

/// The most edges in a brush, counted after they are split every 16,384 grid steps (64 units by
/// default) in x and in y.
pub const MAX_EDGES: u64 = 10_000_000;

/// The most places at which an edit's edges may cross or graze each other or the terrain's.
pub const MAX_CROSSINGS: u64 = 2_000_000;

/// The most comparisons between nearby edges. Only tens of thousands of long edges crowded into a
/// few cells need this many.
pub const MAX_COMPARISONS: u64 = 1_000_000_000;
