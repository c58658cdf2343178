//! Exact triangles for any closed borders that do not cross, by a constrained Delaunay triangulation.

use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};
use terrain_core::cells::Span;

/// In grid steps.
pub(crate) type Triangles = ConstrainedDelaunayTriangulation<Point2<f64>>;

/// The triangulation, and which of its faces are filled: those that the sorted spans wind around.
pub(crate) fn triangulate(spans: &[Span]) -> Option<(Triangles, Vec<bool>)> {
    let mut mesh = Triangles::with_capacity(spans.len(), 3 * spans.len(), 2 * spans.len());
    let insert = |&[[x, y], _]: &Span| mesh.insert(Point2::new(x.into(), y.into())).ok();
    let starts: Vec<_> = spans.iter().map(insert).collect::<Option<_>>()?;
    // What crossing each directed edge from its right to its left adds to the winding number.
    let mut jumps = vec![0; mesh.num_directed_edges()];
    for (&from, [_, end]) in starts.iter().zip(spans) {
        let to = *starts.get(spans.partition_point(|span| span[0] < *end))?;
        for edge in mesh.try_add_constraint(from, to) {
            jumps[edge.index()] += 1;
            jumps[edge.rev().index()] -= 1;
        }
    }
    let mut windings = vec![None; mesh.num_all_faces()];
    windings[mesh.outer_face().fix().index()] = Some(0);
    let mut front: Vec<_> = mesh.convex_hull().map(|edge| (edge.rev(), 0)).collect();
    while let Some((edge, before)) = front.pop() {
        let winding = &mut windings[edge.face().fix().index()];
        if winding.is_none() {
            let here = before + jumps[edge.fix().index()];
            *winding = Some(here);
            front.extend([(edge.next().rev(), here), (edge.prev().rev(), here)]);
        }
    }
    let filled =
        windings.into_iter().map(|winding| winding.is_some_and(|winding| winding != 0)).collect();
    Some((mesh, filled))
}

/// The border of areas taken together: their spans, sorted, less each pair that runs both ways.
pub(crate) fn joined(spans: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let rising = |[a, b]: Span| if a < b { ([a, b], 1) } else { ([b, a], -1) };
    let mut all: Vec<(Span, i32)> = spans.into_iter().map(rising).collect();
    all.sort_unstable_by_key(|&(span, _)| span);
    let mut rest = Vec::new();
    for same in all.chunk_by(|p, q| p.0 == q.0) {
        let ([a, b], sum) = (same[0].0, same.iter().map(|it| it.1).sum::<i32>());
        let span = if sum > 0 { [a, b] } else { [b, a] };
        rest.extend(std::iter::repeat_n(span, sum.unsigned_abs() as usize));
    }
    rest.sort_unstable();
    rest
}
