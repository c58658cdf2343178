//! The terrain: its state, and how to read and edit it.

use std::fmt;

use crate::clip::{Clipper, Rule};
use crate::edge::GridEdge;
use crate::error::non_negative;
use crate::grid::{CELL_SHIFT, CellKey, Extent, Grid, GridPoint, RANGE, Window};
use crate::history::History;
use crate::index::Index;
use crate::outline::Outline;
use crate::pieces::Census;
use crate::settings::Settings;
use crate::tile::Journal;
use crate::totals::{Totals, mix};
use crate::{
    Bounds, Brush, Change, Edge, Edit, Error, Hardness, MaterialId, PieceRules, Point, Polygon,
    Surface,
};

/// Ground that can be carved, added to and painted, exactly and at the cost of what is touched.
///
/// Every vertex lies on a grid. An edit rounds the vertices that it makes, which moves the edges
/// through them by under a step; all other edges stay as they are. The same edits give the same
/// bits on every platform.
///
/// ```
/// use terrain_core::{Brush, Edit, MaterialId, Terrain};
///
/// let mut terrain = Terrain::from_brush(Brush::rectangle([0.0, -50.0], [400.0, 100.0], 0.0))?;
/// let change = terrain.edit(&Edit::carve(Brush::circle([0.0, 0.0], 30.0)))?;
/// assert!(change.total_removed() > 1400.0);
/// assert_eq!(terrain.material_at([0.0, -10.0]), MaterialId::AIR);
/// # Ok::<(), terrain_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Terrain {
    pub(crate) grid: Grid,
    pub(crate) index: Index,
    pub(crate) totals: Totals,
    pub(crate) settings: Settings,
    settings_hash: u64,
    pub(crate) history: History,
    pub(crate) journal: Journal,
    workbench: Spare,
}

/// The buffers of an edit.
#[derive(Default)]
pub(crate) struct Workbench {
    pub clipper: Clipper,
    pub census: Census,
    /// What the last commit added to the totals.
    gains: Totals,
}

/// Buffers kept for the next edit. A clone starts without them.
#[derive(Default)]
struct Spare(Option<Box<Workbench>>);

impl Clone for Spare {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Terrain {
    /// An empty terrain with a grid step of 1/256, which reaches 1,048,576 units each way.
    pub fn new() -> Self {
        Self::assemble(Grid::default(), Settings::default(), Index::default())
    }

    /// An empty terrain whose vertices are multiples of `step`. It reaches 2^28 steps each way.
    ///
    /// About 1/256 of a pixel is right, so 1/8192 suits a game in metres with 32 pixels to each. A
    /// power of two keeps whole numbers exact.
    ///
    /// # Errors
    /// If the step is not between 1e-9 and 1e9.
    pub fn with_step(step: f64) -> Result<Self, Error> {
        Ok(Self::assemble(Grid::new(step)?, Settings::default(), Index::default()))
    }

    /// A terrain of [`MaterialId::GROUND`] in the shape of `brush`, with the default step.
    ///
    /// # Errors
    /// As for [`Self::edit`].
    pub fn from_brush(brush: impl Into<Brush>) -> Result<Self, Error> {
        let mut terrain = Self::new();
        terrain
            .edit(&Edit::add(brush.into(), MaterialId::GROUND).with_surface(Surface::Original))?;
        Ok(terrain)
    }

    pub(crate) fn assemble(grid: Grid, settings: Settings, index: Index) -> Self {
        let mut totals = Totals::default();
        totals.count(index.edges(), 1);
        let settings_hash = settings.fingerprint(grid.step);
        let (history, journal, workbench) = Default::default();
        Self { grid, index, totals, settings, settings_hash, history, journal, workbench }
    }

