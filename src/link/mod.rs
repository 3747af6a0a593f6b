//! References resolved through the loaders, and which of them a run reaches.

pub mod code;
