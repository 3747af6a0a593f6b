//! Facts about the `java` launcher.

facts! {
    /// `@argfiles`, `JDK_JAVA_OPTIONS` and `-XX:VMOptionsFile` are read.
    reads_option_files: 9..,
    /// `--disable-@files` is understood.
    can_disable_argfiles: 20..,
    /// A `-cp` between `-jar` and the jar makes the jar's name a main class.
    class_path_cancels_jar: 0..=21,
    /// A source file can be launched.
    launches_source: 11..,
    /// The options that start a flight recording resolve `jdk.jfr`.
    recording_adds_jfr: 17..,
    /// With JVMCI on, a runtime without `jdk.internal.vm.ci` does not boot.
    jvmci_needs_its_module: 9..=17,
    /// `-XX:+UseJVMCICompiler` turns JVMCI on by itself.
    jvmci_compiler_enables_jvmci: 10..,
    /// The security manager's property takes `allow` and `disallow`, where others look for such classes.
    /// Updates of JDK 8 pass over the two words.
    knows_security_manager_tokens: 0..=8 | 12..,
    /// `--enable-native-access` takes its value as a separate word.
    has_native_access_option: 17..,
    /// A manifest's `Enable-Native-Access` is read.
    has_native_access_attribute: 22..,
    /// `--validate-modules` lists sound modules too, and boots nothing but `java.base`.
    validation_lists_all: 9..=10,
    /// The attribute that names a module's main class is called `ModuleMainClass` in messages.
    names_module_main_class: 11..,
    /// An instance `main`, or one without parameters, is a preview feature.
    previews_instance_main: 21..=24,
    /// An instance `main`, or one without parameters, needs no option.
    has_instance_main: 25..,
    /// A static `main()` is preferred to an instance `main(String[])`.
    prefers_static_main: 21,
    /// A `main` that is not static or not void is reported as such, and not as missing.
    explains_unusable_main: 0..=21,
    /// An agent's `premain` must be public, and declared in its own class.
    wants_declared_public_agent_method: 17..,
    /// The reason that a module's main class failed follows `Caused by:`.
    chains_module_main_failure: 22..,
    /// An argfile that opens and can't be read is reported as such.
    words_unreadable_argfile: 18..,
    /// A main class inside an argfile ends the expansion of later arguments.
    finds_target_in_argfiles: 10..,
    /// The failure of an agent names `Agent_OnLoad`.
    names_agent_entry_point: 21..,
}
