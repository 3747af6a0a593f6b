//! Telling the classes that JUnit or TestNG would run.

use bootlayer_modules::classfile::ClassFile;

/// The superclass of JUnit 3's tests.
pub const TEST_CASE: &str = "junit/framework/TestCase";

/// A framework whose annotations mark tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestFramework {
    Jupiter,
    JUnit4,
    TestNg,
}

/// The framework whose annotation for tests a class uses.
pub fn annotated_for(file: &ClassFile<'_>) -> Option<TestFramework> {
    let texts = file.pool().texts_starting_with([b"Lorg/jun", b"Lorg/tes"]);
    let framework = |text: &[u8]| {
        let name = text.strip_prefix(b"Lorg/")?;
        [&b"Test;"[..], b"/TestFactory;", b"/TestTemplate;"]
            .iter()
            .any(|end| name.ends_with(end))
            .then_some(())?;
        let starts = [
            (&b"junit/jupiter/"[..], TestFramework::Jupiter),
            (b"junit/", TestFramework::JUnit4),
            (b"testng/", TestFramework::TestNg),
        ];
        starts.into_iter().find(|(start, _)| name.starts_with(start)).map(|(_, framework)| framework)
    };
    texts.filter_map(framework).min()
}
