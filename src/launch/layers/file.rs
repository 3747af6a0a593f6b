//! Reading a layer file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bootlayer_modules::source::{Files, PathKind};

use super::description::{Description, Mistake};
use super::keys::Tables;
use super::outline::{LineIndex, Outline};
use super::{layrry, properties};
use crate::launch::Setup;

/// The most bytes in a layer file, or in its properties.
pub const MAX_FILE_SIZE: u64 = 4 << 20;

/// A layer file and its properties, as the launch's working directory sees them.
#[derive(Clone, Debug)]
pub(crate) struct LayerFile {
    path: PathBuf,
    pub properties: Option<PathBuf>,
}

impl Setup {
    /// The same launch with the layers of a file, if one is named. `properties` is for Layrry's files.
    /// A relative path counts from this process's directory if it is there, and else from the launch's.
    pub fn with_layer_file(
        mut self,
        file: Option<&Path>,
        properties: Option<&Path>,
    ) -> Result<Self, Mistake> {
        let locate = |path: &Path| {
            let here = std::path::absolute(path).ok().filter(|here| *here != self.files.absolute(path));
            here.filter(|here| self.files.kind(here) == PathKind::File).unwrap_or(path.into())
        };
        if let (None, Some(properties)) = (file, properties) {
            return Err(mistake_in(properties, None, "properties need a layer file: name one with --layers"));
        }
        self.layers.file =
            file.map(|file| LayerFile { path: locate(file), properties: properties.map(locate) });
        self.reread_layers()
    }

    /// Reads the layer file again. What was inserted or removed since stays so.
    pub fn reread_layers(mut self) -> Result<Self, Mistake> {
        let Some(file) = self.layers.file.clone() else { return Ok(self) };
        let text = properties::fill_in(&read_text(&self.files, &file.path)?, &file, &self)?;
        let (mut tables, outline) = file.parse(&text)?;
        let main = tables.main.take().map(|main| (main, outline.at("main").at("module").line));
        let repositories = layrry::repositories(std::mem::take(&mut tables.resolve), &outline, &file.base());
        let mut entries = Vec::new();
        for entry in tables.entries(&outline, Some(&file)) {
            entries.extend(layrry::expand(entry, &repositories, &self.files)?);
        }
        let Description { entries: before, dropped, .. } = &self.layers;
        let inserted: Vec<_> = before.iter().filter(|entry| entry.file.is_none()).cloned().collect();
        entries.retain(|entry| {
            !dropped.contains(&entry.name) && !inserted.iter().any(|other| other.name == entry.name)
        });
        self.layers.set([entries, inserted].concat())?;
        self.layers.main = main;
        Ok(self)
    }
}

impl LayerFile {
    pub fn name(&self) -> Arc<str> {
        self.path.to_string_lossy().into()
    }

    pub fn base(&self) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).into()
    }

    pub fn mistake(&self, line: Option<usize>, message: impl Into<String>) -> Mistake {
        mistake_in(&self.path, line, message)
    }

    fn parse(&self, text: &str) -> Result<(Tables, Outline), Mistake> {
        if self
            .path
            .extension()
            .is_some_and(|end| ["yml", "yaml", "json"].iter().any(|known| end.eq_ignore_ascii_case(known)))
        {
            let mistake = |error: serde_saphyr::Error| {
                self.mistake(
                    error.location().map(|at| at.line() as usize),
                    error.without_snippet().to_string(),
                )
            };
            return Ok((
                serde_saphyr::from_str(text).map_err(mistake)?,
                serde_saphyr::from_str(text).map_err(mistake)?,
            ));
        }
        let lines = LineIndex::of(text);
        let mistake = |error: toml::de::Error| {
            self.mistake(error.span().map(|span| lines.line(span.start)), error.message())
        };
        let table = toml::de::DeTable::parse(text).map_err(mistake)?;
        let outline = Outline::of_toml(table.get_ref(), &lines);
        Ok((serde::Deserialize::deserialize(toml::de::Deserializer::from(table)).map_err(mistake)?, outline))
    }
}

pub(crate) fn mistake_in(path: &Path, line: Option<usize>, message: impl Into<String>) -> Mistake {
    Mistake { file: Some(path.to_string_lossy().into()), line, message: message.into() }
}

pub(crate) fn read_text(files: &Files, path: &Path) -> Result<String, Mistake> {
    let bytes = files.read(path, MAX_FILE_SIZE).map_err(|error| mistake_in(path, None, error.to_string()))?;
    Ok(crate::text::decoded(&bytes).into())
}
