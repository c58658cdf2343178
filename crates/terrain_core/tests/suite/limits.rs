//! What an edit costs, and limits that a game has lowered.

use terrain_core::{Bounds, Brush, Cost, Edit, Error, Limits, Terrain};

use crate::oracle::{ground, seeds};
use crate::scenes::{BEDROCK, Dice, Lattice, Mayhem, battlefield};

type Limit = (&'static str, fn(Cost) -> u64, fn(Limits, u64) -> Limits);

const LIMITS: [Limit; 5] = [
    ("edges", |cost| cost.edges, Limits::with_edges),
    ("splits of its edges", |cost| cost.splits, Limits::with_splits),
    ("cells", |cost| cost.cells, Limits::with_cells),
    ("crossings", |cost| cost.crossings, Limits::with_crossings),
    ("comparisons of edges", |cost| cost.comparisons, Limits::with_comparisons),
];

#[test]
fn edit_is_carried_out_at_its_cost_and_refused_just_below_it() {
    let (mut terrain, mut refusals) = (battlefield(300), [0; 5]);
    let mut mayhem = Mayhem::new(1, Bounds::new([-700.0, -400.0], [700.0, 0.0]));
    for seed in seeds(150) {
        let (dice, brush) = (&mut Dice(seed), mayhem.brush());
        let edit = match seed % 3 {
            0 => mayhem.edit(Brush::polygon(Lattice::random(dice).rings(dice).concat())),
            _ => mayhem.edit(brush),
        };
        let cost = terrain.cost(&edit, Limits::default()).unwrap();
        // A copy from a snapshot stores its edges in another order.
        let mut copy = Terrain::from_bytes(&terrain.to_bytes()).unwrap();
        assert_eq!(copy.cost(&edit, Limits::default()), Ok(cost));
        for ((what, of, with), count) in LIMITS.into_iter().zip(&mut refusals) {
            let Some(limit) = of(cost).checked_sub(1) else { continue };
            let (limits, error) =
                (with(Limits::default(), limit), Error::TooComplex { what, limit });
            assert_eq!(terrain.cost(&edit, limits), Err(error.clone()));
            assert_eq!(terrain.edit_within(&edit, limits).unwrap_err(), error);
            *count += 1;
        }
        assert_eq!(terrain, copy);
        let exact = LIMITS.iter().fold(Limits::default(), |all, (_, of, with)| with(all, of(cost)));
        terrain.edit_within(&edit, exact).unwrap();
        copy.edit(&edit).unwrap();
        assert_eq!(terrain, copy);
    }
    assert!(refusals.iter().all(|&count| count > 5), "{refusals:?}");
}

#[test]
fn cost_counts_what_the_brush_meets() {
    let terrain = ground(-1000.0, -1000.0, 1000.0, 10.0);
    let trench = Edit::carve(Bounds::new([5.0, 5.0], [200.0, 20.0]).into());
    let Cost { edges, splits, cells, crossings, .. } =
        terrain.cost(&trench, Limits::default()).unwrap();
    assert_eq!((edges, splits, cells, crossings), (10, 6, 4, 2));
}

#[test]
fn limit_on_cells_stops_a_small_message_from_erasing_the_map() {
    let mut terrain = battlefield(100);
    let (area, limits) = (terrain.area(), Limits::default().with_cells(40));
    for edit in [
        Edit::keep(Brush::polygon([[0.0; 2]; 0])),
        Edit::carve(Brush::rectangle([0.0, 0.0], [3000.0, 3000.0], 0.0)),
    ] {
        let error = terrain.edit_within(&edit, limits).unwrap_err();
        assert_eq!(error.to_string(), "the edit is too complex: it needs more than 40 cells");
    }
    assert_eq!(terrain.area(), area);
    terrain.edit_within(&Edit::carve(Brush::circle([0.0, -100.0], 100.0)), limits).unwrap();
    assert!(terrain.area() < area);
    terrain.edit(&Edit::keep(Brush::polygon([[0.0; 2]; 0]))).unwrap();
    assert_eq!(terrain.area(), terrain.area_of(BEDROCK));
}
