//! Why a layer or a loader can't be made.

use bootlayer_modules::classfile::Throwable;
use bootlayer_modules::origin::Origin;
use bootlayer_modules::release::Release;

/// A reason that a layer or a loader can't be made, and that is not a [`Fault`](bootlayer_modules::fault::Fault).
#[derive(Clone, Debug)]
pub struct LayerError {
    /// The layer, loader or framework.
    pub name: String,
    /// What is wrong.
    pub kind: LayerErrorKind,
    /// The key that is at fault.
    pub origin: Origin,
    /// How many of the JVM's faults come before it.
    pub position: usize,
}

/// The kinds of [`LayerError`].
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum LayerErrorKind {
    /// A path does not exist. It may stand for Maven coordinates.
    MissingPath { path: String, coordinates: Option<String> },
    /// No loader has the name of its parent.
    UnknownParent(String),
    /// No loader has the name of one that it imports from.
    UnknownLoader(String),
    /// In a file of Layrry's, this parent comes after it.
    LaterParent(String),
    /// This release has no module layers.
    NoModules(Release),
    /// Its one loader would get a package from two modules, each given with its layer.
    ImportConflict { package: String, exporters: [String; 2], thrown: Throwable },
    /// The file is no WAR, for this reason.
    NotAWar { path: String, reason: String },
    /// The packages of an OSGi system bundle do not parse.
    BadSystemPackages(String),
    /// No layer has the main module, which is the error's name.
    NoMainModule,
}

impl std::fmt::Display for LayerError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        use LayerErrorKind::*;
        let name = &self.name;
        match &self.kind {
            MissingPath { path, coordinates: None } => write!(f, "{name}: {path} does not exist"),
            MissingPath { path, coordinates: Some(wanted) } => {
                write!(f, "{name}: no local repository has {wanted}: {path} does not exist")
            }
            UnknownParent(parent) => write!(f, "{name}: unknown parent: no loader is named {parent}"),
            UnknownLoader(other) => write!(f, "{name}: no loader is named {other}"),
            LaterParent(parent) => {
                write!(f, "{name}: Layrry takes layers in order, and its parent {parent} comes after it")
            }
            NoModules(release) => write!(f, "{name}: JDK {release} has no module layers"),
            ImportConflict { package, exporters: [first, second], .. } => {
                write!(
                    f,
                    "the one loader of layer {name} would get package {package} from both {first} and {second}"
                )
            }
            NotAWar { path, reason } => write!(f, "{name}: {path} is not a WAR: {reason}"),
            BadSystemPackages(problem) => write!(f, "{name}: {problem}"),
            NoMainModule => write!(f, "no layer has the main module {name}"),
        }
    }
}
