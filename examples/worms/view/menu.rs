//! The start menu, the pause menu and the end of a match: each a list for the keys or the mouse.

use bevy::prelude::*;

use super::Frame;
use super::art::Art;
use super::lobby::{self, Lobby};
use super::screen::{Screen, begin};
use super::style::{
    GOLD, INK, PALE, absolute, column, panel, row, shadow, team_color, text, write,
};
use crate::maps::Atlas;
use crate::rules::{Difficulty, Match, Phase};
use crate::setup::{Setup, fresh_seed};

#[derive(Component, Clone, Copy, PartialEq)]
enum Item {
    Play,
    Players,
    Difficulty,
    Level,
    Seed,
    Lobby(lobby::Item),
    Resume,
    Restart,
    Another,
    Leave,
}

impl Item {
    /// A guest cannot begin a match.
    fn of(screen: Screen, is_guest: bool) -> Vec<Self> {
        match screen {
            Screen::Menu => [Self::Play, Self::Players, Self::Difficulty, Self::Level, Self::Seed]
                .into_iter()
                .chain(lobby::ITEMS.map(Self::Lobby))
                .collect(),
            Screen::Playing => vec![],
            Screen::Paused if is_guest => vec![Self::Resume, Self::Leave],
            Screen::Over if is_guest => vec![Self::Leave],
            Screen::Paused => vec![Self::Resume, Self::Restart, Self::Leave],
            Screen::Over => vec![Self::Another, Self::Restart, Self::Leave],
        }
    }

    fn is_setting(self) -> bool {
        matches!(self, Self::Players | Self::Difficulty | Self::Level | Self::Seed)
    }

    fn label(self, setup: &Setup, lobby: &Lobby) -> String {
        let setting = |name: &str, value: &str| format!("{name:<9}< {value:^16} >");
        match self {
            Self::Play => "Play".into(),
            Self::Players => setting(
                "Players",
                ["Computers only", "You v. computer", "Two, hot-seat"][usize::from(setup.humans)],
            ),
            Self::Difficulty => setting("Computer", &format!("{:?}", setup.difficulty)),
            Self::Level => setting("Level", &format!("{:?}", setup.map)),
            Self::Seed => setting("Seed", &setup.seed.to_string()),
            Self::Lobby(item) => lobby.label(item),
            Self::Resume => "Resume".into(),
            Self::Restart => "Restart this match".into(),
            Self::Another => "Play a new match".into(),
            Self::Leave => "Main menu".into(),
        }
    }
}

/// The index of the highlighted item, and all that are on this screen.
#[derive(Resource, Default)]
struct Selected(usize, Vec<Item>);

/// A letter of the title, by its place.
#[derive(Component)]
struct Letter(f32);

pub(super) fn plugin(app: &mut App) {
    for screen in [Screen::Menu, Screen::Paused, Screen::Over] {
        app.add_systems(OnEnter(screen), (list_items, open).chain());
    }
    app.add_systems(OnEnter(Screen::Playing), list_items);
    let systems = (toggle_pause, choose, show, wriggle);
    app.init_resource::<Selected>().add_systems(Update, systems.chain().in_set(Frame::Menu));
}

fn list_items(world: &mut World) {
    let screen = *world.resource::<State<Screen>>().get();
    world.insert_resource(Selected(0, Item::of(screen, lobby::is_guest(world))));
}

fn open(
    mut commands: Commands,
    screen: Res<State<Screen>>,
    art: Res<Art>,
    game: Option<Res<Match>>,
    selected: Res<Selected>,
) {
    let screen = *screen.get();
    // The end of a match leaves the middle free, where the winners are.
    let justify_content =
        if screen == Screen::Over { JustifyContent::SpaceBetween } else { JustifyContent::Center };
    let (width, height, padding) = (percent(100), percent(100), UiRect::vertical(px(50)));
    let root = (
        DespawnOnExit(screen),
        Node { width, height, padding, justify_content, ..column(14.0) },
        BackgroundColor(INK.with_alpha(if screen == Screen::Paused { 0.6 } else { 0.15 })),
        GlobalZIndex(2),
    );
    commands.spawn(root).with_children(|root| {
        match game.map(|game| (game.phase, game.turn)) {
            _ if screen == Screen::Menu => {
                root.spawn(row(0.0)).with_children(|title| {
                    for (place, letter) in art.title.iter().enumerate() {
                        title.spawn((Letter(place as f32), letter.node(2.0)));
                    }
                });
            }
            Some((Phase::Over { winner }, turns)) => {
                let words =
                    winner.map_or("A draw!".into(), |team| format!("{} wins!", team.name()));
                let heading = (text(words, 52.0, winner.map_or(GOLD, team_color)), shadow());
                let detail = text(format!("after {turns} turns"), 15.0, PALE);
                root.spawn((panel(column(0.0)), children![heading, detail]));
            }
            _ => drop(root.spawn((text("Paused", 52.0, Color::WHITE), shadow()))),
        }
        root.spawn(panel(Node { align_items: AlignItems::Stretch, ..column(2.0) })).with_children(
            |list| {
                for &item in &selected.1 {
                    let (padding, border_radius) =
                        (UiRect::axes(px(18), px(5)), BorderRadius::all(px(7)));
                    let size = if item == Item::Play { 28.0 } else { 18.0 };
                    let node = Node { padding, border_radius, ..row(0.0) };
                    list.spawn((item, Button, node, children![text("", size, PALE)]));
                }
            },
        );
        let hint = text("Arrows choose    Enter confirms    or click", 13.0, PALE);
        // The pause menu leaves the keys of the game in view.
        if screen != Screen::Paused {
            root.spawn((panel(Node { bottom: px(10), ..absolute() }), children![hint]));
        }
    });
}

