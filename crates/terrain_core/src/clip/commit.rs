//! Writes a plan to the index, and rebuilds the seams beside it.

use super::{Clipper, Rule};
use crate::grid::{CellEdge, CellKey, CellSegment, Sides, Wall};
use crate::index::{Diff, Index, Mark, stretches};

#[derive(Default)]
pub(super) struct Buffers {
    keys: Vec<CellKey>,
    marks: Vec<Mark>,
    old: Vec<CellEdge>,
    new: Vec<CellEdge>,
    edges: Vec<CellEdge>,
}

impl Clipper {
    /// Carries out the plan, which was made for this index and rule, and fills in the diff.
    pub fn commit(&mut self, index: &mut Index, rule: &Rule) {
        let Self { plan, splices, diff, seams, commit: buffers, .. } = self;
        diff.removed.clear();
        diff.added.clear();
        buffers.keys.clear();
        buffers
            .keys
            .extend(plan.iter().filter(|planned| planned.absent).map(|planned| planned.key));
        index.insert(&buffers.keys);

        buffers.keys.clear();
        for planned in plan.iter() {
            let (removed, added) =
                (&splices.removed[planned.removed.clone()], &splices.added[planned.added.clone()]);
            let mut cell = index.cell_mut(planned.key);
            let edges = cell.edges();
            diff.removed.extend(removed.iter().map(|&at| edges[at as usize].global(planned.key)));
            diff.added.extend(added.iter().map(|edge| edge.global(planned.key)));
            cell.set_corner(planned.corner);
            cell.splice(removed, added);
            if cell.edges().is_empty() || !seams.is_empty() {
                buffers.keys.push(planned.key);
            }
        }
        for &(key, wall) in seams.iter() {
            buffers.rebuild_seams(index, key, wall, rule, diff);
        }
        index.prune(&buffers.keys);
    }
}

impl Buffers {
    /// Puts a seam wherever the materials on the two sides of the wall differ.
    fn rebuild_seams(
        &mut self,
        index: &mut Index,
        key: CellKey,
        wall: Wall,
        rule: &Rule,
        diff: &mut Diff,
    ) {
        let Self { marks, old, new, edges, .. } = self;
        let both = [(key, wall), (key.across(wall), wall.opposite())];
        marks.clear();
        for (key, wall) in both {
            index.cell(key).mark(wall, usize::from(!wall.has_cell_on_left()), marks);
        }
        old.clear();
        old.extend(index.cell(key).seams_on(wall));
        old.sort_unstable();
        new.clear();
        for stretch in stretches(marks) {
            let segment = CellSegment { a: wall.spot(stretch.from), b: wall.spot(stretch.to) };
            let covering = old.get(old.partition_point(|seam| seam.segment.b <= segment.a));
            let was = covering
                .filter(|seam| seam.segment.a <= segment.a)
                .map_or(Sides::default(), |seam| seam.sides);
            let Some(sides) = rule.sides(was, stretch.materials[0], stretch.materials[1]) else {
                continue;
            };
            match new.last_mut() {
                Some(last)
                    if last.segment.b == segment.a && last.sides == sides && !stretch.at_vertex =>
                {
                    last.segment.b = segment.b
                }
                _ => new.push(CellEdge { segment, sides }),
            }
        }
        if old == new {
            return;
        }
        diff.removed.extend(
            old.iter().filter(|seam| new.binary_search(seam).is_err()).map(|seam| seam.global(key)),
        );
        diff.added.extend(
            new.iter().filter(|seam| old.binary_search(seam).is_err()).map(|seam| seam.global(key)),
        );
        for (holder, wall) in both {
            let mut cell = index.cell_mut(holder);
            edges.clear();
            edges.extend(cell.edges().iter().filter(|edge| edge.wall() != Some(wall)));
            edges.extend(new.iter().map(|seam| seam.global(key).local(holder)));
            cell.set_edges(edges);
        }
    }
}
