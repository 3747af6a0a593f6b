//! Who brought each jar at fault, which version lost, and whether that one would do.

use std::cell::LazyCell;

use bootlayer_modules::descriptor::names::package_of;
use hashbrown::HashSet;

use super::{BuildTool, Dependency, Project, Row, artifact};
use crate::analysis::link::Options;
use crate::analysis::{check, linkage};
use crate::finding::{Finding, Severity, code};
use crate::launch::Setup;
use crate::simulation::libraries::likeness;
use crate::text::some_of;
use crate::verdict::Report;

/// Each costs a download and a link.
const MOST_TRIALS: usize = 12;
const MOST_BLAMED: usize = 3;

/// A version that something asks for, and that the build tool did not choose.
struct Lost<'a> {
    chosen: &'a Dependency,
    version: &'a str,
    /// Empty where the project itself asks for it.
    asked_by: &'a str,
}

/// What a run can fail on. A finding with no such list stands for itself.
fn faults(findings: &[Finding]) -> HashSet<String> {
    let of_finding = |one: &Finding| match one.faults.is_empty() && one.code != code::LIBRARY_MISMATCH {
        true => vec![format!("{} {}", one.code, one.class.as_ref().unwrap_or(&one.subject))],
        false => one.faults.keys().cloned().collect(),
    };
    findings.iter().filter(|one| one.severity != Severity::Note).flat_map(of_finding).collect()
}

impl Project {
    /// Adds what the dependency graph tells to each error and warning. A fault of linking that a lost version clears is
    /// a conflict beyond doubt, so it becomes an error.
    pub fn advise(&self, report: &mut Report<'_>, options: Options<'_>, tool: &mut dyn BuildTool) {
        let Setup { runtime, files, .. } = &report.simulation.setup;
        let faults_of = |project: &Self| {
            let launch = Setup {
                layers: report.simulation.setup.layers.clone(),
                ..project.setup(runtime.clone(), files.clone())
            }
            .simulate();
            linkage::errors_and_warnings(&launch, options, &check::findings(&launch))
                .ok()
                .map(|found| faults(&found))
        };
        let before = LazyCell::new(|| faults_of(self).unwrap_or_default());
        let (mut lost_rows, mut mended, mut trials) = (None, self.clone(), 0);
        for group in report.findings.chunk_by_mut(|_, next| next.caused_by.is_some()) {
            let (own_faults, cause) = (faults(group), &mut group[0]);
            let blamed = Vec::from_iter(
                cause.libraries.iter().filter_map(|jar| self.dependency_in(jar)).take(MOST_BLAMED),
            );
            if cause.severity == Severity::Note {
                continue;
            }
            let is_absent = cause.code == code::LIBRARY_MISSING && self.explain_absence(cause, &blamed, tool);
            let rows: &[Row] = if is_absent || blamed.is_empty() {
                &[]
            } else {
                lost_rows.get_or_insert_with(|| tool.ask(&["lost"]))
            };
            let lost = Vec::from_iter(blamed.iter().flat_map(|chosen| lost_to(chosen, rows)));
            let notes = blamed.iter().map(|one| self.provenance(one, &lost));
            cause.notes.extend(notes);
            if cause.reach.is_none() || lost.is_empty() {
                continue;
            }
            let mut tried = Vec::new();
            let cure = lost.iter().find_map(|one| {
                trials += 1;
                let trial = (trials <= MOST_TRIALS).then(|| mended.with_version(one, tool))??;
                tried.push(format!("{} {}", artifact(&one.chosen.id), one.version));
                let after = faults_of(&trial)?;
                (after.is_disjoint(&own_faults) && after.is_subset(&before)).then_some((one, trial))
            });
            match cure {
                Some((one, trial)) => {
                    (cause.fix, mended) = (self.entry(one), trial);
                    cause.details.insert(
                        "version_that_works".into(),
                        format!("{}:{}", one.chosen.id, one.version).into(),
                    );
                    cause.is_denied_warning |= cause.severity == Severity::Warning;
                    cause.severity = Severity::Error;
                }
                None if tried.is_empty() => {
                    cause.notes.push("the versions that lost could not be tried".into())
                }
                None => cause.notes.push(format!(
                    "no version that lost clears this without a new fault; tried {}",
                    some_of(tried, 4)
                )),
            }
        }
    }

