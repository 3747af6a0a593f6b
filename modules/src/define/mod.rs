//! Defining classes: what a JVM has loaded so far, and the checks that a class must pass.

mod class;
mod earlier;
mod error;
mod members;
mod packages;
mod recent;
mod supertypes;

use std::borrow::Cow;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use dashmap::DashMap;
use hashbrown::{DefaultHashBuilder, HashSet};
use smallvec::SmallVec;

use crate::InternalName;
use crate::classfile::{ClassFile, PoolLayout, Rules, Throwable, decode};
use crate::descriptor::Name;
use crate::jvm::Jvm;
use crate::loader::{Hop, LoaderId, Observer, Place, Query, QueryKind};
use crate::symbol::Symbol;
pub use class::{Class, ClassId, Outline, TaggedClassId};
use earlier::EarlierClass;
pub use earlier::{EarlierRun, Successors};
pub use error::{Cause, Denial, LoadError};
use members::ClassEntry;
pub use members::{MemberInfo, MemberRow, Members};
use packages::Packages;
pub use packages::contested;
use recent::Recent;

/// A class, or what asking for it throws.
pub type Loaded = Result<ClassId, Arc<LoadError>>;

/// What `Class.forName` gives: an array belongs to the loader and module of its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    /// The class, or an array's element class. None for an array of primitives.
    pub class: Option<ClassId>,
    /// Zero unless it is an array.
    pub dimensions: usize,
}

/// The bytes of a class file, and where its constants are.
pub type ReadFile<'j> = (Cow<'j, [u8]>, PoolLayout);

type Hook<'j> = Box<dyn Fn(ClassId, &Class<'j>, ReadFile<'j>) + Send + Sync + 'j>;
type Map<V> = DashMap<Symbol, V, DefaultHashBuilder>;

/// The classes that one run of a JVM has loaded. Threads can share it: each loader defines a class
/// once, and remembers what it gave.
pub struct Classes<'j> {
    jvm: &'j Jvm,
    defined: boxcar::Vec<Class<'j>>,
    loaders: Vec<LoaderState<'j>>,
    on_define: Option<Hook<'j>>,
    pub(crate) recent: Option<Recent>,
    earlier: Option<&'j EarlierRun>,
}

struct LoaderState<'j> {
    known: Map<Loaded>,
    packages: Packages<'j>,
    hits: AtomicU64,
    delegations: AtomicU64,
    definitions: AtomicU64,
    nanoseconds: AtomicU64,
}

/// What a loader has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// Requests that it answered from memory.
    pub hits: u64,
    /// Requests that it passed to another loader.
    pub delegations: u64,
    /// Classes that it defined.
    pub definitions: u64,
    /// Time spent on the requests that were not hits.
    pub time: Duration,
}

/// A class that waits for its supertypes.
struct Pending<'j> {
    class: Class<'j>,
    /// None if the outline is an earlier run's.
    file: Option<ReadFile<'j>>,
    asked_of: LoaderId,
    /// Those still to load, last first. Interfaces load before the superclass.
    supertypes: SmallVec<Supertype<'j>, 4>,
    has_superclass: bool,
}

/// Where the name of a supertype is.
enum Supertype<'j> {
    InFile(Range<usize>),
    Earlier(&'j EarlierClass),
}

impl Observer<'_> for &[LoaderState<'_>] {
    fn hop(&mut self, loader: LoaderId, hop: Hop) {
        if let (Hop::Ask(..), Some(state)) = (hop, self.get(loader.0 as usize)) {
            state.delegations.fetch_add(1, Relaxed);
        }
    }
}

fn map<V>() -> Map<V> {
    DashMap::with_hasher_and_shard_amount(DefaultHashBuilder::default(), 16)
}

impl<'j> Classes<'j> {
    /// A run in which nothing is loaded yet.
    pub fn new(jvm: &'j Jvm) -> Self {
        let state = |_| {
            let [hits, delegations, definitions, nanoseconds] = [0; 4].map(AtomicU64::new);
            LoaderState {
                known: map(),
                packages: Packages::new(),
                hits,
                delegations,
                definitions,
                nanoseconds,
            }
        };
        Self {
            jvm,
            defined: boxcar::Vec::new(),
            loaders: jvm.loaders().map(state).collect(),
            on_define: None,
            recent: None,
            earlier: None,
        }
    }

