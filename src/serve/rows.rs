//! `which` for a batch, with each class's row worked out once in a generation.

use std::sync::{Arc, OnceLock};

use bootlayer_modules::loader::{Loader, LoaderId};
use bootlayer_modules::source::{Jar, Root, class_of, directory_of};
use hashbrown::HashSet;
use quick_cache::sync::Cache;
use quick_cache::{Equivalent, Weighter};

use super::generation::{BySize, Generation};
use super::limits;
use super::problem::Problem;
use crate::report::question::{Kind, Question, Row};

/// The JSON of rows, by loader and name.
pub struct Rows {
    known: Cache<(LoaderId, Box<str>), Arc<[u8]>, BySize>,
    order_matters: OnceLock<bool>,
}

#[derive(Hash)]
struct Key<'a>(LoaderId, &'a str);

impl Equivalent<(LoaderId, Box<str>)> for Key<'_> {
    fn equivalent(&self, (loader, name): &(LoaderId, Box<str>)) -> bool {
        self.0 == *loader && self.1 == &**name
    }
}

impl Weighter<(LoaderId, Box<str>), Arc<[u8]>> for BySize {
    fn weight(&self, (_, name): &(LoaderId, Box<str>), row: &Arc<[u8]>) -> u64 {
        (name.len() + row.len() + Self::OVERHEAD) as u64
    }
}

impl Default for Rows {
    fn default() -> Self {
        Self {
            known: Cache::with_weighter(100_000, limits::ROW_CACHE, BySize),
            order_matters: OnceLock::new(),
        }
    }
}

impl Question {
    /// Whether it asks one loader for the rows of classes, and no more.
    pub(super) fn is_plain(&self) -> bool {
        self.kind == Kind::Class && !self.steps && !self.init && self.loaders.len() < 2
    }
}

impl Generation {
    /// The command's JSON for these names. One request never changes the answer to another.
    pub fn which(&self, question: &Question, names: &[impl AsRef<str>]) -> Result<Vec<u8>, Problem> {
        let simulation = self.simulation();
        let order_matters = || simulation.jvm().loaders().any(|(_, loader)| has_contested_package(loader));
        if !question.is_plain() || *self.rows.order_matters.get_or_init(order_matters) {
            return serde_json::to_vec(&self.ask(question, names)?).map_err(Problem::internal);
        }
        let loader =
            question.loaders.first().map_or(Ok(LoaderId::APP), |name| simulation.loader_named(name))?;
        let mut rows: Vec<_> =
            names.iter().map(|name| self.rows.known.get(&Key(loader, name.as_ref()))).collect();
        let (gaps, missing): (Vec<_>, Vec<&str>) = rows
            .iter_mut()
            .zip(names)
            .filter(|(row, _)| row.is_none())
            .map(|(row, name)| (row, name.as_ref()))
            .unzip();
        if !missing.is_empty() {
            for ((gap, &name), row) in gaps.into_iter().zip(&missing).zip(self.ask(question, &missing)?) {
                let json: Arc<[u8]> = serde_json::to_vec(&row).map_err(Problem::internal)?.into();
                self.rows.known.insert((loader, name.into()), gap.insert(json).clone());
            }
        }
        let mut json = Vec::with_capacity(rows.iter().flatten().map(|row| row.len() + 1).sum::<usize>() + 2);
        json.push(b'[');
        for (index, row) in rows.iter().flatten().enumerate() {
            json.extend((index > 0).then_some(b','));
            json.extend_from_slice(row);
        }
        json.push(b']');
        Ok(json)
    }

    fn ask(&self, question: &Question, names: &[impl AsRef<str>]) -> Result<Vec<Row<'_>>, Problem> {
        let rows = self.simulation().which(question, names)?;
        let is_disturbed = self.snapshot.is_disturbed();
        for row in &rows {
            match row {
                // A class that has a copy and fails, with a reason, may have failed on a changed file.
                Row::Class(row) if [row].into_iter().chain(&row.others).all(|row| row.reason.is_none()) => {}
                Row::Class(_) | Row::Service(_) if is_disturbed => return Err(Problem::stale()),
                Row::Class(_) | Row::Service(_) => {}
                Row::Resource(row) => (row.copies.iter().filter_map(|copy| copy.location))
                    .try_for_each(|location| self.fence.check_entry(location, &row.name))?,
            }
        }
        Ok(rows)
    }
}

/// The first class of a package settles its seal and its signers. Only where the classes of one
/// package differ in those can a row depend on the names before it.
fn has_contested_package(loader: &Loader) -> bool {
    let roots = || loader.path.elements().iter().map(|element| &element.root);
    let is_strict = |root: &&Root| {
        let seals = |jar: &Jar| jar.manifest().is_some_and(|manifest| manifest.mentions("Sealed"));
        root.source.as_jar().is_some_and(|jar| seals(jar) || is_signed(jar))
    };
    let packages = |root: &Root| -> HashSet<String> {
        let names = root.names();
        let classes = names.iter().filter(|name| name.ends_with(".class") && name.contains('/'));
        let mut directories: Vec<&str> = classes.map(|name| directory_of(name)).collect();
        directories.dedup();
        directories.into_iter().filter(|name| !name.starts_with("META-INF")).map(String::from).collect()
    };
    let mut claimed = HashSet::new();
    roots().filter_map(|root| root.source.as_jar()).any(is_partly_signed)
        || roots().filter(is_strict).flat_map(packages).any(|package| !claimed.insert(package))
        || !claimed.is_empty()
            && roots().filter(|root| !is_strict(root)).any(|root| !packages(root).is_disjoint(&claimed))
}

fn is_signed(jar: &Jar) -> bool {
    jar.manifest().is_some_and(|manifest| manifest.mentions("-Digest"))
}

fn is_partly_signed(jar: &Jar) -> bool {
    const DIGESTS: [&str; 5] =
        ["SHA-256-Digest", "SHA-384-Digest", "SHA-512-Digest", "SHA1-Digest", "SHA-1-Digest"];
    let Some(manifest) = jar.manifest().filter(|_| is_signed(jar)) else { return false };
    let has_digest = |entry| DIGESTS.iter().any(|digest| manifest.section_attribute(entry, digest).is_some());
    jar.names().any(|entry| class_of(entry).is_some() && !has_digest(entry))
}
