//! Colour on the solid.

use bevy::prelude::*;
use bevy_destructible::MeshLayer;
use bevy_destructible::prelude::*;

use crate::fixture::*;

const RED: Color = Color::srgb(1.0, 0.0, 0.0);
const BLUE: Color = Color::srgb(0.0, 0.0, 1.0);

fn stain(app: &mut App, stain: Stain) {
    app.world_mut().write_message(stain);
    app.update();
}

fn seen(app: &App, terrain: Entity, x: f32, y: f32) -> [u8; 4] {
    let stains = app.world().get::<Stains>(terrain);
    stains.map_or(Color::NONE, |it| it.color_at(Vec2::new(x, y))).to_srgba().to_u8_array()
}

#[test]
fn stains_blend_lie_only_on_solid_and_change_no_material() {
    let mut app = drawing_app();
    let ground = app.spawn(block(-100.0, -100.0, 100.0, 0.0));
    let before = app.terrain(ground).clone();
    app.world_mut().write_message(Stain::new(Vec2::ZERO, 30.0, RED));
    stain(&mut app, Stain::from_brush(rectangle(10.0, -60.0, 90.0, 0.0), BLUE.with_alpha(0.25)));
    let places = [(0.0, -28.0), (0.0, -32.0), (0.0, 5.0), (20.0, -5.0), (70.0, -5.0)];
    let expected = [[255, 0, 0, 255], [0; 4], [0; 4], [191, 0, 64, 255], [0, 0, 255, 64]];
    assert_eq!(places.map(|(x, y)| seen(&app, ground, x, y)), expected);
    assert_eq!(*app.terrain(ground), before);
    let drawn = triangles(&mut app, |it| it.layer == MeshLayer::Stain);
    assert!(area(&drawn) > 4000.0 && drawn.iter().flatten().all(|corner| corner.y <= 0.0));

    app.explode(Explosion::new(Vec2::new(-10.0, -10.0), 8.0));
    app.explode(Edit::add(rectangle(-50.0, -50.0, 50.0, 50.0), MaterialId::GROUND).into());
    let places = [(-10.0, -10.0), (0.0, 10.0), (0.0, -28.0)];
    assert_eq!(
        places.map(|(x, y)| seen(&app, ground, x, y)[3]),
        [0, 0, 255],
        "new ground is clean"
    );

    app.world_mut().entity_mut(ground).remove::<Stains>();
    app.update();
    assert!(triangles(&mut app, |it| it.layer == MeshLayer::Stain).is_empty());
}

#[test]
fn soft_stain_fades_outwards_in_the_world_on_a_turned_and_scaled_terrain() {
    let mut app = server_app();
    let placed = Transform::from_xyz(500.0, 0.0, 0.0)
        .with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2))
        .with_scale(Vec3::new(2.0, 1.0, 1.0));
    let [ground, other] =
        [(); 2].map(|()| app.spawn((block(-100.0, -100.0, 100.0, 100.0), placed)));
    stain(&mut app, Stain::new(Vec2::new(500.0, 40.0), 40.0, RED).soft().on(ground));
    let places = [(20.0, 0.0), (30.0, 0.0), (20.0, 20.0), (41.0, 0.0)];
    let alphas = places.map(|(x, y)| seen(&app, ground, x, y)[3]);
    assert!(alphas.iter().zip([255, 128, 128, 0]).all(|(a, b)| a.abs_diff(b) < 2), "{alphas:?}");
    assert!(app.world().get::<Stains>(other).is_none());
}

#[test]
fn pieces_take_their_stains_and_leave_none_behind() {
    let mut app = drawing_app();
    let ground = app.spawn(splitting(block(0.0, 0.0, 600.0, 40.0)));
    stain(&mut app, Stain::from_brush(rectangle(0.0, 0.0, 600.0, 40.0), RED));
    app.explode(carve(Brush::capsule([480.0, -10.0], [500.0, 50.0], 2.0)));
    let [piece] = app.all::<With<TerrainPiece>>()[..] else { panic!("expected one piece") };
    let alphas = |entity| [100.0, 550.0].map(|x| seen(&app, entity, x, 20.0)[3]);
    assert_eq!([alphas(ground), alphas(piece)], [[255, 0], [0, 255]]);
    for entity in [ground, piece] {
        let drawn = triangles(&mut app, |it| it.terrain == entity && it.layer == MeshLayer::Stain);
        assert!((area(&drawn) - app.terrain(entity).area()).abs() < 1e-3);
    }
}

