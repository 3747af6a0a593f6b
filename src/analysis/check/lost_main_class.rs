//! Where a main class that is not found really is.

use super::Context;
use crate::finding::Severity::Error;
use crate::finding::{Edit, Finding, code};
use crate::launch::{IgnoredOptionKind, OptionKind, Setting, Target};
use crate::simulation::copies::ClassCopy;
use crate::text::nearest;
use crate::text::simple_name;
use bootlayer_modules::boot::PATH_SEPARATOR;
use bootlayer_modules::ignored::Skip;
use bootlayer_modules::loader::{LoaderId, QueryKind};
use bootlayer_modules::origin::Origin;
use bootlayer_modules::source::{PathKind, Source, class_entry, class_of};

pub(super) struct Main<'a, 's> {
    pub cx: &'a Context<'a, 's>,
    pub origin: Origin,
    pub setting: &'a Setting,
}

impl Main<'_, '_> {
    pub fn target(&self) -> Option<&Target> {
        self.cx.launch.target.as_ref().map(|target| &target.value)
    }

    pub fn unnamed(&self, finding: Finding) -> Finding {
        let jar = self
            .cx
            .inventory
            .own()
            .find(|listed| listed.origin == self.origin)
            .and_then(|listed| listed.jar());
        match (self.target(), jar.and_then(|jar| jar.manifest())) {
            (Some(Target::Source(_)), _) => finding.fix_by_adding(["--add-modules", "jdk.compiler"]),
            (Some(Target::Module { module, .. }), _) => finding.fix(format!("write -m {module}/CLASS")),
            (_, Some(manifest)) if manifest.error.is_some() => finding
                .following_key(code::INVALID_JAR, &self.cx.short(&self.setting.value))
                .fix("correct the manifest"),
            (_, Some(manifest))
                if manifest
                    .unterminated
                    .as_ref()
                    .is_some_and(|name| name.eq_ignore_ascii_case("Main-Class")) =>
            {
                finding
                    .note("its last line has no line end, so the JVM does not read it")
                    .fix("end the manifest with a line end")
            }
            _ => finding.fix("give the manifest a Main-Class, or use -cp and name the class"),
        }
    }

    /// The main class as it was written. Messages repeat it only once it is known to name something.
    pub fn written_name(&self, shown: &str) -> String {
        let written = self.setting.written_value();
        match self.target() {
            _ if !self.setting.is_partly_hidden() => shown.into(),
            Some(Target::Module { .. }) => written.split_once('/').map_or(written, |(_, class)| class).into(),
            _ => written.replace('/', "."),
        }
    }

    pub fn not_found(&self, shown: &str) -> Finding {
        let (cx, name) = (self.cx, &self.written_name(shown));
        let finding = Finding::new(
            code::MAIN_CLASS_NOT_FOUND,
            Error,
            shown,
            format!("the main class {shown} is not found"),
        )
        .at(self.origin);
        let entry = class_entry(name);
        self.misread(&finding)
            .or_else(|| self.stray_word(&finding))
            .or_else(|| self.mistaken_form(&finding))
            .or_else(|| self.out_of_reach(&finding, name, &entry))
            .or_else(|| self.under_another_root(&finding, &entry))
            .or_else(|| self.near_name(&finding, name))
            .or_else(|| self.lost_with_its_path(&finding, &entry))
            .unwrap_or_else(|| {
                let place =
                    if cx.launch.boot.main_module.is_some() { "in that module" } else { "on the class path" };
                finding.fix(format!(
                    "compile it, and put its jar, or the directory at the root of its packages, {place}"
                ))
            })
    }

    /// The class exists in the launch, where the launcher does not look.
    fn out_of_reach(&self, finding: &Finding, name: &str, entry: &str) -> Option<Finding> {
        let cx = self.cx;
        let copy = cx.simulation.copies_of(entry, QueryKind::Class).into_iter().next()?;
        let (root, _) = copy.at();
        if let Some(declared) =
            super::entries::declared_name(root, entry).filter(|declared| class_entry(declared) != entry)
        {
            return Some(self.misplaced(finding, root.location(), entry, &declared));
        }
        let finding = finding.clone().note(format!("it is in {}", cx.short(root.location())));
        let module = match copy {
            ClassCopy::Unresolved(module, ..) => module.name(),
            ClassCopy::Placed(place) => match place.module {
                Some(id) => cx.jvm.module(id).name(),
                None if matches!(self.target(), Some(Target::Module { .. })) => {
                    return Some(finding.fix_by_replacing(vec![name.into()]));
                }
                None => {
                    return Some(finding.following_key(
                        code::CLASS_HIDDEN_BY_MODULE,
                        &super::conflicts::hidden_subject(cx, root, name)?,
                    ));
                }
            },
            ClassCopy::Replaced(module, ..) => {
                return Some(finding.fix(format!("put it before the other module named {module}")));
            }
        };
        Some(match self.target() {
            Some(Target::Module { .. }) => self.renamed(finding, Some(module), name),
            _ => finding.fix_by_adding(["--add-modules", module]),
        })
    }

