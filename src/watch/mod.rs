//! Noticing that the files of a launch have changed.
