//! Layers and loaders, put to the real things: the JVM, Tomcat, Spring Boot, Equinox and Felix.

#[path = "../support/mod.rs"]
mod support;

mod built_in;
mod file;
mod host;
mod identity;
mod jdk8;
mod layrry;
mod module_layers;
mod osgi;
mod scene;
mod spring_boot;
mod tomcat;
