//! What `check` has to say about layers, bundles and Spring Boot, beyond the JVM's own faults.

use bootlayer_modules::osgi::{Bundle, Framework, LeftOut};

use crate::finding::code::{BUNDLE_NOT_INSTALLED, BUNDLE_NOT_RESOLVED, LAYER_NOT_MADE, RULE_NOT_SIMULATED};
use crate::finding::code::{
    INVALID_JAR, MAIN_CLASS_NOT_FOUND, MODULE_NOT_FOUND, PATH_NOT_FOUND, SPLIT_PACKAGE,
};
use crate::finding::{Finding, Severity};
use crate::launch::layers::SPRING_BOOT;
use crate::simulation::Simulation;
use crate::simulation::{LayerError, LayerErrorKind};
use crate::text::some_of;

/// What `check` has to say about the layer file and what it describes.
pub fn findings(simulation: &Simulation) -> Vec<Finding> {
    let built = &simulation.layers;
    let mut found: Vec<_> = built.failures.iter().map(not_made).collect();
    for framework in &built.frameworks {
        for (path, reason) in &framework.refused {
            let file = path.value.display().to_string();
            let message = format!("{} does not install {file}: {reason}", framework.name);
            let finding = Finding::new(BUNDLE_NOT_INSTALLED, Severity::Warning, file, message);
            found.push(finding.at(path.origin).fix("correct its manifest, or take it out of the bundles"));
        }
        found.extend(framework.bundles.iter().filter_map(|bundle| unresolved(simulation, framework, bundle)));
        found.extend(framework.bundles.iter().filter_map(|bundle| left_out(simulation, bundle)));
    }
    found.extend(spring_boot(simulation));
    found
}

fn not_made(error: &LayerError) -> Finding {
    use LayerErrorKind::*;
    let name = &error.name;
    let (code, subject, fix) = match &error.kind {
        MissingPath { path, coordinates: None } => {
            (PATH_NOT_FOUND, path, "correct the path, which is relative to the layer file")
        }
        MissingPath { path, .. } => (PATH_NOT_FOUND, path, "install it there; bootlayer downloads nothing"),
        LaterParent(_) => (LAYER_NOT_MADE, name, "move the parent's table above it"),
        UnknownParent(_) | UnknownLoader(_) => {
            (LAYER_NOT_MADE, name, "name a loader that `bootlayer resolve` lists")
        }
        NoModules(_) => (LAYER_NOT_MADE, name, "run it on JDK 9 or later"),
        ImportConflict { package, .. } => (
            SPLIT_PACKAGE,
            package,
            "set loaders = \"many\", or let the layer's modules read only one of the two",
        ),
        NotAWar { .. } => (LAYER_NOT_MADE, name, "name a WAR, or the directory that it was unpacked to"),
        BadSystemPackages(_) => (LAYER_NOT_MADE, name, "write each package as in Export-Package"),
        NoMainModule => (MODULE_NOT_FOUND, name, "name a module of one of the layers"),
    };
    Finding::new(code, Severity::Error, subject, error.to_string()).at(error.origin).fix(fix)
}

fn subject<'s>(simulation: &'s Simulation, bundle: &Bundle) -> &'s str {
    &simulation.jvm().loader(bundle.loader).name
}

fn unresolved(simulation: &Simulation, framework: &Framework, bundle: &Bundle) -> Option<Finding> {
    let failure = bundle.failure.as_ref()?;
    let message = format!("bundle {} {} does not resolve: {}", bundle.name, bundle.version, failure.reason);
    let finding = Finding::new(BUNDLE_NOT_RESOLVED, Severity::Error, subject(simulation, bundle), message)
        .at(bundle.origin)
        .fix(if failure.is_conflict {
            "install one version of that package, or change the version ranges so that all can import the same"
        } else {
            "install a bundle that provides what it needs, or loosen the need in its manifest"
        });
    // A bundle waits only for one that failed before it, so the chain ends.
    let waited_for = |bundle: &&Bundle| framework.bundles.get(bundle.failure.as_ref()?.waits_for?);
    let cause = std::iter::successors(Some(bundle), waited_for).skip(1).take(framework.bundles.len()).last();
    Some(Finding {
        caused_by: cause.map(|cause| (BUNDLE_NOT_RESOLVED, subject(simulation, cause).into())),
        ..finding
    })
}

fn left_out(simulation: &Simulation, bundle: &Bundle) -> Option<Finding> {
    let rules = bundle.left_out.iter().map(|rule| match rule {
        LeftOut::Uses => "`uses` constraints over a split package, or with too many wirings to try",
        LeftOut::ClassFilter => "`include` or `exclude` on an export",
        LeftOut::Extension => "extending the system bundle",
    });
    let message = format!("bundle {} relies on what is not simulated: {}", bundle.name, some_of(rules, 3));
    let finding = Finding::new(RULE_NOT_SIMULATED, Severity::Note, subject(simulation, bundle), message);
    (bundle.failure.is_none() && !bundle.left_out.is_empty())
        .then(|| finding.at(bundle.origin).fix("confirm the wiring in the framework itself"))
}

fn spring_boot(simulation: &Simulation) -> Vec<Finding> {
    let Some(launcher) = &simulation.layers.spring_boot else { return Vec::new() };
    let mut found = Vec::new();
    if let Some(first) = launcher.compressed.first() {
        let message = format!(
            "Spring Boot can't read {}: a nested jar must not be compressed",
            some_of(&launcher.compressed, 3)
        );
        let severity = if launcher.is_old { Severity::Error } else { Severity::Warning };
        let finding = Finding::new(INVALID_JAR, severity, first, message)
            .blaming(launcher.compressed.iter().map(String::as_str));
        found.push(
            finding
                .fix("pack the archive with Spring Boot's plugin, or with `jar --no-compress` or `zip -0`"),
        );
    }
    if launcher.needs_main_class && simulation.layers.main.is_none() {
        let message = "Spring Boot's launcher finds no Start-Class in the manifest";
        found.push(
            Finding::new(MAIN_CLASS_NOT_FOUND, Severity::Error, "Start-Class", message)
                .fix("name the application's main class in Start-Class"),
        );
    }
    if launcher.has_unknown_settings {
        let message = "loader.path or loader.main has a placeholder whose value is not on the command line";
        found.push(
            Finding::new(RULE_NOT_SIMULATED, Severity::Warning, SPRING_BOOT, message)
                .fix("give that value with -D"),
        );
    }
    found.into_iter().map(|finding| finding.at(launcher.origin)).collect()
}
