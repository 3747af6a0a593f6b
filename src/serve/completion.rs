//! The names of all classes, for a search box.

use bootlayer_modules::roots::PlacedRoot;
use bootlayer_modules::source::class_of;

use crate::simulation::Simulation;
use crate::text::simple_name;

/// Every class that has a copy in a resolved module or on a loader's path.
pub struct ClassNames(Vec<Name>);

struct Name {
    written: String,
    lower: String,
    is_runtime: bool,
}

impl ClassNames {
    pub fn of(simulation: &Simulation) -> Self {
        let mut names = Vec::new();
        for PlacedRoot { root, is_the_runtimes: is_runtime, .. } in simulation.jvm().placed_roots() {
            let name = |written: String| Name { lower: written.to_lowercase(), written, is_runtime };
            names.extend(root.names().iter().filter_map(|entry| class_of(entry)).map(name));
        }
        names.sort_unstable_by(|a, b| (&a.written, a.is_runtime).cmp(&(&b.written, b.is_runtime)));
        names.dedup_by(|a, b| a.written == b.written);
        Self(names)
    }

    /// The names that hold `typed` in any case. First come those that it ends, then those that it
    /// starts; of equals, outer classes, the application's, and the shortest.
    pub fn complete(&self, typed: &str, most: usize) -> Vec<&str> {
        let typed = typed.trim().to_lowercase();
        let matches = self.0.iter().filter(|name| name.lower.contains(&typed));
        let mut ranked: Vec<_> = matches
            .map(|Name { written, lower, is_runtime }| {
                let fits =
                    [*lower == typed, simple_name(lower) == typed, simple_name(lower).starts_with(&typed)];
                let fit = fits.iter().position(|&fits| fits).unwrap_or(fits.len());
                (fit, written.contains('$'), *is_runtime, written.len(), written.as_str())
            })
            .collect();
        ranked.sort_unstable();
        ranked.into_iter().take(most).map(|(.., name)| name).collect()
    }
}
