//! From a launch on the class path to one on the module path that behaves the same.

mod descriptors;
mod line;
mod output;

use std::path::Path;

use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::parallel;
use bootlayer_modules::source::internal_name_of;
use hashbrown::HashSet;
use serde::Serialize;

use super::placement::{Place, Placement};
use super::{PlanError, ensure_runs};
use crate::analysis::link::usage;
use crate::analysis::link::{Options, Reach, analyse};
use crate::analysis::{check, linkage};
use crate::finding::{Edit, Finding, Severity};
use crate::launch::{Invocation, Setup};
use crate::query::RuntimeInfo;
use crate::render::shell::quoted;
use crate::simulation::Simulation;
use crate::text::{Text, counted, file_name, some_of};
pub(super) use line::Planner;
#[cfg(feature = "cli")]
pub(crate) use output::in_argfile;
use output::link_jars;

/// Each round that does not boot moves a jar to the class path.
const MOST_LINKS: usize = 6;
/// Where a plan that is not written has its links.
const DEFAULT_DIRECTORY: &str = "modules";

/// The answer of `modularize`. It serialises to its JSON.
#[derive(Debug, Serialize)]
pub struct ModulePlan {
    /// The runtime that it was checked on.
    pub runtime: RuntimeInfo,
    /// The whole command line, less the application's arguments. Secrets in it are hidden.
    pub args: Vec<String>,
    /// Each element of the class path, in its order.
    pub jars: Vec<PlannedJar>,
    /// Whether the line names links that only `--write` makes.
    pub needs_write: bool,
    /// The files that were written.
    pub written: Vec<String>,
    /// What the plan can't know.
    pub doubts: Vec<String>,
}

/// A jar or directory in a plan.
#[derive(Debug, Serialize)]
pub struct PlannedJar {
    /// Where it is now.
    pub path: String,
    /// `module-path`, `patch`, `class-path` or `dropped`.
    pub place: &'static str,
    /// The module that it is, or is patched into.
    pub module: Option<String>,
    /// The reason.
    pub why: String,
}

pub(super) fn ensure_plannable(simulation: &Simulation) -> Result<(), PlanError> {
    ensure_runs(simulation)?;
    let reason = match () {
        () if simulation.setup.files.root().is_some() => {
            "a plan names files, and these lie in an archive; unpack it, and give the directory"
        }
        () if simulation.layers.application.is_some() => {
            "the application's jars are behind a loader of its own; give a launch that has them on the class path"
        }
        () if simulation
            .jvm()
            .loader(LoaderId::APP)
            .path
            .elements()
            .iter()
            .all(|one| one.root.source.as_jar().is_none() && one.origin == Default::default()) =>
        {
            "the launch has no class path"
        }
        () => return Ok(()),
    };
    Err(PlanError::Unsuitable(reason.into()))
}

fn faults(findings: &[Finding]) -> impl Iterator<Item = &String> {
    findings
        .iter()
        .filter(|finding| finding.severity != Severity::Note)
        .flat_map(|finding| finding.faults.keys())
}

impl ModulePlan {
    /// Finds a plan and checks it by simulation. With `directory`, it also writes its files there.
    pub fn of(
        simulation: &Simulation,
        options: Options<'_>,
        directory: Option<&Path>,
    ) -> Result<Self, PlanError> {
        ensure_plannable(simulation)?;
        let (usage, known) = analyse(simulation, options, &[], |analysis| {
            let loud =
                || analysis.cx.grouped(analysis.faults.iter().filter(|fault| fault.reach <= Reach::Possible));
            let (usage, mut found) = rayon::join(|| usage::of(analysis), loud);
            found.extend(analysis.lookups.of_whole_launch());
            let targets = analysis.faults.iter().map(|fault| fault.site.fault.target());
            (usage, HashSet::from_iter(targets.chain(faults(&found).cloned())))
        })?;
        let scratch =
            tempfile::tempdir().map_err(|error| PlanError::Io("a temporary directory".into(), error))?;
        let mut planner = Planner::new(simulation, Placement::of(simulation), &usage);
        let planned = planner.check(scratch.path(), options, &known)?;
        let links = directory.map_or(Ok(DEFAULT_DIRECTORY.into()), std::path::absolute).unwrap_or_default();
        let written = directory
            .map(|directory| output::write(&planner, &planned, directory, &planner.args(&links, true)))
            .transpose()?;
        let jar = |(at, jar): (usize, &super::placement::Jar<'_>)| PlannedJar {
            path: jar.root.location().into(),
            place: match jar.place {
                Place::Module => "module-path",
                Place::Patch(_) => "patch",
                Place::ClassPath => "class-path",
                Place::Dropped => "dropped",
            },
            module: planner.placement.module_of(at).map(|module| module.name.to_string()),
            why: jar.why.clone(),
        };
        Ok(Self {
            runtime: RuntimeInfo::of(simulation),
            args: planner.args(&links, false),
            jars: planner.placement.jars.iter().enumerate().map(jar).collect(),
            needs_write: written.is_none()
                && planner.placement.jars.iter().any(|jar| jar.module().is_some() && jar.link.is_some()),
            written: written.unwrap_or_default(),
            doubts: doubts(&planner),
        })
    }

