//! The colours and the lettering that all screens share.

use bevy::prelude::*;

use crate::rules::Team;

pub const INK: Color = Color::srgb(0.16, 0.1, 0.14);
pub const PANEL: Color = Color::srgba(0.06, 0.08, 0.15, 0.95);
pub const WELL: Color = Color::srgb(0.24, 0.28, 0.4);
pub const GOLD: Color = Color::srgb(1.0, 0.83, 0.3);
pub const PALE: Color = Color::srgb(0.76, 0.82, 0.92);

/// A panel at the top of the window. Names keep out from under it.
#[derive(Component)]
pub struct TopPanel;

pub fn team_color(team: Team) -> Color {
    match team {
        Team::Red => Color::srgb(1.0, 0.4, 0.36),
        Team::Blue => Color::srgb(0.36, 0.72, 1.0),
    }
}

pub fn hex(rgb: u32) -> Color {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color::srgb_u8(red, green, blue)
}

pub fn text(words: impl Into<String>, size: f32, color: Color) -> impl Bundle {
    let layout = TextLayout::justify(Justify::Center).with_no_wrap();
    (Text::new(words), TextFont::from_font_size(size), TextColor(color), layout)
}

pub fn shadow() -> TextShadow {
    TextShadow { offset: Vec2::splat(1.5), color: INK }
}

pub fn row(gap: f32) -> Node {
    let (align_items, justify_content) = (AlignItems::Center, JustifyContent::Center);
    Node { align_items, justify_content, column_gap: px(gap), row_gap: px(gap), ..default() }
}

pub fn column(gap: f32) -> Node {
    Node { flex_direction: FlexDirection::Column, ..row(gap) }
}

pub fn absolute() -> Node {
    Node { position_type: PositionType::Absolute, ..row(0.0) }
}

pub fn panel(node: Node) -> impl Bundle {
    let (padding, border_radius) = (UiRect::axes(px(10), px(6)), BorderRadius::all(px(10)));
    (Node { padding, border_radius, ..node }, BackgroundColor(PANEL))
}

/// Sets a text without having it laid out again when it is the same.
pub fn write(text: &mut Mut<Text>, words: impl Into<String>) {
    text.reborrow().map_unchanged(|text| &mut text.0).set_if_neq(words.into());
}
