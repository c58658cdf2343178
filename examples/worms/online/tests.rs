//! Real processes over UDP, and guests that do not behave.

#[path = "../../online/processes.rs"]
mod processes;

use std::net::SocketAddr;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use clap::Parser;
use processes::{Process, Relay, free_address};

use super::socket::{CHANNEL, Caller, Listener};
use super::wire::{Runs, ToGuest, ToHost, VERSION, encode};
use super::{Online, Side};
use crate::flags::Flags;
use crate::headless;
use crate::maps::Atlas;
use crate::rules::{Controls, Match, Player, Team};

#[test]
#[ignore = "other tests run it as a process"]
fn child() {
    if let Some(arguments) = processes::arguments() {
        std::process::exit(crate::start(&Flags::parse_from(arguments)).is_error().into());
    }
}

fn host(more: &[&str]) -> (Process, String) {
    let mut host = Process::start(&[&["--headless", "--host", "127.0.0.1:0"], more].concat());
    let address = host.line_with("Waiting for an opponent").rsplit(' ').next().unwrap().into();
    (host, address)
}

fn guest(address: &str) -> Process {
    Process::start(&["--headless", "--difficulty", "hard", "--join", address])
}

fn assert_same_result(all: impl IntoIterator<Item = Process>) {
    let mut all: Vec<_> = all.into_iter().collect();
    let results: Vec<_> = all.iter_mut().map(|it| it.line_with("\"winner\"")).collect();
    assert!(results.iter().all(|it| *it == results[0]), "{results:#?}");
    assert!(!results[0].contains("\"explosions\":0"), "{results:#?}");
    assert!(all.into_iter().all(Process::succeeds));
}

#[test]
fn host_and_guest_print_the_same_result_on_a_level_that_only_the_host_has() {
    let level = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/levels/lighthouse.png");
    let (host, address) = host(&["--level", level, "--difficulty", "hard", "--seed", "4"]);
    assert_same_result([host, guest(&address)]);
}

/// Takes Blue and stands still for the first turns, so that the match then waits however fast the machine is.
/// It falls silent, with no goodbye, when the result is dropped.
fn dawdler(address: SocketAddr) -> Sender<()> {
    let (stay, stays) = channel();
    std::thread::spawn(move || {
        let mut caller = Caller::new(address).unwrap();
        caller.client.send_message(CHANNEL, encode(&ToHost::Hello(VERSION.into())));
        while stays.recv_timeout(Duration::from_millis(2)) == Err(RecvTimeoutError::Timeout) {
            caller.update();
            while let Some(bytes) = caller.client.receive_message(CHANNEL) {
                if matches!(postcard::from_bytes(&bytes), Ok(ToGuest::Seated)) {
                    let steps = ToHost::Steps(1, 0, Runs::of(&[Controls::default(); 5000]));
                    caller.client.send_message(CHANNEL, encode(&steps));
                }
            }
            caller.flush();
        }
        std::mem::forget(caller);
    });
    stay
}

#[test]
fn guest_comes_back_and_an_onlooker_joins_mid_match_over_a_bad_connection() {
    let (mut host, address) = host(&["--seed", "2", "--difficulty", "hard"]);
    let relay = Relay::to(address.parse().unwrap());
    let address = relay.address.to_string();
    let first = dawdler(relay.address);
    host.line_with("Both sides are there");
    std::thread::sleep(Duration::from_millis(1000));
    let mut onlooker = guest(&address);
    onlooker.line_with("You are watching");
    // The seat goes to whoever comes after Blue was last heard.
    std::thread::sleep(Duration::from_millis(1500));
    drop(first);
    host.line_with("Blue has left");
    onlooker.line_with("Blue has left");
    let second = guest(&address);
    onlooker.line_with("You are watching");
    assert_same_result([host, second, onlooker]);
}

