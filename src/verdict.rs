//! The whole answers of `check`, `link` and `explain`: their findings under a policy, and a command line that mends them.

use std::cell::LazyCell;

use crate::analysis::check::{self as checks, PatchAudit};
use crate::analysis::explain::{self as causes, Thrown};
use crate::analysis::link::{BlindSpot, Cache, Options, UnknownEntry};
use crate::analysis::linkage::{self, Linkage};
use crate::finding::policy::Policy;
use crate::finding::{Finding, Severity, code, settle};
use crate::fix::{self, Fixed};
use crate::simulation::Simulation;

/// The answer of `check`, `link` or `explain`. It serialises to their JSON.
pub struct Report<'s> {
    /// The launch.
    pub simulation: &'s Simulation,
    /// Whether `java --dry-run` would succeed.
    pub starts: bool,
    /// The findings, in the order of [`settle`].
    pub findings: Vec<Finding>,
    /// The command line with the fixes made, if there is one that works.
    pub fixed: Option<Fixed>,
    /// What the command has to say besides.
    pub extent: Extent,
}

/// What a [`Report`] covers.
#[derive(Clone, Debug, serde::Serialize)]
#[serde(untagged)]
pub enum Extent {
    /// That of `check`.
    Checked {
        /// What each path of a patch does.
        patches: Vec<PatchAudit>,
    },
    /// That of `link`.
    Linked {
        /// How many classes were linked.
        classes: usize,
        /// The runtime's modules that they need.
        jdk_modules: Vec<String>,
        /// Where code makes loaders of its own, whose classes were not linked.
        blind_spots: Vec<BlindSpot>,
    },
    /// That of `explain`.
    Explained {
        /// Whether this launch would throw the error.
        reproduced: bool,
    },
}

impl<'s> Report<'s> {
    fn new(
        simulation: &'s Simulation,
        mut findings: Vec<Finding>,
        policy: &Policy,
        fixed: Option<Fixed>,
        extent: Extent,
    ) -> Self {
        let runs = simulation.runs();
        policy.excuse(&mut findings, runs);
        policy.harden(&mut findings);
        Self { simulation, starts: runs && simulation.launch.has_purpose(), findings, fixed, extent }
    }

    fn of_linkage(simulation: &'s Simulation, linkage: Linkage, policy: &Policy) -> Self {
        let Linkage { findings, classes, jdk_modules, blind_spots, .. } = linkage;
        Self::new(simulation, findings, policy, None, Extent::Linked { classes, jdk_modules, blind_spots })
    }

    /// Whether no finding is an error.
    pub fn is_sound(&self) -> bool {
        self.findings.iter().all(|finding| finding.severity != Severity::Error)
    }
}

/// The whole answer of `check`, and what each patch does, which the report has too.
pub fn check<'s>(simulation: &'s Simulation, policy: &Policy) -> (Report<'s>, Vec<PatchAudit>) {
    let cache = Cache::default();
    let linked = |launch: &Simulation| {
        linkage::errors_and_warnings(launch, Options::default().or_cache(&cache), &checks::findings(launch))
            .unwrap_or_default()
    };
    let before = LazyCell::new(|| linked(simulation));
    check_unless(simulation, policy, &|fixed| {
        let after = linked(fixed);
        let faults = fix::faults(&after);
        !faults.is_empty() && !faults.is_subset(&fix::faults(&before))
    })
}

/// The same for a launch that is waiting: it has no fixed command line that would have to be linked first.
pub fn check_at_once<'s>(simulation: &'s Simulation, policy: &Policy) -> Report<'s> {
    check_unless(simulation, policy, &|_| true).0
}

fn check_unless<'s>(
    simulation: &'s Simulation,
    policy: &Policy,
    does_harm: &dyn Fn(&Simulation) -> bool,
) -> (Report<'s>, Vec<PatchAudit>) {
    let (found, patches) = checks::examine(simulation, policy.baseline.as_ref());
    let again = |attempt: &Simulation| policy.applied(attempt, checks::findings(attempt));
    let fixed = fix::mend_unless(simulation, &policy.applied(simulation, found.clone()), &again, does_harm);
    (Report::new(simulation, found, policy, fixed, Extent::Checked { patches: patches.clone() }), patches)
}

/// The whole answer of `link`, with one command line that has the fixes of `check` too, and has been linked.
pub fn link<'s>(
    simulation: &'s Simulation,
    options: Options<'_>,
    policy: &Policy,
) -> Result<Report<'s>, UnknownEntry> {
    let own_cache = Cache::default();
    let options = options.or_cache(&own_cache);
    let with = |launch: &Simulation, linked: &[Finding], checked: &[Finding]| {
        policy.applied(launch, settle([linked, checked].concat()))
    };
    let checked = checks::findings(simulation);
    let linkage = linkage::link_beside(simulation, options, &checked)?;
    let all = with(simulation, &linkage.findings, &checked);
    let again = |attempt: &Simulation| {
        let checked = checks::findings(attempt);
        // A line that loses a starting point is no better than the one it came from.
        linkage::errors_and_warnings(attempt, options, &checked)
            .map_or_else(|_| all.clone(), |linked| with(attempt, &linked, &checked))
    };
    let fixed = fix::mend(simulation, &all, &again);
    Ok(Report { fixed, ..Report::of_linkage(simulation, linkage, policy) })
}

/// The same for a launch whose command line the user does not write.
pub fn link_without_fix<'s>(
    simulation: &'s Simulation,
    options: Options<'_>,
    policy: &Policy,
) -> Result<Report<'s>, UnknownEntry> {
    Ok(Report::of_linkage(simulation, linkage::link(simulation, options)?, policy))
}

/// The whole answer of `explain`, with a command line that mends what options can.
pub fn explain<'s>(
    simulation: &'s Simulation,
    errors: &[Thrown],
    options: Options<'_>,
    policy: &Policy,
) -> Report<'s> {
    let own_cache = Cache::default();
    let options = options.or_cache(&own_cache);
    let found = causes::explain(simulation, errors, options);
    let is_reproduced =
        found.iter().all(|finding| ![code::NOT_REPRODUCED, code::NOT_EXPLAINED].contains(&finding.code));
    // The fixed line must not trade this error for another that is certain.
    let certain = |launch: &Simulation| {
        let mut findings =
            linkage::errors_and_warnings(launch, options, &checks::findings(launch)).unwrap_or_default();
        findings.retain(|finding| finding.severity == Severity::Error);
        findings
    };
    let known = LazyCell::new(|| certain(simulation));
    let again = |attempt: &Simulation| {
        let is_new = |finding: &Finding| known.iter().all(|old| old.key() != finding.key());
        settle(
            causes::explain(attempt, errors, options)
                .into_iter()
                .chain(certain(attempt).into_iter().filter(is_new))
                .collect(),
        )
    };
    let fixed = fix::mend(simulation, &policy.applied(simulation, found.clone()), &|attempt| {
        policy.applied(attempt, again(attempt))
    });
    Report::new(simulation, found, policy, fixed, Extent::Explained { reproduced: is_reproduced })
}
