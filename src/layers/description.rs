//! What a layer file says, as a value.

use std::path::Path;

use crate::simulation::Setup;

/// The layers and loaders that an application would create.
#[derive(Clone, Debug, Default)]
pub struct Description {}

impl Setup {
    /// The same launch with the layers of a file, if one is named. `properties` is for Layrry's files.
    pub fn with_layer_file(self, file: Option<&Path>, properties: Option<&Path>) -> Result<Self, String> {
        match file.or(properties) {
            Some(file) => Err(format!("{}: layer files are not read yet", file.display())),
            None => Ok(self),
        }
    }
}
