//! The cause, in this launch, of a pasted JVM error.
