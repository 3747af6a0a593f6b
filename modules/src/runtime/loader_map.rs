//! The lists of boot and platform modules, which each JDK compiles into a class of `java.base`.

use crate::classfile::ClassFile;
use crate::classfile::opcode::{ARETURN, LDC, LDC_W, PUTSTATIC};
use crate::descriptor::Name;
use crate::source::Source;

pub(super) const OUTER: &str = "jdk/internal/module/ModuleLoaderMap.class";
const NESTED: &str = "jdk/internal/module/ModuleLoaderMap$Modules.class";

/// The names that go to the boot and platform loaders. Any other goes to the application loader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LoaderMap {
    /// The boot loader's modules, present or not.
    pub boot: Vec<Name>,
    /// The platform loader's modules, present or not.
    pub platform: Vec<Name>,
}

impl LoaderMap {
    /// A list is a run of string constants, which a method of its name returns or a field of its name stores.
    pub(super) fn read(base: &dyn Source) -> Result<Self, String> {
        let bytes = base.read(NESTED).or_else(|_| base.read(OUTER)).map_err(|error| error.to_string())?;
        let class = ClassFile::parse(&bytes).map_err(|error| error.to_string())?;
        let mut map = Self::default();
        for method in class.methods() {
            let mut run = Vec::new();
            for instruction in method.code().iter().flat_map(|code| code.instructions()) {
                let constant = instruction.constant().unwrap_or_default();
                let list = match instruction.opcode {
                    LDC | LDC_W => {
                        run.extend(class.pool().string(constant).map(Name::from));
                        continue;
                    }
                    PUTSTATIC => class.pool().member(constant).map(|field| field.name),
                    ARETURN => Some(method.name()),
                    _ => continue,
                };
                match list.as_deref() {
                    Some("bootModules") => map.boot.append(&mut run),
                    Some("platformModules") => map.platform.append(&mut run),
                    _ => run.clear(),
                }
            }
        }
        if map.boot.is_empty() { Err("it lists no boot modules".into()) } else { Ok(map) }
    }
}
