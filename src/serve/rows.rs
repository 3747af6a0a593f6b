//! `which` for a batch, with each class's row worked out once in a generation.

use std::sync::Arc;

use bootlayer_modules::loader::LoaderId;
use quick_cache::sync::Cache;
use quick_cache::{Equivalent, Weighter};

use super::class_index::LoadableClassIndex;
use super::generation::{BySize, Generation};
use super::limits;
use super::problem::Problem;
use crate::query::question::{Kind, Question, Row};

/// Bytes.
const USUAL_ROW: usize = 512;

/// The JSON of rows, by loader and name.
pub struct Rows {
    known: Cache<(LoaderId, Box<str>), Arc<[u8]>, BySize>,
    pub class_index: LoadableClassIndex,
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
            class_index: LoadableClassIndex::default(),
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
    /// `start_indexing` is called once in a generation that is asked for many classes.
    pub fn which(
        &self,
        question: &Question,
        names: &[impl AsRef<str>],
        start_indexing: impl FnOnce(),
    ) -> Result<Vec<u8>, Problem> {
        let simulation = self.simulation();
        if !question.is_plain() || !simulation.contested().is_empty() {
            return serde_json::to_vec(&self.ask(question, names)?).map_err(Problem::internal);
        }
        let loader =
            question.loaders.first().map_or(Ok(LoaderId::APP), |name| simulation.loader_named(name))?;
        let (mut json, mut gaps, mut missing) =
            (Vec::with_capacity(names.len() * USUAL_ROW), Vec::new(), Vec::new());
        json.push(b'[');
        for (index, name) in names.iter().map(AsRef::as_ref).enumerate() {
            json.extend((index > 0).then_some(b','));
            if let Some(row) = self.rows.class_index.row(simulation.jvm(), loader, name) {
                serde_json::to_writer(&mut json, &row).map_err(Problem::internal)?;
            } else if let Some(row) = self.rows.known.get(&Key(loader, name)) {
                json.extend_from_slice(&row);
            } else {
                gaps.push(json.len());
                missing.push(name);
            }
        }
        json.push(b']');
        if missing.is_empty() {
            return Ok(json);
        }
        let mut rows = Vec::with_capacity(missing.len());
        for (&name, row) in missing.iter().zip(self.ask(question, &missing)?) {
            let row: Arc<[u8]> = serde_json::to_vec(&row).map_err(Problem::internal)?.into();
            self.rows.known.insert((loader, name.into()), row.clone());
            rows.push(row);
        }
        if self.rows.class_index.becomes_due(missing.len()) {
            start_indexing();
        }
        fill(&mut json, &gaps, &rows);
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
                    .try_for_each(|location| self.allowlist.check_entry(location, &row.name))?,
            }
        }
        Ok(rows)
    }
}

/// Inserts each row at its offset. Going from the last, no byte is moved twice.
fn fill(json: &mut Vec<u8>, gaps: &[usize], rows: &[Arc<[u8]>]) {
    let (mut end, mut shift) = (json.len(), rows.iter().map(|row| row.len()).sum::<usize>());
    json.resize(end + shift, 0);
    for (&gap, row) in gaps.iter().zip(rows).rev() {
        json.copy_within(gap..end, gap + shift);
        (end, shift) = (gap, shift - row.len());
        json[gap + shift..][..row.len()].copy_from_slice(row);
    }
}
