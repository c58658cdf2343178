//! How a character is saved.
//!
//! A format without field names cannot tell that a struct has gained fields. So there a round walker
//! is the first release's four fields, and any other has a radius of minus infinity, which says that
//! a fifth follows.

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Character;
use crate::values::Point;

const MORE: f64 = f64::NEG_INFINITY;
const FIELDS: [&str; 5] = ["radius", "max_slope", "step_height", "up", "more"];

#[derive(Serialize, Deserialize)]
#[serde(remote = "Character", rename = "Character")]
struct Text {
    radius: f64,
    max_slope: f64,
    step_height: f64,
    up: Point,
    #[serde(default, skip_serializing_if = "is_zero")]
    height: f64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    top_down: bool,
}

fn is_zero(value: &f64) -> bool {
    *value == 0.0
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Character")]
struct Compact {
    radius: f64,
    max_slope: f64,
    step_height: f64,
    up: Point,
    /// The radius, the height and whether it is top-down.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    more: Option<(f64, f64, bool)>,
}

impl Serialize for Character {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return Text::serialize(self, serializer);
        }
        let Self { radius, max_slope, step_height, up, height, top_down } = *self;
        let more =
            (height != 0.0 || top_down || radius == MORE).then_some((radius, height, top_down));
        let radius = if more.is_some() { MORE } else { radius };
        Compact { radius, max_slope, step_height, up, more }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Character {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Text::deserialize(deserializer);
        }
        let Compact { radius, max_slope, step_height, up, more } =
            deserializer.deserialize_struct("Character", &FIELDS, CompactVisitor)?;
        let (radius, height, top_down) = more.unwrap_or((radius, 0.0, false));
        Ok(Self { radius, max_slope, step_height, up, height, top_down })
    }
}

struct CompactVisitor;

impl<'de> Visitor<'de> for CompactVisitor {
    type Value = Compact;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a character")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Compact, A::Error> {
        Compact::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Compact, A::Error> {
        let missing = |index: usize| A::Error::missing_field(FIELDS[index]);
        let radius = fields.next_element()?.ok_or_else(|| missing(0))?;
        Ok(Compact {
            radius,
            max_slope: fields.next_element()?.ok_or_else(|| missing(1))?,
            step_height: fields.next_element()?.ok_or_else(|| missing(2))?,
            up: fields.next_element()?.ok_or_else(|| missing(3))?,
            more: if radius == MORE {
                fields.next_element()?.ok_or_else(|| missing(4))?
            } else {
                None
            },
        })
    }
}
