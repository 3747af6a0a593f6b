//! Answers for people and for other programs: findings as text, JSON and SARIF, graphs, and the launcher's own wording.

mod diagnostic;
pub mod graph;
pub mod json;
pub mod launcher;
pub mod sarif;
pub mod text;
