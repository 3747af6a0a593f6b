package bootlayer;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Nested;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.VerificationException;
import org.gradle.jvm.toolchain.JavaLauncher;
import org.gradle.work.DisableCachingByDefault;

/** Describes the project to bootlayer, which has all the rules. */
@DisableCachingByDefault(because = "its reports have the paths of this machine")
public abstract class BootlayerTask extends DefaultTask {
    private static final Pattern QUOTED = Pattern.compile("[\"']([^\"'\n]+)[\"']");

    public BootlayerTask() {}

    /** By default the application's, or else the project's only one. */
    @Input
    @Optional
    public abstract Property<String> getMainClass();

    @Input
    public abstract ListProperty<String> getJvmArgs();

    @Nested
    public abstract Property<JavaLauncher> getLauncher();

    /** A bootlayer to run in place of the plugin's own. */
    @InputFile
    @Optional
    public abstract RegularFileProperty getBinary();

    @OutputDirectory
    public abstract DirectoryProperty getReports();

    @Input
    protected abstract Property<String> getGoal();

    @Classpath
    protected abstract ConfigurableFileCollection getClasses();

    @Classpath
    protected abstract ConfigurableFileCollection getTests();

    @Classpath
    protected abstract ConfigurableFileCollection getLibraries();

    @Classpath
    protected abstract ConfigurableFileCollection getProvided();

    @Internal
    protected abstract ListProperty<String> getLibraryRows();

    @Input
    protected abstract ListProperty<String> getLostRows();

    @Internal
    protected abstract MapProperty<String, List<String>> getLostVersions();

    @Internal
    protected abstract DirectoryProperty getProjectDirectory();

    @Internal
    protected abstract DirectoryProperty getBuildRoot();

    @Internal
    protected abstract DirectoryProperty getCache();

    /** The team's options, and any file that they name, such as a baseline. */
    @InputFiles
    protected List<File> getTeamFiles() throws IOException {
        List<File> files = new ArrayList<>();
        if (teamFile() != null) {
            File file = teamFile().toFile();
            files.add(file);
            QUOTED.matcher(new String(Files.readAllBytes(teamFile()), StandardCharsets.UTF_8)).results()
                    .map(match -> new File(file.getParent(), match.group(1)))
                    .filter(File::isFile)
                    .forEach(files::add);
        }
        return files;
    }

    private static Path path(DirectoryProperty directory) {
        return directory.get().getAsFile().toPath();
    }

    private Path teamFile() {
        return Run.teamFile(path(getProjectDirectory()), path(getBuildRoot()));
    }

    @TaskAction
    public void run() throws IOException, InterruptedException {
        if (getClasses().plus(getTests()).getAsFileTree().matching(files -> files.include("**/*.class")).isEmpty()) {
            getLogger().info("The project has no classes of its own");
            return;
        }
        Path binary = getBinary().isPresent() ? getBinary().get().getAsFile().toPath() : Binary.unpackInto(path(getCache()));
        Path reports = path(getReports()).resolve(getGoal().get());
        List<String> command = Run.command(binary, getGoal().get(), teamFile(), reports);
        Run run = new Run(command, path(getProjectDirectory()), describe(), this::answer);
        if (run.status > 1) {
            throw new GradleException(run.failure(reports));
        }
        getLogger().lifecycle(String.join(System.lineSeparator(), run.report));
        if (run.status == 1) {
            throw new VerificationException(run.failure(reports));
        }
    }

    private List<String> describe() {
        File jdk = getLauncher().get().getMetadata().getInstallationPath().getAsFile();
        List<String> rows = new ArrayList<>(List.of(Run.row("tool", "gradle"), Run.row("jdk", jdk)));
        if (getMainClass().isPresent()) {
            rows.add(Run.row("main", getMainClass().get()));
        }
        getJvmArgs().get().forEach(option -> rows.add(Run.row("option", option)));
        getClasses().forEach(directory -> rows.add(Run.row("classes", directory)));
        getTests().forEach(directory -> rows.add(Run.row("tests", directory)));
        rows.addAll(getLibraryRows().get());
        getProvided().minus(getLibraries()).forEach(file -> rows.add(Run.row("library", "", "", file)));
        return rows;
    }

    /** Gradle's graph has no optional or excluded dependency, so it can't say what a library declares. */
    private List<String> answer(String question, String subject) {
        return question.equals("lost") ? getLostRows().get()
                : question.equals("resolve") ? getLostVersions().get().getOrDefault(subject, List.of())
                : List.of();
    }
}
