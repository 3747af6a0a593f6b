//! Facts about the boot layer and the built-in loaders.

facts! {
    /// The release has a module system.
    has_modules: 9..,
    /// The default roots start from `java.se`, in place of every `java.*` module with an API.
    roots_start_at_java_se: 9..=10,
    /// The packages that JDK 8 had can be opened to the class path by `--illegal-access`.
    can_open_old_packages: 9..=16,
    /// They are opened unless `--illegal-access=deny` is given.
    opens_old_packages: 9..=15,
    /// Service binding leaves incubator modules out of the boot layer.
    binding_skips_incubators: 14..,
    /// The whole module path is read at start-up, even what `--limit-modules` hides.
    reads_hidden_modules: 10..,
    /// Requiring an automatic module of a parent layer also reads the automatic modules that it reads.
    implies_automatic_modules_of_parents: 12..,
    /// The message for an unreadable service type names the clause and the service.
    names_unreadable_service: 25..,
    /// Service types go unchecked in a module with an unresolved `requires static`.
    excuses_services_of_optional_modules: 25..,
    /// A module's hash covers its entries, in place of the bytes of its jar.
    hashes_module_entries: 11..,
    /// Messages call a loader by its name, in place of its class.
    names_loaders: 11..,
    /// A damaged patch fails inside a static initialiser.
    reads_patches_in_initializer: 9..=10,
    /// `META-INF/versions/8` counts in a multi-release jar.
    honours_versions_8: 17..,
    /// `META-INF/INDEX.LIST` takes the place of a jar's `Class-Path`.
    honours_jar_index: 0..=17,
    /// `Multi-Release` is read by parsing the manifest's main section, which can fail.
    parses_multi_release: 11..,
    /// Errors in a manifest come with their line.
    numbers_manifest_lines: 12..,
    /// A jar with a malformed extra field, or a name that is not UTF-8, is refused.
    validates_zip_entries: 11..,
    /// The check of names covers the comments of entries.
    validates_zip_comments: 21..,
    /// The count of entries and each zip64 field must match what the directory holds.
    validates_zip_counts: 24..,
    /// "wrong name" errors put the name that was found first.
    swaps_wrong_name: 9..=16,
    /// Extending a final class, or overriding a final method, is a `VerifyError`.
    final_is_verify_error: 0..=15,
    /// `PermittedSubclasses` is enforced.
    has_sealed_classes: 17..,
    /// The error for a sealed supertype says which check failed.
    details_sealed_failures: 24..,
    /// In a class path element, `..` cancels a directory that does not exist.
    collapses_missing_parents: 10..,
    /// A lone carriage return ends a line of a manifest.
    ends_manifest_lines_at_cr: 0..=8 | 10..,
}
