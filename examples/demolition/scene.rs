//! The ground, the house, the crates and the cart. The ground's surface is at y = 0.

use avian2d::prelude::*;
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_destructible::prelude::*;

use crate::art::Art;

/// The size of a pixel, roughly, in metres.
const PIXEL: f32 = 1.0 / 64.0;

pub const BRICK: MaterialId = MaterialId(10);
pub const CRACKED_BRICK: MaterialId = MaterialId(11);
pub const GLASS: MaterialId = MaterialId(12);
const STEEL: MaterialId = MaterialId(13);
const TILES: MaterialId = MaterialId(14);
const WOOD: MaterialId = MaterialId(15);

/// Marks what is not a terrain, but goes when the scene is built again.
#[derive(Component)]
struct Fitting;

pub fn plugin(app: &mut App) {
    let rebuild = (clear, build).chain().run_if(input_just_pressed(KeyCode::KeyR));
    app.init_resource::<Art>()
        .add_systems(Startup, (build, spawn_clouds))
        .add_systems(Update, (rebuild, drop_lost_flags));
}

fn slab(left: f32, bottom: f32, right: f32, top: f32) -> Brush {
    Bounds::new(Vec2::new(left, bottom), Vec2::new(right, top)).into()
}

/// Later parts replace earlier ones.
fn terrain_of(parts: impl IntoIterator<Item = (Brush, MaterialId)>) -> Result<Terrain> {
    let mut terrain = Terrain::with_step(f64::from(PIXEL) / 256.0)?;
    for (brush, material) in parts {
        let edit =
            if material.is_solid() { Edit::replace(brush, material) } else { Edit::carve(brush) };
        terrain.edit(&edit.with_surface(Surface::Original))?;
    }
    terrain.set_hardness(STEEL, Hardness::Breakable(10.0))?;
    terrain.set_wear(BRICK, CRACKED_BRICK)?;
    Ok(terrain)
}

fn look(art: &Art) -> TerrainLook {
    let texture =
        |image: &Handle<Image>, size| MaterialLook::texture(image.clone(), Vec2::splat(size));
    let grain = |color| MaterialLook::color(color).with_pattern(Pattern::Grain);
    TerrainLook::default()
        .with_scorch(Rim::new(Rim::SCORCH.color, 9.0))
        .scaled(PIXEL)
        .with_material(BRICK, texture(&art.brick, 1.0))
        .with_material(CRACKED_BRICK, texture(&art.cracked_brick, 1.0))
        .with_material(TILES, texture(&art.tiles, 1.2))
        .with_material(GLASS, texture(&art.glass, 1.7))
        .with_material(STEEL, grain(Color::srgb(0.5, 0.55, 0.6)))
        .with_material(WOOD, grain(Color::srgb(0.25, 0.5, 0.4)))
}

fn clear(old: Query<Entity, Or<(With<Terrain>, With<Fitting>)>>, mut commands: Commands) {
    old.iter().for_each(|entity| commands.entity(entity).try_despawn());
}

fn build(art: Res<Art>, mut commands: Commands) -> Result {
    let mut ground = terrain_of([
        (slab(-30.0, -8.0, 30.0, 0.0), MaterialId::GROUND),
        // A blast wall, which shields the crates and the soil behind it.
        (slab(4.6, -1.6, 4.85, 1.8), STEEL),
    ])?;
    let deep = PieceAnchor::Region(Bounds::new([-30.0, -8.0], [30.0, -7.0]));
    ground.set_piece_rules(PieceRules::new(LoosePieces::Split).with_anchor(deep))?;
    let physics = TerrainPhysics::default().with_density(STEEL, 4.0).with_friction(GLASS, 0.2);
    let shared =
        (look(&art), physics, Friction::new(0.8), Settling::after(2.0), Repairable::default());
    let ground = commands.spawn((ground, shared.clone(), Backdrop::default())).id();

    let at = Transform::from_xyz(-0.5, 0.0, 1.0);
    let house = commands.spawn((house()?, shared, RestsOn(ground), at)).id();
    let foot = Vec2::new(0.0, 8.3);
    let pole = Sprite::from_color(Color::srgb(0.2, 0.2, 0.23), Vec2::new(0.06, 1.3));
    let cloth = Sprite::from_color(Color::srgb(0.95, 0.75, 0.15), Vec2::new(0.8, 0.5));
    commands.spawn((
        (Fitting, Attachment::new(house, foot), ChildOf(house)),
        (pole, Transform::from_translation((foot + Vec2::Y * 0.65).extend(-0.2))),
        children![(cloth, Transform::from_xyz(0.43, 0.38, 0.0))],
    ));

    for (x, y) in [(0.0, 0.0), (1.0, 0.0), (2.0, 0.0), (0.5, 1.0), (1.5, 1.0), (1.0, 2.0)] {
        let sprite =
            Sprite { custom_size: Some(Vec2::ONE), ..Sprite::from_image(art.wooden_crate.clone()) };
        let at = Transform::from_xyz(6.6 + 1.08 * x, 0.5 + y, 2.0);
        commands.spawn((Prop::default(), sprite, Fragile::new(6.0, 9), ColliderDensity(0.5), at));
    }
    spawn_cart(&art, &mut commands)
}

