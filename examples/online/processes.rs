//! For tests of programs that talk to each other: the test's own binary as a child process, and a bad
//! connection between two. Everything stays on 127.0.0.1.

#![allow(dead_code, reason = "each example's tests use a part of this")]

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufRead, BufReader, Read};
use std::net::{SocketAddr, TcpListener, UdpSocket};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

const ARGUMENTS: &str = "CHILD_ARGUMENTS";
const PATIENCE: Duration = Duration::from_secs(240);

/// The command line of the ignored test named `child`, if it is run as one.
pub fn arguments() -> Option<Vec<String>> {
    Some(std::env::var(ARGUMENTS).ok()?.lines().map(String::from).collect())
}

/// An address that nothing listens on.
pub fn free_address() -> SocketAddr {
    let address = || TcpListener::bind("127.0.0.1:0").and_then(|it| it.local_addr()).unwrap();
    std::iter::repeat_with(address).find(|&it| UdpSocket::bind(it).is_ok()).unwrap()
}

/// It is killed when it is dropped.
pub struct Process {
    child: Child,
    lines: Receiver<String>,
    seen: Vec<String>,
}

impl Process {
    pub fn start(arguments: &[&str]) -> Self {
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args(["tests::child", "--ignored", "--nocapture", "--quiet"])
            .env(ARGUMENTS, [&["child"], arguments].concat().join("\n"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, lines) = channel();
        forward(child.stdout.take().unwrap(), sender.clone());
        forward(child.stderr.take().unwrap(), sender);
        Self { child, lines, seen: Vec::new() }
    }

    /// The next line of its output that has `text` in it.
    pub fn line_with(&mut self, text: &str) -> String {
        loop {
            let line = self.lines.recv_timeout(PATIENCE);
            let line = line.unwrap_or_else(|_| panic!("no {text:?} in {:#?}", self.seen));
            self.seen.push(line.clone());
            if line.contains(text) {
                return line;
            }
        }
    }

    /// Waits for it to end by itself.
    pub fn succeeds(mut self) -> bool {
        while self.lines.recv_timeout(PATIENCE).is_ok() {}
        self.child.wait().unwrap().success()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn forward(output: impl Read + Send + 'static, to: Sender<String>) {
    let mut lines = BufReader::new(output).lines().map_while(Result::ok);
    std::thread::spawn(move || lines.try_for_each(|line| to.send(line)));
}

/// Passes datagrams to a server and back, each way after 100 ms and with 5% lost, until it is dropped.
pub struct Relay {
    pub address: SocketAddr,
    is_open: Arc<AtomicBool>,
}

impl Relay {
    pub fn to(server: SocketAddr) -> Self {
        let bind = || {
            let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
            socket.set_nonblocking(true).unwrap();
            Arc::new(socket)
        };
        let (front, is_open) = (bind(), Arc::new(AtomicBool::new(true)));
        let relay = Self { address: front.local_addr().unwrap(), is_open: is_open.clone() };
        std::thread::spawn(move || {
            // The server sees each client at a socket of its own.
            let (mut backs, mut held) = (BTreeMap::new(), VecDeque::new());
            let (mut dice, mut buffer) = (fastrand::Rng::with_seed(1), [0; 4096]);
            while is_open.load(Ordering::Relaxed) {
                let due = Instant::now() + Duration::from_millis(100);
                while let Ok((length, client)) = front.recv_from(&mut buffer) {
                    let back = backs.entry(client).or_insert_with(bind).clone();
                    held.push_back((due, back, server, buffer[..length].to_vec()));
                }
                for (&client, back) in &backs {
                    while let Ok(length) = back.recv(&mut buffer) {
                        held.push_back((due, front.clone(), client, buffer[..length].to_vec()));
                    }
                }
                while let Some((_, from, to, bytes)) =
                    held.pop_front_if(|it| it.0 <= Instant::now())
                {
                    if dice.f32() >= 0.05 {
                        _ = from.send_to(&bytes, to);
                    }
                }
                std::thread::sleep(Duration::from_millis(1));
            }
        });
        relay
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.is_open.store(false, Ordering::Relaxed);
    }
}
