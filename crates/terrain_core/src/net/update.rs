//! One step of a terrain, with a check of its result. Round blasts have a short form.

use serde::{Deserialize, Serialize};

use super::error::NetError;
use crate::edit::{Brush, Edit};
use crate::terrain::{Change, Checkpoint, Step, Terrain};
use crate::values::{Affine, Point};

/// A step, and the low bytes of the checksum after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Update(Form, [u8; 3]);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Form {
    /// A plain carve of a circle, with its power.
    Blast(Disc, Map, Option<f32>),
    /// Any other edit with a circle. It comes with an empty brush.
    Round(Disc, Map, Box<Edit>),
    Edit(Box<Edit>),
    RollBack(Checkpoint),
    Settings(Box<Terrain>),
}

/// The centre and the radius.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Disc {
    Narrow([f32; 3]),
    Wide([f64; 3]),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Map {
    None,
    Identity,
    Shift(Point),
    /// The x axis, of which the y axis is a quarter turn, and the translation.
    Turn(Point, Point),
    /// The same with the opposite y axis.
    Mirror(Point, Point),
}

impl Map {
    fn affine(self) -> Option<Affine> {
        Some(match self {
            Self::None => return None,
            Self::Identity => Affine::IDENTITY,
            Self::Shift(translation) => Affine { translation, ..Affine::IDENTITY },
            Self::Turn(x_axis, translation) => {
                Affine { x_axis, y_axis: x_axis.perp(), translation }
            }
            Self::Mirror(x_axis, translation) => {
                Affine { x_axis, y_axis: -x_axis.perp(), translation }
            }
        })
    }
}

fn circle(disc: Disc, map: Map) -> Brush {
    let [x, y, radius] = match disc {
        Disc::Narrow(numbers) => numbers.map(f64::from),
        Disc::Wide(numbers) => numbers,
    };
    map.affine().into_iter().fold(Brush::circle([x, y], radius), Brush::transformed)
}

fn blast(disc: Disc, map: Map, power: Option<f32>) -> Edit {
    let mut edit = Edit::carve(circle(disc, map));
    edit.power = power;
    edit
}

/// The shortest form that gives exactly this edit, if its brush is a circle.
fn shortened(edit: &Edit) -> Option<Form> {
    let (center, radius) = edit.brush().as_circle()?;
    let numbers = [center.x, center.y, radius];
    let Affine { x_axis, translation, .. } = edit.brush().transform().copied().unwrap_or_default();
    let maps = [
        Map::None,
        Map::Identity,
        Map::Shift(translation),
        Map::Turn(x_axis, translation),
        Map::Mirror(x_axis, translation),
    ];
    [Disc::Narrow(numbers.map(|it| it as f32)), Disc::Wide(numbers)]
        .into_iter()
        .flat_map(|disc| maps.map(|map| (disc, map)))
        .find(|&(disc, map)| circle(disc, map) == *edit.brush())
        .map(|(disc, map)| match blast(disc, map, edit.power) == *edit {
            true => Form::Blast(disc, map, edit.power),
            false => Form::Round(
                disc,
                map,
                edit.clone().with_brush(Brush::polygon([Point::ZERO; 0])).into(),
            ),
        })
}

fn low_bytes(checksum: u64) -> [u8; 3] {
    let [a, b, c, ..] = checksum.to_le_bytes();
    [a, b, c]
}

impl Update {
    /// For a step that left a terrain with this checksum.
    pub fn new(step: Step, checksum: u64) -> Self {
        let form = match step {
            Step::Edit(edit) => shortened(&edit).unwrap_or(Form::Edit(edit)),
            Step::RollBack(checkpoint) => Form::RollBack(checkpoint),
            Step::Settings(blank) => Form::Settings(blank),
        };
        Self(form, low_bytes(checksum))
    }

    /// Makes the step. If it is an edit, returns that and what it did.
    ///
    /// # Errors
    /// If the terrain refuses it, or then differs from the server's. A failed edit is undone.
    pub fn apply(self, terrain: &mut Terrain) -> Result<Option<(Edit, Change)>, NetError> {
        let (before, Self(form, check)) = (terrain.checkpoint(), self);
        let edit = match form {
            Form::Blast(disc, map, power) => Some(blast(disc, map, power)),
            Form::Round(disc, map, edit) => Some(edit.with_brush(circle(disc, map))),
            Form::Edit(edit) => Some(*edit),
            Form::RollBack(checkpoint) => terrain.roll_back(checkpoint).map(|()| None)?,
            Form::Settings(blank) => {
                terrain.change_settings(blank.settings);
                None
            }
        };
        let edited =
            edit.map(|edit| terrain.edit(&edit).map(|change| (edit, change))).transpose()?;
        if low_bytes(terrain.checksum()) != check {
            _ = terrain.roll_back(before);
            return Err(NetError::Mismatch);
        }
        Ok(edited)
    }
}
