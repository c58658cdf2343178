//! Materials of different hardness, ore that scores, and bedrock that nothing breaks.

mod common;

use bevy::prelude::*;
use bevy_destructible::prelude::*;
use common::{Caption, Mouse, hills};

const CLAY: MaterialId = MaterialId(2);
const ROCK: MaterialId = MaterialId(3);
const ORE: MaterialId = MaterialId(4);
const BEDROCK: MaterialId = MaterialId(5);

const HELP: &str = "Left click: a weak blast, which rock resists\nRight click: a strong blast";

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DestructiblePlugin::default(), common::stage(HELP)))
        .add_systems(Startup, spawn_ground)
        .add_systems(Update, (blast, count_ore))
        .run();
}

fn spawn_ground(mut commands: Commands) -> Result {
    let mut ground = Terrain::from_brush(hills(130.0, 55.0, 0.0))?;
    ground.edit(&Edit::paint(hills(10.0, 35.0, 0.5), CLAY))?;
    ground.edit(&Edit::paint(hills(-100.0, 30.0, 1.4), ROCK))?;
    for (x, y) in [(-470.0, -200.0), (-160.0, -190.0), (130.0, -160.0), (420.0, -210.0)] {
        let vein = [
            (-62.0, -6.0),
            (-24.0, -26.0),
            (8.0, -12.0),
            (40.0, -21.0),
            (68.0, 9.0),
            (20.0, 24.0),
            (-18.0, 13.0),
        ];
        let place = |corner| Vec2::new(x, y) + Vec2::from_angle(x).rotate(Vec2::from(corner));
        ground.edit(&Edit::paint(Brush::polygon(vein.map(place)), ORE).only([ROCK]))?;
    }
    ground.edit(&Edit::paint(hills(-295.0, 14.0, 3.0), BEDROCK))?;

    ground.set_hardness(ROCK, Hardness::Breakable(5.0))?;
    ground.set_hardness(BEDROCK, Hardness::Indestructible)?;
    commands.spawn((ground, Backdrop::default()));
    Ok(())
}

fn blast(mouse: Mouse, mut explosions: MessageWriter<Explosion>) {
    for (button, power) in [(MouseButton::Left, 2.0), (MouseButton::Right, 10.0)] {
        if let Some(position) = mouse.click(button) {
            explosions.write(Explosion::new(position, 55.0).with_power(power));
        }
    }
}

fn count_ore(
    mut edits: MessageReader<TerrainEdited>,
    mut ore: Local<f32>,
    mut caption: Single<&mut Text, With<Caption>>,
) {
    for edited in edits.read() {
        *ore += edited.removed(ORE);
        caption.0 = format!("{HELP}\nOre: {:.0}", *ore);
    }
}
