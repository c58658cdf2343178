//! Finds the material and the brush's winding number beside each fragment.

use super::fragment::{Border, Fragment, NO_SOURCE, Source};
use super::snap::Junctions;
use crate::contour::is_sharper_left;
use crate::grid::sweep;
use crate::grid::{CellSegment, GridPoint, Probe};
use crate::index::Cell;
use crate::values::MaterialId;

/// How much the winding number at `probe` differs from that at the corner.
pub(super) fn turns_to(fragments: &[Fragment], probe: Probe) -> i32 {
    fragments.iter().map(|fragment| fragment.segment.crossings_to(probe) * fragment.turn).sum()
}

impl Fragment {
    /// The segment in the direction of its stroke.
    fn course(&self) -> CellSegment {
        let CellSegment { a, b } = self.segment;
        if self.turn < 0 { CellSegment { a: b, b: a } } else { self.segment }
    }

    fn label(&mut self, right: MaterialId, winding: i32) {
        (self.sides.left, self.sides.right) = (right.plus(self.sides.jump()), right);
        self.winding = winding;
    }
}

/// Labels each run of strokes between junctions, and each other fragment, by a ray from the corner.
pub(super) fn by_rays(
    fragments: &mut [Fragment],
    cell: Cell,
    sources: &[Source],
    junctions: &Junctions,
    corner: Border,
) {
    let brush =
        fragments.iter().rposition(|fragment| fragment.turn != 0).map_or(0, |last| last + 1);
    let mut next = 0;
    while let Some(&first) = fragments.get(next) {
        let start = next;
        next += 1;
        if !first.alive {
            continue;
        }
        let mut last = first.course();
        while let Some(stroke) =
            fragments.get(next).filter(|stroke| first.is_stroke & stroke.is_stroke & stroke.alive)
            && stroke.course().a == last.b
            && !junctions.contains(last.b)
        {
            (last, next) = (stroke.course(), next + 1);
        }

        let probe = first.segment.middle();
        let ends = [first.course(), CellSegment { a: last.b, b: last.a }];
        let mut at_junctions =
            ends.into_iter().filter(|end| first.is_stroke && junctions.contains(end.a));
        let material = if first.source != NO_SOURCE {
            first.sides.right
        } else if let Some(material) = at_junctions.find_map(|end| material_around(fragments, end))
        {
            material
        } else {
            // The cell still holds the edges that became fragments, so they are taken off again.
            let old = sources.iter().map(|source| cell.inner()[source.position as usize]);
            let old = old.map(|edge| -edge.segment.crossings_to(probe) * edge.sides.jump());
            let new = fragments.iter().filter(|other| !other.is_stroke);
            let new = new.map(|other| other.segment.crossings_to(probe) * other.sides.jump());
            corner.material.plus(old.chain(new).fold(cell.jumps_to(probe), i32::wrapping_add))
        };
        // A stroke that runs backwards has its own left on the fragment's right.
        let winding =
            corner.winding + turns_to(&fragments[..brush], probe) - i32::from(first.turn < 0);
        for fragment in &mut fragments[start..next] {
            fragment.label(material, winding + i32::from(fragment.turn < 0));
        }
    }
}

/// The material that `stroke` starts in, if the edges at its start tell. It starts at a junction.
fn material_around(fragments: &[Fragment], stroke: CellSegment) -> Option<MaterialId> {
    let [at, onward] = stroke.ends();
    let mut nearest: Option<(GridPoint, MaterialId)> = None;
    for edge in fragments
        .iter()
        .filter(|edge| !edge.is_stroke & edge.alive & edge.segment.ends_at(stroke.a))
    {
        if edge.source == NO_SOURCE || stroke.a.is_on_wall() {
            return None;
        }
        let [a, b] = edge.segment.ends();
        let (end, left) = if a == at { (b, edge.sides.left) } else { (a, edge.sides.right) };
        if nearest.is_none_or(|(best, _)| is_sharper_left(onward, at, end, best)) {
            nearest = Some((end, left));
        }
    }
    nearest.map(|(_, material)| material)
}

/// Sweeps from left to right; each fragment takes its labels from the one below. Needs every edge
/// of the cell among the fragments.
pub(super) fn by_sweep(fragments: &mut Vec<Fragment>, corner: Border) {
    fragments.retain(|fragment| fragment.alive);
    fragments.sort_unstable_by(|a, b| sweep::order(a.segment.ends(), b.segment.ends()));
    let mut along_bottom: Vec<(i32, i32, i32)> = Vec::new();
    for fragment in fragments.iter() {
        for (end, sign) in [(fragment.segment.a, -1), (fragment.segment.b, 1)] {
            if end.y() == 0 {
                along_bottom.push((end.x(), sign * fragment.sides.jump(), sign * fragment.turn));
            }
        }
    }
    along_bottom.sort_unstable();
    let mut along_bottom = along_bottom.into_iter().peekable();
    let (mut material, mut winding) = (corner.material, corner.winding);
    for (i, below) in
        sweep::sweep(fragments.len(), |i| fragments[i].segment.ends()).into_iter().enumerate()
    {
        while let Some((_, jump, turn)) =
            along_bottom.next_if(|&(x, ..)| x <= fragments[i].segment.a.x())
        {
            (material, winding) = (material.plus(jump), winding + turn);
        }
        match below.map(|below| fragments[below as usize]) {
            Some(below) => fragments[i].label(below.sides.left, below.winding + below.turn),
            None => fragments[i].label(material, winding),
        }
    }
}
