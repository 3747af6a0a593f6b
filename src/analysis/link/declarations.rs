//! What a jar says of the libraries that it uses: in its POM, its OSGi imports and its module descriptor.

use std::sync::Arc;

use bootlayer_modules::descriptor::names::{is_within, package_of};
use bootlayer_modules::descriptor::{Descriptor, automatic_name};
use bootlayer_modules::osgi::imported_packages;
use bootlayer_modules::release::Release;
use bootlayer_modules::source::Root;
use hashbrown::HashSet;

use crate::simulation::Simulation;
use crate::simulation::libraries::{Dependency, Library, likeness};

/// What a jar says of a library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub is_optional: bool,
    /// The library, as it is named there.
    pub library: String,
    /// Where it says so.
    pub place: &'static str,
    /// Whether the POM names it as an artifact that the launch lacks.
    pub is_artifact: bool,
}

/// What a launch has of libraries.
pub trait Libraries {
    /// Whether it has a jar of this Maven artifact.
    fn has_jar(&self, artifact: &str) -> bool;
    /// Whether a POM of one of its jars leaves this artifact out on purpose.
    fn excludes(&self, artifact: &str) -> bool;
    /// The library of a package, unless the launch has the package.
    fn absent_library(&self, package: &str) -> Option<String>;
}

/// All that one jar says.
pub struct Declarations {
    libraries: Arc<[Arc<Library>]>,
    /// Packages and modules, each with whether it is optional.
    imports: Vec<(String, bool)>,
    requires: Vec<(String, bool)>,
}

/// The name of a jar without its version, by which it is matched with an artifact.
pub fn library_name(location: &str) -> String {
    automatic_name(crate::text::file_name(location)).0
}

impl Declarations {
    pub fn of(simulation: &Simulation, root: &Root) -> Self {
        let (jar, release) = (root.source.as_jar(), simulation.release());
        let header = jar.and_then(|jar| jar.manifest()?.attribute("Import-Package"));
        let descriptor = root
            .read("module-info.class")
            .ok()
            .and_then(|bytes| Descriptor::read(&bytes, release.max(Release(9)), None).ok());
        let requires = descriptor.iter().flat_map(|descriptor| &descriptor.requires);
        Self {
            libraries: simulation.libraries_in(root),
            imports: header.map(imported_packages).unwrap_or_default(),
            requires: requires.map(|requires| (requires.name.to_string(), requires.is_static)).collect(),
        }
    }

    /// What it says of the absent library with this package, which its package `user` refers to. Tools make imports
    /// mandatory unless they are told otherwise, so "optional" in any place wins.
    pub fn on(&self, package: &str, user: &str, launch: &impl Libraries) -> Option<Declaration> {
        let required = self.requires.iter().filter(|(module, _)| is_within(package, module));
        let required = required.max_by_key(|(module, _)| module.len());
        let imported = self.imports.iter().find(|(name, _)| name == package);
        let imported =
            imported.filter(|(_, is_optional)| *is_optional || self.means_its_imports(package, launch));
        let in_pom = self.dependency_with(package, user, launch);
        let is_artifact = in_pom.is_some_and(|one| !launch.has_jar(&one.artifact));
        let named = [(required, "module descriptor"), (imported, "Import-Package header")];
        let named = named.into_iter().filter_map(|(found, place)| {
            found.map(|(library, is_optional)| Declaration {
                is_optional: *is_optional,
                library: library.clone(),
                place,
                is_artifact,
            })
        });
        let of_pom = in_pom.map(|one| Declaration {
            is_optional: one.is_optional,
            library: format!("{}:{}", one.group, one.artifact),
            place: "POM",
            is_artifact,
        });
        let said = of_pom.into_iter().chain(named).min_by_key(|declaration| !declaration.is_optional)?;
        Some(said).filter(|said| said.is_optional || in_pom.is_none_or(|one| !launch.excludes(&one.artifact)))
    }

    /// The POMs of what was shaded into a jar list what its maker may have left out on purpose.
    fn dependencies(&self) -> impl Iterator<Item = &Dependency> {
        let is_alone = self.libraries.iter().filter(|library| library.pom().is_some()).count() == 1;
        self.libraries.iter().flat_map(move |library| {
            // A jar can be published under another name than its POM has, but not under another version.
            let is_own = !library.is_merged_in || is_alone && library.version == self.libraries[0].version;
            let listed = library.pom().into_iter().flat_map(|pom| &pom.dependencies);
            listed.filter(move |one| is_own || one.is_optional)
        })
    }

    fn dependency_with(&self, package: &str, user: &str, launch: &impl Libraries) -> Option<&Dependency> {
        let likeness = |one: &Dependency, package| likeness(&one.group, &one.artifact, package);
        // If the user's package has the library's name too, the library was shaded into the jar.
        let is_absent = |one: &Dependency| {
            !launch.has_jar(&one.artifact)
                && likeness(one, user).is_none_or(|(by_artifact, _)| by_artifact == 0)
        };
        let alike = self.dependencies().filter_map(|one| Some((likeness(one, package)?, one)));
        let (_, best) = alike
            .filter(|(_, one)| one.is_optional || is_absent(one))
            .max_by_key(|&(likeness, one)| (likeness, one.is_optional))?;
        Some(best)
    }

    /// A jar that lacks several libraries which it imports has had its header written by a tool, and unchecked. And
    /// outside a framework, nothing calls the code that uses OSGi's own packages.
    fn means_its_imports(&self, package: &str, launch: &impl Libraries) -> bool {
        let mandatory =
            self.imports.iter().filter(|(name, is_optional)| !is_optional && !is_within(name, "org.osgi"));
        let absent: HashSet<_> = mandatory.filter_map(|(name, _)| launch.absent_library(name)).collect();
        // An API imports the package below its own that some implementation may bring.
        let is_extension_point = launch.absent_library(package_of(package)).is_none();
        absent.len() == 1 && !is_within(package, "org.osgi") && !is_extension_point
    }
}
