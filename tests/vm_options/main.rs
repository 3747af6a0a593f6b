//! Verdicts on VM options, put to real JVMs.

mod measure;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

use bootlayer::vm_options::{Verdict, judge};
use bootlayer_modules::release::Release;
use rayon::prelude::*;
use support::process::{command, run, words};
use support::{Jdk, Output, jdks};

const MEASURED: [u16; 6] = [8, 9, 11, 17, 21, 25];

fn verdicts(release: u16, options: &[String]) -> Vec<Verdict> {
    judge(Release(release), &options.iter().map(String::as_str).collect::<Vec<_>>())
}

/// The command line with each faulty option replaced or dropped.
fn mended(release: u16, options: &[String]) -> Vec<String> {
    let mend = |(option, verdict): (&String, Verdict)| match verdict {
        Verdict::Accepted | Verdict::Unchecked => vec![option.clone()],
        Verdict::Ignored { replacement, .. } | Verdict::Rejected { replacement, .. } => {
            replacement.iter().flat_map(|options| options.split(' ')).map(str::to_owned).collect()
        }
    };
    options.iter().zip(verdicts(release, options)).flat_map(mend).collect()
}

fn start(jdk: &Jdk, options: &[String]) -> Output {
    let scratch = tempfile::tempdir().unwrap();
    run(command(jdk.tool("java")).current_dir(&scratch).args(options).arg("-version"))
}

/// How the JVM differs from the verdicts, or `None` if it agrees. An unchecked option claims nothing.
fn difference(jdk: &Jdk, options: &[String], mend: bool) -> Option<String> {
    let verdicts = verdicts(jdk.release, options);
    let messages = verdicts.iter().filter_map(|verdict| match verdict {
        Verdict::Rejected { message, .. } => Some(message.trim_end_matches("...")),
        _ => None,
    });
    let messages: Vec<_> = messages.collect();
    let is_firm = !verdicts.contains(&Verdict::Unchecked);
    if messages.is_empty() && !is_firm {
        return None;
    }
    let jvm = start(jdk, options);
    // Some messages give a limit that depends on the build, and the wording is known only where it was measured.
    let says = |message: &&str| jvm.says(message.split("at least").next().unwrap());
    let is_worded_alike = !is_firm || !MEASURED.contains(&jdk.release) || messages.iter().any(says);
    let agrees =
        if jvm.status == Some(0) { messages.is_empty() } else { !messages.is_empty() && is_worded_alike };
    if !agrees {
        return Some(format!("JDK {} {options:?}: {verdicts:?}, but {jvm}", jdk.release));
    }
    let mended = mended(jdk.release, options);
    let is_worth_starting = mend && is_firm && !mended.is_empty() && mended != options;
    let jvm = is_worth_starting.then(|| start(jdk, &mended)).filter(|jvm| jvm.status != Some(0))?;
    Some(format!("JDK {} {options:?}: mended to {mended:?}, but {jvm}", jdk.release))
}

