//! Blood, soot and paint: colour that lies on the solid and changes nothing else.

mod apply;
mod depths;
mod pages;
mod request;
#[cfg(feature = "serde")]
mod sent;
#[cfg(feature = "serde")]
mod serde_form;
mod wash;

pub(super) use apply::apply_stains;
pub use pages::Stains;
pub use request::Stain;
pub(super) use wash::{wash_repairs, wipe_air};
