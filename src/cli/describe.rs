//! `bootlayer describe-jdk`.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use bootlayer_modules::runtime::Runtime;
use clap::Args;

use super::{Outcome, Selection, runtime};
use crate::releases::{self, MAGIC};
use crate::text::printable;

/// Write a description of a runtime, which --jdk takes in its place on any machine
#[derive(Args)]
#[command(after_help = "Example:\n  bootlayer describe-jdk production.jdk\n  \
                        bootlayer check --jdk production.jdk -- java -jar app.jar")]
pub struct DescribeJdk {
    /// The file to write; an existing one is replaced only if it is a description
    file: PathBuf,
    /// The JDK, JRE or jlink image [default: JAVA_HOME, or java on PATH]
    #[arg(long, value_name = "HOME")]
    jdk: Option<PathBuf>,
    /// Leave out the entries that start with NAME, such as com/vendor/, or JDK 8's jar of this name; repeatable
    #[arg(long, value_name = "NAME")]
    omit: Vec<String>,
}

impl DescribeJdk {
    pub fn run(self, outer: Selection, out: &mut dyn Write) -> Outcome {
        let path = self.file.display();
        if !is_replaceable(&self.file) {
            return Err(format!("{path} exists and is not a description: name a new file").into());
        }
        let runtime = Runtime::open(&runtime::real_home(self.jdk.or(outer.jdk).as_deref())?)?;
        let bytes = releases::describe(&runtime, &self.omit)?;
        let written = AtomicWriteFile::open(&self.file)
            .and_then(|mut file| file.write_all(&bytes).and_then(|()| file.commit()));
        written.map_err(|error| format!("{path}: {error}"))?;
        let line = format!("{path} describes JDK {} in {} KiB", runtime.version, bytes.len().div_ceil(1024));
        writeln!(out, "{}", printable(&line))?;
        Ok(true)
    }
}

fn is_replaceable(path: &Path) -> bool {
    let mut start = Vec::new();
    let mut read = || std::fs::File::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut start);
    !path.exists() || (path.is_file() && read().is_ok() && MAGIC.as_bytes().starts_with(&start))
}
