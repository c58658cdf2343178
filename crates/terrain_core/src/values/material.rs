//! What a terrain is made of.

/// One of 255 solid materials, or air. What the numbers stand for is up to the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MaterialId(pub u8);

impl MaterialId {
    /// Empty space.
    pub const AIR: Self = Self(0);
    /// The solid used where none is named.
    pub const GROUND: Self = Self(1);

    /// Whether this is anything but air.
    pub const fn is_solid(self) -> bool {
        self.0 != 0
    }

    /// Materials are summed like winding numbers, modulo 256: crossing an edge from its right to
    /// its left adds the difference between its two materials.
    pub(crate) fn plus(self, jump: i32) -> Self {
        Self(self.0.wrapping_add(jump as u8))
    }
}

impl Default for MaterialId {
    fn default() -> Self {
        Self::GROUND
    }
}

/// How a material resists being removed, replaced or painted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Hardness {
    /// Gives way to an edit with at least this [power](crate::Edit::with_power).
    Breakable(f32),
    /// Never gives way.
    Indestructible,
}

impl Default for Hardness {
    fn default() -> Self {
        Self::Breakable(0.0)
    }
}

/// How a surface came to be exposed. Painting does not change it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Surface {
    /// Part of the level. Borders between two solids also say this.
    #[default]
    Original,
    /// Left by carving.
    Cut,
    /// The outside of something added.
    Added,
    /// Left by slicing or shattering.
    Broken,
}

/// A set of materials.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MaterialSet([u64; 4]);

impl MaterialSet {
    pub const ALL: Self = Self([u64::MAX; 4]);

    pub fn contains(&self, material: MaterialId) -> bool {
        self.0[usize::from(material.0 >> 6)] >> (material.0 & 63) & 1 == 1
    }

    pub fn insert(&mut self, material: MaterialId) {
        self.0[usize::from(material.0 >> 6)] |= 1 << (material.0 & 63);
    }

    pub fn remove(&mut self, material: MaterialId) {
        self.0[usize::from(material.0 >> 6)] &= !(1 << (material.0 & 63));
    }
}

impl FromIterator<MaterialId> for MaterialSet {
    fn from_iter<I: IntoIterator<Item = MaterialId>>(materials: I) -> Self {
        let mut set = Self::default();
        materials.into_iter().for_each(|material| set.insert(material));
        set
    }
}
