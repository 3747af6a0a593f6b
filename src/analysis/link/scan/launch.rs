//! Loading and scanning every class of a launch, on all cores. Each class is inflated once.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bootlayer_modules::InternalName;
use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::define::{Cause, Class, ClassId, Classes, ReadFile};
use bootlayer_modules::linking::LinkError;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::parallel;
use bootlayer_modules::source::{Root, internal_name_of};
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use super::{ClassScan, ErrorSite, Scanner};
use crate::analysis::link::Progress;
use crate::analysis::link::cache::EarlierLink;

/// How many bytes may wait to be scanned. Classes beyond it are inflated again in their turn.
const WAITING_BYTES: usize = 24 << 20;

/// The files of the classes that have been defined, and not yet scanned.
#[derive(Default)]
pub struct UnscannedFiles<'j> {
    waiting: HashMap<ClassId, ReadFile<'j>>,
    bytes: usize,
}

/// What the scans of a launch found.
pub struct Scans {
    /// None for a class of the runtime.
    pub by_class: Vec<Option<Box<ClassScan>>>,
    /// The classes that can't be defined.
    pub undefinable: Vec<ErrorSite>,
    /// How many classes are scanned.
    pub count: usize,
    /// How many of those scans are an earlier link's.
    pub reused: usize,
}

/// What one task has found.
#[derive(Default)]
struct Batch {
    /// Each with whether it is an earlier link's.
    scanned: Vec<(Box<ClassScan>, bool)>,
    undefinable: Vec<ErrorSite>,
}

/// The guarded values stay whole if another thread panics.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'j> UnscannedFiles<'j> {
    /// Keeps the file of each class that the run inflates.
    pub fn of(classes: Classes<'j>) -> (Classes<'j>, Arc<Mutex<Self>>) {
        let unscanned = Arc::new(Mutex::new(Self::default()));
        let shared = unscanned.clone();
        // Nearly all the runtime's classes are never scanned.
        let record = move |id, class: &Class<'j>, file| {
            if !class.is_the_runtimes() {
                lock(&shared).add(id, file);
            }
        };
        (classes.on_define(record), unscanned)
    }

    fn add(&mut self, id: ClassId, file: ReadFile<'j>) {
        if self.bytes < WAITING_BYTES {
            self.bytes += file.0.len();
            self.waiting.insert(id, file);
        }
    }

    fn take(&mut self, id: ClassId) -> Option<ReadFile<'j>> {
        self.waiting.remove(&id).inspect(|(bytes, _)| self.bytes -= bytes.len())
    }
}

