//! What reaches the screen. These render to an image, so they need a GPU driver but no window.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{Extent3d, PollType, TextureDimension, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::settings::WgpuSettings;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_destructible::prelude::*;

use crate::fixture::*;

const SIZE: u32 = 400;
const SKY: [u8; 3] = [255, 0, 255];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];

fn color([red, green, blue]: [u8; 3]) -> Color {
    Color::srgb_u8(red, green, blue)
}

struct Studio {
    app: App,
    camera: Entity,
    target: Handle<Image>,
    _turn: MutexGuard<'static, ()>,
}

struct Photo(Image);

impl Photo {
    /// The pixel that is `x` right of the middle and `y` above it.
    fn at(&self, x: i32, y: i32) -> [u8; 3] {
        let half = SIZE as i32 / 2;
        let color = self.0.get_color_at((half + x) as u32, (half - 1 - y) as u32).unwrap();
        color.to_srgba().to_u8_array_no_alpha()
    }

    fn count(&self, wanted: impl Fn([u8; 3]) -> bool) -> usize {
        let pixels = self.0.data.as_ref().unwrap().chunks_exact(4);
        pixels.filter(|pixel| wanted([pixel[0], pixel[1], pixel[2]])).count()
    }
}

impl Studio {
    fn new() -> Self {
        Self::with(WgpuSettings::default())
    }

    fn with(gpu: WgpuSettings) -> Self {
        // Some drivers crash when one process opens several devices at once.
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);

        let mut app = App::new();
        let plugins = DefaultPlugins
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin {
                render_creation: gpu.into(),
                synchronous_pipeline_compilation: true,
                ..default()
            })
            .set(AssetPlugin { watch_for_changes_override: Some(false), ..default() })
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        app.add_plugins((plugins, DestructiblePlugin::default()))
            .insert_resource(ClearColor(color(SKY)));
        let mut app = ready(app);
        let target = Image::new_target_texture(SIZE, SIZE, TextureFormat::Rgba8UnormSrgb, None);
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(target);
        let camera = app.spawn((Camera2d, RenderTarget::Image(target.clone().into())));
        Self { app, camera, target, _turn: turn }
    }

    /// What the very next frame shows.
    fn photo(&mut self) -> Photo {
        let result = Arc::new(Mutex::new(None));
        let slot = result.clone();
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(
            move |captured: On<ScreenshotCaptured>| {
                *slot.lock().unwrap() = Some(captured.image.clone())
            },
        );
        let image = (0..20).find_map(|_| {
            self.app.update();
            // With no window to wait for, frames would pile up in the driver until memory ran out.
            let device = self.app.world().resource::<RenderDevice>();
            device.poll(PollType::wait_indefinitely()).unwrap();
            result.lock().unwrap().take()
        });
        Photo(image.expect("the screenshot arrives"))
    }

    /// The first frame that shows anything, for shaders load in the background.
    fn first_photo(&mut self) -> Photo {
        let is_ready = |photo: &Photo| photo.count(|pixel| pixel != SKY && pixel != [0; 3]) > 0;
        (0..200).map(|_| self.photo()).find(is_ready).expect("the terrain is drawn")
    }

    /// An image with red and green in its top row, and blue and `last` in its bottom row.
    fn quadrants(&mut self, last: [u8; 4]) -> Handle<Image> {
        let corners = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], last];
        let pixels =
            (0..64 * 64).flat_map(|index| corners[index % 64 / 32 + index / (64 * 32) * 2]);
        let size = Extent3d { width: 64, height: 64, depth_or_array_layers: 1 };
        let format = TextureFormat::Rgba8UnormSrgb;
        let image = Image::new(
            size,
            TextureDimension::D2,
            pixels.collect(),
            format,
            RenderAssetUsages::all(),
        );
        self.app.world_mut().resource_mut::<Assets<Image>>().add(image)
    }
}

#[test]
#[ignore = "needs a Vulkan driver or another GPU back end"]
fn crater_appears_in_the_frame_of_the_explosion() {
    let mut studio = Studio::new();
    studio.app.spawn(block(-300.0, -300.0, 300.0, 100.0));
    let before = studio.first_photo();
    let [red, green, _] = before.at(0, 94);
    assert!(green > red, "grass on top");
    let [red, green, _] = before.at(0, 0);
    assert!(red > green && green > 0, "soil below");

    studio.app.world_mut().write_message(Explosion::new(Vec2::ZERO, 50.0));
    let after = studio.photo();
    let new_sky = after.count(|pixel| pixel == SKY) - before.count(|pixel| pixel == SKY);
    // The outline reaches one unit into the crater.
    assert!((7300..7600).contains(&new_sky), "{new_sky} pixels of crater");
    assert!(after.at(53, 0)[0] < before.at(53, 0)[0] - 25, "the rim is scorched");
    assert_eq!(after.at(70, 0), before.at(70, 0), "the pattern has not moved");
}

