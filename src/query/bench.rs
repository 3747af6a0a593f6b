//! What look-ups and resolution cost on a launch. Every figure is the best of many rounds.

use std::hint::black_box;
use std::time::{Duration, Instant};

use bootlayer_modules::boot::resolve_boot_layer;
use bootlayer_modules::jvm::Jvm;
use bootlayer_modules::loader::{LoaderId, Query, QueryKind};
use bootlayer_modules::source::{Root, class_entry, class_of};
use serde::Serialize;

use crate::query::RuntimeInfo;
use crate::simulation::Simulation;
use crate::text::Text;

/// How long each figure is tried for.
const BUDGET: Duration = Duration::from_millis(150);
/// A round is made at least this many look-ups long, so that reading the clock does not count.
const LOOKUPS_PER_ROUND: usize = 10_000;
/// Whole searches are slow enough for a sample to do.
const SEARCH_SAMPLE: usize = 2_000;

/// The answer of `bench`. Times of look-ups are for one name.
#[derive(Debug, Serialize)]
pub struct Measurements {
    /// The runtime that was simulated.
    pub runtime: RuntimeInfo,
    /// How many names were looked up.
    pub names: usize,
    /// How many of them have an owning module.
    pub owned: usize,
    /// From a class's entry to its module or none, on one thread.
    pub lookup_ns: f64,
    /// The same over the names that have a module, if there are any.
    pub hit_ns: Option<f64>,
    /// The same over the names that have none, if there are any.
    pub miss_ns: Option<f64>,
    /// How many threads the machine runs at once.
    pub threads: usize,
    /// Elapsed time per look-up with all those threads at work.
    pub all_threads_ns: f64,
    /// From a name to its copy, as the application loader finds it.
    pub module_first_ns: f64,
    /// The same by asking every module and path element in turn, parent first.
    pub parent_first_ns: f64,
    /// Resolving and binding the boot layer from parsed descriptors, with all checks.
    pub resolve_us: f64,
}

/// The dotted name of every class that the built-in loaders could give.
pub fn all_class_names(simulation: &Simulation) -> Vec<String> {
    let roots = parent_first_roots(simulation.jvm());
    roots.iter().flat_map(|root| root.names()).filter_map(|entry| class_of(&entry)).collect()
}

fn parent_first_roots(jvm: &Jvm) -> Vec<&Root> {
    let of_loader = |loader: LoaderId| {
        let modules = jvm.boot_layer().modules().filter(move |(_, home)| *home == loader);
        let path = jvm.loader(loader).path.elements().iter().map(|element| &element.root);
        modules.flat_map(|(module, _)| module.reference.roots()).chain(path)
    };
    [LoaderId::BOOT, LoaderId::PLATFORM, LoaderId::APP].into_iter().flat_map(of_loader).collect()
}

/// The shortest run of `round`, in nanoseconds.
fn best_of(mut round: impl FnMut()) -> f64 {
    let (started, mut best, mut rounds) = (Instant::now(), Duration::MAX, 0);
    while rounds < 3 || started.elapsed() < BUDGET {
        let start = Instant::now();
        round();
        best = best.min(start.elapsed());
        rounds += 1;
    }
    best.as_nanos() as f64
}

/// Nanoseconds for each name, with `threads` threads going through all of them.
fn time_each(
    names: &[&str],
    threads: usize,
    least: usize,
    lookup: impl Fn(&str) -> bool + Sync,
) -> Option<f64> {
    let passes = least.div_ceil(names.len().max(1));
    let work = || {
        for _ in 0..passes {
            black_box(black_box(names).iter().filter(|name| lookup(name)).count());
        }
    };
    let round = || {
        std::thread::scope(|scope| {
            (1..threads).for_each(|_| drop(scope.spawn(work)));
            work();
        });
    };
    (!names.is_empty()).then(|| hundredths(best_of(round) / (names.len() * passes * threads) as f64))
}

fn hundredths(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

impl Measurements {
    /// Times the look-up of these dotted names, in this order.
    pub fn take(simulation: &Simulation, names: &[&str]) -> Self {
        let jvm = simulation.jvm();
        let configuration = &jvm.boot_layer().configuration;
        let packages = configuration.packages();
        // As a loader starts on every class: the query for its entry, and then the owner of its package.
        let is_owned = |entry: &str| {
            Query::with(entry, QueryKind::Class, |query| packages.owner_of(query.package).is_some())
        };
        let entries: Vec<String> = names.iter().map(|name| class_entry(name)).collect();
        let names = &entries.iter().map(String::as_str).collect::<Vec<_>>();
        let (hits, misses): (Vec<&str>, Vec<&str>) = names.iter().partition(|name| is_owned(name));
        let threads = std::thread::available_parallelism().map_or(1, usize::from);

        let entries: Vec<&str> = names.iter().copied().step_by(names.len() / SEARCH_SAMPLE + 1).collect();
        let roots = parent_first_roots(jvm);
        let module_first = |entry: &str| jvm.find_class_file(LoaderId::APP, entry).is_some();
        let parent_first = |entry: &str| roots.iter().any(|root| root.find(entry).is_some());
        let resolve = || {
            drop(black_box(resolve_boot_layer(
                configuration.observable(),
                &simulation.boot.roots,
                &jvm.runtime,
            )))
        };
        Self {
            runtime: RuntimeInfo::of(simulation),
            names: names.len(),
            owned: hits.len(),
            lookup_ns: time_each(names, 1, LOOKUPS_PER_ROUND, is_owned).unwrap_or_default(),
            hit_ns: time_each(&hits, 1, LOOKUPS_PER_ROUND, is_owned),
            miss_ns: time_each(&misses, 1, LOOKUPS_PER_ROUND, is_owned),
            threads,
            all_threads_ns: time_each(names, threads, 50 * LOOKUPS_PER_ROUND, is_owned).unwrap_or_default(),
            module_first_ns: time_each(&entries, 1, SEARCH_SAMPLE / 2, module_first).unwrap_or_default(),
            parent_first_ns: time_each(&entries, 1, SEARCH_SAMPLE / 2, parent_first).unwrap_or_default(),
            resolve_us: hundredths(best_of(resolve) / 1000.0),
        }
    }

    /// Writes the figures, each beside the one that it is to be compared with.
    pub fn write(&self, text: &mut Text) {
        let (names, version) = (self.names, &self.runtime.version);
        text.line(format_args!(
            "{:.1} ns from a class name to its module, over {names} names (JDK {version})",
            self.lookup_ns
        ));
        let row = |label: String, time: Option<f64>, unit: &str| {
            [label, time.map_or("-".into(), |time| format!("{time:9.1} {unit}"))]
        };
        text.table(&[
            row(format!("{} names that a module owns", self.owned), self.hit_ns, "ns"),
            row(format!("{} names that none owns", names - self.owned), self.miss_ns, "ns"),
            row(format!("all names, on {} threads at once", self.threads), Some(self.all_threads_ns), "ns"),
            row("finding the class file, module first".into(), Some(self.module_first_ns), "ns"),
            row("finding the class file, parent first".into(), Some(self.parent_first_ns), "ns"),
            row("resolving and binding the boot layer".into(), Some(self.resolve_us), "µs"),
        ]);
    }
}
