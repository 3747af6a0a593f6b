//! Whether an exception would be caught, here or by a caller.

use bootlayer_modules::InternalName;
use bootlayer_modules::classfile::Handler;

use super::step::Body;
use super::{Followed, Leave, Run};
use crate::analysis::link::catching::{self, Ending, ThrowableKinds};

/// What an instruction may throw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    /// A `RuntimeException`.
    Unchecked,
    Anything,
}

/// A handler of a running method.
pub struct Catch {
    pub handler: Handler,
    kinds: ThrowableKinds,
    /// The least risk that can lead to it.
    risk: Risk,
    /// One that may end the process counts as going on, since the run then ends as it was meant to.
    pub ending: Ending,
}

impl Run<'_, '_, '_> {
    pub(super) fn catch(&mut self, body: &Body<'_, '_>, handler: Handler) -> Catch {
        let name = body.resolver.file.pool().class(handler.catch_type);
        let is_unchecked = |name: &str| {
            let class = self.classes.load(body.resolver.class.place.loader, InternalName::new(name));
            matches!(name, "java/lang/Throwable" | "java/lang/Exception")
                || class.is_ok_and(|id| {
                    self.classes.ancestry(id).any(|(_, class)| &*class.name == "java/lang/RuntimeException")
                })
        };
        let risk = if name.as_deref().is_none_or(is_unchecked) { Risk::Unchecked } else { Risk::Anything };
        let (ending, positions) = catching::follow(&body.instructions, handler, &|_| false);
        let halts = ending != Ending::GoesOn && self.halts_among(body, &|at| positions.contains(&at));
        Catch {
            handler,
            kinds: name.map_or(ThrowableKinds::ALL, |name| ThrowableKinds::caught_by(&name)),
            risk,
            ending: if halts { Ending::GoesOn } else { ending },
        }
    }

    fn catches_at(&self, depth: usize) -> impl Iterator<Item = &Catch> {
        let activation = &self.activations[depth];
        activation.catches.iter().filter(|catch| catch.handler.covers(activation.offset))
    }

    /// A throwable of a known kind is thrown. It is fine only if it reaches the top as it is.
    pub(super) fn throw(&self, mut kind: ThrowableKinds) -> Followed<()> {
        for depth in (0..self.activations.len()).rev() {
            if self.catches_at(depth).any(|catch| catch.kinds.meets(kind) && catch.ending != Ending::Rethrows)
            {
                return Err(Leave::Part(depth));
            }
            if self.activations[depth].is_initializer
                && ThrowableKinds::caught_by("java/lang/Exception").meets(kind)
            {
                kind = ThrowableKinds::of("ExceptionInInitializerError");
            }
        }
        Ok(())
    }

    /// Something may be thrown, for the outermost `count` activations to deal with. A run that dies of it
    /// does not matter, and one that goes on takes another path.
    pub(super) fn risk(&self, mut risk: Risk, count: usize) -> Followed<()> {
        let mut outermost = None;
        for depth in (0..count).rev() {
            for catch in self.catches_at(depth) {
                match catch.ending {
                    _ if catch.risk > risk => {}
                    Ending::Rethrows => {}
                    Ending::Throws => risk = Risk::Anything,
                    Ending::GoesOn => outermost = Some(depth),
                }
            }
            if self.activations[depth].is_initializer {
                risk = Risk::Anything;
            }
        }
        outermost.map_or(Ok(()), |depth| Err(Leave::Part(depth)))
    }
}
