//! A call of `java`, with its runtime, its files and its layers.

use std::sync::Arc;

use bootlayer_modules::runtime::Runtime;
use bootlayer_modules::source::Files;

use super::Invocation;
use super::layers::Description;
use super::recording::Recording;

/// All that a simulation depends on. To try another launch, change a clone: the open jars are shared.
#[derive(Clone)]
pub struct Setup {
    /// The runtime.
    pub runtime: Arc<Runtime>,
    /// The file system, as seen from the launch's working directory.
    pub files: Arc<Files>,
    /// The command line and the variables.
    pub invocation: Invocation,
    /// The layers and loaders that the application would create.
    pub layers: Description,
    /// What a recorded run of it did.
    pub recording: Option<Arc<Recording>>,
    /// Whether reports may hold the application's arguments, and the values of properties and agents' options.
    pub shows_secrets: bool,
}

impl Setup {
    /// A launch in the working directory of `files`.
    pub fn new(runtime: Arc<Runtime>, files: Arc<Files>, invocation: Invocation) -> Self {
        Self {
            runtime,
            files,
            invocation,
            layers: Description::default(),
            recording: None,
            shows_secrets: false,
        }
    }
}
