//! A module of the runtime image.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use bootlayer_jimage::Image;

use super::Source;

const SCHEME: &str = "jrt:/";

/// One module of `lib/modules` as a [`Source`].
pub struct ImageModule {
    image: Arc<Image>,
    location: String,
}

impl ImageModule {
    /// The named module of an image.
    pub fn new(image: Arc<Image>, module: &str) -> Self {
        Self { image, location: [SCHEME, module].concat() }
    }

    fn module(&self) -> &str {
        &self.location[SCHEME.len()..]
    }
}

impl Source for ImageModule {
    fn location(&self) -> &str {
        &self.location
    }

    fn contains(&self, entry: &str) -> bool {
        self.image.find(self.module(), entry).is_some()
    }

    fn read(&self, entry: &str) -> io::Result<Cow<'_, [u8]>> {
        let found = self.image.find(self.module(), entry).ok_or(io::ErrorKind::NotFound)?;
        found.bytes().map_err(io::Error::other)
    }

    fn entries(&self) -> Vec<Cow<'_, str>> {
        self.image.entries_of(self.module()).iter().map(|entry| Cow::Owned(entry.path())).collect()
    }
}