    /// The count, each jar that is not a module as it is, and the command line.
    pub fn write(&self, verbose: bool, text: &mut Text) {
        let modules = self.jars.iter().filter(|jar| jar.place == "module-path").count();
        text.line(format_args!(
            "{modules} of {} can be modules of their own on JDK {}",
            counted(self.jars.len(), "jar"),
            self.runtime.version
        ));
        let shown = self.jars.iter().filter(|jar| verbose || jar.place != "module-path");
        text.table(&Vec::from_iter(
            shown.map(|jar| [file_name(&jar.path).into(), jar.place.into(), jar.why.clone()]),
        ));
        self.doubts.iter().for_each(|doubt| text.line(format_args!("note: {doubt}")));
        text.line("");
        text.line(
            "in simulation this boots, links with no new fault, and takes every class from the same jar:",
        );
        match self.written.first().filter(|_| !verbose) {
            Some(argfile) => text.line(format_args!("  java {}", quoted(&format!("@{argfile}")))),
            None => text.line(format_args!(
                "  java {}",
                Vec::from_iter(self.args.iter().map(|word| quoted(word))).join(" ")
            )),
        }
        self.written
            .iter()
            .filter(|path| !path.ends_with(".jar"))
            .for_each(|path| text.line(format_args!("wrote {path}")));
        if self.needs_write {
            text.line(format_args!("that line needs links to the jars that have no legal name, which --write {DEFAULT_DIRECTORY} makes"));
        }
    }
}

fn doubts(planner: &Planner<'_>) -> Vec<String> {
    let Planner { simulation, usage, .. } = planner;
    let readers = usage.roots.iter().filter(|(_, root)| root.words.contains("java.class.path"));
    let readers = some_of(readers.map(|(location, _)| simulation.brief(location)), 3);
    let narrowing = if simulation.setup.recording.is_some() {
        ""
    } else {
        "; --replay with a recording adds what a run loaded"
    };
    let mut doubts = vec![
        format!("an explicit module is closed to reflection and to look-ups of its resources, and names that are made at run time are not seen{narrowing}"),
        "modules have no order, so providers can come in another; and a package in a module has no version from its manifest".into(),
    ];
    doubts.extend((!readers.is_empty()).then(|| match planner.keeps_class_path() {
        true => format!(
            "the modules are listed on the class path too, since java.class.path is read by {readers}"
        ),
        false => format!("java.class.path no longer lists the modules, and is read by {readers}"),
    }));
    doubts
}

