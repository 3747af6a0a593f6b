//! The hierarchy, read downwards.

use bootlayer_modules::define::ClassId;
use hashbrown::HashSet;

use super::Graph;

/// Each direct supertype with its subtype, sorted.
pub struct Subtypes(Vec<(ClassId, ClassId)>);

impl Subtypes {
    pub fn of(graph: &Graph<'_, '_>) -> Self {
        let ids = (0..graph.class_count()).filter_map(|index| graph.classes.id_at(index));
        let mut pairs = Vec::from_iter(ids.flat_map(|id| {
            let class = graph.classes.get(id);
            class.superclass.iter().chain(&class.interfaces).map(move |&above| (above, id))
        }));
        pairs.sort_unstable();
        Self(pairs)
    }

    /// A type and all its subtypes, in an order that depends on threads.
    pub fn below(&self, top: ClassId) -> Vec<ClassId> {
        let (mut all, mut seen, mut next) = (vec![top], HashSet::new(), 0);
        while let Some(&id) = all.get(next) {
            let first = self.0.partition_point(|&(above, _)| above < id);
            let direct = self.0[first..].iter().take_while(|&&(above, _)| above == id);
            all.extend(direct.map(|&(_, below)| below).filter(|&below| seen.insert(below)));
            next += 1;
        }
        all
    }
}
