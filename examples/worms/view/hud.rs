//! The panels: health, the clock, the wind, angle and power, weapons, keys and announcements.

use bevy::prelude::*;

use super::art::Art;
use super::screen::{MatchBegan, Screen};
use super::style::{
    GOLD, PALE, PANEL, TopPanel, WELL, absolute, column, hex, panel, row, shadow, team_color, text,
    write,
};
use super::{Frame, shown};
use crate::rules::{
    Cue, Hand, MAX_POWER, Match, Phase, Player, RATE, SUDDEN_DEATH_TURN, TEAM_SIZE, Team, Weapon,
    Worm,
};

const CAMERA_KEYS: &str = if cfg!(feature = "audio") {
    "WASD/right drag pan   Q/E/wheel zoom   M mute   Esc pause"
} else {
    "WASD/right drag pan   Q/E/wheel zoom   Esc pause"
};

#[derive(Component)]
struct Hud;

#[derive(Component, Clone, Copy)]
enum Readout {
    Health(Team),
    Clock,
    Turn,
    Wind,
    Angle,
    Power,
    Weapon,
    Stock(Weapon),
    Keys,
}

/// A node whose width shows a number.
#[derive(Component, Clone, Copy)]
enum Gauge {
    Health(Team),
    /// The half of the gauge on this side.
    Wind(f32),
    Power,
    LastPower,
}

/// The button of a weapon.
#[derive(Component)]
pub struct Slot(pub Weapon);

#[derive(Component, Default)]
struct Banner {
    seconds_left: f32,
}

pub(super) fn plugin(app: &mut App) {
    let systems = (show, write_readouts, fill_gauges, light_slots, announce);
    app.add_systems(Startup, spawn)
        .add_observer(|_: On<MatchBegan>, mut banner: Single<&mut Banner>| {
            banner.seconds_left = 0.0
        })
        .add_systems(Update, systems.in_set(Frame::Draw));
}

fn spawn(mut commands: Commands, art: Res<Art>) {
    let screen = Node { width: percent(100), height: percent(100), ..absolute() };
    let health =
        Node { left: px(8), top: px(8), position_type: PositionType::Absolute, ..column(3.0) };
    let clock = Node {
        top: px(8),
        min_width: px(96),
        position_type: PositionType::Absolute,
        ..column(0.0)
    };
    let wind =
        Node { right: px(8), top: px(8), position_type: PositionType::Absolute, ..column(4.0) };
    let bottom = Node { bottom: px(5), position_type: PositionType::Absolute, ..column(3.0) };
    commands.spawn((Hud, screen)).with_children(|hud| {
        hud.spawn((TopPanel, panel(health), children![team_bar(Team::Red), team_bar(Team::Blue)]));
        hud.spawn((
            TopPanel,
            panel(clock),
            children![readout(Readout::Clock, 26.0), readout(Readout::Turn, 11.0)],
        ));
        hud.spawn((TopPanel, panel(wind), children![readout(Readout::Wind, 13.0), wind_gauge()]));
        hud.spawn((
            (Banner::default(), TopPanel),
            panel(Node { top: px(76), ..absolute() }),
            children![(text("", 20.0, GOLD), shadow())],
        ));
        hud.spawn(bottom).with_children(|bottom| {
            bottom.spawn(panel(row(14.0))).with_children(|bar| {
                bar.spawn(angle());
                bar.spawn(power());
                bar.spawn(row(3.0)).with_children(|slots| {
                    for weapon in Weapon::ALL {
                        slots.spawn(slot(weapon, &art));
                    }
                });
            });
            let (padding, border_radius) = (UiRect::axes(px(8), px(2)), BorderRadius::all(px(6)));
            let keys = Node { padding, border_radius, ..default() };
            bottom.spawn((keys, BackgroundColor(PANEL), children![readout(Readout::Keys, 11.0)]));
        });
    });
}

fn readout(readout: Readout, size: f32) -> impl Bundle {
    (readout, text("", size, if size < 12.0 { PALE } else { Color::WHITE }))
}

fn well(width: f32, height: f32, justify_content: JustifyContent) -> impl Bundle {
    let (width, height, border_radius) = (px(width), px(height), BorderRadius::all(px(4)));
    (Node { width, height, border_radius, justify_content, ..default() }, BackgroundColor(WELL))
}

fn fill(gauge: Gauge, color: Color) -> impl Bundle {
    (gauge, Node { border_radius: BorderRadius::all(px(4)), ..default() }, BackgroundColor(color))
}

fn team_bar(team: Team) -> impl Bundle {
    let name = text(format!("{:<4}", team.name()), 13.0, team_color(team));
    let bar = (
        well(130.0, 10.0, JustifyContent::Start),
        children![fill(Gauge::Health(team), team_color(team))],
    );
    (
        row(6.0),
        children![
            (name, Node { width: px(32), ..default() }),
            bar,
            readout(Readout::Health(team), 13.0)
        ],
    )
}

