//! A call of `java`, with its runtime, its files and its layers.

use std::path::PathBuf;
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
    /// The artifact that the launch was worked out from.
    pub artifact: Option<Arc<Artifact>>,
    /// The real paths of the application's own jars and directories, any of whose classes may run.
    pub own_code: Vec<PathBuf>,
    /// Whether reports may hold the application's arguments, and the values of properties and agents' options.
    pub shows_secrets: bool,
}

/// A jar, a WAR, a distribution or an image.
pub struct Artifact {
    /// As the user named it.
    pub path: PathBuf,
    /// What was assumed to get its launch.
    pub assumptions: Vec<String>,
    /// The web application, if it is one whose container is not part of the launch.
    pub war: Option<PathBuf>,
    /// The files that it was unpacked to, which go with it.
    pub(crate) _unpacked: Option<Box<dyn Send + Sync>>,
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
            artifact: None,
            own_code: Vec::new(),
            shows_secrets: false,
        }
    }
}
