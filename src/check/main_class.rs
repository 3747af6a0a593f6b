//! Why the main class, or what runs before it, does not start.

use crate::link::broken_references;
use bootlayer_modules::boot::PATH_SEPARATOR;
use bootlayer_modules::define::{Cause, ClassId};
use bootlayer_modules::ignored::Skip;
use bootlayer_modules::loader::{LoaderId, Query, QueryKind};
use bootlayer_modules::origin::Origin;
use bootlayer_modules::source::{PathKind, Source, class_entry, class_of};

use super::Context;
use crate::copies::Sighting;
use crate::finding::Severity::{Error, Note};
use crate::finding::{Edit, Finding, code};
use crate::launch::{Input, Meaning, OversightKind, Quirk, Setting, Target, redacted};
use crate::report::text::simple_name;
use crate::start::{StartError, StartFailure};
use crate::whereabouts::nearest;

pub(super) fn check(cx: &Context<'_>, found: &mut Vec<Finding>) {
    hooks(cx, found);
    found.extend(handed_over(cx));
    let StartError { message, kind, origin } = match cx.simulation.start(&cx.classes) {
        Ok(main) => return found.extend(main.iter().flat_map(|main| forbidden_uses(cx, main.class))),
        Err(error) => error,
    };
    let Some(setting) = cx.launch.setting(origin) else { return };
    let main = Main { cx, origin, setting };
    let error = |code, name: &str, message: String| Finding::new(code, Error, name, message).at(origin);
    let finding = match kind {
        StartFailure::NoMainClass(_) if cx.launch.refusals.iter().any(|refusal| refusal.origin == origin) => {
            return;
        }
        StartFailure::NoMainClass(reason) => {
            main.unnamed(error(code::MAIN_CLASS_NOT_FOUND, &setting.value, reason))
        }
        StartFailure::NotInModule(name) => main.not_found(&name),
        StartFailure::Unloadable(name, error)
            if error.class == name && matches!(error.cause, Cause::NotFound | Cause::WrongName(_)) =>
        {
            main.not_found(&name)
        }
        StartFailure::Unloadable(name, failure) => {
            let finding = error(
                code::MAIN_CLASS_UNUSABLE,
                &name,
                format!("the main class {name} can't be loaded: {}", failure.throwable),
            );
            let cause = super::references::unloadable(cx, None, &failure).at_least(origin);
            let finding = finding.following(&cause).fix(&cause.fix);
            found.push(cause);
            finding
        }
        StartFailure::Unlinkable(id, failure) => {
            let (name, holder) = (cx.classes.get(id).dotted_name(), cx.classes.get(failure.class));
            let finding = error(
                code::MAIN_CLASS_UNUSABLE,
                &name,
                format!("the main class {name} can't be linked: {}", failure.throwable),
            );
            let method = failure.method.split('(').next().unwrap_or_default();
            let finding = finding.note(format!(
                "checking {}.{method} needs it, even if that method never runs",
                holder.dotted_name()
            ));
            match failure
                .load_error
                .map(|error| super::references::unloadable(cx, Some(holder), &error).at_least(origin))
            {
                Some(cause) => {
                    let finding = finding.following(&cause).fix(&cause.fix);
                    found.push(cause);
                    finding
                }
                None => finding.fix("compile it again, against the jars that it runs with"),
            }
        }
        StartFailure::NoMainMethod(id) => {
            let reason = message
                .lines()
                .next()
                .unwrap_or_default()
                .trim_start_matches("Error: ")
                .split(", please")
                .next()
                .unwrap_or_default();
            let fix = if reason.contains("JavaFX") {
                "put JavaFX on the module path, and add --add-modules javafx.controls"
            } else {
                "declare public static void main(String[] args)"
            };
            error(code::MAIN_CLASS_UNUSABLE, &cx.classes.get(id).dotted_name(), reason.into()).fix(fix)
        }
    };
    found.push(if cx.launch.follows_secret(setting) || setting.shown() != setting.text() {
        finding
    } else {
        finding.detail("jvm_message", message)
    });
}

impl Finding {
    /// Points at an option, unless it points somewhere already.
    fn at_least(self, origin: Origin) -> Self {
        if self.origin == Origin::default() { self.at(origin) } else { self }
    }
}

