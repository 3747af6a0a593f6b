//! The checks that the JVM makes once it has read every option, when the last of each kind has won.

mod collectors;
mod memory;

use std::collections::HashMap;

use bootlayer_modules::release::Release;

use super::flag::Written;
use super::plain::SizeOption;
use super::{Stage, Verdict, history, number};

const SECURITY_MANAGER: &str = "-Djava.security.manager";

/// A value that an option gave, with the option's position. A switch is 0 or 1.
#[derive(Clone, Copy)]
struct Setting {
    position: usize,
    value: u64,
}

/// The position of an option at fault, and its verdict.
type Conflict = (usize, Verdict);

/// The values given to each flag, in the order of their options.
#[derive(Clone)]
pub(super) struct Settings {
    release: Release,
    values: HashMap<&'static str, Vec<Setting>>,
}

/// What the security manager's property can say.
#[derive(Clone, Copy)]
enum Manager {
    Disallow,
    Allow,
    Default,
    Class,
}

impl Settings {
    pub fn new(release: Release) -> Self {
        Self { release, values: HashMap::new() }
    }

    /// Notes what a well-formed option sets, if a check needs it.
    pub fn record(&mut self, position: usize, option: &str) {
        if let Some((name, value)) = self.setting_of(option) {
            let settings = self.values.entry(name).or_default();
            let at = settings.partition_point(|setting| setting.position <= position);
            settings.insert(at, Setting { position, value });
        }
    }

    fn setting_of(&self, option: &str) -> Option<(&'static str, u64)> {
        if let Some(value) = option.strip_prefix(SECURITY_MANAGER) {
            let manager = match value {
                "=disallow" => Manager::Disallow,
                "=allow" => Manager::Allow,
                "" | "=" | "=default" => Manager::Default,
                _ => value.starts_with('=').then_some(Manager::Class)?,
            };
            return Some((SECURITY_MANAGER, manager as u64));
        }
        if let Some((size, value)) = SizeOption::of(option) {
            return Some((size.flag, number::size(self.release, value)?));
        }
        let written = Written::parse(match option {
            "-Xconcgc" | "-Xincgc" => "+UseConcMarkSweepGC",
            "-Xnoconcgc" | "-Xnoincgc" => "-UseConcMarkSweepGC",
            _ => option.strip_prefix("-XX:")?,
        });
        let name = collectors::flags().chain(memory::FLAGS).find(|&name| name == written.name)?;
        let value = written
            .value
            .map_or(Some(u64::from(written.sign == "+")), |value| number::size(self.release, value))?;
        Some((name, if name == "ThreadStackSize" { value.saturating_mul(number::KB) } else { value }))
    }

    fn last(&self, name: &str) -> Option<Setting> {
        self.values.get(name)?.last().copied()
    }

    /// Gives each option at fault its verdict. Removing one may bring back a value that it overrode.
    pub fn settle(&mut self, verdicts: &mut [Verdict]) {
        while let Some((position, verdict)) = self.refusal() {
            verdicts[position] = verdict;
            for settings in self.values.values_mut() {
                settings.pop_if(|setting| setting.position == position);
            }
        }
        for (position, verdict) in self.faults() {
            verdicts[position] = verdict;
        }
    }

    /// Adds the options of a replacement, unless that would stop the JVM.
    pub fn try_adding(&mut self, position: usize, options: &str) -> bool {
        let mut changed = self.clone();
        options.split(' ').for_each(|option| changed.record(position, option));
        let is_sound = changed.refusal().is_none();
        if is_sound {
            *self = changed;
        }
        is_sound
    }

    fn refusal(&self) -> Option<Conflict> {
        self.faults().find(|(_, verdict)| matches!(verdict, Verdict::Rejected { .. }))
    }

    fn faults(&self) -> impl Iterator<Item = Conflict> {
        let checks = collectors::CHECKS.into_iter().chain(memory::CHECKS).chain([security_manager as Check]);
        checks.filter_map(|check| check(self))
    }
}

/// Finds an option that is refused or cannot be judged. It is the last to set its flag.
type Check = fn(&Settings) -> Option<Conflict>;

fn security_manager(settings: &Settings) -> Option<Conflict> {
    let Setting { position, value } = settings.last(SECURITY_MANAGER)?;
    let release = settings.release;
    let is_token = value <= Manager::Allow as u64;
    let verdict = if history::bans_security_manager(release) && value != Manager::Disallow as u64 {
        Verdict::rejected(
            "java.lang.Error: A command line option has attempted to allow or enable the Security Manager. \
             Enabling a Security Manager is not supported.",
            "the security manager cannot be enabled or allowed since JDK 24",
        )
        .at(Stage::Initialization)
    } else if value == Manager::Class as u64
        || is_token
            && (history::may_skip_security_manager_tokens(release)
                || !release.knows_security_manager_tokens())
    {
        // Whether such a class is there takes a launch to tell.
        Verdict::Unchecked
    } else {
        return None;
    };
    Some((position, verdict))
}