fn toggle_pause(
    keys: Res<ButtonInput<KeyCode>>,
    screen: Res<State<Screen>>,
    mut next: ResMut<NextState<Screen>>,
) {
    if keys.any_just_pressed([KeyCode::Escape, KeyCode::KeyP]) {
        match screen.get() {
            Screen::Playing => next.set(Screen::Paused),
            Screen::Paused => next.set(Screen::Playing),
            Screen::Menu | Screen::Over => {}
        }
    }
}

fn choose(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    pointed: Query<(&Item, &Interaction), Changed<Interaction>>,
    mut next: ResMut<NextState<Screen>>,
    mut selected: ResMut<Selected>,
    mut setup: ResMut<Setup>,
    atlas: Res<Atlas>,
) {
    let items = &selected.1;
    let Some(&item) = items.get(selected.0) else { return };
    let axis = |less, more| i8::from(keys.just_pressed(more)) - i8::from(keys.just_pressed(less));
    let mut item = cycle(items, item, axis(KeyCode::ArrowUp, KeyCode::ArrowDown));
    let mut confirmed = keys.any_just_pressed([KeyCode::Enter, KeyCode::Space]);
    for (&under, &interaction) in pointed.iter().filter(|(_, how)| **how != Interaction::None) {
        item = under;
        confirmed |= interaction == Interaction::Pressed;
    }
    selected.0 = items.iter().position(|&other| other == item).unwrap_or(0);

    let way = if confirmed { 1 } else { axis(KeyCode::ArrowLeft, KeyCode::ArrowRight) };
    if !confirmed && (way == 0 || !item.is_setting()) {
        return;
    }
    if matches!(item, Item::Play | Item::Leave) {
        commands.queue(lobby::disconnect);
    }
    match item {
        Item::Lobby(item) => commands.queue(move |world: &mut World| lobby::choose(item, world)),
        Item::Players => setup.humans = cycle(&[1, 2, 0], setup.humans, way),
        Item::Difficulty => {
            let all = [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard];
            setup.difficulty = cycle(&all, setup.difficulty, way);
        }
        Item::Level => setup.map = cycle(&atlas.maps(), setup.map, way),
        Item::Seed => setup.seed = setup.seed.wrapping_add_signed(way.into()),
        Item::Another => setup.seed = fresh_seed(),
        Item::Resume => next.set(Screen::Playing),
        _ => {}
    }
    match item {
        Item::Play | Item::Restart | Item::Another => commands.queue(begin(Screen::Playing)),
        Item::Level | Item::Seed | Item::Leave => commands.queue(begin(Screen::Menu)),
        _ => {}
    }
}

/// The choice that is `way` places from `current`, going round at the ends.
pub fn cycle<T: Copy + PartialEq>(choices: &[T], current: T, way: i8) -> T {
    let index = choices.iter().position(|&choice| choice == current).unwrap_or(0);
    choices[(index as isize + isize::from(way)).rem_euclid(choices.len() as isize) as usize]
}

fn show(
    mut items: Query<(&Item, &Children, &mut BackgroundColor)>,
    mut labels: Query<(&mut Text, &mut TextColor)>,
    (selected, setup): (Res<Selected>, Res<Setup>),
    mut lobby: Lobby,
) {
    let chosen = selected.1.get(selected.0);
    lobby.select(if let Some(&Item::Lobby(item)) = chosen { Some(item) } else { None });
    for (item, children, mut background) in &mut items {
        let is_selected = chosen == Some(item);
        background.0 = if is_selected { GOLD } else { Color::NONE };
        if let Ok((mut label, mut color)) = labels.get_mut(children[0]) {
            write(&mut label, item.label(&setup, &lobby));
            color.0 = if is_selected { INK } else { Color::WHITE };
        }
    }
}

fn wriggle(mut letters: Query<(&Letter, &mut UiTransform)>, time: Res<Time>) {
    for (Letter(place), mut transform) in &mut letters {
        let (sin, cos) = (time.elapsed_secs() * 2.5 - place * 0.9).sin_cos();
        transform.translation = Val2::px(0.0, 6.0 * sin);
        transform.rotation = Rot2::radians(0.06 * cos);
    }
}
