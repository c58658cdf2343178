//! Runs bevy_prototype_lyon in a world of its own, where no system of the game can match our shapes.

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy_prototype_lyon::plugin::ShapePlugin;
use bevy_prototype_lyon::prelude::Shape;

#[derive(Resource)]
pub(super) struct Outliner {
    world: World,
    entity: Entity,
}

impl Default for Outliner {
    fn default() -> Self {
        let mut app = App::empty();
        app.init_resource::<Assets<ColorMaterial>>().add_plugins(ShapePlugin);
        app.edit_schedule(PostUpdate, |schedule| {
            _ = schedule.set_executor(SingleThreadedExecutor::new())
        });
        let mut world = std::mem::take(app.world_mut());
        let entity = world.spawn_empty().id();
        Self { world, entity }
    }
}

impl Outliner {
    pub fn tessellate(&mut self, shape: Shape) -> Option<Mesh> {
        // Nothing here collects dropped handles, so each mesh gets a store that goes with it.
        self.world.init_resource::<Assets<Mesh>>();
        self.world.entity_mut(self.entity).insert(shape);
        self.world.run_schedule(PostUpdate);
        let mut meshes = self.world.remove_resource::<Assets<Mesh>>()?;
        meshes.remove_untracked(self.world.get::<Mesh2d>(self.entity)?)
    }
}
