//! Timing the layouts of a start-up on a real JVM.

use std::process::Command;
use std::time::Instant;

use super::Failure;
use crate::exec::agent;
use crate::exec::shim::java_of;
use crate::launch::Variables;
use crate::launch::foreign::argfile_bytes;
use crate::plan::modularize::in_argfile;
use crate::plan::probes::StartUp;
use crate::simulation::Simulation;

const RUNS: usize = 9;

/// The layouts take turns, so that all meet the same noise. The first round only warms the disk's cache.
pub fn measure(simulation: &Simulation, start_up: &mut StartUp) -> Result<(), Failure> {
    let home =
        simulation.setup.runtime.home.as_deref().ok_or("--jvm needs a real JDK; name one with --jdk")?;
    let scratch = tempfile::tempdir()?;
    let (timer, names) = (agent::install(scratch.path())?, scratch.path().join("names"));
    std::fs::write(&names, start_up.names.join("\n"))?;
    let mut commands = Vec::new();
    for (at, options) in start_up.options(simulation, scratch.path())?.iter().enumerate() {
        let (argfile, mut java) = (scratch.path().join(at.to_string()), Command::new(java_of(home)));
        std::fs::write(
            &argfile,
            argfile_bytes(&options.iter().map(|word| in_argfile(word)).collect::<String>()),
        )?;
        java.arg(format!("@{}", argfile.display())).arg(format!("-Xbootclasspath/a:{}", timer.display()));
        java.arg("bootlayer.agent.LoadTimer").arg(&names).current_dir(simulation.setup.files.cwd());
        [Variables::FIRST, Variables::LAUNCHER, Variables::LAST]
            .iter()
            .for_each(|name| _ = java.env_remove(name));
        commands.push(java);
    }
    for round in 0..=RUNS {
        let mut counts = Vec::new();
        for (java, layout) in commands.iter_mut().zip(&mut start_up.layouts) {
            let (started, output) = (Instant::now(), java.output()?);
            layout.milliseconds.extend((round > 0).then(|| started.elapsed().as_micros() as f64 / 1000.0));
            counts.push(output.stdout.clone());
            if !output.status.success() || counts[0] != output.stdout {
                let said = String::from_utf8_lossy(&output.stderr);
                return Err(format!(
                    "the JVM does not load the same classes {}, so no times are compared. {said}",
                    layout.name
                )
                .into());
            }
        }
    }
    start_up.layouts.iter_mut().for_each(|layout| layout.milliseconds.sort_by(f64::total_cmp));
    Ok(())
}
