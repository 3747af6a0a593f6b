//! The codes of these findings.

crate::finding::code::codes! {}
