//! Backdrops and stains, to and from the network.

use std::collections::BTreeMap;

use bevy::prelude::*;
use terrain_core::Brush;
use terrain_core::net::{NetError, Snapshot, Stain};

use crate::entities::{change, put};
use crate::key::TerrainKey;
use crate::render::{Backdrop, PixelArt, Stains, TerrainLook};
use crate::terrain::Terrain;

/// Differs when the game has changed either, which calls for a new snapshot.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::net) struct Extras {
    /// The bits of its tint, and the checksum of its shape.
    backdrop: Option<([u32; 4], u64)>,
    /// How many stains have been laid.
    pub stains: u64,
}

impl Extras {
    pub fn of(terrain: EntityRef) -> Self {
        let backdrop = backdrop_of(terrain);
        Self {
            backdrop: backdrop.map(|(tint, shape)| (tint.map(f32::to_bits), shape.checksum())),
            stains: terrain.get().map_or(0, Stains::clock),
        }
    }

    pub fn for_piece(self) -> Self {
        Self { backdrop: None, ..self }
    }
}

fn backdrop_of(terrain: EntityRef<'_>) -> Option<([f32; 4], &Terrain)> {
    let Backdrop { tint, shape } = terrain.get()?;
    Some((tint.to_srgba().to_f32_array(), shape.as_ref()?))
}

pub(in crate::net) fn write(terrain: EntityRef, snapshot: &mut Snapshot) {
    let own = terrain.get::<Terrain>().map(|it| it.checksum());
    snapshot.backdrop = backdrop_of(terrain)
        .map(|(tint, shape)| (tint, (Some(shape.checksum()) != own).then(|| shape.to_bytes())));
    snapshot.stains = terrain.get::<Stains>().and_then(|it| postcard::to_allocvec(it).ok());
}

/// Checks them, and returns what puts them on an entity. A backdrop of the client's own is left alone if
/// the server has none.
pub(in crate::net) fn read(
    snapshot: &Snapshot,
    terrain: &terrain_core::Terrain,
) -> Result<impl FnOnce(&mut EntityWorldMut) + use<>, NetError> {
    let backdrop = snapshot.backdrop.as_ref().map(|(tint, shape)| {
        let shape =
            shape.as_deref().map_or_else(|| Ok(terrain.clone().into()), Terrain::from_bytes);
        shape.map(|shape| Backdrop::new(Srgba::from_f32_array(*tint)).with_shape(shape))
    });
    let stains = snapshot.stains.as_deref().map(postcard::from_bytes::<Stains>);
    let (backdrop, stains) =
        (backdrop.transpose()?, stains.transpose().map_err(|_| NetError::Malformed)?);
    Ok(move |entity: &mut EntityWorldMut| {
        _ = match stains {
            Some(stains) => entity.insert(stains),
            None => entity.remove::<Stains>(),
        };
        backdrop.into_iter().for_each(|backdrop| put(entity, backdrop));
    })
}

pub(in crate::net) fn stain(mut entity: EntityWorldMut, stain: Stain) {
    if let Ok((terrain, mut stains)) = entity.get_components_mut::<(&Terrain, &mut Stains)>() {
        stains.lay_received(stain, terrain);
    } else if let Some(terrain) = entity.get::<Terrain>() {
        let mut stains = Stains::default();
        stains.lay_received(stain, terrain);
        entity.insert(stains);
    }
}

pub(in crate::net) fn wash(mut entity: EntityWorldMut, brush: Option<&Brush>) {
    match (entity.get_components_mut::<(&Terrain, &mut Stains)>(), brush) {
        (Ok((_, mut stains)), Some(brush)) => _ = stains.wash(brush),
        (Ok((terrain, mut stains)), None) => _ = stains.wipe_air(terrain),
        (Err(_), _) => {}
    }
}

/// A piece that came as a snapshot has inherited nothing. Until the game gives it a look, it takes that of
/// the terrain that it first came from, which may get its own only when a level has loaded.
pub(in crate::net) fn dress_pieces(world: &mut World, replicas: impl Iterator<Item = Entity>) {
    let (mut roots, mut plain, usual) = (BTreeMap::new(), Vec::new(), TerrainLook::default());
    for node in replicas.filter_map(|entity| world.get_entity(entity).ok()) {
        if let Ok((key, look)) = node.get_components::<(&TerrainKey, &TerrainLook)>() {
            match (key.to_array(), *look == usual) {
                ([family, 0], false) => _ = roots.insert(family, node.id()),
                ([family, piece], true) if piece != 0 => plain.push((family, node.id())),
                _ => {}
            }
        }
    }
    for (family, piece) in plain {
        let Some(&root) = roots.get(&family) else { continue };
        let (look, art) =
            (world.get::<TerrainLook>(root).cloned(), world.get::<PixelArt>(root).copied());
        change(world, piece, |piece| {
            look.into_iter().for_each(|look| put(piece, look));
            art.into_iter().for_each(|art| put(piece, art));
        });
    }
}
