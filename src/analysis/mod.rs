//! From a simulation to findings. Each module here uses only those before it.

pub mod test_classes;

pub mod load_errors;

pub mod link;

pub mod check;

pub mod linkage;

pub mod explain;
