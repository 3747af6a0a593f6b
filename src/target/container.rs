//! A container image, as `docker save`, Jib or an OCI layout has it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bootlayer_modules::source::{Files, PathKind};
use hashbrown::HashMap;
use oci_spec::image::{ANNOTATION_REF_NAME, Config, Descriptor, ImageIndex, ImageManifest, Os};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::script::{self, is_java};
use super::unpack::Scratch;
use super::{Found, distribution};
use crate::launch::Variables;
use crate::text::some_of;

const LARGEST_JSON: u64 = 16 << 20;
const DEEPEST_INDEX: usize = 4;

/// An item of the `manifest.json` of `docker save`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Image {
    config: PathBuf,
    #[serde(default)]
    repo_tags: Option<Vec<String>>,
    layers: Vec<PathBuf>,
}

/// Tools leave out other fields that the specification demands.
#[derive(Deserialize)]
struct Configuration {
    config: Option<Config>,
}

pub fn is_image(directory: &Path) -> bool {
    directory.join("oci-layout").is_file()
        || read::<Vec<Image>>(&Files::new(directory), "manifest.json").is_ok()
}

fn read<T: DeserializeOwned>(files: &Files, path: impl AsRef<Path>) -> Result<T, String> {
    let failed = |cause: String| format!("{}: {cause}", path.as_ref().display());
    let bytes = files.read(&path, LARGEST_JSON).map_err(|error| failed(error.to_string()))?;
    serde_json::from_slice(&bytes).map_err(|error| failed(error.to_string()))
}

fn blob(descriptor: &Descriptor) -> PathBuf {
    Path::new("blobs").join(descriptor.digest().to_string().replace(':', "/"))
}

/// Of an index for several platforms, only those that were saved are there, and the first will do.
fn images_in(files: &Files, index: &ImageIndex, depth: usize) -> Result<Vec<Image>, String> {
    let is_there = |one: &&Descriptor| files.kind(blob(one)) == PathKind::File;
    let is_runnable = |one: &&Descriptor| {
        one.platform().as_ref().is_none_or(|platform| !matches!(platform.os(), Os::Other(_)))
    };
    let image = |one: &Descriptor| {
        let mut image = match read::<ImageIndex>(files, blob(one)) {
            Ok(inner) if depth > 0 => {
                images_in(files, &inner, depth - 1)?.into_iter().next().ok_or("its index has no image")?
            }
            _ => {
                let manifest: ImageManifest = read(files, blob(one))?;
                Image {
                    config: blob(manifest.config()),
                    repo_tags: None,
                    layers: manifest.layers().iter().map(blob).collect(),
                }
            }
        };
        image.repo_tags =
            one.annotations().as_ref().and_then(|all| Some(vec![all.get(ANNOTATION_REF_NAME)?.clone()]));
        Ok(image)
    };
    let most = if depth == DEEPEST_INDEX { usize::MAX } else { 1 };
    index.manifests().iter().filter(is_there).filter(is_runnable).take(most).map(image).collect()
}

/// `launch` chooses an image by its tag, if there are several.
pub fn open(layout: &Path, archive: &Path, mut launch: Option<&str>) -> Result<(Found, Scratch), String> {
    let files = Files::new(layout).confined_to(layout, Vec::new());
    let mut images = match files.kind("manifest.json") {
        PathKind::File if let Ok(images) = read(&files, "manifest.json") => images,
        _ => images_in(&files, &read(&files, "index.json")?, DEEPEST_INDEX)?,
    };
    let tags =
        Vec::from_iter(images.iter().flat_map(|image: &Image| image.repo_tags.clone().unwrap_or_default()));
    if let Some(tag) = launch.take_if(|name| tags.iter().any(|tag| tag == name)) {
        images.retain(|image| image.repo_tags.iter().flatten().any(|own| own == tag));
    } else if tags.len() > 1 && images.len() > 1 {
        return Err(format!("it has several images: {}. Choose one with --launch NAME", some_of(tags, 20)));
    }
    let (image, mut tree) = (images.first().ok_or("it has no image")?, Scratch::new(archive)?);
    let config = read::<Configuration>(&files, &image.config)?.config.unwrap_or_default();
    for layer in &image.layers {
        let inside = files.real(layer).filter(|real| real.starts_with(layout));
        let added = inside.map_or(Err(std::io::ErrorKind::NotFound.into()), |path| tree.add(&path, true));
        added.map_err(|error| format!("its layer {} can't be unpacked: {error}", layer.display()))?;
    }
    Ok((launch_of(&config, tree.root(), launch)?, tree))
}

