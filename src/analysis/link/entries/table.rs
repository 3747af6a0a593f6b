//! The table of what frameworks start by reflection.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::Deserialize;

/// Rules by which `link` finds the classes that a framework starts. Names of classes have dots.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StartingPoints {
    /// The application's own classes that extend or implement one of these.
    pub subtypes: Vec<String>,
    /// Its own classes that have one of these annotations, or an annotation that has one.
    pub annotations: Vec<String>,
    /// The classes that these attributes name in the manifest of the main class's jar.
    pub manifest_attributes: Vec<String>,
    /// The classes that these resources list, in any jar: one to a line, or as the values of properties.
    pub lists: Vec<String>,
    /// Keys of those properties whose classes are not started.
    pub skipped_keys: Vec<String>,
    /// Listed classes that start only if another class is there.
    pub only_with: BTreeMap<String, String>,
    /// Annotations of a started class that name more classes to start.
    pub imports: Vec<String>,
    /// Annotations that name the classes without which a class or method is not started.
    pub if_present: Vec<String>,
    /// Annotations that name the classes with which it is not started.
    pub if_absent: Vec<String>,
    /// Annotations that start a library's class or method only in some configurations, so it is left out.
    pub if_configured: Vec<String>,
    /// Services whose providers in libraries run as tools of their own, and are not started.
    pub tool_services: Vec<String>,
}

/// Why a file of starting points can't be read.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct StartingPointsError {
    path: PathBuf,
    cause: Box<dyn std::error::Error + Send + Sync>,
}

impl StartingPoints {
    /// The rules for the frameworks that bootlayer knows.
    pub fn built_in() -> &'static Self {
        static TABLE: LazyLock<StartingPoints> = LazyLock::new(|| {
            toml::from_str(include_str!("../../../known/starting-points.toml"))
                .expect("every link reads this table")
        });
        &TABLE
    }

    /// Adds the rules of a TOML file.
    pub fn read_more(&mut self, path: &Path) -> Result<(), StartingPointsError> {
        let read = || Ok(toml::from_str(&crate::text::decoded(&std::fs::read(path)?))?);
        let more: Self = read().map_err(|cause| StartingPointsError { path: path.into(), cause })?;
        self.subtypes.extend(more.subtypes);
        self.annotations.extend(more.annotations);
        self.manifest_attributes.extend(more.manifest_attributes);
        self.lists.extend(more.lists);
        self.skipped_keys.extend(more.skipped_keys);
        self.only_with.extend(more.only_with);
        self.imports.extend(more.imports);
        self.if_present.extend(more.if_present);
        self.if_absent.extend(more.if_absent);
        self.if_configured.extend(more.if_configured);
        self.tool_services.extend(more.tool_services);
        Ok(())
    }
}
