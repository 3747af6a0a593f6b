//! The command line with which a project's build tool would run it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use bootlayer_modules::boot::PATH_SEPARATOR;
use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::classfile::access::{PUBLIC, STATIC};
use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::finder::{Finder, ModuleRef};
use bootlayer_modules::origin::{Given, Origin};
use bootlayer_modules::runtime::Runtime;
use bootlayer_modules::source::{Files, PathKind, class_of};

use super::Project;
use crate::launch::{Invocation, Setup, Variables};

fn joined<'a>(paths: impl IntoIterator<Item = &'a String>) -> String {
    Vec::from_iter(paths.into_iter().map(String::as_str)).join(&PATH_SEPARATOR.to_string())
}

impl Project {
    /// Its launch, in which any of its own classes may run.
    pub fn setup(&self, runtime: Arc<Runtime>, files: Arc<Files>) -> Setup {
        let existing = |paths: &[String]| {
            Vec::from_iter(paths.iter().filter(|path| files.kind(path) != PathKind::Missing).cloned())
        };
        let built = Self { classes: existing(&self.classes), tests: existing(&self.tests), ..self.clone() };
        let own_code = built.classes.iter().chain(&built.tests).filter_map(|path| files.real(path)).collect();
        let args = [self.options.clone(), built.paths(&runtime, &files)].concat();
        Setup { own_code, ..Setup::new(runtime, files, Invocation { args, variables: Variables::default() }) }
    }

    fn paths(&self, runtime: &Runtime, files: &Arc<Files>) -> Vec<String> {
        let module_at = |path: &String| {
            let path: [Given<PathBuf>; 1] = [Given::new(path, Origin::default())];
            let is_module = files.kind(&path[0].value) == PathKind::File
                || files.kind(path[0].value.join("module-info.class")) == PathKind::File;
            is_module.then(|| {
                Finder::on_path(files, &path, runtime.release, &mut Vec::new()).0.modules().first().cloned()
            })?
        };
        let main =
            self.main_class.clone().or_else(|| self.only_main_class(files)).filter(|_| self.tests.is_empty());
        let libraries = Vec::from_iter(self.dependencies.iter().map(|one| &one.file));
        let [own, of_tests] = [&self.classes, &self.tests].map(|paths| paths.iter().find_map(module_at));
        // Gradle runs tests on the class path unless they are a module of their own.
        let is_modular = runtime.release.has_modules()
            && !(self.is_gradle && !self.tests.is_empty() && of_tests.is_none());
        let Some(root) = of_tests.clone().or(own.clone()).filter(|_| is_modular) else {
            return ["-cp".into(), joined(self.tests.iter().chain(&self.classes).chain(libraries))]
                .into_iter()
                .chain(main)
                .collect();
        };
        let modules = Vec::from_iter(libraries.iter().map(|path| module_at(path)));
        let needed = needed_by(own.iter().chain(&of_tests), &modules);
        let is_on_module_path = |module: &Arc<ModuleRef>| match self.is_gradle {
            true => {
                !module.descriptor.is_automatic()
                    || module
                        .root
                        .source
                        .as_jar()
                        .is_some_and(|jar| jar.attribute("Automatic-Module-Name").is_some())
            }
            false => needed.contains(module.name()),
        };
        let (named, unnamed): (Vec<_>, Vec<_>) = libraries
            .into_iter()
            .zip(&modules)
            .partition(|(_, module)| module.as_ref().is_some_and(is_on_module_path));
        let (mut module_path, mut args) = (Vec::new(), Vec::new());
        // Tests that have no module of their own, and resources, are part of the module beside them.
        let parts = match &of_tests {
            Some(tests) if own.as_ref().is_none_or(|own| own.name() != tests.name()) => {
                [(&own, self.classes.clone()), (&of_tests, self.tests.clone())].into()
            }
            Some(_) => vec![(&of_tests, [&self.tests[..], &self.classes].concat())],
            None => vec![(&own, [&self.tests[..], &self.classes].concat())],
        };
        for (module, paths) in parts.into_iter().filter_map(|(module, paths)| Some((module.as_ref()?, paths)))
        {
            let (home, patches): (Vec<_>, Vec<_>) = paths
                .into_iter()
                .partition(|path| module_at(path).is_some_and(|one| one.location() == module.location()));
            module_path.extend(home);
            args.extend(
                (!patches.is_empty())
                    .then(|| format!("--patch-module={}={}", module.name(), joined(&patches))),
            );
        }
        args.extend(["-p".into(), joined(module_path.iter().chain(named.iter().map(|(path, _)| *path)))]);
        if !unnamed.is_empty() {
            args.extend(["-cp".into(), joined(unnamed.iter().map(|(path, _)| *path))]);
        }
        let name = root.name();
        if !self.tests.is_empty() && !self.is_gradle {
            let classes = self.tests.iter().flat_map(|path| classes_in(files, path));
            let packages: BTreeSet<String> = classes.map(|class| package_of(&class).into()).collect();
            args.extend(
                packages
                    .iter()
                    .filter(|one| !one.is_empty())
                    .map(|package| format!("--add-opens={name}/{package}=ALL-UNNAMED")),
            );
            args.extend([format!("--add-reads={name}=ALL-UNNAMED"), "--add-modules=ALL-MODULE-PATH".into()]);
        }
        args.extend(main.map_or(["--add-modules".into(), name.into()], |class| {
            ["-m".into(), format!("{name}/{}", class.rsplit('/').next().unwrap_or_default())]
        }));
        args
    }

    /// As Spring Boot's plugins find it.
    fn only_main_class(&self, files: &Arc<Files>) -> Option<String> {
        let has_main = |path: &String, class: &String| {
            let bytes =
                files.directory(path).read(&bootlayer_modules::source::class_entry(class)).ok()?.into_owned();
            let is_main = |method: &bootlayer_modules::classfile::Member<'_>| {
                method.name() == "main"
                    && method.descriptor() == "([Ljava/lang/String;)V"
                    && method.access() & (PUBLIC | STATIC) == PUBLIC | STATIC
            };
            ClassFile::parse(&bytes).ok()?.methods().find(is_main).map(|_| class.clone())
        };
        let all = self.classes.iter().flat_map(|path| {
            classes_in(files, path).into_iter().filter_map(move |class| has_main(path, &class))
        });
        <[_; 1]>::try_from(Vec::from_iter(all.take(2))).ok().map(|[only]| only)
    }
}

fn classes_in(files: &Arc<Files>, directory: &str) -> Vec<String> {
    files.directory(directory).entries().iter().filter_map(|entry| class_of(entry)).collect()
}

/// What Maven puts on the module path: the modules that are required, and the providers of the services that they use.
fn needed_by<'a>(
    roots: impl Iterator<Item = &'a Arc<ModuleRef>>,
    modules: &'a [Option<Arc<ModuleRef>>],
) -> BTreeSet<&'a str> {
    let (mut pending, mut needed) = (Vec::from_iter(roots), BTreeSet::new());
    while let Some(user) = pending.pop() {
        let is_needed = |other: &&Arc<ModuleRef>| {
            user.descriptor.requires.iter().any(|requires| *requires.name == *other.name())
                || other
                    .descriptor
                    .provides
                    .iter()
                    .any(|provides| user.descriptor.uses.contains(&provides.service))
        };
        pending
            .extend(modules.iter().flatten().filter(is_needed).filter(|other| needed.insert(other.name())));
    }
    needed
}
