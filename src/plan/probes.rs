//! How many jars the JVM probes for the classes of one start-up: as the class path is, in a better order, and as modules.

use std::collections::BTreeSet;
use std::path::Path;

use bootlayer_modules::boot::PATH_SEPARATOR;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::source::class_entry;
use hashbrown::{HashMap, HashSet};
use serde::Serialize;

use super::PlanError;
use super::modularize::{Planner, ensure_plannable};
use super::placement::{Place, Placement};
use crate::analysis::link::usage::{Usage, is_about_the_jar};
use crate::simulation::Simulation;
use crate::text::{Text, counted};

const BAR_WIDTH: usize = 40;

/// What finding the classes of a start-up costs. It serialises to `start_up` in the JSON of `bench`.
#[derive(Debug, Serialize)]
pub struct StartUp {
    /// The dotted names of the classes that came from the class path, in order.
    #[serde(skip)]
    pub names: Vec<String>,
    /// How many those are.
    pub classes: usize,
    /// The class path as it is, the class path in a better order, and the module path.
    pub layouts: Vec<Layout>,
    /// That better order. Every class and resource still comes from the same jar.
    pub best_order: Vec<String>,
}

/// One way to lay the jars out.
#[derive(Debug, Serialize)]
pub struct Layout {
    /// What it is called.
    pub name: &'static str,
    /// How many times a jar is asked for a class.
    pub probes: usize,
    /// What each run of a real JVM took to load the classes, from the quickest to the slowest.
    pub milliseconds: Vec<f64>,
}

/// The names in a log of `-Xlog:class+load` or `-verbose:class`.
pub fn classes_in_log(log: &str) -> Vec<&str> {
    let name = |line| {
        let of_old_jdk = || Some(str::split_once(line, "[Loaded ")?.1.split_once(" from ")?.0);
        str::split_once(line, " source: ")
            .and_then(|(start, _)| start.rsplit([' ', ']']).next())
            .or_else(of_old_jdk)
    };
    log.lines().filter_map(name).collect()
}

impl StartUp {
    /// The cost of these classes, in so far as they come from the class path.
    pub fn of(simulation: &Simulation, names: &[&str]) -> Self {
        let (jvm, placement) = (simulation.jvm(), Placement::of(simulation));
        let positions: HashMap<&str, usize> =
            placement.jars.iter().enumerate().map(|(at, jar)| (jar.root.location(), at)).collect();
        let (mut loads, mut found, mut seen) = (vec![0; placement.jars.len()], Vec::new(), HashSet::new());
        for &name in names.iter().filter(|name| seen.insert(**name)) {
            if let Some(&at) = jvm
                .find_class_file(LoaderId::APP, &class_entry(name))
                .and_then(|place| positions.get(place.root.location()))
            {
                loads[at] += 1;
                found.push(name.to_owned());
            }
        }
        let probes =
            |order: &[usize]| order.iter().zip(1..).map(|(&at, asked)| loads[at] * asked).sum::<usize>();
        let (given, better) = (Vec::from_iter(0..loads.len()), better_order(&placement, &loads));
        let best = if probes(&better) < probes(&given) { &better } else { &given };
        let (outside, inside): (Vec<usize>, Vec<usize>) =
            given.iter().partition(|&&at| placement.jars[at].place == Place::ClassPath);
        let as_modules = probes(&outside) + inside.iter().map(|&at| loads[at]).sum::<usize>();
        let layouts = [
            ("the class path as it is", probes(&given)),
            ("in a better order", probes(best)),
            ("as modules", as_modules),
        ];
        Self {
            classes: found.len(),
            names: found,
            layouts: layouts.map(|(name, probes)| Layout { name, probes, milliseconds: Vec::new() }).into(),
            best_order: best.iter().map(|&at| placement.jars[at].root.location().into()).collect(),
        }
    }

