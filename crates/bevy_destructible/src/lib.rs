//! Destructible 2D polygon terrain for Bevy.