    fn provenance(&self, chosen: &Dependency, lost: &[Lost<'_>]) -> String {
        let own = if self.is_gradle { "your build" } else { "your POM" };
        let from = match &chosen.via[..] {
            [] => own.into(),
            via => format!("{own} through {}", Vec::from_iter(via.iter().map(|id| artifact(id))).join(" > ")),
        };
        let rival = |one: &Lost<'_>| {
            format!(
                "{}, which {} asks for",
                one.version,
                if one.asked_by.is_empty() { own } else { artifact(one.asked_by) }
            )
        };
        let (name, version) = (artifact(&chosen.id), &chosen.version);
        match some_of(lost.iter().filter(|one| one.chosen.id == chosen.id).map(rival), 3) {
            rivals if rivals.is_empty() => format!("{name} {version} comes from {from}"),
            rivals => format!("{name} {version}, from {from}, was chosen over {rivals}"),
        }
    }

    /// The same project with a version that lost, and with what that one needs besides.
    fn with_version(&self, lost: &Lost<'_>, tool: &mut dyn BuildTool) -> Option<Self> {
        let brought =
            Self::from_rows(&tool.ask(&["resolve", &format!("{}:{}", lost.chosen.id, lost.version)]))
                .ok()?
                .dependencies;
        let (mut trial, other) = (self.clone(), brought.iter().find(|one| one.id == lost.chosen.id)?);
        trial.dependencies.iter_mut().find(|one| one.id == other.id)?.clone_from(other);
        let more = Vec::from_iter(
            brought.iter().filter(|one| trial.dependencies.iter().all(|known| known.id != one.id)),
        );
        trial.dependencies.extend(more.into_iter().cloned());
        Some(trial)
    }

    fn entry(&self, Lost { chosen, version, .. }: &Lost<'_>) -> String {
        let (group, name) = chosen.id.split_once(':').unwrap_or_default();
        let dependency = format!(
            "<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version></dependency>"
        );
        let what = format!("{name} {version} clears this, and brings no new fault.");
        match (self.is_gradle, chosen.via.is_empty()) {
            (true, true) => format!(
                "{what} Drop the version from your own dependency on it, and add: {}",
                constraint(chosen, version)
            ),
            (true, false) => format!("{what} Add to your build file: {}", constraint(chosen, version)),
            (false, true) => format!(
                "{what} Your POM names it itself, which <dependencyManagement> does not override, so change that to: {dependency}"
            ),
            (false, false) => {
                format!("{what} Put this first in your POM's <dependencyManagement>: {dependency}")
            }
        }
    }

    /// Says why the graph lacks a library that a jar declares, if one does.
    fn explain_absence(
        &self,
        finding: &mut Finding,
        users: &[&Dependency],
        tool: &mut dyn BuildTool,
    ) -> bool {
        let package = package_of(finding.class.as_deref().unwrap_or_default());
        let mut declared = Vec::new();
        for user in users.iter().map(|user| format!("{}:{}", user.id, user.version)).chain([String::new()]) {
            for row in tool.ask(&["declared", &user]) {
                let Ok([_, id, version, how]) = <[String; 4]>::try_from(row) else { continue };
                let fit = id.split_once(':').and_then(|(group, name)| likeness(group, name, package));
                declared.extend(
                    fit.filter(|_| self.dependencies.iter().all(|one| one.id != id))
                        .map(|fit| (fit, user.clone(), id, version, how)),
                );
            }
        }
        let Some((_, user, id, version, how)) = declared.into_iter().rev().max_by_key(|one| one.0) else {
            return false;
        };
        let (user, id) =
            (if user.is_empty() { "your POM" } else { artifact(&user) }, format!("{id}:{version}"));
        let (note, fix) = match &*how {
            "optional" => (
                format!("{user} declares {id} as optional"),
                format!("if you use that feature, add {id} to your dependencies"),
            ),
            "provided" => (
                format!("{user} declares {id} as provided"),
                format!("unless a container provides it, add {id} with the scope runtime"),
            ),
            _ => (
                format!("{user} needs {id}, which is excluded"),
                format!("take out the exclusion of {}", artifact(&id)),
            ),
        };
        finding.notes.push(note);
        finding.fix = fix;
        true
    }
}

fn constraint(chosen: &Dependency, version: &str) -> String {
    format!(
        "dependencies {{ constraints {{ implementation(\"{}\") {{ version {{ strictly(\"{version}\") }} }} }} }}",
        chosen.id
    )
}

/// The newest first.
fn lost_to<'a>(chosen: &'a Dependency, rows: &'a [Row]) -> Vec<Lost<'a>> {
    let lost = |row: &'a Row| match &row[..] {
        [_, id, version, asked_by] if *id == chosen.id && *version != chosen.version => {
            Some(Lost { chosen, version, asked_by })
        }
        _ => None,
    };
    let mut all = Vec::from_iter(rows.iter().filter_map(lost));
    all.sort_by_key(|one| {
        std::cmp::Reverse((
            Vec::from_iter(one.version.split(['.', '-']).map_while(|part| part.parse::<u64>().ok())),
            one.version,
        ))
    });
    all.dedup_by_key(|one| one.version);
    all
}
