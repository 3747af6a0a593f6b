#![no_main]

use bootlayer::launch::Invocation;
use bootlayer::modules::InternalName;
use bootlayer::modules::define::Classes;
use bootlayer::modules::loader::LoaderId;
use bootlayer::modules::source::Files;
use bootlayer::{Setup, releases};

// The input is what follows the checksum, which would else stop every change.
libfuzzer_sys::fuzz_target!(|content: &[u8]| {
    let mut checksum = flate2::Crc::new();
    checksum.update(content);
    let file = tempfile::NamedTempFile::new().unwrap();
    let whole = [releases::MAGIC.as_bytes(), b"2\n", &checksum.sum().to_be_bytes(), content].concat();
    std::fs::write(&file, whole).unwrap();
    let Ok(runtime) = releases::open(file.path()) else { return };
    let simulation = Setup::new(runtime.into(), Files::new("/nowhere"), Invocation::default()).simulate();
    let classes = Classes::new(simulation.jvm());
    for module in simulation.jvm().modules().take(2) {
        for entry in module.reference.root.names().iter().take(20) {
            let _ = classes.load(LoaderId::APP, InternalName::new(entry.trim_end_matches(".class")));
        }
    }
});
