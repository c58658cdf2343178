//! Props made of sprites, and brushes made of pictures and paths.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite::Anchor;
use bevy_destructible::prelude::*;
use bevy_destructible::terrain_core::FillRule;
use bevy_prototype_lyon::prelude::{Geometry, ShapePath};

use crate::fixture::{TestApp, drawing_app};

/// 40 by 20 pixels: red in the upper left quarter, clear in the lower left, and blue on the right.
fn picture() -> Image {
    let color = |i: u32| match (i % 40 < 20, i / 40 < 10) {
        (true, true) => [255, 0, 0, 255],
        (true, false) => [0; 4],
        (false, _) => [0, 0, 255, 255],
    };
    let (size, data) =
        (Extent3d { width: 40, height: 20, ..default() }, (0..800).flat_map(color).collect());
    Image::new(
        size,
        TextureDimension::D2,
        data,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}

/// What the prop shows at a point of its own space.
fn shown(app: &App, prop: Entity, x: f32, y: f32) -> [u8; 4] {
    let (look, point) = (app.world().get::<TerrainLook>(prop).unwrap(), Vec2::new(x, y));
    let color = look.color_at(app.terrain(prop).material_at(point), point, app.world().resource());
    color.to_srgba().to_u8_array()
}

#[test]
fn prop_has_the_shape_and_the_colours_of_its_sprite() {
    const RED: [u8; 4] = [255, 0, 0, 255];
    const BLUE: [u8; 4] = [0, 0, 255, 255];
    const CLEAR: [u8; 4] = [0; 4];
    let mut app = drawing_app();
    let image = app.world_mut().resource_mut::<Assets<Image>>().add(picture());
    let plain = || Sprite::from_image(image.clone());
    let in_metres = Sprite { custom_size: Some(Vec2::new(2.0, 0.5)), ..plain() };
    let middle = Sprite { rect: Some(Rect::new(10.0, 0.0, 30.0, 20.0)), ..plain() };
    let black = [0, 0, 0, 255];
    for (sprite, anchor, half, area, corners) in [
        (plain(), Anchor::CENTER, Vec2::new(20.0, 10.0), 600.0, [RED, BLUE, CLEAR]),
        (in_metres, Anchor::BOTTOM_LEFT, Vec2::new(1.0, 0.25), 0.75, [RED, BLUE, CLEAR]),
        (middle, Anchor::TOP_RIGHT, Vec2::new(10.0, 10.0), 300.0, [RED, BLUE, CLEAR]),
        (
            Sprite { flip_x: true, ..plain() },
            Anchor::CENTER,
            Vec2::new(20.0, 10.0),
            600.0,
            [BLUE, RED, BLUE],
        ),
        (
            Sprite { color: Color::srgb(1.0, 0.0, 0.0), flip_y: true, ..plain() },
            Anchor::CENTER,
            Vec2::new(20.0, 10.0),
            600.0,
            [CLEAR, black, RED],
        ),
    ] {
        let prop = app.spawn((Prop::default(), sprite, anchor));
        app.update();
        assert!(
            (app.terrain(prop).area() / area - 1.0).abs() < 0.01,
            "{}",
            app.terrain(prop).area()
        );
        let seen = [(-0.3, 0.5), (0.3, 0.5), (-0.3, -0.5)]
            .map(|at| (Vec2::from(at) - 2.0 * anchor.0) * half)
            .map(|at| shown(&app, prop, at.x, at.y));
        assert_eq!(seen, corners);
        let prop = app.world().entity(prop);
        assert!(prop.contains::<TerrainPiece>() && !prop.contains::<Sprite>());
    }
}

#[test]
fn explosions_wait_for_a_props_image() {
    let mut app = drawing_app();
    let image = app.world().resource::<Assets<Image>>().reserve_handle();
    let prop = app.spawn((Prop::default(), Sprite::from_image(image.clone())));
    app.explode(Edit::slice([10.0, -20.0], [10.0, 20.0]).into());
    app.update();
    app.world_mut().resource_mut::<Assets<Image>>().insert(&image, picture()).unwrap();
    app.update();
    let [piece] = app.take::<TerrainEdited>()[0].pieces[..] else { panic!("expected one piece") };
    assert_eq!(
        (shown(&app, piece, 15.0, 0.0), shown(&app, prop, 15.0, 0.0)),
        ([0, 0, 255, 255], [0; 4])
    );
}

#[test]
fn sprite_that_cannot_be_a_prop_stays_a_sprite() {
    let mut app = drawing_app();
    let image = app.world_mut().resource_mut::<Assets<Image>>().add(picture());
    let missing = app.world().resource::<AssetServer>().load("no such picture.png");
    let props = [
        Sprite { rect: Some(Rect::new(0.0, 12.0, 9.0, 20.0)), ..Sprite::from_image(image.clone()) },
        Sprite { rect: Some(Rect::new(90.0, 0.0, 99.0, 9.0)), ..Sprite::from_image(image.clone()) },
        Sprite { custom_size: Some(Vec2::NAN), ..Sprite::from_image(image) },
        Sprite::from_image(missing),
    ]
    .map(|sprite| app.spawn((Prop::default(), sprite)));
    app.run_until(|app| app.all::<With<Prop>>().is_empty());
    assert!(props.iter().all(|&it| app.world().get::<Sprite>(it).is_some()));
}

#[cfg(feature = "levels")]
#[test]
fn crater_has_the_shape_of_a_picture() {
    let mut wall = crate::fixture::block(-99.0, -99.0, 99.0, 99.0);
    let brush = Brush::from(&Level::from_image(&picture(), None, &default()).unwrap().terrain);
    assert!((wall.edit(&Edit::carve(brush)).unwrap().total_removed() - 600.0).abs() < 2.0);
    assert!(wall.material_at([-9.0, -5.0]).is_solid() && !wall.material_at([-9.0, 5.0]).is_solid());
}

#[test]
fn brush_of_a_path_has_the_area_under_its_curves() {
    for size in [0.01, 1.0, 3000.0] {
        let at = |x: f32, y: f32| Vec2::new(x, y) * size;
        let path = ShapePath::new()
            .move_to(at(0.0, 0.0))
            .quadratic_bezier_to(at(1.0, 2.0), at(2.0, 0.0))
            .move_to(at(3.0, 0.0))
            .cubic_bezier_to(at(3.0, 1.0), at(4.0, 1.0), at(4.0, 0.0));
        let mut builder = bevy_prototype_lyon::prelude::tess::path::Path::svg_builder();
        path.add_geometry(&mut builder);
        let brush = Brush::from_path(&builder.build(), FillRule::NonZero);
        let area = bevy_destructible::terrain_core::Terrain::from_brush_with_scale(
            brush,
            f64::from(size) / 64.0,
        )
        .unwrap()
        .area();
        assert!((area / f64::from(size * size) / (4.0 / 3.0 + 0.6) - 1.0).abs() < 2e-3, "{area}");
    }
}

#[test]
fn terrain_stops_waiting_for_a_sprite_that_the_game_has_given_up() {
    let ways: [fn(&mut EntityWorldMut); 3] =
        [|_| {}, |prop| _ = prop.remove::<Sprite>(), |prop| _ = prop.remove::<Prop>()];
    for give_up in ways {
        let mut app = drawing_app();
        let image = app.world().resource::<Assets<Image>>().reserve_handle();
        let prop = app.spawn((Prop::default(), Sprite::from_image(image)));
        app.update();
        let ball = Terrain::from_brush(Brush::circle(Vec2::ZERO, 30.0)).unwrap();
        give_up(app.world_mut().entity_mut(prop).insert(ball));
        app.explode(Explosion::new(Vec2::ZERO, 9.0));
        assert_eq!(app.terrain(prop).material_at(Vec2::ZERO), MaterialId::AIR);
    }
}

#[test]
fn observer_may_despawn_a_prop_as_it_loses_its_sprite() {
    let mut app = drawing_app();
    app.add_observer(|lost: On<Remove, Sprite>, mut commands: Commands| {
        commands.entity(lost.entity).try_despawn();
    });
    let image = app.world_mut().resource_mut::<Assets<Image>>().add(picture());
    app.spawn((Prop::default(), Sprite::from_image(image)));
    app.update();
    assert_eq!(app.all::<With<Prop>>(), []);
}