#[test]
#[ignore = "needs a Vulkan driver or another GPU back end"]
fn zoomed_and_rotated_terrain_has_no_cracks() {
    let mut studio = Studio::new();
    let mut solid = block(-3000.0, -3000.0, 3000.0, 3000.0);
    let mut random = fastrand::Rng::with_seed(3);
    for index in 0..300 {
        // Corners on a lattice often just touch a tile's border, or run along it.
        let base = IVec2::new(random.i32(-24..24), random.i32(-24..24));
        let corners = [(); 3]
            .map(|()| (base + IVec2::new(random.i32(-4..5), random.i32(-4..5))).as_vec2() * 32.0);
        solid
            .edit(&Edit::paint(Brush::polygon(corners), MaterialId(2 + (index % 3) as u8)))
            .unwrap();
    }
    let ground =
        studio.app.spawn((solid, TerrainLook::default().with_other_materials(color(GREEN))));
    studio.first_photo();

    for msaa in [Msaa::Off, Msaa::Sample4] {
        for zoom in [0.11, 0.37, 1.0, 2.3, 17.0, 400.0] {
            for angle in [0.0, 0.013, 0.6, 2.1] {
                let transform = Transform::from_xyz(random.f32() * 9.0, random.f32() * 9.0, 0.0)
                    .with_rotation(Quat::from_rotation_z(angle))
                    .with_scale(Vec3::new(zoom, zoom, 1.0));
                studio.app.world_mut().entity_mut(ground).insert(transform);
                studio.app.world_mut().entity_mut(studio.camera).insert(msaa);
                let cracks = studio.photo().count(|pixel| pixel != GREEN);
                assert_eq!(cracks, 0, "{msaa:?}, zoom {zoom}, angle {angle}");
            }
        }
    }

    // The check can fail: a slit a tenth of a pixel wide is found.
    studio
        .app
        .world_mut()
        .entity_mut(ground)
        .insert((Transform::IDENTITY, TerrainLook::bare().with_other_materials(color(GREEN))));
    studio.app.world_mut().write_message(carve(Brush::rectangle(
        Vec2::ZERO,
        Vec2::new(300.0, 0.1),
        0.4,
    )));
    assert!(studio.photo().count(|pixel| pixel != GREEN) > 10);
}

#[test]
#[ignore = "needs a Vulkan driver or another GPU back end"]
fn picture_is_upright_aligned_to_the_pixel_and_moves_with_the_terrain() {
    let mut studio = Studio::new();
    let image = studio.quadrants([0; 4]);
    let look = TerrainLook::from_picture(image, Rect::new(-12.0, -22.0, 52.0, 42.0))
        .with_other_materials(color(WHITE));
    let ground = studio.app.spawn((block(-100.0, -100.0, 100.0, 100.0), look.clone()));
    let photo = studio.first_photo();
    assert_eq!([(19, 10), (20, 10), (19, 9)].map(|(x, y)| photo.at(x, y)), [RED, GREEN, BLUE]);
    assert_eq!([(30, 0), (-50, 0)].map(|(x, y)| photo.at(x, y)), [WHITE; 2], "no picture there");
    let images = studio.app.world().resource::<Assets<Image>>();
    for (x, y) in [(19, 10), (20, 10), (19, 9), (30, 0), (-50, 0)] {
        let asked = look.color_at(MaterialId::GROUND, Vec2::new(x as f32, y as f32) + 0.5, images);
        assert_eq!(asked.to_srgba().to_u8_array_no_alpha(), photo.at(x, y));
    }

    let turned = Transform::from_xyz(50.0, 0.0, 0.0)
        .with_rotation(Quat::from_rotation_z(std::f32::consts::PI));
    studio.app.world_mut().entity_mut(ground).insert(turned);
    let photo = studio.photo();
    assert_eq!([(31, -12), (28, -12), (31, -9)].map(|(x, y)| photo.at(x, y)), [RED, GREEN, BLUE]);
}