    /// A directory of the class path has the class further down.
    fn under_another_root(&self, finding: &Finding, entry: &str) -> Option<Finding> {
        let mut directories =
            self.cx.inventory.own().filter(|listed| listed.module.is_none() && listed.jar().is_none());
        directories.find_map(|listed| {
            let file = listed
                .classes()
                .find(|file| file.strip_suffix(entry).is_some_and(|above| above.ends_with('/')))?;
            Some(self.misplaced(
                finding,
                listed.location(),
                file,
                &super::entries::declared_name(listed.root, file)?,
            ))
        })
    }

    /// Works out the root of the packages from a file and the class that it declares.
    fn misplaced(&self, finding: &Finding, location: &str, entry: &str, declared: &str) -> Finding {
        let file = format!("{location}/{entry}");
        let finding = finding.clone().note(format!("{} declares the class {declared}", self.cx.short(&file)));
        let Some(root) = file
            .strip_suffix(&format!("/{}", class_entry(declared)))
            .filter(|_| matches!(self.target(), Some(Target::Class(_))))
        else {
            return finding.fix("move the file to the directory of its package");
        };
        let edits = [
            Edit::Append(OptionKind::ClassPath, self.cx.short(root)),
            Edit::Replace(self.origin, vec![declared.into()]),
        ];
        finding
            .fix(format!("put {} on the class path, and name {declared}", self.cx.short(root)))
            .edits(edits.into_iter().skip(usize::from(root == location)))
    }

    pub fn near_name(&self, finding: &Finding, name: &str) -> Option<Finding> {
        let module = self.cx.launch.boot.main_module.as_ref().map(|main| &*main.value);
        let roots = self
            .cx
            .inventory
            .own()
            .filter(|listed| module.is_none() || listed.module.map(|own| own.name()) == module);
        let wanted = simple_name(name).len();
        let is_plausible = |entry: &&str| {
            (entry.len() - entry.rfind('/').map_or(0, |slash| slash + 1)).abs_diff(wanted + ".class".len())
                <= 3
        };
        let names: Vec<String> =
            roots.flat_map(|listed| listed.classes().filter(is_plausible).filter_map(class_of)).collect();
        let mut same_class =
            names.iter().filter(|other| *other != name && simple_name(other) == simple_name(name));
        let only_namesake = same_class.next().filter(|_| same_class.next().is_none());
        let near = nearest(name, names.iter().map(String::as_str)).or(only_namesake.map(String::as_str))?;
        Some(self.renamed(finding.clone().note(format!("there is a class {near}")), module, near))
    }

    pub fn renamed(&self, finding: Finding, module: Option<&str>, class: &str) -> Finding {
        match (self.target(), module) {
            (Some(Target::Jar { .. }), _) => {
                finding.fix(format!("write Main-Class: {class} in the manifest"))
            }
            (_, Some(module)) => {
                finding.fix_by_replacing(self.setting.with_value(&format!("{module}/{class}")))
            }
            (_, None) => finding.fix_by_replacing(vec![class.into()]),
        }
    }

    /// The class is in a jar that did not make it onto the class path.
    fn lost_with_its_path(&self, finding: &Finding, entry: &str) -> Option<Finding> {
        let cx = self.cx;
        let has_it = |path: &str| {
            cx.files.kind(format!("{path}/{entry}")) == PathKind::File
                || cx.files.jar(path, cx.simulation.release()).is_ok_and(|jar| jar.contains(entry))
        };
        let mut directories =
            cx.inventory.own().filter(|listed| listed.module.is_none() && listed.jar().is_none());
        let jar = directories.find_map(|listed| {
            let jars = listed.names.iter().filter(|name| name.ends_with(".jar")).take(500);
            jars.map(|name| format!("{}/{name}", listed.location()))
                .find(|path| has_it(path))
                .map(|path| (listed, cx.short(path)))
        });
        if let Some((listed, jar)) = jar.filter(|_| matches!(self.target(), Some(Target::Class(_)))) {
            let finding = finding
                .clone()
                .note(format!("it is in {jar}"))
                .following_key(code::PATH_IGNORED, &cx.short(listed.location()));
            return Some(
                finding
                    .fix(format!("add {jar} to the class path"))
                    .edit(Edit::Append(OptionKind::ClassPath, jar)),
            );
        }
        let replaced = cx
            .launch
            .ignored_options
            .iter()
            .filter(|ignored| matches!(ignored.kind, IgnoredOptionKind::Overridden(_)));
        let mut replaced = replaced.filter_map(|ignored| cx.launch.setting(ignored.origin));
        let replaced = replaced.find(|setting| {
            setting.meaning == OptionKind::ClassPath && setting.value.split(PATH_SEPARATOR).any(has_it)
        });
        let dead = || {
            cx.jvm.loader(LoaderId::APP).path.ignored().iter().find_map(|ignored| match &ignored.what {
                Skip::MissingPath { path, .. } => Some((code::PATH_NOT_FOUND, cx.short(path))),
                Skip::DroppedJar { path, .. } => Some((code::INVALID_JAR, cx.short(path))),
                _ => None,
            })
        };
        let (code, subject) = replaced
            .map(|setting| (code::OPTION_HAS_NO_EFFECT, super::options::subject(setting)))
            .or_else(dead)?;
        Some(finding.clone().following_key(code, &subject).fix("mend the class path"))
    }
}
