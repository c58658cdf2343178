//! The package that owns `examples/`.

#[cfg(doctest)]
#[doc = include_str!("../docs/levels.md")]
mod levels {}

#[cfg(doctest)]
#[doc = include_str!("../docs/getting-started.md")]
mod getting_started {}

#[cfg(doctest)]
#[doc = include_str!("../docs/looks.md")]
mod looks {}
