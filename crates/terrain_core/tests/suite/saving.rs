use terrain_core::{
    Bounds, Brush, Edit, Error, Generator, Hardness, LoosePieces, PieceRules, Terrain,
};

use crate::oracle::{ground, seeds};
use crate::scenes::{BEDROCK, Dice, Lattice, ROCK, battlefield};

const VERSION_1: &[u8] = include_bytes!("../data/version-1.terrain");

#[test]
fn file_saved_as_version_1_opens_whole() {
    let terrain = Terrain::from_bytes(VERSION_1).unwrap();
    assert_eq!(
        (terrain.checksum(), terrain.area(), terrain.vertex_count()),
        (0xc1dc_6cd6_f873_9ae8, 620_729.802_688_598_6, 2012)
    );
    assert_eq!(
        [ROCK, BEDROCK].map(|material| terrain.hardness(material)),
        [Hardness::Breakable(2.5), Hardness::Indestructible]
    );
    let rules = terrain.piece_rules();
    assert_eq!((rules.loose, rules.anchors.len(), rules.min_area), (LoosePieces::Remove, 2, 0.5));
}

#[test]
fn late_joiner_stays_in_step() {
    for seed in seeds(200) {
        let dice = &mut Dice(seed);
        let (lattice, mut host) = (Lattice::random(dice), Terrain::new());
        host.set_piece_rules(PieceRules::new(dice.pick(&[LoosePieces::Float, LoosePieces::Split])))
            .unwrap();
        for _ in 0..10 {
            let (mut guest, edit) =
                (Terrain::from_bytes(&host.to_bytes()).unwrap(), lattice.edit(dice));
            assert_eq!(guest.edit(&edit), host.edit(&edit), "seed {seed}");
            assert_eq!(
                (guest.checksum(), guest.to_bytes()),
                (host.checksum(), host.to_bytes()),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn every_truncation_and_flipped_bit_is_refused() {
    let bytes = battlefield(3).to_bytes();
    for at in 0..bytes.len() {
        assert!(
            matches!(Terrain::from_bytes(&bytes[..at]), Err(Error::BadSnapshot { .. })),
            "cut at {at}"
        );
        for bit in 0..8 {
            let mut damaged = bytes.clone();
            damaged[at] ^= 1 << bit;
            assert!(Terrain::from_bytes(&damaged).is_err(), "bit {bit} of byte {at}");
        }
    }
    assert!(Terrain::from_bytes(&[&bytes[..], &[0]].concat()).is_err());
}

#[test]
fn newer_snapshot_is_named_as_such() {
    let mut bytes = VERSION_1.to_vec();
    bytes[4] = 200;
    assert!(matches!(Terrain::from_bytes(&bytes), Err(Error::NewerSnapshot { version: 200, .. })));
}

#[cfg(feature = "serde")]
#[test]
fn terrains_and_edits_survive_serde() {
    let terrain = battlefield(20);
    assert_eq!(
        serde_json::from_str::<Terrain>(&serde_json::to_string(&terrain).unwrap()).unwrap(),
        terrain
    );
    let saved = include_str!("../data/edits.json");
    let edits = [
        Edit::carve(Brush::circle([0.1, 0.2], 30.0).with_tolerance(0.5))
            .with_power(2.0)
            .only([ROCK])
            .with_removed_shapes(),
        Edit::add(Brush::rectangle([1.0, 2.0], [3.0, 4.0], 0.7), ROCK)
            .transformed(terrain_core::Affine::IDENTITY),
        Edit::paint(Brush::polygon([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]), ROCK)
            .with_surface(terrain_core::Surface::Cut),
    ];
    assert_eq!(serde_json::from_str::<[Edit; 3]>(saved).unwrap(), edits);
    assert_eq!(
        serde_json::from_str::<[Edit; 3]>(&serde_json::to_string(&edits).unwrap()).unwrap(),
        edits
    );
}

#[test]
fn rolling_back_restores_every_earlier_state() {
    for seed in seeds(200) {
        let dice = &mut Dice(seed);
        let (lattice, mut terrain, mut states) =
            (Lattice::random(dice), Terrain::new(), Vec::new());
        for _ in 0..20 {
            states.push((terrain.checkpoint(), terrain.clone()));
            match dice.below(8) {
                0 => {
                    states.truncate(1 + dice.below(states.len() as u32) as usize);
                    let (checkpoint, state) = states.last().unwrap();
                    terrain.roll_back(*checkpoint).unwrap();
                    assert_eq!(
                        (&terrain, terrain.area(), terrain.validate()),
                        (state, state.area(), Ok(())),
                        "seed {seed}"
                    );
                }
                1 => terrain
                    .set_piece_rules(PieceRules::new(
                        dice.pick(&[LoosePieces::Float, LoosePieces::Remove]),
                    ))
                    .unwrap(),
                _ => drop(terrain.edit(&lattice.edit(dice)).unwrap()),
            }
        }
    }
}

#[test]
fn history_is_bounded() {
    let mut terrain = ground(0.0, 0.0, 100.0, 10.0);
    terrain.set_history_limit(2);
    let checkpoints = [10.0, 20.0, 30.0].map(|x| {
        let checkpoint = terrain.checkpoint();
        terrain.edit(&Edit::carve(Brush::circle([x, 0.0], 3.0))).unwrap();
        checkpoint
    });
    let before = terrain.clone();
    assert_eq!(
        (terrain.roll_back(checkpoints[0]), &terrain),
        (Err(Error::UnknownCheckpoint), &before)
    );
    assert_eq!(terrain.roll_back(checkpoints[1]), Ok(()));
    assert_eq!(terrain.roll_back(checkpoints[2]), Err(Error::UnknownCheckpoint));
}

#[test]
fn snapshot_takes_about_four_bytes_a_vertex() {
    for generator in [Generator::caverns(1), Generator::islands(1)] {
        let terrain = generator.generate().unwrap();
        let size = terrain.to_bytes().len() as f64 / terrain.vertex_count() as f64;
        assert!(size < 4.5, "{size}");
    }
}

#[test]
fn bounds_follow_from_the_shape_and_not_from_its_history() {
    for seed in seeds(200) {
        let dice = &mut Dice(seed);
        let (lattice, mut terrain) = (Lattice::random(dice), Terrain::new());
        let mut checkpoint = terrain.checkpoint();
        for _ in 0..12 {
            match dice.below(8) {
                0 => terrain.roll_back(checkpoint).unwrap(),
                1 => checkpoint = terrain.checkpoint(),
                _ => drop(terrain.edit(&lattice.edit(dice)).unwrap()),
            }
            let copy = Terrain::from_bytes(&terrain.to_bytes()).unwrap();
            assert_eq!(terrain.rough_bounds(), copy.rough_bounds(), "seed {seed}");
            let corners = terrain.edges().flat_map(|edge| [edge.a, edge.b]);
            assert_eq!(terrain.bounds(), Bounds::around(corners), "seed {seed}");
        }
    }
}
