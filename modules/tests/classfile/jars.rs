//! Modules from jars, against `ModuleFinder.of`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bootlayer_modules::classfile::Throwable;
use bootlayer_modules::descriptor::{Descriptor, PlainJar, derive_automatic, scan_packages};
use bootlayer_modules::release::Release;
use zip::{ZipArchive, ZipWriter};

use crate::descriptors::describe;
use crate::jdk::{Differences, modular_jdks, paths_in};
use crate::mutation::scaled;

/// The jars in the directories of `BOOTLAYER_TEST_JARS`.
pub fn extra_jars() -> Vec<PathBuf> {
    let entries =
        paths_in("BOOTLAYER_TEST_JARS").into_iter().flat_map(|directory| fs::read_dir(directory).unwrap());
    let mut jars: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    jars.retain(|path| {
        path.extension().is_some_and(|extension| extension == "jar") && path.is_file() && !path.is_symlink()
    });
    jars.sort();
    jars
}

pub fn read_entry(archive: &mut ZipArchive<File>, name: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    io::copy(&mut archive.by_name(name).ok()?, &mut bytes).unwrap();
    Some(bytes)
}

pub fn entry_names(archive: &ZipArchive<File>) -> Vec<String> {
    archive.file_names().map(|name| name.unwrap().to_string()).filter(|name| !name.ends_with('/')).collect()
}

fn module_of(path: &Path, release: Release) -> Result<Descriptor, Throwable> {
    let mut archive = ZipArchive::new(File::open(path).unwrap()).unwrap();
    let manifest = read_entry(&mut archive, "META-INF/MANIFEST.MF").unwrap_or_default();
    let manifest = String::from_utf8_lossy(&manifest).replace('\r', "").replace("\n ", "");
    let attributes: HashMap<_, _> = manifest.lines().map_while(|line| line.split_once(": ")).collect();
    let mut stored = entry_names(&archive);
    let mut overlay = HashMap::new();
    if attributes.get("Multi-Release") == Some(&"true") {
        for version in 9..=release.0 {
            let prefix = format!("META-INF/versions/{version}/");
            overlay.extend(
                stored.iter().filter_map(|name| Some((name.strip_prefix(&prefix)?.to_owned(), name.clone()))),
            );
        }
        stored.extend(overlay.keys().filter(|name| !name.starts_with("META-INF/")).cloned());
    }
    let archive = RefCell::new(archive);
    let read =
        |name: &str| read_entry(&mut archive.borrow_mut(), overlay.get(name).map_or(name, String::as_str));
    let entries: Vec<&str> = stored.iter().map(String::as_str).collect();
    if let Some(bytes) = read("module-info.class") {
        return Descriptor::read(&bytes, release, Some(&|| scan_packages(entries.iter().copied())));
    }
    let [automatic_module_name, main_class] =
        ["Automatic-Module-Name", "Main-Class"].map(|key| attributes.get(key).copied());
    let file_name = path.file_name().unwrap().to_str().unwrap();
    derive_automatic(
        &PlainJar { file_name, automatic_module_name, main_class, entries: &entries, read: &read },
        release,
    )
    .map_err(|error| error.cause)
}

/// Plain jars with odd names, manifests, entries and service files.
fn random_jars(directory: &Path) -> Vec<PathBuf> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut pick = |choices: &'static str| random.choice(choices.split('|').collect::<Vec<_>>()).unwrap();
    let mut write = |number: usize| {
        let head = pick("a|a|lib-core|a.b|foo_2.13|-a_|é|int|java.base|x1||a-1b");
        let tail: String = (0..4).map(|_| pick("|||-|+|.|1|b|-+")).collect();
        let path = directory.join(format!("{number}/{head}{}{tail}.jar", pick("|-1|-1.0|-1.0-")));
        fs::create_dir(path.parent().unwrap()).unwrap();
        let name =
            pick("||||||Automatic-Module-Name: a.b\n|Automatic-Module-Name: a-b\n|Automatic-Module-Name: \n");
        let main =
            pick("|Main-Class: p.A\n|Main-Class: p/A\n|Main-Class: r.A\n|Main-Class: A\n|Main-Class: p.1\n");
        let mut files = std::collections::BTreeMap::from([("p/A.class".to_owned(), String::new())]);
        files.insert("META-INF/MANIFEST.MF".into(), format!("Manifest-Version: 1.0\n{name}{main}"));
        for _ in 0..3 {
            let entry = pick(
                "q/B.class|q/r/C.class|q/r/C.class|a.b/C.class|a-b/C.class|p/enum/D.class|r/x.txt|x.txt|META-INF/X.class|/Y.class|T.class|U.class",
            );
            files.insert(entry.into(), String::new());
            let lines = pick(
                "p.A|p.A\np.A\r\np.B # c|#only||  p.A\t\r|p.A$1|p.A|p.A|q.B|r.X|A|p.1|p.A p.B|\u{FEFF}p.A",
            );
            files
                .insert(format!("META-INF/services/{}", pick("s.S|s.T|t.U|S|s.1|d/s.S|s.S$I")), lines.into());
        }
        let mut jar = ZipWriter::new(File::create(&path).unwrap());
        for (name, content) in files {
            jar.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            jar.write_all(content.as_bytes()).unwrap();
        }
        jar.finish().unwrap();
        path
    };
    (0..scaled(400)).map(&mut write).collect()
}

#[test]
fn jars_become_the_modules_that_the_jvm_finds() {
    let directory = tempfile::tempdir().unwrap();
    let jars = [random_jars(directory.path()), extra_jars()].concat();
    let questions: Vec<_> = jars.iter().map(|jar| (jar.to_str().unwrap().to_owned(), Vec::new())).collect();
    let mut differences = Differences::default();
    for jdk in modular_jdks() {
        for (jar, jvm) in jars.iter().zip(jdk.ask("ModuleOracle.find", &[], &questions)) {
            differences.compare(jdk, jar.to_str().unwrap(), &jvm, &describe(module_of(jar, jdk.release)));
        }
    }
    differences.assert_none();
}
