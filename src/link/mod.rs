//! References resolved through the loaders, and which of them a run reaches.

mod broken;
mod catching;
pub mod code;
mod hierarchy;
mod lookup;
mod names;
mod resolver;

pub use broken::{Breakage, BrokenReference, broken_references};
