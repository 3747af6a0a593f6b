//! `which` for a batch, with each class's row worked out once in a generation.

use std::sync::{Arc, OnceLock};

use bootlayer_modules::loader::LoaderId;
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
        if !question.is_plain() || *self.rows.order_matters.get_or_init(|| simulation.order_matters()) {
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
