//! A directory that holds an application, with its start scripts or only its jars.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bootlayer_modules::boot::PATH_SEPARATOR;
use bootlayer_modules::legacy::LegacyPaths;
use bootlayer_modules::loader::Archive;
use bootlayer_modules::release::Release;
use bootlayer_modules::runtime::Runtime;
use bootlayer_modules::source::{Files, MANIFEST, PathKind};

use super::{Found, choose, is_main_class, jpackage, main_class_of, of_jar, script};
use crate::launch::is_jar_name;
use crate::releases::NEWEST;
use crate::text::file_name;

const MAVEN: &str = "it is a Maven project, and bootlayer reads what a build makes. Run `mvn package`, and give the jar \
    or WAR in target; or add the Maven plugin";
const GRADLE: &str = "it is a Gradle project, and bootlayer reads what a build makes. Run `gradle installDist` or \
    `gradle assemble`, and give what is in build/install or build/libs; or add the Gradle plugin";
const BUILD_FILES: [(&str, &str); 5] = [
    ("pom.xml", MAVEN),
    ("build.gradle", GRADLE),
    ("build.gradle.kts", GRADLE),
    ("settings.gradle", GRADLE),
    ("settings.gradle.kts", GRADLE),
];
const LIBRARY_DIRECTORIES: [&str; 5] = ["lib", "libs", "jars", "dependency", "repo"];

pub fn is_runtime(home: &Path) -> bool {
    Runtime::image_of(home).is_some() || LegacyPaths::jre_of(home).is_some()
}

pub fn open(files: &Arc<Files>, top: &Path, launch: Option<&str>) -> Result<Found, String> {
    let home = &innermost(files, top);
    let has = |name: &str| files.kind(home.join(name)) != PathKind::Missing;
    if let Some((_, advice)) = BUILD_FILES.iter().find(|(name, _)| has(name)) {
        return Err((*advice).into());
    }
    if has("WEB-INF") || has(MANIFEST) {
        return of_jar(home, launch);
    }
    let main_class = launch.filter(is_main_class);
    let mut all = jpackage::launchers(files, home);
    if has("bin/bootstrap.jar") && has("conf") {
        let path = format!("bin/bootstrap.jar{PATH_SEPARATOR}bin/tomcat-juli.jar");
        let args = ["-Dcatalina.home=.", "-cp", &path, "org.apache.catalina.startup.Bootstrap", "start"];
        all.push(Found::new("tomcat", home, args, "it is Tomcat, with the web applications in it"));
    }
    if all.is_empty() {
        all = scripts(files, home);
    }
    if all.is_empty() && is_runtime(home) {
        all = main_modules(home)?;
    }
    if all.is_empty() || main_class.is_some_and(|class| all.iter().all(|found| found.name != class)) {
        all = of_jars(files, home, main_class)?;
    }
    let found = choose(all, launch)?;
    let brought = ["", "jre", "runtime", "jdk"]
        .iter()
        .filter_map(|name| files.real(home.join(name)))
        .find(|one| is_runtime(one));
    Ok(Found { runtime: found.runtime.or(brought), ..found })
}

/// An archive mostly has one directory at its top, and Quarkus builds into `quarkus-app`.
fn innermost(files: &Files, top: &Path) -> PathBuf {
    let inner = |directory: &PathBuf| {
        let mut names = files.list(directory).ok()?;
        names.retain(|name| !name.starts_with('.') && name != "__MACOSX");
        let name = match &names[..] {
            [only]
                if !["WEB-INF", "META-INF", "Contents"].contains(&&**only)
                    && !LIBRARY_DIRECTORIES.contains(&&**only) =>
            {
                only
            }
            _ => names.iter().find(|name| *name == "quarkus-app")?,
        };
        Some(directory.join(name)).filter(|inner| files.kind(inner) == PathKind::Directory)
    };
    let is_application = |directory: &PathBuf| {
        let is_sign = |name: &String| {
            is_jar_name(name) || ["bin", "lib", "libs", "WEB-INF", "Contents"].contains(&&**name)
        };
        files.list(directory).is_ok_and(|names| names.iter().any(is_sign))
    };
    std::iter::successors(Some(top.into()), inner).take(4).filter(is_application).last().unwrap_or(top.into())
}

pub fn names_in(files: &Files, directory: &Path) -> Vec<String> {
    let mut names = files.list(directory).unwrap_or_default();
    names.sort_unstable();
    names
}

