//! What is sent of a terrain besides its shape: its backdrop and stains. Without the `render` feature
//! there are none to send, and those that arrive are skipped.

#[cfg(feature = "render")]
mod drawn;

#[cfg(feature = "render")]
pub(super) use drawn::{Extras, dress_pieces, read, stain, wash, write};
#[cfg(not(feature = "render"))]
pub(super) use undrawn::{Extras, dress_pieces, read, stain, wash, write};

#[cfg(not(feature = "render"))]
mod undrawn;
