//! Paints a drawing into a terrain: each filled shape, from back to front, is one edit.

use rustc_hash::FxHashSet;
use usvg::tiny_skia_path::{self, PathBuilder};
use usvg::{BlendMode, ClipPath, Group, Mask, MaskType, Node, Paint, Transform};

use super::canvas::Canvas;
use super::document::Document;
use super::flatten::Flattener;
use super::palette::Palette;
use super::shade::Shade;
use crate::edit::Brush;
use crate::level::placement::{Placement, terrain_for};
use crate::level::{Level, LevelError, LevelSettings, LevelWarning, Solid};
use crate::terrain::Terrain;
use crate::values::{Bounds, FillRule, MaterialId, Point, Polygon};

/// A page smaller than this, or larger than [`Level::MAX_SIDE`], is given the same precision for
/// its size as one within these limits.
const SMALL_PAGE: f64 = 256.0;

/// The drawing's `page` as a level, without its hardness.
pub(super) fn paint(
    document: &Document,
    page: Bounds,
    settings: &LevelSettings,
) -> Result<Level, LevelError> {
    let placement = Placement::new(page.size(), settings);
    let side = page.size().x.max(page.size().y);
    let pixel = settings.scale * side / side.clamp(SMALL_PAGE, Level::MAX_SIDE.into());
    let notes = &document.notes;
    let mut painter = Painter {
        solid: settings.solid,
        layers: &notes.layers,
        page,
        placement,
        flattener: Flattener::new(placement.bounds(), pixel),
        palette: Palette::new(settings),
        ignored: notes.ignored.clone(),
        blank: terrain_for(pixel)?,
    };
    let mut canvas = Canvas::plain(&painter.blank);
    let all = Inherited {
        transform: Transform::identity(),
        opacity: 1.0,
        is_chosen: notes.layers.is_empty(),
        mask: None,
    };
    painter.paint(document.tree.root(), all, &mut canvas)?;

    let Painter { ignored, palette, .. } = painter;
    let warnings = [
        (!ignored.is_empty()).then_some(LevelWarning::Ignored(ignored)),
        (!notes.unknown.is_empty()).then(|| LevelWarning::NotUnderstood(notes.unknown.clone())),
        palette.overflowed.then_some(LevelWarning::TooManyColors),
        settings.unused_colors(&palette.used),
    ];
    let warnings = warnings.into_iter().flatten().collect();
    Ok(Level {
        terrain: canvas.solid,
        bounds: placement.bounds(),
        colors: palette.into_colors(),
        warnings,
    })
}

/// What a group passes on to its children.
#[derive(Clone, Copy)]
struct Inherited {
    transform: Transform,
    opacity: f32,
    /// Whether it is in a layer that is read.
    is_chosen: bool,
    /// The kind of mask that it is in. What such a mask lets through is painted as ground.
    mask: Option<MaskType>,
}

