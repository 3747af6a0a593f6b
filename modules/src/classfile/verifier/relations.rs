//! How two types relate, and which classes are loaded to find out.
//!
//! The class that is demanded is loaded first. If it is an interface, any object will do, and the
//! class that is offered is not loaded.

use std::cell::Cell;

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::frame::Frame;
use super::members::Uses;
use super::names::{NameTables, Names};
use super::stack_map::StackMap;
use super::types::{Element, Reference, Type};
use super::{ConstantOffsets, Followed, Hierarchy, Malformed, TypeId, VerifierError, VerifierErrorKind};
use crate::classfile::{ClassFile, Member, decode};

/// How many slots may be copied or compared for one class, which bounds time and memory.
const WORK_LIMIT: usize = 1 << 25;
/// A longer chain of superclasses is taken for a cycle.
const DEPTH_LIMIT: usize = 4096;

/// The storage of a class that took more work than this is not kept.
const USUAL_WORK: usize = 1 << 16;

/// What one class leaves for the next on its thread, which spares a dozen allocations for each.
#[derive(Default)]
struct Storage {
    tables: NameTables,
    frame: Frame,
    spare_map: StackMap,
    uses: Uses,
    loaded: Vec<Option<Option<TypeId>>>,
}

thread_local!(static STORAGE: Cell<Storage> = Cell::default());

/// The state of verifying one class.
pub(super) struct Verifier<'c, H: Hierarchy> {
    pub class: &'c ClassFile<'c>,
    pub hierarchy: &'c mut H,
    pub offsets: &'c mut ConstantOffsets,
    pub names: Names<'c>,
    pub this: Reference,
    /// Whether this is the older verifier, which infers types.
    pub infers: bool,
    pub frame: Frame,
    /// The method's result.
    pub result: Type,
    /// The storage of the last method's stack map, to be used again.
    pub spare_map: StackMap,
    pub uses: Uses,
    pub offset: u32,
    pub faults: Vec<VerifierError<H::Error>>,
    pub refused: HashSet<(Reference, Reference)>,
    method: Option<Member<'c>>,
    /// For each element that has been asked for, the class if it loaded.
    loaded: Vec<Option<Option<TypeId>>>,
    /// The elements of the superclasses that merges have found.
    found: HashMap<TypeId, Element>,
    work: usize,
}

impl<'c, H: Hierarchy> Verifier<'c, H> {
    pub fn new(class: &'c ClassFile<'c>, hierarchy: &'c mut H, offsets: &'c mut ConstantOffsets) -> Self {
        let Storage { tables, frame, spare_map, mut uses, mut loaded } = STORAGE.take();
        let mut names = Names::new(class.pool(), tables);
        uses.reset(class.pool());
        loaded.clear();
        Self {
            class,
            hierarchy,
            offsets,
            this: names.class(class.name_bytes()),
            names,
            infers: false,
            frame,
            result: Type::OTHER,
            spare_map,
            uses,
            offset: 0,
            faults: Vec::new(),
            refused: HashSet::new(),
            method: None,
            loaded,
            found: HashMap::new(),
            work: 0,
        }
    }

    pub fn into_faults(self) -> Vec<VerifierError<H::Error>> {
        let Self { names: Names { tables, .. }, frame, spare_map, uses, loaded, .. } = self;
        if self.work < USUAL_WORK {
            STORAGE.set(Storage { tables, frame, spare_map, uses, loaded });
        }
        self.faults
    }

    pub fn enter(&mut self, method: Member<'c>) {
        (self.method, self.offset) = (Some(method), 0);
    }

    #[inline]
    pub fn spend(&mut self, slots: usize) -> Followed {
        self.work += slots;
        if self.work > WORK_LIMIT { Err(Malformed(super::TOO_LARGE)) } else { Ok(()) }
    }

    #[cold]
    pub fn report(&mut self, kind: VerifierErrorKind<H::Error>) {
        let method = self.method.map(|method| format!("{}{}", method.name(), method.descriptor()));
        self.faults.push(VerifierError { method: method.unwrap_or_default(), offset: self.offset, kind });
    }

    fn load_state(&mut self, element: Element) -> &mut Option<Option<TypeId>> {
        if self.loaded.len() <= element.index() {
            self.loaded.resize(element.index() + 32, None);
        }
        &mut self.loaded[element.index()]
    }

    /// Loads a class, and reports the first time that it cannot.
    pub fn load(&mut self, element: Element) -> Option<TypeId> {
        if let Some(known) = *self.load_state(element) {
            return known;
        }
        let name = decode(self.names.bytes(element));
        let loaded = self.hierarchy.load(&name);
        let loaded = loaded
            .map_err(|error| self.report(VerifierErrorKind::Unloadable { name: name.into(), error }))
            .ok();
        *self.load_state(element).insert(loaded)
    }