/// Spring Boot's or Layrry's launcher starts, and then loads the application's own main class.
fn handed_over(cx: &Context<'_>) -> Option<Finding> {
    let (loader, name) = cx.simulation.application_main()?;
    let error = cx.classes.for_name(loader, &name).err()?;
    let origin = cx.launch.target.as_ref().map(|target| target.origin).unwrap_or_default();
    let mut finding = match error.cause {
        Cause::NotFound => {
            let message = format!(
                "the application's main class {name} is not found by the loader {}",
                cx.jvm.loader(loader).name
            );
            Finding::new(code::MAIN_CLASS_NOT_FOUND, Error, &name, message)
                .fix("correct Start-Class, or the main class in the layer file")
        }
        _ => super::references::unloadable(cx, None, &error)
            .note(format!("the application's main class {name} needs it")),
    };
    finding.severity = Error;
    Some(finding.at_least(origin))
}

/// What modules keep from the main class. Any other broken reference may never run, and is for `link` to rank.
fn forbidden_uses(cx: &Context<'_>, id: ClassId) -> Vec<Finding> {
    let class = cx.classes.get(id);
    let origin = cx.launch.target.as_ref().map(|target| target.origin).unwrap_or_default();
    let unguarded = broken_references(&cx.classes, id).into_iter().filter(|broken| !broken.guarded);
    let findings = unguarded.filter_map(|broken| super::references::of_breakage(cx, class, &broken.cause));
    let is_optional = |finding: &Finding| {
        let requires =
            class.place.module.iter().flat_map(|&module| &cx.jvm.module(module).descriptor().requires);
        requires.into_iter().any(|one| one.is_static && *one.name == *finding.subject)
    };
    let about_modules = findings
        .filter(|finding| [code::MODULE_NOT_READ, code::PACKAGE_NOT_EXPORTED].contains(&finding.code));
    about_modules.filter(|finding| !is_optional(finding)).map(|finding| finding.at_least(origin)).collect()
}

fn hooks(cx: &Context<'_>, found: &mut Vec<Finding>) {
    for hook in cx.simulation.broken_hooks(&cx.classes) {
        let message = format!("the {} {} can't be used: {}", hook.role, hook.class, hook.reason);
        found.push(
            Finding::new(code::HOOK_NOT_LOADABLE, Error, &hook.class, message)
                .at(hook.origin)
                .fix("correct the class or its name, or remove the option"),
        );
    }
    let loader =
        cx.launch.system_loader.iter().map(|given| ("system class loader", &given.value, given.origin));
    for (role, class, origin) in
        loader.chain(cx.launch.agents.iter().map(|agent| ("agent", &agent.class, agent.origin)))
    {
        let message = format!("the code of the {role} {class} is not simulated, and can change what loads");
        found.push(
            Finding::new(code::CODE_NOT_SIMULATED, Note, class, message)
                .at(origin)
                .fix("nothing; describe any loaders that it makes in a layer file"),
        );
    }
}

struct Main<'a, 's> {
    cx: &'a Context<'s>,
    origin: Origin,
    setting: &'a Setting,
}

impl Main<'_, '_> {
    fn target(&self) -> Option<&Target> {
        self.cx.launch.target.as_ref().map(|target| &target.value)
    }

