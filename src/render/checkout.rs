//! The file and line of a user's repository that a finding belongs to.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bootlayer_modules::descriptor::automatic_name;
use bootlayer_modules::platform::RealPath;
use hashbrown::HashMap;

use crate::finding::Finding;
use crate::launch::Input;
use crate::simulation::Simulation;

const BUILD_FILES: [&str; 4] = ["pom.xml", "build.gradle.kts", "build.gradle", "Dockerfile"];
const SOURCES: [&str; 4] = ["java", "kt", "scala", "groovy"];
const MOST_FILES: usize = 200_000;

pub struct Checkout {
    /// The top of the Git repository, or else the directory that bootlayer was called for.
    pub root: PathBuf,
    /// The nearest build file, with its text.
    build_file: Option<(PathBuf, String)>,
    /// By their names.
    sources: OnceCell<HashMap<OsString, Vec<PathBuf>>>,
}

impl Checkout {
    pub fn around(simulation: &Simulation) -> Self {
        let target = simulation.setup.artifact.as_ref().and_then(|artifact| artifact.path.real_path().ok());
        let here = target.as_ref().and_then(|_| std::env::current_dir().ok());
        let here = here.unwrap_or_else(|| simulation.setup.files.cwd().into());
        let root = here.ancestors().find(|above| above.join(".git").exists()).unwrap_or(&here).to_owned();
        let directories = target
            .iter()
            .chain([&here])
            .flat_map(|path| path.ancestors())
            .filter(|one| one.starts_with(&root));
        let mut files = directories.flat_map(|directory| BUILD_FILES.map(|name| directory.join(name)));
        let build_file = files.find_map(|file| Some((file.clone(), std::fs::read_to_string(file).ok()?)));
        Self { root, build_file, sources: OnceCell::new() }
    }

    /// The source of the user's own class, else the argfile, else the build file. Code scanning drops a result
    /// without a file, so the last resort is the artifact, or the directory.
    pub fn place_of(&self, simulation: &Simulation, finding: &Finding) -> (PathBuf, usize) {
        let in_source = || {
            let (path, line) = finding.source.as_ref()?;
            let alike = self.sources().get(Path::new(path).file_name()?)?;
            Some((alike.iter().find(|file| file.ends_with(path))?.clone(), usize::from(*line)))
        };
        let (setting, files) = (simulation.launch.setting(finding.origin), &simulation.setup.files);
        let in_argfile = || match setting.map(|setting| (&setting.input, setting.line))? {
            (Input::File(path), line) => {
                Some((files.real(&**path).filter(|file| file.starts_with(&self.root))?, line.unwrap_or(1)))
            }
            _ => None,
        };
        let in_build_file = || {
            let (path, text) = self.build_file.as_ref()?;
            let line_of = |jar: &String| {
                let library = automatic_name(jar).0;
                text.lines().position(|line| {
                    line.split(['<', '>', ':', '"', '\'']).any(|word| word.replace('-', ".") == library)
                })
            };
            Some((path.clone(), 1 + finding.libraries.iter().find_map(line_of).unwrap_or(0)))
        };
        let otherwise = || match (setting.map(|setting| &setting.input), &simulation.setup.artifact) {
            (_, Some(artifact)) => artifact.path.real_path().unwrap_or_default(),
            (Some(Input::File(path) | Input::Manifest(path)), _) => files.absolute(&**path),
            _ => files.cwd().into(),
        };
        in_source().or_else(in_argfile).or_else(in_build_file).unwrap_or_else(|| (otherwise(), 1))
    }

    fn sources(&self) -> &HashMap<OsString, Vec<PathBuf>> {
        self.sources.get_or_init(|| {
            let is_visible = |entry: &walkdir::DirEntry| {
                entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
            };
            let walk =
                walkdir::WalkDir::new(&self.root).sort_by_file_name().into_iter().filter_entry(is_visible);
            let mut all = HashMap::<_, Vec<_>>::new();
            for entry in walk.flatten().take(MOST_FILES) {
                if entry.path().extension().is_some_and(|end| SOURCES.iter().any(|source| end == *source)) {
                    all.entry(entry.file_name().into()).or_default().push(entry.into_path());
                }
            }
            all
        })
    }
}