    /// Carries out an edit and says what it did.
    ///
    /// # Errors
    /// If a number is not finite, a size or the power is negative, a point is out of range, air is
    /// given as the material, or the edit is past the [`limits`](crate::limits). The terrain is
    /// then unchanged.
    pub fn edit(&mut self, edit: &Edit) -> Result<Change, Error> {
        let mut bench = self.workbench.0.take().unwrap_or_default();
        let result = self.edit_on(edit, &mut bench);
        if result.is_ok() && !bench.clipper.is_bloated() {
            self.workbench.0 = Some(bench);
        }
        result
    }

    fn edit_on(&mut self, edit: &Edit, bench: &mut Workbench) -> Result<Change, Error> {
        let rule = Rule::new(edit, &self.settings.hardness)?;
        bench.clipper.strokes.set_brush(edit.brush(), self.grid)?;
        bench.clipper.plan(&self.index, &rule)?;
        let before = self.checksum();
        let mut change = Change::default();
        let mut extent = self.commit(bench, &rule);
        if !extent.is_empty() {
            change.areas.extend(
                bench.gains.areas().map(|(material, gain)| (material, self.grid.area(gain))),
            );
            if edit.removed_shapes {
                change.removed_shapes = self.removed_shapes(&bench.clipper, &change);
            }
            let taken = self.settle_pieces(bench, extent, &mut change);
            extent.merge(taken);
            change.bounds = Some(self.grid.bounds(extent));
        }
        self.history.close_edit(before, !change.is_miss());
        Ok(change)
    }

    /// Carries out the clipper's plan, and returns a box around the edges that changed.
    pub(crate) fn commit(&mut self, bench: &mut Workbench, rule: &Rule) -> Extent {
        let Workbench { clipper, gains, .. } = bench;
        self.history.save(&self.index, clipper.planned_cells());
        clipper.commit(&mut self.index, rule);
        let mut extent = Extent::EMPTY;
        gains.clear();
        for (edges, sign) in [(&clipper.diff.removed, -1), (&clipper.diff.added, 1)] {
            gains.count(edges.iter().copied().inspect(|edge| extent.merge(edge.extent())), sign);
        }
        if !extent.is_empty() {
            self.journal.record(self.totals.hash, extent.cells());
            self.totals.add(gains);
        }
        extent
    }

    /// Fills or clears the region that closed loops of existing edges wind around.
    pub(crate) fn overwrite(
        &mut self,
        bench: &mut Workbench,
        edges: impl Iterator<Item = GridEdge>,
        material: MaterialId,
    ) -> Extent {
        let rule = Rule::overwrite(material);
        bench.clipper.strokes.set_edges(edges.map(|edge| (edge.a, edge.b)));
        match bench.clipper.plan(&self.index, &rule) {
            Ok(()) => self.commit(bench, &rule),
            Err(_) => unreachable!("this rule has no limits"),
        }
    }

    /// What a material lost is what its removed edges wind around and its added ones do not.
    fn removed_shapes(&self, clipper: &Clipper, change: &Change) -> Vec<(MaterialId, Polygon)> {
        let (mut bench, mut shapes) = (Workbench::default(), Vec::new());
        for (material, _) in change.areas().filter(|&(_, gain)| gain < 0.0) {
            let old = clipper.diff.removed.iter().filter_map(|edge| edge.around(material));
            let new = clipper
                .diff
                .added
                .iter()
                .filter_map(|edge| edge.around(material))
                .map(GridEdge::reversed);
            let mut lost = Self::assemble(self.grid, Settings::default(), Index::default());
            lost.overwrite(&mut bench, old.chain(new), material);
            shapes.extend(lost.polygons().into_iter().map(|polygon| (material, polygon)));
        }
        shapes
    }

    /// The size of a grid step.
    pub fn step(&self) -> f64 {
        self.grid.step
    }

    /// How `material` resists edits.
    pub fn hardness(&self, material: MaterialId) -> Hardness {
        self.settings
            .hardness
            .iter()
            .find(|entry| entry.0 == material)
            .map(|entry| entry.1)
            .unwrap_or_default()
    }

