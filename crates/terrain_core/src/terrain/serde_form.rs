//! A terrain serializes as its snapshot: as bytes, or in formats meant for people as Base64.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Terrain;

impl Serialize for Terrain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_str(&BASE64_STANDARD.encode(self.to_bytes()))
        } else {
            serializer.serialize_bytes(&self.to_bytes())
        }
    }
}

impl<'de> Deserialize<'de> for Terrain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_str(Snapshot)
        } else {
            deserializer.deserialize_byte_buf(Snapshot)
        }
    }
}

struct Snapshot;

impl Visitor<'_> for Snapshot {
    type Value = Terrain;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a terrain snapshot")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Terrain, E> {
        let bytes = BASE64_STANDARD
            .decode(text)
            .map_err(|error| E::custom(format_args!("the snapshot is not Base64: {error}")))?;
        self.visit_bytes(&bytes)
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Terrain, E> {
        Terrain::from_bytes(bytes).map_err(E::custom)
    }
}
