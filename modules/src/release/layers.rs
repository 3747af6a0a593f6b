//! Facts about layers, resources and services.

facts! {
    /// A provider on the class path that can't be linked gives a `ServiceConfigurationError`.
    wraps_provider_linkage_errors: 24..,
    /// A built-in loader's table of modules starts with 64 buckets, in place of 16.
    presizes_module_tables: 14..,
}
