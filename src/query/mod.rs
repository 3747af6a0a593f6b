//! What `resolve`, `which` and `bench` answer: values that serialise to the JSON, and that write themselves as text.

pub mod bench;
pub mod loaders;
pub mod question;
pub mod resolve;
pub mod resource;
pub mod service;
pub mod trace;
pub mod which;
pub mod why;

use serde::Serialize;
use utoipa::ToSchema;

use crate::simulation::Simulation;

/// The runtime that an answer holds for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct RuntimeInfo {
    /// Its version, such as `25.0.2`.
    pub version: String,
    /// Its feature release.
    pub release: u16,
    /// Its directory, unless it is a description.
    pub home: Option<String>,
    /// Whether it is a description.
    pub described: bool,
    /// Its system and processor, such as `macos-arm64`.
    pub platform: String,
    /// Who built it, if its files say.
    pub vendor: Option<String>,
    /// Its virtual machine, such as `HotSpot` or `OpenJ9`.
    pub vm: String,
    /// Why answers for it are less sure, if they are.
    pub caveat: Option<String>,
}

impl RuntimeInfo {
    /// The runtime of a simulation.
    pub fn of(simulation: &Simulation) -> Self {
        let runtime = &simulation.setup.runtime;
        let home = runtime.home.as_ref().map(|home| home.to_string_lossy().into_owned());
        Self {
            version: runtime.version.clone(),
            release: runtime.release.0,
            described: home.is_none(),
            home,
            platform: runtime.build.platform.to_string(),
            vendor: runtime.build.vendor.clone(),
            vm: runtime.build.other_vm.unwrap_or("HotSpot").into(),
            caveat: simulation.caveat(),
        }
    }
}
