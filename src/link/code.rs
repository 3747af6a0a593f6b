//! The codes of these findings. `link` also gives those of `check` that fit, such as `module-not-read`.

crate::finding::code::codes! {
    LIBRARY_MISSING = "library-missing": "Code uses a library, or a module, that the launch does not have",
    CLASS_MISSING = "class-missing": "Code uses a class that its package lacks, or that its loader can't see",
    METHOD_MISSING = "method-missing": "Code calls a method that its class lacks",
    FIELD_MISSING = "field-missing": "Code uses a field that its class lacks",
    REFLECTED_MEMBER_MISSING = "reflected-member-missing": "Reflection asks by name for a member that its class lacks",
    ACCESS_DENIED = "access-denied": "Code uses a class or member that is private, protected, package-private or final",
    INCOMPATIBLE_CHANGE = "incompatible-change": "A class or member is of another kind than the code was compiled for",
    METHOD_NOT_IMPLEMENTED = "method-not-implemented": "A concrete class lacks a method that its supertype declares",
    VERIFY_ERROR = "verify-error": "The verifier refuses a class",
    LOADER_CONFLICT = "loader-conflict": "Two loaders that work together have different classes of one name",
    PACKAGE_NOT_OPEN = "package-not-open": "Reflection makes a member accessible in a package that is not open to it",
    SERVICE_NOT_DECLARED = "service-not-declared": "A module loads a service that it does not declare with `uses`",
    JDK_METHOD_THROWS = "jdk-method-throws": "Code calls a method of the JDK that now does nothing but throw",
    JDK_INTERNAL_API = "jdk-internal-api": "Code uses a class of the JDK that is not part of its supported API",
    JDK_API_FOR_REMOVAL = "jdk-api-for-removal": "Code calls methods of the JDK that are marked for removal",
    UNSAFE_MEMORY_ACCESS = "unsafe-memory-access": "Code calls the memory access methods of sun.misc.Unsafe",
    NATIVE_ACCESS = "native-access": "Code loads a native library without --enable-native-access",
    MEMBERS_NOT_CHECKED = "members-not-checked": "The runtime is a description, so uses of its fields and methods are not checked",
    NOT_REPRODUCED = "not-reproduced": "This launch would not throw the error that `explain` was given",
}