/// With `mend`, the JVM must also start once the replacements are made.
fn assert_agreement(lines: &[Vec<String>], mend: bool) {
    let on = |jdk| lines.par_iter().filter_map(|options| difference(jdk, options, mend)).collect::<Vec<_>>();
    let differences: Vec<_> = jdks().iter().flat_map(on).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn each_kind_of_option_agrees_with_the_jvm() {
    let lines: Vec<_> =
        include_str!("cases.txt").lines().map(words).filter(|words| !words.is_empty()).collect();
    assert_agreement(&lines, true);
    for jdk in jdks().iter().filter(|jdk| MEASURED.contains(&jdk.release)) {
        let unchecked = lines.iter().filter(|line| verdicts(jdk.release, line).contains(&Verdict::Unchecked));
        assert!(unchecked.count() < lines.len() / 10, "too little is judged on JDK {}", jdk.release);
    }
}

/// A flag written in no valid form shows whether the JVM knows it and how it is locked, and changes nothing.
#[test]
fn a_sample_of_the_table_agrees_with_the_jvm() {
    let table = include_str!("../../src/launch/vm_options/flags.txt");
    let mut names: Vec<_> = table.lines().filter_map(|line| line.split(' ').next()).collect();
    fastrand::Rng::with_seed(support::setting("BOOTLAYER_TEST_SEED", 1)).shuffle(&mut names);
    let option = |name: &&str| match name.strip_prefix("log:") {
        Some(tag) => vec![format!("-Xlog:{tag}*=off")],
        None => vec![format!("-XX:{name}")],
    };
    let count = support::setting("BOOTLAYER_TEST_FLAGS", 60) as usize;
    assert_agreement(&names.iter().take(count).map(option).collect::<Vec<_>>(), false);
}

#[test]
fn replacements_say_what_was_meant() {
    for (release, line, expected) in [
        (25, "-XX:+UseG1Gc", "-XX:+UseG1GC"),
        (25, "-XX:+UseSerialGC -XX:+UseG1Gc", "-XX:+UseSerialGC"),
        (25, "-XX:+UseSerialGC -XX:+UseG1GC -XX:+UseZGC", "-XX:+UseSerialGC"),
        (25, "-XX:UseStringDeduplication=false", "-XX:-UseStringDeduplication"),
        (25, "-XX:G1NewSizePercent=9", "-XX:+UnlockExperimentalVMOptions -XX:G1NewSizePercent=9"),
        (25, "-XX:MaxRAMFraction=2 -XX:+UseBiasedLocking", "-XX:MaxRAMPercentage=50.0"),
        (8, "-XX:MaxRAMPercentage=75 -Xlog:gc", "-XX:MaxRAMPercentage=75.0 -verbose:gc"),
        (
            17,
            "-Xmx1.5g -Xms512 -Xss256 -XX:MaxMetaspaceSize=1GB",
            "-Xmx1536m -Xms512m -Xss256k -XX:MaxMetaspaceSize=1g",
        ),
        (17, "-Xms2g -Xmx1g", "-Xmx1g"),
        (17, "'-Xms1g -Xmx1g' -xmx2g --enable-previev", "-Xms1g -Xmx1g -Xmx2g --enable-preview"),
        (
            17,
            "--add-open=a/b=c -XX:+IgnoreUnrecognizedVMOptions",
            "--add-opens=a/b=c -XX:+IgnoreUnrecognizedVMOptions",
        ),
        (17, "-XX:+TraceClassLoading -XX:MaxPermSize=1g", "-Xlog:class+load"),
    ] {
        assert_eq!(mended(release, &words(line)).join(" "), expected, "JDK {release}");
    }
}

#[test]
fn what_was_not_measured_is_not_guessed() {
    for (release, option, expected) in [
        (13, "-XX:+UseG1GC", "Accepted"),
        (13, "-XX:+PrintGCDateStamps", "Rejected"),
        (14, "-XX:+UseConcMarkSweepGC", "Ignored"),
        (14, "-XX:+UseParallelOldGC", "Unchecked"),
        (23, "-XX:MinRAMFraction", "Unchecked"),
        (23, "-Djava.security.manager=allow", "Accepted"),
        (24, "-Djava.security.manager=allow", "Rejected"),
        (30, "-XX:+UseBiasedLocking", "Rejected"),
        (30, "-XX:+SomethingNew", "Unchecked"),
        (30, "--something-new", "Unchecked"),
        (30, "-Xmx1g", "Accepted"),
        (11, "-XX:+UseShenandoahGC", "Unchecked"),
        (21, "-XX:UseSVE=0", "Unchecked"),
        (21, "-XX:UseAVX=2", "Unchecked"),
        (21, "-XstartOnFirstThread", "Unchecked"),
        (21, "-agentpath:/opt/agent.so", "Unchecked"),
    ] {
        let verdict = format!("{:?}", judge(Release(release), &[option])[0]);
        assert!(verdict.starts_with(expected), "JDK {release} {option}: {verdict}");
    }
}

#[test]
fn no_report_repeats_a_secret() {
    let line = "-dkey=secret --Dkey=secret -javagent:a.jar=secret '-Xmx1g -Dkey=secret' '-XX:+UseG1GC -Dkey=secret' \
                '-ea -Dkey=secret' -agentlib:jdwp=address=secret -Djava.security.manager=secret";
    for verdict in verdicts(25, &words(line)) {
        let Verdict::Rejected { message, reason, .. } = verdict else { panic!("{verdict:?}") };
        assert!(!(message.contains("secret") || reason.contains("secret")), "{message}: {reason}");
    }
}

#[test]
fn mending_any_options_leaves_none_rejected() {
    let seeds: Vec<_> = include_str!("cases.txt").lines().flat_map(words).collect();
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..1000 {
        let options = (0..random.usize(..6)).map(|_| {
            let mut option: Vec<_> = random.choice(&seeds).unwrap().chars().collect();
            if random.bool() {
                let at = random.usize(..option.len());
                option[at] = random.choice("=:+-, 0gé".chars().collect::<Vec<_>>()).unwrap();
                option.truncate(random.usize(at..option.len() + 9));
            }
            String::from_iter(option)
        });
        let (options, release) = (options.collect::<Vec<_>>(), random.u16(8..28));
        let mut mended = mended(release, &options);
        mended.retain(|option| !option.starts_with("--add-"));
        let is_rejected = |verdict: &Verdict| matches!(verdict, Verdict::Rejected { .. });
        assert!(
            !verdicts(release, &mended).iter().any(is_rejected),
            "JDK {release}: {options:?} became {mended:?}"
        );
    }
}

#[test]
#[ignore = "rewrites src/launch/vm_options/flags.txt, and needs JDK 8, 9, 11, 17, 21 and 25 for Linux x64"]
fn measure_the_table() {
    let home =
        |release| &*jdks().iter().find(|jdk| jdk.release == release).expect("each measured release").home;
    let table = measure::table(&MEASURED.map(home), tempfile::tempdir().unwrap().path());
    std::fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/launch/vm_options/flags.txt"), table)
        .unwrap();
}
