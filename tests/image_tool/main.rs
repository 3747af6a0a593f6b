//! `bootlayer image` beside the JDK's `jimage`, on JDKs and on images that jlink made.

#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use bootlayer_jimage::{ByteOrder, Entry, Image};
use support::process::{QUICK_START, command, words};
use support::{Jdk, Output, Project, bootlayer, modular_jdks, newest_jdk, run};

const SOME_ENTRIES: &str =
    "--include '/java.base/java/util/**,**/module-info.class,regex:.*\\.(dat|properties)'";

fn image_of(jdk: &Jdk) -> PathBuf {
    jdk.home.join("lib/modules")
}

fn jimage(jdk: &Jdk, project: &Project, line: &str, image: &Path) -> Output {
    let quick = QUICK_START.map(|option| format!("-J{option}"));
    run(command(jdk.tool("jimage")).current_dir(project.root()).args(quick).args(words(line)).arg(image))
        .succeeded()
}

fn ours(project: &Project, line: &str, image: &Path) -> Output {
    run(bootlayer().current_dir(project.root()).arg("image").args(words(line)).arg(image))
}

#[track_caller]
fn assert_same_output(jdk: &Jdk, project: &Project, line: &str, image: &Path) {
    let (ours, theirs) =
        (ours(project, line, image).succeeded().stdout, jimage(jdk, project, line, image).stdout);
    let difference = ours.lines().zip(theirs.lines()).find(|(ours, theirs)| ours != theirs);
    let counts = [ours.lines().count(), theirs.lines().count()];
    assert!(
        difference.is_none() && counts[0] == counts[1],
        "{line} {image:?}: {difference:?}, lines {counts:?}"
    );
}

fn files_under(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut files, mut paths) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else {
            files.insert(path.strip_prefix(root).unwrap().to_owned(), fs::read(&path).unwrap());
        }
    }
    files
}

/// Our extraction of `image` beside that of `twin` by jimage, which reads only the machine's byte order.
#[track_caller]
fn assert_same_files(jdk: &Jdk, image: &Path, twin: &Path) {
    let project = Project::new();
    ours(&project, &format!("extract --dir ours {SOME_ENTRIES}"), image).succeeded();
    jimage(jdk, &project, &format!("extract --dir theirs {SOME_ENTRIES}"), twin);
    let [ours, theirs] = ["ours", "theirs"].map(|directory| files_under(&project.path(directory)));
    let difference = theirs.keys().find(|path| ours.get(*path) != theirs.get(*path));
    assert!(
        difference.is_none() && ours.len() == theirs.len() && ours.len() > 1000,
        "{image:?}: {difference:?}"
    );
}

#[test]
fn agrees_with_jimage_on_each_jdk() {
    let project = Project::new();
    for jdk in modular_jdks() {
        let image = image_of(jdk);
        for line in ["list", "list --verbose", "info", "verify --include /java.base/java/**"] {
            assert_same_output(jdk, &project, line, &image);
        }
        assert_same_files(jdk, &image, &image);
    }
}

#[test]
fn patterns_match_as_in_jimage() {
    let project = Project::new();
    for include in [
        "**Void.class,glob:/java.base/*/Object.class,/java.base/**/module-info.class,Byte.class,regex:Long",
        "/java.base/java/lang/[!A-R]???.class,/{java.sql}/*,**/Map\\$Entry.class,/java.base/java?lang/Math.class",
        "regex:/java\\.base/java/lang/(Byte|Short)\\.class",
        "**/Void.class' --include '**/Byte.class",
    ] {
        assert_same_output(
            newest_jdk(),
            &project,
            &format!("list --include '{include}'"),
            &image_of(newest_jdk()),
        );
    }
    let refusal = ours(&project, "list --include [a", &image_of(newest_jdk()));
    assert!(refusal.status == Some(2) && refusal.says("unfinished"), "{refusal}");
}

#[test]
fn reads_each_compression_and_byte_order_of_jlink() {
    // Later versions of jlink refuse a byte order that is not the platform's.
    let linkers = || modular_jdks().iter().filter(|jdk| jdk.can_link());
    let jdk = linkers().rfind(|jdk| jdk.release <= 21).or(linkers().next()).expect("a JDK whose jlink works");
    let project = Project::new();
    let link = |compression: u8, order: &str| {
        let output = format!("{compression}-{order}");
        let options = format!("--compress={compression} --endian {order} --output {output}");
        project.build_with(jdk, &format!("jlink --add-modules java.base {options}"));
        project.path(&output).join("lib/modules")
    };
    for compression in 0..3 {
        let little = link(compression, "little");
        for line in ["list --verbose", "info"] {
            assert_same_output(jdk, &project, line, &little);
        }
        assert_same_files(jdk, &little, &little);
        ours(&project, "verify", &little).succeeded();
        if jdk.release <= 21 {
            let big = link(compression, "big");
            assert_eq!(Image::open(&big).unwrap().header().byte_order, ByteOrder::Big);
            assert_same_files(jdk, &big, &little);
            assert_eq!(ours(&project, "info", &big).stdout, ours(&project, "info", &little).stdout);
            assert!(
                ours(&project, "ls jrt:/packages/java.util", &big).says("java.base -> /modules/java.base")
            );
        }
    }
}

