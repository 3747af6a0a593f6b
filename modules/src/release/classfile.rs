//! Facts about class files and module descriptors.

facts! {
    /// A descriptor from a newer release is refused.
    refuses_newer_descriptors: 10..,
}
