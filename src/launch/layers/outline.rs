//! The line of each key and item of a file, kept beside its values.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::Spanned;
use toml::de::{DeTable, DeValue};

/// A key or an item, with those under it. An item's key is its index.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outline {
    pub line: Option<usize>,
    pub children: hashbrown::HashMap<String, Outline>,
}

/// The line on which each byte of a text stands.
pub(crate) struct LineIndex(Vec<usize>);

impl LineIndex {
    pub fn of(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    pub fn line(&self, offset: usize) -> usize {
        self.0.partition_point(|&end| end < offset) + 1
    }
}

impl Outline {
    /// What stands under a key; or this, for a key that is not written.
    pub fn at(&self, key: impl ToString) -> &Self {
        self.children.get(&key.to_string()).unwrap_or(self)
    }

    /// The parser limits how deep this goes.
    pub fn of_toml(table: &DeTable<'_>, lines: &LineIndex) -> Self {
        let child =
            |(key, value): (&toml::Spanned<std::borrow::Cow<'_, str>>, &toml::Spanned<DeValue<'_>>)| {
                (key.get_ref().to_string(), Self::of_value(value.get_ref(), key.span().start, lines))
            };
        Self { line: None, children: table.iter().map(child).collect() }
    }

    fn of_value(value: &DeValue<'_>, offset: usize, lines: &LineIndex) -> Self {
        let children = match value {
            DeValue::Table(table) => Self::of_toml(table, lines).children,
            DeValue::Array(items) => {
                let items = items.iter().map(|item| Self::of_value(item.get_ref(), item.span().start, lines));
                items.enumerate().map(|(index, item)| (index.to_string(), item)).collect()
            }
            _ => Default::default(),
        };
        Self { line: Some(lines.line(offset)), children }
    }

    fn add(&mut self, key: String, place: serde_saphyr::Location, child: Self) {
        self.children.insert(key, Self { line: Some(place.line() as usize), ..child });
    }
}

/// From YAML.
impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

macro_rules! scalars {
    ($($method:ident($($kind:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $kind)?) -> Result<Self, E> { Ok(self) })*
    };
}

impl<'de> Visitor<'de> for Outline {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    scalars!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str),
        visit_unit(),
        visit_none()
    );

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element::<Spanned<Self>>()? {
            self.add(self.children.len().to_string(), item.referenced, item.value);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, child)) = map.next_entry::<Spanned<String>, Self>()? {
            self.add(key.value, key.referenced, child);
        }
        Ok(self)
    }
}
