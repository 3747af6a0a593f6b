//! `bootlayer image`: stands in for the JDK's `jimage`.
