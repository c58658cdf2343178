//! The binary snapshot. `docs/saving.md` describes the format.

use super::Origin;
use super::Terrain;
use crate::contour::chains;
use crate::edit::{LoosePieces, PieceAnchor, PieceRules, write_number};
use crate::grid::{CELL, CellKey, GridEdge, GridPoint, RANGE, Sides};
use crate::index::Index;
use crate::values::{Bounds, Error, Hardness, MaterialId, Point, Surface};

const MAGIC: &[u8; 4] = b"TRRN";
const VERSION: u16 = 2;
/// Each is stored as its position here, which is also its place in its enum.
const SURFACES: [Surface; 4] = [Surface::Original, Surface::Cut, Surface::Added, Surface::Broken];
const POLICIES: [LoosePieces; 5] = [
    LoosePieces::Float,
    LoosePieces::Report,
    LoosePieces::Remove,
    LoosePieces::Split,
    LoosePieces::SplitAll,
];

impl Terrain {
    /// A snapshot of about four bytes a vertex, with the step, hardness, wear and piece rules but not
    /// the history. Equal terrains give equal bytes, and every later release reads them.
    ///
    /// ```
    /// use terrain_core::{Brush, Terrain};
    ///
    /// let terrain = Terrain::from_brush(Brush::circle([0.0, 0.0], 100.0))?;
    /// assert_eq!(Terrain::from_bytes(&terrain.to_bytes())?, terrain);
    /// # Ok::<(), terrain_core::Error>(())
    /// ```
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut edges: Vec<_> = self.index.edges().map(GridEdge::solid_left).collect();
        // What version 1 can hold keeps its bytes.
        let is_plain = self.settings.wear.is_empty()
            && self.settings.pieces.loose != LoosePieces::SplitAll
            && edges.iter().all(|edge| edge.sides.surface != Surface::Broken);
        let mut out = MAGIC.to_vec();
        out.extend(if is_plain { 1 } else { VERSION }.to_le_bytes());
        self.settings.write(self.grid.step, &mut out);
        if !is_plain {
            self.settings.write_wear(&mut out);
        }
        edges.sort_unstable_by_key(|edge| (edge.sides, edge.a, edge.b));
        let mut pen = GridPoint::default();
        for path in chains(&edges, |edge| (edge.sides, edge.a), |edge| (edge.sides, edge.b)) {
            let GridEdge { a: start, sides, .. } = path[0];
            write_number(&mut out, path.len() as u64);
            out.extend([sides.left.0, sides.right.0, sides.surface as u8]);
            for point in [start].into_iter().chain(path.iter().map(|edge| edge.b)) {
                for delta in [point.x - pen.x, point.y - pen.y] {
                    write_number(&mut out, (delta << 1 ^ delta >> 31).cast_unsigned().into());
                }
                pen = point;
            }
        }
        write_number(&mut out, 0);
        out.extend(self.checksum().to_le_bytes());
        out
    }

    /// Reads a snapshot. The terrain has the same checksum as the one saved, and behaves the same
    /// under all further edits. Memory use is proportional to the length of `bytes`.
    ///
    /// # Errors
    /// [`Error::NewerSnapshot`] if a later release wrote it, and [`Error::BadSnapshot`] if it is
    /// truncated, damaged or not a snapshot.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut reader = Reader(bytes);
        if &reader.array()? != MAGIC {
            return Err(bad("it is not a terrain snapshot"));
        }
        let version = match u16::from_le_bytes(reader.array()?) {
            version @ 1..=VERSION => version,
            0 => return Err(bad("its version is 0")),
            version => return Err(Error::NewerSnapshot { version, supported: VERSION }),
        };
        let mut blank = reader.settings()?;
        for _ in 0..if version > 1 { reader.byte()? } else { 0 } {
            let [from, to] = reader.array()?.map(MaterialId);
            blank.set_wear(from, to).map_err(|_| bad("its wear is unusable"))?;
        }
        let edges = reader.edges()?;
        let checksum = u64::from_le_bytes(reader.array()?);
        if !reader.0.is_empty() {
            return Err(bad("there are bytes after its end"));
        }
        let terrain = Self::assemble(blank.grid, blank.settings, Index::from_edges(edges));
        match terrain.validate() {
            Err(Error::Invalid { fault, .. }) => Err(bad(fault)),
            _ if terrain.checksum() != checksum => {
                Err(bad("its checksum does not match its content"))
            }
            result => result.map(|()| Self { origin: Origin::Snapshot, ..terrain }),
        }
    }
}

