//! Class files, borrowed and lazy.
