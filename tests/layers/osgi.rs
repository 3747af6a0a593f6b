//! OSGi. Debian's Felix knows the packages of no JDK after 8, so it runs there where there is one.

use fastrand::Rng;
use serde_json::json;

use crate::host::{FELIX, class_path, library_directory, play};
use crate::jdk8::jdk8;
use crate::scene::{Scene, assert_said, marked, seeds, some};
use crate::support::{Files, Project, newest_jdk};

const PACKAGES: [&str; 4] = ["p", "q", "r", "r.s"];

fn bundle(files: Files, name: &str, headers: &str) -> Files {
    files.manifest(&format!("Bundle-ManifestVersion: 2\nBundle-SymbolicName: {name}\n{headers}"))
}

/// Each bundle is a symbolic name, headers and content.
fn framework(project: &Project, name: &str, bundles: &[(&str, &str, &str)]) -> Scene {
    let mut paths = Vec::new();
    for (index, (symbolic, headers, content)) in bundles.iter().enumerate() {
        let path = format!("{name}/{index}.jar");
        let inner = marked(&format!("{path}!/lib/in.jar"), "nested.A p.A").zipped();
        let files = marked(&path, content)
            .file("lib/in.jar", inner)
            .file("bin/", "")
            .under("bin", marked(&format!("{path}!/bin"), "bin.A p.A"));
        project.jar(&path, bundle(files, symbolic, headers));
        paths.push(path);
    }
    Scene::new(name).with("osgi", "f", json!({"bundles": paths, "boot-delegation": ["javax.sql", "sun.*"], "system-packages": ["host;version=2"]}))
}

#[test]
#[ignore = "needs JDK 8"]
fn each_rule_agrees_with_felix() {
    let jdk = jdk8();
    let project = Project::new();
    project.jar("host.jar", marked("host.jar", "host.A unlisted.A"));
    let scenes = [
        framework(&project, "system", &[
            ("a", "Import-Package: javax.xml.parsers,org.osgi.framework;version=1.5,host", "host.A javax.sql.Marked java.lang.Marked"),
            ("b", "Require-Bundle: system.bundle", ""),
            ("c", "Import-Package: sun.misc", ""),
            ("d", "Export-Package: host;version=3", "host.A"),
            ("e", "DynamicImport-Package: *", ""),
        ])
        .ask("class", "f/a f/b f/d f/e", "host.A unlisted.A javax.xml.parsers.SAXParser javax.naming.Name javax.sql.DataSource javax.sql.Marked java.lang.Marked java.sql.Date sun.misc.Unsafe org.osgi.framework.Bundle"),
        framework(&project, "class-path", &[
            ("a", "Bundle-ClassPath: lib/in.jar,.,/bin/", "p.A top.A"),
            ("b", "Bundle-ClassPath: bin,absent.jar", "p.A top.A"),
            ("c", "Bundle-ClassPath: absent.jar", "p.A top.A"),
        ])
        .ask("class", "f/a f/b f/c", "p.A top.A nested.A bin.A"),
        framework(&project, "matching", &[
            ("a", "Export-Package: p;vendor=x;mandatory:=vendor;version=2,q;r;version=1", "p.A"),
            ("b", "Export-Package: p;version=1\nBundle-Version: 3", "p.A"),
            ("plain", "Import-Package: p", ""),
            ("vendor", "Import-Package: p;vendor=x", ""),
            ("by.name", "Import-Package: p;bundle-symbolic-name=b;bundle-version=\"[3,4)\",r", ""),
            ("one;singleton:=true", "Bundle-Version: 1", ""),
            ("one;singleton:=true", "Bundle-Version: 2", ""),
            ("b", "Bundle-Version: 3.0.0", ""),
            ("twice", "Import-Package: p,p", ""),
            ("bad", "Bundle-Version: 1.0-SNAPSHOT", ""),
            ("java", "Export-Package: java.x", ""),
            ("new", "Import-Package: java.lang", ""),
        ]),
        framework(&project, "capabilities", &[
            ("a", "Provide-Capability: x;x=one;version:Version=1.10;n:List<Long>=\"1,20\"", ""),
            ("b", "Require-Capability: x;filter:=\"(&(x=o*e)(version>=1.9)(n>=3)(!(x=two)))\"", ""),
            ("c", "Require-Capability: x;filter:=\"(|(x=two)(version>=2))\"", ""),
            ("d", "Require-Capability: y;resolution:=optional,z;effective:=active", ""),
            ("e", "Require-Capability: osgi.ee;filter:=\"(&(osgi.ee=JavaSE)(version=11))\"", ""),
            ("f", "Bundle-RequiredExecutionEnvironment: J2SE-1.5", ""),
            ("g", "Bundle-RequiredExecutionEnvironment: JavaSE-17", ""),
        ]),
    ];
    let circle = [
        ("a", "Export-Package: p\nRequire-Bundle: b", "p.A"),
        ("b", "Export-Package: p\nRequire-Bundle: a", "p.B"),
    ];
    let scenes =
        [&scenes[..], &[framework(&project, "circle", &circle).ask("class", "f/a f/b", "p.A p.B p.None")]]
            .concat();
    let said = play(&project, jdk, "", &(class_path(FELIX) + ":host.jar"), &scenes);
    assert_said(
        &said,
        &[
            "f/a host.A => app host.jar",
            "f/a p.A => f/a class-path/0.jar!/lib/in.jar",
            "f/vendor imports p from f/a",
            "f/e unresolved",
        ],
    );
}

