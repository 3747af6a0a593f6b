//! What `check` has to say about layers, bundles and Spring Boot, beyond the JVM's own faults.

use bootlayer_modules::loader::SpringLauncher;
use bootlayer_modules::osgi::{Bundle, Framework, LeftOut};

use crate::finding::code::{BUNDLE_NOT_INSTALLED, BUNDLE_NOT_RESOLVED, LAYER_NOT_MADE, RULE_NOT_SIMULATED};
use crate::finding::code::{MAIN_CLASS_NOT_FOUND, MODULE_NOT_FOUND, PATH_NOT_FOUND, SPLIT_PACKAGE};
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
        found.extend(left_out(simulation, framework));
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
        UnknownParent(_) => (LAYER_NOT_MADE, name, "name a loader that `bootlayer resolve` lists"),
        NoModules(_) => (LAYER_NOT_MADE, name, "run it on JDK 9 or later"),
        ImportConflict { package, .. } => (
            SPLIT_PACKAGE,
            package,
            "set loaders = \"many\", or let the layer's modules read only one of the two",
        ),
        NotAWar { .. } => (LAYER_NOT_MADE, name, "build the WAR again"),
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
        .fix("install a bundle that provides what it needs, or loosen the need in its manifest");
    // A bundle waits only for one that failed before it, so the chain ends.
    let waited_for = |bundle: &&Bundle| framework.bundles.get(bundle.failure.as_ref()?.waits_for?);
    let cause = std::iter::successors(Some(bundle), waited_for).skip(1).take(framework.bundles.len()).last();
    Some(Finding {
        caused_by: cause.map(|cause| (BUNDLE_NOT_RESOLVED, subject(simulation, cause).into())),
        ..finding
    })
}

fn left_out(simulation: &Simulation, framework: &Framework) -> Vec<Finding> {
    let note = |subject: &str, message: String| {
        Finding::new(RULE_NOT_SIMULATED, Severity::Note, subject, message)
            .fix("confirm the wiring in the framework itself")
    };
    let (mut found, mut harmless) = (Vec::new(), Vec::new());
    for bundle in framework.bundles.iter().filter(|bundle| bundle.failure.is_none()) {
        let rules = bundle.left_out.iter().filter_map(|rule| match rule {
            LeftOut::Uses(None) => {
                harmless.push(bundle);
                None
            }
            LeftOut::Uses(Some(package)) => {
                Some(format!("a `uses` constraint on {package}, which has several exporters"))
            }
            LeftOut::Substitution(package) => {
                Some(format!("the withdrawal of {package} by an exporter that imports it"))
            }
            LeftOut::ClassFilter => Some("`include` or `exclude` on an export".into()),
            LeftOut::NativeCode => Some("Bundle-NativeCode".into()),
            LeftOut::Extension => Some("extending the system bundle".into()),
        });
        let rules = some_of(rules, 4);
        if !rules.is_empty() {
            let message = format!("bundle {} relies on what is not simulated: {rules}", bundle.name);
            found.push(note(subject(simulation, bundle), message).at(bundle.origin));
        }
    }
    if let Some(first) = harmless.first() {
        let names = some_of(harmless.iter().map(|bundle| &bundle.name), 8);
        let message = format!("the `uses` constraints of {names} are not simulated");
        let finding = note(&framework.name, message).note("no package in them has a second exporter");
        found.push(finding.at(first.origin).fix("nothing, while that is so"));
    }
    found
}

fn spring_boot(simulation: &Simulation) -> Option<Finding> {
    let (launcher, origin) = simulation.layers.launcher?;
    let finding =
        if simulation.jvm().find_loader(SPRING_BOOT).is_none() && launcher != SpringLauncher::Properties {
            let message = "Spring Boot's launcher finds no Start-Class in the manifest";
            Finding::new(MAIN_CLASS_NOT_FOUND, Severity::Error, "Start-Class", message)
                .fix("name the application's main class in Start-Class")
        } else if launcher == SpringLauncher::Properties {
            let message = "what PropertiesLauncher takes from loader.path and loader.main is not simulated";
            Finding::new(RULE_NOT_SIMULATED, Severity::Note, SPRING_BOOT, message)
                .fix("describe those paths as a loader in a layer file")
        } else {
            return None;
        };
    Some(finding.at(origin))
}
