//! Tomcat's loader for a web application.
//!
//! A class of the JDK's boot and platform loaders always comes from them. Anything else is sought in
//! `WEB-INF/classes`, in the jars of `WEB-INF/lib`, and then in the parent. The parent comes first
//! with `delegate`, and for the packages that Tomcat itself implements.

use std::sync::OnceLock;

use super::{Archive, Because, Delegation, Hop, Loader, LoaderId, Query, QueryKind, Route};
use crate::hash_order::{DEFAULT_BUCKETS, sort_as_java};
use crate::jvm::Jvm;
use crate::origin::Origin;
use crate::release::Release;

/// The APIs that Tomcat implements: under `javax` up to Tomcat 9, and under `jakarta` since.
const APIS: [&str; 5] = ["annotation/", "el/", "security/auth/message/", "servlet/", "websocket/"];
/// Its own packages, under `org/apache`.
const CONTAINER: [&str; 7] = ["catalina/", "coyote/", "el/", "jasper/", "juli/", "naming/", "tomcat/"];
/// Libraries that applications bring along, though their names lie under the container's.
const LIBRARIES: [&str; 3] =
    ["jakarta/servlet/jsp/jstl/", "javax/servlet/jsp/jstl/", "org/apache/tomcat/jdbc/"];
const LOADER_CLASS: &str = "org/apache/catalina/loader/WebappClassLoaderBase.class";

#[derive(Debug)]
struct WebApp {
    delegate: bool,
    api_root: OnceLock<&'static str>,
}

impl WebApp {
    fn is_the_containers(&self, jvm: &Jvm, parent: LoaderId, entry: &str) -> bool {
        let api_root = self.api_root.get().copied().unwrap_or_else(|| {
            let bytes =
                jvm.find_class_file(parent, LOADER_CLASS).and_then(|place| place.read(LOADER_CLASS).ok());
            let has = |entry| jvm.find_class_file(parent, entry).is_some();
            let is_old = match bytes {
                Some(bytes) => memchr::memmem::find(&bytes, b"jakarta").is_none(),
                None => has("javax/servlet/Servlet.class") && !has("jakarta/servlet/Servlet.class"),
            };
            self.api_root.get_or_init(|| if is_old { "javax/" } else { "jakarta/" })
        });
        let is_under = |root, names: &[&str]| {
            entry.strip_prefix(root).is_some_and(|rest| names.iter().any(|name| rest.starts_with(name)))
        };
        (is_under(api_root, &APIS)
            || is_under("org/apache/", &CONTAINER)
            || entry.starts_with("javax/websocket/"))
            && !is_under("", &LIBRARIES)
    }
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
        let path = webapp.path(Some("WEB-INF/classes"), &jars, release, origin).unsealed().finish();
        Self::new(name, parent, path, WebApp { delegate, api_root: OnceLock::new() })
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
        let parent = jvm.loader(loader).parent.unwrap_or(LoaderId::APP);
        route.extend(if self.delegate {
            [Hop::Ask(parent, Because::Rule("delegate is on")), Hop::Path(loader)]
        } else if self.is_the_containers(jvm, parent, query.entry) {
            [Hop::Ask(parent, Because::Rule("the package is the container's")), Hop::Path(loader)]
        } else {
            [Hop::Path(loader), Hop::Ask(parent, Because::Parent)]
        });
    }

    fn kind(&self) -> &'static str {
        "webapp"
    }
}
