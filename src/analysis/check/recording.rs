//! What was inferred from a recording, and where a layer file differs from it.

use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::source::{PathKind, class_entry};

use super::Context;
use crate::finding::Severity::{Note, Warning};
use crate::finding::{Finding, code};
use crate::launch::recording::{APP, Recording};
use crate::text::{counted, some_of};

pub(super) fn check(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    let inferred = cx.jvm.loaders().filter(|(_, loader)| loader.order.kind() == "inferred");
    let inferred = some_of(inferred.map(|(_, loader)| &loader.name), 5);
    if !inferred.is_empty() {
        let message = format!("the path and order of {inferred} are inferred from what a run did");
        found.push(
            Finding::new(code::RULE_NOT_SIMULATED, Note, "inferred", message)
                .fix("to correct them, edit what --write-layers writes"),
        );
    }
    let setup = &cx.simulation.setup;
    if let (Some(recording), Some(_)) = (&setup.recording, &setup.layers.file) {
        let loaders = cx.simulation.recorded_loaders(recording);
        (APP + 1..loaders.len()).for_each(|id| found.extend(differences(cx, recording, &loaders, id)));
        let unused = cx.jvm.loaders().filter(|&(id, _)| id > LoaderId::APP && !loaders.contains(&Some(id)));
        found.extend(unused.map(|(_, loader)| {
            let message = format!(
                "the layer file has the loader {}, and the run loaded no class from its files",
                loader.name
            );
            Finding::new(code::LAYER_FILE_DIFFERS, Note, &loader.name, message)
                .fix("take it out, or record a run that uses it")
        }));
    }
}

fn differences(
    cx: &Context<'_, '_>,
    recording: &Recording,
    loaders: &[Option<LoaderId>],
    id: usize,
) -> Vec<Finding> {
    let differs = |subject: String, message, fix: String| {
        Finding::new(code::LAYER_FILE_DIFFERS, Warning, subject, message).fix(fix)
    };
    let exists =
        |source: &String| cx.files.kind(source.split("!/").next().unwrap_or(source)) != PathKind::Missing;
    let sources = Vec::from_iter(recording.sources_of(id).into_iter().filter(exists));
    let Some(loader) = loaders[id] else {
        let message = format!(
            "the run had a loader over {}, and the layer file has none",
            some_of(sources.iter().map(|one| cx.short(one)), 3)
        );
        let fix = "add it; --write-layers writes the run's loaders".to_owned();
        return Vec::from_iter(
            (!sources.is_empty()).then(|| differs(recording.loader_names[id].clone(), message, fix)),
        );
    };
    let (name, mut found) = (&cx.jvm.loader(loader).name, Vec::new());
    if let Some(parent) =
        loaders[recording.loaders[id].parent].filter(|&parent| cx.jvm.loader(loader).parent != Some(parent))
    {
        let [then, now] = [Some(parent), cx.jvm.loader(loader).parent]
            .map(|id| &cx.jvm.loader(id.unwrap_or(LoaderId::BOOT)).name);
        let message = format!("the parent of {name} was {then} in the run, and is {now} in the layer file");
        found.push(differs(format!("{name},parent"), message, format!("make {then} its parent")));
    }
    for source in &sources {
        let classes =
            recording.classes.iter().filter(|(own, at, _)| *own == id && recording.sources[*at] == *source);
        let others = Vec::from_iter(classes.filter_map(|(.., class)| {
            let place = cx.jvm.find_class_file(loader, &class_entry(class));
            place
                .is_none_or(|place| place.root.location() != source || place.loader != loader)
                .then_some((class, place))
        }));
        let (Some((class, place)), source) = (others.first(), cx.short(source)) else { continue };
        let instead = place.map_or("does not find it".into(), |place| {
            format!(
                "gets it from {} in {}",
                cx.short(place.root.location()),
                cx.jvm.loader(place.loader).name
            )
        });
        let message =
            format!("in the run, {name} defined {class} from {source}; by the layer file it {instead}");
        let fix = if place.is_some() {
            format!("correct the order of {name}, or of its path")
        } else {
            format!("add {source} to the path of {name}")
        };
        found.push(
            differs(format!("{name},{source}"), message, fix)
                .note(format!("{} of that file differ", counted(others.len(), "class"))),
        );
    }
    found
}
