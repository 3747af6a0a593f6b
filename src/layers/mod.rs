//! The layers and loaders that an application would create.

pub mod code;
mod description;

pub use description::Description;

use crate::finding::Finding;
use crate::simulation::Simulation;

/// What `check` has to say about the layer file and what it describes.
pub fn findings(_simulation: &Simulation) -> Vec<Finding> {
    Vec::new()
}
