//! Loading and scanning every class of a launch, on all cores. Each class is inflated once.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::define::{Cause, ClassId, Classes};
use bootlayer_modules::finder::Site as Found;
use bootlayer_modules::jvm::Jvm;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::source::{Root, directory_of};
use hashbrown::HashSet;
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
    waiting: Vec<(ClassId, Option<Cow<'j, [u8]>>)>,
    bytes: usize,
}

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
    let record = move |id, bytes| {
        let mut backlog = lock(&shared);
        let kept = Some(bytes).filter(|_| backlog.bytes < WAITING_BYTES);
        backlog.bytes += kept.as_ref().map_or(0, |bytes: &Cow<'_, [u8]>| bytes.len());
        backlog.waiting.push((id, kept));
    };
    (Classes::new(jvm).on_define(record), backlog)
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
    roots.retain(|(_, root)| root.source.has_members());
    roots
}

fn class_in(entry: &str) -> Option<&str> {
    entry.strip_suffix(".class").filter(|name| {
        !name.contains('.') && !name.starts_with("META-INF/") && !name.ends_with("module-info")
    })
}

impl<'j> Scanner<'_, 'j> {
    /// Scans every class that a loader would give.
    pub fn survey(&self, backlog: &Shared<'j>, report: &(dyn Fn(Progress) + Sync)) -> Survey {
        let classes = self.classes;
        let roots = roots(classes.jvm(), self.jdk);
        let entries: Vec<_> = roots.iter().map(|(loader, root)| (*loader, root.names())).collect();
        let names: Vec<_> = entries
            .iter()
            .flat_map(|(loader, names)| names.iter().filter_map(|entry| Some((*loader, class_in(entry)?))))
            .collect();
        self.settle_packages(&names);
        let in_scope: HashSet<&str> = roots.iter().map(|(_, root)| root.location()).collect();
        let (scanned, undefinable, done) =
            (Mutex::new(Vec::with_capacity(names.len())), Mutex::new(Vec::new()), AtomicUsize::new(0));
        let drain = || {
            loop {
                let Some((id, bytes)) = lock(backlog).take() else { break };
                let class = classes.get(id);
                if self.jdk.owns(class) && !in_scope.contains(class.place.root.location()) {
                    continue;
                }
                let bytes = bytes.or_else(|| class.bytes().ok()).unwrap_or_default();
                let Ok(file) = ClassFile::parse(&bytes) else { continue };
                let one = self.sound_part(self.scan(id, &file));
                lock(&scanned).push(one);
                report(Progress { done: done.fetch_add(1, Relaxed) + 1, total: names.len() });
            }
        };
        let visit = |&(loader, name): &(LoaderId, &str)| {
            match classes.load(loader, name) {
                // No code can ask for a file that is hidden, or is not where its name says.
                Err(error) if !matches!(error.cause, Cause::NotFound | Cause::WrongName(_)) => {
                    lock(&undefinable).push(Site::of_class(None, None, Break::unloadable(name, error)));
                }
                _ => {}
            }
            drain();
        };
        if names.len() < WORTH_THREADS {
            names.iter().for_each(visit)
        } else {
            names.par_iter().with_max_len(256).for_each(visit)
        }
        drain();
        let (mut scanned, mut undefinable) =
            (std::mem::take(&mut *lock(&scanned)), std::mem::take(&mut *lock(&undefinable)));
        scanned.sort_by_cached_key(|one: &Scanned| {
            (classes.get(one.id).place.loader, &*classes.get(one.id).name)
        });
        undefinable
            .sort_by_cached_key(|site: &Site| (site.fault.class.clone(), site.fault.throwable.to_string()));
        Survey { scanned, undefinable }
    }

    /// The first class of a package decides whether it is sealed or signed, so that is not left to threads.
    fn settle_packages(&self, names: &[(LoaderId, &str)]) {
        let mut seen = HashSet::new();
        for run in names.chunk_by(|a, b| a.0 == b.0 && directory_of(a.1) == directory_of(b.1)) {
            let (loader, name) = run[0];
            if seen.insert((loader, directory_of(name))) {
                let _ = self.classes.load(loader, name);
            }
        }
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
    fn take(&mut self) -> Option<(ClassId, Option<Cow<'j, [u8]>>)> {
        let (id, bytes) = self.waiting.pop()?;
        self.bytes -= bytes.as_ref().map_or(0, |bytes| bytes.len());
        Some((id, bytes))
    }
}
