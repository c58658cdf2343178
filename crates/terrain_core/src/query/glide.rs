//! Moving with no gravity: top-down characters, and riders of moving terrain.

use super::body::Body;
use super::face::{FAR, GRAZING};
use super::hit::{length, unit};
use super::member::Member;
use super::walk::MAX_SLIDES;
use super::{Character, Hit, TerrainGroup};
use crate::values::{Affine, Point};

impl TerrainGroup<'_> {
    /// Where a character is carried by the terrain with this number, which was placed by `before`
    /// when the character last moved. Call it ahead of [`move_and_slide`](Self::move_and_slide),
    /// with the terrain of the last move's [`ground`](crate::Movement::ground).
    ///
    /// The character follows in any direction and through any turn, and stays upright. It slides
    /// along the other terrains on its way. With no such terrain it stays where it is.
    ///
    /// ```
    /// # use terrain_core::{Affine, Brush, Character, Point, Terrain, TerrainGroup};
    /// let lift = Terrain::from_brush(Brush::rectangle((0.0, -5.0), (100.0, 10.0), 0.0))?;
    /// let lower = Affine { translation: Point::new(0.0, -30.0), ..Affine::IDENTITY };
    /// let group = TerrainGroup::new([(&lift, lower)]);
    /// let position = group.ride(&Character::new(8.0), (0.0, 8.0), 0, Affine::IDENTITY);
    /// assert_eq!(position, Point::new(0.0, -22.0));
    /// # Ok::<(), terrain_core::Error>(())
    /// ```
    pub fn ride(
        &self,
        character: &Character,
        position: impl Into<Point>,
        terrain: usize,
        before: Affine,
    ) -> Point {
        let position = position.into();
        let carried = || {
            let now = self.members().find(|member| member.index == terrain)?;
            let then =
                Member::new(terrain, now.terrain, before).filter(|_| now.placement != before)?;
            let others = self.without(terrain).drawn_along(character.spine());
            let body = Body::new(&others, character, position)?;
            // It is the lower circle of a capsule that must keep its distance from the ground.
            let foot = if character.top_down { position } else { position - others.spine };
            let motion = now.group_point(then.local_point(foot)) - foot;
            (length(motion) <= FAR).then(|| body.glide(position, motion).0)
        };
        carried().unwrap_or(position)
    }
}

impl Body<'_> {
    /// Moves, sliding along what it meets alike in every direction. Returns where it ends, and the
    /// last thing that it met.
    ///
    /// It is always the whole motion that is laid along a wall. Bending what is left at each wall
    /// would lose speed to every vertex of a curve, and could turn the body back.
    pub(super) fn glide(&self, mut position: Point, motion: Point) -> (Point, Option<Hit>) {
        let (mut along, mut share, mut obstacle) = (motion, 1.0, None::<Hit>);
        for _ in 0..MAX_SLIDES {
            let Some(direction) = unit(along) else { break };
            let Some(hit) = self.advance(position, direction, length(along) * share) else {
                return (position + along * share, obstacle);
            };
            position = position + direction * hit.distance;
            share = (share - hit.distance / length(along)).max(0.0);
            // A wall that the motion leads away from was met only by sliding, and is left again.
            along = motion - hit.normal * motion.dot(hit.normal).min(0.0);
            let blocks = |last: Hit| along.dot(last.normal) < -GRAZING * length(along);
            let previous = obstacle.replace(hit);
            if hit.distance <= self.skin && previous.is_some_and(blocks) {
                break;
            }
        }
        (position, obstacle)
    }
}
