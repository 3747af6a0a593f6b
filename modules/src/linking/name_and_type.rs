//! Members as people read them.

use crate::classfile::signature::{java_type, parameters, return_type};

/// The name and descriptor of a field or method.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameAndType {
    /// Its name.
    pub name: String,
    /// Its descriptor, or nothing where reflection gives a name alone.
    pub descriptor: String,
}

impl NameAndType {
    /// From its two parts.
    pub fn new(name: &str, descriptor: &str) -> Self {
        Self { name: name.into(), descriptor: descriptor.into() }
    }

    /// From a method's name and descriptor run together, as in `run()V`.
    pub fn split(joined: &str) -> Self {
        let (name, descriptor) = joined.split_at(joined.find('(').unwrap_or(joined.len()));
        Self::new(name, descriptor)
    }

    /// Whether it is a method's, and not a field's.
    pub fn is_method(&self) -> bool {
        self.descriptor.starts_with('(')
    }

    /// As newer JVMs write it, such as `void a.B.run(int)`. The owner may be empty.
    pub fn within(&self, owner: &str) -> String {
        let name = if owner.is_empty() { self.name.clone() } else { format!("{owner}.{}", self.name) };
        let result = if self.is_method() { return_type(&self.descriptor) } else { Some(&*self.descriptor) };
        let list: Vec<_> = parameters(&self.descriptor).map(java_type).collect();
        let list = if self.is_method() { format!("({})", list.join(", ")) } else { String::new() };
        format!("{} {name}{list}", java_type(result.unwrap_or_default())).trim_start().into()
    }
}

impl std::fmt::Display for NameAndType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.within(""))
    }
}
