//! The edges within a window of cells, closed along the window's frame.

use crate::grid::{CELL, CellBox, GridEdge, Sides, Wall};
use crate::index::{Cell, Index, Mark, stretches};
use crate::values::MaterialId;

/// What a window holds.
#[derive(Clone, Default)]
pub(crate) struct Section {
    /// The edges strictly inside, with `a < b`.
    pub inside: Vec<GridEdge>,
    /// The solid parts of the frame, with the inside on the left. Where there is no real edge,
    /// both sides have the same material.
    pub frame: Vec<GridEdge>,
    marks: Vec<Mark>,
}

impl Section {
    pub fn whole(index: &Index) -> Self {
        let mut inside = Vec::with_capacity(index.cells().map(|cell| cell.edges.len()).sum());
        index.edges().for_each(|edge| inside.push(edge));
        Self { inside, ..Self::default() }
    }

    pub fn of(index: &Index, window: CellBox) -> Self {
        let mut section = Self::default();
        section.read(index, window);
        section
    }

    pub fn read(&mut self, index: &Index, window: CellBox) {
        self.inside.clear();
        self.frame.clear();
        for cell in index.cells_in(window) {
            self.inside.extend(cell.inner().iter().map(|edge| edge.global(cell.key)));
            for (wall, framed) in [
                (Wall::Left, cell.key.col == window.min.col),
                (Wall::Bottom, cell.key.row == window.min.row),
            ] {
                if !framed {
                    self.inside.extend(cell.seams_on(wall).map(|edge| edge.global(cell.key)));
                }
            }
        }
        Wall::ALL.into_iter().for_each(|wall| self.read_side(index, wall, window.side(wall)));
    }

    fn read_side(&mut self, index: &Index, wall: Wall, cells: CellBox) {
        let first = self.frame.len();
        let mut previous = None;
        for key in cells.keys() {
            let cell = index.cell(key);
            // Marks leave out some vertices at a cell's corners, where two pieces may touch.
            let before = previous.replace(cell);
            let has_vertex = |cell: Cell, distance| {
                cell.edges.iter().any(|edge| edge.segment.ends_at(wall.spot(distance)))
            };
            let starts_at_vertex =
                || has_vertex(cell, 0) || before.is_some_and(|cell| has_vertex(cell, CELL));
            self.marks.clear();
            cell.mark(wall, 0, &mut self.marks);
            for stretch in
                stretches(&mut self.marks).filter(|stretch| stretch.materials[0].is_solid())
            {
                let (from, to, material) =
                    (wall.spot(stretch.from), wall.spot(stretch.to), stretch.materials[0]);
                let seam =
                    cell.seams_on(wall).find(|seam| seam.segment.a <= from && to <= seam.segment.b);
                let sides = seam.map_or(
                    Sides { left: material, right: material, ..Sides::default() },
                    |seam| seam.sides,
                );
                let (a, b) = (key.global(from), key.global(to));
                match self.frame[first..].last_mut() {
                    Some(last)
                        if seam.is_none()
                            && !stretch.at_vertex
                            && last.b == a
                            && last.sides == sides
                            && !(stretch.from == 0 && starts_at_vertex()) =>
                    {
                        last.b = b
                    }
                    _ => self.frame.push(GridEdge { a, b, sides }),
                }
            }
        }
        if !wall.has_cell_on_left() {
            self.frame[first..].iter_mut().for_each(|edge| *edge = edge.reversed());
        }
    }

    /// The solid materials present, in order.
    pub fn materials(&self) -> Vec<MaterialId> {
        let inside = self.inside.iter().flat_map(|edge| [edge.sides.left, edge.sides.right]);
        let set: crate::values::MaterialSet =
            inside.chain(self.frame.iter().map(|edge| edge.sides.left)).collect();
        (1..=u8::MAX).map(MaterialId).filter(|&material| set.contains(material)).collect()
    }

    /// The edges around `material`, which is on their left.
    pub fn around(&self, material: MaterialId) -> Vec<GridEdge> {
        let frame = self.frame.iter().copied().filter(|edge| edge.sides.left == material);
        self.inside.iter().filter_map(|edge| edge.around(material)).chain(frame).collect()
    }

    /// The edges around all solid, which is on their left.
    pub fn around_solid(&self) -> Vec<GridEdge> {
        let exposed =
            self.inside.iter().filter(|edge| edge.sides.is_exposed()).map(|edge| edge.solid_left());
        let mut edges = Vec::with_capacity(self.inside.len() + self.frame.len());
        exposed.for_each(|edge| edges.push(edge));
        edges.extend_from_slice(&self.frame);
        edges
    }

    /// The borders between two solids.
    pub fn buried(&self) -> Vec<GridEdge> {
        self.inside.iter().copied().filter(|edge| !edge.sides.is_exposed()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::Rings;
    use super::*;
    use crate::grid::{CellKey, GridPoint};

    #[test]
    fn pieces_that_touch_at_a_cells_corner_on_the_frame_stay_apart() {
        let sides = Sides { left: MaterialId::GROUND, right: MaterialId::AIR, ..Sides::default() };
        let hourglass = [1, -1].into_iter().flat_map(|sign| {
            let ring = [(0, 0), (5, 10), (0, 10), (-5, 10), (0, 0)]
                .map(|(x, y)| GridPoint { x: sign * x, y: CELL + sign * y });
            (0..4).map(move |i| GridEdge { a: ring[i], b: ring[i + 1], sides })
        });
        let window = CellBox { min: CellKey { row: 0, col: 0 }, max: CellKey { row: 1, col: 0 } };
        let section = Section::of(&Index::from_edges(hourglass), window);
        let rings = Rings::link(&section.around_solid()).rings;
        assert_eq!(rings.iter().map(|ring| ring.area).collect::<Vec<_>>(), [50, 50]);
    }
}
