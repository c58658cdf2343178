//! Saving and loading worlds, as games do.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::world_serialization::serde::{DynamicWorldSerializer, WorldDeserializer};
use serde::de::DeserializeSeed;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Ron,
    /// It has no field names.
    Postcard,
}

/// Saves the entities that `F` matches.
pub fn save<F: bevy::ecs::query::QueryFilter>(app: &mut App, format: Format) -> Vec<u8> {
    let mut entities = app.world_mut().query_filtered::<Entity, F>();
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let saved = DynamicWorldBuilder::from_world(app.world(), &registry)
        .extract_entities(entities.iter(app.world()))
        .build();
    match format {
        Format::Ron => saved.serialize(&registry).unwrap().into_bytes(),
        Format::Postcard => {
            postcard::to_allocvec(&DynamicWorldSerializer::new(&saved, &registry)).unwrap()
        }
    }
}

/// Returns the new entity for each saved one.
pub fn load(app: &mut App, bytes: &[u8], format: Format) -> EntityHashMap<Entity> {
    load_onto(app, bytes, format, default())
}

/// Loads the saved entities that are in the map onto those that it gives.
pub fn load_onto(
    app: &mut App,
    bytes: &[u8],
    format: Format,
    mut entities: EntityHashMap<Entity>,
) -> EntityHashMap<Entity> {
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let mut assets = app.world().resource::<AssetServer>().clone();
    let reader = WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut assets };
    let saved = match format {
        Format::Ron => {
            reader.deserialize(&mut ron::Deserializer::from_bytes(bytes).unwrap()).unwrap()
        }
        Format::Postcard => {
            reader.deserialize(&mut postcard::Deserializer::from_bytes(bytes)).unwrap()
        }
    };
    saved.write_to_world(app.world_mut(), &mut entities).unwrap();
    entities
}

pub fn named(app: &mut App, name: &str) -> Entity {
    let mut names = app.world_mut().query::<(Entity, &Name)>();
    names.iter(app.world()).find(|(_, other)| other.as_str() == name).unwrap().0
}