#[test]
fn the_trees_hold_every_entry() {
    for jdk in modular_jdks() {
        let image = Image::open(&image_of(jdk)).unwrap();
        let by_tree = image.modules().unwrap().into_iter().flat_map(|module| image.entries_of(module));
        let [by_tree, by_table] = [by_tree.collect(), image.entries().collect::<Vec<_>>()].map(|entries| {
            let mut names: Vec<_> = entries.iter().map(Entry::name).collect();
            names.sort_unstable();
            names
        });
        assert!(by_tree == by_table && !by_tree.is_empty(), "JDK {}", jdk.release);
    }
}

#[test]
fn ls_and_cat_agree_with_the_jrt_file_system() {
    let project = Project::new();
    project.write("ListJrt.java", include_str!("java/ListJrt.java")).build("javac --release 8 ListJrt.java");
    let directories =
        ["/", "/modules", "/modules/java.sql", "/modules/java.base/java/util", "/packages/java", "/packages"];
    for jdk in modular_jdks() {
        let mut java = command(jdk.tool("java"));
        let theirs = run(java.current_dir(project.root()).args(QUICK_START).arg("ListJrt").args(directories));
        let listings =
            directories.map(|path| ours(&project, &format!("ls {path} --jdk"), &jdk.home).succeeded().stdout);
        let [ours, theirs] = [listings.concat(), theirs.succeeded().stdout];
        let difference = ours.lines().zip(theirs.lines()).find(|(ours, theirs)| ours != theirs);
        assert!(difference.is_none() && ours.len() == theirs.len(), "JDK {}: {difference:?}", jdk.release);
    }

    let image = image_of(newest_jdk());
    jimage(newest_jdk(), &project, "extract --include /java.base/java/lang/Object.class", &image);
    let printed =
        bootlayer().args(["image", "cat", "jrt:/java.base/java/lang/Object.class"]).arg(&image).output();
    assert_eq!(printed.unwrap().stdout, fs::read(project.path("java.base/java/lang/Object.class")).unwrap());
    for (line, status, says) in [
        ("cat jrt:/java.base/Nothing", 1, "not found"),
        ("cat jrt:/java.base", 2, "is a directory"),
        ("ls java.base", 2, "neither a URL"),
    ] {
        let output = ours(&project, line, &image);
        assert!(output.status == Some(status) && output.says(says), "{line}: {output}");
    }
}

#[test]
fn damage_is_named() {
    let project = Project::new();
    let sound = Image::open(&image_of(newest_jdk())).unwrap();
    let mut bytes = fs::read(image_of(newest_jdk())).unwrap();
    for (class, at) in [("java/lang/Byte.class", 10), ("java/lang/Void.class", 0)] {
        let start = sound.header().index_size() + sound.find("java.base", class).unwrap().offset();
        bytes[start as usize + at] = 0xFF;
    }
    project.write("classes", &bytes);
    let output = ours(&project, "verify --include /java.base/java/lang/*", "classes".as_ref());
    let named: Vec<_> =
        output.stdout.lines().filter_map(|line| line.strip_prefix("Error(s) in Class: ")).collect();
    assert_eq!(named, ["/java.base/java/lang/Byte.class", "/java.base/java/lang/Void.class"]);
    assert_eq!(output.status, Some(1));

    bytes.truncate(sound.header().index_size() as usize);
    project.write("short", &bytes[..1000]).write("text", "text");
    bytes[28..1000].fill(0);
    project.write("table", &bytes);
    bytes[4..8].fill(7);
    project.write("version", &bytes);
    for (file, says) in [
        ("short", "short: damaged index at byte 1000"),
        ("text", "text: not a runtime image"),
        ("table", "the hash table does not lead to this entry"),
        ("version", "version: unknown image format"),
        ("missing", "missing: "),
    ] {
        let output = ours(&project, "list", file.as_ref());
        assert!(output.status == Some(2) && output.says(says), "{file}: {output}");
    }
}

#[cfg(unix)]
#[test]
fn extraction_does_not_follow_links_out_of_its_directory() {
    let project = Project::new();
    let image = image_of(newest_jdk());
    project
        .write("outside/file", "kept")
        .link("out/java.base/module-info.class", project.path("outside/file"));
    project.link("out/java.sql", project.path("outside"));
    ours(&project, "extract --dir out --include /java.base/module-info.class", &image).succeeded();
    let refusal = ours(&project, "extract --dir out --include /java.sql/**", &image);
    assert!(refusal.status == Some(2) && refusal.says("cannot write out/java.sql"), "{refusal}");
    assert_eq!(files_under(&project.path("outside")), [("file".into(), b"kept".to_vec())].into());
}
