//! Which static initialisers run when a class is initialised, by JVMS 5.5.

use hashbrown::HashSet;

use crate::classfile::access::{ABSTRACT, INTERFACE, STATIC};
use crate::define::{ClassId, Classes};
use crate::loader::LoaderId;

/// The classes that one run of a JVM has initialised.
#[derive(Debug, Default)]
pub struct Initialized(HashSet<ClassId>);

impl Initialized {
    /// Initialises a class, and gives those of it and its supertypes whose `<clinit>` runs now, in
    /// order. The boot loader's supertypes are taken to be initialised already. What the code of an
    /// initialiser goes on to use is not followed.
    pub fn initialize(&mut self, classes: &Classes<'_>, asked: ClassId) -> Vec<ClassId> {
        let mut order = Vec::new();
        let mut seen = HashSet::new();
        let mut pending = vec![(asked, false)];
        while let Some((id, has_supertypes_done)) = pending.pop() {
            let class = classes.get(id);
            if has_supertypes_done {
                let has_code = class.methods.iter().any(|method| !method.is(ABSTRACT | STATIC));
                let takes_part = id == asked || !class.is(INTERFACE) || has_code;
                if takes_part && self.0.insert(id) && class.methods.find("<clinit>", "()V").is_some() {
                    order.push(id);
                }
            } else if (id == asked || class.place.loader != LoaderId::BOOT) && seen.insert(id) {
                pending.push((id, true));
                // An interface that is asked for leaves its superinterfaces alone.
                if id != asked || !class.is(INTERFACE) {
                    pending.extend(
                        class.interfaces.iter().rev().chain(&class.superclass).map(|&above| (above, false)),
                    );
                }
            }
        }
        order
    }
}
