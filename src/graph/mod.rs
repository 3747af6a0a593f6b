//! The module graph as a picture.
