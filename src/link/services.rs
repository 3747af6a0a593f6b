//! The providers that modules and service files declare.

use bootlayer_modules::descriptor::service_file_lines;
use bootlayer_modules::finder::Site;
use bootlayer_modules::jvm::Jvm;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::parallel;
use bootlayer_modules::resolve::ModuleId;

const DIRECTORY: &str = "META-INF/services/";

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
    for (id, loader) in jvm.loaders().filter(|&(id, _)| id >= LoaderId::APP) {
        let files = parallel::map(loader.path.elements(), |element| {
            let source = &element.root.source;
            let entries = source.entries().into_iter().filter(|entry| entry.starts_with(DIRECTORY));
            entries.map(|entry| (source.read(&entry).unwrap_or_default(), entry)).collect::<Vec<_>>()
        });
        for (text, entry) in files.iter().flatten() {
            service_file_lines(text).iter().for_each(|class| add(&entry[DIRECTORY.len()..], class, id, None));
        }
    }
    all
}
