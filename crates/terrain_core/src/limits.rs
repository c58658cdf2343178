//! How large one edit may be. Past a limit it gets [`Error::TooComplex`](crate::Error::TooComplex),
//! on every machine alike.
//!
//! The defaults let a whole level be built in one edit. A server that takes edits from players should
//! pass lower [`Limits`] to [`Terrain::edit_within`](crate::Terrain::edit_within).

/// The most edges in a brush, counted after they are split every 16,384 grid steps (64 units by
/// default) in x and in y.
pub const MAX_EDGES: u64 = 10_000_000;

/// The most of those splits. Only an outline of some 50 million units needs this many.
pub const MAX_SPLITS: u64 = 1_000_000;

/// The most places at which an edit's edges may cross or graze each other or the terrain's.
pub const MAX_CROSSINGS: u64 = 2_000_000;

/// The most comparisons between nearby edges, which is about a second's work. Only tens of thousands
/// of long edges crowded into a few cells need this many.
pub const MAX_COMPARISONS: u64 = 200_000_000;

/// The most sites in a [`Shatter`](crate::Shatter).
pub const MAX_SITES: u64 = 10_000;

/// The work that an edit takes, from [`Terrain::cost`](crate::Terrain::cost).
///
/// Equal terrains give equal costs on every machine. A later release may need fewer crossings or
/// comparisons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cost {
    /// The edges of the brush, after they are split.
    pub edges: u64,
    /// How often they are split, which is at the walls of cells 16,384 grid steps wide.
    pub splits: u64,
    /// The cells that the brush's outline passes through, and those with edges that the edit covers.
    /// For [`Edit::keep`](crate::Edit::keep) that is all the rest of the terrain.
    pub cells: u64,
    /// The places at which the brush's edges cross or graze each other or the terrain's.
    pub crossings: u64,
    /// The comparisons between nearby edges, in cells where the brush does not cut cleanly.
    pub comparisons: u64,
}

/// The highest [`Cost`] at which an edit is carried out.
///
/// ```
/// use terrain_core::{Brush, Edit, Limits, Terrain};
///
/// let mut terrain = Terrain::from_brush(Brush::circle([0.0, 0.0], 2000.0))?;
/// let limits = Limits::default().with_edges(1000).with_cells(50);
/// terrain.edit_within(&Edit::carve(Brush::circle([0.0, 0.0], 100.0)), limits)?;
/// assert!(terrain.edit_within(&Edit::keep(Brush::circle([0.0, 0.0], 0.0)), limits).is_err());
/// # Ok::<(), terrain_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limits(pub(crate) Cost);

impl Default for Limits {
    /// The constants of this module, and any number of cells.
    fn default() -> Self {
        Self(Cost {
            edges: MAX_EDGES,
            splits: MAX_SPLITS,
            cells: u64::MAX,
            crossings: MAX_CROSSINGS,
            comparisons: MAX_COMPARISONS,
        })
    }
}

impl Limits {
    /// For work whose size follows from a terrain, and not from a user's brush.
    pub(crate) const NONE: Self = Self(Cost {
        edges: u64::MAX,
        splits: u64::MAX,
        cells: u64::MAX,
        crossings: u64::MAX,
        comparisons: u64::MAX,
    });

    /// Sets the most [`Cost::edges`]. It cannot be raised above [`MAX_EDGES`].
    #[must_use]
    pub fn with_edges(self, edges: u64) -> Self {
        Self(Cost { edges: edges.min(MAX_EDGES), ..self.0 })
    }

    /// Sets the most [`Cost::splits`]. Each can take 200 bytes.
    #[must_use]
    pub fn with_splits(self, splits: u64) -> Self {
        Self(Cost { splits, ..self.0 })
    }

    /// Sets the most [`Cost::cells`].
    #[must_use]
    pub fn with_cells(self, cells: u64) -> Self {
        Self(Cost { cells, ..self.0 })
    }

    /// Sets the most [`Cost::crossings`].
    #[must_use]
    pub fn with_crossings(self, crossings: u64) -> Self {
        Self(Cost { crossings, ..self.0 })
    }

    /// Sets the most [`Cost::comparisons`].
    #[must_use]
    pub fn with_comparisons(self, comparisons: u64) -> Self {
        Self(Cost { comparisons, ..self.0 })
    }
}