fn bad(cause: &'static str) -> Error {
    Error::BadSnapshot { cause }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (array, rest) = self.0.split_first_chunk().ok_or(bad("it ends too early"))?;
        self.0 = rest;
        Ok(*array)
    }

    fn byte(&mut self) -> Result<u8, Error> {
        self.array().map(u8::from_le_bytes)
    }

    fn float(&mut self) -> Result<f64, Error> {
        self.array().map(f64::from_le_bytes)
    }

    fn point(&mut self) -> Result<Point, Error> {
        Ok(Point::new(self.float()?, self.float()?))
    }

    fn number(&mut self) -> Result<u32, Error> {
        let mut number = 0_u64;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if let (0..0x80, Ok(number)) = (byte, number.try_into()) {
                return Ok(number);
            }
        }
        Err(bad("a number is too large"))
    }

    fn choice<T: Copy>(&mut self, choices: &[T], cause: &'static str) -> Result<T, Error> {
        choices.get(usize::from(self.byte()?)).copied().ok_or(bad(cause))
    }

    /// An empty terrain with the settings, which go through the same checks as a user's.
    fn settings(&mut self) -> Result<Terrain, Error> {
        let mut terrain =
            Terrain::with_step(self.float()?).map_err(|_| bad("its grid step is unusable"))?;
        for _ in 0..u8::try_from(self.number()?).map_err(|_| bad("it has too many materials"))? {
            let (material, power) = (MaterialId(self.byte()?), f32::from_le_bytes(self.array()?));
            let hardness = if power == f32::INFINITY {
                Hardness::Indestructible
            } else {
                Hardness::Breakable(power)
            };
            terrain.set_hardness(material, hardness).map_err(|_| bad("a hardness is unusable"))?;
        }
        let mut rules =
            PieceRules::new(self.choice(&POLICIES, "its policy for loose pieces is unknown")?)
                .with_min_area(self.float()?);
        for _ in 0..self.number()? {
            rules.anchors.push(match self.byte()? {
                0 => PieceAnchor::Material(MaterialId(self.byte()?)),
                1 => PieceAnchor::Region(Bounds { min: self.point()?, max: self.point()? }),
                _ => return Err(bad("a kind of anchor is unknown")),
            });
        }
        terrain.set_piece_rules(rules).map_err(|_| bad("its piece rules are unusable"))?;
        Ok(terrain)
    }

    fn coordinate(&mut self, previous: i32) -> Result<i32, Error> {
        let number = self.number()?;
        let delta = (number >> 1).cast_signed() ^ -(number & 1).cast_signed();
        previous
            .checked_add(delta)
            .filter(|value| (-RANGE..=RANGE).contains(value))
            .ok_or(bad("a point is out of range"))
    }

    fn vertex(&mut self, previous: GridPoint) -> Result<GridPoint, Error> {
        Ok(GridPoint { x: self.coordinate(previous.x)?, y: self.coordinate(previous.y)? })
    }

    fn edges(&mut self) -> Result<Vec<GridEdge>, Error> {
        let (mut edges, mut pen) = (Vec::new(), GridPoint::default());
        while let length @ 1.. = self.number()? {
            let (left, right) = (MaterialId(self.byte()?), MaterialId(self.byte()?));
            let sides = Sides {
                left,
                right,
                surface: self.choice(&SURFACES, "a kind of surface is unknown")?,
            };
            pen = self.vertex(pen)?;
            for _ in 0..length {
                let edge = GridEdge { a: pen, b: self.vertex(pen)?, sides };
                let (origin, far) = (CellKey::owning(edge.a, edge.b).origin(), edge.extent().max);
                if edge.a == edge.b || far.x - origin.x > CELL || far.y - origin.y > CELL {
                    return Err(bad("an edge is empty or too long"));
                }
                edges.push(edge);
                pen = edge.b;
            }
        }
        Ok(edges)
    }
}
