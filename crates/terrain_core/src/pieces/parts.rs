//! The connected parts of the solid within a window.

use rustc_hash::FxHashMap;

use crate::contour::{Rings, Section};
use crate::edit::PieceAnchor;
use crate::grid::{CELL_SHIFT, Grid, GridEdge, GridPoint};
use crate::values::Bounds;

/// A piece, or as much of one as is connected within the window.
#[derive(Default)]
pub(crate) struct Part {
    /// With solid on the left, and including any stretches of the frame.
    pub border: Vec<GridEdge>,
    /// The edges between its materials.
    pub buried: Vec<GridEdge>,
    /// Twice the area in square steps.
    pub area: i64,
    /// Whether it goes on beyond the window.
    pub is_open: bool,
}

impl Part {
    /// All parts, in an order that depends on their shapes alone.
    pub fn all(section: &Section) -> Vec<Self> {
        let (rings, buried) = (Rings::link(&section.around_solid()), section.buried());
        let (count, pieces) = rings.group(&buried);
        let mut parts: Vec<Self> = std::iter::repeat_with(Self::default).take(count).collect();
        for (ring, &piece) in rings.rings.iter().zip(&pieces) {
            let part = &mut parts[piece as usize];
            part.border.extend(rings.edges(ring));
            part.area += ring.area;
            part.is_open |= rings.edges(ring).iter().any(|edge| edge.sides.right.is_solid());
        }
        for (&edge, &piece) in buried.iter().zip(&pieces[rings.rings.len()..]) {
            parts[piece as usize].buried.push(edge);
        }
        parts
    }

    pub fn is_anchored(&self, anchors: &[PieceAnchor], grid: Grid) -> bool {
        anchors.iter().any(|anchor| match *anchor {
            PieceAnchor::Material(material) => {
                self.border.iter().any(|edge| edge.sides.left == material)
                    || self.buried.iter().any(|edge| edge.around(material).is_some())
            }
            PieceAnchor::Region(region) => self.touches(region, grid),
        })
    }

    fn touches(&self, region: Bounds, grid: Grid) -> bool {
        let mut winding = 0;
        for (a, b) in self.border.iter().map(|edge| (grid.point(edge.a), grid.point(edge.b))) {
            let sides = region.corners().map(|corner| (b - a).cross(corner - a));
            if Bounds::new(a, b).overlaps(region)
                && !sides.iter().all(|&side| side > 0.0)
                && !sides.iter().all(|&side| side < 0.0)
            {
                return true;
            }
            let (past_a, past_b) = (a.x <= region.min.x, b.x <= region.min.x);
            winding += i32::from(past_a && !past_b && sides[0] > 0.0)
                - i32::from(past_b && !past_a && sides[0] < 0.0);
        }
        winding != 0
    }
}

/// Finds which of a set of parts a point is in.
pub(super) struct Locator<'a> {
    parts: &'a [Part],
    /// The edges that span each column of cells asked about so far, with the number of their part.
    columns: FxHashMap<i32, Vec<(usize, GridEdge)>>,
}

impl<'a> Locator<'a> {
    pub fn new(parts: &'a [Part]) -> Self {
        Self { parts, columns: FxHashMap::default() }
    }

    /// The part that has solid just below the middle of `edge`.
    pub fn below(&mut self, edge: GridEdge) -> Option<usize> {
        let doubled = |point: GridPoint| GridPoint { x: 2 * point.x, y: 2 * point.y };
        let middle = GridPoint { x: edge.a.x + edge.b.x, y: edge.a.y + edge.b.y };
        let column = self.columns.entry(middle.x >> (CELL_SHIFT + 1)).or_insert_with_key(|&col| {
            let spans = |edge: &&GridEdge| {
                (edge.a.x.min(edge.b.x) >> CELL_SHIFT..=edge.a.x.max(edge.b.x) >> CELL_SHIFT)
                    .contains(&col)
            };
            let parts = self.parts.iter().enumerate();
            parts
                .flat_map(|(number, part)| {
                    part.border.iter().filter(spans).map(move |edge| (number, edge.ascending()))
                })
                .collect()
        });
        let is_under = |(_, edge): &&(usize, GridEdge)| {
            let (a, b) = (doubled(edge.a), doubled(edge.b));
            (a.x..b.x).contains(&middle.x) && a.orient(b, middle) > 0
        };
        let mut parts = column.chunk_by(|a, b| a.0 == b.0);
        parts.find(|edges| edges.iter().filter(is_under).count() % 2 == 1).map(|edges| edges[0].0)
    }
}
