//! The loaders that Tomcat's `Bootstrap` makes from a `CATALINA_BASE`.

use std::path::{Path, PathBuf};

use bootlayer_modules::loader::Archive;
use bootlayer_modules::source::PathKind;

use super::Builder;
use super::spring_boot::filled_in;
use crate::launch::Target;
use crate::launch::layers::{Definition, Entry, LoaderKeys, MAX_FILE_SIZE};

const BOOTSTRAP: &str = "org.apache.catalina.startup.Bootstrap";
const COMMON: &str = "common";
/// What the `catalina.properties` inside `bootstrap.jar` has.
const DEFAULT_COMMON: &str =
    "${catalina.base}/lib,${catalina.base}/lib/*.jar,${catalina.home}/lib,${catalina.home}/lib/*.jar";

impl Builder<'_> {
    /// `common` comes first; then `server` and `shared` if they have a path, and a loader for each web application.
    pub(super) fn tomcat(&self) -> Vec<Entry> {
        let Some((home, base)) = self.catalina_directories() else { return Vec::new() };
        let files = &self.setup.files;
        let properties = files.read(base.join("conf/catalina.properties"), MAX_FILE_SIZE).ok();
        let properties = properties.and_then(|bytes| java_properties::read(&*bytes).ok());
        let value_of = |name: &str| match name {
            "catalina.home" => Some(home.to_string_lossy().into()),
            "catalina.base" => Some(base.to_string_lossy().into()),
            _ => self
                .launch
                .property(name)
                .map(String::from)
                .or_else(|| properties.as_ref()?.get(name).cloned()),
        };
        let path_of = |name: &str| {
            let default = (name == COMMON && properties.is_none()).then(|| DEFAULT_COMMON.into());
            let value = properties
                .as_ref()
                .and_then(|all| all.get(&format!("{name}.loader")).cloned())
                .or(default)
                .unwrap_or_default();
            let (value, mut seen) = (filled_in(&value, value_of), hashbrown::HashSet::new());
            let items =
                value.split(',').map(|item| item.trim().trim_matches('"')).filter(|item| !item.is_empty());
            let items = items.map(|item| {
                PathBuf::from(if item.ends_with("*.jar") { item.trim_end_matches(".jar") } else { item })
            });
            // Tomcat passes over what does not exist.
            let exists = |path: &PathBuf| {
                files.kind(path.parent().filter(|_| path.ends_with("*")).unwrap_or(path)) != PathKind::Missing
            };
            Vec::from_iter(items.filter(|path| exists(path) && seen.insert(path.clone())))
        };
        let loader = |name: &str, parent: &str, keys| {
            Entry::new(name.into(), Definition::Loader(LoaderKeys { parent: Some(parent.into()), ..keys }))
        };
        let mut entries =
            vec![loader(COMMON, "app", LoaderKeys { path: path_of(COMMON), ..LoaderKeys::default() })];
        for (name, path) in ["server", "shared"]
            .map(|name| (name, path_of(name)))
            .into_iter()
            .filter(|(_, path)| !path.is_empty())
        {
            entries.push(loader(name, COMMON, LoaderKeys { path, ..LoaderKeys::default() }));
        }
        let parent = if entries.iter().any(|entry| entry.name == "shared") { "shared" } else { COMMON };
        for (name, webapp) in self.webapps(&base) {
            let is_taken = ["boot", "platform", "ext", "app", COMMON, "server", "shared"].contains(&&*name);
            let keys = LoaderKeys {
                delegate: Some(self.delegates(&base, &webapp)),
                webapp: Some(webapp),
                ..LoaderKeys::default()
            };
            entries.push(loader(&if is_taken { format!("webapps.{name}") } else { name }, parent, keys));
        }
        entries
    }

    fn catalina_directories(&self) -> Option<(PathBuf, PathBuf)> {
        let (Target::Class(main) | Target::Jar { main_class: Ok(main), .. }) =
            &self.launch.target.as_ref()?.value
        else {
            return None;
        };
        (main == BOOTSTRAP).then_some(())?;
        let (files, given) = (&self.setup.files, |name| self.setup.files.real(self.launch.property(name)?));
        let here = if files.kind("bootstrap.jar") == PathKind::File { ".." } else { "." };
        let home = given("catalina.home").or_else(|| files.real(here))?;
        Some((home.clone(), given("catalina.base").unwrap_or(home)))
    }

    /// An attribute of the first element of a name in an XML file.
    fn in_xml(bytes: Option<Vec<u8>>, element: &str, attribute: &str) -> Option<String> {
        let text = crate::text::decoded(bytes.as_ref()?).into_owned();
        let document = roxmltree::Document::parse(&text).ok()?;
        document.descendants().find(|one| one.has_tag_name(element))?.attribute(attribute).map(String::from)
    }

    /// A WAR's directory counts as long as it was unpacked from that very WAR.
    fn webapps(&self, base: &Path) -> Vec<(String, PathBuf)> {
        let files = &self.setup.files;
        let named =
            Self::in_xml(files.read(base.join("conf/server.xml"), MAX_FILE_SIZE).ok(), "Host", "appBase");
        let directory = base.join(named.unwrap_or("webapps".into()));
        let names = files.list(&directory).unwrap_or_default();
        let stems: std::collections::BTreeSet<&str> =
            names.iter().map(|name| name.trim_end_matches(".war")).collect();
        let webapp = |name: &str| {
            let (unpacked, war) = (directory.join(name), directory.join(format!("{name}.war")));
            let time =
                |path: &Path| std::fs::metadata(files.absolute(path)).and_then(|found| found.modified()).ok();
            let seconds = |time: std::time::SystemTime| {
                time.duration_since(std::time::UNIX_EPOCH).ok().map(|since| since.as_secs())
            };
            let is_stale = time(&unpacked.join("META-INF/war-tracker"))
                .zip(time(&war))
                .is_some_and(|(then, now)| seconds(then) != seconds(now));
            match (files.kind(&unpacked), files.kind(&war)) {
                (PathKind::Directory, _) if !is_stale => Some((name.into(), unpacked)),
                (_, PathKind::File) => Some((name.into(), war)),
                _ => None,
            }
        };
        stems.into_iter().filter_map(webapp).collect()
    }

    fn delegates(&self, base: &Path, webapp: &Path) -> bool {
        let files = &self.setup.files;
        let own = Archive::open(files, webapp, self.setup.runtime.release).ok();
        let own = own.and_then(|archive| archive.source().read("META-INF/context.xml").ok().map(Vec::from));
        let mut contexts = [own, files.read(base.join("conf/context.xml"), MAX_FILE_SIZE).ok()].into_iter();
        contexts
            .find_map(|bytes| Self::in_xml(bytes, "Loader", "delegate"))
            .is_some_and(|value| value == "true")
    }
}
