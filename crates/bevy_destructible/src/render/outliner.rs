//! Runs bevy_prototype_lyon in a world of its own, where no system of the game can match our shapes.

use std::cell::RefCell;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy_prototype_lyon::plugin::ShapePlugin;
use bevy_prototype_lyon::prelude::Shape;

pub(super) fn tessellate(shape: Shape) -> Option<Mesh> {
    thread_local!(static OUTLINER: RefCell<Outliner> = RefCell::new(Outliner::new()));

    OUTLINER.with_borrow_mut(|outliner| outliner.tessellate(shape))
}

struct Outliner {
    world: World,
    schedule: Schedule,
    entity: Entity,
}

impl Outliner {
    fn new() -> Self {
        let mut app = App::empty();
        app.init_resource::<Assets<ColorMaterial>>()
            .init_resource::<Assets<Mesh>>()
            .add_plugins(ShapePlugin);
        let mut world = std::mem::take(app.world_mut());
        let mut schedule = world.resource_mut::<Schedules>().remove(PostUpdate).unwrap_or_default();
        schedule.set_executor(SingleThreadedExecutor::new());
        let entity = world.spawn(Shape::default()).id();
        Self { world, schedule, entity }
    }

    fn tessellate(&mut self, shape: Shape) -> Option<Mesh> {
        *self.world.get_mut::<Shape>(self.entity)? = shape;
        self.schedule.run(&mut self.world);
        // Nothing here collects dropped handles, so each mesh gets a store that goes with it.
        let mut meshes = std::mem::take(&mut *self.world.resource_mut::<Assets<Mesh>>());
        meshes.remove_untracked(self.world.get::<Mesh2d>(self.entity)?)
    }
}
