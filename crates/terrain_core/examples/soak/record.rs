//! The material at a lattice of points, worked out from distances alone.

use terrain_core::{Bounds, MaterialId, Point, Terrain};

pub const SIDE: f64 = 2048.0;
pub const SPACING: usize = 8;
/// A sample this close to a brush's true outline may fall on either side of its polygon.
pub const DOUBT: f64 = 0.25;
const ROW: usize = SIDE as usize / SPACING;

/// `None` where it is in doubt.
pub type Sample = Option<MaterialId>;
/// Two ends and a radius.
pub type Capsule = (Point, Point, f64);

#[derive(Clone)]
pub struct Record(Vec<Sample>);

fn point(at: usize) -> Point {
    Point::new((at % ROW * SPACING) as f64 + 0.3, (at / ROW * SPACING) as f64 + 0.7)
}

/// The samples in `bounds`, and a few around it.
fn near(Bounds { min, max }: Bounds) -> impl Iterator<Item = usize> {
    let range = |low: f64, high: f64| low as usize / SPACING..ROW.min(high as usize / SPACING + 1);
    range(min.y, max.y).flat_map(move |y| range(min.x, max.x).map(move |x| y * ROW + x))
}

impl Record {
    pub fn new(material: impl Fn(Point) -> MaterialId) -> Self {
        Self((0..ROW * ROW).map(|at| Some(material(point(at)))).collect())
    }

    /// The sample that is at `place`.
    pub fn at(&self, place: Point) -> Sample {
        self.0[near(Bounds::new(place, place)).next()?]
    }

    /// Changes the samples in a capsule, and forgets those within `doubt` of its outline.
    pub fn change(
        &mut self,
        (a, b, radius): Capsule,
        doubt: f64,
        change: impl Fn(&Self, Point) -> Sample,
    ) {
        let changed = near(Bounds::new(a, b).grown(radius + doubt)).filter_map(|at| {
            let along = if a == b { 0.0 } else { (point(at) - a).dot(b - a) / (b - a).dot(b - a) };
            let depth = radius - (a + (b - a) * along.clamp(0.0, 1.0) - point(at)).length();
            (depth >= -doubt).then(|| (at, change(self, point(at)).filter(|_| depth >= doubt)))
        });
        for (at, sample) in changed.collect::<Vec<_>>() {
            self.0[at] = sample;
        }
    }

    /// Moves the samples of `piece` out of the record. It must have the materials that they had.
    pub fn take(&mut self, piece: &Terrain) -> Result<(), String> {
        for at in piece.bounds().into_iter().flat_map(|bounds| near(bounds.grown(DOUBT))) {
            // A cut can pass as close to a sample as it likes, and later edits round it.
            if piece.closest_point(point(at), DOUBT).is_some() {
                self.0[at] = None;
            }
            let found = piece.material_at(point(at));
            match self.0[at].filter(|_| found.is_solid()) {
                Some(expected) if expected != found => {
                    return Err(format!(
                        "a piece has {found:?} at {:?}, not {expected:?}",
                        point(at)
                    ));
                }
                Some(_) => self.0[at] = Some(MaterialId::AIR),
                None => {}
            }
        }
        Ok(())
    }

    /// Returns how many samples were compared.
    pub fn check(&self, terrain: &Terrain) -> Result<usize, String> {
        let mut known =
            self.0.iter().enumerate().filter_map(|(at, material)| Some((point(at), (*material)?)));
        known.try_fold(0, |count, (point, expected)| match terrain.material_at(point) {
            found if found == expected => Ok(count + 1),
            found => Err(format!("{found:?} at {point:?}, expected {expected:?}")),
        })
    }
}
