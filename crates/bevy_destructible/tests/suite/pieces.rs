//! Pieces that are split off as entities.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use crate::fixture::*;

fn pieces(app: &mut App) -> Vec<(Entity, TerrainPiece)> {
    let mut query = app.world_mut().query::<(Entity, &TerrainPiece)>();
    query.iter(app.world()).map(|(entity, piece)| (entity, *piece)).collect()
}

fn cut_at(x: f32) -> Explosion {
    carve(rectangle(x, -50.0, x + 10.0, 50.0))
}

#[test]
fn pieces_float_by_default() {
    let mut app = server_app();
    let bar = app.spawn(block(0.0, 0.0, 300.0, 10.0));
    app.explode(cut_at(200.0));
    assert!(pieces(&mut app).is_empty());
    assert_eq!(app.terrain(bar).area(), 2900.0);
}

#[test]
fn piece_starts_where_it_was_with_the_inherited_components_only() {
    #[derive(Component, Clone, Debug, PartialEq)]
    struct Team(u8);

    let mut app = server_app();
    app.inherit_on_pieces::<Team>();
    let ship = app.spawn(Transform::from_xyz(100.0, 0.0, 0.0));
    let transform = Transform::from_xyz(-100.0, 0.0, 3.0);
    let bar = splitting(block(0.0, 0.0, 300.0, 10.0));
    let bar = app.spawn((bar, transform, ChildOf(ship), Team(7), Name::new("bar")));
    app.explode(cut_at(200.0));

    let [(piece, origin)] = pieces(&mut app).try_into().unwrap();
    assert_eq!(origin.parent, bar);
    assert_eq!(app.take::<TerrainEdited>()[0].pieces, [piece]);
    assert_eq!([bar, piece].map(|entity| app.terrain(entity).area()), [2000.0, 900.0]);
    assert_eq!(app.world().get::<Children>(ship).unwrap().to_vec(), [bar, piece]);
    let piece = app.world().entity(piece);
    assert_eq!(piece.get::<GlobalTransform>().unwrap().translation(), Vec3::new(0.0, 0.0, 3.0));
    assert_eq!((piece.get::<Team>(), piece.get::<Name>()), (Some(&Team(7)), None));
}

#[test]
fn later_explosions_of_the_same_frame_hit_new_pieces() {
    let mut app = server_app();
    let bar = app.spawn(splitting(block(0.0, 0.0, 300.0, 10.0)));
    app.world_mut().write_message(cut_at(200.0));
    app.explode(cut_at(270.0));

    let [first, second] = app.take::<TerrainEdited>().try_into().unwrap();
    assert_eq!((first.terrain, second.terrain), (bar, first.pieces[0]));
    let family = [bar, first.pieces[0], second.pieces[0]];
    assert_eq!(family.map(|entity| app.terrain(entity).area()), [2000.0, 600.0, 200.0]);
}

#[test]
fn destroyed_piece_is_despawned_but_a_destroyed_terrain_stays() {
    let mut app = server_app();
    let bar = app.spawn(splitting(block(0.0, 0.0, 300.0, 10.0)));
    app.explode(cut_at(200.0));
    assert_eq!(pieces(&mut app).len(), 1);
    app.world_mut().write_message(cut_at(150.0));
    app.explode(Explosion::new(Vec2::ZERO, 1000.0));
    assert!(pieces(&mut app).is_empty());
    assert!(app.terrain(bar).is_empty());
}

#[cfg(feature = "render")]
#[test]
fn piece_is_drawn_with_its_parents_look_in_the_frame_of_the_explosion() {
    let mut app = drawing_app();
    let look = TerrainLook::bare().with_material(MaterialId::GROUND, Color::WHITE);
    let bar = splitting(block(0.0, 0.0, 300.0, 10.0));
    let bar = app.spawn((bar, look.clone(), Backdrop::default()));
    app.explode(cut_at(200.0));

    let [(piece, _)] = pieces(&mut app).try_into().unwrap();
    assert_eq!(app.world().get::<TerrainLook>(piece), Some(&look));
    assert_eq!(app.world().get::<Backdrop>(piece), None);
    assert_eq!([bar, piece].map(|entity| fill_area(&mut app, entity)), [2000.0, 900.0]);
}

#[cfg(feature = "render")]
#[test]
fn terrain_without_a_look_is_not_drawn_and_nor_are_its_pieces() {
    let mut app = drawing_app();
    let bar = app.spawn(splitting(block(0.0, 0.0, 300.0, 10.0)));
    app.update();
    app.world_mut().entity_mut(bar).remove::<TerrainLook>();
    app.explode(cut_at(200.0));
    assert_eq!((pieces(&mut app).len(), drawn(&mut app).len()), (1, 0));
}
