package job;

import com.spotify.missinglink.ArtifactLoader;
import com.spotify.missinglink.ConflictChecker;
import com.spotify.missinglink.Java9ModuleLoader;
import com.spotify.missinglink.datamodel.Artifact;
import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** Given a class path and a main class, prints the class that each of missinglink's conflicts refers to. */
public class Conflicts {
    public static void main(String[] args) throws Exception {
        List<Artifact> artifacts = new ArrayList<>();
        for (String element : args[0].split(File.pathSeparator)) {
            artifacts.add(new ArtifactLoader().load(new File(element)));
        }
        List<Artifact> all = new ArrayList<>(Java9ModuleLoader.getJava9ModuleArtifacts((name, e) -> {}));
        all.addAll(artifacts);
        for (Artifact project : artifacts) {
            if (project.classes().keySet().stream().anyMatch(type -> type.getClassName().equals(args[1]))) {
                new ConflictChecker()
                        .check(project, artifacts, all)
                        .forEach(conflict -> System.out.println(conflict.dependency().targetClass().getClassName()));
            }
        }
    }
}
