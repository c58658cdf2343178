//! Apps and terrains that many tests start from.

use bevy::prelude::*;
use bevy_destructible::prelude::*;
use fastrand::Rng;

/// An app with no renderer and no assets, as on a server.
pub fn server_app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, DestructiblePlugin::default()));
    ready(app)
}

/// Finishes the app's plugins, as `App::run` would.
pub fn ready(mut app: App) -> App {
    app.finish();
    app.cleanup();
    app
}

pub fn rectangle(left: f32, bottom: f32, right: f32, top: f32) -> Brush {
    Brush::polygon([(left, bottom), (right, bottom), (right, top), (left, top)].map(Vec2::from))
}

pub fn block(left: f32, bottom: f32, right: f32, top: f32) -> Terrain {
    Terrain::from_brush(rectangle(left, bottom, right, top)).unwrap()
}

/// `terrain`, with the pieces that come loose split off.
pub fn splitting(mut terrain: Terrain) -> Terrain {
    terrain.set_piece_rules(PieceRules::new(LoosePieces::Split)).unwrap();
    terrain
}

pub fn carve(brush: Brush) -> Explosion {
    Edit::carve(brush).into()
}

/// How many seeds a property test runs: `usual`, times `SEED_FACTOR` if that is set.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("SEED_FACTOR").map_or(1, |factor| factor.parse().unwrap())
}

/// A point at most `reach` from the origin in x and in y.
pub fn point(rng: &mut Rng, reach: f32) -> Vec2 {
    (Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0) * reach
}

/// A blast, a slanted cut or a girder.
pub fn any_explosion(rng: &mut Rng, reach: f32) -> Explosion {
    let at = point(rng, reach);
    match rng.u8(..6) {
        0 | 1 => Explosion::new(at, reach * (0.05 + 0.2 * rng.f32())),
        2 => {
            Edit::add(Brush::rectangle(at, [40.0, 6.0], rng.f32() * 3.0), MaterialId::GROUND).into()
        }
        _ => carve(Brush::capsule(at, point(rng, reach), 2.0)),
    }
}

#[cfg(feature = "levels")]
pub fn png(width: u32, height: u32, color: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let rgba: Vec<u8> = (0..width * height).flat_map(|i| color(i % width, i / width)).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&rgba).unwrap();
    file
}

/// Shorthands for what the tests do to an app.
pub trait TestApp {
    fn spawn(&mut self, bundle: impl Bundle) -> Entity;
    /// Writes the explosion and runs one frame.
    fn explode(&mut self, explosion: Explosion);
    fn terrain(&self, entity: Entity) -> &Terrain;
    fn terrain_mut(&mut self, entity: Entity) -> Mut<'_, Terrain>;
    fn all<F: bevy::ecs::query::QueryFilter>(&mut self) -> Vec<Entity>;
    /// Removes and returns the messages of one type.
    fn take<M: Message>(&mut self) -> Vec<M>;
    /// Runs frames until `is_done`, for what happens on other threads.
    fn run_until(&mut self, is_done: impl FnMut(&mut App) -> bool);
}

impl TestApp for App {
    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    fn explode(&mut self, explosion: Explosion) {
        self.world_mut().write_message(explosion);
        self.update();
    }

    fn terrain(&self, entity: Entity) -> &Terrain {
        self.world().get(entity).unwrap()
    }

    fn terrain_mut(&mut self, entity: Entity) -> Mut<'_, Terrain> {
        self.world_mut().get_mut(entity).unwrap()
    }

    fn all<F: bevy::ecs::query::QueryFilter>(&mut self) -> Vec<Entity> {
        self.world_mut().query_filtered::<Entity, F>().iter(self.world()).collect()
    }

    fn take<M: Message>(&mut self) -> Vec<M> {
        self.world_mut().resource_mut::<Messages<M>>().drain().collect()
    }

    fn run_until(&mut self, mut is_done: impl FnMut(&mut App) -> bool) {
        let start = std::time::Instant::now();
        self.update();
        while !is_done(self) {
            assert!(start.elapsed().as_secs() < 60, "it never happened");
            std::thread::sleep(std::time::Duration::from_millis(1));
            self.update();
        }
    }
}

#[cfg(feature = "render")]
pub use drawn::*;

#[cfg(feature = "render")]
mod drawn {
    use bevy::camera::visibility::VisibilityPlugin;
    use bevy::math::DVec2;
    use bevy::mesh::MeshPlugin;
    use bevy::prelude::*;
    use bevy_destructible::{
        DestructiblePlugin, MeshLayer, Stains, Terrain, TerrainLook, TerrainMesh,
    };

