//! The last step, for each engine.

#[cfg(feature = "avian2d")]
pub(super) mod avian;
#[cfg(feature = "rapier2d")]
pub(super) mod rapier;