#[test]
fn guest_gives_up_on_an_address_where_nobody_listens() {
    let mut guest = guest(&free_address().to_string());
    guest.line_with("error: no host answers at 127.0.0.1");
    assert!(!guest.succeeds());
}

#[test]
fn guest_is_told_of_another_version_in_harmless_words() {
    let mut listener = Listener::new("127.0.0.1:0".parse().unwrap()).unwrap();
    let mut guest = guest(&listener.address.to_string());
    let (start, mut is_called) = (Instant::now(), false);
    while !is_called || listener.server.has_connections() {
        assert!(start.elapsed().as_secs() < 60, "the guest stays");
        listener.update().unwrap();
        for id in listener.server.clients_id() {
            if listener.server.receive_message(id, CHANNEL).is_some() {
                listener.server.send_message(
                    id,
                    CHANNEL,
                    encode(&ToGuest::Refused("9\x1b[2J".into())),
                );
                is_called = true;
            }
        }
        listener.transport.send_packets(&mut listener.server);
        std::thread::sleep(Duration::from_millis(2));
    }
    guest.line_with("runs version 9\\u{1b}[2J, and this is");
    assert!(!guest.succeeds());
}

/// A host whose own player does nothing, and callers that have said hello with these versions in turn.
fn idle_host<const N: usize>(versions: [&str; N]) -> (App, [Caller; N]) {
    let (address, setup) = (free_address(), Flags::parse_from(["worms", "--seed", "1"]).setup());
    let mut app = headless::app(Atlas::default().stage(setup.map, setup.seed).unwrap(), setup);
    let online = Online::host(address, Player::Human).unwrap();
    app.init_resource::<Atlas>().insert_resource(setup).insert_resource(online);
    let callers = versions.map(|version| {
        let mut caller = Caller::new(address).unwrap();
        caller.client.send_message(CHANNEL, encode(&ToHost::Hello(version.into())));
        let answer = loop {
            turn(&mut app, [&mut caller]);
            if let Some(bytes) = caller.client.receive_message(CHANNEL) {
                break postcard::from_bytes(&bytes).unwrap();
            }
        };
        assert_eq!(matches!(answer, ToGuest::Refused(_)), version != VERSION);
        caller
    });
    (app, callers)
}

fn turn<const N: usize>(app: &mut App, callers: [&mut Caller; N]) {
    for caller in callers {
        assert!(caller.update());
        caller.flush();
    }
    std::thread::sleep(Duration::from_millis(1));
    app.update();
}

#[test]
fn only_the_opponent_moves_blue_and_nobody_else_moves_red() {
    let (mut app, [mut stranger, mut opponent, mut onlooker]) = idle_host(["0", VERSION, VERSION]);
    let steps = |controls| encode(&ToHost::Steps(1, 0, Runs::of(&[controls; 5000])));
    for caller in [&mut stranger, &mut onlooker] {
        caller.client.send_message(CHANNEL, steps(Controls { walk: 1.0, ..default() }));
    }
    (0..50).for_each(|_| turn(&mut app, [&mut stranger, &mut opponent, &mut onlooker]));
    // The steps before the first turn count as Blue's.
    assert_eq!(app.world().resource::<Online>().steps(), 0);

    opponent
        .client
        .send_message(CHANNEL, steps(Controls { walk: -9.0, aim: f32::NAN, ..default() }));
    while app.world().resource::<Match>().team != Team::Red {
        turn(&mut app, [&mut opponent]);
    }
    let blues = app.world().resource::<Online>().steps();
    (0..50).for_each(|_| turn(&mut app, [&mut opponent]));
    let online = app.world().resource::<Online>();
    assert!(matches!(&online.side, Side::Host(host) if host.offered() > 4000));
    let agreed = &online.script.agreed;
    assert_eq!(agreed[0], Controls { walk: -1.0, ..default() });
    assert!(agreed.len() > blues + 40 && agreed[blues..].iter().all(|it| *it == default()));
}
