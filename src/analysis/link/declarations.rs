//! What a jar says of the libraries that it uses: in its POM, its OSGi imports and its module descriptor.

use bootlayer_modules::descriptor::names::{is_within, package_of};
use bootlayer_modules::descriptor::{Descriptor, automatic_name};
use bootlayer_modules::osgi::imported_packages;
use bootlayer_modules::release::Release;
use bootlayer_modules::source::Root;
use hashbrown::HashSet;

/// Words in the names of artifacts that packages do not have.
const FILLERS: [&str; 12] =
    ["all", "api", "bundle", "core", "impl", "jar", "java", "jdk", "jvm", "lib", "library", "runtime"];
/// A larger POM is not read.
const LARGEST_POM: usize = 1 << 20;

/// What a jar says of a library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub is_optional: bool,
    /// The library, as it is named there.
    pub library: String,
    /// Where it says so.
    pub place: &'static str,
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
    dependencies: Vec<Dependency>,
    /// The artifacts that it keeps out of the dependencies of its own dependencies.
    pub exclusions: Vec<String>,
    /// Packages and modules, each with whether it is optional.
    imports: Vec<(String, bool)>,
    requires: Vec<(String, bool)>,
}

struct Dependency {
    group: String,
    artifact: String,
    is_optional: bool,
}

/// The name of a jar without its version, by which it is matched with an artifact.
pub fn library_name(location: &str) -> String {
    automatic_name(location.rsplit(['/', '\\']).next().unwrap_or_default()).0
}

impl Declarations {
    pub fn of(root: &Root, release: Release) -> Self {
        let (jar, own_name) = (root.source.as_jar(), library_name(root.location()));
        let poms = jar
            .into_iter()
            .flat_map(|jar| jar.names_under("META-INF/maven/"))
            .filter(|name| name.ends_with("/pom.xml"));
        let poms = Vec::from_iter(poms);
        let (mut dependencies, mut exclusions) = (Vec::new(), Vec::new());
        for pom in &poms {
            let artifact = pom.rsplit('/').nth(1).unwrap_or_default();
            // The POMs of what was shaded into a jar list what its maker may have left out on purpose.
            let is_own = poms.len() == 1 || own_name == library_name(&format!("{artifact}.jar"));
            let bytes = root.read(pom).ok().filter(|bytes| bytes.len() <= LARGEST_POM).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            let Ok(document) = roxmltree::Document::parse(&text) else { continue };
            let excluded = document.descendants().filter(|element| element.has_tag_name("exclusion"));
            exclusions
                .extend(excluded.filter_map(|element| Some(text_of(element, "artifactId")?.to_owned())));
            let listed = dependencies_in(&document);
            dependencies.extend(listed.into_iter().filter(|dependency| is_own || dependency.is_optional));
        }
        let header = jar.and_then(|jar| jar.manifest()?.attribute("Import-Package"));
        let descriptor = root
            .read("module-info.class")
            .ok()
            .and_then(|bytes| Descriptor::read(&bytes, release.max(Release(9)), None).ok());
        let requires = descriptor.iter().flat_map(|descriptor| &descriptor.requires);
        Self {
            dependencies,
            exclusions,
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
        let named = [(required, "module descriptor"), (imported, "Import-Package header")];
        let named = named.into_iter().filter_map(|(found, place)| {
            found.map(|(library, is_optional)| Declaration {
                is_optional: *is_optional,
                library: library.clone(),
                place,
            })
        });
        let in_pom = self.dependency_with(package, user, launch);
        let of_pom = in_pom.map(|one| Declaration {
            is_optional: one.is_optional,
            library: format!("{}:{}", one.group, one.artifact),
            place: "POM",
        });
        let said = of_pom.into_iter().chain(named).min_by_key(|declaration| !declaration.is_optional)?;
        Some(said).filter(|said| said.is_optional || in_pom.is_none_or(|one| !launch.excludes(&one.artifact)))
    }

    fn dependency_with(&self, package: &str, user: &str, launch: &impl Libraries) -> Option<&Dependency> {
        // If the user's package has the library's name too, the library was shaded into the jar.
        let is_absent = |one: &Dependency| {
            !launch.has_jar(&one.artifact)
                && one.likeness(user).is_none_or(|(by_artifact, _)| by_artifact == 0)
        };
        let alike = self.dependencies.iter().filter_map(|one| Some((one.likeness(package)?, one)));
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

fn words(name: &str) -> impl Iterator<Item = &str> {
    let stems = name
        .split(['.', '-', '_'])
        .map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit() || c == 's'));
    stems.filter(|word| !word.is_empty() && !FILLERS.contains(word))
}

impl Dependency {
    /// No POM lists packages, so a library is told by its name: `jackson-databind`, or the group `org.slf4j`.
    fn likeness(&self, package: &str) -> Option<(usize, usize)> {
        let is_named = words(&self.artifact).all(|word| words(package).any(|part| part == word));
        let by_artifact = if is_named { words(&self.artifact).count() } else { 0 };
        let by_group = if is_within(package, &self.group) { self.group.len() } else { 0 };
        Some((by_artifact, by_group)).filter(|&likeness| likeness != (0, 0))
    }
}

/// The project's own dependencies. Those that Maven does not hand on to its users count as optional.
fn dependencies_in(pom: &roxmltree::Document<'_>) -> Vec<Dependency> {
    let project = pom.root_element();
    let parent = project.children().find(|child| child.has_tag_name("parent"));
    let own_group = text_of(project, "groupId").or_else(|| text_of(parent?, "groupId")).unwrap_or_default();
    let dependency = |element| {
        let text = |name| text_of(element, name);
        let is_handed_on = matches!(text("scope"), None | Some("compile" | "runtime"));
        (text("scope") != Some("test")).then_some(Dependency {
            group: text("groupId")?.replace("${project.groupId}", own_group),
            artifact: text("artifactId")?.into(),
            is_optional: text("optional") == Some("true") || !is_handed_on,
        })
    };
    let lists = project.children().filter(|child| child.has_tag_name("dependencies"));
    lists.flat_map(|list| list.children()).filter_map(dependency).collect()
}

fn text_of<'a>(element: roxmltree::Node<'a, '_>, child: &str) -> Option<&'a str> {
    element.children().find(|one| one.has_tag_name(child))?.text().map(str::trim)
}
