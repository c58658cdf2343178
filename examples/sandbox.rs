//! Carve and build with the mouse, undo, save and load, and look at the geometry.

mod common;

use bevy::input::mouse::AccumulatedMouseScroll;
use bevy::prelude::*;
use bevy_destructible::prelude::*;
use common::{Caption, Mouse, hills};

const SAVE_FILE: &str = "sandbox.terrain";
const MATERIALS: [&str; 5] = ["soil", "clay", "rock", "ore", "bedrock"];
const HELP: &str = "\
Left drag: carve   Right drag: add   Middle drag: paint   Wheel: size   Q, W: turn
Z: undo   S: save   L: load   Show E: edges   V: vertices   N: normals   T: tiles   P: pieces";

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DestructiblePlugin::default(), common::stage(HELP)))
        .init_resource::<Tool>()
        .init_resource::<History>()
        .add_systems(Startup, spawn_ground)
        .add_systems(
            Update,
            (choose_tool, toggle_views, undo_save_and_load, use_tool, show_status).chain(),
        )
        .run();
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Circle,
    Capsule,
    Rectangle,
    Star,
}

#[derive(Resource)]
struct Tool {
    shape: Shape,
    size: f32,
    angle: f32,
    material: MaterialId,
}

impl Default for Tool {
    fn default() -> Self {
        Self { shape: Shape::Circle, size: 36.0, angle: 0.0, material: MaterialId::GROUND }
    }
}

impl Tool {
    /// The brush at `to`. A circle is swept there from `from`, so that a fast drag leaves no gaps.
    fn brush(&self, from: Vec2, to: Vec2) -> Brush {
        let size = f64::from(self.size);
        match self.shape {
            Shape::Circle => Brush::capsule(from, to, size),
            Shape::Capsule => Brush::capsule(to - self.arm(), to + self.arm(), size / 2.0),
            Shape::Rectangle => Brush::rectangle(to, [4.0 * size, size], self.angle),
            Shape::Star => Brush::polygon(self.star(to)),
        }
    }

    fn arm(&self) -> Vec2 {
        Vec2::from_angle(self.angle) * self.size * 1.5
    }

    /// Five points, joined so that the ring crosses itself.
    fn star(&self, center: Vec2) -> [Vec2; 5] {
        std::array::from_fn(|index| {
            center + Vec2::from_angle(index as f32 * 144_f32.to_radians()).rotate(self.arm().perp())
        })
    }

    fn preview(&self, center: Vec2, gizmos: &mut Gizmos) {
        let place = Isometry2d::new(center, Rot2::radians(self.angle));
        match self.shape {
            Shape::Circle => drop(gizmos.circle_2d(place, self.size, Color::WHITE)),
            Shape::Capsule => {
                let capsule = Capsule2d::new(self.size / 2.0, self.size * 3.0);
                gizmos.primitive_2d(
                    &capsule,
                    place * Isometry2d::from(Rot2::FRAC_PI_2),
                    Color::WHITE,
                );
            }
            Shape::Rectangle => {
                gizmos.rect_2d(place, Vec2::new(4.0, 1.0) * self.size, Color::WHITE)
            }
            Shape::Star => gizmos.lineloop_2d(self.star(center), Color::WHITE),
        }
    }
}

#[derive(Resource, Default)]
struct History {
    /// One for the start of each stroke.
    checkpoints: Vec<Checkpoint>,
    /// How the last undo, save or load went.
    note: String,
}

fn spawn_ground(mut commands: Commands) -> Result {
    let mut ground = Terrain::from_brush(hills(60.0, 70.0, 2.0))?;
    ground.edit(&Edit::paint(hills(-70.0, 40.0, 2.4), MaterialId(2)))?;
    ground.edit(&Edit::paint(hills(-190.0, 30.0, 3.3), MaterialId(3)))?;
    commands.spawn((ground, Backdrop::default(), TerrainGizmos::NONE));
    Ok(())
}

