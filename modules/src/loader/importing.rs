//! A loader that gets some packages from other loaders than its parent, as the loaders of plug-ins do.
//!
//! An imported package is sought in the loaders that are named for it. Then comes the usual order, and last come the
//! loaders that it falls back on. Of another loader only the own classes count, so loaders can name one another.

use std::sync::OnceLock;

use hashbrown::HashMap;

use super::{Because, Delegation, Hop, LoaderId, Order, Query, QueryKind, Route};
use crate::jvm::Jvm;

/// The order of such a loader. It names the others, since they may be made after it.
#[derive(Debug)]
pub struct Importing {
    order: Order,
    is_inferred: bool,
    named: Others<String>,
    found: OnceLock<Others<LoaderId>>,
}

#[derive(Debug)]
struct Others<L> {
    /// By dotted package.
    imports: HashMap<String, Vec<L>>,
    fallbacks: Vec<L>,
}

impl Importing {
    /// `is_inferred` says that this is worked out from what a loader did, and is not its own rule.
    pub fn new(
        order: Order,
        imports: impl IntoIterator<Item = (String, Vec<String>)>,
        fallbacks: Vec<String>,
        is_inferred: bool,
    ) -> Self {
        Self {
            order,
            is_inferred,
            named: Others { imports: imports.into_iter().collect(), fallbacks },
            found: OnceLock::new(),
        }
    }

    fn others(&self, jvm: &Jvm) -> &Others<LoaderId> {
        self.found.get_or_init(|| {
            let ids: HashMap<&str, LoaderId> =
                jvm.loaders().map(|(id, loader)| (&*loader.name, id)).collect();
            let find = |names: &[String]| names.iter().filter_map(|name| ids.get(&**name).copied()).collect();
            let imports = self.named.imports.iter().map(|(package, names)| (package.clone(), find(names)));
            Others { imports: imports.collect(), fallbacks: find(&self.named.fallbacks) }
        })
    }
}

/// The hop to what another loader has itself.
fn hop_to(jvm: &Jvm, other: LoaderId, query: &Query<'_>, rule: &'static str) -> Option<Hop> {
    if other <= LoaderId::APP {
        return Some(Hop::Ask(other, Because::Rule(rule)));
    }
    let Some(layer) = jvm.layers()[1..].iter().find(|layer| layer.loaders.contains(&other)) else {
        return Some(Hop::Path(other));
    };
    let mut own = layer.modules().filter(|&(_, home)| home == other && query.kind == QueryKind::Class);
    own.find(|(module, _)| module.descriptor().contains(query.package))
        .map(|(module, _)| Hop::Module(module.id))
}

impl Delegation for Importing {
    fn route(&self, jvm: &Jvm, loader: LoaderId, query: &Query<'_>, route: &mut Route) {
        let (others, mut usual) = (self.others(jvm), Route::new());
        let imports = others.imports.get(&**query.package).into_iter().flatten();
        self.order.route(jvm, loader, query, &mut usual);
        let first = imports.filter_map(|&other| hop_to(jvm, other, query, "it imports the package"));
        let last = others
            .fallbacks
            .iter()
            .filter_map(|&other| hop_to(jvm, other, query, "it falls back on that loader"));
        for hop in first.chain(usual).chain(last) {
            let is_same = |known: &Hop| {
                *known == hop
                    || matches!((known, hop), (Hop::Ask(one, _), Hop::Ask(other, _)) if *one == other)
            };
            if !route.iter().take(4).any(is_same) {
                route.push(hop);
            }
        }
    }

    fn kind(&self) -> &'static str {
        if self.is_inferred { "inferred" } else { self.order.kind() }
    }
}
