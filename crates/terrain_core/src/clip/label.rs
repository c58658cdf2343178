//! Finds the material and the brush's winding number beside each fragment.

use super::cell::{Border, Fragment, NO_SOURCE, Source};
use super::snap::Junctions;
use crate::MaterialId;
use crate::grid::Spot;
use crate::index::Cell;
use crate::segment::Probe;
use crate::sweep;

/// How much the winding number at `probe` differs from that at the corner.
pub(super) fn turns_to(fragments: &[Fragment], probe: Probe) -> i32 {
    fragments.iter().map(|fragment| fragment.segment.crossings_to(probe) * fragment.turn).sum()
}

impl Fragment {
    fn label(&mut self, right: MaterialId, winding: i32) {
        (self.sides.left, self.sides.right) = (right.plus(self.sides.jump()), right);
        self.winding = winding;
    }
}

/// Casts a ray to each fragment, except where a stroke can pass its labels on to the next.
pub(super) fn by_rays(
    fragments: &mut [Fragment],
    cell: Cell,
    sources: &[Source],
    junctions: &Junctions,
    corner: Border,
) {
    let brush =
        fragments.iter().rposition(|fragment| fragment.turn != 0).map_or(0, |last| last + 1);
    // Where the last stroke ended, the material around it, and the winding number on its right.
    let mut previous: Option<(Spot, MaterialId, i32)> = None;
    for i in 0..fragments.len() {
        let fragment = fragments[i];
        if !fragment.alive {
            previous = None;
            continue;
        }
        let (segment, backward) = (fragment.segment, fragment.turn < 0);
        let (start, end) = if backward { (segment.b, segment.a) } else { (segment.a, segment.b) };
        let (material, winding) = match previous {
            Some((at, material, winding))
                if fragment.is_stroke && at == start && !junctions.contains(at) =>
            {
                (material, winding + i32::from(backward))
            }
            _ => {
                let probe = segment.middle();
                let material = if fragment.source == NO_SOURCE {
                    // The cell still holds the edges that became fragments, so they are taken off again.
                    let old = sources.iter().map(|source| cell.inner()[source.position as usize]);
                    let old = old.map(|edge| -edge.segment.crossings_to(probe) * edge.sides.jump());
                    let new = fragments.iter().filter(|other| !other.is_stroke);
                    let new =
                        new.map(|other| other.segment.crossings_to(probe) * other.sides.jump());
                    corner
                        .material
                        .plus(old.chain(new).fold(cell.jumps_to(probe), i32::wrapping_add))
                } else {
                    fragment.sides.right
                };
                (material, corner.winding + turns_to(&fragments[..brush], probe))
            }
        };
        fragments[i].label(material, winding);
        previous = fragment.is_stroke.then_some((end, material, winding - i32::from(backward)));
    }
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
