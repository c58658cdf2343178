//! The borders between the regions nearest to each of a set of sites.
//!
//! Each region is a convex frame, cut down by the bisectors to the other sites from the nearest in x
//! outwards, until the rest are too far to matter. For the dozens of sites of a game that is quicker
//! than a triangulation. Every region is closed on its own, so no rounding can let two run together.

use crate::values::Point;

/// A corner of a region, and whether the side that leaves it borders on another region.
type Corner = (Point, bool);

/// Passes each border within the convex `frame` to `found`, once from either side.
pub(super) fn borders(
    mut sites: Vec<Point>,
    frame: [Point; 4],
    mut found: impl FnMut(Point, Point),
) {
    // Adding zero turns -0.0 into 0.0.
    sites.iter_mut().for_each(|site| *site = *site + Point::ZERO);
    sites.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    sites.dedup();
    let (mut region, mut spare) = (Vec::with_capacity(16), Vec::with_capacity(16));
    for (at, &site) in sites.iter().enumerate() {
        region.clear();
        region.extend(frame.map(|corner| (corner - site, false)));
        let mut reach = reach_of(&region);
        let (mut before, mut after) = (sites[..at].iter().rev(), sites[at + 1..].iter());
        let mut is_going = true;
        while std::mem::take(&mut is_going) {
            for other in [before.next(), after.next()].into_iter().flatten() {
                let offset = *other - site;
                is_going |= offset.x * offset.x <= reach;
                if offset.dot(offset) <= reach && cut_down(&region, offset, &mut spare) {
                    std::mem::swap(&mut region, &mut spare);
                    reach = reach_of(&region);
                }
            }
        }
        let Some(&(mut from)) = region.last() else { continue };
        for &to in &region {
            if from.1 {
                found(site + from.0, site + to.0);
            }
            from = to;
        }
    }
}

/// The square of the distance beyond which no site can cut a region, whose own is at the origin.
fn reach_of(region: &[Corner]) -> f64 {
    4.0 * region.iter().fold(-1.0, |most, (corner, _)| corner.dot(*corner).max(most))
}

/// Leaves in `out` what is nearer to the origin than to `other`, unless that is all of the region.
fn cut_down(region: &[Corner], other: Point, out: &mut Vec<Corner>) -> bool {
    let middle = other.dot(other) / 2.0;
    let beyond = |corner: Point| corner.dot(other) - middle;
    if !region.iter().fold(false, |any, corner| any | (beyond(corner.0) > 0.0)) {
        return false;
    }
    out.clear();
    let mut from = region[region.len() - 1];
    for &to in region {
        let (near, far) = (beyond(from.0), beyond(to.0));
        if (near > 0.0) != (far > 0.0) {
            out.push((from.0 + (to.0 - from.0) * (near / (near - far)), far > 0.0 || from.1));
        }
        if far <= 0.0 {
            out.push(to);
        }
        from = to;
    }
    true
}
