//! JDK 8: the jars of its boot and extension loaders, which delegate to their parents and nothing more.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::boot::BootOptions;
use crate::classfile::ClassFile;
use crate::ignored::{Ignored, PathRole, Skip};
use crate::loader::{ClassPath, PathElement, PathStyle};
use crate::origin::{Given, Origin};
use crate::platform::{Platform, RealPath};
use crate::release::Release;
use crate::source::{Files, Jar, PathKind, Root, Source};

const BOOT_JARS: [&str; 8] =
    ["resources", "rt", "sunrsasign", "jsse", "jce", "charsets", "jfr", /* Zulu's */ "cat"];
const VERSION_CLASS: &str = "sun/misc/Version.class";
const MAX_META_INDEX: u64 = 1 << 20;

/// What a runtime without modules puts on its paths when no option says otherwise. Any
/// [`Source`] can stand for a jar.
#[derive(Clone, Debug, Default)]
pub struct LegacyPaths {
    /// The jars of `lib/endorsed`.
    pub endorsed: Vec<Root>,
    /// `rt.jar` and its like, in order.
    pub boot: Vec<Root>,
    /// The children of the extension directories.
    pub extensions: Vec<Root>,
}

impl LegacyPaths {
    /// The JRE of a JDK 8, which may be the home itself.
    pub fn jre_of(home: &Path) -> Option<PathBuf> {
        let jres = ["jre", "", "Contents/Home/jre", "Contents/Home"].map(|part| home.join(part));
        jres.iter().find(|jre| jre.join("lib/rt.jar").is_file())?.real_path().ok()
    }

    /// Opens the jars of a JRE, and gives its release and version too.
    pub fn open(jre: &Path) -> Result<(Self, Release, String), String> {
        Self::open_on(jre, Platform::host())
    }

    pub(crate) fn open_on(jre: &Path, platform: Platform) -> Result<(Self, Release, String), String> {
        let [before, after] = platform.extension_directories();
        let extensions = [before, vec![jre.join("lib/ext")], after].concat();
        let extensions =
            Vec::from_iter(extensions.into_iter().map(|path| Given::new(path, Origin::default())));
        let files = Files::new(jre);
        let rt = files.jar("lib/rt.jar", Release(8)).map_err(|cause| cause.message)?;
        let (release, version) = version_of(&rt).ok_or(format!("{VERSION_CLASS} is missing or damaged"))?;
        if release < Release(8) {
            return Err(format!("this is Java {version}, and bootlayer knows 8 and later"));
        }
        let given = |path: &str| Given::new(jre.join(path), Origin::default());
        let roots = |add: &dyn Fn(&mut Opener<'_>)| {
            let mut opener = Opener::new(&files, release);
            add(&mut opener);
            opener.elements.into_iter().map(|element| element.root).collect()
        };
        let boot = BOOT_JARS.iter().map(|name| given(&format!("lib/{name}.jar"))).chain([given("classes")]);
        let paths = Self {
            endorsed: roots(&|opener| opener.add_children(&[given("lib/endorsed")], PathStyle::Boot)),
            boot: roots(&|opener| opener.add(boot.clone().collect(), PathStyle::Boot)),
            extensions: roots(&|opener| {
                opener.add_children(&extensions, PathStyle::Urls);
            }),
        };
        Ok((paths, release, version))
    }

    /// The paths of the boot loader and of the extension loader under these options.
    pub(crate) fn apply(
        &self,
        files: &Arc<Files>,
        options: &BootOptions,
        release: Release,
    ) -> [ClassPath; 2] {
        let legacy = &options.legacy;
        let (mut boot, mut extensions) = (Opener::new(files, release), Opener::new(files, release));
        boot.add(legacy.boot_prepend.clone(), PathStyle::Boot);
        match &legacy.endorsed_dirs {
            Some(directories) => boot.add_children(directories, PathStyle::Boot),
            None => boot.add_open(&self.endorsed),
        }
        match &legacy.boot_path {
            Some(path) => boot.add(path.clone(), PathStyle::Boot),
            None => boot.add_open(&self.boot),
        }
        boot.add(options.boot_append.clone(), PathStyle::Boot);
        match &legacy.extension_dirs {
            Some(directories) => extensions.add_children(directories, PathStyle::Urls),
            None => extensions.add_open(&self.extensions),
        }
        [boot, extensions].map(|opener| ClassPath::of(opener.elements, opener.ignored))
    }
}

