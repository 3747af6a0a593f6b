#![doc = include_str!("../README.md")]

mod compression;
mod entry;
mod error;
mod header;
mod image;
mod index;
mod jrt;
mod reader;
mod shared_strings;

pub use entry::Entry;
pub use error::{Error, ErrorKind};
pub use header::{ByteOrder, Header};
pub use image::Image;
pub use jrt::{Child, ChildKind, ESCAPED_IN_URLS, JrtPath, Node};
