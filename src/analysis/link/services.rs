//! The providers that modules and service files declare.

use bootlayer_modules::finder::Site;
use bootlayer_modules::jvm::Jvm;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::parallel;
use bootlayer_modules::resolve::ModuleId;
use bootlayer_modules::services::service_files;

/// A declared provider. Names are in internal form.
pub struct Provider {
    pub service: String,
    pub class: String,
    pub loader: LoaderId,
    /// None if a service file declares it.
    pub module: Option<ModuleId>,
}

/// The providers outside the runtime, in an order that is the same on every run.
pub fn declared(jvm: &Jvm) -> Vec<Provider> {
    let mut all = Vec::new();
    let mut add = |service: &str, class: &str, loader, module| {
        all.push(Provider {
            service: service.replace('.', "/"),
            class: class.replace('.', "/"),
            loader,
            module,
        })
    };
    for module in jvm.modules().filter(|module| module.reference.site != Site::System) {
        for provides in &module.descriptor().provides {
            provides
                .providers
                .iter()
                .for_each(|class| add(&provides.service, class, jvm.loader_of(module.id), Some(module.id)));
        }
    }
    let on_paths =
        jvm.placed_roots().filter(|placed| placed.module.is_none() && placed.loader >= LoaderId::APP);
    let files = parallel::map(&Vec::from_iter(on_paths), |placed| {
        let source = &placed.root.source;
        let entries = source.as_jar().map_or_else(
            || source.entries(),
            |jar| jar.names_under("META-INF/").filter(|name| !name.ends_with('/')).map(Into::into).collect(),
        );
        service_files(placed.root, &entries)
            .map(|(service, lines)| (service.to_owned(), lines, placed.loader))
            .collect::<Vec<_>>()
    });
    for (service, lines, loader) in files.iter().flatten() {
        lines.iter().for_each(|class| add(service, class, *loader, None));
    }
    all
}
