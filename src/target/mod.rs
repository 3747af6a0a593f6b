//! From an artifact to its launch: a jar, a WAR, a distribution or a container image. Nothing in it is ever run.

mod container;
mod distribution;
mod jpackage;
mod script;
mod shell;
mod unpack;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bootlayer_modules::loader::Archive;
use bootlayer_modules::platform::RealPath;
use bootlayer_modules::release::Release;
use bootlayer_modules::runtime::Runtime;
use bootlayer_modules::source::Files;

use crate::launch::{Artifact, Invocation, Setup, Variables};
use crate::releases::NEWEST;
use crate::text::{looks_like_a_class, some_of};
use unpack::Scratch;
pub use unpack::{remove_unpacked, with_archive_names};

/// Why no launch can be worked out.
#[derive(Debug, thiserror::Error)]
#[error("{}: {reason}", path.display())]
pub struct TargetError {
    path: PathBuf,
    reason: String,
}

/// An artifact whose launch has been worked out.
pub struct Target {
    path: PathBuf,
    found: Found,
    scratch: Option<Scratch>,
}

/// One way to start an artifact.
#[derive(Default)]
struct Found {
    /// What `--launch` calls it.
    name: String,
    cwd: PathBuf,
    args: Vec<String>,
    /// Those of a container. None stands for this process's, or for none inside an archive.
    variables: Option<Variables>,
    runtime: Option<PathBuf>,
    own_code: Vec<PathBuf>,
    war: Option<PathBuf>,
    assumptions: Vec<String>,
}

impl Found {
    fn new<S: Into<String>>(
        name: &str,
        cwd: &Path,
        args: impl IntoIterator<Item = S>,
        why: impl Into<String>,
    ) -> Self {
        let args = args.into_iter().map(Into::into).collect();
        Self { name: name.into(), cwd: cwd.into(), args, assumptions: vec![why.into()], ..Self::default() }
    }
}

impl Target {
    /// `launch` chooses among several launches, or names a main class. An archive is unpacked for as long as it is needed.
    pub fn open(path: &Path, launch: Option<&str>) -> Result<Self, TargetError> {
        let opened = path.real_path().map_err(|error| error.to_string()).and_then(|real| find(&real, launch));
        let (found, scratch) = opened.map_err(|reason| TargetError { path: path.into(), reason })?;
        Ok(Self { path: path.into(), found, scratch })
    }

    /// The home of the runtime that it brings.
    pub fn runtime(&self) -> Option<&Path> {
        self.found.runtime.as_deref()
    }

    /// Its launch on a runtime. `outside` are directories beyond an archive that the launch may read.
    pub fn setup(self, runtime: Arc<Runtime>, outside: &[PathBuf]) -> Setup {
        let Found { cwd, args, variables, runtime: own, own_code, war, mut assumptions, .. } = self.found;
        let (mut files, mut default) = (Files::new(cwd), Variables::of_this_process());
        if let Some(scratch) = &self.scratch {
            let outside = outside.iter().chain(&runtime.home).cloned().collect();
            (files, default) = (files.confined_to(scratch.root(), outside), Variables::default());
        }
        if own.is_some() && own == runtime.home {
            assumptions.push("it runs on the runtime that it brings".into());
        }
        let artifact = Artifact {
            path: self.path,
            assumptions,
            war,
            _unpacked: self.scratch.map(|one| Box::new(one) as _),
        };
        let invocation = Invocation { args, variables: variables.unwrap_or(default) };
        Setup { artifact: Some(artifact.into()), own_code, ..Setup::new(runtime, files, invocation) }
    }
}

fn find(path: &Path, launch: Option<&str>) -> Result<(Found, Option<Scratch>), String> {
    let mut scratch = None;
    if path.is_file() {
        if !unpack::is_archive(path)? {
            return Ok((choose(vec![of_jar(path, launch)?], None)?, None));
        }
        scratch = Some(Scratch::with_archive(path)?);
    }
    let directory = scratch.as_ref().map_or(path, Scratch::root);
    if container::is_image(directory) {
        let (found, tree) = container::open(directory, path, launch)?;
        return Ok((found, Some(tree)));
    }
    let files = scratch
        .as_ref()
        .map_or(Files::new(directory), |one| Files::new(directory).confined_to(one.root(), Vec::new()));
    Ok((distribution::open(&files, directory, launch)?, scratch))
}

fn choose(mut all: Vec<Found>, launch: Option<&str>) -> Result<Found, String> {
    let names = some_of(all.iter().map(|found| &found.name), 20);
    all.retain(|found| launch.is_none_or(|name| name == found.name));
    match (<[_; 1]>::try_from(all), launch) {
        (Ok([only]), _) => Ok(only),
        (_, Some(name)) => {
            Err(format!("it has no launch named {name}; give --launch one of {names}, or a main class"))
        }
        (_, None) => Err(format!("several launches fit: {names}. Choose one with --launch NAME")),
    }
}

/// Whether `--launch` gives a class, and not a file.
fn is_main_class(launch: &&str) -> bool {
    looks_like_a_class(launch) || launch.starts_with(char::is_uppercase) && !launch.contains('.')
}

fn main_class_of(archive: &Archive) -> Option<String> {
    archive.with_manifest(|manifest| manifest.attribute("Main-Class").map(|name| name.trim().into()))?
}

/// A jar or a WAR, packed or not. Its launch runs beside it, so that two builds of it read alike.
fn of_jar(path: &Path, launch: Option<&str>) -> Result<Found, String> {
    let (cwd, name) = (path.parent().unwrap_or(path), path.file_name().unwrap_or_default().to_string_lossy());
    let archive = Archive::open(&Files::new(cwd), path, Release(NEWEST)).map_err(|cause| {
        format!(
            "it is no jar, WAR, zip, tar or directory ({}); a java command line goes after --",
            cause.message
        )
    })?;
    let is_war = ["WEB-INF/classes", "WEB-INF/lib"].iter().any(|inner| archive.directory(inner).is_some())
        || archive.source().contains("WEB-INF/web.xml");
    let found = |args: &[&str], why: String| Found::new(&name, cwd, args.iter().copied(), why);
    Ok(match (launch, main_class_of(&archive)) {
        _ if name.ends_with(".ear") => return Err("an EAR is not read; give each of its WARs in turn".into()),
        (Some(class), _) => found(&["-cp", &name, class], "--launch names its main class".into()),
        (_, Some(main)) if path.is_dir() => {
            found(&["-cp", &name, &main], "its manifest names the main class".into())
        }
        (_, Some(_)) => found(&["-jar", &name], "its manifest names the main class".into()),
        _ if is_war => Found {
            war: Some(path.into()),
            own_code: vec![
                path.join("WEB-INF/classes"),
                format!("{}!/WEB-INF/classes", path.display()).into(),
            ],
            ..found(&[], "it is a web application, and any of its own classes may run".into())
        },
        _ => found(
            &["-cp", &name],
            "it is a library with no main class, so any of its code may run, and nothing else is on its path"
                .into(),
        ),
    })
}
