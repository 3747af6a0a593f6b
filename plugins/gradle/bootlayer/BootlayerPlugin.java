package bootlayer;

import java.io.File;
import java.util.List;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.plugins.JavaApplication;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.plugins.JavaPluginExtension;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.jvm.toolchain.JavaToolchainService;

/** Adds bootlayerLink and bootlayerCheck to the task check, and the same two for the path of the tests. */
public final class BootlayerPlugin implements Plugin<Project> {
    public BootlayerPlugin() {}

    @Override
    public void apply(Project project) {
        project.getPlugins().withType(JavaPlugin.class, java -> {
            for (String goal : List.of("Link", "Check")) {
                TaskProvider<BootlayerTask> task = register(project, goal, false);
                project.getTasks().named("check").configure(check -> check.dependsOn(task));
                register(project, goal, true);
            }
        });
    }

    private static TaskProvider<BootlayerTask> register(Project project, String goal, boolean isOfTests) {
        String command = goal.equals("Link") ? "link" : "check";
        return project.getTasks().register("bootlayer" + goal + (isOfTests ? "Tests" : ""), BootlayerTask.class, task -> {
            JavaPluginExtension java = project.getExtensions().getByType(JavaPluginExtension.class);
            SourceSet main = java.getSourceSets().getByName("main");
            SourceSet chosen = java.getSourceSets().getByName(isOfTests ? "test" : "main");
            Configuration path = project.getConfigurations().getByName(chosen.getRuntimeClasspathConfigurationName());
            task.setGroup("verification");
            task.setDescription("Runs bootlayer " + command + " on the path of the " + chosen.getName() + " code.");
            task.getGoal().set(command);
            task.getClasses().from(main.getOutput());
            task.getTests().from(isOfTests ? chosen.getOutput() : List.of());
            task.getLibraries().from(path);
            GradleGraph graph = new GradleGraph(project, path);
            task.getLibraryRows().set(graph.libraries());
            task.getLostRows().set(graph.lost());
            task.getLostVersions().set(graph.resolvedLostVersions());
            task.getLauncher().convention(
                    project.getExtensions().getByType(JavaToolchainService.class).launcherFor(java.getToolchain()));
            project.getPluginManager().withPlugin("application", applied -> {
                JavaApplication application = project.getExtensions().getByType(JavaApplication.class);
                task.getMainClass().convention(application.getMainClass());
                task.getJvmArgs().convention(project.provider(application::getApplicationDefaultJvmArgs));
            });
            // Without a main class it runs in a host, which has what it was compiled against.
            task.getProvided().from(project.provider(() -> task.getMainClass().isPresent() || isOfTests
                    ? List.of() : main.getCompileClasspath().filter(File::isFile)));
            task.getBinary().convention(project.getLayout().file(
                    project.getProviders().gradleProperty("bootlayer.binary").map(File::new)));
            task.getProjectDirectory().set(project.getProjectDir());
            task.getBuildRoot().set(project.getRootDir());
            task.getCache().set(new File(project.getGradle().getGradleUserHomeDir(), "caches/bootlayer"));
            task.getReports().convention(project.getLayout().getBuildDirectory().dir("reports/bootlayer/" + task.getName()));
        });
    }
}
