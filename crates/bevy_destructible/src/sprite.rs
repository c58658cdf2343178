//! Turns the sprite of a prop into a terrain that looks the same.

use bevy::asset::{AssetEventSystems, RenderAssetUsages};
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite::Anchor;
use terrain_core::{Edit, Level, LevelSettings, MaterialId, Pixels};

use crate::entities::put;
use crate::prop::{Prop, PropNeedsBody};
use crate::render::{Picture, Rim, TerrainLook};
use crate::schedule::DestructibleSystems;
use crate::terrain::{Loading, Terrain};

pub(crate) struct SpritePlugin(pub InternedScheduleLabel);

impl Plugin for SpritePlugin {
    fn build(&self, app: &mut App) {
        app.configure_sets(self.0, DestructibleSystems::Load.before(AssetEventSystems))
            .add_systems(self.0, find_sprites.in_set(DestructibleSystems::Load));
    }
}

/// Says that it is this file that has marked a terrain as loading.
#[derive(Component, Clone)]
struct AwaitingImage;

fn find_sprites(
    props: Query<Entity, Or<((With<Prop>, With<Sprite>), With<AwaitingImage>)>>,
    mut commands: Commands,
) {
    for entity in &props {
        commands.entity(entity).queue_silenced(replace_sprite);
    }
}

fn replace_sprite(mut prop: EntityWorldMut) {
    let entity = prop.id();
    let parts = prop.get_components::<(&Terrain, &Prop, &Sprite)>();
    if !parts.is_ok_and(|(terrain, ..)| terrain.is_empty()) {
        // The game may have changed its mind while the image was loading.
        if prop.contains::<AwaitingImage>() {
            prop.remove::<(AwaitingImage, Loading)>();
        }
        return;
    }
    match prop.world_scope(|world| trace(world, entity)) {
        Ok(Some(traced)) => put(prop.remove::<(Sprite, AwaitingImage, Loading)>(), traced),
        Ok(None) => _ = prop.insert_if_new((AwaitingImage, Loading)),
        Err(error) => {
            warn!("the sprite of {entity} cannot be a prop, and is left as it is: {error}");
            prop.remove::<(Prop, AwaitingImage, Loading)>();
            prop.into_world_mut().trigger(PropNeedsBody(entity, false));
        }
    }
}

type Failure = Box<dyn std::error::Error>;

/// `None` while the image or the atlas is on its way.
fn trace(world: &mut World, entity: Entity) -> Result<Option<(Terrain, TerrainLook)>, Failure> {
    let node = world.entity(entity);
    let (sprite, blank) = node.components::<(&Sprite, &Terrain)>();
    let Some((image, region)) = source(world, sprite)? else { return Ok(None) };
    let pixels = region.size().as_vec2();
    let size = sprite.custom_size.unwrap_or(pixels);
    let center = -node.get::<Anchor>().map_or(Vec2::ZERO, |anchor| anchor.0) * size;

    let (mut rgba, mut sum) = (Vec::new(), Vec4::ZERO);
    let order = |count: u32, is_flipped| {
        (0..count).map(move |i| if is_flipped { count - 1 - i } else { i })
    };
    for y in order(region.height(), sprite.flip_y) {
        for x in order(region.width(), sprite.flip_x) {
            let texel = image.get_color_at(region.min.x + x, region.min.y + y)?.to_linear();
            let color = texel.to_vec3() * sprite.color.to_linear().to_vec3();
            sum += color.extend(1.0) * texel.alpha;
            rgba.extend(
                Srgba::from(LinearRgba::from_vec4(color.extend(texel.alpha))).to_u8_array(),
            );
        }
    }
    let outline = Pixels::new(region.width(), region.height(), &rgba)?;
    let outline = Level::from_pixels(outline, None, &LevelSettings::default())?.terrain;
    // A picture of a few pixels can be stretched over a whole crate.
    let scale = (size / pixels).abs().min_element().min(size.abs().max_element() / 64.0);
    let mut terrain = Terrain::with_step(f64::from(scale).log2().floor().exp2() / 256.0)?;
    let place = Affine2::from_scale_angle_translation(size / pixels, 0.0, center);
    terrain.edit(&Edit::paste(&outline).transformed(place.into()))?;
    if terrain.is_empty() {
        return Err("no pixel of it is at least half opaque".into());
    }
    terrain.set_piece_rules(blank.piece_rules().clone())?;
    for material in (1..=u8::MAX).map(MaterialId) {
        terrain.set_hardness(material, blank.hardness(material))?;
        terrain.set_wear(material, blank.wear(material))?;
    }

    let mut look = match node.get::<TerrainLook>() {
        Some(look) if *look != TerrainLook::default() => look.clone(),
        _ => TerrainLook::bare().with_scorch(Rim::SCORCH).scaled(scale / 2.0),
    };
    look = look.with_other_materials(Color::from(LinearRgba::from_vec4(sum / sum.w)));
    let is_altered =
        sprite.flip_x || sprite.flip_y || sprite.color.to_linear() != LinearRgba::WHITE;
    look.picture = if region.size() == UVec2::ONE {
        None
    } else if is_altered {
        let size_in_pixels =
            Extent3d { width: region.width(), height: region.height(), ..default() };
        let (flat, format) = (TextureDimension::D2, TextureFormat::Rgba8UnormSrgb);
        let mut copy = Image::new(size_in_pixels, flat, rgba, format, RenderAssetUsages::default());
        copy.sampler = image.sampler.clone();
        let rect = Rect::from_center_size(center, size.abs());
        Some(Picture::new(world.resource_mut::<Assets<Image>>().add(copy), rect))
    } else {
        // The sprite's own image has a path, and so is saved with a world.
        let middle = region.as_rect().center();
        let corner = |at: Vec2| place.transform_point2((at - middle) * Vec2::new(1.0, -1.0));
        let rect = Rect::from_corners(corner(Vec2::ZERO), corner(image.size_f32()));
        Some(Picture::new(sprite.image.clone(), rect))
    };
    Ok(Some((terrain, look)))
}

/// The sprite's image, and the pixels of it that are shown.
fn source<'w>(world: &'w World, sprite: &Sprite) -> Result<Option<(&'w Image, URect)>, Failure> {
    let Some(image) = asset(world, &sprite.image)? else { return Ok(None) };
    let whole = URect::from_corners(UVec2::ZERO, image.size());
    let mut region = whole;
    if let Some(atlas) = &sprite.texture_atlas {
        let Some(layout) = asset(world, &atlas.layout)? else { return Ok(None) };
        region = *layout.textures.get(atlas.index).ok_or("its atlas has no such index")?;
    }
    if let Some(rect) = sprite.rect {
        let corner = |at: Vec2| region.min.saturating_add(at.round().as_uvec2());
        region = URect::from_corners(corner(rect.min), corner(rect.max));
    }
    Ok(Some((image, region.intersect(whole))))
}

fn asset<'w, A: Asset>(world: &'w World, handle: &Handle<A>) -> Result<Option<&'w A>, Failure> {
    let assets = world.get_resource::<Assets<A>>().ok_or("the app has no assets of its kind")?;
    let state = world.get_resource::<AssetServer>().map(|server| server.load_state(handle));
    match (assets.get(handle), state) {
        (None, Some(bevy::asset::LoadState::Failed(error))) => Err(error.into()),
        (asset, _) => Ok(asset),
    }
}
