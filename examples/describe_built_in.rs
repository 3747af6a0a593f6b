//! Makes the built-in releases again: `cargo run --example describe_built_in HOME8 HOME11 HOME17 HOME21 HOME25`.

use bootlayer::modules::runtime::Runtime;
use bootlayer::releases::{self, BUILT_IN};

/// What Zulu adds to JDK 8, and other vendors don't.
const VENDOR_EXTRAS: [&str; 3] = ["com/azul/", "cat.jar", "crs-agent.jar"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let homes = std::env::args_os().skip(1);
    let runtimes: Vec<Runtime> = homes.map(|home| Runtime::open(home.as_ref())).collect::<Result<_, _>>()?;
    if !runtimes.iter().map(|runtime| runtime.release.0).eq(BUILT_IN) {
        return Err(format!("give the homes of JDK {BUILT_IN:?}, in this order").into());
    }
    let bytes = releases::describe_all(&Vec::from_iter(&runtimes), &VENDOR_EXTRAS.map(String::from))?;
    Ok(std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/releases/data/built-in.jdk"), bytes)?)
}