fn choose_tool(
    keys: Res<ButtonInput<KeyCode>>,
    scroll: Res<AccumulatedMouseScroll>,
    time: Res<Time>,
    mut tool: ResMut<Tool>,
) {
    if keys.just_pressed(KeyCode::KeyB) {
        tool.shape = match tool.shape {
            Shape::Circle => Shape::Capsule,
            Shape::Capsule => Shape::Rectangle,
            Shape::Rectangle => Shape::Star,
            Shape::Star => Shape::Circle,
        };
    }
    if keys.just_pressed(KeyCode::KeyM) {
        tool.material = MaterialId(tool.material.0 % MATERIALS.len() as u8 + 1);
    }
    tool.size = (tool.size * 1.15_f32.powf(scroll.delta.y.clamp(-1.0, 1.0))).clamp(2.0, 250.0);
    let turn = f32::from(keys.pressed(KeyCode::KeyQ)) - f32::from(keys.pressed(KeyCode::KeyW));
    tool.angle += 2.0 * turn * time.delta_secs();
}

fn toggle_views(keys: Res<ButtonInput<KeyCode>>, mut views: Single<&mut TerrainGizmos>) {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::KeyE => views.edges ^= true,
            KeyCode::KeyV => views.vertices ^= true,
            KeyCode::KeyN => views.normals ^= true,
            KeyCode::KeyT => views.tiles ^= true,
            KeyCode::KeyP => views.pieces ^= true,
            _ => {}
        }
    }
}

fn undo_save_and_load(
    keys: Res<ButtonInput<KeyCode>>,
    mut history: ResMut<History>,
    mut ground: Single<&mut Terrain>,
) {
    for key in keys.get_just_pressed() {
        let outcome = match key {
            KeyCode::KeyZ => undo(&mut ground, &mut history),
            KeyCode::KeyS => save(&ground),
            KeyCode::KeyL => load(&mut ground, &mut history),
            _ => continue,
        };
        history.note = outcome.unwrap_or_else(|cause| cause);
    }
}

fn undo(ground: &mut Terrain, history: &mut History) -> Result<String, String> {
    let checkpoint = history.checkpoints.pop().ok_or("Nothing to undo")?;
    ground.roll_back(checkpoint).map_err(|error| format!("Cannot undo: {error}"))?;
    Ok("Undone".to_owned())
}

fn save(ground: &Terrain) -> Result<String, String> {
    let bytes = ground.to_bytes();
    std::fs::write(SAVE_FILE, &bytes)
        .map_err(|error| format!("Cannot save {SAVE_FILE}: {error}"))?;
    Ok(format!("Saved {} bytes to {SAVE_FILE}", bytes.len()))
}

fn load(ground: &mut Terrain, history: &mut History) -> Result<String, String> {
    let failed = |cause: &dyn std::fmt::Display| format!("Cannot load {SAVE_FILE}: {cause}");
    let bytes = std::fs::read(SAVE_FILE).map_err(|error| failed(&error))?;
    *ground = Terrain::from_bytes(&bytes).map_err(|error| failed(&error))?;
    history.checkpoints.clear();
    Ok(format!("Loaded {SAVE_FILE}"))
}

fn use_tool(
    mouse: Mouse,
    tool: Res<Tool>,
    mut history: ResMut<History>,
    mut ground: Single<&mut Terrain>,
    mut last_position: Local<Vec2>,
    mut explosions: MessageWriter<Explosion>,
    mut gizmos: Gizmos,
) {
    let Some(position) = mouse.position() else { return };
    tool.preview(position, &mut gizmos);

    let mut from = std::mem::replace(&mut *last_position, position);
    let button = if let Some(button) = mouse.buttons.get_just_pressed().next() {
        history.checkpoints.push(ground.checkpoint());
        from = position;
        Some(button)
    } else {
        mouse.buttons.get_pressed().next().filter(|_| from != position)
    };
    let brush = tool.brush(from, position);
    let edit = match button {
        Some(MouseButton::Left) => Edit::carve(brush),
        Some(MouseButton::Right) => Edit::add(brush, tool.material),
        Some(MouseButton::Middle) => Edit::paint(brush, tool.material),
        _ => return,
    };
    explosions.write(edit.into());
}

fn show_status(
    tool: Res<Tool>,
    history: Res<History>,
    ground: Single<&Terrain>,
    mut caption: Single<&mut Text, With<Caption>>,
) {
    let material = MATERIALS[usize::from(tool.material.0) - 1];
    caption.set_if_neq(Text(format!(
        "{HELP}\nB: brush ({:?})   M: material ({material})\nArea {:.0}, {} vertices   {}",
        tool.shape,
        ground.area(),
        ground.vertex_count(),
        history.note,
    )));
}
