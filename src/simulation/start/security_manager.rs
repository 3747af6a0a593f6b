//! The class that `-Djava.security.manager` names, which the JVM makes an instance of as it starts.

use bootlayer_modules::define::Classes;
use bootlayer_modules::jvm::Jvm;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::start::hooks::Hook;

use crate::launch::{Launch, OptionKind, Refusal, RefusalKind, Stage};

const PROPERTY: &str = "-Djava.security.manager";

/// Why the JVM gives up, if the property names a class that it can't use. The option then no longer counts as unchecked.
pub(crate) fn refusal(launch: &mut Launch, jvm: &Jvm) -> Option<Refusal> {
    let options = launch.options(OptionKind::Other);
    let (origin, setting) =
        options.filter(|(_, setting)| setting.value.split('=').next() == Some(PROPERTY)).last()?;
    let (release, text) = (jvm.release(), setting.text());
    let (name, is_refused) =
        (text.split_once('=')?.1, launch.refusals.iter().any(|refusal| refusal.origin == origin));
    let is_token = ["allow", "disallow"].contains(&name);
    if is_refused || ["", "default"].contains(&name) || (is_token && release.knows_security_manager_tokens())
    {
        return None;
    }
    launch.unchecked.retain(|&unchecked| unchecked != origin);
    let classes = Classes::new(jvm);
    let reason = match classes.for_name(LoaderId::APP, name).ok().and_then(|found| found.class) {
        None if is_token => format!(
            "JDK {release} takes the value for the name of a class, and the class path has none; the words for allowing came in JDK 12"
        ),
        None => "the application loader can't load the class that it names".into(),
        Some(id) if Hook::SecurityManager.is_played_by(&classes, id) => return None,
        Some(_) => Hook::SecurityManager.demand().into(),
    };
    let message = match release.knows_security_manager_tokens() {
        false => "java.lang.Error: Could not create SecurityManager",
        true => "java.lang.InternalError: Could not create SecurityManager",
    };
    Some(Refusal {
        message: message.into(),
        reason,
        sequel: None,
        stage: Stage::Initialization,
        kind: RefusalKind::Option(Vec::new()),
        origin,
    })
}
