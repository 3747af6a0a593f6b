//! Answers for people and for other programs: findings as text, JSON, SARIF, Markdown and HTML, graphs, and the launcher's own wording.

mod checkout;
mod diagnostic;
pub mod graph;
pub mod json;
pub mod launcher;
pub mod sarif;
pub mod shell;
pub mod summary;
pub mod text;
