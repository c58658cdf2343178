//! Makes neighbouring tiles share their vertices.

use terrain_core::{Bounds, Edge, Point};

/// The vertices that lie on a tile's border, also those that only the next tile uses.
///
/// A triangle's side that runs past such a vertex would leave a hairline crack beside it.
pub(super) struct BorderVertices {
    tile: Bounds,
    /// Sorted by x and then y.
    points: Vec<Point>,
}

impl BorderVertices {
    pub(super) fn new(tile: Bounds, edges: &[Edge]) -> Self {
        let ends = edges.iter().flat_map(|edge| [edge.a, edge.b]);
        let mut points: Vec<Point> = ends.filter(|end| along_border(tile, *end, *end)).collect();
        points.sort_unstable_by(compare);
        points.dedup();
        Self { tile, points }
    }

    /// The points of `ring`, and the vertices that it passes on the border.
    pub(super) fn insert_into(&self, ring: &[Point]) -> Vec<Point> {
        let mut result = Vec::with_capacity(ring.len());
        for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            result.push(a);
            if along_border(self.tile, a, b) {
                let (first, span) = (result.len(), Bounds::new(a, b));
                let from = self.points.partition_point(|p| compare(p, &span.min).is_le());
                let passed =
                    self.points[from..].iter().take_while(|p| compare(p, &span.max).is_lt());
                result.extend(passed.filter(|point| span.contains(**point)));
                if a != span.min {
                    result[first..].reverse();
                }
            }
        }
        result
    }
}

fn along_border(tile: Bounds, a: Point, b: Point) -> bool {
    (a.x == b.x && (a.x == tile.min.x || a.x == tile.max.x))
        || (a.y == b.y && (a.y == tile.min.y || a.y == tile.max.y))
}

fn compare(a: &Point, b: &Point) -> std::cmp::Ordering {
    // Adding zero turns -0.0 into 0.0.
    (a.x + 0.0).total_cmp(&(b.x + 0.0)).then((a.y + 0.0).total_cmp(&(b.y + 0.0)))
}
