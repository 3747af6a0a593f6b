//! What the JVM asks of the classes that it runs before the main class. Their code is not followed.

use crate::classfile::access::{ABSTRACT, PUBLIC, STATIC};
use crate::define::{ClassId, Classes};

/// A part that a class plays before `main`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    /// `-Djava.system.class.loader`.
    SystemLoader,
    /// `-Djava.security.manager`.
    SecurityManager,
    /// `-javaagent`.
    Agent,
    /// The main jar's `Launcher-Agent-Class`.
    LauncherAgent,
}

impl Hook {
    /// Whether the JVM can use the class for it. One whose members are not known gets the benefit of the doubt.
    pub fn is_played_by(self, classes: &Classes<'_>, id: ClassId) -> bool {
        let class = classes.get(id);
        let is_made_by = |superclass: &str, constructor: &str| {
            classes.ancestry(id).any(|(_, class)| &*class.name == superclass)
                && class.access & (PUBLIC | ABSTRACT) == PUBLIC
                && class.methods.find("<init>", constructor).is_some_and(|found| found.is(PUBLIC))
        };
        !class.has_members()
            || match self {
                Self::SystemLoader => is_made_by("java/lang/ClassLoader", "(Ljava/lang/ClassLoader;)V"),
                Self::SecurityManager => is_made_by("java/lang/SecurityManager", "()V"),
                Self::Agent => has_agent_method(classes, id, "premain"),
                Self::LauncherAgent => has_agent_method(classes, id, "agentmain"),
            }
    }

    /// What the class must be, as a clause about "it".
    pub fn demand(self) -> &'static str {
        match self {
            Self::SystemLoader => {
                "it must be a public, concrete class that extends ClassLoader, with a public constructor that takes a ClassLoader"
            }
            Self::SecurityManager => {
                "it must be a public, concrete SecurityManager with a public constructor without parameters"
            }
            Self::Agent => "it has no public static premain(String, Instrumentation) or premain(String)",
            Self::LauncherAgent => {
                "it has no public static agentmain(String, Instrumentation) or agentmain(String)"
            }
        }
    }
}

fn has_agent_method(classes: &Classes<'_>, id: ClassId, name: &str) -> bool {
    let parameters = ["(Ljava/lang/String;Ljava/lang/instrument/Instrumentation;)", "(Ljava/lang/String;)"];
    let is_strict = classes.jvm().release().wants_declared_public_agent_method();
    let searched = classes.ancestry(id).take(if is_strict { 1 } else { usize::MAX });
    searched.flat_map(|(_, class)| class.methods.iter()).any(|method| {
        method.name == name
            && parameters.iter().any(|list| method.descriptor.starts_with(list))
            && method.is(STATIC)
            && (method.is(PUBLIC) || !is_strict)
    })
}
