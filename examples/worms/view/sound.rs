//! Plays a synthesised sound for each cue.

use bevy::audio::Volume;
use bevy::prelude::*;

use super::screen::Screen;
use super::synth::Sound;
use crate::rules::{Cue, Hand, Match, RATE, Weapon};

/// In the order of [`Sound::ALL`].
#[derive(Resource)]
struct Recordings(Vec<Handle<AudioSource>>);

impl FromWorld for Recordings {
    fn from_world(world: &mut World) -> Self {
        let mut sources = world.resource_mut::<Assets<AudioSource>>();
        Self(Sound::ALL.map(|sound| sources.add(AudioSource { bytes: sound.wav().into() })).into())
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Recordings>().add_systems(Update, play);
}

/// The sound of a cue, and the speed to play it at.
fn sound_of(cue: Cue) -> Option<(Sound, f32)> {
    Some(match cue {
        Cue::Blast { radius, .. } => (Sound::Boom, (50.0 / radius).sqrt()),
        Cue::Fired { weapon: Weapon::Bazooka, .. } => (Sound::Whoosh, 1.0),
        Cue::Fired { weapon: Weapon::AirStrike, .. } => (Sound::Whistle, 1.0),
        Cue::Fired { weapon: Weapon::Girder, .. } => (Sound::Clang, 0.6),
        Cue::Fired { weapon: Weapon::Shotgun, .. } => (Sound::Boom, 3.0),
        Cue::Fired { .. } => (Sound::Whoosh, 1.8),
        Cue::Bounced => (Sound::Clang, 2.0),
        Cue::Thud { .. } => (Sound::Thud, 1.2),
        Cue::Heaped { .. } => (Sound::Thud, 0.5),
        Cue::Splash { size, .. } => (Sound::Splash, (12.0 / size).sqrt()),
        Cue::Jumped => (Sound::Hop, 1.0),
        Cue::Hurt { .. } => (Sound::Ouch, 1.0),
        Cue::Died { .. } | Cue::Drowned { .. } => (Sound::Ouch, 0.6),
        Cue::Refused => (Sound::Tick, 0.25),
        Cue::TurnBegan => (Sound::Chime, 1.0),
        Cue::SuddenDeath => (Sound::Fanfare, 0.4),
        Cue::MatchEnded => (Sound::Fanfare, 1.0),
        Cue::Pellet { .. } => return None,
    })
}

fn play(
    mut commands: Commands,
    mut cues: MessageReader<Cue>,
    recordings: Res<Recordings>,
    (game, hand, screen): (Res<Match>, Res<Hand>, Res<State<Screen>>),
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time>),
    (mut muted, mut last_second): (Local<bool>, Local<u32>),
) {
    let mut sounds: Vec<_> = cues.read().copied().filter_map(sound_of).collect();
    let beat = |seconds: f32| (seconds * 12.0) as u32;
    if beat(time.elapsed_secs()) != beat(time.elapsed_secs() - time.delta_secs()) {
        sounds.extend(hand.charge.map(|charge| (Sound::Tick, 0.5 + charge as f32 / 100.0)));
        sounds.extend(hand.torch.as_ref().map(|_| (Sound::Hiss, 1.0)));
    }
    let second = game.clock.div_ceil(RATE);
    if std::mem::replace(&mut *last_second, second) != second
        && second <= 5
        && game.armed().is_some()
    {
        sounds.push((Sound::Tick, 1.0));
    }

    *muted ^= keys.just_pressed(KeyCode::KeyM);
    if *muted || *screen.get() == Screen::Menu {
        return;
    }
    // Seven bomblets in unison would only clip.
    sounds.sort_by_key(|&(sound, _)| sound as u8);
    sounds.dedup_by_key(|&mut (sound, _)| sound);
    for (sound, speed) in sounds {
        let settings = PlaybackSettings::DESPAWN.with_speed(speed).with_volume(Volume::Linear(0.5));
        commands.spawn((AudioPlayer::new(recordings.0[sound as usize].clone()), settings));
    }
}
