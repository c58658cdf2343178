//! The name of a state.

/// A state of a terrain that it can [roll back](super::Terrain::roll_back) to.
///
/// It names the state by its content, so it also holds for a clone, and again after rolling back
/// further and making the same edits anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Checkpoint(pub(super) u64);
