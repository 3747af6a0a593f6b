//! The jrt file system: `/modules/MODULE/PATH`, and `/packages/PACKAGE/MODULE` as links into it.

use std::fmt;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::index::{Location, MODULES_TREE, PACKAGES_TREE, decode};
use crate::{Entry, Error, ErrorKind, Image};

/// What the JDK escapes in the path of a URL, besides all that is not ASCII.
pub const ESCAPED_IN_URLS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// An absolute path in the jrt file system.
///
/// ```
/// use bootlayer_jimage::JrtPath;
///
/// let path = JrtPath::from_url("jrt:/java.base/java/lang/Object.class").unwrap();
/// assert_eq!(path.to_string(), "/modules/java.base/java/lang/Object.class");
/// assert_eq!(JrtPath::new("modules/app/x/../a b").to_url(), "jrt:/app/a%20b");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JrtPath(Vec<String>);

impl JrtPath {
    /// Reads a path from the root, and drops `.`, `..` and repeated slashes.
    pub fn new(path: &str) -> Self {
        let mut names = Vec::new();
        for name in path.split('/') {
            match name {
                "" | "." => {}
                ".." => drop(names.pop()),
                _ => names.push(name.to_owned()),
            }
        }
        Self(names)
    }

    /// Reads `jrt:/MODULE/PATH`, as class loaders give it. `jrt:/`, `jrt:/modules/...` and `jrt:/packages/...`
    /// stand for those paths of the file system. Anything but a `jrt:` URL without a host gives `None`.
    pub fn from_url(url: &str) -> Option<Self> {
        let (_, rest) = url.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("jrt"))?;
        let rest = rest.strip_prefix("//").unwrap_or(rest).strip_prefix('/')?;
        let mut path = Self::new(&percent_decode_str(rest).decode_utf8().ok()?);
        if path.0.first().is_some_and(|first| first != MODULES_TREE && first != PACKAGES_TREE) {
            path.0.insert(0, MODULES_TREE.to_owned());
        }
        Some(path)
    }

    /// The URL that [`from_url`](Self::from_url) reads as this path.
    pub fn to_url(&self) -> String {
        let names = match &self.0[..] {
            [tree, rest @ ..] if tree == MODULES_TREE && !rest.is_empty() => rest,
            all => all,
        };
        format!("jrt:/{}", utf8_percent_encode(&names.join("/"), ESCAPED_IN_URLS))
    }
}

impl fmt::Display for JrtPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/{}", self.0.join("/"))
    }
}

/// What is at a [`JrtPath`].
#[derive(Debug)]
pub enum Node<'a> {
    /// A resource.
    File(Entry<'a>),
    /// A directory, with its children sorted by name.
    Directory(Vec<Child>),
}

/// One name in a directory.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Child {
    /// The name, without the directory's path.
    pub name: String,
    /// What it names.
    pub kind: ChildKind,
}

/// What a [`Child`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChildKind {
    /// A resource.
    File,
    /// A directory.
    Directory,
    /// A link from a package to `/modules/NAME`. The module holds that package or one below it.
    Link,
}

impl Image {
    /// The file or directory at `path`, following links.
    pub fn node(&self, path: &JrtPath) -> Result<Option<Node<'_>>, Error> {
        let names: Vec<_> = path.0.iter().map(String::as_str).collect();
        self.walk(&names).map_err(|kind| self.error(kind))
    }

    fn walk(&self, names: &[&str]) -> Result<Option<Node<'_>>, ErrorKind> {
        let index = self.index();
        let children = match *names {
            [] => {
                let tree = |name: &str| Child { name: name.to_owned(), kind: ChildKind::Directory };
                Some(Ok(vec![tree(MODULES_TREE), tree(PACKAGES_TREE)]))
            }
            [tree @ (MODULES_TREE | PACKAGES_TREE)] => {
                index.find("", &format!("/{tree}")).map(|root| self.children(&root))
            }
            [MODULES_TREE, module, ref path @ ..] => return self.in_module(module, path),
            [PACKAGES_TREE, package] => self.links(package),
            [PACKAGES_TREE, package, module, ref path @ ..] => {
                let links = self.links(package).transpose()?.unwrap_or_default();
                let is_linked = links.iter().any(|link| link.name == module);
                return if is_linked { self.in_module(module, path) } else { Ok(None) };
            }
            _ => None,
        };
        Ok(children.transpose()?.map(directory))
    }

    fn in_module(&self, module: &str, path: &[&str]) -> Result<Option<Node<'_>>, ErrorKind> {
        if let Some(entry) = self.find(module, &path.join("/")) {
            return Ok(Some(Node::File(entry)));
        }
        let location = self.index().find(MODULES_TREE, &[&[module], path].concat().join("/"));
        location.map(|location| self.children(&location).map(directory)).transpose()
    }

    fn children(&self, directory: &Location) -> Result<Vec<Child>, ErrorKind> {
        let child = |location: &Location| Child {
            name: location.path().rsplit('/').next().unwrap_or_default().to_owned(),
            kind: if location.is_directory() { ChildKind::Directory } else { ChildKind::File },
        };
        Ok(self.index().children(directory)?.iter().map(child).collect())
    }

    /// A package's directory holds pairs of flags and a module's name.
    fn links(&self, package: &str) -> Option<Result<Vec<Child>, ErrorKind>> {
        let index = self.index();
        let package = index.find(PACKAGES_TREE, package)?;
        let link = |&[_flags, module]: &[[u8; 4]; 2]| match index.string(index.order.u32(module).into()) {
            Some(name) => Ok(Child { name: decode(name.to_vec()), kind: ChildKind::Link }),
            None => Err(index.damaged(package.at, "a package's module is outside the string table")),
        };
        Some(index.words(&package).and_then(|words| words.as_chunks().0.iter().map(link).collect()))
    }
}

fn directory<'a>(mut children: Vec<Child>) -> Node<'a> {
    children.sort_unstable();
    Node::Directory(children)
}
