//! Loading and scanning every class of a launch, on all cores. Each class is inflated once.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bootlayer_modules::classfile::{ClassFile, PoolLayout};
use bootlayer_modules::define::{Cause, ClassId, Classes};
use bootlayer_modules::finder::Site as Found;
use bootlayer_modules::jvm::Jvm;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::parallel;
use bootlayer_modules::source::{Root, internal_name_of};
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use super::Progress;
use super::broken::{Break, Breakage};
use super::jdk::Jdk;
use super::scan::{Scanned, Scanner, Site};

/// How many bytes may wait to be scanned. Classes beyond it are inflated again in their turn.
const WAITING_BYTES: usize = 64 << 20;
/// Fewer classes than this are not worth a thread pool.
const WORTH_THREADS: usize = 64;

/// The classes that have been defined, and not yet scanned.
#[derive(Default)]
pub struct Backlog<'j> {
    waiting: HashMap<ClassId, Kept<'j>>,
    bytes: usize,
}

type Kept<'j> = Option<(Cow<'j, [u8]>, PoolLayout)>;

pub type Shared<'j> = Arc<Mutex<Backlog<'j>>>;

/// What the scans found, in the order of loaders and names.
pub struct Survey {
    pub scanned: Vec<Scanned>,
    /// The classes that can't be defined.
    pub undefinable: Vec<Site>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A run in which each class that is defined joins the backlog.
pub fn recording(jvm: &Jvm) -> (Classes<'_>, Shared<'_>) {
    let backlog = Shared::default();
    let shared = backlog.clone();
    let record = move |id, bytes, layout| {
        let mut backlog = lock(&shared);
        // The runtime's bytes are borrowed, and nearly all its classes are never scanned.
        let kept =
            (backlog.bytes < WAITING_BYTES && matches!(bytes, Cow::Owned(_))).then_some((bytes, layout));
        backlog.bytes += size(&kept);
        backlog.waiting.insert(id, kept);
    };
    (Classes::new(jvm).in_bulk().on_define(record), backlog)
}

fn size(kept: &Kept<'_>) -> usize {
    kept.as_ref().map_or(0, |(bytes, _)| bytes.len())
}

/// The jars and directories to scan: all but the runtime's, save its modules that are patched.
pub fn roots<'j>(jvm: &'j Jvm, jdk: &Jdk) -> Vec<(LoaderId, &'j Root)> {
    let modules = jvm
        .modules()
        .filter(|module| module.reference.site != Found::System || !module.reference.patches.is_empty());
    let mut roots: Vec<_> = modules
        .flat_map(|module| module.reference.roots().map(|root| (jvm.loader_of(module.id), root)))
        .collect();
    for (id, loader) in jvm.loaders() {
        roots.extend(
            loader
                .path
                .elements()
                .iter()
                .map(|element| (id, &element.root))
                .filter(|(id, root)| !jdk.holds(*id, root)),
        );
    }
    roots.retain(|(_, root)| root.source.has_code());
    roots
}

impl<'j> Scanner<'_, 'j> {
    /// Scans every class that a loader would give.
    pub fn survey(
        &self,
        contested: &[(LoaderId, String)],
        backlog: &Shared<'j>,
        report: &(dyn Fn(Progress) + Sync),
    ) -> Survey {
        let classes = self.classes;
        let roots = roots(classes.jvm(), self.jdk);
        let entries = parallel::map(&roots, |(_, root)| root.names());
        let total = entries.iter().flatten().filter(|entry| entry.ends_with(".class")).count();
        // The first class of a package settles its seal and its signers, so that is not left to threads.
        contested.iter().for_each(|(loader, name)| _ = classes.load(*loader, name));
        let in_scope: HashSet<&str> = roots.iter().map(|(_, root)| root.location()).collect();
        let (scanned, undefinable, done) =
            (Mutex::new(Vec::with_capacity(total)), Mutex::new(Vec::new()), AtomicUsize::new(0));
        let scan = |id: ClassId| {
            let Some(kept) = lock(backlog).take(id) else { return };
            let class = classes.get(id);
            if self.jdk.owns(class) && !in_scope.contains(class.place.root.location()) {
                return;
            }
            let (bytes, layout) = kept.unzip();
            let bytes = bytes.or_else(|| class.bytes().ok()).unwrap_or_default();
            let Ok(file) = ClassFile::parse_again(&bytes, layout) else { return };
            let one = self.sound_part(self.scan(id, &file));
            lock(&scanned).push(((class.place.loader, &*class.name), one));
            report(Progress { done: done.fetch_add(1, Relaxed) + 1, total });
        };
        // In the order of their jars, classes use what those before them did, and find it in the processor's cache.
        let visit = |loader: LoaderId, entry: &str| {
            let Some(name) = internal_name_of(entry) else { return };
            match classes.load(loader, name) {
                Ok(id) => scan(id),
                // No code can ask for a file that is hidden, or is not where its name says.
                Err(error) if matches!(error.cause, Cause::NotFound | Cause::WrongName(_)) => {}
                Err(error) => {
                    lock(&undefinable).push(Site::of_class(None, None, Break::unloadable(name, error)))
                }
            }
        };
        if total < WORTH_THREADS {
            for ((loader, _), entries) in roots.iter().zip(&entries) {
                entries.iter().for_each(|entry| visit(*loader, entry));
            }
        } else {
            roots.par_iter().zip(&entries).with_max_len(1).for_each(|((loader, _), entries)| {
                entries.par_iter().with_max_len(64).for_each(|entry| visit(*loader, entry));
            });
        }
        // Code can name a class whose file does not look like one's, such as one under META-INF.
        loop {
            let unlisted: Vec<ClassId> = lock(backlog).waiting.keys().copied().collect();
            if unlisted.is_empty() {
                break;
            }
            unlisted.into_iter().for_each(scan);
        }
        let (mut scanned, mut undefinable) =
            (std::mem::take(&mut *lock(&scanned)), std::mem::take(&mut *lock(&undefinable)));
        if scanned.len() < WORTH_THREADS {
            scanned.sort_unstable_by_key(|(key, _)| *key);
        } else {
            scanned.par_sort_unstable_by_key(|(key, _)| *key);
        }
        undefinable
            .sort_by_cached_key(|site: &Site| (site.fault.class.clone(), site.fault.throwable.to_string()));
        Survey { scanned: scanned.into_iter().map(|(_, one)| one).collect(), undefinable }
    }

    /// The runtime's own code is at fault only where it meets a patch.
    fn sound_part(&self, mut scanned: Scanned) -> Scanned {
        if self.jdk.owns(self.classes.get(scanned.id)) {
            scanned.remarks.clear();
            scanned.sites.retain(|site| match &site.fault.cause {
                Breakage::Unloadable(error) => {
                    error.location.as_ref().is_some_and(|location| !location.starts_with("jrt:"))
                }
                Breakage::ClassDenied(id, _)
                | Breakage::MemberMissing(id)
                | Breakage::MemberDenied(id)
                | Breakage::Incompatible(id)
                | Breakage::Unimplemented(id) => !self.jdk.owns(self.classes.get(*id)),
                Breakage::Other => false,
            });
        }
        scanned
    }
}

impl<'j> Backlog<'j> {
    fn take(&mut self, id: ClassId) -> Option<Kept<'j>> {
        self.waiting.remove(&id).inspect(|kept| self.bytes -= size(kept))
    }
}
