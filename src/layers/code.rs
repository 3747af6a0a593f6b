//! The codes of these findings.

crate::finding::code::codes! {
    LAYER_NOT_MADE = "layer-not-made": "A layer, loader or framework of the layer file can't be made",
    BUNDLE_NOT_INSTALLED = "bundle-not-installed": "An OSGi framework refuses a jar, over its manifest",
    BUNDLE_NOT_RESOLVED = "bundle-not-resolved": "A bundle lacks a package, a bundle, a host or a capability",
    RULE_NOT_SIMULATED = "rule-not-simulated": "A bundle or a Spring Boot archive relies on a rule that bootlayer leaves out",
}
