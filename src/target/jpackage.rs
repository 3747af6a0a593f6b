//! An application image of jpackage, whose launchers each have a `.cfg` file.

use std::path::Path;

use bootlayer_modules::boot::PATH_SEPARATOR;
use bootlayer_modules::source::Files;

use super::Found;
use super::distribution::names_in;
use crate::launch::MAX_ARGFILE_SIZE;

/// The directories of the application, the runtime and the launchers: on Linux, Windows and macOS.
const LAYOUTS: [[&str; 3]; 3] = [
    ["lib/app", "lib/runtime", "bin"],
    ["app", "runtime", "."],
    ["Contents/app", "Contents/runtime/Contents/Home", "Contents/MacOS"],
];

pub fn launchers(files: &Files, home: &Path) -> Vec<Found> {
    let of_layout = |layout: [&'static str; 3]| {
        names_in(files, &home.join(layout[0]))
            .into_iter()
            .filter_map(move |file| launcher(files, home, layout, &file))
    };
    LAYOUTS.into_iter().flat_map(of_layout).collect()
}

fn launcher(files: &Files, home: &Path, [app, runtime, bin]: [&str; 3], file: &str) -> Option<Found> {
    let (name, path) = (file.strip_suffix(".cfg")?, format!("{app}/{file}"));
    let bytes = files.read(home.join(&path), MAX_ARGFILE_SIZE).ok()?;
    let text = crate::text::decoded(&bytes).replace("$APPDIR\\", "$APPDIR/");
    let text = text.replace("$APPDIR", app).replace("$BINDIR", bin).replace("$ROOTDIR", ".");
    let values = |key: &str| {
        Vec::from_iter(
            text.lines()
                .filter_map(|line| line.strip_prefix(key)?.strip_prefix('='))
                .filter(|value| !value.is_empty()),
        )
    };
    let class_path =
        [values("app.mainjar"), values("app.classpath")].concat().join(&PATH_SEPARATOR.to_string());
    let module_path = values("app.modulepath").into_iter().flat_map(|path| ["-p", path]);
    let mut args = Vec::from_iter(values("java-options").into_iter().chain(module_path));
    args.extend(["-cp", &class_path].into_iter().filter(|_| !class_path.is_empty()));
    args.extend(match (values("app.mainmodule").pop(), values("app.mainclass").pop()) {
        (Some(module), _) => vec!["-m", module],
        (_, Some(class)) => vec![class],
        _ => vec!["-jar", values("app.mainjar").pop()?],
    });
    args.extend(values("arguments"));
    let runtime = files.real(home.join(values("app.runtime").pop().unwrap_or(runtime)));
    Some(Found { runtime, ..Found::new(name, home, args, format!("jpackage's {path} gives the launch")) })
}
