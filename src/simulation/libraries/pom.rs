//! What a Maven POM says of a project's dependencies.

use bootlayer_modules::descriptor::names::is_within;

/// Words in the names of artifacts that packages do not have.
const FILLERS: [&str; 12] =
    ["all", "api", "bundle", "core", "impl", "jar", "java", "jdk", "jvm", "lib", "library", "runtime"];
/// Properties can name one another in a loop.
const MOST_SUBSTITUTIONS: usize = 8;

/// The part of a POM that bears on a class path.
#[derive(Debug, Default)]
pub struct Pom {
    /// The project's own, less those for its tests.
    pub dependencies: Vec<Dependency>,
    /// The artifacts that it keeps out of the dependencies of its dependencies.
    pub exclusions: Vec<String>,
}

#[derive(Debug)]
pub struct Dependency {
    pub group: String,
    pub artifact: String,
    /// None where a parent POM, which no jar holds, decides it.
    pub version: Option<String>,
    /// Whether Maven does not hand it on to the project's users.
    pub is_optional: bool,
}

type Element<'a, 'i> = roxmltree::Node<'a, 'i>;

impl Pom {
    pub fn parse(text: &str) -> Option<Self> {
        let document = roxmltree::Document::parse(text).ok()?;
        let project = document.root_element();
        let dependency = |element| {
            let text = |name| text_of(element, name);
            let is_handed_on = matches!(text("scope"), None | Some("compile" | "runtime"));
            let resolved = |name| text(name).map(|text| interpolated(project, text));
            (text("scope") != Some("test")).then_some(Dependency {
                group: resolved("groupId")?,
                artifact: resolved("artifactId")?,
                version: resolved("version")
                    .filter(|text| text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains('$')),
                is_optional: text("optional") == Some("true") || !is_handed_on,
            })
        };
        let listed = child(project, "dependencies").into_iter().flat_map(|list| list.children());
        let excluded = document.descendants().filter(|element| element.has_tag_name("exclusion"));
        Some(Self {
            dependencies: listed.filter_map(dependency).collect(),
            exclusions: excluded.filter_map(|element| Some(text_of(element, "artifactId")?.into())).collect(),
        })
    }
}

/// The text with each `${name}` filled in that the POM itself defines.
fn interpolated(project: Element<'_, '_>, text: &str) -> String {
    let of_parent = |name| text_of(child(project, "parent")?, name);
    let substituted = |text: &String| {
        let (before, rest) = text.split_once("${")?;
        let (name, after) = rest.split_once('}')?;
        let value = match name {
            "project.version" | "pom.version" => text_of(project, "version").or_else(|| of_parent("version")),
            "project.groupId" | "pom.groupId" => text_of(project, "groupId").or_else(|| of_parent("groupId")),
            "project.parent.version" => of_parent("version"),
            _ => text_of(child(project, "properties")?, name),
        };
        Some([before, value?, after].concat())
    };
    std::iter::successors(Some(text.to_owned()), substituted)
        .take(MOST_SUBSTITUTIONS)
        .last()
        .unwrap_or_default()
}

fn child<'a, 'i>(element: Element<'a, 'i>, name: &str) -> Option<Element<'a, 'i>> {
    element.children().find(|one| one.has_tag_name(name))
}

fn text_of<'a>(element: Element<'a, '_>, name: &str) -> Option<&'a str> {
    child(element, name)?.text().map(str::trim)
}

/// How well an artifact's name and its group fit a package, if at all. No POM lists packages, so a library is told
/// by those: `jackson-databind`, or `org.slf4j`.
pub fn likeness(group: &str, artifact: &str, package: &str) -> Option<(usize, usize)> {
    let is_named = words(artifact).all(|word| words(package).any(|part| part == word));
    let by_artifact = if is_named { words(artifact).count() } else { 0 };
    let by_group = if is_within(package, group) { group.len() } else { 0 };
    Some((by_artifact, by_group)).filter(|&likeness| likeness != (0, 0))
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    let stems = name
        .split(['.', '-', '_'])
        .map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit() || c == 's'));
    stems.filter(|word| !word.is_empty() && !FILLERS.contains(word))
}
