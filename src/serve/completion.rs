//! The names of all classes, for a search box.

use bootlayer_modules::finder::Site;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::source::class_of;

use crate::report::text::simple_name;
use crate::simulation::Simulation;

/// Every class that has a copy in a resolved module or on a loader's path.
pub struct ClassNames(Vec<Name>);

struct Name {
    written: String,
    lower: String,
    is_runtime: bool,
}

impl ClassNames {
    pub fn of(simulation: &Simulation) -> Self {
        let jvm = simulation.jvm();
        let in_modules = jvm.modules().flat_map(|module| {
            module.reference.roots().map(|root| (root, module.reference.site == Site::System))
        });
        let on_paths = jvm.loaders().flat_map(|(id, loader)| {
            loader.path.elements().iter().map(move |element| (&element.root, id < LoaderId::APP))
        });
        let mut names = Vec::new();
        for (root, is_runtime) in in_modules.chain(on_paths) {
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
