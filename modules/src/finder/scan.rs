//! A module path: which of its files are taken for modules, and what comes of each.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashMap;

use super::module::{DESCRIPTOR, read_module};
use super::{ModuleRef, Site};
use crate::classfile::Throwable;
use crate::fault::{Fault, Flaw};
use crate::ignored::{Ignored, PathRole, Skip};
use crate::origin::{Given, Origin};
use crate::parallel;
use crate::release::Release;
use crate::source::{Files, PathKind};

/// The most modules that one path may hold. Readability takes a bit for each pair of them.
pub const MAX_MODULES: usize = 30_000;

/// A file or directory that the JVM takes for a module.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The path as the JVM prints it: the element as it was written, and the child's name.
    pub path: PathBuf,
    /// The module, or why it is none.
    pub outcome: Result<Arc<ModuleRef>, Flaw>,
}

/// One element of a module path.
#[derive(Clone, Debug)]
pub struct Element {
    /// The element as it was written.
    pub path: Given<PathBuf>,
    /// Its modules, in the order of the directory's listing.
    pub candidates: Vec<Candidate>,
}

/// The modules of a path, and its faults in the order in which the JVM would meet them.
#[derive(Default)]
pub struct Scan {
    /// For each element, its modules by name.
    pub modules: Vec<Vec<Arc<ModuleRef>>>,
    /// Each fault, with the index of its element.
    pub faults: Vec<(usize, Fault)>,
}

enum Form {
    Jar,
    Exploded,
    Flawed(Flaw),
}

/// Reads everything on a module path that the JVM would take for a module, in parallel.
pub fn survey(
    files: &Arc<Files>,
    path: &[Given<PathBuf>],
    site: Site,
    release: Release,
    ignored: &mut Vec<Ignored>,
) -> Vec<Element> {
    let mut forms = Vec::new();
    for (index, element) in path.iter().enumerate() {
        let found = candidates_in(files, &element.value, &mut |skip| ignored.push(skip.at(element.origin)));
        forms.extend(found.into_iter().map(|(path, form)| (index, path, form)));
    }
    if let Some((_, _, form)) = forms.get_mut(MAX_MODULES) {
        let message = format!("more than bootlayer's limit of {MAX_MODULES} modules on one path");
        *form = Form::Flawed(Flaw::Unreadable(Throwable::new("java.io.IOException", message)));
        forms = forms.split_off(MAX_MODULES);
        forms.truncate(1);
    }
    let read = |file: &Path, exploded, origin: Origin| {
        let (descriptor, root) = read_module(files, file, exploded, release)?;
        Ok(Arc::new(ModuleRef {
            spelt: Some(files.cwd().join(file)),
            ..ModuleRef::new(descriptor, root, site, origin)
        }))
    };
    let outcomes = parallel::map(&forms, |(index, file, form)| match form {
        Form::Flawed(flaw) => Err(flaw.clone()),
        _ => read(file, matches!(form, Form::Exploded), path[*index].origin),
    });
    let mut elements: Vec<_> =
        path.iter().map(|path| Element { path: path.clone(), candidates: Vec::new() }).collect();
    for ((index, path, _), outcome) in forms.into_iter().zip(outcomes) {
        elements[index].candidates.push(Candidate { path, outcome });
    }
    elements
}

fn candidates_in(files: &Files, element: &Path, skip: &mut dyn FnMut(Skip)) -> Vec<(PathBuf, Form)> {
    let path = as_printed(element);
    let kind = files.kind(&path);
    if let Some(form) = form_of(files, &path, kind) {
        return vec![(path, form)];
    }
    if kind == PathKind::Missing {
        skip(Skip::MissingPath { path: element.into(), role: PathRole::Modules });
        return Vec::new();
    }
    if kind != PathKind::Directory {
        let is_jmod = path.to_string_lossy().ends_with(".jmod");
        return vec![(path, Form::Flawed(if is_jmod { Flaw::Jmod } else { Flaw::UnknownFormat }))];
    }
    let names = match files.list(&path) {
        Ok(names) => names,
        Err(error) => return vec![(path, Form::Flawed(Flaw::Unreadable(Throwable::from_io(&error))))],
    };
    let (mut found, mut others) = (Vec::new(), Vec::new());
    for child in names.iter().map(|name| path.join(name)) {
        match form_of(files, &child, files.kind(&child)) {
            Some(form) => found.push((child, form)),
            None => others.push(child),
        }
    }
    if found.is_empty() {
        skip(Skip::NoModules { path });
    } else {
        others.sort_unstable();
        others.into_iter().for_each(|path| skip(Skip::NotAModule { path }));
    }
    found
}

fn form_of(files: &Files, path: &Path, kind: PathKind) -> Option<Form> {
    match kind {
        PathKind::File if path.to_string_lossy().ends_with(".jar") => Some(Form::Jar),
        PathKind::Directory if files.kind(path.join(DESCRIPTOR)) != PathKind::Missing => Some(Form::Exploded),
        PathKind::Missing if is_loop(&files.absolute(path)) => {
            let reason = "Too many levels of symbolic links or unable to access attributes of symbolic link";
            let cause =
                Throwable::new("java.nio.file.FileSystemException", format!("{}: {reason}", path.display()));
            Some(Form::Flawed(Flaw::Unreadable(cause)))
        }
        _ => None,
    }
}

fn is_loop(path: &Path) -> bool {
    use std::io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
    path.is_symlink()
        && path
            .metadata()
            .is_err_and(|error| !matches!(error.kind(), NotFound | NotADirectory | PermissionDenied))
}

/// The JVM prints a path without doubled or trailing separators, and keeps every `.`.
fn as_printed(path: &Path) -> PathBuf {
    let text = path.to_string_lossy();
    let root =
        path.ancestors().last().filter(|_| path.has_root()).map(Path::to_string_lossy).unwrap_or_default();
    let names = text
        .get(root.len()..)
        .unwrap_or_default()
        .split(std::path::is_separator)
        .filter(|name| !name.is_empty());
    format!("{root}{}", names.collect::<Vec<_>>().join(std::path::MAIN_SEPARATOR_STR)).into()
}

impl Scan {
    /// Keeps the first module of each name in each element, and makes faults of the rest.
    pub fn of(elements: &[Element]) -> Self {
        let mut scan = Self::default();
        for (index, Element { path: element, candidates }) in elements.iter().enumerate() {
            let mut by_name = HashMap::new();
            for Candidate { path, outcome } in candidates.iter().cloned() {
                let fault = match outcome {
                    Err(flaw) => Fault::BadModule { path, flaw, origin: element.origin },
                    Ok(module) => match by_name.try_insert(module.descriptor.name.clone(), module) {
                        Ok(_) => continue,
                        Err(taken) => Fault::TwoVersions {
                            directory: as_printed(&element.value),
                            first: taken.entry.get().clone(),
                            second: taken.value,
                        },
                    },
                };
                scan.faults.push((index, fault));
            }
            let mut modules: Vec<_> = by_name.into_values().collect();
            modules.sort_unstable_by(|a, b| a.name().cmp(b.name()));
            scan.modules.push(modules);
        }
        scan
    }
}