impl Planner<'_> {
    fn simulate(&self, links: &Path) -> Result<Simulation, PlanError> {
        link_jars(&self.placement, links)?;
        let setup = &self.simulation.setup;
        let invocation = Invocation {
            args: [self.args(links, true), self.application_arguments()].concat(),
            ..setup.invocation.clone()
        };
        Ok(Setup { invocation, ..setup.clone() }.simulate())
    }

    /// Mends the plan until it starts. Gives its simulation.
    pub fn start(&mut self, links: &Path) -> Result<Simulation, PlanError> {
        loop {
            let planned = self.simulate(links)?;
            if planned.runs() {
                return Ok(planned);
            }
            let errors = Vec::from_iter(
                check::findings(&planned).into_iter().filter(|one| one.severity == Severity::Error),
            );
            self.mend(&errors)?;
        }
    }

    /// Mends it until it also has no fault beyond the known ones.
    fn check(
        &mut self,
        links: &Path,
        options: Options<'_>,
        known: &HashSet<String>,
    ) -> Result<Simulation, PlanError> {
        for _ in 0..MOST_LINKS {
            let mut planned = self.start(links)?;
            while let Some((at, class)) = self.class_that_moves(&planned) {
                self.demote(at, format!("in a module, it would change which copy of {class} loads"))?;
                planned = self.start(links)?;
            }
            let mut found = linkage::errors_and_warnings(&planned, options, &[])?;
            found.retain(|one| {
                one.subject != "dependencies"
                    && faults(std::slice::from_ref(one)).any(|fault| !known.contains(fault))
            });
            if found.is_empty() {
                return Ok(planned);
            }
            self.mend(&found)?;
        }
        Err(PlanError::Unsuitable("each attempt brought a new fault".into()))
    }

    /// Adds the options that findings ask for, or else moves a jar that they blame to the class path.
    fn mend(&mut self, findings: &[Finding]) -> Result<(), PlanError> {
        let mut is_changed = false;
        for finding in findings {
            let added = finding
                .edits
                .iter()
                .filter_map(|edit| if let Edit::Add(words) = edit { Some(words.join("=")) } else { None });
            let added = Vec::from_iter(
                added.filter(|option| option.starts_with("--add-") && !self.more_options.contains(option)),
            );
            let is_named = |at: &usize| {
                let module = self.placement.module_of(*at).map(|module| &*module.name);
                let jar = &self.placement.jars[*at];
                let is_its =
                    |name: &String| name == file_name(jar.root.location()) || Some(name) == jar.link.as_ref();
                module.is_some_and(|name| {
                    finding.libraries.iter().any(is_its)
                        || finding.subject.split([',', ' ']).any(|part| part == name)
                })
            };
            let blamed = (0..self.placement.jars.len()).filter(is_named);
            match blamed
                .min_by_key(|&at| self.placement.module_of(at).is_some_and(|module| module.is_automatic()))
            {
                _ if !added.is_empty() => self.more_options.extend(added),
                Some(at) => self.demote(at, format!("as a module it would fail: {}", finding.message))?,
                None => continue,
            }
            is_changed = true;
        }
        let first = findings.first().map_or("it would not start", |finding| &finding.message);
        is_changed.then_some(()).ok_or_else(|| PlanError::Unsuitable(format!("on the module path, {first}")))
    }

    fn demote(&mut self, at: usize, why: String) -> Result<(), PlanError> {
        if self.placement.jars[at].place == Place::ClassPath {
            return Err(PlanError::Unsuitable(format!("{} has no place: {why}", self.placement.name(at))));
        }
        self.placement.jars[at].stay(why);
        self.placement.settle();
        Ok(())
    }

    /// A jar that is in a module, and a class of it that would come from elsewhere than it does now.
    fn class_that_moves(&self, planned: &Simulation) -> Option<(usize, String)> {
        let moved = |at: &usize| {
            let root = self.placement.jars[*at].root;
            let moves = |entry: &str| {
                let [before, after] =
                    [self.simulation, planned].map(|side| side.jvm().find_class_file(LoaderId::APP, entry));
                let is_same = |(old, new): (&str, &str)| {
                    old == new || same_file::is_same_file(old, new).unwrap_or(false)
                };
                // What the JDK hides today stays absent where its module is not resolved.
                before.is_some_and(|old| {
                    !old.root.location().starts_with("jrt:")
                        && !after.is_some_and(|new| is_same((old.root.location(), new.root.location())))
                })
            };
            let mut last_package = "";
            let names = root.names();
            let mut entries = names
                .iter()
                .filter(|name| !name.starts_with("META-INF/") && !name.ends_with("module-info.class"));
            let is_shared = matches!(self.placement.jars[*at].place, Place::Patch(_));
            entries.find_map(|entry| {
                let (class, package) =
                    (internal_name_of(entry)?, bootlayer_modules::source::directory_of(entry));
                let is_new_package = std::mem::replace(&mut last_package, package) != package;
                ((is_shared || is_new_package) && moves(entry)).then(|| (*at, class.replace('/', ".")))
            })
        };
        let all = Vec::from_iter(0..self.placement.jars.len());
        parallel::map(&all, moved).into_iter().flatten().next()
    }
}
