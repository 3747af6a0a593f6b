//! The findings of `link`: the linker's, and those of `check` without which they would mislead.

use bootlayer_modules::define::Classes;
use bootlayer_modules::start::StartFailure;

use super::check;
use super::link::{BlindSpot, Options, UnknownEntry, analyse, blind_spots, findings, recorded};
use crate::finding::{Finding, Reach, Severity, code, settle};
use crate::simulation::Simulation;

/// What linking a launch finds.
#[derive(Clone, Debug, Default)]
pub struct Linkage {
    /// Worst first, each with `exception`, `class` and `reach`.
    pub findings: Vec<Finding>,
    /// The runtime's modules that the code needs, less those that the others bring, as jlink takes them.
    pub jdk_modules: Vec<String>,
    /// Where code makes loaders of its own, whose classes were not linked.
    pub blind_spots: Vec<BlindSpot>,
    /// How many classes were scanned.
    pub classes: usize,
    /// For how many of them the scan of an earlier link still held.
    pub reused: usize,
}

/// The linkage errors that a launch can meet. One that does not start has the errors of `check` too.
pub fn link(simulation: &Simulation, options: Options<'_>) -> Result<Linkage, UnknownEntry> {
    link_beside(simulation, options, &check::findings(simulation))
}

/// `checked` are the findings of `check` on this launch.
pub(crate) fn link_beside(
    simulation: &Simulation,
    options: Options<'_>,
    checked: &[Finding],
) -> Result<Linkage, UnknownEntry> {
    if !simulation.boots() {
        return Ok(Linkage { findings: of_start(simulation, checked, Vec::new()), ..Linkage::default() });
    }
    analyse(simulation, options, &[], |analysis| {
        let (mut found, blind_spots) =
            rayon::join(|| analysis.cx.grouped(&analysis.faults), || blind_spots(analysis));
        let providers = analysis.lookups.jdk_providers().into_keys();
        let jdk_modules = findings::jdk_modules(simulation.jvm(), analysis.graph.scans, providers, &found);
        found.extend(analysis.lookups.of_whole_launch());
        let mut found = recorded::with_lost_files(analysis.cx, found);
        found.extend(findings::jdk_uses(analysis));
        found.extend(also_of_check(simulation, checked, &found));
        let mut found = of_start(simulation, checked, found);
        if analysis.graph.scans.count == 0 && analysis.faults.is_empty() && simulation.runs() {
            found.push(nothing_to_link());
        }
        Linkage {
            findings: settle(found),
            jdk_modules,
            blind_spots,
            classes: analysis.graph.scans.count,
            reused: analysis.graph.scans.reused,
        }
    })
}

/// The same without its notes, for judging a fix. Most of the wording of a large launch goes into those.
pub(crate) fn errors_and_warnings(
    simulation: &Simulation,
    options: Options<'_>,
    checked: &[Finding],
) -> Result<Vec<Finding>, UnknownEntry> {
    if !simulation.boots() {
        return Ok(of_start(simulation, checked, Vec::new()));
    }
    analyse(simulation, options, &[], |analysis| {
        let mut found =
            analysis.cx.grouped(analysis.faults.iter().filter(|fault| fault.reach <= Reach::Possible));
        found.extend(analysis.lookups.of_whole_launch());
        let mut found = recorded::with_lost_files(analysis.cx, found);
        found.extend(also_of_check(simulation, checked, &found));
        settle(of_start(simulation, checked, found))
    })
}

/// The warnings of `check` that keep `link` from seeing a whole launch, and those on providers that `found` lacks.
fn also_of_check(simulation: &Simulation, checked: &[Finding], found: &[Finding]) -> Vec<Finding> {
    // A launcher that starts can still fail to hand over.
    let runs = simulation.runs();
    let is_found = |provider: &String| {
        found
            .iter()
            .any(|finding| finding.code == code::SERVICE_PROVIDER_BROKEN && finding.subject == *provider)
    };
    let is_wanted = |finding: &&Finding| match finding.code {
        code::PATH_UNREADABLE | code::MAIN_CLASS_NOT_FOUND | code::MAIN_CLASS_UNUSABLE => true,
        code::INVALID_JAR => simulation.layers.spring_boot.is_some(),
        code::BUNDLE_NOT_RESOLVED => true,
        code::SERVICE_PROVIDER_BROKEN => !finding.faults.keys().all(is_found),
        _ => false,
    };
    let is_loud = |finding: &&Finding| {
        finding.severity == Severity::Warning || finding.severity == Severity::Error && runs
    };
    let reach = |finding: &Finding| {
        if finding.severity == Severity::Error { Reach::Certain } else { Reach::Possible }
    };
    checked
        .iter()
        .filter(is_loud)
        .filter(is_wanted)
        .map(|finding| with_link_details(finding.clone(), None, None, reach(finding)))
        .collect()
}

/// The finding for a launch without a class of its own.
fn nothing_to_link() -> Finding {
    let message = "there is no class to link: the class path and the module path hold none";
    let finding = Finding::new(code::NOTHING_TO_LINK, Severity::Error, "launch", message).fix(
        "give the java command line after --, with the application's jars or the directory at the root of its \
         packages, as in: bootlayer link -- java -cp 'target/classes:lib/*' app.Main",
    );
    with_link_details(finding, None, None, Reach::Unreached)
}

fn with_link_details(
    mut finding: Finding,
    exception: Option<&str>,
    class: Option<&str>,
    reach: Reach,
) -> Finding {
    finding.exception = finding.exception.or(exception.map(String::from));
    finding.class = finding.class.or(class.map(String::from));
    finding.reached(reach)
}

/// Puts the errors of `check` before these findings, if the launch does not start.
pub(super) fn of_start(
    simulation: &Simulation,
    checked: &[Finding],
    mut found: Vec<Finding>,
) -> Vec<Finding> {
    if simulation.runs() {
        return found;
    }
    let failure = simulation.boots().then(|| simulation.start(&Classes::new(simulation.jvm())).err());
    let (exception, class) =
        match failure.as_ref().map(|failure| failure.as_ref().map(|failure| &failure.kind)) {
            None => (simulation.errors().first().and_then(|error| error.exception), None),
            Some(Some(StartFailure::Unloadable(_, error))) => {
                (Some(error.throwable.exception), Some(error.class.clone()))
            }
            Some(Some(StartFailure::Unlinkable(_, failure))) => (
                Some(failure.throwable.exception),
                failure.load_error.as_ref().map(|error| error.class.clone()),
            ),
            Some(_) => (None, None),
        };
    let is_same =
        |finding: &Finding| finding.severity == Severity::Error && finding.exception.as_deref() == exception;
    if found.iter().any(is_same) {
        return found;
    }
    let errors = checked
        .chunk_by(|_, next| next.caused_by.is_some())
        .filter(|group| group[0].severity == Severity::Error)
        .flatten();
    let with_details = |finding| with_link_details(finding, exception, class.as_deref(), Reach::Certain);
    let errors: Vec<Finding> = errors.cloned().map(with_details).collect();
    found.retain(|finding| errors.iter().all(|error| error.key() != finding.key()));
    [errors, found].concat()
}
