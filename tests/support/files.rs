//! The content of a jar or of a directory.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::class::Class;
use super::descriptor::Descriptor;

pub const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// Named entries, in order. A name that ends in `/` is a directory.
#[derive(Clone, Debug, Default)]
pub struct Files {
    pub entries: Vec<(String, Vec<u8>)>,
}

impl Files {
    pub fn new() -> Self {
        Self::default()
    }

    /// Empty classes, named in a list with spaces.
    pub fn classes(names: &str) -> Self {
        names.split_whitespace().fold(Self::new(), Self::class)
    }

    /// A module (see [`super::descriptor`]) with the classes that it needs: its main class, its providers,
    /// and `P.Api` in each package P that it exports or opens.
    pub fn module(declaration: &str) -> Self {
        let descriptor = Descriptor::parse(declaration);
        let granted = [descriptor.all("exports"), descriptor.all("opens")].concat();
        let apis = granted.iter().map(|operands| Class::new(&format!("{}.Api", operands[0])));
        let providers = descriptor.all("provides").into_iter().flat_map(|operands| &operands[1..]);
        let mains = descriptor.all("main").into_iter().map(|operands| Class::main(&operands[0]));
        let classes = apis.chain(providers.map(|name| Class::new(name))).chain(mains);
        classes.fold(Self::new().descriptor(declaration), Self::class)
    }

    /// Adds `module-info.class` alone.
    pub fn descriptor(self, declaration: &str) -> Self {
        self.file("module-info.class", Descriptor::parse(declaration).bytes())
    }

    pub fn class(self, class: impl Into<Class>) -> Self {
        let class = class.into();
        self.file(&class.entry(), class.bytes())
    }

    /// Adds an entry, in place of any other of that name.
    pub fn file(mut self, name: &str, content: impl Into<Vec<u8>>) -> Self {
        self.entries.retain(|(other, _)| other != name);
        self.entries.push((name.into(), content.into()));
        self
    }

    /// Adds a well-formed manifest with these lines. Write an odd one with `file(MANIFEST, ...)`.
    pub fn manifest(self, lines: &str) -> Self {
        self.file(MANIFEST, format!("Manifest-Version: 1.0\n{lines}\n"))
    }

    pub fn service(self, name: &str, providers: &str) -> Self {
        self.file(&format!("META-INF/services/{name}"), providers)
    }

    /// Adds other files under a directory.
    pub fn under(self, directory: &str, files: Files) -> Self {
        let entries = files.entries.into_iter();
        entries.fold(self, |all, (name, content)| all.file(&format!("{directory}/{name}"), content))
    }

    /// Adds other files under `META-INF/versions/RELEASE`.
    pub fn versioned(self, release: impl std::fmt::Display, files: Files) -> Self {
        self.under(&format!("META-INF/versions/{release}"), files)
    }

    /// A jar with deflated entries.
    pub fn zipped(&self) -> Vec<u8> {
        self.zipped_with(SimpleFileOptions::default().compression_method(CompressionMethod::Deflated))
    }

    pub fn zipped_with(&self, options: SimpleFileOptions) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in &self.entries {
            if name.ends_with('/') {
                zip.add_directory(name, options).unwrap();
            } else {
                zip.start_file(name, options).unwrap();
                zip.write_all(content).unwrap();
            }
        }
        zip.finish().unwrap().into_inner()
    }
}
