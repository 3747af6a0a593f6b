//! Linking a defined class (JVMS 5.4): verifying it, resolving its references, and selecting methods.

mod error;
mod hierarchy;
mod lookup;
mod name_and_type;
mod resolver;
mod verify;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use smallvec::SmallVec;

use crate::define::{Class, ClassId, Classes, Denial, LoadError, Loaded, Successors, Type};
use crate::loader::LoaderId;
use crate::symbol::Symbol;
pub use error::{INCOMPATIBLE, LOADER_CONFLICT, LinkCause, LinkError};
pub use lookup::{DeclaredMember, MemberSearch, OBJECT, Selection};
pub use name_and_type::NameAndType;
pub use resolver::{Resolved, Resolver, Target, opcode_of_handle};
pub use verify::LinkFailure;

/// How many names a linker has at hand. Few classes use more.
const SLOTS: usize = 128;

/// Links one class, and notes which classes the outcome rests on.
pub struct Linker<'a, 'j> {
    /// The run. A class that is loaded through it directly is not noted.
    pub classes: &'a Classes<'j>,
    /// The class that is linked.
    pub id: ClassId,
    /// The same class.
    pub class: &'a Class<'j>,
    loaded: RefCell<SmallVec<(Symbol, LoaderId, ClassId), 64>>,
    /// Positions in `loaded`, by a part of the name's symbol.
    slots: [Cell<u16>; SLOTS],
    depends_on_launch: Cell<bool>,
}

/// The classes that linking one class has loaded, each with the loader that was asked, in order.
#[derive(Debug)]
pub struct Dependencies(Box<[(LoaderId, ClassId)]>);

impl<'a, 'j> Linker<'a, 'j> {
    /// For a class of this run.
    pub fn new(classes: &'a Classes<'j>, id: ClassId) -> Self {
        let (class, slots) = (classes.get(id), [const { Cell::new(0) }; SLOTS]);
        let loaded = RefCell::default();
        Self { classes, id, class, loaded, slots, depends_on_launch: Cell::new(false) }
    }

    /// Loads a class by its internal name, as the code of the linked class does.
    #[inline]
    pub fn load(&self, name: &str) -> Loaded {
        self.load_through(self.class.place.loader, name)
    }

    /// The same through any loader.
    pub fn load_through(&self, loader: LoaderId, name: &str) -> Loaded {
        let symbol = Symbol::of(name);
        if symbol == self.class.symbol && loader == self.class.place.loader {
            return Ok(self.id);
        }
        let slot = &self.slots[(symbol.bits() ^ u64::from(loader.0)) as usize % SLOTS];
        let mut loaded = self.loaded.borrow_mut();
        match loaded.get(usize::from(slot.get())) {
            Some(&(known, asked, id)) if known == symbol && asked == loader => Ok(id),
            _ => {
                let id = self
                    .classes
                    .load_symbol(loader, symbol, name)
                    .inspect_err(|_| self.depend_on_launch())?;
                slot.set(loaded.len() as u16);
                loaded.push((symbol, loader, id));
                Ok(id)
            }
        }
    }

    /// As `Class.forName(name)` in the linked class, without initialising.
    pub fn for_name(&self, name: &str) -> Result<Type, Arc<LoadError>> {
        let found =
            self.classes.for_name(self.class.place.loader, name).inspect_err(|_| self.depend_on_launch())?;
        found.class.iter().try_for_each(|&id| self.load(&self.classes.get(id).name).map(drop))?;
        Ok(found)
    }

    /// Notes that the outcome rests on more than the outlines of classes, such as on an option or an absence.
    pub fn depend_on_launch(&self) {
        self.depends_on_launch.set(true);
    }

    /// What the outcome rests on, unless that is more than the outlines of classes.
    pub fn dependencies(&self) -> Option<Dependencies> {
        let list = || self.loaded.borrow().iter().map(|&(_, loader, id)| (loader, id)).collect();
        (!self.depends_on_launch.get()).then(|| Dependencies(list()))
    }
}

impl Dependencies {
    /// The same in a later run, if linking `user` there comes to the same as linking its predecessor did.
    ///
    /// It stops at the first difference, and so loads only what linking the class again would.
    pub fn carry_over(
        mut self,
        user: &Class<'_>,
        classes: &Classes<'_>,
        next: &Successors<'_, '_>,
    ) -> Option<Self> {
        for (loader, id) in &mut self.0 {
            *id = next.through(*loader, *id)?;
            // Reads and exports are no part of an outline.
            let denial = classes.check_access(user, classes.get(*id)).err();
            denial.is_none_or(|denial| denial == Denial::NotPublic).then_some(())?;
        }
        Some(self)
    }
}
