//! Reliable messages over UDP, through renet.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant, SystemTime};

use renet::{ChannelConfig, ConnectionConfig, RenetClient, RenetServer, SendType};
use renet_netcode::{
    ClientAuthentication, NetcodeClientTransport, NetcodeServerTransport, ServerAuthentication,
    ServerConfig,
};

use crate::maps::Error;

/// The same in every version, so that another one is told so and not ignored.
const PROTOCOL: u64 = 0x7465_7272_6169_6e21;
pub(super) const CHANNEL: u8 = 0;
/// The most bytes that may be under way to a guest, a level's files included.
pub(super) const MOST_BYTES: usize = 64 << 20;

fn config() -> ConnectionConfig {
    let channels = |max_memory_usage_bytes| {
        let send_type = SendType::ReliableOrdered { resend_time: Duration::from_millis(250) };
        vec![ChannelConfig { channel_id: CHANNEL, max_memory_usage_bytes, send_type }]
    };
    ConnectionConfig {
        server_channels_config: channels(MOST_BYTES),
        client_channels_config: channels(1 << 20),
        ..Default::default()
    }
}

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// The time since the last call.
fn lap(last: &mut Instant) -> Duration {
    let now = Instant::now();
    now - std::mem::replace(last, now)
}

pub(super) struct Listener {
    pub server: RenetServer,
    pub transport: NetcodeServerTransport,
    pub address: SocketAddr,
    last: Instant,
}

impl Listener {
    pub fn new(address: SocketAddr) -> Result<Self, Error> {
        let socket = UdpSocket::bind(address)
            .map_err(|error| format!("cannot listen on {address}: {error}"))?;
        let address = socket.local_addr()?;
        let settings = ServerConfig {
            current_time: now(),
            max_clients: 32,
            protocol_id: PROTOCOL,
            public_addresses: vec![address],
            authentication: ServerAuthentication::Unsecure,
        };
        let transport = NetcodeServerTransport::new(settings, socket)?;
        Ok(Self { server: RenetServer::new(config()), transport, address, last: Instant::now() })
    }

    pub fn update(&mut self) -> Result<(), Error> {
        let delta = lap(&mut self.last);
        self.server.update(delta);
        Ok(self.transport.update(delta, &mut self.server)?)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.transport.disconnect_all(&mut self.server);
    }
}

pub(super) struct Caller {
    pub client: RenetClient,
    transport: NetcodeClientTransport,
    last: Instant,
}

impl Caller {
    pub fn new(server_addr: SocketAddr) -> Result<Self, Error> {
        let own = match server_addr {
            _ if server_addr.ip().is_loopback() => server_addr.ip(),
            SocketAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            SocketAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = UdpSocket::bind((own, 0))?;
        let client_id = now().as_nanos() as u64 ^ u64::from(socket.local_addr()?.port()) << 48;
        let proof = ClientAuthentication::Unsecure {
            protocol_id: PROTOCOL,
            client_id,
            server_addr,
            user_data: None,
        };
        let transport = NetcodeClientTransport::new(now(), proof, socket)?;
        Ok(Self { client: RenetClient::new(config()), transport, last: Instant::now() })
    }

    /// Returns whether the connection is still there, or may yet be made.
    pub fn update(&mut self) -> bool {
        let delta = lap(&mut self.last);
        self.client.update(delta);
        _ = self.transport.update(delta, &mut self.client);
        !self.client.is_disconnected() && self.transport.disconnect_reason().is_none()
    }

    pub fn flush(&mut self) {
        // What is lost is sent again.
        _ = self.transport.send_packets(&mut self.client);
    }
}

impl Drop for Caller {
    fn drop(&mut self) {
        self.transport.disconnect();
    }
}
