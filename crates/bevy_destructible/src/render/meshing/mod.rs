//! From the borders of a tile's cells to its meshes. Each cell keeps its triangles, and only those
//! near a change are made again. Nothing here touches the world, so tiles are done in parallel.

mod band;
mod batches;
mod buffers;
mod fill;
mod outline;
mod page;
mod plan;
mod scorch;
mod tile;

pub(super) use page::Page;
pub(super) use plan::Plan;
pub(super) use tile::{Redrawn, Sheet, Slot, TileCells};