#[test]
fn random_frameworks_agree_with_felix() {
    let project = Project::new();
    let scenes: Vec<_> = seeds(40).map(|seed| random_scene(&project, seed)).collect();
    assert_said(&play(&project, newest_jdk(), "", &class_path(FELIX), &scenes), &[" resolved"]);
}

fn random_scene(project: &Project, seed: u64) -> Scene {
    let mut dice = Rng::with_seed(seed);
    let count = dice.usize(2..=6);
    let hosts = count - dice.usize(..=count / 3);
    let mut bundles = Vec::new();
    for index in 0..count {
        let exports: Vec<_> = some(&mut dice, &PACKAGES, 35)
            .iter()
            .map(|package| format!("{package};version={}", dice.u8(1..4)))
            .collect();
        let mut import = |package| {
            let range = ["", "", ";version=2", ";version=\"[1,3)\"", ";version=\"[1,2)\""][dice.usize(..5)];
            format!("{package}{range}{}", if dice.u8(..3) == 0 { ";resolution:=optional" } else { "" })
        };
        let imports: Vec<_> = PACKAGES.map(&mut import).into();
        // What bundles that require one another in a circle give depends on who is asked first.
        let host = if index < hosts { index } else { dice.usize(..hosts) };
        let others: Vec<_> = (0..host).collect();
        let options = ["", "", ";visibility:=reexport", ";resolution:=optional"];
        let required = some(&mut dice, &others, 35)
            .iter()
            .map(|other| format!("b{other}{}", options[dice.usize(..4)]))
            .collect();
        let headers = [
            ("Export-Package", exports),
            ("Import-Package", some(&mut dice, &imports, 22)),
            ("Require-Bundle", required),
            ("DynamicImport-Package", some(&mut dice, &["*", "r.*", "p;version=2"].map(String::from), 8)),
            ("Fragment-Host", Vec::from_iter((index >= hosts).then(|| format!("b{host}")))),
        ];
        let lines = headers
            .iter()
            .filter(|(_, items)| !items.is_empty())
            .map(|(name, items)| format!("{name}: {}\n", items.join(",")));
        let content = some(&mut dice, &PACKAGES, 60)
            .iter()
            .map(|package| format!("{package}.A {}/r.txt ", package.replace('.', "/")))
            .collect::<String>();
        bundles.push((format!("b{index}"), lines.collect::<String>(), content));
    }
    let bundles: Vec<_> =
        bundles.iter().map(|(name, headers, content)| (&**name, &**headers, &**content)).collect();
    let loaders: String = (0..hosts).map(|index| format!("f/b{index} ")).collect();
    framework(project, &format!("seed-{seed}"), &bundles).ask("class", &loaders, "p.A q.A r.A r.s.A").ask(
        "resource",
        &loaders,
        "p/r.txt r/s/r.txt",
    )
}

#[test]
#[ignore = "needs JDK 8"]
fn real_bundles_agree_with_felix() {
    let jdk = jdk8();
    let project = Project::new();
    let directory = std::env::var_os("BOOTLAYER_TEST_BUNDLES").map_or_else(library_directory, Into::into);
    let is_bundle = |path: &std::path::PathBuf| {
        let manifest = || {
            std::io::read_to_string(
                zip::ZipArchive::new(std::fs::File::open(path).ok()?)
                    .ok()?
                    .by_name("META-INF/MANIFEST.MF")
                    .ok()?,
            )
            .ok()
        };
        !path.is_symlink()
            && manifest().is_some_and(|text| {
                text.contains("Bundle-SymbolicName") && !text.contains("org.apache.felix.framework")
            })
    };
    let mut paths: Vec<_> =
        directory.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(is_bundle).collect();
    paths.sort();
    let scenes = [Scene::new("real").with("osgi", "f", json!({"bundles": paths}))];
    assert_said(&play(&project, jdk, "", &class_path(FELIX), &scenes), &[" imports "]);
}

#[test]
fn an_unresolved_bundle_says_why() {
    let project = Project::new();
    let bundles = [
        ("api", "Export-Package: p;version=1;uses:=q", "p.A"),
        ("impl", "Import-Package: p;version=\"[2,3)\"\nExport-Package: r", "r.A"),
        ("user", "Import-Package: r,javax.sql,org.osgi.framework", ""),
    ];
    project.write("layers.toml", framework(&project, "b", &bundles).toml());
    let run = |words: &str| {
        project.bootlayer(&format!("{words} --layers layers.toml --jdk {}", newest_jdk().home.display()))
    };
    let resolve = run("resolve");
    assert!(
        resolve.says("it imports p;version=\"[2,3)\", which no bundle exports (api has 1.0.0)"),
        "{resolve}"
    );
    assert!(resolve.says("it imports r, which only the unresolved impl provides"), "{resolve}");
    let row = &run("which r.A --loader f/impl --format json").json()[0];
    assert_eq!(row["error"], "java.lang.ClassNotFoundException");
    assert!(row["reason"].as_str().unwrap().starts_with("the bundle does not resolve"));

    let findings = bootlayer::check::findings(&crate::file::setup(&project, "layers.toml").simulate());
    let found: Vec<_> = findings
        .iter()
        .map(|finding| (finding.code.name, &*finding.subject, finding.caused_by.is_some()))
        .collect();
    assert_eq!(
        found,
        [
            ("bundle-not-resolved", "f/impl", false),
            ("bundle-not-resolved", "f/user", true),
            ("rule-not-simulated", "f", false)
        ]
    );
}
