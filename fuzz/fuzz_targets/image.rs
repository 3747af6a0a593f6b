#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(image) = bootlayer_jimage::Image::from_bytes(bytes.to_vec()) else { return };
    for module in image.modules().unwrap_or_default() {
        image.entries_of(module);
    }
    for entry in image.entries() {
        image.find(entry.module(), &entry.path());
        let _ = entry.bytes();
    }
});
