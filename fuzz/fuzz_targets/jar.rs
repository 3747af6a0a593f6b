#![no_main]

use std::sync::Arc;

use bootlayer::modules::finder::read_jar;
use bootlayer::modules::release::Release;
use bootlayer::modules::source::{Files, Jar, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(jar) = Jar::from_bytes("a-1.jar".into(), bytes.to_vec()).map(Arc::new) else { return };
    for entry in jar.entries() {
        assert!(jar.contains(&entry));
        let _ = (jar.read(&entry), jar.nested(&entry));
    }
    let _ = read_jar(&Files::new("/nowhere"), &jar, Release(25));
});
