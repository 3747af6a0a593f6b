//! The loader that Spring Boot's launcher makes, and the settings of its `PropertiesLauncher`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bootlayer_modules::loader::{Archive, SpringArchive, SpringLauncher};
use bootlayer_modules::origin::{Given, Origin};
use bootlayer_modules::source::class_entry;

use super::Builder;
use crate::launch::layers::{MAX_FILE_SIZE, SPRING_BOOT};
use crate::launch::{Launch, Setup, Target};

/// What came of the launcher, besides its loader.
#[derive(Debug)]
pub(crate) struct SpringBoot {
    /// The option that names it.
    pub origin: Origin,
    /// Whether it is from before Spring Boot 3.2, and so opens all its jars at once.
    pub is_old: bool,
    /// False with `-Djarmode`, where it runs a tool of its own.
    pub needs_main_class: bool,
    pub takes_main_without_arguments: bool,
    /// The jars in its archive that are compressed.
    pub compressed: Vec<String>,
    /// Whether a setting has a placeholder that only the real run can fill in.
    pub has_unknown_settings: bool,
}

/// Where `PropertiesLauncher` looks for a setting, in its order.
struct Settings<'a> {
    setup: &'a Setup,
    launch: &'a Launch,
    archive: &'a Archive,
    home: PathBuf,
    of_file: HashMap<String, String>,
}

impl Builder<'_> {
    /// The archive is the element of the class path that has the launcher.
    pub(super) fn add_spring_boot(&mut self) -> Option<()> {
        let (files, release) = (&self.setup.files, self.setup.runtime.release);
        let Some(Given { value: Target::Class(main) | Target::Jar { main_class: Ok(main), .. }, origin }) =
            &self.launch.target
        else {
            return None;
        };
        let (launcher, is_old) = SpringLauncher::named(main)?;
        let (archive, of_path) = self.launch.boot.class_path.iter().find_map(|path| {
            let archive = Archive::open(files, &files.real(&path.value)?, release).ok()?;
            archive.source().contains(&class_entry(main)).then_some((archive, path.origin))
        })?;
        let (mut start, mut extra, mut home) =
            (attribute(&archive, "Start-Class"), None, files.cwd().to_owned());
        if launcher == SpringLauncher::Properties {
            let settings = Settings::read(self.setup, self.launch, &archive);
            (start, extra, home) = (
                settings.get("loader.main", "Start-Class"),
                settings.get("loader.path", "Loader-Path"),
                settings.home,
            );
        }
        let has_unknown_settings = start.iter().chain(&extra).any(|value| value.contains("${"));
        let extra = Vec::from_iter(extra.iter().flat_map(|items| items.split(',')).map(String::from));
        let base = archive
            .source()
            .read("org/springframework/boot/loader/launch/Launcher.class")
            .unwrap_or_default()
            .into_owned();
        let (loader, compressed) =
            SpringArchive { launcher, archive, is_old }.loader(SPRING_BOOT, &extra, &home, release, of_path);
        let (loader, needs_main_class) =
            (self.boot.jvm.add_loader(loader), self.launch.property("jarmode").is_none_or(str::is_empty));
        self.built.application = Some(loader);
        self.built.main =
            start.filter(|name| needs_main_class && !name.contains("${")).map(|name| (loader, name));
        self.built.spring_boot = Some(SpringBoot {
            origin: *origin,
            is_old,
            needs_main_class: needs_main_class && !has_unknown_settings && self.setup.recording.is_none(),
            takes_main_without_arguments: memchr::memmem::find(&base, b"getMainMethod").is_some(),
            compressed,
            has_unknown_settings,
        });
        Some(())
    }
}

fn attribute(archive: &Archive, name: &str) -> Option<String> {
    archive.with_manifest(|manifest| manifest.attribute(name).map(|value| value.trim().to_owned()))?
}

impl<'a> Settings<'a> {
    fn read(setup: &'a Setup, launch: &'a Launch, archive: &'a Archive) -> Self {
        let mut settings =
            Self { setup, launch, archive, home: setup.files.cwd().into(), of_file: HashMap::new() };
        settings.home.push(settings.get("loader.home", "Loader-Home").unwrap_or_default());
        let source = archive.source();
        let inside = |name: &str| source.read(name.trim_start_matches('/')).ok().map(Vec::from);
        let on_disk = |path: &Path| setup.files.read(path, MAX_FILE_SIZE).ok();
        let bytes = match settings.get("loader.config.location", "Loader-Config-Location") {
            Some(place) => place
                .strip_prefix("classpath:")
                .map_or_else(|| on_disk(Path::new(place.trim_start_matches("file:"))), inside),
            None => settings
                .get("loader.config.name", "Loader-Config-Name")
                .unwrap_or("loader".into())
                .split(',')
                .find_map(|name| {
                    let file = format!("{name}.properties");
                    on_disk(&settings.home.join(&file))
                        .or_else(|| inside(&file))
                        .or_else(|| inside(&format!("BOOT-INF/classes/{file}")))
                }),
        };
        settings.of_file = bytes.and_then(|bytes| java_properties::read(&*bytes).ok()).unwrap_or_default();
        settings
    }

    fn given(&self, name: &str) -> Option<String> {
        let variable = || self.setup.invocation.variables.get(&name.to_uppercase().replace('.', "_"));
        self.launch
            .property(name)
            .or_else(variable)
            .or_else(|| self.of_file.get(name).map(String::as_str))
            .map(String::from)
    }

    fn get(&self, name: &str, in_manifest: &str) -> Option<String> {
        let at_home =
            || attribute(&Archive::Unpacked(self.setup.files.clone(), self.home.clone()), in_manifest);
        let value = self.given(name).or_else(at_home).or_else(|| attribute(self.archive, in_manifest))?;
        Some(filled_in(&value, |name| match name {
            "user.dir" => Some(self.setup.files.cwd().to_string_lossy().into()),
            _ => self.given(name),
        }))
    }
}

/// The text with each `${name}` or `${name:default}` replaced, as far as `value_of` knows it.
pub(super) fn filled_in(text: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let mut parts = text.split("${");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |done, part| {
        let filled = part.split_once('}').and_then(|(inner, rest)| {
            let (name, default) =
                inner.split_once(':').map_or((inner, None), |(name, default)| (name, Some(default.into())));
            Some(value_of(name).or(default)? + rest)
        });
        done + &filled.unwrap_or_else(|| format!("${{{part}"))
    })
}
