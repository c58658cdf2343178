//! Spreads the building of large terrains over several frames.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use crate::key::TerrainKey;
use crate::prop::Prop;
use crate::terrain::{Loading, Terrain};

/// Insert this resource to have large terrains drawn, and given colliders, over several frames,
/// nearest the cameras and the bodies first. Without it, all is built in the frame that it arrives.
///
/// Some things never wait: edits, pieces, terrains of one tile, dynamic bodies that are terrains, and the
/// colliders around each moving body. So blasts show at once, and nothing falls through the ground.
/// [`TerrainQuery`](crate::TerrainQuery) sees everything from the start; an engine's own queries
/// see only what is built.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_destructible::prelude::*;
/// # use std::time::Duration;
/// fn show_progress(budget: Res<BuildBudget>, mut bar: Single<&mut Transform, With<Name>>) {
///     bar.scale.x = budget.progress();
/// }
///
/// App::new()
///     .insert_resource(BuildBudget::new(Duration::from_millis(4)))
///     .add_systems(Update, show_progress);
/// ```
#[derive(Resource, Clone, Debug)]
pub struct BuildBudget {
    /// The time that a frame may spend on it. A few tiles are built in each frame, however small
    /// this is.
    pub per_frame: Duration,
    accounts: [Account; 2],
}

/// What is built.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    #[cfg(feature = "render")]
    Meshes = 0,
    #[cfg(any(feature = "avian2d", feature = "rapier2d"))]
    Colliders = 1,
}

#[derive(Clone, Debug, Default)]
struct Account {
    /// The tiles that are left, or `None` if something has arrived, or is to, that was not counted.
    left: Option<usize>,
    /// The most that there were since there were none.
    most: usize,
    /// In this frame, if any.
    spent: Option<Duration>,
    /// Where it is wanted first, in world space.
    places: Vec<Vec2>,
    is_open: bool,
}

/// The stages that the app has.
#[derive(Resource, Default)]
struct Stages([bool; 2]);

impl BuildBudget {
    /// A budget of this much time in each frame.
    pub fn new(per_frame: Duration) -> Self {
        Self { per_frame, accounts: default() }
    }

    /// The share of tiles that are built, from 0 to 1. It is 0 while a level or a prop's image is
    /// loading, and 1 only when nothing is left.
    pub fn progress(&self) -> f32 {
        let share = |account: &Account| match account.left {
            None => 0.0,
            Some(0) => 1.0,
            Some(left) => (1.0 - left as f32 / account.most as f32).min(1_f32.next_down()),
        };
        let is_known = self.accounts.iter().any(|account| account.left.is_some());
        let open = self.accounts.iter().filter(|account| account.is_open);
        open.map(share).fold(f32::from(is_known), f32::min)
    }

    /// Says that there may be more to build than was last counted.
    fn expect_more(&mut self) {
        self.accounts.iter_mut().filter(|it| it.is_open).for_each(|account| account.left = None);
    }

    /// Builds some of `tiles`, each given with its middle in the world. `places` are where this stage
    /// wants them first, and `is_loading` says that more is to come.
    pub(crate) fn spend<K>(
        &mut self,
        stage: Stage,
        places: Vec<Vec2>,
        is_loading: bool,
        tiles: Vec<(K, Vec2)>,
        mut build: impl FnMut(&[K]),
    ) {
        /// Enough to keep a few threads busy.
        const BATCH: usize = 6;
        /// Only this many places are told apart, as each is measured against every tile.
        const MOST_PLACES: usize = 16;

        let start = Instant::now();
        let spacing = places.len().div_ceil(MOST_PLACES).max(1);
        self.accounts[stage as usize].places = places.into_iter().step_by(spacing).collect();
        let distance = |middle: Vec2| {
            let places = self.accounts.iter().flat_map(|account| &account.places);
            let nearest = places.map(|place| place.distance_squared(middle)).reduce(f32::min);
            nearest.unwrap_or(middle.length_squared())
        };
        let mut tiles: Vec<_> = tiles.into_iter().map(|(key, at)| (key, distance(at))).collect();
        tiles.sort_by(|p, q| p.1.total_cmp(&q.1));
        let tiles: Vec<K> = tiles.into_iter().map(|(key, _)| key).collect();

        let sharing = self.accounts.iter().filter(|it| it.is_open && it.left != Some(0)).count();
        let allowed = self.per_frame / sharing.max(1) as u32;
        let account = &mut self.accounts[stage as usize];
        let (before, mut left) = (account.spent, tiles.len());
        account.most = account.most.max(left);
        for batch in tiles.chunks(BATCH) {
            if account.spent.is_some_and(|spent| spent >= allowed) {
                break;
            }
            build(batch);
            left -= batch.len();
            account.spent = Some(before.unwrap_or_default() + start.elapsed());
        }
        account.left = (!is_loading).then_some(left);
        account.most *= usize::from(left > 0);
    }
}

/// Has the budget wait for this stage.
pub(crate) fn open(app: &mut App, stage: Stage) {
    app.world_mut().get_resource_or_init::<Stages>().0[stage as usize] = true;
}

pub(crate) struct BudgetPlugin;

impl Plugin for BudgetPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Stages>()
            .add_observer(note_arrival)
            .add_observer(|_: On<Remove, Loading>, mut budget: If<ResMut<BuildBudget>>| {
                budget.expect_more()
            })
            .add_systems(First, renew);
    }
}

fn renew(mut budget: If<ResMut<BuildBudget>>, stages: Res<Stages>) {
    for (account, is_open) in budget.accounts.iter_mut().zip(stages.0) {
        (account.spent, account.is_open) = (None, is_open);
        if !is_open {
            account.left = Some(0);
        }
    }
}

/// An empty terrain may be about to get a level. Pieces and props never wait, and are not news.
fn note_arrival(
    insert: On<Insert, Terrain>,
    terrains: Query<(&Terrain, Option<&TerrainKey>), Without<Prop>>,
    mut budget: If<ResMut<BuildBudget>>,
) {
    let is_small = |terrain: &Terrain| {
        let side = terrain.step() * f64::from(terrain_core::cells::TILE_STEPS);
        terrain.rough_bounds().is_some_and(|it| it.size().x.max(it.size().y) <= side)
    };
    // A piece gets its key along with its terrain, and is marked only later.
    if terrains
        .get(insert.entity)
        .is_ok_and(|(it, key)| !is_small(it) && !key.is_some_and(TerrainKey::is_of_piece))
    {
        budget.expect_more();
    }
}