    /// Hands `hook` each class that is defined from its file, with that file, for callers that would else read it again.
    pub fn on_define(self, hook: impl Fn(ClassId, &Class<'j>, ReadFile<'j>) + Send + Sync + 'j) -> Self {
        Self { on_define: Some(Box::new(hook)), ..self }
    }

    /// For a run in which threads ask for the same classes over and over. It keeps no statistics,
    /// and the names of members are read again from their jar when they are first needed.
    pub fn in_bulk(self) -> Self {
        Self { recent: Some(Recent::new()), ..self }
    }

    /// Takes the outlines of classes from an earlier run where the jar is the same, and reads only the others.
    pub fn after(self, earlier: &'j EarlierRun) -> Self {
        Self { earlier: earlier.suits(self.jvm).then_some(earlier), ..self }
    }

    /// The JVM.
    pub fn jvm(&self) -> &'j Jvm {
        self.jvm
    }

    /// A class that this has defined.
    #[inline]
    pub fn get(&self, id: ClassId) -> &Class<'j> {
        &self.defined[id.0 as usize]
    }

    /// How many classes are defined. Their ids are the numbers below it.
    pub fn count(&self) -> usize {
        self.defined.count()
    }

    /// The class and its superclasses, upwards.
    pub fn ancestry(&self, id: ClassId) -> impl Iterator<Item = (ClassId, &Class<'j>)> {
        std::iter::successors(Some(id), |&id| self.get(id).superclass).map(|id| (id, self.get(id)))
    }

    /// What a loader has done so far.
    pub fn statistics(&self, loader: LoaderId) -> Statistics {
        let state = self.state(loader);
        Statistics {
            hits: state.hits.load(Relaxed),
            delegations: state.delegations.load(Relaxed),
            definitions: state.definitions.load(Relaxed),
            time: Duration::from_nanos(state.nanoseconds.load(Relaxed)),
        }
    }

    /// As `Class.forName(name, false, loader)`, for a dotted name or an array such as `[La.B;`.
    pub fn for_name(&self, loader: LoaderId, name: &str) -> Result<Type, Arc<LoadError>> {
        let not_found = || {
            // The JVM has turned the dots into slashes by the time it refuses a name. One that had slashes
            // stays, and so does one whose only flaw is a last dot, which the loader gets to refuse.
            let stays = name.contains('/') || name.strip_suffix('.').and_then(element_of).is_some();
            let shown = if stays { name.into() } else { name.replace('.', "/") };
            Arc::new(LoadError { class: name.into(), ..LoadError::not_found(&shown) })
        };
        let (dimensions, element) = element_of(name).ok_or_else(not_found)?;
        let class = element.map(|element| self.load(loader, InternalName::of_dotted(element))).transpose()?;
        Ok(Type { class, dimensions })
    }

    /// The class of that [`ClassId::index`], if so many are defined.
    #[inline]
    pub fn id_at(&self, index: usize) -> Option<ClassId> {
        self.defined.get(index).map(|_| ClassId(index as u32))
    }

    /// Loads a class by its internal name, such as `a/B`, and its supertypes before it.
    #[inline]
    pub fn load<'n>(&self, loader: LoaderId, name: impl Into<InternalName<'n>>) -> Loaded {
        let name = name.into();
        self.load_symbol(loader, Symbol::of(name.as_str()), name.as_str())
    }

    /// The same, for a caller that has the name's symbol.
    #[inline]
    pub(crate) fn load_symbol(&self, loader: LoaderId, symbol: Symbol, name: &str) -> Loaded {
        self.recall(loader, symbol).unwrap_or_else(|| self.load_counted(loader, symbol, name))
    }

    /// Threads that work in bulk would fight over the counts.
    fn counted_loaders(&self) -> &[LoaderState<'j>] {
        if self.recent.is_some() { &[] } else { &self.loaders }
    }

    fn load_counted(&self, loader: LoaderId, symbol: Symbol, name: &str) -> Loaded {
        let Some(state) = self.counted_loaders().get(loader.0 as usize) else {
            return self.load_anew(loader, symbol, name);
        };
        let started = Instant::now();
        let loaded = self.load_anew(loader, symbol, name);
        state.nanoseconds.fetch_add(started.elapsed().as_nanos() as u64, Relaxed);
        loaded
    }

    /// A stack in place of recursion, since a hierarchy can be of any depth.
    fn load_anew(&self, loader: LoaderId, symbol: Symbol, name: &str) -> Loaded {
        let (mut stack, mut in_progress) = (Vec::new(), HashSet::new());
        let mut top = match self.begin(loader, symbol, name, &in_progress) {
            Continue(pending) => pending,
            Break(answer) => return answer,
        };
        let mut answer = None;
        loop {
            let accepted = answer.take().map_or(Ok(()), |supertype| self.accept(&mut top, supertype));
            let (loader, own_name) = (top.class.place.loader, top.class.symbol);
            match (accepted, top.supertypes.pop()) {
                (Ok(()), Some(next)) => {
                    let (symbol, next) = match next {
                        Supertype::Earlier(class) => {
                            (class.header.symbol, Cow::Borrowed(&*class.outline.name))
                        }
                        Supertype::InFile(span) => {
                            let name = decode(top.file.as_ref().map_or(&[], |(bytes, _)| &bytes[span]));
                            (Symbol::of(&name), name)
                        }
                    };
                    answer = self.recall(loader, symbol);
                    if answer.is_none() {
                        in_progress.insert((loader, own_name));
                        match self.begin(loader, symbol, &next, &in_progress) {
                            Continue(supertype) => stack.push(std::mem::replace(&mut top, supertype)),
                            Break(known) => answer = Some(known),
                        }
                    }
                }
                (outcome, _) => {
                    let Some(below) = stack.pop() else { return self.finish(top, outcome) };
                    in_progress.remove(&(loader, own_name));
                    answer = Some(self.finish(std::mem::replace(&mut top, below), outcome));
                }
            }
        }
    }

    /// Answers at once, or gives the class that waits for its supertypes.
    fn begin(
        &self,
        loader: LoaderId,
        symbol: Symbol,
        name: &str,
        in_progress: &HashSet<(LoaderId, Symbol)>,
    ) -> ControlFlow<Loaded, Pending<'j>> {
        let entry = [name, ".class"].concat();
        let found = Query::with(&entry, QueryKind::Class, |query| {
            self.jvm.find(loader, query, &mut self.counted_loaders())
        });
        let Some(place) = found else {
            let error = LoadError::not_found(&name.replace('/', "."));
            return Break(self.remember(loader, symbol, Err(error.into())));
        };
        if let Some(known) = (place.loader != loader).then(|| self.recall(place.loader, symbol)).flatten() {
            return Break(self.remember(loader, symbol, known));
        }
        let fail = |cause, throwable| Err(Arc::new(LoadError::at(name, &place, cause, throwable)));
        if in_progress.contains(&(place.loader, symbol)) {
            return Break(fail(Cause::Circular, Throwable::new("java.lang.ClassCircularityError", name)));
        }
        match self.read(loader, symbol, name, &entry, place) {
            Ok(pending) => Continue(pending),
            Err((cause, throwable)) => Break(self.remember(loader, symbol, fail(cause, throwable))),
        }
    }

    /// The checks that need no other class, in the JVM's order.
    fn read(
        &self,
        asked_of: LoaderId,
        symbol: Symbol,
        name: &str,
        entry: &str,
        place: Place<'j>,
    ) -> Result<Pending<'j>, (Cause, Throwable)> {
        let release = self.jvm.release();
        let earlier = self.earlier.and_then(|run| Some((run, run.same_file(symbol, &place)?)));
        let package = self.state(place.loader).packages.admit(name, &place, release, earlier.is_some())?;
        if let Some((run, id)) = earlier {
            let at = |id: &ClassId| &run.classes[id.0 as usize];
            let EarlierClass { outline, header, superclass, interfaces, .. } = at(&id);
            let supertypes =
                interfaces.iter().chain(superclass).rev().map(at).map(Supertype::Earlier).collect();
            let class = Class::new(outline.clone(), *header, place, self.jvm);
            return Ok(Pending {
                class,
                file: None,
                asked_of,
                supertypes,
                has_superclass: superclass.is_some(),
            });
        }
        let bytes = place.read(entry).map_err(|error| error::unreadable(name, error.to_string()))?;
        error::check_package_name(&package, place.loader, release)?;
        let switches = self.jvm.switches;
        let trusted = place.loader == LoaderId::BOOT || !switches.verify;
        let file =
            ClassFile::parse_as_jvm(&bytes, name, Rules { release, preview: switches.preview, trusted })
                .map_err(error::malformed)?;
        error::check_name(name, &file.name(), release)?;
        let has_superclass = file.super_name().is_some();
        let supertypes = file.supertype_spans().rev().map(Supertype::InFile).collect();
        let (name, source) = (Name::from(name), &place.root.source);
        // Checking the constraints between other loaders reads the descriptors of most classes.
        let is_left = self.recent.is_some() && place.loader == LoaderId::APP && source.as_jar().is_some();
        let entry = is_left.then(|| ClassEntry {
            source: source.clone(),
            version: place.version,
            class: name.clone(),
        });
        let (outline, header) = Outline::of(name, package, &file, release, entry.map(Arc::new));
        let (class, layout) = (Class::new(outline, header, place, self.jvm), file.into_layout());
        Ok(Pending { class, file: Some((bytes, layout)), asked_of, supertypes, has_superclass })
    }

    fn accept(&self, pending: &mut Pending<'j>, supertype: Loaded) -> Result<(), Arc<LoadError>> {
        let class = &mut pending.class;
        let id = supertype.map_err(|error| LoadError::in_supertype(error, class))?;
        class.digest = class.digest.then(self.get(id).digest);
        if pending.has_superclass && pending.supertypes.is_empty() {
            class.superclass = Some(id);
        } else {
            self.check_is_interface(class, id)?;
            class.interfaces.push(id);
        }
        Ok(())
    }

    fn finish(&self, pending: Pending<'j>, outcome: Result<(), Arc<LoadError>>) -> Loaded {
        let Pending { mut class, file, asked_of, .. } = pending;
        let (name, definer) = (class.symbol, class.place.loader);
        let outcome = outcome.and_then(|()| self.check_supertypes(&mut class));
        // A loop is blamed on the class at which it is entered, so the answer is not kept for others.
        if let Some(error) = outcome.as_ref().err().filter(|error| error.cause == Cause::Circular) {
            return Err(error.clone());
        }
        // The entry stays locked while the class is stored, so that of two threads only one defines it.
        let mut defined_now = None;
        let define = || {
            outcome?;
            if let Some(state) = self.counted_loaders().get(definer.0 as usize) {
                state.definitions.fetch_add(1, Relaxed);
            }
            Ok(*defined_now.insert(ClassId(self.defined.push(class) as u32)))
        };
        let loaded = self.state(definer).known.entry(name).or_insert_with(define).clone();
        if let (Some(recent), Some(id)) = (&self.recent, defined_now) {
            recent.set_class(definer, name, id);
        }
        if let (Some(hook), Some(id), Some(file)) = (&self.on_define, defined_now, file) {
            hook(id, self.get(id), file);
        }
        if asked_of == definer { loaded } else { self.remember(asked_of, name, loaded) }
    }

    #[inline]
    fn recall(&self, loader: LoaderId, name: Symbol) -> Option<Loaded> {
        let recent = self.recent.as_ref().and_then(|recent| recent.class(loader, name));
        recent.filter(|&id| self.get(id).symbol == name).map(Ok).or_else(|| self.recall_known(loader, name))
    }

    fn recall_known(&self, loader: LoaderId, name: Symbol) -> Option<Loaded> {
        let state = self.state(loader);
        let known = state.known.get(&name)?.clone();
        match (&self.recent, &known) {
            (Some(recent), Ok(id)) => recent.set_class(loader, name, *id),
            (Some(_), Err(_)) => {}
            (None, _) => _ = state.hits.fetch_add(1, Relaxed),
        }
        Some(known)
    }

    fn remember(&self, loader: LoaderId, name: Symbol, loaded: Loaded) -> Loaded {
        self.state(loader).known.entry(name).or_insert(loaded).clone()
    }

    fn state(&self, loader: LoaderId) -> &LoaderState<'j> {
        &self.loaders[loader.0 as usize]
    }
}

/// The dimensions of a name that `Class.forName` takes, and its class unless that is primitive.
pub fn element_of(name: &str) -> Option<(usize, Option<&str>)> {
    let element = name.trim_start_matches('[');
    let dimensions = name.len() - element.len();
    let class = match element {
        _ if dimensions > 255 => return None,
        _ if dimensions == 0 => element,
        "B" | "C" | "D" | "F" | "I" | "J" | "S" | "Z" => return Some((dimensions, None)),
        _ => element.strip_prefix('L')?.strip_suffix(';')?,
    };
    let is_legal = !class.contains(['/', '[', ';']) && class.split('.').all(|part| !part.is_empty());
    is_legal.then_some((dimensions, Some(class)))
}
