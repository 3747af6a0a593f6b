//! Weighing each absent library by what the jar that uses it declares.

use std::sync::Arc;

use bootlayer_modules::define::Cause;
use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::linking::LinkCause;
use bootlayer_modules::parallel;
use hashbrown::{HashMap, HashSet};

use super::declarations::{Declaration, Declarations, library_name};
use super::entries::OwnCode;
use super::findings::Context;
use super::reach::RankedError;
use crate::finding::Reach;

/// The application selects a back end if a fault lies no more steps than this from its own code.
const NEAR: usize = 3;

/// An optional library becomes a note, and one that is needed a warning though no call was followed to it.
pub fn weigh(cx: &Context<'_, '_>, own: &OwnCode<'_>, faults: &mut [RankedError]) {
    let declared = declarations(cx, faults);
    for (fault, declared) in faults.iter_mut().zip(declared) {
        let Some(declared) = declared else { continue };
        let is_own = |class| own.has(cx.classes.get(class));
        let is_selected = || fault.chain.iter().rev().take(NEAR + 1).any(|node| is_own(node.class));
        match (declared.1.is_optional, fault.reach) {
            (true, Reach::Possible) if is_selected() => continue,
            (true, Reach::Possible) => fault.reach = Reach::Guarded,
            (false, Reach::Guarded | Reach::Unreached) if !fault.site.guarded => {
                fault.reach = Reach::Possible
            }
            _ => {}
        }
        fault.declared = Some(declared);
    }
}

/// For each fault, the jar that uses the absent library and what that says of it.
fn declarations(cx: &Context<'_, '_>, faults: &[RankedError]) -> Vec<Option<Arc<(String, Declaration)>>> {
    let users: HashSet<&str> = faults.iter().filter_map(|fault| Some(absence(cx, fault)?.0)).collect();
    let roots = cx.simulation.jvm().roots_to_link();
    let present: HashSet<String> = roots.iter().map(|(_, root)| library_name(root.location())).collect();
    let using =
        Vec::from_iter(roots.iter().map(|(_, root)| *root).filter(|root| users.contains(root.location())));
    let read = parallel::map(&using, |root| Declarations::of(root, cx.simulation.release()));
    let by_jar: HashMap<&str, Declarations> = using.iter().map(|root| root.location()).zip(read).collect();
    let mut known = HashMap::new();
    Vec::from_iter(faults.iter().map(|fault| {
        let (jar, package) = absence(cx, fault)?;
        let read =
            || Some(Arc::new((cx.simulation.short(jar).to_owned(), by_jar.get(jar)?.on(package, &present)?)));
        known.entry((jar, package)).or_insert_with(read).clone()
    }))
}

/// The jar that uses a library of which the launch has nothing, and the package that it uses.
fn absence<'f>(cx: &'f Context<'_, '_>, fault: &'f RankedError) -> Option<(&'f str, &'f str)> {
    let LinkCause::Unloadable(error) = &fault.site.fault.cause else { return None };
    let (jar, class) = match &error.cause {
        Cause::NotFound => (cx.classes.get(fault.site.from?).place.root.location(), &error.class),
        Cause::MissingSupertype(name) => (error.location.as_deref()?, name),
        _ => return None,
    };
    Some((jar, package_of(class))).filter(|(_, package)| !cx.load_errors.has_package(package))
}
