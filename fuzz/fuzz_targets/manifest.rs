#![no_main]

use bootlayer::modules::source::Manifest;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let manifest = Manifest::parse(bytes.to_vec());
    assert!(manifest.attributes().all(|(name, _)| manifest.attribute(name).is_some()));
    manifest.seals("a");
});
