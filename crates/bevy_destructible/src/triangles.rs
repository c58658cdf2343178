//! Exact triangles for any rings that do not cross, by a constrained Delaunay triangulation.

use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};
use terrain_core::Point;

pub(crate) type Triangles = ConstrainedDelaunayTriangulation<Point2<f64>>;

/// The triangulation, and which of its faces are filled: those that the rings wind around.
pub(crate) fn triangulate(rings: &[Vec<Point>]) -> Option<(Triangles, Vec<bool>)> {
    let mut mesh = Triangles::new();
    let mut insert = |point: &Point| mesh.insert(Point2::new(point.x, point.y)).ok();
    let rings: Vec<Vec<_>> =
        rings.iter().map(|ring| ring.iter().map(&mut insert).collect()).collect::<Option<_>>()?;
    // What crossing each directed edge from its right to its left adds to the winding number.
    let mut jumps = vec![0; mesh.num_directed_edges()];
    for ring in &rings {
        for (&from, &to) in
            ring.iter().zip(ring.iter().cycle().skip(1)).filter(|(from, to)| from != to)
        {
            for edge in mesh.try_add_constraint(from, to) {
                jumps[edge.index()] += 1;
                jumps[edge.rev().index()] -= 1;
            }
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
