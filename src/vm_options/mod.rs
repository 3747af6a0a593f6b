//! The VM options that each release accepts, ignores or refuses.
