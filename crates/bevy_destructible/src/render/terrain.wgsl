// Draws every layer of a terrain. Everything is a function of the position in the terrain's own
// space, so nothing swims after a cut, slides on a moving piece or shows a tile's border.
//
// Each style is compiled apart, since software renderers and some phones pay for every branch.

#import bevy_sprite::{mesh2d_functions, mesh2d_view_bindings::view}

#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping
#endif
#ifdef SRGB_OUTPUT
#import bevy_render::color_operations::linear_to_srgb
#endif
#ifdef OKLAB_OUTPUT
#import bevy_render::color_operations::linear_rgb_to_oklab
#endif

// `shading.rs` describes these.
struct Shading {
    color: vec4<f32>,
    tint: vec4<f32>,
    picture_map: vec4<f32>,
    scales: vec4<f32>,
    crop: vec4<f32>,
    pixel: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> shading: Shading;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var tiling: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var tiling_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var picture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var picture_sampler: sampler;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(2) uv: vec2<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec2<f32>,
    // In the band, 0 at the surface and 1 at its full width.
    @location(1) depth: f32,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let world_from_local = mesh2d_functions::get_world_from_local(in.instance);
    var world = mesh2d_functions::mesh2d_position_local_to_world(world_from_local, vec4(in.position, 1.0));
    // Lifting along the world's z keeps the order of the layers when the terrain is turned over.
    world.z += shading.scales.w;
    return Fragment(mesh2d_functions::mesh2d_position_world_to_clip(world), in.position.xy, in.uv.x);
}

// Three numbers from 0 to 1 for a cell of the integer lattice.
fn random(cell: vec2<f32>) -> vec3<f32> {
    let bits = bitcast<vec2<u32>>(vec2<i32>(cell));
    var h = (bits.x * 0x9e3779b1u) ^ (bits.y * 0x85ebca77u + 0x27d4eb2fu);
    h = (h ^ (h >> 15u)) * 0x2c1b3c6du;
    h = (h ^ (h >> 13u)) * 0x297a2d39u;
    h ^= h >> 16u;
    return vec3<f32>(vec3(h, h >> 10u, h >> 20u) & vec3(1023u)) / 1023.0;
}

// Three smooth noises from -0.5 to 0.5.
fn noise(p: vec2<f32>) -> vec3<f32> {
    let cell = floor(p);
    let t = smoothstep(vec2(0.0), vec2(1.0), p - cell);
    let below = mix(random(cell), random(cell + vec2(1.0, 0.0)), t.x);
    let above = mix(random(cell + vec2(0.0, 1.0)), random(cell + vec2(1.0, 1.0)), t.x);
    return mix(below, above, t.y) - 0.5;
}

// Rises from 0 to 1 where `value` passes zero, over about `blur`.
fn edge(value: f32, blur: f32) -> f32 {
    return saturate(value / blur + 0.5);
}

// Fades out a detail of `size` as it nears the size of a pixel, where it would flicker.
fn detail(size: f32, pixel: f32) -> f32 {
    return saturate(size / pixel * 0.5 - 0.4);
}

// In the patterns, `p` and `pixel` are in pattern units, and the result is a brightness around 0.

fn grain(p: vec2<f32>, pixel: f32) -> f32 {
    let turned = vec2(0.8 * p.x + 0.6 * p.y, 0.8 * p.y - 0.6 * p.x);
    return 0.26 * noise(turned / 47.0).x + 0.18 * noise(turned / 2.6).x * detail(2.6, pixel);
}

// At most one pebble in each square of `size`, lit from above, with a shadow under it.
fn pebbles(p: vec2<f32>, size: f32, share: f32, pixel: f32) -> f32 {
    let row = floor(p.y / size);
    let q = p / size + vec2(row * 0.37, 0.0);
    let chance = random(floor(q));
    let radius = 0.08 + 0.13 * chance.z / share;
    let offset = fract(q) - (0.3 + 0.4 * chance.xy);
    let slanted = vec2(offset.x * 0.8, offset.y * 1.1 + offset.x * (chance.x - 0.5) * 0.7);
    let blur = pixel / size;
    let stone = edge(radius - length(slanted), blur);
    let shadow = edge(radius - length(slanted + vec2(0.0, 0.05)), blur);
    let lit = 0.05 + 0.4 * chance.y + 0.18 * slanted.y / radius;
    return mix(-0.3 * shadow, lit, stone) * step(chance.z, share) * detail(size * 0.25, pixel);
}

fn layers(p: vec2<f32>, pixel: f32) -> f32 {
    let height = (p.y + 30.0 * noise(p / vec2(150.0, 70.0)).x + 3.0 * noise(p / 17.0).y) / 12.0;
    let layer = floor(height);
    let blend = saturate(fract(height) * 12.0 / pixel);
    let shade = mix(random(vec2(layer - 1.0, 3.0)).x, random(vec2(layer, 3.0)).x, blend) - 0.5;
    return 0.36 * shade * detail(12.0, pixel);
}