struct Painter<'a> {
    solid: Solid,
    layers: &'a FxHashSet<String>,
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

    fn holds_layer(&self, node: &Node) -> bool {
        self.layers.contains(node.id())
            || matches!(node, Node::Group(it) if it.children().iter().any(|it| self.holds_layer(it)))
    }

    fn paint(
        &mut self,
        group: &Group,
        parent: Inherited,
        canvas: &mut Canvas,
    ) -> Result<(), LevelError> {
        self.ignore("filters", !group.filters().is_empty());
        self.ignore("blend modes", group.blend_mode() != BlendMode::Normal);
        let transform = parent.transform.pre_concat(group.transform());
        let own = Inherited {
            transform,
            opacity: parent.opacity * group.opacity().get(),
            is_chosen: parent.is_chosen || self.layers.contains(group.id()),
            ..parent
        };
        let is_cut = group.clip_path().is_some() || group.mask().is_some();
        let mut apart = is_cut.then(|| Canvas::layer(&self.blank));
        let layer = apart.as_mut().unwrap_or(&mut *canvas);
        for node in group.children() {
            match node {
                _ if !(own.is_chosen || self.holds_layer(node)) => {}
                Node::Group(child) => self.paint(child, own, layer)?,
                Node::Path(path) if path.is_visible() => self.fill(path, own, layer)?,
                _ => {}
            }
        }
        let Some(mut layer) = apart else { return Ok(()) };
        if let Some(clip) = group.clip_path() {
            self.clip(clip, transform, &mut layer)?;
        }
        if let Some(mask) = group.mask() {
            self.mask(mask, transform, &mut layer)?;
        }
        if let Some(air) = layer.air.filter(|air| !air.is_empty()) {
            canvas.draw(outline(air.polygons()), MaterialId::AIR)?;
        }
        let ids = self.palette.colors.iter().map(|entry| entry.0);
        for material in ids.chain(own.mask.map(|_| MaterialId::GROUND)) {
            if material != MaterialId::AIR && layer.solid.area_of(material) > 0.0 {
                canvas.draw(outline(layer.solid.polygons_of(material)), material)?;
            }
        }
        Ok(())
    }

    fn fill(
        &mut self,
        path: &usvg::Path,
        from: Inherited,
        canvas: &mut Canvas,
    ) -> Result<(), LevelError> {
        self.ignore("strokes", path.stroke().is_some());
        let Some(fill) = path.fill() else { return Ok(()) };
        let Shade { color: [r, g, b], opacity, fades } = Shade::of(fill.paint(), path);
        let alpha = (255.0 * opacity * from.opacity * fill.opacity().get()).round() as u8;
        let is_flat = matches!(fill.paint(), Paint::Color(_));
        self.ignore("the content of patterns", matches!(fill.paint(), Paint::Pattern(_)));
        self.ignore("the gradients of masks", from.mask.is_some() && !is_flat);
        let rule = match from.mask {
            None => self.solid,
            Some(MaskType::Alpha) => Solid::Alpha(0.5),
            Some(MaskType::Luminance) => Solid::Brighter(0.5),
        };
        let mut solid = [0; 2];
        rule.classify(&[[r, g, b, alpha], [r, g, b, u8::MAX]], &mut solid);
        // An opaque shape whose colour means air hides what is behind it, as it would in an image.
        let is_solid = match solid.map(|id| id != MaterialId::AIR.0) {
            [true, _] => true,
            [false, false] if alpha >= 128 => false,
            [false, _] => {
                self.ignore("translucent shapes", alpha > 0);
                return Ok(());
            }
        };
        let is_glow = fades && matches!(fill.paint(), Paint::RadialGradient(_));
        self.ignore("the fading of radial gradients", is_solid && is_glow);
        if let Some(brush) = self.brush(path.data(), fill.rule(), from.transform)? {
            let material = match (is_solid, from.mask) {
                (false, _) => MaterialId::AIR,
                (true, Some(_)) => MaterialId::GROUND,
                (true, None) => self.palette.material([r, g, b]),
            };
            canvas.draw(brush, material)?;
        }
        Ok(())
    }

    fn brush(
        &mut self,
        path: &tiny_skia_path::Path,
        rule: usvg::FillRule,
        transform: Transform,
    ) -> Result<Option<Brush>, LevelError> {
        let Transform { sx, kx, ky, sy, tx, ty } = transform;
        let [sx, kx, ky, sy, tx, ty] = [sx, kx, ky, sy, tx, ty].map(f64::from);
        let (page, placement) = (self.page, self.placement);
        let (rings, is_outside) = self.flattener.rings(path, |Point { x, y }| {
            let (x, y) = (sx * x + kx * y + tx, ky * x + sy * y + ty);
            placement.place(Point::new(x - page.min.x, page.max.y - y))
        })?;
        let rule = match rule {
            usvg::FillRule::NonZero => FillRule::NonZero,
            usvg::FillRule::EvenOdd => FillRule::EvenOdd,
        };
        self.ignore("shapes outside the page", is_outside);
        Ok((!rings.is_empty()).then(|| Brush::rings(rings, rule)))
    }

    /// Keeps what a mask lets through by at least a half.
    fn mask(
        &mut self,
        mask: &Mask,
        transform: Transform,
        layer: &mut Canvas,
    ) -> Result<(), LevelError> {
        let frame = PathBuilder::from_rect(mask.rect().to_rect());
        let frame = self.brush(&frame, usvg::FillRule::NonZero, transform)?;
        layer.keep(frame.unwrap_or_else(|| outline(Vec::new())))?;
        if has_images(mask.root()) {
            self.ignore("masks made of images or patterns", true);
        } else {
            let mut window = Canvas::plain(&self.blank);
            let inside =
                Inherited { transform, opacity: 1.0, is_chosen: true, mask: Some(mask.kind()) };
            self.paint(mask.root(), inside, &mut window)?;
            layer.keep(outline(window.solid.polygons()))?;
        }
        mask.mask().map_or(Ok(()), |outer| self.mask(outer, transform, layer))
    }

    /// Keeps what is inside a clip path.
    fn clip(
        &mut self,
        clip: &ClipPath,
        transform: Transform,
        layer: &mut Canvas,
    ) -> Result<(), LevelError> {
        let window = self.cover(clip.root(), transform.pre_concat(clip.transform()))?;
        layer.keep(outline(window.polygons()))?;
        clip.clip_path().map_or(Ok(()), |outer| self.clip(outer, transform, layer))
    }

    /// All that a group in a clip path covers, whatever its colours.
    fn cover(&mut self, group: &Group, parent: Transform) -> Result<Terrain, LevelError> {
        let transform = parent.pre_concat(group.transform());
        let mut covered = Canvas::plain(&self.blank);
        for node in group.children() {
            let brush = match node {
                Node::Group(child) => Some(outline(self.cover(child, transform)?.polygons())),
                Node::Path(path) => match path.fill().filter(|_| path.is_visible()) {
                    Some(fill) => self.brush(path.data(), fill.rule(), transform)?,
                    None => None,
                },
                _ => None,
            };
            if let Some(brush) = brush {
                covered.draw(brush, MaterialId::GROUND)?;
            }
        }
        if let Some(clip) = group.clip_path() {
            self.clip(clip, transform, &mut covered)?;
        }
        Ok(covered.solid)
    }
}

fn outline(polygons: Vec<Polygon>) -> Brush {
    let rings =
        polygons.into_iter().flat_map(|polygon| polygon.holes.into_iter().chain([polygon.outer]));
    Brush::rings(rings.collect::<Vec<_>>(), FillRule::NonZero)
}

fn has_images(group: &Group) -> bool {
    group.children().iter().any(|node| match node {
        Node::Group(child) => has_images(child),
        Node::Path(path) => path.fill().is_some_and(|it| matches!(it.paint(), Paint::Pattern(_))),
        _ => true,
    })
}
