//! What to do to a terrain, and the settings that say how it responds.

mod brush;
mod piece_rules;
mod settings;

pub use brush::Brush;
pub use piece_rules::{LoosePieces, PieceAnchor, PieceRules};
pub(crate) use settings::{Settings, write_number};

use crate::values::{Affine, Error, MaterialId, Surface, non_negative};

/// What an [`Edit`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Action {
    /// Removes the solid inside the brush.
    Carve,
    /// Removes the solid outside the brush.
    Keep,
    /// Fills the air inside the brush.
    Add(MaterialId),
    /// Fills the brush, over air and solid alike.
    Replace(MaterialId),
    /// Changes the material of the solid inside the brush.
    Paint(MaterialId),
}

/// A brush and what to do with it, for [`Terrain::edit`](crate::Terrain::edit).
///
/// Materials too [hard](crate::Hardness) for the edit's power are left as they are.
///
/// ```
/// use terrain_core::{Brush, Edit, MaterialId};
///
/// const ORE: MaterialId = MaterialId(4);
/// let pickaxe = Edit::carve(Brush::circle([0.0, 0.0], 12.0)).with_power(2.0).only([ORE]);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Edit {
    brush: Brush,
    action: Action,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) power: Option<f32>,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) only: Option<smallvec::SmallVec<[MaterialId; 16]>>,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) surface: Option<Surface>,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) removed_shapes: bool,
}

impl Edit {
    /// An edit that does `action` with `brush`.
    pub fn new(brush: Brush, action: Action) -> Self {
        Self { brush, action, power: None, only: None, surface: None, removed_shapes: false }
    }

    /// Removes the solid inside the brush.
    pub fn carve(brush: Brush) -> Self {
        Self::new(brush, Action::Carve)
    }

    /// Removes the solid outside the brush. It costs as much as the whole terrain.
    pub fn keep(brush: Brush) -> Self {
        Self::new(brush, Action::Keep)
    }

    /// Fills the air inside the brush.
    pub fn add(brush: Brush, material: MaterialId) -> Self {
        Self::new(brush, Action::Add(material))
    }

    /// Fills the brush, over air and solid alike.
    pub fn replace(brush: Brush, material: MaterialId) -> Self {
        Self::new(brush, Action::Replace(material))
    }

    /// Changes the material of the solid inside the brush.
    pub fn paint(brush: Brush, material: MaterialId) -> Self {
        Self::new(brush, Action::Paint(material))
    }

    /// Spares materials whose hardness is above `power`. By default only indestructible ones are spared.
    #[must_use]
    pub fn with_power(mut self, power: f32) -> Self {
        self.power = (power != f32::INFINITY).then_some(power);
        self
    }

    /// Spares everything but `materials`. Air counts as one, so list it if it is to be filled.
    #[must_use]
    pub fn only(mut self, materials: impl IntoIterator<Item = MaterialId>) -> Self {
        self.only = Some(materials.into_iter().collect());
        self
    }

    /// Sets what the surfaces that this edit exposes will say. By default they are
    /// [`Surface::Cut`] after removing and [`Surface::Added`] after filling; levels are built with
    /// [`Surface::Original`].
    #[must_use]
    pub fn with_surface(mut self, surface: Surface) -> Self {
        self.surface = Some(surface);
        self
    }

    /// Asks for [`Change::removed_shapes`](crate::Change::removed_shapes), at the cost of a second
    /// edit for each material removed.
    #[must_use]
    pub fn with_removed_shapes(mut self) -> Self {
        self.removed_shapes = true;
        self
    }

    /// The edit with its brush moved by `transform`.
    #[must_use]
    pub fn transformed(mut self, transform: Affine) -> Self {
        self.brush = self.brush.transformed(transform);
        self
    }

    /// Checks all that does not depend on the terrain.
    ///
    /// # Errors
    /// If a number is not finite, a size or the power is negative, or air is given as the material.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_action()?;
        self.brush.bounds().map(drop)
    }

    pub(crate) fn check_action(&self) -> Result<(), Error> {
        non_negative("the power", self.power.unwrap_or(0.0).into())?;
        match self.action {
            Action::Add(MaterialId::AIR)
            | Action::Replace(MaterialId::AIR)
            | Action::Paint(MaterialId::AIR) => {
                Err(Error::Air { what: "the material to fill or paint with" })
            }
            _ => Ok(()),
        }
    }

    /// The edit's shape.
    pub fn brush(&self) -> &Brush {
        &self.brush
    }

    /// What the edit does.
    pub fn action(&self) -> Action {
        self.action
    }
}
