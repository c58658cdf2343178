//! How level settings are saved.
//!
//! A format without field names cannot tell that a struct has gained fields. So there the first
//! release's five fields are all that there are, and the later ones travel inside the first, as one
//! more variant of its enum. Settings that use none of them are written as that release wrote them.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{LevelSettings, MaterialColor, Solid};
use crate::values::Point;

#[derive(Serialize, Deserialize)]
#[serde(remote = "LevelSettings", rename = "LevelSettings")]
#[serde(default = "LevelSettings::default", deny_unknown_fields)]
struct Text {
    solid: Solid,
    scale: f64,
    anchor: Point,
    materials: Vec<MaterialColor>,
    mask_tolerance: u8,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    exact_outline: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    layers: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    tile_alpha: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    material_property: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "LevelSettings", deny_unknown_fields)]
struct Compact {
    solid: First,
    scale: f64,
    anchor: Point,
    materials: Vec<MaterialColor>,
    mask_tolerance: u8,
}

/// The first release's [`Solid`], and then what has been added since. Only append to it.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Solid")]
enum First {
    Alpha(f32),
    ColorKey { color: [u8; 3], tolerance: u8 },
    Brighter(f32),
    Darker(f32),
    More(Solid, (bool, Vec<String>, bool, Option<String>)),
}

impl Serialize for LevelSettings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return Text::serialize(self, serializer);
        }
        let Self {
            solid,
            scale,
            anchor,
            materials,
            mask_tolerance,
            exact_outline,
            layers,
            tile_alpha,
            material_property,
        } = self.clone();
        let more = (exact_outline, layers, tile_alpha, material_property);
        let solid = match solid {
            _ if more != Default::default() => First::More(solid, more),
            Solid::Alpha(limit) => First::Alpha(limit),
            Solid::ColorKey { color, tolerance } => First::ColorKey { color, tolerance },
            Solid::Brighter(limit) => First::Brighter(limit),
            Solid::Darker(limit) => First::Darker(limit),
            Solid::Background { .. } => First::More(solid, more),
        };
        Compact { solid, scale, anchor, materials, mask_tolerance }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for LevelSettings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Text::deserialize(deserializer);
        }
        let Compact { solid, scale, anchor, materials, mask_tolerance } =
            Compact::deserialize(deserializer)?;
        let plain = |solid| (solid, Default::default());
        let (solid, (exact_outline, layers, tile_alpha, material_property)) = match solid {
            First::Alpha(limit) => plain(Solid::Alpha(limit)),
            First::ColorKey { color, tolerance } => plain(Solid::ColorKey { color, tolerance }),
            First::Brighter(limit) => plain(Solid::Brighter(limit)),
            First::Darker(limit) => plain(Solid::Darker(limit)),
            First::More(solid, more) => (solid, more),
        };
        Ok(Self {
            solid,
            scale,
            anchor,
            materials,
            mask_tolerance,
            exact_outline,
            layers,
            tile_alpha,
            material_property,
        })
    }
}
