//! Class files, descriptors and the verifier, compared with real JVMs.
//!
//! `BOOTLAYER_TEST_JDKS` lists the JDK homes. `BOOTLAYER_TEST_JARS` may list directories of jars to
//! compare besides the JDK's own, and `BOOTLAYER_TEST_SCALE` multiplies the number of random cases.

mod descriptors;
mod format;
mod jars;
mod jdk;
mod mutation;
mod reading;
mod verifier;
mod world;
