//! Reads the JDK's runtime image, `lib/modules`.