fn wind_gauge() -> impl Bundle {
    let half =
        |side, from| (well(80.0, 10.0, from), children![fill(Gauge::Wind(side), hex(0x8fe8c8))]);
    (row(2.0), children![half(-1.0, JustifyContent::End), half(1.0, JustifyContent::Start)])
}

fn angle() -> impl Bundle {
    // The font has no degree sign.
    let ring = Node {
        width: px(7),
        height: px(7),
        margin: UiRect::bottom(px(12)),
        border: UiRect::all(px(1.5)),
        border_radius: BorderRadius::MAX,
        ..default()
    };
    let degrees = (
        row(1.0),
        children![readout(Readout::Angle, 22.0), (ring, BorderColor::all(Color::WHITE))],
    );
    (Node { width: px(54), ..column(0.0) }, children![degrees, text("angle", 11.0, PALE)])
}

fn power() -> impl Bundle {
    let over = Node { position_type: PositionType::Absolute, height: percent(100), ..default() };
    let tick = |tenth: u8| {
        (Node { left: percent(tenth * 10), width: px(1.5), ..over.clone() }, BackgroundColor(PANEL))
    };
    let ticks: Vec<_> = (1..10).map(tick).collect();
    let mark = Node { top: px(-3), height: px(22), border: UiRect::right(px(3)), ..over };
    let bar = (
        well(330.0, 16.0, JustifyContent::Start),
        Children::spawn((
            Spawn(fill(Gauge::Power, hex(0xff8a30))),
            SpawnIter(ticks.into_iter()),
            Spawn((Gauge::LastPower, mark, BorderColor::all(Color::WHITE))),
        )),
    );
    let captions =
        Node { width: percent(100), justify_content: JustifyContent::SpaceBetween, ..row(0.0) };
    (
        column(5.0),
        children![
            (captions, children![readout(Readout::Weapon, 14.0), readout(Readout::Power, 11.0)]),
            bar
        ],
    )
}

fn slot(weapon: Weapon, art: &Art) -> impl Bundle {
    let (border, border_radius) = (UiRect::all(px(2)), BorderRadius::all(px(7)));
    (
        Slot(weapon),
        Button,
        Node { width: px(46), height: px(42), border, border_radius, ..row(0.0) },
        BackgroundColor(WELL),
        children![
            art.weapon(weapon).node(if weapon.is_thrown() { 1.5 } else { 1.05 }),
            (
                text((weapon as u8 + 1).to_string(), 10.0, GOLD),
                Node { left: px(2), top: px(0), ..absolute() }
            ),
            (
                readout(Readout::Stock(weapon), 10.0),
                Node { right: px(2), bottom: px(-1), ..absolute() }
            ),
        ],
    )
}

fn show(mut hud: Single<&mut Visibility, With<Hud>>, screen: Res<State<Screen>>) {
    **hud = shown(matches!(screen.get(), Screen::Playing | Screen::Paused));
}

fn health(team: Team, worms: &Query<&Worm>) -> u32 {
    worms.iter().filter(|worm| worm.team == team).map(|worm| worm.health).sum()
}

fn write_readouts(
    mut readouts: Query<(&Readout, &mut Text, &mut TextColor)>,
    worms: Query<&Worm>,
    (game, hand): (Res<Match>, Res<Hand>),
) {
    let active = game.active.and_then(|worm| worms.get(worm).ok());
    for (&readout, mut text, mut color) in &mut readouts {
        let words = match readout {
            Readout::Health(team) => format!("{:>3}", health(team, &worms)),
            Readout::Clock if game.in_control().is_none() => "--".into(),
            Readout::Clock => {
                color.0 = if game.clock <= 5 * RATE { GOLD } else { team_color(game.team) };
                game.clock.div_ceil(RATE).to_string()
            }
            Readout::Turn if game.phase == Phase::Retreat => "retreat!".into(),
            Readout::Turn if game.turn > SUDDEN_DEATH_TURN => "sudden death".into(),
            Readout::Turn => format!("turn {}/{SUDDEN_DEATH_TURN}", game.turn.max(1)),
            Readout::Wind => {
                let arrows =
                    |sign: &str, side: f32| sign.repeat((game.wind * side * 3.0).ceil() as usize);
                format!(
                    "{:>3} wind {:.0} {:<3}",
                    arrows("<", -1.0),
                    game.wind.abs() * 10.0,
                    arrows(">", 1.0)
                )
            }
            Readout::Angle => active.map_or(0, |worm| worm.elevation.round() as i32).to_string(),
            Readout::Power => {
                let last =
                    active.and_then(|worm| worm.last_power).map(|power| format!("last {power}   "));
                format!("{}power {:>3}", last.unwrap_or_default(), hand.charge.unwrap_or(0))
            }
            Readout::Weapon if hand.weapon.has_fuse() => {
                format!("{}, {} s", hand.weapon.name(), hand.fuse)
            }
            Readout::Weapon if hand.half_spent => "Shotgun, one more".into(),
            Readout::Weapon => hand.weapon.name().into(),
            Readout::Stock(weapon) => {
                game.stock(weapon).map_or(String::new(), |left| format!("x{left}"))
            }
            Readout::Keys if game.turn == 0 => CAMERA_KEYS.into(),
            Readout::Keys if game.player() == Player::Remote => {
                format!("{} is playing\n{CAMERA_KEYS}", game.team.name())
            }
            Readout::Keys if game.player() != Player::Human => {
                format!("The computer is playing\n{CAMERA_KEYS}")
            }
            Readout::Keys => format!(
                "{}   Enter jump   Backspace high jump\n1-8/Tab weapon   N end turn   {CAMERA_KEYS}",
                weapon_keys(hand.weapon)
            ),
        };
        write(&mut text, words);
    }
}

