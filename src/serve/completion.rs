//! The names of all classes or resources, for a search box.

use bootlayer_modules::roots::PlacedRoot;
use bootlayer_modules::source::class_of;

use crate::simulation::Simulation;

/// Each has a copy in a resolved module or on a loader's path.
pub struct Names {
    all: Vec<Name>,
    /// What stands between a name's parts.
    separator: char,
}

struct Name {
    written: String,
    lower: String,
    is_runtime: bool,
}

impl Names {
    pub fn of_classes(simulation: &Simulation) -> Self {
        Self::of(simulation, '.', class_of)
    }

    pub fn of_resources(simulation: &Simulation) -> Self {
        Self::of(simulation, '/', |entry| {
            (!entry.ends_with(".class") && !entry.ends_with('/')).then(|| entry.into())
        })
    }

    fn of(simulation: &Simulation, separator: char, name_of: fn(&str) -> Option<String>) -> Self {
        let mut all = Vec::new();
        for PlacedRoot { root, is_the_runtimes: is_runtime, .. } in simulation.jvm().placed_roots() {
            let name = |written: String| Name { lower: written.to_lowercase(), written, is_runtime };
            all.extend(root.names().iter().filter_map(|entry| name_of(entry)).map(name));
        }
        all.sort_unstable_by(|a, b| (&a.written, a.is_runtime).cmp(&(&b.written, b.is_runtime)));
        all.dedup_by(|a, b| a.written == b.written);
        Self { all, separator }
    }

    /// The names that hold `typed` in any case. First come those whose last parts it is, then those whose last part it
    /// starts; of equals, outer classes, the application's, and the shortest.
    pub fn complete(&self, typed: &str, most: usize) -> Vec<&str> {
        let typed = typed.trim().trim_start_matches('/');
        let typed = match self.separator {
            '.' => typed.trim_end_matches(".class").replace('/', ".").to_lowercase(),
            _ => typed.to_lowercase(),
        };
        let matches = self.all.iter().filter(|name| name.lower.contains(&typed));
        let mut ranked: Vec<_> = matches
            .map(|Name { written, lower, is_runtime }| {
                let fits = [
                    *lower == typed,
                    lower.strip_suffix(&typed).is_some_and(|start| start.ends_with(self.separator)),
                    lower.rsplit(self.separator).next().is_some_and(|last| last.starts_with(&typed)),
                ];
                let fit = fits.iter().position(|&fits| fits).unwrap_or(fits.len());
                (fit, written.contains('$'), *is_runtime, written.len(), written.as_str())
            })
            .collect();
        ranked.sort_unstable();
        ranked.into_iter().take(most).map(|(.., name)| name).collect()
    }
}
