//! A loader whose bytes come from the caller: here, from a store that keeps them scrambled.
//!
//!     cargo run --example own_bytes -- JDK_HOME examples/shop/mods/shop.api.jar shop.api.Tax

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;

use bootlayer::modules::boot::{BootOptions, boot};
use bootlayer::modules::define::Classes;
use bootlayer::modules::loader::{Loader, LoaderId, Order};
use bootlayer::modules::runtime::Runtime;
use bootlayer::modules::source::{Files, Source};

/// Stands for a database, the network or a decrypting reader.
struct Vault(BTreeMap<String, Vec<u8>>);

fn scrambled(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().map(|byte| !byte).collect()
}

impl Source for Vault {
    fn location(&self) -> &str {
        "vault:"
    }

    fn contains(&self, entry: &str) -> bool {
        self.0.contains_key(entry)
    }

    fn read(&self, entry: &str) -> io::Result<Cow<'_, [u8]>> {
        Ok(scrambled(self.0.get(entry).ok_or(io::ErrorKind::NotFound)?).into())
    }

    fn entries(&self) -> Vec<Cow<'_, str>> {
        self.0.keys().map(Cow::from).collect()
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [home, jar, class] = args.as_slice() else {
        return Err("usage: own_bytes JDK_HOME JAR CLASS".into());
    };
    let files = Files::new(std::env::current_dir()?);
    let mut jvm = boot(&Runtime::open(home.as_ref())?.into(), &files, &BootOptions::default()).jvm;

    let jar = files.jar(jar, jvm.release()).map_err(|thrown| thrown.to_string())?;
    let stored =
        jar.names().map(|name| Ok((name.into(), scrambled(&jar.read(name)?)))).collect::<io::Result<_>>()?;
    let loader = jvm.add_loader(Loader::over("vault", LoaderId::APP, Vault(stored), Order::ParentFirst));

    // Threads share the classes, and the loader defines each once.
    let classes = Classes::new(&jvm);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| classes.for_name(loader, class));
        }
    });
    if let Some(id) = classes.for_name(loader, class)?.class {
        println!("{class} comes from {}", classes.get(id).place.root.location());
    }
    println!("{:?}", classes.statistics(loader));
    Ok(())
}