#[test]
#[ignore = "needs a Vulkan driver or another GPU back end"]
fn textures_repeat_and_custom_materials_and_backdrops_are_drawn() {
    let mut studio = Studio::new();
    let own = studio.app.world_mut().resource_mut::<Assets<ColorMaterial>>().add(color(BLUE));
    let look = TerrainLook::bare()
        .with_material(
            MaterialId(1),
            MaterialLook::texture(studio.quadrants([255; 4]), Vec2::splat(64.0)),
        )
        .with_material(MaterialId(2), MaterialLook::custom(own))
        .with_material(
            MaterialId(3),
            MaterialLook::texture(
                Handle::Uuid(AssetId::<Image>::INVALID_UUID, default()),
                Vec2::ONE,
            ),
        );
    let mut solid = block(-200.0, -200.0, 200.0, 200.0);
    solid.edit(&Edit::paint(rectangle(100.0, 100.0, 150.0, 200.0), MaterialId(2))).unwrap();
    solid.edit(&Edit::paint(rectangle(150.0, 100.0, 200.0, 200.0), MaterialId(3))).unwrap();
    studio.app.spawn((solid, look.clone(), Backdrop::new(Color::srgb(0.2, 0.2, 0.2))));
    studio.app.world_mut().write_message(Explosion::new(Vec2::new(48.0, 16.0), 8.0));
    let photo = (0..200)
        .map(|_| studio.photo())
        .find(|photo| photo.count(|pixel| pixel == SKY || pixel == [0; 3]) == 0);
    let photo = photo.expect("all is drawn");

    let images = studio.app.world().resource::<Assets<Image>>();
    for (x, y, expected) in [(16, -16, RED), (48, -16, GREEN), (-112, 80, BLUE), (-16, -112, WHITE)]
    {
        assert_eq!(photo.at(x, y), expected);
        let asked = look.color_at(MaterialId(1), Vec2::new(x as f32, y as f32), images);
        assert_eq!(asked.to_srgba().to_u8_array_no_alpha(), expected);
    }
    assert_eq!(photo.at(144, 112), BLUE, "the custom material");
    assert_eq!(photo.at(176, 112), WHITE, "the colour stands in for a missing texture");
    assert_eq!(photo.at(48, 16), [51; 3], "the backdrop");
}

#[test]
#[ignore = "needs a Vulkan driver or another GPU back end"]
fn clear_texels_of_a_texture_show_what_is_behind() {
    let mut studio = Studio::new();
    let texture = MaterialLook::texture(studio.quadrants([0; 4]), Vec2::splat(200.0));
    let look = TerrainLook::bare().with_material(MaterialId::GROUND, texture);
    studio.app.spawn((block(0.0, -200.0, 200.0, 0.0), look));
    let photo = studio.first_photo();
    assert_eq!([photo.at(50, -50), photo.at(150, -150)], [RED, SKY]);
}