    /// The class and its superclasses.
    pub fn lineage(&self, class: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(Some(class), |&class| self.hierarchy.superclass(class)).take(DEPTH_LIMIT)
    }

    /// Demands that a value of one type be usable as another.
    #[inline(always)]
    pub fn assign(&mut self, from: Type, to: Type) {
        if (from != to) & (to != Type::of(Reference::OBJECT)) & from.is_reference() & to.is_reference() {
            self.assign_another(from, to);
        }
    }

    #[inline(never)]
    fn assign_another(&mut self, from: Type, to: Type) {
        if let Some((from, to)) = from.reference().zip(to.reference())
            && self.is_assignable(from, to) == Some(false)
        {
            self.refuse(from, to);
        }
    }

    #[cold]
    fn refuse(&mut self, from: Reference, to: Reference) {
        if self.refused.insert((from, to)) {
            let [from, to] = [from, to].map(|reference| match *self.load_state(reference.element) {
                Some(Some(class)) => Names::spell(reference, self.hierarchy.name(class).as_bytes()),
                _ => Names::spell(reference, self.names.bytes(reference.element)),
            });
            self.report(VerifierErrorKind::NotAssignable { from, to });
        }
    }

    /// `None` if a class that would decide it cannot be loaded.
    fn is_assignable(&mut self, from: Reference, to: Reference) -> Option<bool> {
        let shared = from.dimensions.min(to.dimensions);
        let [from, to] = [from, to].map(|side| side.with_dimensions(side.dimensions - shared));
        if from == to {
            return Some(true);
        }
        if to.is_array() || to.element.is_primitive() || !from.is_array() && from.element.is_primitive() {
            return Some(false);
        }
        if to == Reference::OBJECT {
            return Some(true);
        }
        if from.is_array() {
            if !self.infers {
                self.load(to.element)?;
            }
            return Some(to.is_array_interface());
        }
        let target = self.load(to.element)?;
        if self.hierarchy.is_interface(target) {
            return Some(true);
        }
        let source = self.load(from.element)?;
        Some(self.lineage(source).any(|class| class == target))
    }

    /// The type of a slot that holds `known` on one path and `arriving` on another.
    pub fn merge(&mut self, arriving: Type, known: Type) -> Type {
        match (arriving.reference(), known.reference()) {
            _ if arriving == known => known,
            (Some(arriving), Some(known)) => self.common_type(arriving, known).map_or(Type::OTHER, Type::of),
            (_, Some(_)) if arriving == Type::NULL => known,
            (Some(_), _) if known == Type::NULL => arriving,
            _ => Type::OTHER,
        }
    }

    fn common_type(&mut self, arriving: Reference, known: Reference) -> Option<Reference> {
        if known == Reference::OBJECT || arriving == known {
            return Some(known);
        }
        // An array of primitives is an object, and has nothing else in common with another type.
        let [arriving, known] = [arriving, known].map(|side| match side.element.is_primitive() {
            true => Reference::OBJECT.with_dimensions(side.dimensions.saturating_sub(1)),
            false => side,
        });
        if arriving.dimensions != known.dimensions {
            let flatter = if arriving.dimensions < known.dimensions { arriving } else { known };
            let stays = flatter.with_dimensions(0).is_array_interface();
            return Some(if stays { flatter } else { Reference::OBJECT.with_dimensions(flatter.dimensions) });
        }
        Some(Reference { element: self.common_class(arriving.element, known.element)?, ..known })
    }

    fn common_class(&mut self, arriving: Element, known: Element) -> Option<Element> {
        let object = Reference::OBJECT.element;
        if known == object || arriving == known {
            return Some(known);
        }
        let target = self.load(known)?;
        if self.hierarchy.is_interface(target) {
            return Some(known);
        }
        if arriving == object {
            return Some(object);
        }
        let source = self.load(arriving)?;
        let [sources, targets] =
            [source, target].map(|class| self.lineage(class).collect::<SmallVec<_, 16>>());
        self.work += sources.len() + targets.len();
        let shared = sources.into_iter().rev().zip(targets.into_iter().rev()).take_while(|(a, b)| a == b);
        let Some((common, _)) = shared.last() else {
            return Some(object);
        };
        if common == target {
            return Some(known);
        }
        let element =
            *self.found.entry(common).or_insert_with(|| self.names.unnamed(self.hierarchy.name(common)));
        *self.load_state(element) = Some(Some(common));
        Some(element)
    }
}
