//! The message that edits terrain.

use bevy::prelude::*;
use terrain_core::{Brush, Edit, MaterialId};

use crate::placement::{Placement, rect_of};

/// A request to edit terrain, in world space.
///
/// [`Explosion::new`] carves a round crater. Any other [`Edit`] converts into one:
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_destructible::prelude::*;
/// fn dig_and_build(mut explosions: MessageWriter<Explosion>) {
///     explosions.write(Explosion::new(Vec2::ZERO, 40.0).with_power(2.0));
///     let girder = Brush::rectangle(Vec2::new(0.0, 90.0), Vec2::new(120.0, 12.0), 0.3);
///     explosions.write(Edit::add(girder, MaterialId(3)).into());
/// }
/// ```
///
/// # Which terrains are edited
/// - With [`on`](Self::on), that terrain alone.
/// - Otherwise an edit goes to every terrain whose bounds it overlaps, but for these two kinds.
/// - A shatter that is not [within](terrain_core::Shatter::within) a circle goes to one terrain: the one
///   that it is aimed [`at`](Self::at), or else the nearest to the middle of its sites, within their box.
/// - An edit that adds, replaces or pastes goes to one terrain, so that the new solid exists once: one
///   that it touches, or else the one with the nearest bounds that physics does not move. Of equals
///   the largest is taken, and a [`TerrainPiece`](crate::TerrainPiece) only if there is no other
///   terrain. A level that has not arrived counts as lying at its origin.
///
/// Explosions are applied in the order written, to terrains in the order of their
/// [keys](crate::TerrainKey), and each meets the pieces that earlier ones split off. One that is sent
/// while a terrain's level is loading waits for that terrain, is saved with it, and is applied when
/// the level arrives. Each terrain that changed is reported by a
/// [`TerrainEdited`](crate::TerrainEdited). An explosion that is bad, or whose terrain is despawned
/// while it waits, is skipped, logged as a warning and reported by an
/// [`ExplosionFailed`](crate::ExplosionFailed).
#[derive(Message, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_destructible::explosion"]
pub struct Explosion {
    /// What to do and where, in world space.
    pub edit: Edit,
    /// The only terrain to edit, if one was chosen.
    pub target: Option<Entity>,
    /// Who or what caused it. The plugin only hands it back in the result.
    pub source: Option<Entity>,
    /// The terrain that it was aimed at, and where that was then.
    pub(crate) aim: Option<Box<(Entity, Placement)>>,
    pub(crate) mode: Mode,
}

/// How the edit that a terrain gets follows from the explosion's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    any(feature = "levels", feature = "serde"),
    derive(serde::Serialize, serde::Deserialize)
)]
pub(crate) struct Mode {
    pub is_shielded: bool,
    pub is_repair: bool,
}

impl Explosion {
    /// Carves a round crater.
    pub fn new(center: Vec2, radius: f32) -> Self {
        Edit::carve(Brush::circle(center, radius)).into()
    }

    /// Restores the untouched ground inside `brush`, with its materials, picture and grass, and washes
    /// its stains off. Solid that was added where there was none stays.
    ///
    /// It goes to every terrain that was filled from a level or is [`Repairable`](crate::Repairable),
    /// but to a piece only if that is [chosen](Self::on). Each gets an [`Edit::repair`].
    pub fn repair(brush: Brush) -> Self {
        Self { mode: Mode { is_repair: true, ..default() }, ..Edit::paste(brush).into() }
    }

    /// Spares what lies behind a material that is too hard for it, in any terrain, as seen from the
    /// middle of the brush; see [`Edit::shielded_by`].
    #[must_use]
    pub fn shielded(mut self) -> Self {
        self.mode.is_shielded = true;
        self
    }

    /// Edits only this terrain.
    #[must_use]
    pub fn on(mut self, terrain: Entity) -> Self {
        self.target = Some(terrain);
        self
    }

    /// Names the cause, such as the player to credit with the ore.
    #[must_use]
    pub fn by(mut self, source: Entity) -> Self {
        self.source = Some(source);
        self
    }

    /// Spares materials that are too hard for `power`; see [`Edit::with_power`].
    #[must_use]
    pub fn with_power(mut self, power: f32) -> Self {
        self.edit = self.edit.with_power(power);
        self
    }

    /// Changes only these materials.
    #[must_use]
    pub fn only(mut self, materials: impl IntoIterator<Item = MaterialId>) -> Self {
        self.edit = self.edit.only(materials);
        self
    }

    /// Asks for the shapes that were removed, in the result's
    /// [`change`](crate::TerrainEdited::change).
    #[must_use]
    pub fn with_removed_shapes(mut self) -> Self {
        self.edit = self.edit.with_removed_shapes();
        self
    }

    /// The box around the brush in world space, or `None` if the brush is empty or not valid.
    pub fn bounds(&self) -> Option<Rect> {
        let bounds = self.edit.brush().bounds().ok()??;
        Some(rect_of(bounds))
    }
}

impl From<Edit> for Explosion {
    fn from(edit: Edit) -> Self {
        Self { edit, target: None, source: None, aim: None, mode: Mode::default() }
    }
}
