//! What to do to a terrain, and the settings that say how it responds.

mod brush;
mod piece_rules;
mod settings;
mod shatter;
mod snapped;
mod stamp;

pub use brush::Brush;
pub use piece_rules::{LoosePieces, PieceAnchor, PieceRules};
pub(crate) use settings::{Settings, write_number};
pub use shatter::Shatter;
pub(crate) use stamp::StampRing;

use crate::values::{Affine, Error, Hardness, MaterialId, Point, Surface, non_negative};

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
    /// Fills a brush made of a terrain with that terrain's materials, and any other with `GROUND`.
    Paste,
    /// Cuts along the brush's outline, with no gap.
    Slice,
    /// Cracks the solid in the pattern of a [`Shatter`].
    Shatter,
    /// Cuts off each piece that the brush overlaps, whole, unless it has an anchor.
    Loosen,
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

    /// Copies a terrain's solid, with its materials and surfaces, over air and solid alike. Place it
    /// with [`transformed`](Self::transformed); fill only air with [`only`](Self::only).
    ///
    /// It costs as much as what is pasted and the terrain within its box.
    pub fn paste(terrain: impl Into<Brush>) -> Self {
        Self::new(terrain.into(), Action::Paste)
    }

    /// Cuts along the segment from `a` to `b`, with no gap.
    ///
    /// A terrain cannot hold a cut without width, so it lasts only where it frees a part. The
    /// [`PieceRules`] say which parts stay, and the others are in
    /// [`Change::pieces`](crate::Change::pieces). Under [`LoosePieces::Report`] they are copies,
    /// and the terrain is not cut. Materials that the edit spares hold the two sides together.
    ///
    /// ```
    /// use terrain_core::{Brush, Edit, Terrain};
    ///
    /// let mut plank = Terrain::from_brush(Brush::rectangle([0.0, 0.0], [100.0, 10.0], 0.0))?;
    /// let change = plank.edit(&Edit::slice([20.0, -9.0], [20.0, 9.0]))?;
    /// assert_eq!((plank.area(), change.pieces[0].area()), (700.0, 300.0));
    /// # Ok::<(), terrain_core::Error>(())
    /// ```
    pub fn slice(a: impl Into<Point>, b: impl Into<Point>) -> Self {
        Self::new(Brush::polygon([a.into(), b.into()]), Action::Slice)
    }

    /// Breaks solid into shards, with no gaps. They stay or go as the parts of a [slice](Self::slice)
    /// do, and come free of any material that the edit spares.
    ///
    /// ```
    /// use terrain_core::{Brush, Edit, LoosePieces, PieceRules, Shatter, Terrain};
    ///
    /// let mut pane = Terrain::from_brush(Brush::rectangle([0.0, 0.0], [60.0, 60.0], 0.0))?;
    /// pane.set_piece_rules(PieceRules::new(LoosePieces::SplitAll))?;
    /// let change = pane.edit(&Edit::shatter(Shatter::around([5.0, 0.0], 25.0, 12, 1)))?;
    /// assert_eq!((pane.area(), change.pieces.len()), (0.0, 12));
    /// # Ok::<(), terrain_core::Error>(())
    /// ```
    pub fn shatter(shatter: Shatter) -> Self {
        Self::new(Brush::of_shatter(shatter), Action::Shatter)
    }

    /// Cuts off each piece that the brush overlaps, whole and however hard it is, unless it has an
    /// anchor. They go as the parts of a [slice](Self::slice) do.
    pub fn loosen(brush: Brush) -> Self {
        Self::new(brush, Action::Loosen)
    }

    /// The same edit with another brush. For the Bevy plugin, and not a supported API.
    #[doc(hidden)]
    #[must_use]
    pub fn with_brush(self, brush: Brush) -> Self {
        Self { brush, ..self }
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
    /// [`Surface::Cut`] after removing, [`Surface::Added`] after filling and [`Surface::Broken`] after
    /// slicing or shattering; levels are built with [`Surface::Original`].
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

    /// Checks all that does not depend on the terrain. For the Bevy plugin, and not a supported API.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Error> {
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
            Action::Shatter if self.brush.shatter().is_none() => Err(Error::NoSites),
            _ => Ok(()),
        }
    }

    pub(crate) fn breaks(&self, hardness: Hardness) -> bool {
        matches!(hardness, Hardness::Breakable(needed) if self.power.is_none_or(|power| power >= needed))
    }

    /// Whether it shatters all of a terrain, and not only a [circle](Shatter::within). For the Bevy
    /// plugin, and not a supported API.
    #[doc(hidden)]
    pub fn shatters_whole(&self) -> bool {
        self.action == Action::Shatter && self.brush.shatter().is_some_and(|it| it.circle.is_none())
    }

    /// The edit's shape. That of a shatter is its circle, or else the box around its sites.
    pub fn brush(&self) -> &Brush {
        &self.brush
    }

    /// What the edit does.
    pub fn action(&self) -> Action {
        self.action
    }
}
