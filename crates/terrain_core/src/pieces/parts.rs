//! The connected parts of the solid within a window.

use rustc_hash::FxHashMap;

use crate::contour::Rings;
use crate::edit::PieceAnchor;
use crate::grid::{Grid, GridBox, GridEdge};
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

/// All parts of a window.
pub(super) struct Parts {
    /// In the order of their [keys](Part::key).
    pub list: Vec<Part>,
    rings: Rings,
    /// The part of each ring.
    owners: Vec<u32>,
}

impl Parts {
    /// The parts have no buried edges until they are [given](Self::bury) some.
    pub fn new(border: &[GridEdge]) -> Self {
        let rings = Rings::link(border);
        let (count, owners) = rings.group(&[]);
        let mut list: Vec<_> = std::iter::repeat_with(Part::default).take(count).collect();
        for (ring, &owner) in rings.rings.iter().zip(&owners) {
            let part = &mut list[owner as usize];
            part.border.extend(rings.edges(ring));
            part.area += ring.area;
            part.is_open |= rings.edges(ring).iter().any(|edge| edge.sides.right.is_solid());
        }
        Self { list, rings, owners }
    }

    /// The part of each edge of the border, in the order in which it was given.
    pub fn owners(&self) -> Vec<u32> {
        self.rings.spread(&self.owners)
    }

    /// Gives each of the `buried` edges, which have `a < b`, to its part.
    pub fn bury(&mut self, buried: &[GridEdge]) {
        if buried.is_empty() {
            return;
        }
        let (heads, chains) = chains(buried, &self.rings);
        let owners = &self.rings.group(&heads).1[self.owners.len()..];
        for (&edge, chain) in buried.iter().zip(chains) {
            self.list[owners[chain] as usize].buried.push(edge);
        }
    }

    /// As [`Self::bury`], but only the `wanted` parts are sure to get all their edges.
    pub fn bury_in(&mut self, mut buried: Vec<GridEdge>, wanted: impl Fn(usize, &Part) -> bool) {
        let mut extent = GridBox::EMPTY;
        for (_, part) in self.list.iter().enumerate().filter(|&(i, part)| wanted(i, part)) {
            part.border.iter().for_each(|edge| extent.include(edge.a));
        }
        buried.retain(|edge| extent.contains(edge.a));
        self.bury(&buried);
    }
}

impl Part {
    /// The first edge from its leftmost point, which for a whole piece is the same in every window.
    pub fn key(&self) -> GridEdge {
        self.border[0]
    }

    pub fn edges(&self) -> impl Iterator<Item = GridEdge> {
        self.border.iter().chain(&self.buried).copied()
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

/// Gathers buried edges, with `a < b`, that follow one another within one part, so that only the first
/// has to be located. Returns the first edge of each chain, and the chain of each edge.
fn chains(buried: &[GridEdge], rings: &Rings) -> (Vec<GridEdge>, Vec<usize>) {
    const UNKNOWN: usize = usize::MAX;
    let ending: FxHashMap<_, _> = buried.iter().map(|edge| edge.b.bits()).zip(0_u32..).collect();
    let (mut heads, mut chains, mut trail) = (Vec::new(), vec![UNKNOWN; buried.len()], Vec::new());
    for mut current in 0..buried.len() {
        while chains[current] == UNKNOWN {
            let edge = buried[current];
            if let Some(&before) = ending.get(&edge.a.bits()).filter(|_| !rings.is_pinch(edge.a)) {
                trail.push(std::mem::replace(&mut current, before as usize));
            } else {
                chains[current] = heads.len();
                heads.push(edge);
            }
        }
        trail.drain(..).for_each(|edge| chains[edge] = chains[current]);
    }
    (heads, chains)
}