#[test]
fn slices_and_shards_keep_their_stains_and_their_look_and_have_no_scorch() {
    let mut app = drawing_app();
    let look = TerrainLook::default().with_material(MaterialId::GROUND, BLUE);
    let ground = app.spawn((block(0.0, 0.0, 600.0, 90.0), look.clone()));
    stain(&mut app, Stain::from_brush(rectangle(0.0, 0.0, 600.0, 45.0), RED));
    let hammer = Shatter::around([99.0, 40.0], 50.0, 9, 1).within([99.0, 40.0], 60.0);
    app.world_mut().write_message(Explosion::from(Edit::slice([400.0, -9.0], [450.0, 99.0])));
    app.explode(Edit::shatter(hammer).into());
    let parts = app.all::<With<Terrain>>();
    assert!(parts.len() > 10 && parts.contains(&ground));
    let mut stained = 0;
    for part in parts {
        assert_eq!(app.world().get(part), Some(&look));
        assert!((fill_area(&mut app, part) - app.terrain(part).area()).abs() < 1e-3);
        for at in (1..60).flat_map(|x| [20.0, 70.0].map(|y| Vec2::new(10.0 * x as f32, y))) {
            let (terrain, alpha) = (app.terrain(part), seen(&app, part, at.x, at.y)[3]);
            if terrain.material_at(at).is_solid() {
                assert_eq!(alpha, if at.y < 45.0 { 255 } else { 0 });
                stained += usize::from(alpha > 0);
            } else if !terrain.overlaps_circle(at, 2.0) {
                assert_eq!(alpha, 0);
            }
        }
    }
    assert_eq!(stained, 59);
    assert!(triangles(&mut app, |it| it.layer == MeshLayer::Scorch).is_empty());
}

#[test]
fn repair_washes_what_it_covers_and_brings_back_the_grass() {
    let mut app = drawing_app();
    let shape = block(-100.0, -100.0, 100.0, 0.0);
    let ground = app.spawn((shape, Transform::from_xyz(500.0, 0.0, 0.0), Repairable::default()));
    let layers = |app: &mut App| {
        [MeshLayer::Band, MeshLayer::Scorch]
            .map(|it| area(&triangles(app, |d| d.layer == it)).round())
    };
    let at = Vec2::new(500.0, 0.0);
    stain(&mut app, Stain::new(at, 70.0, RED));
    let untouched = layers(&mut app);
    app.explode(Explosion::new(at, 20.0));
    assert!(layers(&mut app)[0] < untouched[0]);
    app.explode(Explosion::repair(Brush::circle(at, 40.0)));
    assert_eq!(layers(&mut app), untouched);
    assert_eq!([-10.0, -30.0, -50.0].map(|y| seen(&app, ground, 0.0, y)[3]), [0, 0, 255]);
    assert_drawn_as_afresh(&mut app, ground, "repaired");
    app.explode(Explosion::repair(Brush::circle(at, 80.0)));
    assert!(triangles(&mut app, |it| it.layer == MeshLayer::Stain).is_empty());
}

#[test]
fn oldest_pages_make_room_and_stains_on_one_spot_take_none() {
    let mut app = drawing_app();
    let ground = app.spawn((block(0.0, 0.0, 2560.0, 2560.0), TerrainLook::bare()));
    let spot = |at: u32| UVec2::new(at % 40, at / 40).as_vec2() * 64.0 + 32.0;
    app.world_mut().write_message_batch((0..500).map(|_| Stain::new(spot(0), 2.0, RED)));
    (0..2).for_each(|_| app.update());
    assert_eq!(page_images(&app).len(), 1);
    app.world_mut().write_message_batch((1..1100).map(|at| Stain::new(spot(at), 2.0, RED)));
    (0..3).for_each(|_| app.update());
    assert_eq!(page_images(&app).len(), 1024);
    let alphas = [0, 75, 76, 1099].map(spot).map(|at| seen(&app, ground, at.x, at.y)[3]);
    assert_eq!(alphas, [0, 0, 255, 255]);
}

