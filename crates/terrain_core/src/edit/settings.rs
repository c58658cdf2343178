//! The part of a terrain that is not its shape. Its bytes are written here and not with the snapshot's,
//! because the checksum covers them.

use super::piece_rules::{LoosePieces, PieceAnchor, PieceRules};
use crate::grid::mix;
use crate::values::{Bounds, Hardness, MaterialId};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Settings {
    /// Sorted by material. Those with the default hardness are left out.
    pub hardness: Vec<(MaterialId, Hardness)>,
    pub pieces: PieceRules,
    /// Each material that a carve turns into another solid, in order, with that other.
    pub wear: Vec<(MaterialId, MaterialId)>,
}

impl Settings {
    /// Those of a piece that is cut off.
    pub fn for_piece(&self) -> Self {
        let loose = match self.pieces.loose {
            LoosePieces::SplitAll => LoosePieces::Split,
            loose => loose,
        };
        let pieces = PieceRules::new(loose).with_min_area(self.pieces.min_area);
        Self { hardness: self.hardness.clone(), pieces, wear: self.wear.clone() }
    }

    pub fn fingerprint(&self, step: f64) -> u64 {
        let mut bytes = Vec::new();
        self.write(step, &mut bytes);
        if !self.wear.is_empty() {
            self.write_wear(&mut bytes);
        }
        bytes.into_iter().fold(1, |hash, byte| mix(hash ^ u64::from(byte)))
    }

    pub fn write_wear(&self, out: &mut Vec<u8>) {
        out.push(self.wear.len() as u8);
        out.extend(self.wear.iter().flat_map(|&(from, to)| [from.0, to.0]));
    }

    /// All but the wear, as a snapshot holds it and the checksum covers it.
    pub fn write(&self, step: f64, out: &mut Vec<u8>) {
        let Self { hardness, pieces, .. } = self;
        out.extend(step.to_le_bytes());
        write_number(out, hardness.len() as u64);
        for &(material, hardness) in hardness {
            let power = match hardness {
                Hardness::Breakable(power) => power,
                Hardness::Indestructible => f32::INFINITY,
            };
            out.push(material.0);
            out.extend(power.to_le_bytes());
        }
        out.push(pieces.loose as u8);
        out.extend(pieces.min_area.to_le_bytes());
        write_number(out, pieces.anchors.len() as u64);
        for anchor in &pieces.anchors {
            match *anchor {
                PieceAnchor::Material(material) => out.extend([0, material.0]),
                PieceAnchor::Region(Bounds { min, max }) => {
                    out.push(1);
                    out.extend([min.x, min.y, max.x, max.y].into_iter().flat_map(f64::to_le_bytes));
                }
            }
        }
    }
}

/// As unsigned LEB128.
pub(crate) fn write_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}
