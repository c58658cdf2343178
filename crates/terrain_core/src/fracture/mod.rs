//! Slicing, shattering and loosening: cuts that have no width.
//!
//! A terrain cannot hold such a cut, so it lasts only where it frees a part. The cuts are laid over a
//! window, whose solid falls into *shards* that share the vertices of their borders. The piece rules
//! say which stay, and cuts between those close again. The window grows until all that reaches its
//! frame is sure to stay.

mod fates;
mod partition;
mod sets;
mod voronoi;

use fates::Fate;
use partition::Partition;

use crate::clip::{Arrangement, Budget, Drawing, Ink, Kept, Label, Link, NONE, Rule};
use crate::edit::{Action, Edit, PieceRules};
use crate::grid::{CellBox, Grid, RANGE};
use crate::index::{Diff, Index};
use crate::limits::{Cost, Limits};
use crate::pieces::Part;
use crate::values::{Bounds, Error, MaterialId, Point};

/// A terrain that is about to be cut.
pub(crate) struct Subject<'a> {
    pub grid: Grid,
    pub index: &'a Index,
    pub rules: &'a PieceRules,
    /// Around all that may crack, or `None` if there is no solid.
    pub bounds: Option<Bounds>,
}

/// What one of those edits does.
#[derive(Default)]
pub(crate) struct Fracture {
    /// Takes the loose parts and the crumbs out.
    pub diff: Diff,
    /// In the order of their leftmost points, as are the crumbs.
    pub loose: Vec<Index>,
    pub crumbs: Vec<Index>,
    pub cost: Cost,
}

