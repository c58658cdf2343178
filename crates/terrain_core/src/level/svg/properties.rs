//! Tells which values usvg understands, of the properties that decide where the ground is.

use std::str::FromStr;

use rustc_hash::FxHashMap;
use svgtypes::{Color, FuncIRI, Length, LengthUnit, Paint, PathParser, Transform, TransformOrigin};

/// What usvg makes of a value.
pub(super) enum Verdict {
    /// The property has no bearing on the ground.
    Irrelevant,
    /// It is understood when spelled like this.
    Understood(String),
    /// It is not, and this may stand in for it.
    Unknown(Option<String>),
}

/// Properties that move, shape or hide things, which usvg passes over in a style.
const UNSUPPORTED: [&str; 10] = [
    "translate",
    "rotate",
    "scale",
    "transform-box",
    "offset-path",
    "clip",
    "mask-image",
    "-webkit-mask",
    "-webkit-mask-image",
    "-webkit-clip-path",
];
const LENGTHS: [&str; 9] = ["x", "y", "width", "height", "cx", "cy", "r", "rx", "ry"];

/// The tag of each element by its id.
pub(super) struct Targets<'a>(pub FxHashMap<&'a str, &'a str>);

impl Targets<'_> {
    /// Judges a presentation attribute or a declaration. CSS ignores case, and usvg does not.
    pub fn judge(&self, name: &str, value: &str) -> Verdict {
        // Inkscape follows a colour with the same one in a printer's profile.
        let value = value.split("icc-color(").next().unwrap_or(value).trim();
        let lower = value.to_ascii_lowercase().replace("currentcolor", "currentColor");
        for spelling in [value, &lower] {
            match self.understands(name, spelling) {
                None => return Verdict::Irrelevant,
                Some(is_known) if is_known || spelling == "inherit" => {
                    return Verdict::Understood(spelling.into());
                }
                Some(_) => {}
            }
        }
        // The shape is still filled, unless with something that is not there.
        Verdict::Unknown((name == "fill").then(|| match Paint::from_str(value) {
            Ok(Paint::FuncIRI(id, _)) if !self.0.contains_key(id) => "none".into(),
            Ok(_) => "gray".into(),
            Err(_) => "black".into(),
        }))
    }

    fn understands(&self, name: &str, value: &str) -> Option<bool> {
        let is_link_to =
            |tag| value == "none" || FuncIRI::from_str(value).is_ok_and(|to| self.is(to.0, &[tag]));
        let is_word = || value.bytes().all(|c| c.is_ascii_lowercase() || c == b'-');
        Some(match name {
            "fill" | "stroke" => Paint::from_str(value).is_ok_and(|paint| match paint {
                Paint::FuncIRI(id, fallback) => {
                    self.is(id, &["linearGradient", "radialGradient", "pattern"])
                        || (fallback.is_some() && !self.0.contains_key(id))
                }
                _ => true,
            }),
            "color" | "stop-color" => value == "currentColor" || Color::from_str(value).is_ok(),
            "opacity" | "fill-opacity" | "stop-opacity" => Length::from_str(value)
                .is_ok_and(|it| matches!(it.unit, LengthUnit::None | LengthUnit::Percent)),
            "fill-rule" | "clip-rule" => matches!(value, "nonzero" | "evenodd"),
            "visibility" => matches!(value, "visible" | "hidden" | "collapse"),
            "display" | "overflow" | "mask-type" | "mix-blend-mode" => is_word(),
            "clip-path" => is_link_to("clipPath"),
            "mask" => is_link_to("mask"),
            "filter" => !value.starts_with("url(") || is_link_to("filter"),
            "transform" => value == "none" || Transform::from_str(value).is_ok(),
            "transform-origin" => TransformOrigin::from_str(value).is_ok(),
            "stroke-width" | "font-size" | "font" => true,
            _ if UNSUPPORTED.contains(&name) => matches!(value, "none" | "auto" | "view-box"),
            _ => return None,
        })
    }

    fn is(&self, id: &str, tags: &[&str]) -> bool {
        self.0.get(id).is_some_and(|tag| tags.contains(tag))
    }

    /// Whether usvg reads all of an attribute that gives the geometry of the element `tag`.
    pub fn reads_geometry(&self, tag: &str, name: &str, value: &str) -> bool {
        match (tag, name) {
            ("path", "d") => value == "none" || PathParser::from(value).all(|part| part.is_ok()),
            ("polygon" | "polyline", "points") => {
                svgtypes::NumberListParser::from(value).all(|number| number.is_ok())
            }
            ("use", "href") => {
                value.trim().strip_prefix('#').is_some_and(|id| self.0.contains_key(id))
            }
            (_, "viewBox") => svgtypes::ViewBox::from_str(value).is_ok(),
            ("rect" | "circle" | "ellipse" | "use", _) if LENGTHS.contains(&name) => {
                value == "auto" || Length::from_str(value.trim()).is_ok()
            }
            _ => true,
        }
    }
}

/// Whether this is the geometry of a shape, which usvg takes from attributes alone.
pub(super) fn is_geometry(name: &str) -> bool {
    name == "d" || LENGTHS.contains(&name)
}

/// Whether this is a colour of a wide gamut, which programs write after the same one in sRGB.
pub(super) fn is_wide_color(value: &str) -> bool {
    ["color(", "lab(", "lch(", "oklab(", "oklch("].iter().any(|start| value.starts_with(start))
}