fn version_of(rt: &Jar) -> Option<(Release, String)> {
    let bytes = rt.read(VERSION_CLASS).ok()?;
    let class = ClassFile::parse(&bytes).ok()?;
    let release = Release(class.major().checked_sub(Release(0).class_version())?);
    let mut strings = (1..u16::from(u8::MAX)).filter_map(|index| class.pool().string(index));
    let version = strings.find(|text| text.starts_with("1.") && !text.contains("-b"));
    Some((release, version.map_or_else(|| format!("1.{release}"), String::from)))
}

/// A path that is put together from several options.
struct Opener<'a> {
    files: &'a Arc<Files>,
    release: Release,
    elements: Vec<PathElement>,
    ignored: Vec<Ignored>,
}

impl<'a> Opener<'a> {
    fn new(files: &'a Arc<Files>, release: Release) -> Self {
        Self { files, release, elements: Vec::new(), ignored: Vec::new() }
    }

    fn add_open(&mut self, roots: &[Root]) {
        let element =
            |root: &Root| PathElement { root: root.clone(), origin: Origin::default(), named_by: None };
        self.elements.extend(roots.iter().map(element));
    }

    fn add(&mut self, paths: Vec<Given<PathBuf>>, style: PathStyle) {
        let path = ClassPath::new(self.files, paths, style, self.release);
        self.elements.extend_from_slice(path.elements());
        self.ignored.extend_from_slice(path.ignored());
    }

    /// An endorsed directory gives its jars and zips; an extension directory gives every child.
    fn add_children(&mut self, directories: &[Given<PathBuf>], style: PathStyle) {
        for Given { value: directory, origin } in directories {
            if self.files.kind(directory) != PathKind::Directory {
                self.ignored
                    .push(Skip::MissingPath { path: directory.clone(), role: PathRole::Classes }.at(*origin));
                continue;
            }
            let counts = |name: &String| match style {
                PathStyle::Urls => name != "meta-index",
                PathStyle::Boot => [".jar", ".zip"].iter().any(|end| name.ends_with(end)),
            };
            let names = self.files.list(directory).unwrap_or_default().into_iter().filter(counts);
            let first = self.elements.len();
            self.add(names.map(|name| Given::new(directory.join(name), *origin)).collect(), style);
            if let Ok(index) = self.files.read(directory.join("meta-index"), MAX_META_INDEX) {
                let index = String::from_utf8_lossy(&index);
                self.elements[first..]
                    .iter_mut()
                    .for_each(|element| Indexed::apply(&index, &mut element.root));
            }
        }
    }
}

/// A jar as a `meta-index` beside it shows it: only the names with a listed prefix.
struct Indexed {
    jar: Arc<dyn Source>,
    prefixes: Vec<String>,
    has_only_classes: bool,
}

impl Indexed {
    fn apply(index: &str, root: &mut Root) {
        let Some(name) = Path::new(root.location()).file_name().and_then(|name| name.to_str()) else {
            return;
        };
        let is_heading = |line: &&str| line.starts_with(['!', '#', '@']);
        let mut lines = index.lines().filter(|line| !line.starts_with('%'));
        let heading = lines.find(|line| is_heading(line) && line.get(2..) == Some(name));
        let prefixes: Vec<String> = lines.take_while(|line| !is_heading(line)).map(String::from).collect();
        if let Some(heading) = heading.filter(|_| index.starts_with("% VERSION 2") && !prefixes.is_empty()) {
            let has_only_classes = heading.starts_with('!');
            *root = Root::plain(Arc::new(Self { jar: root.source.clone(), prefixes, has_only_classes }));
        }
    }
}

impl Source for Indexed {
    fn location(&self) -> &str {
        self.jar.location()
    }

    fn contains(&self, entry: &str) -> bool {
        (!self.has_only_classes || entry.ends_with(".class"))
            && self.prefixes.iter().any(|prefix| entry.starts_with(prefix))
            && self.jar.contains(entry)
    }

    fn read(&self, entry: &str) -> io::Result<Cow<'_, [u8]>> {
        self.jar.read(entry)
    }

    fn entries(&self) -> Vec<Cow<'_, str>> {
        self.jar.entries().into_iter().filter(|entry| self.contains(entry)).collect()
    }

    fn as_jar(&self) -> Option<&Jar> {
        self.jar.as_jar()
    }
}
