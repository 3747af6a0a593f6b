//! Times making a chain of layers, and looking a class up from its two ends. `benches/compare` runs this.
//!
//!     time_layers JDK_HOME CLASS LAYER_DIRECTORY...

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bootlayer::modules::boot::{BootOptions, boot};
use bootlayer::modules::finder::Finder;
use bootlayer::modules::layer::LayerPlan;
use bootlayer::modules::loader::{Query, QueryKind};
use bootlayer::modules::runtime::Runtime;
use bootlayer::modules::source::{Files, class_entry};

const LOOKUPS: u32 = 10_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [home, class, directories @ ..] = args.as_slice() else {
        return Err("usage: time_layers JDK_HOME CLASS LAYER_DIRECTORY...".into());
    };
    let files = Files::new(std::env::current_dir()?);
    let host = boot(&Runtime::open(home.as_ref())?.into(), &files, &BootOptions::default()).jvm;
    let find =
        |path: &String| Finder::on_path(&files, &[path.as_str().into()], host.release(), &mut Vec::new()).0;
    let finders: Vec<Arc<Finder>> = directories.iter().map(find).map(Arc::new).collect();
    let make = || {
        let (mut jvm, mut parents) = (host.clone(), Vec::new());
        for (name, finder) in directories.iter().zip(&finders) {
            parents =
                vec![jvm.add_layer(&LayerPlan { parents, ..LayerPlan::new(name, finder.clone()) }).layer];
        }
        jvm
    };

    let (jvm, entry) = (make(), class_entry(class));
    let look_up = |layer: usize| {
        let loader = jvm.layers()[layer].loaders[0];
        let once =
            || Query::with(black_box(&entry), QueryKind::Class, |query| jvm.find(loader, query, &mut ()));
        let seconds = best_seconds(|| (0..LOOKUPS).filter_map(|_| once()).count()) / f64::from(LOOKUPS);
        serde_json::json!({"seconds": seconds, "answer": once().and_then(|place| Some(jvm.module(place.module?).name()))})
    };
    let modules = jvm.layers()[1..].iter().flat_map(|layer| layer.configuration.modules());
    let reads: usize = modules.map(|module| module.read_modules().count()).sum();
    let made = serde_json::json!({"seconds": best_seconds(make), "answer": reads});
    println!("{}", serde_json::json!({"make": made, "near": look_up(2), "far": look_up(directories.len())}));
    Ok(())
}

fn best_seconds<R>(round: impl Fn() -> R) -> f64 {
    let (started, mut best) = (Instant::now(), Duration::MAX);
    while started.elapsed() < Duration::from_secs(1) {
        let start = Instant::now();
        black_box(round());
        best = best.min(start.elapsed());
    }
    best.as_secs_f64()
}
