//! Results and saved bytes of the first release, which every later one must match.

use terrain_core::{
    Action, Affine, Brush, Edit, FillRule, Hardness, MaterialId, Point, Surface, Terrain,
};

use crate::scenes::{
    Dice, Lattice, MATERIALS, PINNED_CHECKSUM, PINNED_SURVEY, ROCK, battlefield, survey,
};

#[test]
fn ten_thousand_mixed_edits_give_the_pinned_checksum() {
    let terrain = battlefield(10_000);
    terrain.validate().unwrap();
    assert!(terrain.areas().count() == 5 && terrain.vertex_count() > 2000, "{terrain:?}");
    assert_eq!(terrain.checksum(), PINNED_CHECKSUM, "{terrain:?}");
}

#[test]
fn generated_levels_and_casts_give_the_pinned_hash() {
    assert_eq!(survey(), PINNED_SURVEY);
}

/// Every kind of brush, on the points of a lattice.
fn brush(lattice: Lattice, dice: &mut Dice) -> Brush {
    let (a, b) = (lattice.point(dice), lattice.point(dice));
    let length = lattice.spacing * f64::from(dice.below(lattice.size)) / 2.0;
    let fill = dice.pick(&[FillRule::NonZero, FillRule::EvenOdd]);
    let brush = match dice.below(9) {
        0 => Brush::circle(a, length),
        1 => Brush::circle(a, length + 0.5).with_tolerance(dice.pick(&[1e-4, 0.01, 1.0])),
        2 => Brush::capsule(a, b, length / 2.0),
        3 => {
            let angle = f64::from(dice.below(16)) * std::f64::consts::FRAC_PI_8;
            Brush::rectangle(a, [length * 2.0, lattice.spacing], angle)
        }
        4 => terrain_core::Bounds::new(a, b).into(),
        // Scribbles crowd a cell past the limits at which the clipper changes its method.
        5 => Brush::rings([(0..dice.pick(&[12, 20, 30, 45])).map(|_| lattice.point(dice))], fill),
        _ => Brush::rings(lattice.rings(dice), fill),
    };
    let (x_axis, y_axis) = match dice.below(12) {
        0 => (Point::new(-1.0, 0.0), Point::new(0.0, 1.0)),
        1 => (Point::new(1.0, 0.0), Point::new(0.5, 1.0)),
        2 => (Point::new(0.6, 0.8), Point::new(-0.8, 0.6)),
        _ => return brush,
    };
    let translation = a - (x_axis * a.x + y_axis * a.y);
    brush.transformed(Affine { x_axis, y_axis, translation })
}

/// Every action and option.
fn edit(brush: Brush, dice: &mut Dice) -> Edit {
    let material = dice.pick(&MATERIALS);
    let action = match dice.below(16) {
        0 => Action::Keep,
        1..6 => Action::Carve,
        6..10 => Action::Add(material),
        10..14 => Action::Replace(material),
        _ => Action::Paint(material),
    };
    let edit = Edit::new(brush, action);
    match dice.below(8) {
        0 => edit.with_power(1.0),
        1 => edit.only([dice.pick(&MATERIALS), MaterialId::AIR]),
        2 => edit.with_surface(dice.pick(&[Surface::Original, Surface::Cut, Surface::Added])),
        _ => edit,
    }
}

/// A hash of the checksum after each edit of one case. Every tenth case is one cell, riddled with
/// small round brushes.
fn corpus_case(seed: u64) -> u64 {
    let dice = &mut Dice(seed);
    let riddled = Lattice { origin: Point::new(10.0, 10.0), spacing: 0.25, size: 48 };
    let is_riddled = seed.is_multiple_of(10);
    let lattice = if is_riddled { riddled } else { Lattice::random(dice) };
    let mut terrain = Terrain::from_brush(lattice.bounds()).unwrap();
    terrain.set_hardness(ROCK, Hardness::Breakable(2.0)).unwrap();
    (0..if is_riddled { 200 } else { 12 }).fold(0, |hash: u64, _| {
        let brush = match is_riddled && dice.below(20) > 0 {
            true => Brush::circle(lattice.point(dice), dice.pick(&[0.25, 0.5, 0.75])),
            false => brush(lattice, dice),
        };
        let edit = edit(brush, dice);
        if !(is_riddled && edit.action() == Action::Keep) {
            terrain.edit(&edit).unwrap();
        }
        hash.rotate_left(7) ^ terrain.checksum()
    })
}

/// The bits of an edit depend on which of the clipper's paths ran, and the rare ones run here.
#[test]
fn degenerate_edits_give_the_pinned_checksums() {
    let pinned: Vec<_> = include_str!("../data/corpus-checksums.txt").lines().collect();
    assert_eq!(pinned.len(), 1000);
    let differs = |&seed: &usize| format!("{:016x}", corpus_case(seed as u64)) != pinned[seed];
    let changed: Vec<_> = (0..pinned.len()).filter(differs).collect();
    assert!(changed.is_empty(), "{} cases changed: {changed:?}", changed.len());
}

#[cfg(feature = "serde")]
mod serde_forms {
    use terrain_core::{Bounds, LoosePieces, PieceAnchor, PieceRules};

    use super::*;

    type Saved = (Vec<Edit>, Vec<PieceRules>);

    /// Every variant and field.
    fn saved() -> Saved {
        let dice = &mut Dice(5);
        let lattice = Lattice { origin: Point::new(-3.1, 60.7), spacing: 1.3, size: 7 };
        let mut edits: Vec<_> = (0..60).map(|_| edit(brush(lattice, dice), dice)).collect();
        edits.push(Edit::carve(Brush::circle([0.1, 64.2], 2.0)).with_removed_shapes());
        let policies =
            [LoosePieces::Float, LoosePieces::Report, LoosePieces::Remove, LoosePieces::Split];
        let rules = policies.map(|loose| {
            PieceRules::new(loose)
                .with_min_area(0.3)
                .with_anchor(PieceAnchor::Material(ROCK))
                .with_anchor(PieceAnchor::Region(Bounds::new([0.0, 1.0], [2.5, 3.0])))
        });
        (edits, rules.into())
    }

    fn assert_replays((edits, rules): Saved) {
        let mut terrain = Terrain::new();
        for edit in &edits {
            terrain.edit(edit).unwrap();
        }
        assert_eq!(terrain.checksum(), 0x58f4_d4d4_8cf3_ec47, "{terrain:?}");
        assert_eq!((edits, rules), saved());
    }

    #[test]
    fn edits_and_rules_saved_as_json_open_and_replay() {
        assert_replays(serde_json::from_str(include_str!("../data/edits-and-rules.json")).unwrap());
    }

    #[test]
    fn edits_and_rules_saved_without_field_names_open_and_replay() {
        let bytes = include_bytes!("../data/edits-and-rules.postcard");
        assert_replays(postcard::from_bytes(bytes).unwrap());
    }
}
