//! The names of classes and resources that class files and other files hold.

use bootlayer_modules::classfile::{ClassFile, decode, signature, tag};
use bootlayer_modules::source::Root;

/// The methods that make a member accessible.
pub const OPENERS: [&str; 3] = ["setAccessible", "trySetAccessible", "privateLookupIn"];
/// Constants that bear on a plan.
pub const TELLING_WORDS: [&str; 7] = [
    OPENERS[0],
    OPENERS[1],
    OPENERS[2],
    "getSystemJavaCompiler",
    "java.class.path",
    "loadLibrary",
    "java/lang/foreign/Linker",
];
/// Stands for a call of `ResourceBundle.getBundle` with a `Control`.
pub const BUNDLE_CONTROL: &str = "ResourceBundle.Control";
const LONGEST_NAME: usize = 300;

#[derive(Clone, Copy)]
pub enum Named<'a> {
    /// A class, in internal form.
    Linked(&'a str),
    /// What may be a class, a package or a resource.
    InText(&'a str),
}

/// Also gives the telling words that it has.
pub fn in_class(file: &ClassFile<'_>, visit: &mut dyn FnMut(Named<'_>)) -> Vec<&'static str> {
    let (pool, mut words) = (file.pool(), Vec::new());
    for (index, _) in pool.tags().filter(|&(_, kind)| kind == tag::CLASS) {
        pool.class(index)
            .iter()
            .filter_map(|name| signature::element_class(name))
            .for_each(|name| visit(Named::Linked(name)));
    }
    for bytes in pool.tags().filter_map(|(index, _)| pool.string_bytes(index)) {
        in_text(bytes, visit);
    }
    for bytes in pool.tags().filter_map(|(index, _)| pool.utf8_bytes(index)) {
        words.extend(TELLING_WORDS.iter().find(|word| word.as_bytes() == bytes));
        words.extend(bytes.ends_with(b"$Control;)Ljava/util/ResourceBundle;").then_some(BUNDLE_CONTROL));
        if bytes.ends_with(b";") || bytes.starts_with(b"(") {
            // A signature has more than a descriptor, such as `La/B<TT;>;`.
            let parts = bytes.split(|byte| b";<".contains(byte));
            let names = parts.filter_map(|part| Some(&part[memchr::memchr(b'L', part)? + 1..]));
            names.for_each(|name| visit(Named::Linked(&decode(name))));
        } else if bytes.contains(&b'.') {
            // An annotation's values are bare constants.
            in_text(bytes, visit);
        }
    }
    words
}

pub fn in_text(bytes: &[u8], visit: &mut dyn FnMut(Named<'_>)) {
    let words =
        bytes.split(|&byte| !(byte.is_ascii_alphanumeric() || b"._$/-".contains(&byte) || byte >= 0x80));
    let names = words.filter(|word| {
        (3..LONGEST_NAME).contains(&word.len()) && word.iter().any(|byte| b"./".contains(byte))
    });
    names.filter_map(|word| str::from_utf8(word).ok()).for_each(|name| visit(Named::InText(name)));
}

/// How many calls in a class make a member accessible.
pub fn openings(file: &ClassFile<'_>) -> usize {
    let opens = |index| file.pool().member(index).is_some_and(|member| OPENERS.contains(&&*member.name));
    let in_method = |code: bootlayer_modules::classfile::Code<'_>| {
        code.instructions().filter_map(|one| one.constant()).filter(|&index| opens(index)).count()
    };
    file.methods().filter_map(|method| method.code()).map(in_method).sum()
}

/// Whether an entry only describes its jar, to people or to tools.
pub fn is_about_the_jar(entry: &str) -> bool {
    const DIRECTORIES: [&str; 6] = [
        "META-INF/maven/",
        "META-INF/native-image/",
        "META-INF/proguard/",
        "META-INF/com.android",
        "OSGI-",
        "about_files/",
    ];
    const STARTS: [&str; 11] = [
        "about",
        "asl",
        "changes",
        "copyright",
        "dependencies",
        "index.list",
        "io.netty.versions",
        "licen",
        "manifest.mf",
        "module-info",
        "readme",
    ];
    const ENDS: [&str; 9] =
        [".sf", ".rsa", ".dsa", ".ec", ".md", ".java", ".kotlin_module", ".gwt.xml", "package.html"];
    let lower = entry.to_ascii_lowercase();
    let name = lower.rsplit('/').next().unwrap_or_default();
    DIRECTORIES.iter().any(|directory| entry.starts_with(directory))
        || STARTS.iter().any(|start| name.starts_with(start))
        || ENDS.iter().any(|end| name.ends_with(end))
        || ["license", "notice"].iter().any(|word| lower.contains(word))
}

pub fn resources(root: &Root) -> Vec<String> {
    let names = root
        .names()
        .into_iter()
        .filter(|name| !name.ends_with(".class") && !name.ends_with('/') && !is_about_the_jar(name));
    names.map(|name| name.into_owned()).collect()
}

/// Whether a jar can be needed though nothing names it: it has a registry or a native library, or only resources.
pub fn is_sought_unnamed(root: &Root) -> bool {
    let has_classes = || root.names().iter().any(|name| name.ends_with(".class") && !is_about_the_jar(name));
    let (resources, natives) = (resources(root), [".so", ".dll", ".dylib", ".jnilib"]);
    resources
        .iter()
        .any(|name| name.starts_with("META-INF/") || natives.iter().any(|end| name.ends_with(end)))
        || !resources.is_empty() && !has_classes()
}
