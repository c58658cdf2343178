//! A small digging game: a miner, ore that scores, and a saved game.

use std::{fs, path::PathBuf};

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy::world_serialization::serde::WorldDeserializer;
use bevy_destructible::prelude::*;
use serde::de::DeserializeSeed;

const RADIUS: f32 = 12.0;
const BODY: Character = Character::new(RADIUS as f64);
const KEYS: &str = "Arrows: walk   Space: jump   X and arrows: dig   S: save   L: load";

#[derive(Component, Default, Reflect)]
#[reflect(Component)]
#[require(Sprite::from_color(Color::srgb(0.3, 0.8, 1.0), Vec2::new(1.4, 2.0) * RADIUS))]
struct Miner {
    velocity: Vec2,
    ore: f32,
}

/// The entities that make up a game.
type Saved = Or<(With<Terrain>, With<Miner>)>;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DestructiblePlugin::default()))
        .register_type::<Miner>()
        .add_systems(Startup, setup)
        .add_systems(Update, (dig, walk, score, follow).chain())
        .add_systems(Last, save.pipe(report).run_if(input_just_pressed(KeyCode::KeyS)))
        .add_systems(Last, load.pipe(report).run_if(input_just_pressed(KeyCode::KeyL)))
        .run();
}

fn setup(mut commands: Commands) -> Result {
    let terrain = Terrain(map().generate()?);
    let region = terrain.bounds().ok_or("the level is empty")?;
    let places = terrain.standing_places(&BODY, region, 20.0).into_iter().map(Vec2::from);
    let depth_of_ore = |place: &Vec2| {
        let is_ore = |depth: &u16| {
            terrain.material_at(place - f32::from(*depth) * Vec2::Y) == Generator::ORE
        };
        (0..500).find(is_ore).unwrap_or(u16::MAX)
    };
    let start = places.min_by_key(depth_of_ore).ok_or("there is nowhere to stand")?;
    commands.spawn((terrain, Backdrop::default()));
    commands.spawn((Miner::default(), Transform::from_translation(start.extend(1.0))));
    commands.spawn(Camera2d);
    commands.spawn(Text::default());
    Ok(())
}

/// It is centred on the origin.
fn map() -> Generator {
    Generator::caverns(3)
}

fn arrows(keys: &ButtonInput<KeyCode>) -> Vec2 {
    let held = |key| f32::from(keys.pressed(key));
    Vec2::new(
        held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft),
        held(KeyCode::ArrowUp) - held(KeyCode::ArrowDown),
    )
}

fn dig(
    keys: Res<ButtonInput<KeyCode>>,
    miner: Single<&Transform, With<Miner>>,
    mut explosions: MessageWriter<Explosion>,
) {
    if keys.pressed(KeyCode::KeyX) {
        let ahead = miner.translation.xy() + arrows(&keys) * RADIUS;
        explosions.write(Explosion::new(ahead, 1.5 * RADIUS));
    }
}

fn walk(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    terrain: TerrainQuery,
    miner: Single<(&mut Miner, &mut Transform)>,
) {
    let (mut miner, mut transform) = miner.into_inner();
    miner.velocity.x = 140.0 * arrows(&keys).x;
    miner.velocity.y -= 900.0 * time.delta_secs();
    let motion = miner.velocity * time.delta_secs();
    let moved = terrain.move_and_slide(&BODY, transform.translation.xy(), motion);
    transform.translation = moved.position.extend(1.0);
    miner.velocity = moved.slide_velocity(miner.velocity);
    if moved.ground.is_some() && keys.pressed(KeyCode::Space) {
        miner.velocity.y = 380.0;
    }
}

fn score(
    mut edits: MessageReader<TerrainEdited>,
    mut miner: Single<&mut Miner>,
    mut text: Single<&mut Text>,
) {
    miner.ore += edits.read().map(|edited| edited.removed(Generator::ORE)).sum::<f32>();
    text.0 = format!("Ore: {:.0}\n{KEYS}", miner.ore);
}

fn follow(
    miner: Single<&Transform, With<Miner>>,
    mut camera: Single<&mut Transform, (With<Camera2d>, Without<Miner>)>,
    window: Single<&Window>,
) {
    let room = (Vec2::from(map().bounds().max) - window.size() / 2.0).max(Vec2::ZERO);
    camera.translation = miner.translation.xy().clamp(-room, room).extend(0.0);
}

fn save_file() -> PathBuf {
    std::env::temp_dir().join("digger.ron")
}

/// The recipe of `docs/saving.md`. The miner's sprite comes back as a required component.
fn save(world: &mut World) -> Result {
    let mut saved = world.query_filtered::<Entity, Saved>();
    let registry = world.resource::<AppTypeRegistry>().read();
    let game = DynamicWorldBuilder::from_world(world, &registry)
        .deny_component::<Sprite>()
        .extract_entities(saved.iter(world))
        .build();
    Ok(fs::write(save_file(), game.serialize(&registry)?)?)
}

fn load(world: &mut World) -> Result {
    let registry = world.resource::<AppTypeRegistry>().clone();
    let mut assets = world.resource::<AssetServer>().clone();
    let game = WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut assets }
        .deserialize(&mut ron::Deserializer::from_bytes(&fs::read(save_file())?)?)?;
    // The old game goes only once the file has been read.
    for entity in world.query_filtered::<Entity, Saved>().iter(world).collect::<Vec<_>>() {
        _ = world.try_despawn(entity);
    }
    Ok(game.write_to_world(world, &mut default())?)
}

fn report(In(result): In<Result>) {
    match result {
        Ok(()) => info!("done with {}", save_file().display()),
        Err(error) => warn!("{}: {error}", save_file().display()),
    }
}