// Voronoi cells of `size`, each with its own shade, a bevel lit from above and a dark joint.
fn stones(p: vec2<f32>, size: f32, contrast: f32, pixel: f32) -> f32 {
    let q = p / size;
    let home = floor(q);
    var nearest = vec2(9.0);
    var second = vec2(9.0);
    var shade = 0.0;
    for (var y = -1.0; y < 1.5; y += 1.0) {
        for (var x = -1.0; x < 1.5; x += 1.0) {
            let cell = home + vec2(x, y);
            let chance = random(cell);
            let to_site = cell + 0.12 + 0.76 * chance.xy - q;
            if dot(to_site, to_site) < dot(nearest, nearest) {
                second = nearest;
                nearest = to_site;
                shade = chance.z - 0.5;
            } else if dot(to_site, to_site) < dot(second, second) {
                second = to_site;
            }
        }
    }
    let gap = (length(second) - length(nearest)) * size * 0.5;
    let bevel = -nearest.y * (0.25 + 0.4 * saturate(1.0 - gap / (0.14 * size)));
    let joint = edge(0.6 - gap, pixel) * detail(2.5, pixel);
    return mix(contrast * shade + 0.6 * bevel, -0.42, joint) * detail(size * 0.4, pixel);
}

fn pattern(p: vec2<f32>, pixel: f32) -> f32 {
#ifdef GRAIN
    return grain(p, pixel);
#else ifdef SOIL
    return grain(p, pixel) + pebbles(p, 37.0, 0.3, pixel) + 0.8 * pebbles(p + 500.0, 14.0, 0.22, pixel);
#else ifdef LAYERS
    return 0.7 * grain(p, pixel) + layers(p, pixel);
#else ifdef STONE
    return 0.7 * grain(p, pixel) + stones(p * vec2(0.72, 1.0), 27.0, 0.3, pixel);
#else ifdef CRYSTALS
    return stones(p, 10.0, 0.8, pixel);
#else
    return 0.0;
#endif
}

// A bright top, a scalloped lower edge, and a shadow on the ground beneath that.
fn band(p: vec2<f32>, depth: f32, blur: f32, pixel: f32) -> vec4<f32> {
    let along = p.x / 9.0 + 1.3 * noise(vec2(p.x / 21.0, 0.0)).x;
    let across = 2.0 * fract(along) - 1.0;
    let tuft = (1.0 - across * across) * (0.12 + 0.2 * random(vec2(floor(along), 7.0)).x);
    let hem = 0.5 + mix(0.14, tuft, detail(5.0, pixel));
    let cover = edge(hem - depth, blur);
    let shadow = 0.4 * edge(hem + 0.16 - depth, blur);
    let light = 1.0 + 0.3 * edge(0.2 + 0.25 * tuft - depth, blur) - 0.45 * depth + 0.6 * grain(p, pixel);
    let alpha = mix(shadow, 1.0, cover);
    return vec4(shading.color.rgb * light * cover / max(alpha, 0.001), alpha * shading.color.a);
}

// The page of scorch or stains at a position. Other pages draw what is outside its crop.
fn page(position: vec2<f32>) -> vec4<f32> {
    if any(position < shading.crop.xy) || any(position >= shading.crop.zw) {
        return vec4(-1.0);
    }
    let uv = (position - shading.picture_map.xy) * shading.picture_map.zw;
    return textureSampleLevel(picture, picture_sampler, uv, 0.0);
}

// A page holds sRGB times alpha.
fn stain(position: vec2<f32>) -> vec4<f32> {
    let stored = page(position);
    if stored.a <= 0.0 {
        return vec4(0.0);
    }
    let srgb = saturate(stored.rgb / stored.a);
    let linear = select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb < vec3(0.04045));
    return vec4(linear, stored.a);
}

// `meshing/scorch.rs` stores the distance from a cut: 77 is none, and 255 the full width.
fn scorch(position: vec2<f32>, p: vec2<f32>, pixel: f32) -> vec4<f32> {
    let stored = page(position).r;
    if stored < 0.0 || stored > 0.999 {
        return vec4(0.0);
    }
    let depth = (255.0 * stored - 77.0) / 178.0;
    let ragged = 0.7 * noise(p / 8.0).x * detail(8.0, pixel) + 0.4 * noise(p / 2.5).y * detail(2.5, pixel);
    let fade = 1.0 - smoothstep(0.0, 1.0, depth * (1.4 + 0.72 * ragged));
    return vec4(shading.color.rgb, shading.color.a * fade);
}