fn house() -> Result<Terrain> {
    let roof = Brush::polygon([[-3.6, 6.4], [3.6, 6.4], [0.0, 8.4]]);
    let mut parts = vec![
        (slab(-3.1, 0.0, 3.1, 6.4), BRICK),
        (slab(1.7, 6.4, 2.3, 8.2), BRICK),
        (roof, TILES),
        (Brush::circle([0.0, 7.2], 0.42), GLASS),
        (slab(-3.25, 2.5, 3.25, 2.7), STEEL),
    ];
    for x in [-1.9, 0.0, 1.9] {
        for y in [3.2, 4.9] {
            parts.push((slab(x - 0.55, y, x + 0.55, y + 1.1), GLASS));
            parts.push((slab(x - 0.65, y - 0.12, x + 0.65, y), WOOD));
        }
    }
    for x in [-1.45, 1.45] {
        parts.push((Brush::capsule([x, -1.0], [x, 1.15], 1.05), MaterialId::AIR));
    }
    terrain_of(parts)
}

fn spawn_cart(art: &Art, commands: &mut Commands) -> Result {
    let at = Vec2::new(-8.0, 0.55);
    let tub = Brush::polygon([[-1.5, -0.15], [1.5, -0.15], [1.9, 1.1], [-1.9, 1.1]]);
    let body = terrain_of([(tub, WOOD), (slab(-2.0, 1.0, 2.0, 1.15), STEEL)])?;
    let place = |offset: Vec2, z| Transform::from_translation((at + offset).extend(z));
    let cart = commands.spawn((Prop::default(), body, look(art), place(Vec2::ZERO, 2.0))).id();
    for axle in [Vec2::NEG_X, Vec2::X] {
        let sprite =
            Sprite { custom_size: Some(Vec2::splat(1.1)), ..Sprite::from_image(art.wheel.clone()) };
        let wheel = commands.spawn((Prop::default(), sprite, place(axle, 3.0))).id();
        commands.spawn((
            (Fitting, Attachment::new(cart, axle).and(wheel, Vec2::ZERO)),
            (RevoluteJoint::new(cart, wheel).with_local_anchor1(axle), JointCollisionDisabled),
        ));
    }
    Ok(())
}

/// A flag whose footing is gone tumbles down. A lost joint has nothing left to do.
fn drop_lost_flags(
    mut lost: MessageReader<AttachmentLost>,
    flags: Query<(), With<Sprite>>,
    mut commands: Commands,
) {
    for &AttachmentLost { entity, .. } in lost.read() {
        if flags.contains(entity) {
            commands.entity(entity).try_insert((RigidBody::Dynamic, Collider::rectangle(0.1, 1.3)));
        } else if let Ok(mut joint) = commands.get_entity(entity) {
            joint.try_despawn();
        }
    }
}

fn spawn_clouds(art: Res<Art>, mut commands: Commands) {
    let disc = |color, at: Vec3, size: Vec2| {
        let sprite =
            Sprite { color, custom_size: Some(size), ..Sprite::from_image(art.disc.clone()) };
        (sprite, Transform::from_translation(at))
    };
    for (x, y) in [(-8.5, 7.6), (6.5, 8.6), (10.5, 5.6)] {
        for (dx, dy, size) in [(-0.9, 0.0, 1.0), (0.0, 0.25, 1.5), (0.9, 0.0, 1.1)] {
            let at = Vec3::new(x + dx, y + dy, -20.0);
            commands.spawn(disc(Color::srgb(0.9, 0.95, 1.0), at, Vec2::new(1.4, 1.0) * size));
        }
    }
}
