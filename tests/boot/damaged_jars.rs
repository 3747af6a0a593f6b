//! Zip structure that the JVM refuses or tolerates.

use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

use crate::support::{Class, Files, Project};

const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
const CENTRAL_HEADER: &[u8] = b"PK\x01\x02";
const END_RECORD: &[u8] = b"PK\x05\x06";

/// The last entry, `p/Last.class`, is the one that gets damaged.
fn content() -> Files {
    Files::new().manifest("Main-Class: p.Main").class(Class::main("p.Main")).class("p.Last")
}

fn stored() -> SimpleFileOptions {
    SimpleFileOptions::default().compression_method(CompressionMethod::Stored)
}

/// Overwrites bytes at an offset from the last occurrence of `marker`.
fn edited(mut jar: Vec<u8>, marker: &[u8], offset: usize, bytes: &[u8]) -> Vec<u8> {
    let at = jar.windows(marker.len()).rposition(|window| window == marker).unwrap() + offset;
    jar[at..at + bytes.len()].copy_from_slice(bytes);
    jar
}

/// Tries each jar on the class path before a sound one, on the module path, and with `-jar`.
fn each_agrees(jars: Vec<(&str, Vec<u8>)>) {
    let project = Project::new();
    project.jar("sound.jar", content());
    for (name, bytes) in jars {
        project.write(&format!("{name}.jar"), bytes);
        for options in ["-cp X.jar:sound.jar", "-p X.jar --add-modules X", "-jar X.jar"] {
            project.java(&options.replace('X', name)).ask("p.Main p.Last").agrees();
        }
    }
}

#[test]
fn bytes_around_the_archive() {
    let jar = content().zipped();
    let with_comment = [edited(jar.clone(), END_RECORD, 20, &[5, 0]), b"hello".to_vec()].concat();
    each_agrees(vec![
        ("script", [b"#!/bin/sh\nexec java -jar \"$0\"\n", &jar[..]].concat()),
        ("comment", with_comment),
        ("newline", [&jar[..], b"\n"].concat()),
        ("zip64", content().zipped_with(stored().large_file(true))),
    ]);
}

#[test]
fn an_unfinished_download() {
    let jar = content().zipped();
    each_agrees(vec![
        ("half", jar[..jar.len() / 2].to_vec()),
        ("nearly", jar[..jar.len() - 1].to_vec()),
        ("headless", jar[10..].to_vec()),
    ]);
}

#[test]
fn one_bad_directory_entry_spoils_the_whole_jar() {
    let central = |offset, bytes: &[u8]| edited(content().zipped(), CENTRAL_HEADER, offset, bytes);
    each_agrees(vec![
        ("signature", central(3, &[9])),
        ("encrypted", central(8, &[1])),
        ("bzip2", central(10, &[12])),
        ("latin1", central(48, &[0xE9])),
        ("miscounted", edited(content().zipped(), END_RECORD, 8, &[1, 0, 1, 0])),
    ]);
}

#[test]
fn a_bad_entry_spoils_only_itself() {
    each_agrees(vec![
        ("checksum", edited(content().zipped(), CENTRAL_HEADER, 16, &[0; 4])),
        ("local", edited(content().zipped(), LOCAL_HEADER, 3, &[9])),
        ("stream", edited(content().zipped(), LOCAL_HEADER, 30 + "p/Last.class".len(), &[0xFF; 4])),
        ("renamed", edited(content().zipped(), LOCAL_HEADER, 30, b"q")),
    ]);
}

#[test]
fn odd_entry_names() {
    let last = || Class::new("p.Last").bytes();
    let first = || Files::new().manifest("Main-Class: p.Main").class(Class::main("p.Main"));
    let twice =
        content().file("p/Copy.class", Class::new("p.Last").version(200, 0).bytes()).zipped_with(stored());
    let twice = edited(edited(twice, b"p/Copy", 0, b"p/Last"), b"p/Copy", 0, b"p/Last");
    each_agrees(vec![
        ("twice", twice),
        ("backslash", first().file("p\\Last.class", last()).zipped()),
        ("dotted", first().file("./p/Last.class", last()).zipped()),
        ("rooted", first().file("/p/Last.class", last()).zipped()),
    ]);
}