// The picture, and how much it hides. An outline may pass a little outside the opaque pixels, so
// there the colour comes from the opaque ones nearby; transparent pixels often hold black.
fn sample_picture(uv: vec2<f32>) -> vec4<f32> {
    let size = vec2<f32>(textureDimensions(picture));
#ifdef PIXEL_ART
    let filtered = textureLoad(picture, vec2<i32>(clamp(uv * size, vec2(0.0), size - 0.5)), 0);
#else
    let filtered = textureSample(picture, picture_sampler, uv);
#endif
    if any(abs(uv - 0.5) > 0.5 + 1.0 / size) {
        return vec4(0.0);
    }
    if filtered.a > 0.99 {
        return filtered;
    }
#ifdef PIXEL_ART
    let middle = floor(uv * size) + 0.5;
#else
    let middle = uv * size;
#endif
    var sum = vec4(0.0);
    for (var y = -1.0; y < 1.5; y += 1.0) {
        for (var x = -1.0; x < 1.5; x += 1.0) {
            let centre = floor(uv * size) + vec2(x, y) + 0.5;
            let texel = textureLoad(picture, vec2<i32>(clamp(centre, vec2(0.0), size - 0.5)), 0);
            let tent = saturate(1.5 - abs(centre - middle));
            sum += vec4(texel.rgb, 1.0) * texel.a * tent.x * tent.y;
        }
    }
    return vec4(sum.rgb / max(sum.a, 0.0001), saturate(sum.a * 20.0));
}

// The picture's texel at `uv`. At the terrain's very edge that may have no alpha, and a neighbour stands in.
fn nearest_texel(uv: vec2<f32>) -> vec4<f32> {
    let size = vec2<f32>(textureDimensions(picture));
    if any(abs(uv - 0.5) > 0.5 + 1.0 / size) {
        return vec4(0.0);
    }
    var texel = textureLoad(picture, vec2<i32>(clamp(uv * size, vec2(0.0), size - 0.5)), 0);
    for (var corner = 0; corner < 4 && texel.a == 0.0; corner++) {
        let beside = uv * size + vec2(f32(corner % 2), f32(corner / 2)) - 0.5;
        texel = textureLoad(picture, vec2<i32>(clamp(beside, vec2(0.0), size - 0.5)), 0);
    }
    return texel;
}

fn fill(position: vec2<f32>, p: vec2<f32>, pixel: f32) -> vec4<f32> {
    var color = shading.color;
#ifdef TEXTURE
    // Wrapping here lets an image repeat with the default sampler, which clamps.
    let uv = position * shading.scales.xy;
#ifdef PIXEL_ART
    let size = vec2<f32>(textureDimensions(tiling));
    color *= textureLoad(tiling, vec2<i32>(min(fract(uv) * size, size - 0.5)), 0);
#else
    color *= textureSampleGrad(tiling, tiling_sampler, fract(uv), dpdx(uv), dpdy(uv));
#endif
#endif
    var over = vec4(0.0);
#ifdef PICTURE
    let place = (position - shading.picture_map.xy) * shading.picture_map.zw;
    over = sample_picture(place);
#ifdef TRANSLUCENT
    let texel = nearest_texel(place);
    if 0.0 < texel.a && texel.a < 1.0 {
        // The least alpha that is not zero stands for a clear part of a tile.
        return vec4(texel.rgb, texel.a * step(0.005, texel.a) * shading.color.a) * shading.tint;
    }
#endif
#endif
    if over.a < 1.0 {
        color = vec4(color.rgb * max(1.0 + pattern(p, pixel), 0.0), color.a);
    }
    return vec4(mix(color.rgb, over.rgb, over.a), mix(color.a, shading.color.a, over.a)) * shading.tint;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let across = dpdx(in.position);
    let down = dpdy(in.position);
    let change = vec2(dpdx(in.depth), dpdy(in.depth));
    var position = in.position;
    var depth = in.depth;
    var blur = abs(change.x) + abs(change.y);
    var span = max(length(across), length(down));
#ifdef PIXEL_ART
    // All is worked out for the middle of the square, whatever the zoom.
    position = (floor(in.position / shading.pixel.x) + 0.5) * shading.pixel.x;
    let way = position - in.position;
    let on_screen = vec2(way.x * down.y - way.y * down.x, across.x * way.y - across.y * way.x);
    depth += dot(change, on_screen) / (across.x * down.y - across.y * down.x);
    // Steps of depth, so that rounding cannot shade the pixels of one square differently.
    depth = floor(depth * 64.0 + 0.37) / 64.0;
    blur = 0.0;
    span = max(span, shading.pixel.x);
#endif
    let p = position * shading.scales.z;
    let pixel = max(span * abs(shading.scales.z), 0.0001);
#ifdef BAND
    var color = band(p, depth, max(blur, 0.0001), pixel);
#else ifdef SCORCH
    var color = scorch(position, p, pixel);
#else ifdef STAIN
    var color = stain(position);
#else
    var color = fill(in.position, p, pixel);
#endif

#ifdef TONEMAP_IN_SHADER
    color = tonemapping::tone_mapping(color, view.color_grading);
#endif
#ifdef SRGB_OUTPUT
    color = vec4(linear_to_srgb(color.rgb), color.a);
#endif
#ifdef OKLAB_OUTPUT
    color = vec4(linear_rgb_to_oklab(color.rgb), color.a);
#endif
    return color;
}
