//! The package that owns `examples/`.

#[cfg(doctest)]
#[doc = include_str!("../docs/levels.md")]
mod levels {}
