//! The layers that a terrain is drawn in.

use terrain_core::MaterialId;

/// What a [`TerrainMesh`](crate::TerrainMesh) draws. All but the stains are listed from back to front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MeshLayer {
    /// One material of the [`Backdrop`](crate::Backdrop).
    Backdrop(MaterialId),
    /// One material of the terrain.
    Fill(MaterialId),
    /// The [`band`](crate::TerrainLook::band).
    Band,
    /// The [`scorch`](crate::TerrainLook::scorch).
    Scorch,
    /// The [`outline`](crate::TerrainLook::outline).
    Outline,
    /// The [`Stains`](crate::Stains). They are in front of the band, and behind the scorch.
    Stain,
}

impl MeshLayer {
    pub(super) fn unknown() -> Self {
        Self::Fill(MaterialId::AIR)
    }
}
