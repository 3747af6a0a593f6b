#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (arguments, _) = bootlayer::launch::split_argfile(bytes);
    assert!(arguments.is_sorted_by_key(|(_, line)| line));
    assert!(arguments.iter().all(|(argument, _)| !argument.contains('\0')));
});
