//! Levels from SVG drawings: each filled shape, from back to front, is one edit.

mod document;
mod entities;
mod flatten;
mod palette;
mod references;

use super::placement::{Placement, terrain_for};
use super::{Level, LevelError, LevelSettings, LevelWarning};
use crate::edit::{Brush, Edit};
use crate::terrain::Terrain;
use crate::values::{Bounds, FillRule, MaterialId, Point, Polygon, Surface};
use document::Document;
use flatten::Flattener;
use palette::Palette;
use usvg::{ClipPath, Group, Node, Paint, Transform};

/// A page smaller than this, or larger than [`Level::MAX_SIDE`], is given the same precision for
/// its size as one within these limits.
const SMALL_PAGE: f64 = 256.0;

impl Level {
    /// Reads the filled shapes of an SVG file, in its user units, cut to its page.
    ///
    /// A fill colour that [`LevelSettings::materials`] does not list gets the lowest free id;
    /// [`colors`](Self::colors) tells which. A gradient counts as its average colour. Text,
    /// strokes, images, masks and filters are left out and named in a warning.
    pub fn from_svg(bytes: &[u8], settings: &LevelSettings) -> Result<Self, LevelError> {
        settings.check()?;
        let document = Document::parse(bytes)?;
        let page = page(&document);
        let placement = Placement::new(page.size(), settings);
        let side = page.size().x.max(page.size().y);
        let pixel = settings.scale * side / side.clamp(SMALL_PAGE, Self::MAX_SIDE.into());
        let mut painter = Painter {
            settings,
            page,
            placement,
            flattener: Flattener::new(placement.bounds(), pixel),
            palette: Palette::new(settings),
            ignored: document.ignored,
            blank: terrain_for(pixel)?,
        };
        let mut terrain = painter.blank.clone();
        painter.paint(document.tree.root(), Transform::identity(), 1.0, &mut terrain)?;

        let mut warnings = Vec::new();
        if !painter.ignored.is_empty() {
            warnings.push(LevelWarning::Ignored(painter.ignored));
        }
        if painter.palette.overflowed {
            warnings.push(LevelWarning::TooManyColors);
        }
        let colors = painter.palette.into_colors();
        Self { terrain, bounds: placement.bounds(), colors, warnings }.finish(settings)
    }
}

/// The page in user units, y down. A file without one gets the box around its shapes.
fn page(document: &Document) -> Bounds {
    let size = document.tree.size();
    let drawn = document.tree.root().abs_bounding_box();
    match drawn.filter(|drawn| !document.has_page && drawn.width().min(drawn.height()) > 0.0) {
        Some(drawn) => Bounds::new(
            (drawn.left().into(), drawn.top().into()),
            (drawn.right().into(), drawn.bottom().into()),
        ),
        None => Bounds::new(Point::ZERO, (size.width().into(), size.height().into())),
    }
}

struct Painter<'a> {
    settings: &'a LevelSettings,
    page: Bounds,
    placement: Placement,
    flattener: Flattener,
    palette: Palette,
    ignored: Vec<&'static str>,
    /// An empty terrain with the level's grid.
    blank: Terrain,
}

