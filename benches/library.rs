//! The library's hot paths, on the JDK of `JAVA_HOME`: `cargo bench --bench library`.

use std::path::PathBuf;
use std::sync::LazyLock;

use bootlayer::launch::Invocation;
use bootlayer::measure::all_class_names;
use bootlayer::modules::boot::resolve_boot_layer;
use bootlayer::modules::define::Classes;
use bootlayer::modules::loader::{LoaderId, Query, QueryKind};
use bootlayer::modules::runtime::Runtime;
use bootlayer::modules::source::{Files, class_entry};
use bootlayer::{Setup, Simulation};
use bootlayer_jimage::Image;
use divan::{Bencher, black_box};

static HOME: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::var_os("JAVA_HOME").expect("JAVA_HOME names a JDK 9 or later").into());

static SIMULATION: LazyLock<Simulation> = LazyLock::new(|| {
    let runtime = Runtime::open(&HOME).expect("JAVA_HOME is a runtime");
    Setup::new(runtime.into(), Files::new(&*HOME), Invocation::new(["--add-modules=ALL-SYSTEM"])).simulate()
});

/// Every class of the JDK, shuffled.
static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut names = all_class_names(&SIMULATION);
    fastrand::Rng::with_seed(1).shuffle(&mut names);
    names
});

fn main() {
    divan::main();
}

fn open_image() -> Image {
    Image::open(&Runtime::image_of(&HOME).expect("the JDK has an image")).expect("the image is sound")
}

#[divan::bench(threads = [1, 0])]
fn lookup_module_of_class(bencher: Bencher) {
    let packages = SIMULATION.jvm().boot_layer().configuration.packages();
    let entries: Vec<_> = NAMES.iter().map(|name| class_entry(name)).collect();
    let owner =
        |entry: &String| Query::with(entry, QueryKind::Class, |query| packages.owner_of(query.package));
    bencher.counter(entries.len()).bench(|| entries.iter().filter_map(owner).count());
}

#[divan::bench]
fn lookup_class_file(bencher: Bencher) {
    let entries: Vec<_> = NAMES.iter().map(|name| class_entry(name)).collect();
    let find = |entry| SIMULATION.jvm().find_class_file(LoaderId::APP, entry);
    bencher.counter(entries.len()).bench(|| entries.iter().map(String::as_str).filter_map(find).count());
}

#[divan::bench(sample_count = 10)]
fn lookup_and_define(bencher: Bencher) {
    bencher.counter(NAMES.len()).bench(|| {
        let classes = Classes::new(SIMULATION.jvm());
        NAMES.iter().filter(|name| classes.for_name(LoaderId::APP, name).is_ok()).count()
    });
}

#[divan::bench]
fn resolve_system_modules(bencher: Bencher) {
    let jvm = SIMULATION.jvm();
    let finder = jvm.boot_layer().configuration.observable();
    bencher.bench(|| resolve_boot_layer(finder, &SIMULATION.boot.roots, &jvm.runtime));
}

#[divan::bench]
fn image_open_runtime() -> Runtime {
    Runtime::open(black_box(&HOME)).expect("JAVA_HOME is a runtime")
}

#[divan::bench]
fn image_find_and_read(bencher: Bencher) {
    let image = open_image();
    let names: Vec<_> = image.entries().map(|entry| (entry.module(), entry.path())).collect();
    let size = |(module, path): &(&str, String)| Some(image.find(module, path)?.bytes().ok()?.len());
    bencher.counter(names.len()).bench(|| names.iter().filter_map(size).sum::<usize>());
}
