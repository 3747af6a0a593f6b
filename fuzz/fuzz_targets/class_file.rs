#![no_main]

use bootlayer::modules::classfile::verifier::{Hierarchy, TypeId, verify};
use bootlayer::modules::classfile::{ClassFile, Rules};
use bootlayer::modules::descriptor::Descriptor;
use bootlayer::modules::release::Release;

/// Every class exists, and extends the first that was asked for.
struct Flat(Vec<String>);

impl Hierarchy for Flat {
    type Error = ();

    fn load(&mut self, name: &str) -> Result<TypeId, ()> {
        self.0.push(name.into());
        Ok(TypeId(self.0.len() as u32 - 1))
    }

    fn is_interface(&self, class: TypeId) -> bool {
        class.0 % 3 == 2
    }

    fn superclass(&self, class: TypeId) -> Option<TypeId> {
        (class.0 > 0).then_some(TypeId(0))
    }

    fn name(&self, class: TypeId) -> &str {
        &self.0[class.0 as usize]
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Under another name, the checks would end after the constant pool.
    let name = ClassFile::parse(bytes).map(|class| class.name()).unwrap_or_default();
    for release in [Release(9), Release(25)] {
        let _ = Descriptor::read(bytes, release, None);
        let _ = ClassFile::parse_as_jvm(bytes, &name, Rules { release, preview: true, trusted: false });
    }
    if let Ok(class) = ClassFile::parse(bytes) {
        verify(&class, Release(25), &mut Flat(Vec::new()));
    }
});