impl Subject<'_> {
    pub fn cut(&self, edit: &Edit, rule: &Rule, limits: Limits) -> Result<Fracture, Error> {
        let (brush, action) = (edit.brush(), edit.action());
        let mut drawing = match action {
            Action::Shatter => self.cracks(edit, limits)?,
            Action::Slice => Drawing::of(brush, self.grid, Ink::CUT, limits)?,
            _ => Drawing::of(brush, self.grid, Ink::OUTLINE, limits)?,
        };
        let is_whole = edit.shatters_whole();
        let breaks = |label: Label| {
            rule.affected.contains(label.material)
                && (action == Action::Slice || is_whole || label.winding != 0)
        };
        let parts = |link: &Link| match (breaks(link.left()), breaks(link.right())) {
            (true, true) => link.ink.is_cut,
            (left, right) => left != right && action == Action::Shatter,
        };
        let all_cells = self.index.reach().map(|reach| reach.grown(1));
        let mut window = if is_whole { all_cells } else { drawing.window(self.index) };
        loop {
            let all = Arrangement::new(self.index, window, &mut drawing)?;
            if let Some(fracture) = self.divide(&all, &Partition::new(&all, parts), edit, rule) {
                return Ok(fracture);
            }
            window = window.zip(all_cells).and_then(|(window, all_cells)| grow(window, all_cells));
        }
    }

    /// The cracks of a shatter, and the outline of its circle if it has one.
    fn cracks(&self, edit: &Edit, limits: Limits) -> Result<Drawing, Error> {
        let (grid, brush) = (self.grid, edit.brush());
        let sites = brush.shatter().ok_or(Error::NoSites)?.sites()?;
        // Each site makes at least one edge, and finding the regions costs more than counting them.
        Budget::new(limits).spend_edges(sites.len() as u64)?;
        sites.iter().try_for_each(|&site| grid.round(brush.place(site)).map(drop))?;
        let (mut drawing, mut frame) = (Drawing::new(limits), self.bounds);
        if !edit.shatters_whole() {
            drawing = Drawing::of(brush, grid, Ink::OUTLINE, limits)?;
            frame = frame.zip(brush.bounds()?).and_then(|(solid, circle)| overlap(solid, circle));
        }
        let range = Bounds::default().grown(f64::from(RANGE - 1) * grid.step + 0.75 * grid.step);
        let frame = frame.and_then(|frame| overlap(frame.grown(4.0 * grid.step), range));
        let (Some(frame), Some(inverse)) =
            (frame, brush.transform().copied().unwrap_or_default().inverse())
        else {
            return Ok(drawing);
        };

        // Regions work out a shared corner each in their own way. Sites on a lattice put such corners
        // right between two grid points, and this tips them all to the same one.
        let tip = Point::new(0.000_317, 0.000_211) * grid.step;
        let round = |point: Point| {
            let Point { x, y } = brush.place(point) + tip;
            grid.round(Point::new(
                x.clamp(frame.min.x, frame.max.x),
                y.clamp(frame.min.y, frame.max.y),
            ))
        };
        let (mut cracks, mut result) = (Vec::with_capacity(6 * sites.len()), Ok(()));
        voronoi::borders(
            sites,
            frame.corners().map(|corner| inverse.apply(corner)),
            |a, b| match (round(a), round(b)) {
                (Ok(a), Ok(b)) => cracks.push((a.min(b), a.max(b))),
                (Err(error), _) | (_, Err(error)) => result = Err(error),
            },
        );
        result?;
        cracks.sort_unstable_by_key(|(a, b)| u128::from(a.bits()) << 64 | u128::from(b.bits()));
        cracks.dedup();
        cracks.into_iter().try_for_each(|(a, b)| drawing.line(a, b, Ink::CUT))?;
        Ok(drawing)
    }

    /// `None` asks for a larger window.
    fn divide(
        &self,
        all: &Arrangement,
        partition: &Partition,
        edit: &Edit,
        rule: &Rule,
    ) -> Option<Fracture> {
        let Partition { shards, sides } = partition;
        // The sides of a link if only the shards that are `chosen` remain.
        let among = |link: &Link, chosen: [bool; 2]| {
            let old = link.edge.sides;
            let [left, right] = [(old.left, chosen[0]), (old.right, chosen[1])]
                .map(|(material, is_chosen)| if is_chosen { material } else { MaterialId::AIR });
            old.changed(left, right, rule.surface)
        };
        let mut edges: Vec<Vec<Kept>> =
            shards.iter().map(|shard| Vec::with_capacity(shard.links as usize)).collect();
        // Whether a cut in or along a shard has come to nothing, and may have left vertices.
        let mut is_marked = vec![false; shards.len()];
        for (link, &[left, right]) in all.links.iter().zip(sides) {
            for shard in [left, if right == left { NONE } else { right }] {
                if let Some(edges) = edges.get_mut(shard as usize) {
                    edges.extend(
                        among(link, [left == shard, right == shard]).map(|it| link.with(it)),
                    );
                    is_marked[shard as usize] |=
                        link.ink != Ink::NONE && (left == right || left.max(right) == NONE);
                }
            }
        }
        let is_anchored = |shard: usize| {
            !self.rules.anchors.is_empty() && {
                let edges = edges[shard].iter().map(|kept| kept.edge.solid_left());
                let (border, buried) = edges.partition(|edge| edge.sides.is_exposed());
                Part { border, buried, ..Part::default() }
                    .is_anchored(&self.rules.anchors, self.grid)
            }
        };
        let mut is_touched = (edit.action() == Action::Loosen).then(|| vec![false; shards.len()]);
        for (link, sides) in all.links.iter().zip(sides) {
            let Some(is_touched) = &mut is_touched else { break };
            for (label, &shard) in [link.left(), link.right()].into_iter().zip(sides) {
                if let Some(is_touched) = is_touched.get_mut(shard as usize) {
                    *is_touched |= edit.brush().fill().contains(label.winding);
                }
            }
        }
        let fates =
            fates::judge(shards, is_touched.as_deref(), self.rules, self.grid, is_anchored)?;
        let mut fracture = Fracture { cost: all.cost, ..Fracture::default() };
        if fates.iter().all(|&fate| fate == Fate::Stays) {
            return Some(fracture);
        }

        for ((mut edges, &fate), is_marked) in edges.into_iter().zip(&fates).zip(is_marked) {
            let list = match fate {
                Fate::Stays => continue,
                Fate::Loose => &mut fracture.loose,
                Fate::Crumb => &mut fracture.crumbs,
            };
            if is_marked {
                all.rejoin(&mut edges);
            }
            list.push(Index::from_edges(edges.into_iter().map(|kept| kept.edge)));
        }
        let stays = |shard: u32| fates.get(shard as usize) == Some(&Fate::Stays);
        fracture.diff = all.diff(|at, link| among(link, sides[at].map(stays)));
        Some(fracture)
    }
}

/// A long, thin window grows by its width, until that is the terrain's own.
fn grow(window: CellBox, all_cells: CellBox) -> Option<CellBox> {
    let sides = |CellBox { min, max }| [max.row - min.row, max.col - min.col];
    let open = sides(window).into_iter().zip(sides(all_cells)).filter(|(side, most)| side < most);
    let width = open.map(|(side, _)| side).min().unwrap_or(0);
    window.grown(1 + width / 2).intersection(all_cells)
}

fn overlap(a: Bounds, b: Bounds) -> Option<Bounds> {
    a.overlaps(b).then(|| Bounds {
        min: Point::new(a.min.x.max(b.min.x), a.min.y.max(b.min.y)),
        max: Point::new(a.max.x.min(b.max.x), a.max.y.min(b.max.y)),
    })
}