impl Painter<'_> {
    fn ignore(&mut self, kind: &'static str, present: bool) {
        if present && !self.ignored.contains(&kind) {
            self.ignored.push(kind);
        }
    }

    fn paint(
        &mut self,
        group: &Group,
        parent: Transform,
        opacity: f32,
        terrain: &mut Terrain,
    ) -> Result<(), LevelError> {
        self.ignore("masks", group.mask().is_some());
        self.ignore("filters", !group.filters().is_empty());
        let transform = parent.pre_concat(group.transform());
        let opacity = opacity * group.opacity().get();
        let mut clipped = group.clip_path().map(|clip| (clip, self.blank.clone()));
        let layer = clipped.as_mut().map_or(&mut *terrain, |(_, layer)| layer);
        for node in group.children() {
            match node {
                Node::Group(child) => self.paint(child, transform, opacity, layer)?,
                Node::Path(path) if path.is_visible() => {
                    self.fill(path, transform, opacity, layer)?
                }
                _ => {}
            }
        }
        if let Some((clip, mut layer)) = clipped {
            self.clip(clip, transform, &mut layer)?;
            for &(material, _) in &self.palette.colors {
                if material != MaterialId::AIR && layer.area_of(material) > 0.0 {
                    draw(terrain, outline(layer.polygons_of(material)), material)?;
                }
            }
        }
        Ok(())
    }

    fn fill(
        &mut self,
        path: &usvg::Path,
        transform: Transform,
        opacity: f32,
        terrain: &mut Terrain,
    ) -> Result<(), LevelError> {
        self.ignore("strokes", path.stroke().is_some());
        let Some(fill) = path.fill() else { return Ok(()) };
        self.ignore("the content of patterns", matches!(fill.paint(), Paint::Pattern(_)));
        let ([r, g, b], alpha) = average_color(fill.paint());
        let alpha = (255.0 * alpha * opacity * fill.opacity().get()).round() as u8;
        let mut solid = [0; 2];
        self.settings.solid.classify(&[[r, g, b, alpha], [r, g, b, u8::MAX]], &mut solid);
        // An opaque shape whose colour means air hides what is behind it, as it would in an image.
        let material = match solid.map(|id| id != MaterialId::AIR.0) {
            [true, _] => Some([r, g, b]),
            [false, false] if alpha >= 128 => None,
            [false, _] => {
                self.ignore("translucent shapes", alpha > 0);
                return Ok(());
            }
        };
        if let Some(brush) = self.brush(path, fill, transform)? {
            let material = material.map_or(MaterialId::AIR, |color| self.palette.material(color));
            draw(terrain, brush, material)?;
        }
        Ok(())
    }

    fn brush(
        &mut self,
        path: &usvg::Path,
        fill: &usvg::Fill,
        transform: Transform,
    ) -> Result<Option<Brush>, LevelError> {
        let Transform { sx, kx, ky, sy, tx, ty } = transform;
        let [sx, kx, ky, sy, tx, ty] = [sx, kx, ky, sy, tx, ty].map(f64::from);
        let (page, placement) = (self.page, self.placement);
        let rings = self.flattener.rings(path.data(), |Point { x, y }| {
            let (x, y) = (sx * x + kx * y + tx, ky * x + sy * y + ty);
            placement.place(Point::new(x - page.min.x, page.max.y - y))
        })?;
        let rule = match fill.rule() {
            usvg::FillRule::NonZero => FillRule::NonZero,
            usvg::FillRule::EvenOdd => FillRule::EvenOdd,
        };
        let has_area = path.bounding_box().is_some_and(|b| b.width().min(b.height()) > 0.0);
        self.ignore(
            "shapes outside the page",
            rings.is_empty() && has_area && path.data().len() > 2,
        );
        Ok((!rings.is_empty()).then(|| Brush::rings(rings, rule)))
    }

    /// Keeps what is inside a clip path.
    fn clip(
        &mut self,
        clip: &ClipPath,
        transform: Transform,
        layer: &mut Terrain,
    ) -> Result<(), LevelError> {
        let window = self.cover(clip.root(), transform.pre_concat(clip.transform()))?;
        layer.edit(&Edit::keep(outline(window.polygons())).with_surface(Surface::Original))?;
        clip.clip_path().map_or(Ok(()), |outer| self.clip(outer, transform, layer))
    }

    /// All that a group in a clip path covers, whatever its colours.
    fn cover(&mut self, group: &Group, parent: Transform) -> Result<Terrain, LevelError> {
        let transform = parent.pre_concat(group.transform());
        let mut covered = self.blank.clone();
        for node in group.children() {
            let brush = match node {
                Node::Group(child) => Some(outline(self.cover(child, transform)?.polygons())),
                Node::Path(path) => match path.fill().filter(|_| path.is_visible()) {
                    Some(fill) => self.brush(path, fill, transform)?,
                    None => None,
                },
                _ => None,
            };
            if let Some(brush) = brush {
                draw(&mut covered, brush, MaterialId::GROUND)?;
            }
        }
        if let Some(clip) = group.clip_path() {
            self.clip(clip, transform, &mut covered)?;
        }
        Ok(covered)
    }
}

fn draw(terrain: &mut Terrain, brush: Brush, material: MaterialId) -> Result<(), LevelError> {
    let edit = match material {
        MaterialId::AIR => Edit::carve(brush),
        _ => Edit::replace(brush, material),
    };
    terrain.edit(&edit.with_surface(Surface::Original))?;
    Ok(())
}

fn outline(polygons: Vec<Polygon>) -> Brush {
    let rings =
        polygons.into_iter().flat_map(|polygon| polygon.holes.into_iter().chain([polygon.outer]));
    Brush::rings(rings.collect::<Vec<_>>(), FillRule::NonZero)
}

/// The colour of a paint and its opacity. A gradient is as opaque as its most opaque stop, because
/// one that fades out, as Inkscape's do by default, still fills its shape.
fn average_color(paint: &Paint) -> ([u8; 3], f32) {
    let stops = match paint {
        Paint::Color(color) => return ([color.red, color.green, color.blue], 1.0),
        Paint::Pattern(_) => return ([128; 3], 1.0),
        Paint::LinearGradient(gradient) => gradient.stops(),
        Paint::RadialGradient(gradient) => gradient.stops(),
    };
    let average = |channel: fn(usvg::Color) -> u8| {
        let sum: u64 = stops.iter().map(|stop| u64::from(channel(stop.color()))).sum();
        (sum / stops.len().max(1) as u64) as u8
    };
    let opacity = stops.iter().map(|stop| stop.opacity().get()).fold(0.0, f32::max);
    ([average(|c| c.red), average(|c| c.green), average(|c| c.blue)], opacity)
}
