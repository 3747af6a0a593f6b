package bootlayer;

import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.logging.Log;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.eclipse.aether.DefaultRepositorySystemSession;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.DependencyNode;
import org.eclipse.aether.resolution.ArtifactDescriptorRequest;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.resolution.DependencyRequest;

/** Answers bootlayer's questions about the dependency graph. */
final class MavenGraph {
    private final MavenProject project;
    private final RepositorySystemSession session;
    private final RepositorySystem repositories;
    private final ProjectDependenciesResolver resolver;
    private final Log log;

    MavenGraph(MavenProject project, RepositorySystemSession session, RepositorySystem repositories,
            ProjectDependenciesResolver resolver, Log log) {
        this.project = project;
        this.session = session;
        this.repositories = repositories;
        this.resolver = resolver;
        this.log = log;
    }

    List<String> answer(String question, String subject) {
        List<String> rows = new ArrayList<>();
        try {
            if (question.equals("lost")) {
                addLost(wholeGraph(), "", rows);
            } else if (question.equals("resolve")) {
                addResolved(new DefaultArtifact(subject), rows);
            } else if (subject.isEmpty()) {
                project.getDependencies().stream().filter(one -> one.getScope().equals("provided")).forEach(one -> rows.add(
                        Run.row("declared", one.getGroupId() + ":" + one.getArtifactId(), one.getVersion(), "provided")));
            } else {
                addDeclared(new DefaultArtifact(subject), rows);
            }
        } catch (RepositoryException | DependencyResolutionException failure) {
            log.warn("Maven can't tell bootlayer about " + subject + ": " + failure.getMessage());
        }
        return rows;
    }

    private static String id(Artifact artifact) {
        return artifact.getGroupId() + ":" + artifact.getArtifactId();
    }

    /** With the versions that mediation and management dropped. Nothing is downloaded for it. */
    private DependencyNode wholeGraph() throws DependencyResolutionException {
        DefaultRepositorySystemSession verbose = new DefaultRepositorySystemSession(session);
        verbose.setConfigProperty("aether.conflictResolver.verbose", true);
        verbose.setConfigProperty("aether.dependencyManager.verbose", true);
        DefaultDependencyResolutionRequest request = new DefaultDependencyResolutionRequest(project, verbose);
        return resolver.resolve(request.setResolutionFilter((node, parents) -> false)).getDependencyGraph();
    }

    private static void addLost(DependencyNode parent, String asker, List<String> rows) {
        for (DependencyNode node : parent.getChildren()) {
            Object unmanaged = node.getData().get("premanaged.version");
            boolean hasLost = node.getData().containsKey("conflict.winner");
            if (unmanaged != null && unmanaged.toString().matches("\\d.*")) {
                rows.add(Run.row("lost", id(node.getArtifact()), unmanaged, asker));
            }
            if (hasLost) {
                rows.add(Run.row("lost", id(node.getArtifact()), node.getArtifact().getBaseVersion(), asker));
            } else {
                addLost(node, id(node.getArtifact()), rows);
            }
        }
    }

    private void addResolved(Artifact wanted, List<String> rows) throws RepositoryException {
        CollectRequest graph = new CollectRequest(
                List.of(new Dependency(wanted, "runtime")), List.of(), project.getRemoteProjectRepositories());
        for (ArtifactResult result : repositories.resolveDependencies(session, new DependencyRequest(graph, null)).getArtifactResults()) {
            Artifact artifact = result.getArtifact();
            if (artifact.getExtension().equals("jar")) {
                rows.add(Run.row("library", id(artifact), artifact.getBaseVersion(), artifact.getFile()));
            }
        }
    }

    private void addDeclared(Artifact user, List<String> rows) throws RepositoryException {
        ArtifactDescriptorRequest request = new ArtifactDescriptorRequest(user, project.getRemoteProjectRepositories(), null);
        for (Dependency one : repositories.readArtifactDescriptor(session, request).getDependencies()) {
            if (!one.getScope().equals("test")) {
                rows.add(Run.row("declared", id(one.getArtifact()), one.getArtifact().getVersion(),
                        one.isOptional() ? "optional" : one.getScope()));
            }
        }
    }
}