    /// Sets how `material` resists edits.
    ///
    /// # Errors
    /// If the material is air, or the hardness is negative or not finite.
    pub fn set_hardness(&mut self, material: MaterialId, hardness: Hardness) -> Result<(), Error> {
        if !material.is_solid() {
            return Err(Error::Air { what: "a material with a hardness" });
        }
        if let Hardness::Breakable(power) = hardness {
            non_negative("the hardness", power.into())?;
        }
        let mut settings = self.settings.clone();
        settings.hardness.retain(|entry| entry.0 != material);
        settings.hardness.extend((hardness != Hardness::default()).then_some((material, hardness)));
        settings.hardness.sort_unstable_by_key(|entry| entry.0);
        self.change_settings(settings);
        Ok(())
    }

    /// What happens to pieces that an edit cuts off.
    pub fn piece_rules(&self) -> &PieceRules {
        &self.settings.pieces
    }

    /// Sets what happens to pieces that later edits cut off.
    ///
    /// # Errors
    /// If a number is not finite, the minimum area is negative, or an anchor is air.
    pub fn set_piece_rules(&mut self, rules: PieceRules) -> Result<(), Error> {
        rules.check()?;
        self.change_settings(Settings { pieces: rules, hardness: self.settings.hardness.clone() });
        Ok(())
    }

    fn change_settings(&mut self, settings: Settings) {
        if settings != self.settings {
            let before = self.checksum();
            let old = self.swap_settings(settings);
            self.history.save_settings(before, old);
        }
    }

    pub(crate) fn swap_settings(&mut self, settings: Settings) -> Settings {
        self.settings_hash = settings.fingerprint(self.grid.step);
        std::mem::replace(&mut self.settings, settings)
    }

    /// A hash of everything that later edits depend on: the edges, the step, hardness and the piece
    /// rules. It is kept up to date, so asking is free. It finds accidents, not cheats.
    pub fn checksum(&self) -> u64 {
        mix(self.totals.hash ^ self.settings_hash)
    }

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

    /// The smallest box around all solid, or `None` if there is none. It reads every edge; for
    /// culling use [`Self::rough_bounds`].
    pub fn bounds(&self) -> Option<Bounds> {
        let mut extent = Extent::EMPTY;
        self.index.edges().for_each(|edge| extent.merge(edge.extent()));
        (!extent.is_empty()).then(|| self.grid.bounds(extent))
    }

    /// Some box around all solid, at no cost, or `None` if there is none. It may be too large, as it
    /// does not shrink when solid is removed, and so may differ between equal terrains.
    pub fn rough_bounds(&self) -> Option<Bounds> {
        self.index
            .reach()
            .filter(|_| !self.is_empty())
            .map(|reach| self.grid.bounds(reach.extent()))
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
        let window: Window = self.grid.window(bounds);
        let edges = self.index.cells_in(window).flat_map(|cell| cell.owned());
        edges
            .map(|edge| edge.solid_left().public(self.grid))
            .filter(move |edge| Bounds::new(edge.a, edge.b).overlaps(bounds))
    }

    /// One polygon for each connected piece, whatever its materials. Solid that meets at a single
    /// point is not connected. It costs as much as the whole terrain.
    pub fn polygons(&self) -> Vec<Polygon> {
        Polygon::assemble(Outline::whole(&self.index).around_solid(), self.grid)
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

impl Default for Terrain {
    fn default() -> Self {
        Self::new()
    }
}

/// Compares all that [`Terrain::checksum`] covers, and not the history.
impl PartialEq for Terrain {
    fn eq(&self, other: &Self) -> bool {
        self.checksum() == other.checksum()
            && (self.grid, &self.settings) == (other.grid, &other.settings)
            && self.sorted_edges() == other.sorted_edges()
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terrain")
            .field("step", &self.step())
            .field("area", &self.area())
            .field("vertices", &self.vertex_count())
            .field("checksum", &format_args!("{:016x}", self.checksum()))
            .finish_non_exhaustive()
    }
}
