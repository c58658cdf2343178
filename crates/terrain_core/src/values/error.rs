//! What can go wrong.

use super::point::Point;

/// Why an input was refused. The terrain is as it was before the call.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN or infinite.
    #[error("{what} is NaN or infinite")]
    NotFinite {
        /// Which number, such as "the radius".
        what: &'static str,
    },
    /// A number that cannot be negative is.
    #[error("{what} is negative: {value}")]
    Negative {
        /// Which number, such as "the radius".
        what: &'static str,
        /// Its value.
        value: f64,
    },
    /// A point lies beyond the grid, which reaches 2^28 steps from the origin each way.
    #[error("the point ({:?}, {:?}) is out of range: coordinates must be within ±{range}", point.x, point.y)]
    OutOfRange {
        /// The point, in the terrain's space.
        point: Point,
        /// The largest coordinate that this terrain can hold.
        range: f64,
    },
    /// The grid step is not a usable size.
    #[error("the grid step must be between 1e-9 and 1e9, not {step:?}")]
    BadStep {
        /// The step asked for.
        step: f64,
    },
    /// An edit is past one of the [`limits`](crate::limits).
    #[error("the edit is too complex: it needs more than {limit} {what}")]
    TooComplex {
        /// What there is too much of, such as "edges".
        what: &'static str,
        /// The limit.
        limit: u64,
    },
    /// Air was given where a solid material is needed.
    #[error("{what} must be a solid material, not air")]
    Air {
        /// Which material, such as "the material to add".
        what: &'static str,
    },
    /// The checkpoint is not in this terrain's history.
    #[error(
        "the checkpoint is not in this terrain's history: it is too old, was rolled back past, or is another terrain's"
    )]
    UnknownCheckpoint,
    /// The bytes are not a whole, undamaged snapshot.
    #[error("the snapshot cannot be read: {cause}")]
    BadSnapshot {
        /// What is wrong with it.
        cause: &'static str,
    },
    /// The snapshot was written by a later release.
    #[error(
        "the snapshot has format version {version}, but this release reads up to version {supported}"
    )]
    NewerSnapshot {
        /// The snapshot's version.
        version: u16,
        /// The newest version that can be read.
        supported: u16,
    },
    /// [`Terrain::validate`](crate::Terrain::validate) found a fault.
    #[error("the terrain is invalid near ({}, {}): {fault}", near.x, near.y)]
    Invalid {
        /// The rule that is broken.
        fault: &'static str,
        /// Roughly where.
        near: Point,
    },
    /// A shatter has no sites.
    #[error("a shatter needs at least one site")]
    NoSites,
}

/// Passes a finite number that is zero or more.
pub(crate) fn non_negative(what: &'static str, value: f64) -> Result<f64, Error> {
    if !value.is_finite() {
        Err(Error::NotFinite { what })
    } else if value < 0.0 {
        Err(Error::Negative { what, value })
    } else {
        Ok(value)
    }
}