fn weapon_keys(weapon: Weapon) -> &'static str {
    match weapon {
        Weapon::Bazooka | Weapon::DirtBall => {
            "Left/Right walk   Up/Down aim   hold Space to charge"
        }
        Weapon::Grenade | Weapon::Cluster => {
            "Left/Right walk   Up/Down aim   hold Space to charge   F fuse"
        }
        Weapon::Shotgun => "Left/Right walk   Up/Down aim   Space fire (two shots)",
        Weapon::Blowtorch => "Left/Right walk   Up/Down aim   Space start and stop",
        Weapon::Girder => "Arrows/mouse move it   F turn it   Space/click build where green",
        Weapon::AirStrike => "Arrows/mouse choose the target   Space/click call the strike",
    }
}

fn fill_gauges(
    mut gauges: Query<(&Gauge, &mut Node)>,
    worms: Query<&Worm>,
    (game, hand, time): (Res<Match>, Res<Hand>, Res<Time>),
) {
    let last_power = game.active.and_then(|worm| worms.get(worm).ok()?.last_power);
    let power = |power: Option<u32>| power.unwrap_or(0) as f32 / MAX_POWER as f32;
    for (&gauge, mut node) in &mut gauges {
        let share = match gauge {
            Gauge::Health(team) => {
                health(team, &worms) as f32 / (TEAM_SIZE as u32 * Worm::HEALTH) as f32
            }
            Gauge::Wind(side) => (game.wind * side).max(0.0),
            Gauge::Power => power(hand.charge),
            Gauge::LastPower => {
                node.display = if last_power.is_some() { Display::Flex } else { Display::None };
                power(last_power)
            }
        };
        let mut width = 100.0 * share;
        if let (Gauge::Health(_) | Gauge::Wind(_), Val::Percent(old)) = (gauge, node.width) {
            width = width.lerp(old, (-6.0 * time.delta_secs()).exp());
        }
        node.width = percent(width);
    }
}

fn light_slots(
    mut slots: Query<(&Slot, &Children, &mut BorderColor)>,
    mut icons: Query<&mut ImageNode>,
    (game, hand): (Res<Match>, Res<Hand>),
) -> Result {
    for (&Slot(weapon), children, mut border) in &mut slots {
        *border = BorderColor::all(if weapon == hand.weapon { GOLD } else { Color::NONE });
        icons.get_mut(children[0])?.color.set_alpha(if game.has(weapon) { 1.0 } else { 0.1 });
    }
    Ok(())
}

fn announce(
    banner: Single<(&mut Banner, &Children, &mut Visibility)>,
    mut texts: Query<(&mut Text, &mut TextColor)>,
    mut cues: MessageReader<Cue>,
    worms: Query<&Worm>,
    (game, time): (Res<Match>, Res<Time>),
) -> Result {
    let (mut banner, children, mut visibility) = banner.into_inner();
    let (mut text, mut color) = texts.get_mut(children[0])?;
    for cue in cues.read() {
        (text.0, color.0) = match *cue {
            Cue::TurnBegan => {
                let Some(worm) = game.active.and_then(|worm| worms.get(worm).ok()) else {
                    continue;
                };
                let words = match game.player() {
                    Player::Human => format!("Your turn, {}!", worm.name()),
                    Player::Computer(_) | Player::Remote => format!("{} is plotting", worm.name()),
                };
                (words, team_color(worm.team))
            }
            Cue::SuddenDeath => ("Sudden death: the water is rising!".into(), GOLD),
            Cue::Died { name, team } => (format!("{name} is compost"), team_color(team)),
            Cue::Drowned { name, team, .. } => (format!("{name} is fish food"), team_color(team)),
            _ => continue,
        };
        banner.seconds_left = 2.0;
    }
    banner.seconds_left -= time.delta_secs();
    *visibility = shown(banner.seconds_left > 0.0);
    Ok(())
}
