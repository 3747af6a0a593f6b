//! The format's corners, on made images. The `bootlayer` package compares real ones with the JDK's `jimage`.

mod writer;

use std::borrow::Cow;

use bootlayer_jimage::{Entry, ErrorKind, Image, JrtPath, Node};
use writer::Writer;

const ODD_NAME: &str = "a/caf\u{e9} \u{1F600}";
const CLASS: &[u8] =
    b"\xCA\xFE\xBA\xBE\0\0\0\x35\0\x06\x01\0\x03a/B\x05longlong\x01\0\x0B(La/B;LC;)V\x01\0\x01xrest";

fn sample(big_endian: bool, minor_version: u32) -> Vec<u8> {
    let mut w = Writer::new(big_endian, minor_version);
    let [name, skeleton, a, b, c] = ["a/B", "(L;L;)V", "a", "B", "C"].map(|text| w.string(text) as u8);
    let shared = [25, 0xC0, skeleton, 0xA9, 0xA0 | a, 0xE0, 0, b, 0xA0, 0, 0, 0, c];
    let compact = [&CLASS[..10], &[23, 0xA0 | name], b"\x05longlong", &shared, b"\x01\0\x01xrest"].concat();
    let inner = w.layer("compact-cp", &compact, CLASS.len(), true);
    let nested = w.zip(&inner, false);
    let files = [
        w.add("m.one", "a/B.class", &nested, Some(CLASS.len())),
        w.add("m.one", "a/C.class", &inner, Some(CLASS.len())),
        w.add("m.one", ODD_NAME, b"plain", None),
    ];
    let package = w.directory("modules", "m.one/a", &files);
    let module = w.directory("modules", "m.one", &[package]);
    w.directory("", "/modules", &[module]);
    let link = [0, w.string("m.one")];
    let package = w.directory("packages", "a", &link);
    w.directory("", "/packages", &[package]);
    w.finish()
}

fn samples() -> [Vec<u8>; 4] {
    [sample(false, 0), sample(true, 0), sample(false, 1), sample(true, 1)]
}

fn at(image: &Image, url: &str) -> Option<String> {
    Some(match image.node(&JrtPath::from_url(url).unwrap()).unwrap()? {
        Node::File(entry) => entry.name(),
        Node::Directory(children) => children.iter().map(|c| format!("{}:{:?} ", c.name, c.kind)).collect(),
    })
}

#[test]
fn reads_each_byte_order_version_and_compression() {
    for bytes in samples() {
        let image = Image::from_bytes(bytes).unwrap();
        assert_eq!(image.modules().unwrap(), ["m.one"]);
        for class in ["a/B.class", "a/C.class"] {
            assert_eq!(image.find("m.one", class).unwrap().bytes().unwrap(), CLASS);
        }
        assert!(matches!(image.find("m.one", ODD_NAME).unwrap().bytes(), Ok(Cow::Borrowed(b"plain"))));
        let paths: Vec<_> = image.entries_of("m.one").iter().map(Entry::path).collect();
        assert_eq!(paths, ["a/B.class", "a/C.class", ODD_NAME]);
        assert_eq!(image.entries().count(), 3);
        assert_eq!(image.checked_entries().map(Result::unwrap).count(), 3);
        for (module, path) in [("m.one", "a"), ("m.one/a", "B.class"), ("modules", "m.one"), ("", "/modules")]
        {
            assert!(image.find(module, path).is_none(), "{module} {path}");
        }
    }
}

#[test]
fn walks_the_jrt_file_system() {
    let image = Image::from_bytes(sample(true, 0)).unwrap();
    for (url, expected) in [
        ("jrt:/", Some("modules:Directory packages:Directory ")),
        ("jrt:/modules", Some("m.one:Directory ")),
        ("jrt:///m.one/", Some("a:Directory ")),
        ("jrt:/packages", Some("a:Directory ")),
        ("jrt:/packages/a", Some("m.one:Link ")),
        ("jrt:/packages/a/m.one/a/%42.class", Some("/m.one/a/B.class")),
        ("jrt:/packages/b/m.one/a/B.class", None),
        ("jrt:/m.two", None),
    ] {
        assert_eq!(at(&image, url).as_deref(), expected, "{url}");
    }
    for url in ["file:/m.one", "jrt:m.one", "jrt://host/m.one", "jrt:/%FF"] {
        assert_eq!(JrtPath::from_url(url), None, "{url}");
    }
}

#[test]
fn says_what_is_wrong_with_a_header() {
    let error = |bytes: &[u8]| Image::from_bytes(bytes.to_vec()).unwrap_err().to_string();
    assert!(error(b"").contains("not a runtime image"));
    assert!(error(&sample(false, 2)).contains("unknown image format 1.2"));
    assert!(error(&sample(false, 0)[..20]).contains("at byte 20: the file ends inside the header"));
    assert!(error(&sample(false, 0)[..99]).contains("at byte 99: the file ends inside the tables"));
    assert!(matches!(Image::open("src".as_ref()).unwrap_err().kind(), ErrorKind::Io(_)));
}

#[test]
fn refuses_content_past_the_limits_and_survives_a_loop() {
    let mut w = Writer::new(false, 0);
    let huge = w.layer("zip", b"", 1 << 30, true);
    let deep = (0..9).fold(b"x".to_vec(), |bytes, depth| w.zip(&bytes, depth == 0));
    let files = [w.add("m", "huge", &huge, Some(1 << 30)), w.add("m", "deep", &deep, Some(1))];
    let itself = w.next_location();
    w.directory("modules", "m", &[itself, files[0], files[1]]);
    let image = Image::from_bytes(w.finish()).unwrap();
    let error = |path| image.find("m", path).unwrap().bytes().unwrap_err().to_string();
    assert!(error("huge").contains("/m/huge: it expands to more than the limit"));
    assert!(error("deep").contains("8 layers"));
    assert_eq!(image.entries_of("m").len(), 2);
}

#[test]
fn damage_gives_errors_or_consistent_answers() {
    let mut random = fastrand::Rng::with_seed(7);
    let samples = samples();
    let mut errors = 0;
    for round in 0..20_000 {
        let mut bytes = samples[round % samples.len()].clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..bytes.len());
            bytes[at] = [0, 0xFF, random.u8(..), bytes[at] ^ 1][random.usize(..4)];
        }
        if round % 9 == 0 {
            bytes.truncate(random.usize(..bytes.len()));
        }
        let Ok(image) = Image::from_bytes(bytes) else { continue };
        errors += image.checked_entries().filter(Result::is_err).count();
        for entry in image.entries().chain(image.entries_of("m.one")) {
            assert!(entry.bytes().map_or(true, |bytes| bytes.len() as u64 == entry.size()), "round {round}");
        }
        assert!(image.modules().map_or(true, |modules| modules.is_sorted()), "round {round}");
        for path in ["/modules/m.one/a", "/packages", "/packages/a/m.one/a/B.class"] {
            errors += usize::from(image.node(&JrtPath::new(path)).is_err());
        }
    }
    assert!(errors > 1000, "only {errors} faults were noticed");
}
