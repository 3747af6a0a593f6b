//! The launches in a directory of reports.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::Failure;
use crate::exec::Record;
use crate::launch::Setup;
use crate::text::some_of;
use bootlayer_modules::platform::RealPath;

/// A file for each distinct launch that has a main class, in the order of their names.
pub fn launches(directory: &Path) -> Result<Vec<PathBuf>, Failure> {
    let place = directory.display();
    let children =
        std::fs::read_dir(directory).and_then(|children| children.map(|child| Ok(child?.path())).collect());
    let mut files: Vec<PathBuf> = children.map_err(|error| format!("{place}: {error}"))?;
    files.retain(|file| file.extension().is_some_and(|end| end == "json") && file.is_file());
    // The first report is NAME.json, and later ones are NAME-PID-N.json.
    files.sort_unstable_by(|a, b| a.file_stem().cmp(&b.file_stem()));
    let (mut seen, mut launches) = (hashbrown::HashSet::new(), Vec::new());
    for file in files {
        if Record::find_with_recording(&file, None)?
            .is_some_and(|found| found.0.has_target() && seen.insert(found))
        {
            launches.push(file);
        }
    }
    if launches.is_empty() {
        return Err(format!("{place} has no report of a launch with a main class; `bootlayer record`, `bootlayer exec --report` and a shim write them").into());
    }
    Ok(launches)
}

/// The report at a path, for a command that takes one launch.
pub fn only_launch(path: &Path) -> Result<PathBuf, Failure> {
    if !path.is_dir() {
        return Ok(path.into());
    }
    <[_; 1]>::try_from(launches(path)?).map(|[only]| only).map_err(|several| {
        let files = some_of(several.iter().map(|file| file.display()), 8);
        format!(
            "this command takes one launch, and {} has {}: name one of {files}",
            path.display(),
            several.len()
        )
        .into()
    })
}

/// The file is for editing, so one that is there is never replaced.
pub fn write_layers(setup: &Setup, file: &Path) -> Result<(), Failure> {
    let directory = std::path::absolute(file)?.parent().map(Path::real_path).transpose()?.unwrap_or_default();
    let text = setup.layers.to_toml(&directory)?;
    Ok(std::fs::File::create_new(file)?.write_all(text.as_bytes())?)
}
