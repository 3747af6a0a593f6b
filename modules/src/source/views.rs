//! Sources that show another source in part, or under other rules.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use super::{Jar, Source};

/// A directory inside a jar, such as `WEB-INF/classes`.
pub struct Subtree {
    jar: Arc<Jar>,
    prefix: String,
    location: String,
}

impl Subtree {
    /// None if the jar has nothing there. `directory` has no slash at either end.
    pub fn of(jar: &Arc<Jar>, directory: &str) -> Option<Self> {
        let (prefix, location) = (format!("{directory}/"), format!("{}!/{directory}", jar.location()));
        let exists = jar.names().any(|name| name.starts_with(&prefix));
        exists.then(|| Self { jar: jar.clone(), prefix, location })
    }
}

impl Source for Subtree {
    fn location(&self) -> &str {
        &self.location
    }

    fn contains(&self, entry: &str) -> bool {
        self.jar.contains(&[&self.prefix, entry].concat())
    }

    fn read(&self, entry: &str) -> io::Result<Cow<'_, [u8]>> {
        self.jar.read(&[&self.prefix, entry].concat())
    }

    fn entries(&self) -> Vec<Cow<'_, str>> {
        let files = self.jar.names().filter(|name| !name.ends_with('/'));
        files.filter_map(|name| name.strip_prefix(&self.prefix)).map(Cow::Borrowed).collect()
    }
}

/// A source whose loader does not enforce `Sealed`.
pub(crate) struct Unsealed(pub Arc<dyn Source>);

impl Source for Unsealed {
    fn location(&self) -> &str {
        self.0.location()
    }

    fn contains(&self, entry: &str) -> bool {
        self.0.contains(entry)
    }

    fn read(&self, entry: &str) -> io::Result<Cow<'_, [u8]>> {
        self.0.read(entry)
    }

    fn entries(&self) -> Vec<Cow<'_, str>> {
        self.0.entries()
    }

    fn as_jar(&self) -> Option<&Jar> {
        self.0.as_jar()
    }

    fn enforces_sealing(&self) -> bool {
        false
    }
}
