//! Any sequence of edits keeps the invariant, the count of pieces, saving and rolling back right.
#![no_main]

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use terrain_core::{
    Action, Affine, Brush, Edit, FillRule, Hardness, LoosePieces, MaterialId, PieceAnchor,
    PieceRules, Point, Shatter, Terrain,
};

/// On a lattice around the corner of a cell, a step or two off it, or any bits at all.
fn number(input: &mut Unstructured, spacing: f64) -> Result<f64> {
    let (kind, whole) =
        (input.arbitrary::<u8>()?, f64::from(input.int_in_range(-12..=12_i8)?) * spacing);
    Ok(match kind {
        0..200 => whole,
        200..255 => whole + f64::from(kind % 8) / 512.0,
        255 => Some(input.arbitrary::<f64>()?)
            .filter(|number| !(2e3..2e6).contains(&number.abs()))
            .unwrap_or(0.0),
    })
}

fn edit(input: &mut Unstructured, spacing: f64, terrain: &Terrain) -> Result<Edit> {
    let point =
        |input: &mut Unstructured| Ok(Point::new(number(input, spacing)?, number(input, spacing)?));
    let brush = match input.int_in_range(0..=24)? {
        0 => Brush::circle(point(input)?, number(input, spacing)?),
        1 => Brush::capsule(point(input)?, point(input)?, number(input, spacing)?),
        2 => Brush::rectangle(point(input)?, point(input)?, number(input, 1.0)?),
        points => {
            let ring = (0..points).map(|_| point(input)).collect::<Result<Vec<_>>>()?;
            Brush::rings([ring], *input.choose(&[FillRule::NonZero, FillRule::EvenOdd])?)
        }
    };
    let brush = match input.int_in_range(0..=15)? {
        0 => brush.snapped(spacing, Point::ZERO).unwrap_or(brush),
        1 => {
            let sites = (0..input.int_in_range(1..=6)?).map(|_| point(input));
            let sites = Shatter::at(sites.collect::<Result<Vec<_>>>()?);
            let circle =
                input.arbitrary::<bool>()?.then_some((point(input)?, number(input, spacing)?));
            return Ok(Edit::shatter(match circle {
                Some((center, radius)) => sites.within(center, radius),
                None => sites,
            }));
        }
        2 => {
            let x_axis = *input.choose(&[[1.0, 0.0], [-1.0, 0.0], [0.6, 0.8]].map(Point::from))?;
            let place = Affine { x_axis, translation: point(input)?, ..Affine::IDENTITY };
            return Ok(Edit::paste(&terrain.extract(&brush).unwrap_or_default()).transformed(place));
        }
        _ => brush,
    };
    let material = MaterialId(input.int_in_range(1..=3)?);
    let actions = [
        Action::Add(material),
        Action::Carve,
        Action::Replace(material),
        Action::Paint(material),
        Action::Keep,
        Action::Slice,
        Action::Loosen,
    ];
    Ok(Edit::new(brush, *input.choose(&actions)?).with_removed_shapes())
}

fn run(input: &mut Unstructured) -> Result<()> {
    let spacing = input.choose(&[1.0, 2.0, 5.0, 300.0, 4096.0, 7001.0])? / 256.0;
    let mut rules = PieceRules::new(*input.choose(&[LoosePieces::Report, LoosePieces::Remove])?);
    rules.min_area = input.choose(&[0.0, 2.0])? * spacing * spacing;
    rules
        .anchors
        .extend(input.arbitrary::<bool>()?.then_some(PieceAnchor::Material(MaterialId(2))));
    let mut terrain = Terrain::new();
    terrain.set_hardness(MaterialId(3), Hardness::Indestructible).unwrap();
    terrain.set_wear(MaterialId(2), MaterialId(input.int_in_range(0..=1)?)).unwrap();
    terrain.set_piece_rules(rules.clone()).unwrap();
    let (start, empty, mut pieces) = (terrain.checkpoint(), terrain.clone(), 0);
    while !input.is_empty() {
        let before = terrain.checksum();
        let Ok(change) = terrain.edit(&edit(input, spacing, &terrain)?) else {
            assert_eq!(terrain.checksum(), before);
            continue;
        };
        terrain.validate().unwrap();
        change.pieces.iter().chain(&change.crumbs).for_each(|piece| piece.validate().unwrap());
        let taken = change.crumbs.len()
            + if rules.loose == LoosePieces::Remove { change.pieces.len() } else { 0 };
        pieces += change.piece_delta - taken as i32;
        assert_eq!(pieces as usize, terrain.polygons().len());
    }
    assert_eq!(Terrain::from_bytes(&terrain.to_bytes()).unwrap(), terrain);
    terrain.roll_back(start).unwrap();
    assert_eq!((terrain.validate(), terrain), (Ok(()), empty));
    Ok(())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // Running out of input is no failure.
    run(&mut Unstructured::new(data)).ok();
});