#[cfg(feature = "levels")]
#[test]
#[ignore = "needs a Vulkan driver or another GPU back end"]
fn picture_too_large_for_the_gpu_is_drawn_at_a_lower_resolution() {
    let limits = bevy::render::settings::WgpuLimits { max_texture_dimension_2d: 2048, ..default() };
    let mut studio = Studio::with(WgpuSettings { constrained_limits: Some(limits), ..default() });
    let file = png(4096, 40, |x, _| if x < 2048 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    let mut level = Level::from_bytes(&file, None, &default()).unwrap();
    let look = level.look(&mut studio.app.world_mut().resource_mut());
    studio.app.spawn((level.terrain, look));
    let photo = studio.first_photo();
    assert_eq!([photo.at(-50, 0), photo.at(50, 0)], [RED, BLUE]);
    assert_eq!(studio.app.should_exit(), None);
}

#[cfg(feature = "levels")]
#[test]
#[ignore = "needs a Vulkan driver or another GPU back end"]
fn clear_parts_of_a_tile_show_what_is_behind_and_new_ground_shows_its_material() {
    let mut studio = Studio::new();
    let tileset = studio.quadrants([0; 4]);
    let mut images = studio.app.world_mut().resource_mut::<Assets<Image>>();
    let mut tileset = images.remove(&tileset).unwrap();
    // The green quarter is half opaque.
    let texels = tileset.data.as_mut().unwrap().as_chunks_mut::<4>().0;
    texels.iter_mut().filter(|texel| texel[1] == 255).for_each(|texel| texel[3] = 128);
    let cells = [1, 0, 0].map(MaterialId);
    let mut level =
        Level::from_grid(3, &cells, UVec2::splat(64), Some(&tileset), &default()).unwrap();
    let look = level.look(&mut images).with_other_materials(color(WHITE));
    level.terrain.edit(&Edit::add(rectangle(40.0, -20.0, 80.0, 20.0), MaterialId(1))).unwrap();
    studio.app.spawn((level.terrain, look, Transform::from_xyz(0.3, 0.3, 0.0)));
    let photo = studio.first_photo();
    assert_eq!([(-80, 16), (-80, -16), (60, 0)].map(|(x, y)| photo.at(x, y)), [RED, BLUE, WHITE]);
    assert!(photo.at(-48, 16).iter().all(|it| it.abs_diff(188) <= 2), "{:?}", photo.at(-48, 16));
    let mut clear = (-62..-28).flat_map(|x| (-36..-2).map(move |y| (x, y)));
    assert_eq!(clear.find(|&(x, y)| photo.at(x, y) != SKY), None);
}

#[test]
#[ignore = "needs a Vulkan driver or another GPU back end"]
fn scorch_fades_with_the_distance_from_a_cut_at_any_width() {
    for width in [15.0, 0.5] {
        let mut studio = Studio::new();
        let scale = width / 15.0;
        let look = TerrainLook::bare().with_other_materials(color(WHITE));
        let look = look.with_scorch(Rim::new(Color::BLACK, 15.0)).scaled(scale);
        let zoom = Transform::from_scale(Vec3::new(1.0 / scale, 1.0 / scale, 1.0));
        studio.app.spawn((block(-300.0, -300.0, 300.0, 300.0), look, zoom));
        studio.first_photo();
        // The second changes pages that are drawn already.
        for radius in [40.0, 100.0] {
            studio.app.world_mut().write_message(Explosion::new(Vec2::ZERO, radius));
            let photo = studio.photo();
            for heading in (0..360).map(|turn| Vec2::from_angle((turn as f32).to_radians())) {
                let red = [2.0, 6.0, 18.0].map(|depth| (heading * (radius + depth)).floor());
                let red = red.map(|at| photo.at(at.x as i32, at.y as i32)[0]);
                assert!(
                    red[0] < 150 && red[0] < red[1] && red[2] == 255,
                    "{width}, {heading}: {red:?}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs a Vulkan driver or another GPU back end"]
fn stain_has_its_colour_on_solid_alone_with_no_seam_between_pages() {
    for scale in [1.0, 0.25] {
        let mut studio = Studio::new();
        let look = TerrainLook::bare().with_other_materials(color(WHITE)).scaled(scale);
        let turned = Transform::from_rotation(Quat::from_rotation_z(0.3));
        studio.app.spawn((block(-300.0, -300.0, 300.0, 300.0), look, turned));
        studio.first_photo();
        studio.app.world_mut().write_message(Stain::new(Vec2::ZERO, 110.0, color([200, 40, 90])));
        studio.app.world_mut().write_message(Explosion::new(Vec2::ZERO, 20.0));
        let photo = studio.photo();
        for (x, y) in (-120..120).flat_map(|x| (-120..120).map(move |y| (x, y))) {
            let expected = match Vec2::new(x as f32 + 0.5, y as f32 + 0.5).length() {
                ..19.0 => SKY,
                21.0..108.0 => [200, 40, 90],
                112.0.. => WHITE,
                _ => continue,
            };
            let is_near = photo.at(x, y).iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1);
            assert!(is_near, "{:?} at {x}, {y}", photo.at(x, y));
        }
    }
}

#[test]
#[ignore = "needs a Vulkan driver or another GPU back end"]
fn pixel_art_has_one_colour_in_each_square() {
    let mut studio = Studio::new();
    let mut solid = block(-30.0, -30.0, 30.0, 15.0);
    solid.edit(&Edit::carve(rectangle(-5.0, -9.0, 3.0, 0.0))).unwrap();
    solid.edit(&Edit::paint(rectangle(-30.0, -30.0, -10.0, -10.0), MaterialId(2))).unwrap();
    let texture = MaterialLook::texture(studio.quadrants([255; 4]), Vec2::splat(64.0));
    let look = TerrainLook::default().with_material(MaterialId(2), texture);
    let zoom = Transform::from_scale(Vec3::new(8.0, 8.0, 1.0));
    let ground = studio.app.spawn((solid, look, zoom));
    studio.app.world_mut().write_message(Stain::new(Vec2::splat(-100.0), 60.0, color(BLUE)).soft());
    let mottled = |photo: &Photo| {
        let pixels = (-200..200).flat_map(|x| (-200..200).map(move |y| (x, y)));
        let differs = |p: [u8; 3], q: [u8; 3]| p.iter().zip(q).any(|(p, q)| p.abs_diff(q) > 1);
        pixels.filter(|&(x, y)| differs(photo.at(x, y), photo.at(x & !7, y & !7))).count()
    };
    assert!(mottled(&studio.first_photo()) > 10_000);
    studio.app.world_mut().entity_mut(ground).insert(PixelArt::default());
    let photo = studio.photo();
    assert_eq!(mottled(&photo), 0);
    assert!(photo.count(|pixel| pixel == SKY) < 40_000);
}
