package bootlayer;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.component.ComponentIdentifier;
import org.gradle.api.artifacts.component.ModuleComponentIdentifier;
import org.gradle.api.artifacts.component.ModuleComponentSelector;
import org.gradle.api.artifacts.result.DependencyResult;
import org.gradle.api.artifacts.result.ResolvedArtifactResult;
import org.gradle.api.artifacts.result.ResolvedComponentResult;
import org.gradle.api.artifacts.result.ResolvedDependencyResult;
import org.gradle.api.provider.Provider;

/** The dependency graph as rows, which the configuration cache can keep. */
final class GradleGraph {
    private final Project project;
    private final Configuration path;

    GradleGraph(Project project, Configuration path) {
        this.project = project;
        this.path = path;
    }

    /** For each component, the libraries on a shortest way to it; and the rows of the versions that lost. */
    private static Map<ComponentIdentifier, List<String>> walk(ResolvedComponentResult root, Collection<String> lost) {
        Map<ComponentIdentifier, List<String>> ways = new HashMap<>(Map.of(root.getId(), List.of()));
        for (Deque<ResolvedComponentResult> pending = new ArrayDeque<>(List.of(root)); !pending.isEmpty(); ) {
            ResolvedComponentResult user = pending.remove();
            List<String> way = new ArrayList<>(ways.get(user.getId()));
            String asker = user == root ? "" : String.valueOf(user.getModuleVersion());
            way.addAll(user == root ? List.of() : List.of(asker));
            for (DependencyResult edge : user.getDependencies()) {
                if (!(edge instanceof ResolvedDependencyResult) || edge.isConstraint()) {
                    continue;
                }
                ResolvedComponentResult selected = ((ResolvedDependencyResult) edge).getSelected();
                if (ways.putIfAbsent(selected.getId(), way) == null) {
                    pending.add(selected);
                }
                if (edge.getRequested() instanceof ModuleComponentSelector && !edge.getRequested().matchesStrictly(selected.getId())) {
                    ModuleComponentSelector asked = (ModuleComponentSelector) edge.getRequested();
                    if (asked.getVersion().matches("\\d[^+]*")) {
                        lost.add(Run.row("lost", asked.getModuleIdentifier(), asked.getVersion(), asker));
                    }
                }
            }
        }
        return ways;
    }

    private static List<String> rows(Collection<ResolvedArtifactResult> artifacts, Map<ComponentIdentifier, List<String>> ways) {
        List<String> rows = new ArrayList<>();
        for (ResolvedArtifactResult artifact : artifacts) {
            ComponentIdentifier id = artifact.getId().getComponentIdentifier();
            List<Object> words = new ArrayList<>(List.of("library", "", "", artifact.getFile()));
            if (id instanceof ModuleComponentIdentifier) {
                words.set(1, ((ModuleComponentIdentifier) id).getModuleIdentifier());
                words.set(2, ((ModuleComponentIdentifier) id).getVersion());
            }
            words.addAll(ways.getOrDefault(id, List.of()));
            rows.add(Run.row(words.toArray()));
        }
        return rows;
    }

    private Provider<ResolvedComponentResult> root() {
        return path.getIncoming().getResolutionResult().getRootComponent();
    }

    Provider<List<String>> libraries() {
        return path.getIncoming().getArtifacts().getResolvedArtifacts()
                .zip(root(), (artifacts, root) -> rows(artifacts, walk(root, new ArrayList<>())));
    }

    Provider<List<String>> lost() {
        return root().map(root -> {
            Collection<String> lost = new TreeSet<>();
            walk(root, lost);
            return new ArrayList<>(lost);
        });
    }

    /** A task can resolve nothing under the configuration cache, so there this is done before any fault is known. */
    Provider<Map<String, List<String>>> resolvedLostVersions() {
        return project.provider(() -> {
            Map<String, List<String>> all = new HashMap<>();
            for (String row : lost().get()) {
                String[] words = row.split("\t");
                all.computeIfAbsent(words[1] + ":" + words[2], this::resolve);
            }
            return all;
        });
    }

    private List<String> resolve(String coordinates) {
        Configuration alone = project.getConfigurations().detachedConfiguration(project.getDependencies().create(coordinates));
        alone.getAttributes().addAllLater(path.getAttributes());
        return rows(alone.getIncoming().artifactView(view -> view.setLenient(true)).getArtifacts().getArtifacts(), Map.of());
    }
}
