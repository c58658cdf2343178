//! Levels from SVG drawings.

mod canvas;
mod css;
mod document;
mod entities;
mod flatten;
mod layers;
mod painter;
mod palette;
mod properties;
mod references;
mod rewrite;
mod shade;

use super::{Level, LevelError, LevelSettings, Solid};
use crate::values::{Bounds, MaterialId, Point};
use document::Document;
use painter::paint;
use usvg::{Group, Node};

impl Level {
    /// Reads the filled shapes of an SVG or SVGZ file, in its user units, cut to its page.
    ///
    /// A fill colour that [`LevelSettings::materials`] does not list gets the lowest free id;
    /// [`colors`](Self::colors) tells which. A gradient counts as its average colour. Text,
    /// strokes, images and filters are left out. They are named in a warning, and so is any value
    /// or style rule that is not understood.
    pub fn from_svg(bytes: &[u8], settings: &LevelSettings) -> Result<Self, LevelError> {
        settings.check()?;
        let document = Document::parse(bytes, &settings.layers)?;
        let page = page(&document);
        let mut settings = settings.clone();
        if let Solid::Background { .. } = settings.solid {
            let pixels = paint(&document, page, &LevelSettings::default())?.thumbnail();
            settings.solid = settings.solid.resolved(THUMBNAIL, &pixels);
        }
        let mut level = paint(&document, page, &settings)?;
        level.warnings.extend(settings.unused(&["layers", "solid"]));
        level.check_for_air().finish(&settings)
    }

    /// The level in its fill colours, as a small square image.
    fn thumbnail(&self) -> Vec<[u8; 4]> {
        let mut colors = [[0; 4]; 256];
        for &(material, [r, g, b]) in &self.colors {
            colors[usize::from(material.0)] = [r, g, b, u8::MAX];
        }
        let mut cells = vec![MaterialId::AIR; THUMBNAIL * THUMBNAIL];
        self.terrain.materials_in(self.bounds, THUMBNAIL, &mut cells);
        cells.into_iter().map(|material| colors[usize::from(material.0)]).collect()
    }
}

/// The pixels on a side of the image in which a drawing's background is sought.
const THUMBNAIL: usize = 128;

/// The page in user units, y down. A file without one gets the box around its shapes.
fn page(document: &Document) -> Bounds {
    let size = document.tree.size();
    let drawn = (!document.has_page).then(|| around_shapes(document.tree.root())).flatten();
    (drawn.filter(|drawn| drawn.size().x.min(drawn.size().y) > 0.0))
        .unwrap_or(Bounds::new(Point::ZERO, (size.width().into(), size.height().into())))
}

fn around_shapes(group: &Group) -> Option<Bounds> {
    let boxes = group.children().iter().filter_map(|node| match node {
        Node::Group(child) => around_shapes(child),
        // usvg adds the page's colour, which is clear here, as a shape at the origin.
        Node::Path(path) if path.fill().is_some_and(|fill| fill.opacity().get() == 0.0) => None,
        Node::Path(path) => path.abs_bounding_box().map(|it| {
            Bounds::new(
                (it.left().into(), it.top().into()),
                (it.right().into(), it.bottom().into()),
            )
        }),
        _ => None,
    });
    boxes.reduce(Bounds::union)
}