#[test]
fn bad_stains_are_skipped() {
    let mut app = drawing_app();
    let ground = app.spawn(block(-3000.0, -3000.0, 3000.0, 3000.0));
    let gone = app.spawn(());
    for bad in [
        Stain::new(Vec2::NAN, 5.0, RED),
        Stain::new(Vec2::ZERO, f32::INFINITY, RED),
        Stain::new(Vec2::ZERO, 0.0, RED).soft(),
        Stain::new(Vec2::ZERO, 1e30, RED),
        Stain::new(Vec2::ZERO, 2000.0, RED),
        Stain::new(Vec2::splat(1e30), 5.0, RED).on(ground),
        Stain::new(Vec2::ZERO, 5.0, RED.with_alpha(f32::NAN)),
        Stain::new(Vec2::ZERO, 5.0, RED).on(gone),
    ] {
        stain(&mut app, bad.clone());
        assert!(app.world().get::<Stains>(ground).is_none(), "{bad:?}");
    }
    stain(&mut app, Stain::new(Vec2::ZERO, 5.0, RED));
    let stains = app.world().get::<Stains>(ground).unwrap();
    assert_eq!([Vec2::NAN, Vec2::MAX, Vec2::MIN].map(|at| stains.color_at(at)), [Color::NONE; 3]);
}

#[test]
fn stains_and_scorch_kept_up_edit_by_edit_equal_those_drawn_afresh() {
    for (seed, scale) in seeds(6).zip([1.0, 0.25, 4.0].into_iter().cycle()) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut app = drawing_app();
        let shape = Terrain::from_brush(Brush::rectangle([0.0; 2], [400.0, 200.0], 0.3)).unwrap();
        let ground = app.spawn((shape, TerrainLook::default().scaled(scale)));
        for _ in 0..25 {
            let color = Color::srgba(rng.f32(), rng.f32(), rng.f32(), rng.f32());
            app.world_mut().write_message(Stain::new(point(rng, 150.0), 25.0 * rng.f32(), color));
            app.explode(any_explosion(rng, 150.0));
        }
        assert_drawn_as_afresh(&mut app, ground, &format!("seed {seed}"));
    }
}

#[cfg(feature = "serde")]
#[test]
fn stains_are_saved_and_corrupt_ones_are_refused() {
    use crate::saves::{Format, load, save};

    let mut app = drawing_app();
    let ground = app.spawn((block(-100.0, -100.0, 100.0, 0.0), PixelArt::new(2.0)));
    stain(&mut app, Stain::new(Vec2::ZERO, 70.0, RED).soft());
    let stains = app.world().get::<Stains>(ground).unwrap().clone();
    for format in [Format::Ron, Format::Postcard] {
        let (bytes, mut other) = (save::<With<Terrain>>(&mut app, format), drawing_app());
        let copy = load(&mut other, &bytes, format)[&ground];
        (0..2).for_each(|_| other.update());
        assert_eq!(other.world().get(copy), Some(&stains));
        assert_eq!(other.world().get(copy), Some(&PixelArt::new(2.0)));
        assert_eq!(page_images(&other), page_images(&app));
    }
    let text = ron::to_string(&stains).unwrap();
    for (from, to) in
        [("texel:512", "texel:0"), ("texel:512", "texel:256"), ("(0,", "(7,"), ("\"e", "\"A")]
    {
        let error = ron::from_str::<Stains>(&text.replacen(from, to, 1)).unwrap_err();
        assert!(error.to_string().contains("the stains are corrupt"), "{error}");
    }
}
