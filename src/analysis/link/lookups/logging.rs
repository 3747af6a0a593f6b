//! A logging back end that was made for another major version of its API, which then logs nothing.

use bootlayer_modules::services::service_file;
use bootlayer_modules::source::class_entry;

use super::{Lookups, warning};
use crate::analysis::link::scan::Part;
use crate::finding::{Finding, code};
use crate::known::{LoggingBinding, known};

impl Lookups<'_, '_> {
    pub fn logging_bindings(&self) -> Vec<Finding> {
        known().logging_bindings.iter().filter_map(|binding| self.mismatched(binding)).collect()
    }

    fn mismatched(&self, binding: &LoggingBinding) -> Option<Finding> {
        let (simulation, jvm) = (self.cx.simulation, self.cx.classes.jvm());
        let factory = self.load(None, &binding.factory).filter(|&id| self.runs(Part::Init.of(id)))?;
        let (api, loader) = (self.cx.classes.get(factory), self.loader_of(None));
        let service = binding.service.replace('.', "/");
        let provider = self.providers.iter().find(|provider| provider.service == service);
        let provider = provider.and_then(|one| jvm.find_class_file(one.loader, &class_entry(&one.class)));
        let binder = jvm.find_class_file(loader, &class_entry(&binding.old_binder));
        let uses_service = api.place.root.find(&class_entry(&binding.service)).is_some();
        let (back_end, made_for, needed) = match (uses_service, provider, binder) {
            (true, None, Some(binder)) => (binder, &binding.old_until, &binding.service_since),
            (false, Some(provider), None) => (provider, &binding.service_since, &binding.old_until),
            _ => return None,
        };
        // A provider that is declared and is not there has a finding of its own.
        (!uses_service || jvm.find_resource(loader, &service_file(&binding.service)).is_none())
            .then_some(())?;
        let (api, back_end) = (self.cx.library(api), simulation.libraries_in(back_end.root)[0].clone());
        let message = format!(
            "{back_end} is a logging back end for {} {made_for}, so {api} ignores it and logs nothing",
            api.name
        );
        let finding = warning(code::SERVICE_NOT_PROVIDED, &binding.service, message).about(&*binding.service);
        let fix = format!(
            "use a version of {} for {} {needed}, or {} {made_for}",
            back_end.name, api.name, api.name
        );
        Some(finding.fix(fix).blaming([back_end.root.location(), api.root.location()]))
    }
}
