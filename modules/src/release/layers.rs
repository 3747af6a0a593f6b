//! Facts about layers, resources and services.

facts! {
    /// A layer's loader takes the packages of automatic modules from their loaders.
    imports_automatic_modules: 10..,
    /// A built-in loader's table of modules starts with 64 buckets, in place of 16.
    presizes_module_tables: 14..,
}
