//! Tomcat's loader for a web application.
//!
//! A class of the JDK's boot and platform loaders always comes from them. Anything else is sought in
//! `WEB-INF/classes`, in the jars of `WEB-INF/lib`, and then in the parent. The parent comes first
//! with `delegate`, and for the packages that Tomcat itself implements.

use super::{Archive, Because, Delegation, Hop, Loader, LoaderId, Query, QueryKind, Route};
use crate::hash_order::{DEFAULT_BUCKETS, sort_as_java};
use crate::jvm::Jvm;
use crate::origin::Origin;
use crate::release::Release;

/// As of Tomcat 10.1.
const CONTAINER: [&str; 13] = [
    "jakarta/annotation/",
    "jakarta/el/",
    "jakarta/security/auth/message/",
    "jakarta/servlet/",
    "jakarta/websocket/",
    "javax/websocket/",
    "org/apache/catalina/",
    "org/apache/coyote/",
    "org/apache/el/",
    "org/apache/jasper/",
    "org/apache/juli/",
    "org/apache/naming/",
    "org/apache/tomcat/",
];
/// Libraries that applications bring along, though their names lie under the container's.
const LIBRARIES: [&str; 2] = ["jakarta/servlet/jsp/jstl/", "org/apache/tomcat/jdbc/"];

#[derive(Debug)]
struct WebApp {
    delegate: bool,
}

impl Loader {
    /// Tomcat's loader for a WAR that is not unpacked, or for a directory.
    pub fn for_webapp(
        name: &str,
        parent: LoaderId,
        webapp: &Archive,
        delegate: bool,
        release: Release,
        origin: Origin,
    ) -> Self {
        let mut jars = webapp.files_in(&["WEB-INF/lib"]);
        jars.retain(|name| name.ends_with(".jar"));
        if let Archive::Packed(_, war) = webapp {
            sort_as_java(&mut jars, war.names().count(), DEFAULT_BUCKETS, String::as_str);
        }
        let path = webapp.path("WEB-INF/classes", &jars, release, origin).unsealed().finish();
        Self::new(name, parent, path, WebApp { delegate })
    }
}

impl Delegation for WebApp {
    fn route(&self, jvm: &Jvm, loader: LoaderId, query: &Query<'_>, route: &mut Route) {
        let layer = jvm.boot_layer();
        let home =
            layer.configuration.packages().owner_of(query.package).map(|module| layer.loader_of(module));
        if query.kind == QueryKind::Class && home != Some(LoaderId::APP) {
            route.push(Hop::Ask(LoaderId::PLATFORM, Because::Rule("the JDK's classes come first")));
        }
        let is_under = |prefixes: &[&str]| prefixes.iter().any(|prefix| query.entry.starts_with(prefix));
        let parent = jvm.loader(loader).parent.unwrap_or(LoaderId::APP);
        route.extend(if self.delegate {
            [Hop::Ask(parent, Because::Rule("delegate is on")), Hop::Path(loader)]
        } else if is_under(&CONTAINER) && !is_under(&LIBRARIES) {
            [Hop::Ask(parent, Because::Rule("the package is the container's")), Hop::Path(loader)]
        } else {
            [Hop::Path(loader), Hop::Ask(parent, Because::Parent)]
        });
    }

    fn kind(&self) -> &'static str {
        "webapp"
    }
}
