//! OSGi, in Equinox and Felix.

use fastrand::Rng;
use serde_json::json;

use crate::host::{EQUINOX, FELIX, class_path, play, play_in_both};
use crate::scene::{Scene, assert_said, marked, seeds, some};
use crate::support::maven::libraries;
use crate::support::{Files, Project, newest_jdk};

const PACKAGES: [&str; 4] = ["p", "q", "r", "r.s"];

const USES: [(&str, &str, &str); 5] = [
    ("q1", "Export-Package: q;version=1", "q.A"),
    ("q2", "Export-Package: q;version=2", "q.A"),
    ("api", "Export-Package: p;uses:=q\nImport-Package: q;version=\"[1,2)\"", "p.A"),
    ("yields", "Import-Package: p,q", ""),
    ("torn", "Import-Package: p,q;version=2", ""),
];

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
fn each_rule_agrees_with_both_frameworks() {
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
            ("e", "Require-Capability: osgi.ee;filter:=\"(&(osgi.ee=JavaSE)(version=99))\"", ""),
            ("f", "Bundle-RequiredExecutionEnvironment: J2SE-1.5", ""),
            ("g", "Bundle-RequiredExecutionEnvironment: JavaSE-99", ""),
            ("h", "Require-Capability: osgi.identity;filter:=\"(&(osgi.identity=a)(type=osgi.bundle))\"", ""),
            ("i", "Require-Capability: osgi.identity;filter:=\"(&(osgi.identity=a)(version>=1))\"", ""),
            ("j", "Require-Capability: osgi.service;filter:=\"(objectClass=*.StartLevel)\"", ""),
            ("k", "Require-Capability: osgi.service;filter:=\"(objectClass=*.LogService)\"", ""),
            ("l", "Require-Capability: osgi.native;filter:=\"(osgi.native.osname~=linux)\"", ""),
            ("native", "Bundle-NativeCode: a.txt;osname=Linux;osname=MacOSX;processor=amd64;processor=aarch64", "a.txt"),
            ("foreign", "Bundle-NativeCode: a.txt;osname=Solaris;processor=sparc", "a.txt"),
            ("anywhere", "Bundle-NativeCode: a.txt;osname=Solaris,*", "a.txt"),
        ]),
        framework(&project, "uses", &USES),
    ];
    let circle = [
        ("a", "Export-Package: p\nRequire-Bundle: b", "p.A"),
        ("b", "Export-Package: p\nRequire-Bundle: a", "p.B"),
    ];
    let scenes =
        [&scenes[..], &[framework(&project, "circle", &circle).ask("class", "f/a f/b", "p.A p.B p.None")]]
            .concat();
    for framework in [FELIX, EQUINOX] {
        let said = play(&project, newest_jdk(), "", &(class_path(framework) + ":host.jar"), &scenes);
        assert_said(
            &said,
            &[
                "f/a host.A => app host.jar",
                "f/a p.A => f/a class-path/0.jar!/lib/in.jar",
                "f/vendor imports p from f/a",
                "f/foreign unresolved",
                "f/torn unresolved",
                "f/yields imports q from f/q1",
            ],
        );
    }
}

#[test]
fn random_frameworks_agree() {
    let project = Project::new();
    let scenes: Vec<_> = seeds(100).map(|seed| random_scene(&project, seed)).collect();
    assert_said(
        &play_in_both(&project, newest_jdk(), [FELIX, EQUINOX].map(class_path), &scenes),
        &[" resolved"],
    );
}

fn random_scene(project: &Project, seed: u64) -> Scene {
    let mut dice = Rng::with_seed(seed);
    let count = dice.usize(2..=6);
    let hosts = count - dice.usize(..=count / 3);
    // With required bundles or fragments, which of several wirings a framework finds depends on its search.
    let has_uses = seed.is_multiple_of(2);
    let hosts = if has_uses { count } else { hosts };
    let mut bundles = Vec::new();
    for index in 0..count {
        let exports: Vec<_> = some(&mut dice, &PACKAGES, 35)
            .iter()
            .map(|package| {
                format!(
                    "{package};version={};uses:=\"{}\"",
                    dice.u8(1..4),
                    some(&mut dice, &PACKAGES, if has_uses { 40 } else { 0 }).join(",")
                )
            })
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
        let required = some(&mut dice, &others, if has_uses { 0 } else { 35 })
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
fn real_bundles_agree() {
    let project = Project::new();
    let mut paths = Vec::new();
    for artifacts in [
        ["com.fasterxml.jackson.core:jackson-databind:2.18.2", "org.apache.commons:commons-text:1.13.0"],
        ["com.fasterxml.jackson.core:jackson-databind:2.13.5", "ch.qos.logback:logback-classic:1.4.14"],
    ] {
        paths.extend(libraries(&artifacts).read_dir().unwrap().map(|entry| entry.unwrap().path()));
    }
    paths.sort();
    let scenes = [Scene::new("real").with("osgi", "f", json!({"bundles": paths}))];
    for framework in [FELIX, EQUINOX] {
        assert_said(&play(&project, newest_jdk(), "", &class_path(framework), &scenes), &[" imports "]);
    }
}

#[test]
fn a_uses_conflict_names_both_copies_and_the_way_to_each() {
    let project = Project::new();
    project.write("layers.toml", framework(&project, "b", &USES).toml());
    let check = project.bootlayer("check --layers layers.toml --release 21");
    let expected = "it would see two copies of q: that of q2 0.0.0, and that of q1 0.0.0, \
        since it gets p from api 0.0.0, which uses q from q1 0.0.0";
    assert!(check.says(expected), "{check}");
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
    assert_eq!(found, [("bundle-not-resolved", "f/impl", false), ("bundle-not-resolved", "f/user", true),]);
}