fn launch_of(config: &Config, root: &Path, launch: Option<&str>) -> Result<Found, String> {
    let pairs = config.env().iter().flatten().filter_map(|pair| pair.split_once('='));
    let mut variables: HashMap<String, String> =
        pairs.map(|(name, value)| (name.into(), value.into())).collect();
    let cwd = Files::new(root)
        .confined_to(root, Vec::new())
        .absolute(config.working_dir().as_deref().unwrap_or("/"));
    let files = Files::new(&cwd).confined_to(root, Vec::new());
    let command =
        Vec::from_iter([config.entrypoint(), config.cmd()].into_iter().flatten().flatten().cloned());
    let environment = variables.clone();
    let (mut java, mut found) = match java_line(&files, &command, &mut variables).filter(|_| launch.is_none())
    {
        Some(mut line) => (
            line.remove(0),
            Found::new("", &cwd, line, "the image's entry point and command give the launch"),
        ),
        None => {
            let homes = [
                environment.get("CATALINA_HOME").map(|home| files.absolute(home)),
                Some(cwd.clone()).filter(|cwd| cwd != root),
            ];
            let homes = homes.into_iter().flatten().chain(["deployments", "app"].map(|name| root.join(name)));
            let attempts =
                homes.filter(|home| home.is_dir()).map(|home| distribution::open(&files, &home, launch));
            let none = "its entry point starts no java that can be read, and its working directory has no application";
            let mut found = attempts.reduce(Result::or).unwrap_or(Err(none.into()))?;
            found
                .assumptions
                .insert(0, "the launch comes from the image's files, and not from its entry point".into());
            ("java".into(), found)
        }
    };
    if let Some(home) =
        environment.get("JAVA_HOME").filter(|_| program(&files, &java, &environment).is_none())
    {
        java = format!("{home}/bin/java");
    }
    let home = program(&files, &java, &environment)
        .and_then(|java| Some(files.real(java)?.ancestors().nth(2)?.into()));
    found.runtime = found.runtime.or(home).filter(|home| distribution::is_runtime(home));
    if found.runtime.is_none() {
        found.assumptions.push(
            "no JDK was found in the image; name the one that it runs on with --jdk or --release".into(),
        );
    }
    Ok(Found { variables: Some(Variables::from_lookup(|name| variables.get(name).cloned())), ..found })
}

/// As the container's own `PATH` finds it.
fn program(files: &Files, name: &str, variables: &HashMap<String, String>) -> Option<PathBuf> {
    let path = variables.get("PATH").map_or("/usr/local/bin:/usr/bin:/bin", String::as_str);
    let directories = if name.contains('/') { "" } else { path }.split(':');
    directories
        .map(|directory| Path::new(directory).join(name))
        .find(|path| files.kind(path) == PathKind::File)
}

/// Programs such as `tini`, and scripts that end in `exec "$@"`, only hand over to the words after them.
fn java_line(
    files: &Arc<Files>,
    command: &[String],
    variables: &mut HashMap<String, String>,
) -> Option<Vec<String>> {
    let mut command = command.to_vec();
    for _ in 0..DEEPEST_INDEX {
        let next = (0..command.len()).find_map(|at| {
            let (word, rest) = (&command[at], &command[at + 1..]);
            if is_java(word) {
                return Some(command[at..].to_vec());
            }
            let (text, path) = match at.checked_sub(1).is_some_and(|before| command[before] == "-c") {
                true => (word.clone(), "sh".into()),
                false => program(files, word, variables)
                    .and_then(|path| Some((script::text_of(files, &path)?, path)))?,
            };
            script::last_command(&text, &path, rest, variables)
        })?;
        if is_java(next.first()?) {
            return Some(next);
        }
        command = next;
    }
    None
}
