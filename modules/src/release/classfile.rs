//! Facts about class files and module descriptors.

facts! {
    /// Minor version 65535 marks a class that uses preview features.
    has_preview_classes: 11..,
    /// From major version 56 on, the minor version is 0 or 65535; below it, any will do.
    reserves_minor_versions: 12..,
    /// The constant pool may hold computed constants.
    has_dynamic_constants: 11..,
    /// The descriptor in a name-and-type constant is checked whether or not anything refers to it.
    checks_each_name_and_type: 9..,
    /// The message for an illegal class name in a descriptor speaks only of a dot.
    blames_dot_in_descriptor: 0..=8,
    /// That message allows that the name may be empty.
    blames_empty_name_in_descriptor: 11..,
    /// `<clinit>` must be static and take nothing, and an interface has no `<init>`.
    checks_initializer_types: 9..,
    /// `InnerClasses` cannot name an array as the outer class.
    refuses_array_as_outer_class: 17..,
    /// The message for a duplicate interface names it.
    names_duplicate_interfaces: 0..=8 | 11..,
    /// The message for a duplicate field or method names it.
    names_duplicate_members: 0..=8 | 11..,

    /// Reflection shows no field of `Field`, `Method`, `ClassLoader` and their like.
    hides_reflection_fields: 12..,
    /// Loading native code draws a warning unless `--enable-native-access` names the module.
    restricts_native_loading: 24..,
    /// Changing a final field by reflection gives a warning (JEP 500). Not measured.
    restricts_final_field_mutation: 26..,

    /// A descriptor from a newer release is refused.
    refuses_newer_descriptors: 10..,
    /// So is one that uses the preview features of an older release.
    refuses_old_preview_descriptors: 24..,
    /// An attribute of a descriptor must be as long as it says.
    checks_descriptor_attribute_lengths: 16..,
    /// A descriptor of version 54 or later cannot require `java.base` as `static`.
    refuses_static_java_base: 10..,
    /// Nor as `transitive`.
    refuses_transitive_java_base: 10..=24,
    /// No descriptor can require `java.base` as synthetic.
    refuses_synthetic_java_base: 21..,
    /// In a module's version, a separator may follow another.
    allows_adjacent_version_separators: 18..,
    /// The message for a provider that a plain jar lacks names the jar.
    names_jar_of_missing_provider: 20..,
    /// A call of a static method must say rightly whether a class or an interface has it.
    checks_owner_of_static_calls: 9..,
}
