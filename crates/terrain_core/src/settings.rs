//! The part of a terrain that is not its shape.

use crate::totals::mix;
use crate::{Hardness, MaterialId, PieceRules};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Settings {
    /// Sorted by material. Those with the default hardness are left out.
    pub hardness: Vec<(MaterialId, Hardness)>,
    pub pieces: PieceRules,
}

impl Settings {
    pub fn fingerprint(&self, step: f64) -> u64 {
        let mut bytes = Vec::new();
        crate::snapshot::write_settings(&mut bytes, step, self);
        bytes.into_iter().fold(1, |hash, byte| mix(hash ^ u64::from(byte)))
    }
}
