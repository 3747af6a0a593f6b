//! A flat class path over a JDK, as a hierarchy that records what it is asked for.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::PathBuf;

use bootlayer_jimage::Image;
use bootlayer_modules::classfile::verifier::{Hierarchy, TypeId};
use bootlayer_modules::classfile::{ClassFile, access};
use zip::ZipArchive;

use crate::jars::{entry_names, read_entry};
use crate::jdk::Jdk;

struct Loaded {
    name: String,
    is_interface: bool,
    superclass: Option<TypeId>,
    /// The name and descriptor of each member, and whether it is protected.
    members: Vec<(String, bool)>,
}

enum Source {
    Module(String),
    Jar(usize),
}

pub struct World {
    pub asked: Vec<String>,
    /// Classes that stand before all others. `None` hides a class.
    pub replaced: HashMap<String, Option<Vec<u8>>>,
    image: Option<Image>,
    directory: PathBuf,
    jars: Vec<ZipArchive<File>>,
    sources: HashMap<String, Source>,
    ids: HashMap<String, TypeId>,
    loaded: Vec<Loaded>,
}

impl World {
    /// The JDK's classes, then the jars, then the compiled fixtures.
    pub fn new(jdk: &Jdk, jars: &[PathBuf]) -> Self {
        let image = jdk.is_modular().then(|| Image::open(&jdk.home.join("lib/modules")).unwrap());
        let runtime = ["rt", "jce", "jsse"].map(|name| jdk.home.join(format!("jre/lib/{name}.jar")));
        let paths = runtime.iter().filter(|_| image.is_none()).chain(jars);
        let jars: Vec<_> = paths.map(|path| ZipArchive::new(File::open(path).unwrap()).unwrap()).collect();
        let in_image = image
            .iter()
            .flat_map(Image::entries)
            .map(|entry| (entry.path(), Source::Module(entry.module().into())));
        let in_jars = jars
            .iter()
            .enumerate()
            .flat_map(|(at, jar)| entry_names(jar).into_iter().map(move |name| (name, Source::Jar(at))));
        let mut sources = HashMap::new();
        for (path, source) in in_image.chain(in_jars) {
            if let Some(name) = path.strip_suffix(".class").filter(|name| !name.contains('-')) {
                sources.entry(name.to_owned()).or_insert(source);
            }
        }
        let (asked, replaced, ids, loaded) = Default::default();
        Self { asked, replaced, image, directory: jdk.classes.clone(), jars, sources, ids, loaded }
    }

    /// The classes of the JDK and the jars, sorted.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = self.sources.keys().cloned().collect();
        names.sort();
        names
    }

    pub fn replace(&mut self, name: &str, bytes: Option<Vec<u8>>) {
        self.replaced = HashMap::from([(name.to_owned(), bytes)]);
        self.ids.clear();
    }

    pub fn bytes(&mut self, name: &str) -> Option<Vec<u8>> {
        let path = format!("{name}.class");
        match (self.replaced.get(name), self.sources.get(name)) {
            (Some(bytes), _) => bytes.clone(),
            (_, Some(Source::Module(module))) => {
                Some(self.image.as_ref()?.find(module, &path)?.bytes().unwrap().into())
            }
            (_, Some(&Source::Jar(at))) => read_entry(&mut self.jars[at], &path),
            _ => fs::read(self.directory.join(path)).ok(),
        }
    }

    /// The error is the name of the class that is missing.
    pub fn define(&mut self, name: &str) -> Result<TypeId, String> {
        if let Some(&id) = self.ids.get(name) {
            return Ok(id);
        }
        let bytes = self.bytes(name).ok_or(name)?;
        let class = ClassFile::parse(&bytes).map_err(|_| name)?;
        class.interfaces().try_for_each(|interface| self.define(&interface).map(drop))?;
        let superclass = class.super_name().map(|parent| self.define(&parent)).transpose()?;
        let members = class.fields().chain(class.methods());
        let members = members
            .map(|m| (format!("{}{}", m.name(), m.descriptor()), m.access() & access::PROTECTED != 0))
            .collect();
        let id = TypeId(self.loaded.len() as u32);
        self.loaded.push(Loaded {
            name: name.into(),
            is_interface: class.is_interface(),
            superclass,
            members,
        });
        self.ids.insert(name.into(), id);
        Ok(id)
    }
}

impl Hierarchy for World {
    type Error = String;

    fn load(&mut self, name: &str) -> Result<TypeId, String> {
        self.asked.push(name.into());
        self.define(name)
    }

    fn is_interface(&self, t: TypeId) -> bool {
        self.loaded[t.0 as usize].is_interface
    }

    fn superclass(&self, t: TypeId) -> Option<TypeId> {
        self.loaded[t.0 as usize].superclass
    }

    fn name(&self, t: TypeId) -> &str {
        &self.loaded[t.0 as usize].name
    }

    fn is_protected_from(&mut self, user: TypeId, owner: TypeId, name: &str, descriptor: &str) -> bool {
        let wanted = format!("{name}{descriptor}");
        let package = |t| self.name(t).rsplit_once('/').map(|(package, _)| package);
        let declared = |t: TypeId| {
            let (_, protected) =
                self.loaded[t.0 as usize].members.iter().find(|(member, _)| *member == wanted)?;
            Some(*protected && package(t) != package(user))
        };
        std::iter::successors(Some(owner), |&t| self.superclass(t)).find_map(declared) == Some(true)
    }
}