fn scripts(files: &Files, home: &Path) -> Vec<Found> {
    let in_bin = names_in(files, &home.join("bin")).into_iter().map(|name| format!("bin/{name}"));
    let at_top = names_in(files, home).into_iter().filter(|name| name.ends_with(".sh"));
    let launch = |path: String| {
        let text = script::text_of(files, &home.join(&path))?;
        let line = script::last_command(&text, Path::new(&path), &[], &mut Default::default())?;
        let why = format!("the script {path} starts it, with none of its variables set");
        script::is_java(line.first()?).then(|| Found::new(file_name(&path), home, &line[1..], why))
    };
    in_bin.chain(at_top).filter_map(launch).collect()
}

/// Those of a jlink image that has no launcher.
fn main_modules(home: &Path) -> Result<Vec<Found>, String> {
    let runtime = Runtime::open(home).map_err(|error| error.to_string())?;
    let own = Vec::from_iter(
        runtime.modules.iter().filter(|module| !bootlayer_modules::jvm::is_jdk_module(module.name())),
    );
    let with_main = own.iter().filter(|module| module.descriptor.main_class.is_some());
    let all = Vec::from_iter(
        with_main
            .map(|one| Found::new(one.name(), home, ["-m", one.name()], "that module names a main class")),
    );
    let whole =
        || Found::new("", home, ["--add-modules", "ALL-SYSTEM"], "it is a runtime with no main class");
    Ok(if all.is_empty() { vec![whole()] } else { all })
}

fn of_jars(files: &Arc<Files>, home: &Path, main_class: Option<&str>) -> Result<Vec<Found>, String> {
    let jars_in = |directory: &str| {
        let jars = names_in(files, &home.join(directory)).into_iter().filter(|name| is_jar_name(name));
        Vec::from_iter(
            jars.map(|name| if directory.is_empty() { name } else { format!("{directory}/{name}") }),
        )
    };
    let (top, below) = (jars_in(""), LIBRARY_DIRECTORIES.map(jars_in).concat());
    let classes = ["classes", "resources"]
        .into_iter()
        .filter(|name| files.kind(home.join(name)) == PathKind::Directory);
    let mut path = Vec::from_iter(classes.map(String::from).chain([&top[..], &below].concat()));
    let wars = Vec::from_iter(names_in(files, home).into_iter().filter(|name| name.ends_with(".war")));
    if top.is_empty() && main_class.is_none() && !wars.is_empty() {
        return wars.iter().map(|war| of_jar(&home.join(war), None)).collect();
    }
    let has_classes = || {
        walkdir::WalkDir::new(home)
            .into_iter()
            .flatten()
            .take(10_000)
            .any(|one| one.path().extension().is_some_and(|end| end == "class"))
    };
    if path.is_empty() {
        has_classes()
            .then_some(())
            .ok_or("it has no start script, jar or class; a java command line goes after --")?;
        path.push(".".into());
    }
    let joined = |first: &[String]| {
        Vec::from_iter(first.iter().chain(path.iter().filter(|one| !first.contains(one))).cloned())
            .join(&PATH_SEPARATOR.to_string())
    };
    if let Some(class) = main_class {
        return Ok(vec![Found::new(
            class,
            home,
            ["-cp", &joined(&[]), class],
            "all its jars are on the class path, by name",
        )]);
    }
    let runnable = |jar: &String| {
        let archive = Archive::open(files, &home.join(jar), Release(NEWEST)).ok()?;
        let is_whole = archive.with_manifest(|manifest| {
            ["Class-Path", "Start-Class"].iter().any(|key| manifest.attribute(key).is_some())
        })?;
        let (main, name) = (main_class_of(&archive)?, file_name(jar));
        let why = format!(
            "the manifest of {name} names the main class, and no start script was found that can be read"
        );
        Some(match is_whole || path.len() == 1 {
            true => Found::new(name, home, ["-jar", jar], why),
            false => Found::new(
                name,
                home,
                ["-cp", &joined(std::slice::from_ref(jar)), &main],
                why + "; all its jars are on the class path",
            ),
        })
    };
    let why = "it names no main class, so any of its code may run; --launch can name one";
    let choices = [&top, &below].into_iter().map(|jars| Vec::from_iter(jars.iter().filter_map(runnable)));
    Ok(choices
        .into_iter()
        .find(|all| !all.is_empty())
        .unwrap_or_else(|| vec![Found::new("", home, ["-cp", &joined(&[])], why)]))
}