    /// An app with all that meshes need, but no GPU and no `DestructiblePlugin` yet.
    pub fn app_with_meshes() -> App {
        app_with_assets("assets")
    }

    /// The same, with this asset folder.
    pub fn app_with_assets(folder: &str) -> App {
        let mut app = App::new();
        let assets = AssetPlugin {
            file_path: folder.into(),
            watch_for_changes_override: Some(false),
            ..default()
        };
        app.add_plugins((MinimalPlugins, TransformPlugin, assets, MeshPlugin, VisibilityPlugin))
            .init_asset::<ColorMaterial>();
        app
    }

    /// An app that builds meshes without a GPU.
    pub fn drawing_app() -> App {
        let mut app = app_with_meshes();
        app.add_plugins(DestructiblePlugin::default());
        super::ready(app)
    }

    /// One mesh entity, as it is now.
    #[derive(Clone, Debug)]
    pub struct Drawn {
        pub entity: Entity,
        pub terrain: Entity,
        pub layer: MeshLayer,
        pub mesh: AssetId<Mesh>,
        pub triangles: Vec<[DVec2; 3]>,
    }

    pub fn drawn(app: &mut App) -> Vec<Drawn> {
        let mut query = app.world_mut().query::<(Entity, &TerrainMesh, &Mesh2d)>();
        let meshes = app.world().resource::<Assets<Mesh>>();
        let describe = |(entity, of, handle): (Entity, &TerrainMesh, &Mesh2d)| {
            let triangles =
                meshes.get(handle).expect("every entity has a mesh").triangles().unwrap();
            let triangles: Vec<_> =
                triangles.map(|t| t.vertices.map(|v| v.xy().as_dvec2())).collect();
            assert!(!triangles.is_empty(), "an empty mesh for {of:?}");
            Drawn { entity, terrain: of.terrain, layer: of.layer, mesh: handle.id(), triangles }
        };
        query.iter(app.world()).map(describe).collect()
    }

    pub fn triangles(app: &mut App, keep: impl Fn(&Drawn) -> bool) -> Vec<[DVec2; 3]> {
        drawn(app).into_iter().filter(keep).flat_map(|drawn| drawn.triangles).collect()
    }

    pub fn area(triangles: &[[DVec2; 3]]) -> f64 {
        triangles.iter().map(|[a, b, c]| (*b - *a).perp_dot(*c - *a).abs() / 2.0).sum()
    }

    /// The bytes of each page of scorch or stains, sorted.
    pub fn page_images(app: &App) -> Vec<Vec<u8>> {
        let images = app.world().resource::<Assets<Image>>().iter().map(|(_, image)| image);
        let pages = images.filter(|image| image.texture_descriptor.label == Some("terrain page"));
        let mut pages: Vec<_> = pages.map(|page| page.data.clone().unwrap()).collect();
        pages.sort_unstable();
        pages
    }

    /// Compares the only terrain of an app with a copy that a new app draws.
    pub fn assert_drawn_as_afresh(app: &mut App, entity: Entity, case: &str) {
        let (mut fresh, old) = (drawing_app(), app.world().entity(entity));
        let mut copy = fresh.world_mut().spawn(old.get::<Terrain>().unwrap().clone());
        copy.insert(old.get::<TerrainLook>().unwrap().clone());
        old.get::<Stains>().map(|stains| copy.insert(stains.clone()));
        let [kept, fresh] = [app, &mut fresh].map(|app| {
            // A page outlives its material, and that its mesh, by a frame.
            (0..4).for_each(|_| app.update());
            let mut areas = std::collections::BTreeMap::new();
            for Drawn { layer, triangles, .. } in drawn(app) {
                *areas.entry(format!("{layer:?}")).or_insert(0.0) += area(&triangles);
            }
            (areas, page_images(app))
        });
        assert!(kept.0.keys().eq(fresh.0.keys()), "{case}: {:?}, not {:?}", kept.0, fresh.0);
        for ((layer, kept), fresh) in kept.0.into_iter().zip(fresh.0.into_values()) {
            let slack = match layer.as_str() {
                // Lines overlap a little where two runs meet, and that may be at other places.
                "Outline" => 0.01 * fresh,
                // Which triangles reach into a small page depends on how the cell was filled.
                "Scorch" | "Stain" => 0.2 * fresh,
                _ => 0.01,
            };
            assert!((kept - fresh).abs() <= slack, "{case}: {layer} has {kept}, not {fresh}");
        }
        assert!(kept.1 == fresh.1, "{case}: the pages differ");
    }

    pub fn fill_area(app: &mut App, terrain: Entity) -> f64 {
        area(&triangles(app, |d| d.terrain == terrain && matches!(d.layer, MeshLayer::Fill(_))))
    }
}
