//! The API that a WAR takes from its container, as names and supertypes. `scripts/describe-jakarta-ee` writes the data.

use std::borrow::Cow;
use std::io;
use std::sync::LazyLock;

use bootlayer_modules::release::Release;
use bootlayer_modules::source::Source;
use hashbrown::HashMap;

use super::outline;

/// What Tomcat and Jetty have of the platform, below `javax` or `jakarta`.
const OF_SERVLET_CONTAINERS: [&str; 5] =
    ["annotation/", "el/", "security/auth/message/", "servlet/", "websocket/"];
const JSTL: &str = "servlet/jsp/jstl/";

/// What a kind of container gives to a web application.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContainerApi {
    /// That of Tomcat or Jetty.
    Servlet,
    /// All of Jakarta EE, as an application server has it.
    Platform,
}

fn outlines() -> &'static HashMap<String, String> {
    static OUTLINES: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
        let text =
            io::read_to_string(flate2::read::GzDecoder::new(&include_bytes!("data/jakarta-ee.gz")[..]));
        let text = text.expect("the tests read this table");
        text.lines()
            .filter_map(|line| line.split_once('\t'))
            .map(|(name, line)| (name.into(), line.into()))
            .collect()
    });
    &OUTLINES
}

impl Source for ContainerApi {
    fn location(&self) -> &str {
        "the container's API"
    }

    fn contains(&self, entry: &str) -> bool {
        let below = entry.split_once('/').unwrap_or_default().1;
        let is_of_servlets =
            OF_SERVLET_CONTAINERS.iter().any(|start| below.starts_with(start)) && !below.starts_with(JSTL);
        (*self == Self::Platform || is_of_servlets) && outlines().contains_key(entry)
    }

    fn read(&self, entry: &str) -> io::Result<Cow<'_, [u8]>> {
        let (name, version) = (entry.trim_end_matches(".class"), Release(8).class_version());
        let file = outlines()
            .get(entry)
            .and_then(|line| outline::class_file(name, line, std::iter::empty(), version));
        file.map(Cow::Owned).ok_or(io::ErrorKind::NotFound.into())
    }

    fn entries(&self) -> Vec<Cow<'_, str>> {
        outlines().keys().filter(|entry| self.contains(entry)).map(Cow::from).collect()
    }

    fn has_members(&self) -> bool {
        false
    }

    fn has_code(&self) -> bool {
        false
    }
}
