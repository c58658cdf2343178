//! The check of everything that a terrain promises. Tests, fuzzers and the snapshot reader call it.

use super::Terrain;
use crate::grid::sweep;
use crate::grid::{BoxSearch, CELL, CellEdge, Sides, Spot, Wall};
use crate::index::{Cell, Index, Totals, stretches};
use crate::values::{Error, MaterialId, Point, Surface};

type Fault = (&'static str, Spot);

impl Terrain {
    /// Checks the terrain's invariant, at about the cost of building it: no edges cross or overlap,
    /// none passes through the pixel of another vertex in its cell, every face has one material,
    /// and the areas and checksum match the edges. No edit can break it, so a failure is a bug
    /// worth reporting.
    ///
    /// # Errors
    /// [`Error::Invalid`], with the rule that is broken and where.
    pub fn validate(&self) -> Result<(), Error> {
        let mut search = BoxSearch::default();
        for cell in self.index.cells() {
            check_edges(cell, &mut search)
                .and_then(|()| check_faces(cell))
                .and_then(|()| check_walls(&self.index, cell))
                .map_err(|(fault, spot)| Error::Invalid {
                    fault,
                    near: self.grid.point(cell.key.global(spot)),
                })?;
        }
        let mut totals = Totals::default();
        totals.count(self.index.edges(), 1);
        if (totals.hash, totals.edges) != (self.totals.hash, self.totals.edges)
            || !totals.areas().eq(self.totals.areas())
        {
            return Err(Error::Invalid {
                fault: "the totals do not match the edges",
                near: Point::ZERO,
            });
        }
        Ok(())
    }
}

fn ensure(holds: bool, fault: &'static str, near: Spot) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err((fault, near)) }
}

fn check_edges(cell: Cell, search: &mut BoxSearch) -> Result<(), Fault> {
    ensure(!cell.edges.is_empty(), "an empty cell is stored", Spot::default())?;
    for (i, &CellEdge { segment, sides }) in cell.edges.iter().enumerate() {
        let is_seam = Wall::under(segment.a, segment.b).is_some();
        ensure(segment.a < segment.b, "an edge is empty or stored backwards", segment.a)?;
        ensure(
            is_seam == (i >= cell.inner().len()),
            "an edge is stored as the wrong kind",
            segment.a,
        )?;
        ensure(sides.left != sides.right, "an edge has one material on both sides", segment.a)?;
        ensure(
            sides.is_exposed() || sides.surface == Surface::Original,
            "a buried edge has a surface",
            segment.a,
        )?;
    }
    let edges = cell.inner();
    search.reset(edges, |edge| edge.segment.span(), edges.len());
    for (i, edge) in edges.iter().map(|edge| edge.segment).enumerate() {
        let mut result = Ok(());
        search.near(edge, i + 1, |other| {
            let other = edges[other].segment;
            let grazes = edge.meets(other.a)
                || edge.meets(other.b)
                || other.meets(edge.a)
                || other.meets(edge.b);
            result = result
                .and(ensure(
                    edge != other && edge.crossing(other).is_none(),
                    "two edges cross",
                    edge.a,
                ))
                .and(ensure(!grazes, "an edge passes through the pixel of a vertex", edge.a));
        });
        result?;
    }
    Ok(())
}

/// Each face has one material if the jumps cancel around every vertex and each edge agrees with
/// what is below it.
fn check_faces(cell: Cell) -> Result<(), Fault> {
    let mut edges = cell.inner().to_vec();
    let mut ends: Vec<(Spot, i32)> = edges
        .iter()
        .flat_map(|edge| {
            [(edge.segment.a, -edge.sides.jump()), (edge.segment.b, edge.sides.jump())]
        })
        .collect();
    ends.sort_unstable();
    for ends in ends.chunk_by(|a, b| a.0 == b.0).filter(|ends| !ends[0].0.is_on_wall()) {
        ensure(
            ends.iter().fold(MaterialId::AIR, |sum, end| sum.plus(end.1)) == MaterialId::AIR,
            "a ring is not closed",
            ends[0].0,
        )?;
    }
    edges.sort_unstable_by(|a, b| sweep::order(a.segment.ends(), b.segment.ends()));
    let mut along_bottom = ends.iter().filter(|end| end.0.y() == 0).peekable();
    let mut bottom = cell.corner;
    for (edge, below) in edges.iter().zip(sweep::sweep(edges.len(), |i| edges[i].segment.ends())) {
        while let Some(end) = along_bottom.next_if(|end| end.0.x() <= edge.segment.a.x()) {
            bottom = bottom.plus(end.1);
        }
        let material = below.map_or(bottom, |below| edges[below as usize].sides.left);
        ensure(edge.sides.right == material, "a face has two materials", edge.segment.a)?;
    }
    Ok(())
}

/// A missing seam can also lie between two absent cells. It then starts beside one that is stored.
fn check_walls(index: &Index, cell: Cell) -> Result<(), Fault> {
    Wall::ALL.into_iter().try_for_each(|wall| check_wall(index, cell, wall))?;
    let beside = [Wall::Left, Wall::Right].map(|wall| index.cell(cell.key.across(wall)));
    beside.into_iter().filter(|cell| cell.edges.is_empty()).try_for_each(|cell| {
        check_wall(index, cell, Wall::Top).and(check_wall(index, cell, Wall::Bottom))
    })
}

/// A wall has seams exactly where its two sides differ, and both cells hold them.
fn check_wall(index: &Index, cell: Cell, wall: Wall) -> Result<(), Fault> {
    let neighbour = index.cell(cell.key.across(wall));
    let mut seams: Vec<_> = cell.seams_on(wall).collect();
    let mut copies: Vec<_> = neighbour
        .seams_on(wall.opposite())
        .map(|seam| seam.global(neighbour.key).local(cell.key))
        .collect();
    seams.sort_unstable();
    copies.sort_unstable();
    ensure(seams == copies, "two cells disagree on their seams", wall.spot(CELL / 2))?;
    ensure(
        seams.is_sorted_by(|a, b| a.segment.b <= b.segment.a),
        "two seams overlap",
        wall.spot(CELL / 2),
    )?;

    let (mut marks, lane) = (Vec::new(), usize::from(!wall.has_cell_on_left()));
    cell.mark(wall, lane, &mut marks);
    neighbour.mark(wall.opposite(), 1 - lane, &mut marks);
    stretches(&mut marks).try_for_each(|stretch| {
        let (from, [left, right]) = (wall.spot(stretch.from), stretch.materials);
        let seam =
            seams.binary_search_by_key(&from, |seam| seam.segment.a).ok().map(|at| seams[at]);
        let agrees = match seam {
            Some(CellEdge { segment, sides }) => {
                segment.b == wall.spot(stretch.to) && sides == Sides { left, right, ..sides }
            }
            None => left == right,
        };
        ensure(agrees, "the materials beside a wall do not match its seams", from)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::values::Bounds;

    #[test]
    fn seam_missing_between_absent_cells_is_found() {
        let whole = Terrain::from_brush(Bounds::new([0.0, 0.0], [320.0, 128.0])).unwrap();
        let edges = whole.index.edges().filter(|edge| edge.a.x != 2 * CELL || edge.a.y != 0);
        let broken =
            Terrain::assemble(whole.grid, whole.settings.clone(), Index::from_edges(edges));
        assert!(matches!(Terrain::from_bytes(&broken.to_bytes()), Err(Error::BadSnapshot { .. })));
    }
}
