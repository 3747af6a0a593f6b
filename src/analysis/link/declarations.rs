//! What a jar says of the libraries that it uses: in its POM, its OSGi imports and its module descriptor.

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

/// All that one jar says.
pub struct Declarations {
    dependencies: Vec<Dependency>,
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
        let mut dependencies = Vec::new();
        for pom in &poms {
            let artifact = pom.rsplit('/').nth(1).unwrap_or_default();
            // The POMs of what was shaded into a jar list what its maker may have left out on purpose.
            let is_own = poms.len() == 1 || own_name == library_name(&format!("{artifact}.jar"));
            let bytes = root.read(pom).ok().filter(|bytes| bytes.len() <= LARGEST_POM).unwrap_or_default();
            let listed = dependencies_in(&String::from_utf8_lossy(&bytes)).unwrap_or_default();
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
            imports: header.map(imported_packages).unwrap_or_default(),
            requires: requires.map(|requires| (requires.name.to_string(), requires.is_static)).collect(),
        }
    }

    /// What it says of the library with this package, which is absent. `present` has the names of the launch's jars.
    /// Tools make imports mandatory unless they are told otherwise, so "optional" in any place wins.
    pub fn on(&self, package: &str, present: &HashSet<String>) -> Option<Declaration> {
        let absent = self.dependencies.iter().filter(|one| {
            one.is_optional || !present.contains(&library_name(&format!("{}.jar", one.artifact)))
        });
        let in_pom = absent
            .filter_map(|one| Some((one.likeness(package)?, one.is_optional, one)))
            .max_by_key(|&(likeness, is_optional, _)| (likeness, is_optional));
        let in_pom = in_pom.map(|(_, is_optional, one)| Declaration {
            is_optional,
            library: format!("{}:{}", one.group, one.artifact),
            place: "POM",
        });
        let required = self
            .requires
            .iter()
            .filter(|(module, _)| is_within(package, module))
            .max_by_key(|(module, _)| module.len());
        // Outside a framework, nothing calls the code that uses OSGi's own packages.
        let imported = self
            .imports
            .iter()
            .find(|(name, is_optional)| name == package && (*is_optional || !is_within(name, "org.osgi")));
        let named = [(required, "module descriptor"), (imported, "Import-Package header")]
            .into_iter()
            .filter_map(|(found, place)| {
                found.map(|(library, is_optional)| Declaration {
                    is_optional: *is_optional,
                    library: library.clone(),
                    place,
                })
            });
        in_pom.into_iter().chain(named).min_by_key(|declaration| !declaration.is_optional)
    }
}

fn is_within(package: &str, prefix: &str) -> bool {
    package.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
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
fn dependencies_in(pom: &str) -> Option<Vec<Dependency>> {
    let document = roxmltree::Document::parse(pom).ok()?;
    let lists = document.root_element().children().filter(|child| child.has_tag_name("dependencies"));
    let dependency = |element: roxmltree::Node<'_, '_>| {
        let text = |name| element.children().find(|child| child.has_tag_name(name))?.text().map(str::trim);
        let is_handed_on = matches!(text("scope"), None | Some("compile" | "runtime"));
        (text("scope") != Some("test")).then_some(Dependency {
            group: text("groupId")?.into(),
            artifact: text("artifactId")?.into(),
            is_optional: text("optional") == Some("true") || !is_handed_on,
        })
    };
    Some(lists.flat_map(|list| list.children()).filter_map(dependency).collect())
}
