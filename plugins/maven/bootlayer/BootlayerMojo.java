package bootlayer;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.eclipse.aether.RepositorySystem;

/** Describes the project to bootlayer, which has all the rules. */
abstract class BootlayerMojo extends AbstractMojo {
    private final String goal;

    /** Does nothing. */
    @Parameter(property = "bootlayer.skip")
    private boolean skip;

    /** The path to look at: runtime, or test. */
    @Parameter(property = "bootlayer.scope", defaultValue = "runtime")
    private String scope;

    /** By default, the one that another plugin's configuration names, or else the project's only one. */
    @Parameter(property = "bootlayer.mainClass")
    private String mainClass;

    /** The options of the JVM that the project runs with, such as --add-opens. */
    @Parameter
    private List<String> jvmArgs = List.of();

    /** A bootlayer to run in place of the plugin's own. */
    @Parameter(property = "bootlayer.binary")
    private File binary;

    @Parameter(defaultValue = "${project}", readonly = true)
    private MavenProject project;

    @Parameter(defaultValue = "${session}", readonly = true)
    private MavenSession session;

    @Inject
    private ToolchainManager toolchains;

    @Inject
    private RepositorySystem repositories;

    @Inject
    private ProjectDependenciesResolver resolver;

    BootlayerMojo(String goal) {
        this.goal = goal;
    }

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (skip || !hasClasses()) {
            getLog().info(skip ? "Skipped" : "The project has no classes of its own");
            return;
        }
        Path directory = project.getBasedir().toPath();
        Path reports = Path.of(project.getBuild().getDirectory(), "bootlayer", isOfTests() ? goal + "-test" : goal);
        Path cache = session.getRepositorySession().getLocalRepository().getBasedir().toPath().resolve(".cache/bootlayer");
        File top = session.getRequest().getMultiModuleProjectDirectory();
        Path teamFile = Run.teamFile(directory, top != null && directory.startsWith(top.toPath()) ? top.toPath() : directory);
        Run run;
        try {
            Path program = binary == null ? Binary.unpackInto(cache) : binary.toPath();
            MavenGraph graph = new MavenGraph(project, session.getRepositorySession(), repositories, resolver, getLog());
            run = new Run(Run.command(program, goal, teamFile, reports), directory, describe(), graph::answer);
        } catch (IOException | InterruptedException failure) {
            throw new MojoExecutionException("bootlayer can't be run: " + failure.getMessage(), failure);
        }
        // One message, so that the reports of a parallel build do not mingle.
        String report = String.join(System.lineSeparator(), run.report);
        if (run.status == 0) {
            getLog().info(report);
            return;
        } else if (run.status == 1) {
            getLog().error(report);
        }
        throw new MojoFailureException(run.failure(reports));
    }

    private boolean isOfTests() {
        return scope.equals("test");
    }

    private boolean hasClasses() throws MojoFailureException {
        if (!isOfTests() && !scope.equals("runtime")) {
            throw new MojoFailureException("The scope must be runtime or test, and is " + scope);
        }
        String output = isOfTests() ? project.getBuild().getTestOutputDirectory() : project.getBuild().getOutputDirectory();
        List<String> sources = isOfTests() ? project.getTestCompileSourceRoots() : project.getCompileSourceRoots();
        boolean hasSources = sources.stream().anyMatch(root -> new File(root).isDirectory());
        if (hasSources && !isOfTests() && !new File(output).isDirectory() && !project.getPackaging().equals("pom")) {
            throw new MojoFailureException("The project is not compiled. Put the phase compile before this goal");
        }
        return hasClass(new File(output));
    }

    private static boolean hasClass(File file) {
        File[] children = file.listFiles();
        return children == null ? file.getName().endsWith(".class") : Stream.of(children).anyMatch(BootlayerMojo::hasClass);
    }

    private List<String> describe() {
        List<String> rows = new ArrayList<>(List.of(Run.row("tool", "maven"), Run.row("jdk", jdk())));
        String main = mainClass();
        if (main != null) {
            rows.add(Run.row("main", main));
        }
        jvmArgs.forEach(option -> rows.add(Run.row("option", option)));
        rows.add(Run.row("classes", project.getBuild().getOutputDirectory()));
        if (isOfTests()) {
            rows.add(Run.row("tests", project.getBuild().getTestOutputDirectory()));
        }
        // A library or a WAR runs in a host, which has what is provided.
        boolean hasHost = main == null || project.getPackaging().equals("war");
        for (Artifact artifact : project.getArtifacts()) {
            boolean isProvided = List.of("provided", "system").contains(artifact.getScope());
            boolean isThere = isOfTests() || !artifact.getScope().equals("test") && (hasHost || !isProvided);
            if (isThere && artifact.getArtifactHandler().isAddedToClasspath()) {
                String id = artifact.getGroupId() + ":" + artifact.getArtifactId();
                List<Object> words = new ArrayList<>(List.of("library", id, artifact.getBaseVersion(), artifact.getFile()));
                List<String> trail = artifact.getDependencyTrail();
                words.addAll(trail.subList(1, trail.size() - 1));
                rows.add(Run.row(words.toArray()));
            }
        }
        return rows;
    }

    private String jdk() {
        Toolchain toolchain = toolchains.getToolchainFromBuildContext("jdk", session);
        String java = toolchain == null ? null : toolchain.findTool("java");
        return java == null ? System.getProperty("java.home") : new File(java).getParentFile().getParent();
    }

    private String mainClass() {
        Stream<String> ofProperties = Stream.of("start-class", "exec.mainClass").map(project.getProperties()::getProperty);
        Stream<String> ofPlugins = project.getBuildPlugins().stream().flatMap(BootlayerMojo::mainClasses);
        return Stream.concat(Stream.concat(Stream.of(mainClass), ofProperties), ofPlugins)
                .filter(name -> name != null && !name.contains("${"))
                .findFirst()
                .orElse(null);
    }

    /** An execution of the exec plugin runs a tool of the build, and not the application. */
    private static Stream<String> mainClasses(Plugin plugin) {
        Stream<Object> ofExecutions = plugin.getExecutions().stream()
                .filter(execution -> !plugin.getArtifactId().equals("exec-maven-plugin"))
                .map(execution -> execution.getConfiguration());
        return Stream.concat(Stream.of(plugin.getConfiguration()), ofExecutions)
                .filter(Objects::nonNull)
                .flatMap(configuration -> mainClasses((Xpp3Dom) configuration));
    }

    private static Stream<String> mainClasses(Xpp3Dom element) {
        return List.of("mainClass", "Main-Class").contains(element.getName())
                ? Stream.of(element.getValue())
                : Stream.of(element.getChildren()).flatMap(BootlayerMojo::mainClasses);
    }
}
