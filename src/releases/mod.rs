//! Descriptions of runtimes, which stand in for a JDK that is not at hand.
//!
//! A description holds a runtime's module descriptors, the loader of each module, the name of every
//! entry, and each class's supertypes, fields and methods. It holds no code. Entries and members are kept in
//! sorted blocks, each inflated when first asked for.
//!
//! ```
//! let runtime = bootlayer::releases::built_in(17)?;
//! let sql = runtime.modules.iter().find(|module| module.name() == "java.sql").unwrap();
//! assert!(sql.root.source.contains("java/sql/Driver.class"));
//! # Ok::<(), bootlayer::releases::Error>(())
//! ```

mod container_api;
mod format;
mod members;
mod outline;
mod read;
mod source;
mod unmeasured;
mod write;

use std::borrow::Cow;
use std::path::Path;

use bootlayer_modules::platform::Platform;
use bootlayer_modules::runtime::{Build, Runtime};
use bootlayer_modules::source::Files;

use crate::text::some_of;
pub(crate) use container_api::ContainerApi;
pub use format::MAGIC;
pub use unmeasured::UNMEASURED;
pub use write::{describe, describe_all};

/// The releases that are built in, oldest first.
pub const BUILT_IN: [u16; 5] = [8, 11, 17, 21, 25];

/// The newest of them.
pub const NEWEST: u16 = BUILT_IN[BUILT_IN.len() - 1];

/// The runtimes of [`BUILT_IN`], in its order.
static DATA: &[u8] = include_bytes!("data/built-in.jdk");

/// Why a description can't be read or made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No description of this release is built in.
    #[error("JDK {0} is not built in, as {known} are: name one with --jdk", known = some_of(BUILT_IN.iter().chain(&UNMEASURED), 9))]
    NotBuiltIn(u16),
    /// A description, or an entry of the runtime to describe, can't be read.
    #[error("{place}: {cause}")]
    Unreadable {
        /// The file or the entry.
        place: String,
        /// What is wrong.
        cause: String,
    },
}

/// The built-in description of a release, as a JDK for this machine.
pub fn built_in(release: u16) -> Result<Runtime, Error> {
    if UNMEASURED.contains(&release) {
        return Ok(unmeasured::derived(built_in(NEWEST)?, release));
    }
    let index = BUILT_IN.iter().position(|&known| known == release).ok_or(Error::NotBuiltIn(release))?;
    let runtime = read::runtime(Cow::Borrowed(DATA), index)
        .map_err(|cause| Error::Unreadable { place: format!("the built-in JDK {release}"), cause })?;
    Ok(Runtime { build: Build::plain(Platform::host()), ..runtime })
}

/// Reads a file that [`describe`] made.
pub fn open(path: &Path) -> Result<Runtime, Error> {
    let unreadable = |cause| Error::Unreadable { place: path.display().to_string(), cause };
    let bytes = Files::new("").read(path, format::MAX_SIZE as u64);
    let bytes = bytes.map_err(|error| unreadable(error.to_string()))?;
    format::verify(&bytes).map_err(unreadable)?;
    read::runtime(Cow::Owned(bytes), 0).map_err(unreadable)
}
