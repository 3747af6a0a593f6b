//! Which modules are resolved: the roots, what they require, and the providers of what they use.

use fixedbitset::FixedBitSet;
use hashbrown::HashMap;
use petgraph::graph::NodeIndex;
use smallvec::SmallVec;

use super::{Binding, Configuration, Module, ModuleId, Reason, Request};
use crate::descriptor::Descriptor;
use crate::fault::Fault;
use crate::finder::ModuleRef;
use std::sync::Arc;

struct Selection<'a> {
    request: &'a Request<'a>,
    configuration: &'a mut Configuration,
    /// For each node, the index of its module in the finder.
    order: Vec<usize>,
    /// How many of them have had their dependences followed.
    followed: usize,
    has_automatic: bool,
}

pub(super) fn select<'a>(
    configuration: &'a mut Configuration,
    request: &'a Request<'a>,
    faults: &mut Vec<Fault>,
) {
    let order = Vec::with_capacity(configuration.nodes.len());
    let mut selection = Selection { request, configuration, order, followed: 0, has_automatic: false };
    for root in request.roots {
        if !selection.take(&root.name, Reason::Root(root.kind, root.origin)) {
            faults.push(Fault::NotFound { name: root.name.clone(), required_by: None, origin: root.origin });
        }
    }
    selection.follow_dependences(faults);
    if request.binding != Binding::Off {
        selection.bind(faults);
    }
}

impl<'a> Selection<'a> {
    /// Resolves the named module, unless only a parent has it. False if nobody has it.
    fn take(&mut self, name: &str, reason: Reason) -> bool {
        match self.request.finder.index_of(name) {
            Some(index) => self.add(index, || reason),
            None => return self.configuration.find(name).is_some(),
        }
        true
    }

    fn add(&mut self, index: usize, reason: impl FnOnce() -> Reason) {
        let configuration = &mut *self.configuration;
        if configuration.nodes[index].is_none() {
            configuration.nodes[index] = Some(configuration.graph.add_node(Module {
                id: ModuleId(configuration.end_id()),
                reference: self.request.finder.modules()[index].clone(),
                reason: reason(),
                reads: FixedBitSet::new(),
                implies: FixedBitSet::new(),
            }));
            self.order.push(index);
        }
    }

    fn selected(&self, position: usize) -> Option<(ModuleId, &'a Arc<ModuleRef>)> {
        let module = &self.request.finder.modules()[*self.order.get(position)?];
        Some((self.configuration.graph[NodeIndex::new(position)].id, module))
    }

    /// Breadth first, so that each module's reason is on a shortest chain from a root.
    fn follow_dependences(&mut self, faults: &mut Vec<Fault>) {
        while let Some((id, module)) = self.selected(self.followed) {
            self.followed += 1;
            if module.descriptor.is_automatic() && !std::mem::replace(&mut self.has_automatic, true) {
                let observable = self.request.finder.modules().iter().enumerate();
                for (index, _) in observable.filter(|(_, other)| other.descriptor.is_automatic()) {
                    self.add(index, || Reason::AutomaticLike(id));
                }
            }
            for requires in module.descriptor.requires.iter().filter(|requires| !requires.is_static) {
                if !self.take(&requires.name, Reason::RequiredBy(id)) {
                    let (name, required_by) = (requires.name.clone(), Some(module.clone()));
                    faults.push(Fault::NotFound { name, required_by, origin: module.origin });
                }
            }
        }
    }

    fn bind(&mut self, faults: &mut Vec<Fault>) {
        let mut providers = self.unresolved_providers();
        if providers.is_empty() {
            return;
        }
        let mut bind = |selection: &mut Self, user: ModuleId, descriptor: &Descriptor| {
            for service in &descriptor.uses {
                for index in providers.remove(&**service).unwrap_or_default() {
                    selection.add(index, || Reason::Provides(service.clone(), user));
                }
            }
        };
        for ancestor in self.configuration.ancestors.clone() {
            ancestor.modules().for_each(|user| bind(self, user.id, user.descriptor()));
        }
        let mut position = 0;
        loop {
            self.follow_dependences(faults);
            let Some((id, user)) = self.selected(position) else { return };
            bind(self, id, &user.descriptor);
            position += 1;
        }
    }

    fn unresolved_providers(&self) -> HashMap<&'a str, SmallVec<usize, 4>> {
        let mut providers: HashMap<_, SmallVec<_, _>> =
            HashMap::with_capacity(self.configuration.nodes.len());
        for (index, module) in self.request.finder.modules().iter().enumerate() {
            let is_barred = module.descriptor.incubating && self.request.binding == Binding::SkipIncubators;
            if !is_barred && self.configuration.nodes[index].is_none() {
                for provides in &module.descriptor.provides {
                    providers.entry(&*provides.service).or_default().push(index);
                }
            }
        }
        providers
    }
}
