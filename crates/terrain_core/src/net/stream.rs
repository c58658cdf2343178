//! Records as numbered packets, at the pace at which a client takes them.
//!
//! A *frame* is some whole records, and is split over as many packets as it needs.

use std::collections::VecDeque;

use super::error::NetError;
use super::record::{Record, Request};
use super::{VERSION, unwrap};

/// The most bytes in a frame.
pub const MAX_FRAME: usize = 64 << 20;
/// The most bytes that are sent and not acknowledged. Transports bound what they hold for a client.
pub const WINDOW: usize = 1 << 20;
/// The most bytes of a frame in one packet. WebRTC takes 16 KiB.
const MAX_PART: usize = 16_000;
/// Each packet counts as at least this much, so that far fewer are under way than have numbers.
const LEAST_WEIGHT: usize = 64;

/// The bits above a part's length.
const STARTS_STREAM: u16 = 1 << 15;
const GOES_ON: u16 = 1 << 14;

fn weight(part: &[u8]) -> usize {
    part.len().max(LEAST_WEIGHT)
}

/// The server's end of the stream to one client.
#[derive(Debug, Default)]
pub struct Writer {
    /// The frame that is being filled.
    open: Vec<u8>,
    starts_stream: bool,
    /// Parts that wait to be sent, with their flags.
    parts: VecDeque<(u16, Vec<u8>)>,
    waiting: usize,
    /// The number and weight of each packet that is under way.
    sent: VecDeque<(u16, usize)>,
    under_way: usize,
    next: u16,
}

impl Writer {
    /// A packet that tells a client of another version so.
    pub const REFUSAL: [u8; 1] = [VERSION];

    /// Drops all that waits. The next record starts a new stream.
    pub fn restart(&mut self) {
        *self = Self { starts_stream: true, next: self.next, ..Self::default() };
    }

    /// Queues one record of at most [`MAX_FRAME`] bytes.
    pub fn push(&mut self, record: &[u8]) {
        if self.open.len() + record.len() > MAX_PART {
            self.close_frame();
        }
        self.open.extend_from_slice(record);
    }

    fn close_frame(&mut self) {
        let frame = std::mem::take(&mut self.open);
        let mut parts = frame.chunks(MAX_PART);
        while let Some(part) = parts.next() {
            let first = if std::mem::take(&mut self.starts_stream) { STARTS_STREAM } else { 0 };
            self.parts
                .push_back((first | if parts.len() > 0 { GOES_ON } else { 0 }, part.to_vec()));
        }
        self.waiting += frame.len();
    }

    /// The bytes that wait to be sent.
    pub fn backlog(&self) -> usize {
        self.waiting + self.open.len()
    }

    /// The packets up to this one have arrived.
    pub fn acknowledge(&mut self, number: u16) {
        let count = self.sent.iter().position(|sent| sent.0 == number).map_or(0, |at| at + 1);
        self.under_way -= self.sent.drain(..count).map(|sent| sent.1).sum::<usize>();
    }

    /// The packets that there is room for.
    pub fn drain(&mut self) -> Vec<Vec<u8>> {
        self.close_frame();
        let mut packets = Vec::new();
        while self.under_way < WINDOW
            && let Some((flags, part)) = self.parts.pop_front()
        {
            let length = (flags | part.len() as u16).to_le_bytes();
            packets.push([&[VERSION], &self.next.to_le_bytes()[..], &length, &part].concat());
            self.sent.push_back((self.next, weight(&part)));
            self.under_way += weight(&part);
            self.waiting -= part.len();
            self.next = self.next.wrapping_add(1);
        }
        packets
    }
}

/// The client's end. After any packet that it cannot use, it asks for a new stream and skips the old.
#[derive(Debug)]
pub struct Reader {
    /// The number of the next packet, once one has come.
    next: Option<u16>,
    is_in_stream: bool,
    /// The start of a frame.
    open: Vec<u8>,
    unacknowledged: usize,
    /// What is to be sent to the server.
    pub requests: Vec<Request>,
}

impl Default for Reader {
    fn default() -> Self {
        let requests = vec![Request::Start];
        Self { next: None, is_in_stream: false, open: Vec::new(), unacknowledged: 0, requests }
    }
}

impl Reader {
    /// The records that this packet completes.
    ///
    /// # Errors
    /// If it is damaged, out of order or of another version.
    pub fn receive(&mut self, packet: &[u8]) -> Result<Vec<Record>, NetError> {
        let result = self.read(packet);
        if result.as_ref().is_err_and(|error| *error != NetError::Repeated) {
            (self.is_in_stream, self.open) = (false, Vec::new());
            self.requests = vec![Request::Start];
        }
        result
    }

    fn read(&mut self, packet: &[u8]) -> Result<Vec<Record>, NetError> {
        let (&[a, b, c, d], part) =
            unwrap(packet)?.split_first_chunk().ok_or(NetError::Malformed)?;
        let (number, flags) = (u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d]));
        if usize::from(flags & (GOES_ON - 1)) != part.len() {
            return Err(NetError::Malformed);
        }
        let skipped = self.next.map_or(1, |next| number.wrapping_sub(next).cast_signed());
        if skipped < 0 && self.is_in_stream {
            return Err(NetError::Repeated);
        }
        self.next = Some(number.wrapping_add(1));
        // What is missing or was overtaken may be the start that is awaited, so that is asked for again.
        match (flags & STARTS_STREAM != 0, skipped) {
            (true, 0..) => (self.is_in_stream, self.open) = (true, Vec::new()),
            (false, 0) if self.is_in_stream => {}
            (false, 0) => return Ok(Vec::new()),
            _ => return Err(NetError::Missing),
        }

        self.unacknowledged += weight(part);
        if self.unacknowledged >= WINDOW / 16 {
            self.unacknowledged = 0;
            self.requests.push(Request::Ack(number));
        }
        if self.open.len() + part.len() > MAX_FRAME {
            return Err(NetError::TooLarge);
        }
        self.open.extend_from_slice(part);
        if flags & GOES_ON != 0 {
            return Ok(Vec::new());
        }
        let (frame, mut records) = (std::mem::take(&mut self.open), Vec::new());
        let mut rest = frame.as_slice();
        while !rest.is_empty() {
            // A long frame is one record. Many small ones would take far more room than their bytes.
            if frame.len() > MAX_PART && !records.is_empty() {
                return Err(NetError::Malformed);
            }
            let record;
            (record, rest) = postcard::take_from_bytes(rest).map_err(|_| NetError::Malformed)?;
            records.push(record);
        }
        Ok(records)
    }
}
