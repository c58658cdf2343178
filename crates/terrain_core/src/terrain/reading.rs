//! Reading a terrain's shape.

use super::Terrain;
use crate::contour::Section;
use crate::grid::{CELL_SHIFT, CellBox, CellKey, GridBox, GridEdge, GridPoint, RANGE, Wall};
use crate::values::{Bounds, Edge, MaterialId, Point, Polygon};

impl Terrain {
    /// Whether there is no solid at all.
    pub fn is_empty(&self) -> bool {
        self.totals.edges == 0
    }

    /// The area of all solid.
    pub fn area(&self) -> f64 {
        self.grid.area(-self.totals.area(MaterialId::AIR))
    }

    /// The area of one material; 0 for air.
    pub fn area_of(&self, material: MaterialId) -> f64 {
        self.grid.area(self.totals.area(material).max(0))
    }

    /// Each material that is present, in order, with its area.
    pub fn areas(&self) -> impl Iterator<Item = (MaterialId, f64)> + '_ {
        self.totals.areas().map(|(material, area)| (material, self.grid.area(area)))
    }

    /// How many vertices are stored, counting one for each of [`Self::edges`].
    pub fn vertex_count(&self) -> usize {
        self.totals.edges
    }

    /// Whether cells hold so many edges, on average, that a finer step would be many times as fast.
    /// Ground in pixels has a few dozen in each. For the Bevy plugin, and not a supported API.
    #[doc(hidden)]
    pub fn is_crowded(&self) -> bool {
        const MANY: usize = 512;
        self.totals.edges > MANY && self.totals.edges > MANY * self.index.cell_count()
    }

    /// The smallest box around all solid, or `None` if there is none. It reads the edges near the
    /// box's sides; for culling use [`Self::rough_bounds`].
    pub fn bounds(&self) -> Option<Bounds> {
        let (reach, mut extent) = (self.index.reach()?, GridBox::EMPTY);
        for cell in Wall::ALL.into_iter().flat_map(|wall| self.index.cells_in(reach.side(wall))) {
            cell.edges.iter().for_each(|edge| extent.merge(edge.global(cell.key).extent()));
        }
        Some(self.grid.bounds(extent))
    }

    /// A box around all solid, at no cost, or `None` if there is none. Each side may be up to 16,384
    /// grid steps too far out. Equal terrains give the same box.
    pub fn rough_bounds(&self) -> Option<Bounds> {
        self.index.reach().map(|reach| self.grid.bounds(reach.extent()))
    }

    /// The material at `point`. A point exactly on an edge gets the material below it, or to its
    /// right if the edge is vertical. A point that is not finite is in air.
    pub fn material_at(&self, point: impl Into<Point>) -> MaterialId {
        /// Points are placed to 2^-24 of a step.
        const FINE: u32 = 24;
        let Point { x, y } = self.grid.steps(point.into());
        if !(x.abs() <= f64::from(RANGE) && y.abs() <= f64::from(RANGE)) {
            return MaterialId::AIR;
        }
        let (x, y) =
            ((x * f64::from(1 << FINE)).floor() as i64, (y * f64::from(1 << FINE)).ceil() as i64);
        let key = CellKey {
            row: ((y - 1) >> (FINE + CELL_SHIFT)) as i32,
            col: (x >> (FINE + CELL_SHIFT)) as i32,
        };
        let GridPoint { x: left, y: bottom } = key.origin();
        let (x, y) = (x - (i64::from(left) << FINE), y - (i64::from(bottom) << FINE));
        let cell = self.index.cell(key);
        cell.inner().iter().fold(cell.corner, |material, edge| {
            let segment = edge.segment;
            let from_a =
                (x - (i64::from(segment.a.x()) << FINE), y - (i64::from(segment.a.y()) << FINE));
            let above = i64::from(segment.dx()) * from_a.1 > i64::from(segment.dy()) * from_a.0;
            material.plus(
                segment.crossings(from_a.0 >= 0, i64::from(segment.b.x()) << FINE <= x, above)
                    * edge.sides.jump(),
            )
        })
    }

    /// Every edge once, in no particular order.
    pub fn edges(&self) -> impl Iterator<Item = Edge> + '_ {
        self.index.edges().map(|edge| edge.solid_left().public(self.grid))
    }

    /// Each edge whose box overlaps `bounds`, once, in no particular order.
    pub fn edges_in(&self, bounds: Bounds) -> impl Iterator<Item = Edge> + '_ {
        let window: CellBox = self.grid.window(bounds);
        let edges = self.index.cells_in(window).flat_map(|cell| cell.owned());
        edges
            .map(|edge| edge.solid_left().public(self.grid))
            .filter(move |edge| Bounds::new(edge.a, edge.b).overlaps(bounds))
    }

    /// One polygon for each connected piece, whatever its materials. Solid that meets at a single
    /// point is not connected. It costs as much as the whole terrain.
    pub fn polygons(&self) -> Vec<Polygon> {
        Polygon::assemble(Section::whole(&self.index).around_solid(), self.grid)
    }

    /// One polygon for each connected region of `material`; none for air.
    pub fn polygons_of(&self, material: MaterialId) -> Vec<Polygon> {
        let edges = self
            .index
            .edges()
            .filter_map(|edge| edge.around(material))
            .filter(|_| material.is_solid());
        Polygon::assemble(edges.collect(), self.grid)
    }

    pub(crate) fn sorted_edges(&self) -> Vec<GridEdge> {
        let mut edges: Vec<_> = self.index.edges().map(GridEdge::solid_left).collect();
        edges.sort_unstable();
        edges
    }
}
