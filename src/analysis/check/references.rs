//! Findings for a class that the main class or a patch needs, and can't have.

use bootlayer_modules::access::ModuleOrUnnamed;
use bootlayer_modules::define::{Class, LoadError};
use bootlayer_modules::linking::LinkCause;

use super::Context;
use crate::finding::Finding;

/// The cause of a failure to load a class, which `user` refers to unless it is the main class.
pub(super) fn unloadable(cx: &Context<'_, '_>, user: Option<&Class<'_>>, error: &LoadError) -> Finding {
    let finding = cx.load_errors.unloadable(error, user.map_or(ModuleOrUnnamed::Unnamed, Class::party));
    user.into_iter()
        .fold(finding, |finding, user| finding.note(format!("{} uses {}", user.dotted_name(), error.class)))
}

/// The finding for a reference of `user` to a class that it can't load or has no access to.
pub(super) fn of_breakage(cx: &Context<'_, '_>, user: &Class<'_>, cause: &LinkCause) -> Option<Finding> {
    match cause {
        LinkCause::Unloadable(error) => Some(unloadable(cx, Some(user), error)),
        &LinkCause::ClassDenied(id, denial) => {
            let class = cx.classes.get(id);
            let uses = format!("{} uses {}", user.dotted_name(), class.dotted_name());
            Some(cx.load_errors.denied(user.party(), class, denial).note(uses))
        }
        _ => None,
    }
}