impl<'j> Scanner<'_, 'j> {
    /// Scans every class that a loader would give, unless an earlier link's scan of it still holds.
    pub fn scan_all(
        &self,
        contested: &[(LoaderId, String)],
        unscanned: &Mutex<UnscannedFiles<'j>>,
        earlier: Option<&EarlierLink>,
        report: &(dyn Fn(Progress) + Sync),
    ) -> Scans {
        let (classes, roots, successors) =
            (self.classes, self.classes.jvm().roots_to_link(), self.classes.successors());
        let entries = parallel::map(&roots, |(_, root)| {
            let mut names = root.names();
            names.retain(|name| name.ends_with(".class"));
            names
        });
        let (total, done) = (entries.iter().map(Vec::len).sum(), AtomicUsize::new(0));
        // The first class of a package settles its seal and its signers, so that is not left to threads.
        contested.iter().for_each(|(loader, name)| _ = classes.load(*loader, InternalName::new(name)));
        let reuse = |id| {
            let successors = successors.as_ref()?;
            let scan = earlier?.take_scan(successors.predecessor(id)?, self.has_entries)?;
            scan.carry_over(id, classes, successors)
        };
        let scan = |id: ClassId, batch: &mut Batch| {
            let reused = reuse(id).map(|scan| (scan, true));
            batch.scanned.extend(reused.or_else(|| {
                let (bytes, layout) = lock(unscanned).take(id).unzip();
                let bytes = bytes.or_else(|| classes.get(id).bytes().ok())?;
                Some((self.scan(id, &ClassFile::parse_again(&bytes, layout).ok()?), false))
            }));
        };
        // In the order of their jars, classes use what those before them did, and find it in the processor's cache.
        let visit = |(loader, root): (LoaderId, &Root), entries: &[Cow<'_, str>]| {
            let mut batch = Batch::default();
            for name in entries.iter().filter_map(|entry| internal_name_of(entry)) {
                match classes.load(loader, InternalName::new(name)) {
                    Ok(id) if is_from(classes.get(id), loader, root) => scan(id, &mut batch),
                    Ok(_) => {}
                    // No code can ask for a file that is hidden, or is not where its name says.
                    Err(error) if matches!(error.cause, Cause::NotFound | Cause::WrongName(_)) => {}
                    Err(error) => batch.undefinable.push(ErrorSite::of_class(
                        None,
                        None,
                        LinkError::unloadable(name, error),
                    )),
                }
            }
            report(Progress {
                done: done.fetch_add(batch.scanned.len(), Relaxed) + batch.scanned.len(),
                total,
            });
            batch
        };
        let tasks = roots.iter().zip(&entries);
        let tasks: Vec<_> =
            tasks.flat_map(|(root, entries)| entries.chunks(64).map(|some| (*root, some))).collect();
        let mut all = Scans { by_class: Vec::new(), undefinable: Vec::new(), count: 0, reused: 0 };
        all.add(parallel::map(&tasks, |&(root, entries)| visit(root, entries)), classes.count());
        // Code can name a class whose file does not look like one's, such as one under META-INF.
        let in_scope: HashSet<&str> = roots.iter().map(|(_, root)| root.location()).collect();
        for id in (0..).map_while(|index| classes.id_at(index)) {
            let is_wanted = |class: &Class<'_>| {
                !class.is_the_runtimes() || in_scope.contains(class.place.root.location())
            };
            if all.get(id).is_none() && is_wanted(classes.get(id)) {
                let mut batch = Batch::default();
                scan(id, &mut batch);
                all.add(vec![batch], classes.count());
            }
        }
        all.undefinable
            .sort_by_cached_key(|site| (site.fault.class.clone(), site.fault.throwable.to_string()));
        all
    }
}

/// A class is scanned where its own copy is listed, so no two threads take it.
fn is_from(class: &Class<'_>, loader: LoaderId, root: &Root) -> bool {
    class.place.loader == loader && std::ptr::eq(class.place.root, root)
}

impl Scans {
    fn add(&mut self, batches: Vec<Batch>, classes: usize) {
        self.by_class.resize_with(classes, || None);
        for Batch { scanned, undefinable } in batches {
            self.undefinable.extend(undefinable);
            for (one, is_reused) in scanned {
                // A jar can list a name twice.
                let position = one.id.index();
                self.count += usize::from(self.by_class[position].replace(one).is_none());
                self.reused += usize::from(is_reused);
            }
        }
    }

    #[inline]
    pub fn get(&self, id: ClassId) -> Option<&ClassScan> {
        self.by_class.get(id.index())?.as_deref()
    }

    /// In an order that depends on threads.
    pub fn unordered(&self) -> impl ParallelIterator<Item = &ClassScan> {
        self.by_class.par_iter().with_min_len(1024).filter_map(Option::as_deref)
    }

    /// Those that are wanted, in the order of loaders and names.
    pub fn sorted(
        &self,
        classes: &Classes<'_>,
        is_wanted: impl Fn(&ClassScan) -> bool + Sync,
    ) -> Vec<&ClassScan> {
        let mut wanted: Vec<_> = self.unordered().filter(|one| is_wanted(one)).collect();
        wanted.sort_by_cached_key(|one| (classes.get(one.id).place.loader, &*classes.get(one.id).name));
        wanted
    }
}
