//! Worlds with physics, saved and loaded.

use bevy::ecs::resource::IsResource;
use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::{Engine, Lab, assert_near, floor, on_each_engine, rectangle, splitting};
use crate::saves::{Format, load, named, save};

on_each_engine!(
    collapse_goes_on_whenever_it_is_saved,
    frozen_pieces_stay_frozen,
    settled_rubble_keeps_its_stains_and_stays_put_until_its_ground_is_rolled_back,
    released_files_open_whole,
);

fn saving_lab<E: Engine>(has_engine_types: bool) -> Lab<E> {
    Lab::with(100.0, |app| {
        app.add_plugins(AssetPlugin::default());
        app.register_type::<Name>().register_type::<ChildOf>().register_type::<Children>();
        if has_engine_types {
            E::register(app);
        }
    })
}

/// The centres of mass and the velocities of the terrains that are bodies, in the order of their keys.
fn bodies<E: Engine>(lab: &mut Lab<E>) -> Vec<(Vec2, Vec2)> {
    let mut bodies = lab.all::<Terrain>();
    bodies.retain(|&it| lab.app.world().get::<E::Body>(it).is_some());
    bodies.sort_by_key(|&it| *lab.app.world().get::<TerrainKey>(it).unwrap());
    bodies.into_iter().map(|it| (E::mass(lab.app.world(), it).1, lab.velocity(it).0)).collect()
}

fn collapse_goes_on_whenever_it_is_saved<E: Engine>() {
    for (frames, is_whole) in [0, 1, 8].into_iter().flat_map(|it| [(it, true), (it, false)]) {
        let mut lab = saving_lab::<E>(true);
        lab.spawn(floor());
        let bar =
            splitting(Terrain::from_brush(rectangle(300.0, 300.0, 700.0, 320.0)).unwrap(), None);
        lab.spawn((bar, E::dynamic(), E::moving(Vec2::X * 50.0, 0.3)));
        lab.run(2);
        for x in [340.0, 640.0] {
            lab.world().write_message(Explosion::from(Edit::carve(rectangle(
                x,
                0.0,
                x + 20.0,
                500.0,
            ))));
        }
        lab.run(1 + frames);
        let saved = match is_whole {
            true => save::<Without<IsResource>>(&mut lab.app, Format::Postcard),
            false => save::<With<Terrain>>(&mut lab.app, Format::Ron),
        };

        let mut loaded = saving_lab::<E>(true);
        load(&mut loaded.app, &saved, if is_whole { Format::Postcard } else { Format::Ron });
        let [wanted, found] = [&mut lab, &mut loaded].map(|lab| {
            lab.run(10);
            let children = lab.all::<Children>().into_iter();
            let world = lab.app.world();
            let mut children = children.flat_map(|it| world.get::<Children>(it).unwrap().iter());
            assert!(children.all(|child| world.get::<TerrainCollider>(child).is_some()));
            (lab.all::<TerrainCollider>().len(), E::collider_count(lab.world()), bodies(lab))
        });
        assert_eq!((found.0, found.1, found.2.len()), (wanted.0, wanted.1, 3));
        for (found, wanted) in found.2.into_iter().zip(wanted.2) {
            let gap = found.0.distance(wanted.0).max(found.1.distance(wanted.1));
            assert!(gap < 0.05, "{frames} {is_whole}: {found:?}, not {wanted:?}");
        }
    }
}

