//! `System.loadLibrary` on a constant name.

use std::path::{Path, PathBuf};

use bootlayer_modules::boot::split_path;
use bootlayer_modules::platform::System;
use bootlayer_modules::source::PathKind;

use super::{Failure, Lookups, Matters, warning};
use crate::finding::code;
use crate::launch::Variables;
use crate::simulation::whereabouts::search_below;

/// What HotSpot on Linux appends to `LD_LIBRARY_PATH` for the default of `java.library.path`.
const SYSTEM_DIRECTORIES: [&str; 5] = ["/usr/java/packages/lib", "/usr/lib64", "/lib64", "/lib", "/usr/lib"];
/// Where a runtime has its own libraries. JDK 8 has a directory for the processor.
const RUNTIME_DIRECTORIES: [&str; 7] =
    ["lib", "bin", "lib/amd64", "lib/aarch64", "jre/bin", "jre/lib/amd64", "jre/lib/aarch64"];

impl Lookups<'_, '_> {
    pub(super) fn native_library(&self, name: &str) -> Option<Failure> {
        let platform = self.cx.simulation.setup.runtime.build.platform;
        let (simulation, file) = (self.cx.simulation, platform.library_file(name));
        // A recording has no property's value.
        simulation.setup.recording.is_none().then_some(())?;
        let (setup, given) = (&simulation.setup, simulation.launch.property("java.library.path"));
        let path: Vec<PathBuf> = match given {
            Some(path) => split_path(path).map(PathBuf::from).collect(),
            // Other systems search PATH, or their own directories of extensions, which are not known here.
            None if platform.system != System::Linux => return None,
            None => {
                let inherited =
                    setup.invocation.variables.get(Variables::LIBRARY_PATH).into_iter().flat_map(split_path);
                inherited.chain(SYSTEM_DIRECTORIES).map(PathBuf::from).collect()
            }
        };
        let of_runtime =
            setup.runtime.home.iter().flat_map(|home| RUNTIME_DIRECTORIES.map(|part| home.join(part)));
        let is_file = |path: &Path| setup.files.kind(path) == PathKind::File;
        if path.iter().cloned().chain(of_runtime).any(|directory| is_file(&directory.join(&file))) {
            return None;
        }
        // The property's value is not repeated, as no property's is.
        let finding = warning(
            code::NATIVE_LIBRARY_NOT_FOUND,
            name,
            format!("{file} is in no folder of java.library.path"),
        );
        let is_it = |path: &Path| path.file_name().is_some_and(|name| *name == *file) && is_file(path);
        let below = |directories| search_below(&setup.files, directories, 4, &is_it);
        let nearby = given.and_then(|_| below(path)).or_else(|| below(vec![PathBuf::new()]));
        let (finding, matters) = match (nearby, self.files_named(|name| name == file).next()) {
            (Some(found), _) => {
                let directory =
                    found.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
                let finding = finding.note(format!("it is {}", found.display()));
                let finding = match given {
                    Some(_) => finding.fix(format!("add {} to java.library.path", directory.display())),
                    None => finding.fix_by_adding([&format!("-Djava.library.path={}", directory.display())]),
                };
                (finding, Matters::Always)
            }
            (None, Some((root, entry))) => {
                let finding = finding.note(format!(
                    "{} has it as {entry}, and the JVM loads none from a jar",
                    self.brief(root)
                ));
                (finding.fix("unpack it, and name its folder in -Djava.library.path"), Matters::InOwnCode)
            }
            (None, None) => {
                let finding =
                    finding.fix(format!("install {file}, and name its folder in -Djava.library.path"));
                // A description does not list the runtime's own libraries.
                (
                    finding,
                    if setup.runtime.home.is_some() { Matters::NearOwnCode } else { Matters::InOwnCode },
                )
            }
        };
        Failure::throwing("java.lang.UnsatisfiedLinkError", finding, matters)
    }
}
