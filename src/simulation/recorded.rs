//! The classes of a recorded run, in the loaders of a simulation.

use bootlayer_modules::loader::LoaderId;
use hashbrown::HashSet;

use super::Simulation;
use crate::launch::recording::{APP, Recording};

impl Simulation {
    /// For each loader of the recording, the one that stands for it. In a layer file, that is the one with most of its files.
    pub(crate) fn recorded_loaders(&self, recording: &Recording) -> Vec<Option<LoaderId>> {
        let jvm = self.jvm();
        let of_loader = |(id, name): (usize, &String)| {
            if id <= APP {
                return jvm.loaders().nth(id).map(|(loader, _)| loader);
            }
            jvm.find_loader(name).or_else(|| {
                let sources: HashSet<String> =
                    recording.sources_of(id).into_iter().chain(recording.loaders[id].path.clone()).collect();
                let holders =
                    Vec::from_iter(jvm.roots().filter(|(loader, root)| {
                        *loader > LoaderId::APP && sources.contains(root.location())
                    }));
                let count = |loader: LoaderId| holders.iter().filter(|(other, _)| *other == loader).count();
                holders.iter().map(|(loader, _)| *loader).rev().max_by_key(|&loader| count(loader))
            })
        };
        recording.loader_names.iter().enumerate().map(of_loader).collect()
    }

    /// Each class that the recorded run defined, in order: its loader here, its file then, and its dotted name.
    pub(crate) fn recorded_classes(&self) -> Vec<(LoaderId, &str, &str)> {
        let Some(recording) = &self.setup.recording else { return Vec::new() };
        let loaders = self.recorded_loaders(recording);
        let placed = recording.classes.iter().filter_map(|(loader, source, name)| {
            Some((loaders[*loader]?, &*recording.sources[*source], &**name))
        });
        placed.collect()
    }
}