fn settled_rubble_keeps_its_stains_and_stays_put_until_its_ground_is_rolled_back<E: Engine>() {
    for (has_engine_types, format) in [(true, Format::Postcard), (false, Format::Ron)] {
        let mut lab = saving_lab::<E>(has_engine_types);
        let ground = lab.spawn(floor());
        let shape = Terrain::from_brush(rectangle(-20.0, 5.0, 20.0, 25.0)).unwrap();
        let (fragile, color) = (Fragile::new(9000.0, 3), Color::srgb(1.0, 0.0, 0.0));
        let pot = lab.spawn((Prop::default(), shape, Settling::after(0.2), fragile));
        lab.world().write_message(Stain::new(Vec2::Y * 15.0, 5.0, color));
        lab.run(50);
        let saved = save::<With<Terrain>>(&mut lab.app, format);

        let mut lab = saving_lab::<E>(has_engine_types);
        let entities = load(&mut lab.app, &saved, format);
        let [ground, pot] = [ground, pot].map(|it| entities[&it]);
        let stays_settled = |lab: &mut Lab<E>| {
            lab.run(3);
            lab.all::<Settled>() == [pot] && lab.world().get::<E::Body>(pot).is_none()
        };
        assert!(stays_settled(&mut lab));
        assert_near(lab.position(pot).y, -5.0, 0.5);
        assert_eq!(lab.world().get::<Stains>(pot).unwrap().color_at(Vec2::Y * 15.0), color);
        assert_eq!(lab.world().get(pot), Some(&fragile));

        let filled = lab.world().get::<Terrain>(ground).unwrap().clone();
        lab.edit(ground, Edit::carve(rectangle(-50.0, -40.0, 50.0, 1.0)));
        let pit = lab.world().get_mut::<Terrain>(ground).unwrap().checkpoint();
        lab.edit(ground, Edit::paste(&filled));
        assert!(stays_settled(&mut lab));
        lab.world().get_mut::<Terrain>(ground).unwrap().roll_back(pit).unwrap();
        lab.run(90);
        assert_near(lab.position(pot).y, -45.0, 0.5);
        assert!(stays_settled(&mut lab));
    }
}

fn frozen_pieces_stay_frozen<E: Engine>() {
    for has_engine_types in [true, false] {
        let mut lab = saving_lab::<E>(has_engine_types);
        let bar = splitting(Terrain::from_brush(rectangle(0.0, 0.0, 400.0, 20.0)).unwrap(), None);
        lab.spawn(bar);
        for x in [30.0, 70.0, 110.0] {
            lab.explode(Edit::carve(rectangle(x, -50.0, x + 10.0, 50.0)));
        }
        let pieces = lab.all::<TerrainPiece>();
        lab.insert(pieces[0], E::fixed());
        lab.world().entity_mut(pieces[1]).remove::<E::Body>();
        lab.world().flush();
        let saved = save::<With<Terrain>>(&mut lab.app, Format::Ron);

        let mut loaded = saving_lab::<E>(has_engine_types);
        let entities = load(&mut loaded.app, &saved, Format::Ron);
        loaded.run(20);
        let fall = |piece: &Entity| lab.position(*piece).y - loaded.position(entities[piece]).y;
        assert_near(fall(&pieces[0]), 0.0, 0.01);
        assert_near(fall(&pieces[1]), 0.0, 0.01);
        assert!(fall(&pieces[2]) > 50.0);
    }
}

fn released_files_open_whole<E: Engine>() {
    for (name, format) in [("physics.ron", Format::Ron), ("physics.postcard", Format::Postcard)] {
        let mut lab = saving_lab::<E>(false);
        let file = std::fs::read(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR")));
        load(&mut lab.app, &file.unwrap(), format);
        assert_eq!(lab.all::<TerrainCollider>().len(), 1);
        lab.run(2);
        let [ice, scenery] = ["ice", "scenery"].map(|name| named(&mut lab.app, name));
        let physics = TerrainPhysics::default()
            .with_friction(MaterialId(1), 0.02)
            .with_density(MaterialId(2), 0.9);
        assert_eq!(lab.world().get::<Terrain>(ice).unwrap().checksum(), 0x6f08_fc47_3a12_eec0);
        assert_eq!(lab.world().get(ice), Some(&physics));
        assert_eq!(lab.world().get(scenery), Some(&NoColliders));
        assert_eq!((lab.settings().max_pieces, lab.settings().blast.reach), (7, 3.0));
        let counts = [lab.all::<TerrainCollider>().len(), lab.colliders_of(ice).len()];
        assert_eq!((counts, E::collider_count(lab.world())), ([1, 1], 1));
    }
}