    /// For each layout, the options that give it. Links go into `scratch`.
    pub fn options(&self, simulation: &Simulation, scratch: &Path) -> Result<[Vec<String>; 3], PlanError> {
        ensure_plannable(simulation)?;
        let usage = Usage::default();
        let mut planner = Planner::new(simulation, Placement::of(simulation), &usage);
        let planned = planner.start(scratch)?;
        let given = Vec::from_iter(planner.placement.jars.iter().map(|jar| jar.root.location().to_owned()));
        let on_class_path = |path: &[String]| vec!["-cp".into(), path.join(&PATH_SEPARATOR.to_string())];
        use crate::launch::OptionKind::{ClassPath, ModulePath, PatchModule};
        let paths =
            [ModulePath, PatchModule, ClassPath].into_iter().flat_map(|kind| planned.launch.options(kind));
        let paths = paths
            .filter(|(_, option)| option.words.is_some())
            .flat_map(|(_, option)| option.with_value(option.written_value()));
        let modular = paths.chain(["--add-modules=ALL-DEFAULT,ALL-MODULE-PATH".into()]).collect();
        Ok([on_class_path(&given), on_class_path(&self.best_order), modular])
    }

    /// A bar for each layout, and what the times say if there are any.
    pub fn write(&self, text: &mut Text) {
        text.line(format_args!(
            "jars that the JVM probes for the {} of this start-up",
            counted(self.classes, "class")
        ));
        let most = self.layouts.iter().map(|layout| layout.probes).max().unwrap_or(0).max(1);
        let row = |layout: &Layout| {
            let each = layout.probes as f64 / self.classes.max(1) as f64;
            [
                layout.name.into(),
                "#".repeat((layout.probes * BAR_WIDTH).div_ceil(most)),
                format!("{}, or {each:.1} for each class", layout.probes),
            ]
        };
        text.table(&Vec::from_iter(self.layouts.iter().map(row)));
        let Some(given) = self.layouts[0].spread() else { return };
        text.line(format_args!(
            "a real JVM that starts and loads those classes, in {} runs of each",
            self.layouts[0].milliseconds.len()
        ));
        let row = |layout: &Layout| {
            let [low, median, high] = layout.spread().unwrap_or_default();
            let verdict = match () {
                () if std::ptr::eq(layout, &self.layouts[0]) => String::new(),
                () if high < given[0] => format!("{:.0} ms quicker", given[1] - median),
                () if low > given[2] => format!("{:.0} ms slower", median - given[1]),
                () => "the difference is noise".into(),
            };
            [layout.name.into(), format!("{median:.0} ms, mostly {low:.0} to {high:.0}"), verdict]
        };
        text.table(&Vec::from_iter(self.layouts.iter().map(row)));
    }
}

impl Layout {
    /// The second quickest run, the median and the second slowest.
    fn spread(&self) -> Option<[f64; 3]> {
        let times = &self.milliseconds;
        Some([*times.get(1)?, times[times.len() / 2], times[times.len() - 2]])
    }
}

/// The jars that give the most classes come first, each after those that win an entry over it.
fn better_order(placement: &Placement<'_>, loads: &[usize]) -> Vec<usize> {
    let (mut last_holders, mut after) = (HashMap::new(), vec![BTreeSet::new(); loads.len()]);
    for (at, jar) in placement.jars.iter().enumerate() {
        for name in
            jar.root.names().into_iter().filter(|name| !name.ends_with('/') && !is_about_the_jar(name))
        {
            after[at].extend(last_holders.insert(name, at).filter(|&earlier| earlier != at));
        }
    }
    let mut by_loads = Vec::from_iter(0..loads.len());
    by_loads.sort_by_key(|&at| std::cmp::Reverse(loads[at]));
    let (mut order, mut placed) = (Vec::new(), HashSet::new());
    for at in by_loads {
        let (mut pending, mut group) = (vec![at], Vec::new());
        while let Some(next) = pending.pop() {
            if placed.insert(next) {
                group.push(next);
                pending.extend(&after[next]);
            }
        }
        group.sort_unstable();
        order.extend(group);
    }
    order
}
