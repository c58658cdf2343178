// The custom material of the `looks` example. A terrain's UVs are positions in its own space.

#import bevy_sprite::{mesh2d_vertex_output::VertexOutput, mesh2d_view_bindings::globals}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> glow: vec4<f32>;

@fragment
fn fragment(mesh: VertexOutput) -> @location(0) vec4<f32> {
    var p = mesh.uv / 22.0;
    for (var fold = 1.0; fold < 4.0; fold += 1.0) {
        p += sin(p.yx * fold + globals.time * 0.5 + fold) * 0.8 / fold;
    }
    let heat = 1.0 - abs(sin(p.x + p.y));
    return vec4(mix(vec3(0.25, 0.01, 0.0), glow.rgb, heat) + pow(heat, 6.0) * vec3(0.0, 0.45, 0.15), 1.0);
}
