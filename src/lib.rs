//! The package that owns `examples/`.
