//! The files of a plan. Only a file that an earlier plan wrote, and that nobody has changed, is replaced.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use sha2::{Digest, Sha256};

use super::Planner;
use crate::launch::foreign::argfile_bytes;
use crate::plan::PlanError;
use crate::plan::placement::Placement;
use crate::simulation::Simulation;

const ARGFILE: &str = "java.args";
/// A digest of each file that was written.
const RECORD: &str = ".bootlayer-plan";

fn failed(path: &Path) -> impl Fn(io::Error) -> PlanError {
    move |error| PlanError::Io(path.display().to_string(), error)
}

fn links<'p>(placement: &'p Placement<'_>) -> impl Iterator<Item = (&'p String, &'p str)> {
    placement
        .jars
        .iter()
        .filter(|jar| jar.module().is_some())
        .filter_map(|jar| Some((jar.link.as_ref()?, jar.root.location())))
}

/// Makes those that are not there yet.
pub fn link_jars(placement: &Placement<'_>, directory: &Path) -> Result<(), PlanError> {
    for (path, jar) in
        links(placement).map(|(name, jar)| (directory.join(name), jar)).filter(|(path, _)| !path.exists())
    {
        #[cfg(unix)]
        std::os::unix::fs::symlink(jar, &path).map_err(failed(&path))?;
        #[cfg(not(unix))]
        fs::copy(jar, &path).map_err(failed(&path))?;
    }
    Ok(())
}

fn digest(path: &Path) -> io::Result<String> {
    let content = fs::read_link(path)
        .map(|target| target.into_os_string().into_encoded_bytes())
        .or_else(|_| fs::read(path))?;
    Ok(hex::encode(Sha256::digest(content)))
}

/// A word as an argfile has it.
pub fn in_argfile(word: &str) -> String {
    format!(
        "\"{}\"\n",
        word.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r")
    )
}

/// Gives the paths, with the argfile first.
pub fn write(
    planner: &Planner<'_>,
    planned: &Simulation,
    directory: &Path,
    args: &[String],
) -> Result<Vec<String>, PlanError> {
    let sources = (0..planner.placement.jars.len()).filter_map(|at| planner.module_info(at, planned));
    let sources = sources.map(|(name, text)| (format!("src/{name}/module-info.java"), text));
    let texts = Vec::from_iter(
        [(ARGFILE.into(), args.iter().map(|word| in_argfile(word)).collect())].into_iter().chain(sources),
    );
    let names = Vec::from_iter(
        texts.iter().map(|(name, _)| name).chain(links(&planner.placement).map(|(name, _)| name)),
    );
    let record = directory.join(RECORD);
    let mut written: BTreeMap<String, String> = match fs::read(&record) {
        Ok(bytes) => serde_json::from_slice(&bytes).map_err(|error| failed(&record)(error.into()))?,
        Err(_) => BTreeMap::new(),
    };
    let existing = Vec::from_iter(
        names
            .iter()
            .map(|name| (name, directory.join(name)))
            .filter(|(_, path)| path.symlink_metadata().is_ok()),
    );
    if let Some((_, path)) = existing
        .iter()
        .find(|(name, path)| digest(path).ok().is_none_or(|now| written.get(**name) != Some(&now)))
    {
        return Err(failed(path)(io::Error::other(
            "it is not as bootlayer wrote it, so nothing was written; move it, or give another directory",
        )));
    }
    existing.iter().try_for_each(|(_, path)| fs::remove_file(path).map_err(failed(path)))?;
    for (path, text) in texts.iter().map(|(name, text)| (directory.join(name), text)) {
        fs::create_dir_all(path.parent().unwrap_or(directory))
            .and_then(|()| {
                fs::write(
                    &path,
                    if path.ends_with(ARGFILE) { argfile_bytes(text) } else { text.as_bytes().into() },
                )
            })
            .map_err(failed(&path))?;
    }
    link_jars(&planner.placement, directory)?;
    written
        .extend(names.iter().map(|&name| (name.clone(), digest(&directory.join(name)).unwrap_or_default())));
    fs::write(&record, serde_json::json!(written).to_string()).map_err(failed(&record))?;
    Ok(names.iter().map(|name| directory.join(name).display().to_string()).collect())
}
