//! The loader that the entry point of a `quarkus-app` makes.

use bootlayer_modules::loader::{ClassPath, Loader, LoaderId, Order};
use bootlayer_modules::origin::Given;
use bootlayer_modules::source::MAX_ENTRY_SIZE;

use super::Builder;
use crate::launch::{Target, is_jar_name};

const ENTRY_POINT: &str = "io.quarkus.bootstrap.runner.QuarkusEntryPoint";
/// It starts with a magic number, a version, and the main class as `DataOutput.writeUTF` writes it.
const INDEX: &str = "quarkus/quarkus-application.dat";

impl Builder<'_> {
    pub(super) fn add_quarkus(&mut self) -> Option<()> {
        let Given { value: Target::Jar { path, main_class: Ok(main) }, origin } =
            self.launch.target.as_ref()?
        else {
            return None;
        };
        (main == ENTRY_POINT).then_some(())?;
        let files = &self.setup.files;
        let home = files.real(path)?.parent()?.to_owned();
        let index = files.read(home.join(INDEX), MAX_ENTRY_SIZE).ok()?;
        let (length, rest) = index.get(8..)?.split_first_chunk()?;
        let main = String::from_utf8_lossy(rest.get(..u16::from_be_bytes(*length).into())?).into_owned();
        // Quarkus reads only the jars that its index names, in that order.
        let mut jars = Vec::new();
        for directory in ["quarkus", "app", "lib/main"] {
            for name in
                files.list(home.join(directory)).unwrap_or_default().iter().filter(|name| is_jar_name(name))
            {
                let jar = format!("{directory}/{name}");
                jars.extend(memchr::memmem::find(&index, jar.as_bytes()).map(|at| (at, home.join(&jar))));
            }
        }
        jars.sort_unstable();
        let jars = jars.into_iter().map(|(_, jar)| Given::new(jar, *origin)).collect();
        let path = ClassPath::with_nested(files, jars, self.setup.runtime.release);
        let loader = self.boot.jvm.add_loader(Loader::new("quarkus", LoaderId::APP, path, Order::ChildFirst));
        (self.built.application, self.built.main) = (Some(loader), Some((loader, main)));
        self.built.is_quarkus = true;
        Some(())
    }
}