    fn unnamed(&self, finding: Finding) -> Finding {
        let jar = self
            .cx
            .inventory
            .own()
            .find(|holding| holding.origin == self.origin)
            .and_then(|holding| holding.jar());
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

    fn not_found(&self, name: &str) -> Finding {
        let cx = self.cx;
        let shown = redacted(name);
        let finding = Finding::new(
            code::MAIN_CLASS_NOT_FOUND,
            Error,
            &shown,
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

    /// A mangled argfile turns an option into the main class.
    fn misread(&self, finding: &Finding) -> Option<Finding> {
        let launch = self.cx.launch;
        let cause = launch.oversights.iter().find_map(|oversight| {
            let setting =
                launch.setting(oversight.origin).filter(|setting| setting.input == self.setting.input)?;
            let is_mangled = match oversight.kind {
                OversightKind::Argfile(Quirk::ByteOrderMark) => self.setting.value.starts_with('\u{feff}'),
                OversightKind::Argfile(_) => true,
                _ => false,
            };
            is_mangled.then(|| setting.place())
        })?;
        Some(finding.clone().following_key(code::ARGFILE_MISREAD, &cause).fix("mend the argfile"))
    }

    /// An unquoted space, or a wildcard that the shell expanded, leaves a word where the main class is expected.
    fn stray_word(&self, finding: &Finding) -> Option<Finding> {
        let (cx, launch) = (self.cx, self.cx.launch);
        let (origin, before) = launch.preceding(self.setting).filter(|_| self.setting.prefix.is_empty())?;
        let (start, first) = (before.words.as_ref()?.start, self.setting.words.as_ref()?.start);
        let text = |position: usize| launch.words[position].text.as_str();
        let is_class = |word: &str| {
            Query::with(&class_entry(word), QueryKind::Class, |query| {
                cx.jvm.find(LoaderId::APP, query, &mut ()).is_some()
            })
        };
        let joined = |end: usize| {
            [&*before.value].into_iter().chain((first..end).map(text)).collect::<Vec<_>>().join(" ")
        };
        let mut ends = (first + 1..launch.words.len().min(first + 9)).map(|end| (end, joined(end)));
        let rejoin = |finding: Finding, end: usize, value: &str| {
            finding.edit(Edit::Words(start..end, before.with_value(value)))
        };
        if before.meaning == Meaning::Other && Meaning::takes_value_on_some_release(&before.value) {
            let is_refused = launch.refusals.iter().any(|refusal| refusal.origin == origin);
            let cause = if is_refused { code::OPTION_REJECTED } else { code::OPTION_HAS_NO_EFFECT };
            return Some(
                finding.clone().following_key(cause, &before.shown()).fix("remove the option and its value"),
            );
        }
        if launch.follows_secret(self.setting) {
            let (end, value) =
                ends.find(|&(end, _)| text(end).starts_with('-') || is_class(text(end))).unzip();
            let message = format!(
                "the word after {} is taken for the main class, and there is no such class",
                before.shown()
            );
            let finding = Finding::new(code::MAIN_CLASS_NOT_FOUND, Error, before.shown(), message).at(origin);
            let finding =
                finding.fix("put the option in quotes if its value has a space; else correct the main class");
            let plausible = self.near_name(&finding, &self.setting.value).is_some() && end.is_none();
            return (!plausible).then(|| {
                end.zip(value).into_iter().fold(finding, |finding, (end, value)| rejoin(finding, end, &value))
            });
        }
        let exists =
            |path: &str| path.contains(' ') && cx.files.kind(path.trim_end_matches('*')) != PathKind::Missing;
        if let Some((end, value)) = ends.find(|(_, value)| value.split([PATH_SEPARATOR, '=']).any(exists)) {
            let split = format!(
                "{} was split at the space: {} got `{}`, and `{}` became the main class",
                before.input,
                before.flag(),
                before.value,
                self.setting.value
            );
            return Some(rejoin(
                finding.clone().note(split).fix(format!("put quotes around {value}")),
                end,
                &value,
            ));
        }
        let jars =
            (first..launch.words.len()).take_while(|&position| text(position).contains(".jar")).count();
        (jars > 0 && before.meaning == Meaning::ClassPath && first + jars < launch.words.len()).then(|| {
            let value = joined(first + jars).replace(' ', &PATH_SEPARATOR.to_string());
            let finding = finding
                .clone()
                .note("the class path ends at the first space, as when the shell expands a wildcard");
            rejoin(
                finding
                    .fix(format!("put the wildcard in quotes, or separate the jars with {PATH_SEPARATOR}")),
                first + jars,
                &value,
            )
        })
    }

    fn mistaken_form(&self, finding: &Finding) -> Option<Finding> {
        let written = match self.target()? {
            Target::Class(written) => written,
            Target::Jar { main_class: Ok(written), .. } => {
                return Some(self.renamed(finding.clone(), None, written.strip_suffix(".class")?));
            }
            _ => return None,
        };
        let module =
            written.split('/').next().filter(|name| self.cx.simulation.boot.unlimited.find(name).is_some());
        let is_file = self.cx.files.kind(written) == PathKind::File;
        let arguments = match written.strip_suffix(".class") {
            Some(name) => vec![name.into()],
            None if written.ends_with(".jar") && is_file => vec!["-jar".into(), written.clone()],
            None if written.starts_with('@') && self.setting.input != Input::CommandLine => {
                return Some(
                    finding
                        .clone()
                        .note("an argfile can't name another")
                        .fix("name both argfiles on the command line"),
                );
            }
            None if written.starts_with(['\u{2013}', '\u{2014}']) => {
                let dashes =
                    if written.starts_with('\u{2014}') || written[3..].contains('-') { "--" } else { "-" };
                vec![format!("{dashes}{}", &written[3..])]
            }
            None => module.map(|_| vec!["-m".into(), written.clone()])?,
        };
        Some(finding.clone().fix_by_replacing(arguments))
    }

    /// The class exists in the launch, where the launcher does not look.
    fn out_of_reach(&self, finding: &Finding, name: &str, entry: &str) -> Option<Finding> {
        let cx = self.cx;
        let sighting = Query::with(entry, QueryKind::Class, |query| cx.simulation.sightings(query))
            .into_iter()
            .next()?;
        let (root, _) = sighting.at();
        if let Some(declared) =
            super::entries::declared_name(root, entry).filter(|declared| class_entry(declared) != entry)
        {
            return Some(self.misplaced(finding, root.location(), entry, &declared));
        }
        let finding = finding.clone().note(format!("it is in {}", cx.short(root.location())));
        let module = match sighting {
            Sighting::Unresolved(module, ..) => module.name(),
            Sighting::Placed(place) => match place.module {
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
            Sighting::Replaced(module, ..) => {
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
            self.cx.inventory.own().filter(|holding| holding.module.is_none() && holding.jar().is_none());
        directories.find_map(|holding| {
            let file = holding
                .classes()
                .find(|file| file.strip_suffix(entry).is_some_and(|above| above.ends_with('/')))?;
            Some(self.misplaced(
                finding,
                holding.location(),
                file,
                &super::entries::declared_name(holding.root, file)?,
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
            Edit::Append(Meaning::ClassPath, self.cx.short(root)),
            Edit::Replace(self.origin, vec![declared.into()]),
        ];
        finding
            .fix(format!("put {} on the class path, and name {declared}", self.cx.short(root)))
            .edits(edits.into_iter().skip(usize::from(root == location)))
    }

    fn near_name(&self, finding: &Finding, name: &str) -> Option<Finding> {
        let module = self.cx.launch.boot.main_module.as_ref().map(|main| &*main.value);
        let holdings = self
            .cx
            .inventory
            .own()
            .filter(|holding| module.is_none() || holding.module.map(|own| own.name()) == module);
        let wanted = simple_name(name).len();
        let is_plausible = |entry: &&str| {
            (entry.len() - entry.rfind('/').map_or(0, |slash| slash + 1)).abs_diff(wanted + ".class".len())
                <= 3
        };
        let names: Vec<String> = holdings
            .flat_map(|holding| holding.classes().filter(is_plausible).filter_map(class_of))
            .collect();
        let mut same_class =
            names.iter().filter(|other| *other != name && simple_name(other) == simple_name(name));
        let only_namesake = same_class.next().filter(|_| same_class.next().is_none());
        let near = nearest(name, names.iter().map(String::as_str)).or(only_namesake.map(String::as_str))?;
        Some(self.renamed(finding.clone().note(format!("there is a class {near}")), module, near))
    }

    fn renamed(&self, finding: Finding, module: Option<&str>, class: &str) -> Finding {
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
            cx.inventory.own().filter(|holding| holding.module.is_none() && holding.jar().is_none());
        let jar = directories.find_map(|holding| {
            let jars = holding.names.iter().filter(|name| name.ends_with(".jar")).take(500);
            jars.map(|name| format!("{}/{name}", holding.location()))
                .find(|path| has_it(path))
                .map(|path| (holding, cx.short(path)))
        });
        if let Some((holding, jar)) = jar.filter(|_| matches!(self.target(), Some(Target::Class(_)))) {
            let finding = finding
                .clone()
                .note(format!("it is in {jar}"))
                .following_key(code::PATH_IGNORED, &cx.short(holding.location()));
            return Some(
                finding
                    .fix(format!("add {jar} to the class path"))
                    .edit(Edit::Append(Meaning::ClassPath, jar)),
            );
        }
        let replaced = cx
            .launch
            .oversights
            .iter()
            .filter(|oversight| matches!(oversight.kind, OversightKind::Overridden(_)));
        let mut replaced = replaced.filter_map(|oversight| cx.launch.setting(oversight.origin));
        let replaced = replaced.find(|setting| {
            setting.meaning == Meaning::ClassPath && setting.value.split(PATH_SEPARATOR).any(has_it)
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
