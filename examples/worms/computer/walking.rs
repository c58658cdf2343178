//! Walking without falling: each stretch is tried on a copy of the body first.

use crate::rules::{Body, Controls, Jump, RATE, Surroundings, WALK_SPEED, Worm};

/// The steps that are tried, and then walked, at a time.
const STRETCH: u32 = 12;

pub struct Walk {
    /// -1 or 1, or 0 to stand still.
    direction: f32,
    steps: u32,
    /// Steps that are known to be safe.
    cleared: u32,
}

impl Walk {
    pub fn new(direction: f32, steps: u32) -> Self {
        Self { direction, steps, cleared: 0 }
    }

    pub fn pause(steps: u32) -> Self {
        Self { direction: 0.0, steps, cleared: steps }
    }

    /// Works the controls for one step. Returns whether the walk goes on.
    pub fn steer(
        &mut self,
        worm: &Worm,
        body: &Body,
        world: &Surroundings,
        controls: &mut Controls,
    ) -> bool {
        if self.steps == 0 {
            return false;
        }
        self.steps -= 1;
        if body.ground.is_none() {
            return true;
        }
        if self.direction * worm.facing < 0.0 {
            controls.walk = self.direction;
            return true;
        }
        if self.cleared == 0 {
            if self.progress(*body, None, world) < 5.0 {
                let gets_on = |&jump: &Jump| self.progress(*body, Some(jump), world) > 15.0;
                controls.presses.jump = [Jump::Long, Jump::High].into_iter().find(gets_on);
                return controls.presses.jump.is_some();
            }
            self.cleared = STRETCH;
        }
        self.cleared -= 1;
        controls.walk = self.direction;
        true
    }

    /// How far a jump, or a stretch of walking, gets. It is 0 if it would hurt.
    fn progress(&self, mut body: Body, jump: Option<Jump>, world: &Surroundings) -> f32 {
        let start = body.position.x;
        body.walk = self.direction * WALK_SPEED;
        if let Some(jump) = jump {
            body.leap(jump.velocity(self.direction));
        }
        for step in 1..=2 * RATE {
            body.lean(self.direction);
            let landing = body.advance(world.terrain);
            let hurts = landing.is_some_and(|speed| speed > Body::SAFE_LANDING);
            if hurts || body.position.y < world.water + 30.0 {
                break;
            }
            if landing.is_some() || (body.ground.is_some() && step >= STRETCH) {
                return (body.position.x - start) * self.direction;
            }
        }
        0.0
    }
}
